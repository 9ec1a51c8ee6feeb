package slp

// This file finds how far apart two accesses are, and whether they may change places.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
)

// memory remembers its answers, since many trees are tried over the same accesses.
type memory struct {
	aa        *alias.Analysis
	evolution func() *scev.Evolution
	gaps      map[[2]ir.ID]gap
	conflicts map[[2]ir.ID]bool
	followers map[*ir.Instr]*followers // until the next change
}

type gap struct {
	bytes   int64
	isKnown bool
}

func newMemory(f *ir.Function, cx *passes.Context) memory {
	return memory{
		aa:        alias.For(f, nil, &cx.Cache),
		evolution: func() *scev.Evolution { return scev.Analysis.Of(f, &cx.Cache) },
		gaps:      map[[2]ir.ID]gap{}, conflicts: map[[2]ir.ID]bool{}, followers: map[*ir.Instr]*followers{},
	}
}

// isStorable reports whether a vector of a type is laid out as an array of it is.
func isStorable(t *ir.Type) bool {
	return isElement(t) && t.SizeInBits() == 8*t.AllocSize()
}

func objectOf(access *ir.Instr) ir.Value { return facts.UnderlyingObject(access.Address()) }

// distance is how many elements the second of two loads or stores lies after the first.
func (m *memory) distance(a, b *ir.Instr) (elements int, ok bool) {
	if a.AccessType() != b.AccessType() || a.Address().Type() != b.Address().Type() || !isStorable(a.AccessType()) {
		return 0, false
	}
	from, start := facts.StripOffsets(a.Address(), false)
	to, end := facts.StripOffsets(b.Address(), false)
	between := m.gapBetween(from, to)
	bytes, size := between.bytes+end-start, int64(a.AccessType().StoreSize())
	return int(bytes / size), between.isKnown && bytes%size == 0 && bytes == int64(int32(bytes))
}

func (m *memory) gapBetween(from, to ir.Value) gap {
	if from == to {
		return gap{isKnown: true}
	}
	key := [2]ir.ID{from.ID(), to.ID()}
	g, isCached := m.gaps[key]
	if !isCached && from.Type() == to.Type() && facts.UnderlyingObject(from) == facts.UnderlyingObject(to) {
		s := m.evolution()
		if x, y := s.Of(from), s.Of(to); s.Base(x) == s.Base(y) {
			if n, ok := s.Sub(s.Offset(y), s.Offset(x)).Int(); ok && n.Width() <= 64 {
				g = gap{n.Int64(), true}
			}
		}
	}
	m.gaps[key] = g
	return g
}

// placed is an access, and its distance from some other.
type placed struct {
	access *ir.Instr
	at     int
}

func sortByPlace(list []placed) {
	slices.SortStableFunc(list, func(a, b placed) int { return cmp.Compare(a.at, b.at) })
}

// inAddressOrder sorts loads, if they read one element after another.
func (m *memory) inAddressOrder(loads []ir.Value) (sorted []ir.Value, ok bool) {
	list := make([]placed, len(loads))
	for i, load := range loads {
		list[i].access = ir.AsInstr(load)
		if list[i].at, ok = m.distance(list[0].access, list[i].access); !ok {
			return nil, false
		}
	}
	sortByPlace(list)
	for i, p := range list {
		if p.at != list[0].at+i {
			return nil, false
		}
		sorted = append(sorted, p.access)
	}
	return sorted, true
}

func isPlainAccess(in *ir.Instr) bool {
	return (in.Op() == ir.Load || in.Op() == ir.Store) && in.IsSimple()
}

// movesStack recognizes what makes or ends the life of stack memory as the function runs.
func movesStack(in *ir.Instr) bool {
	isDynamic := in.Op() == ir.Alloca && !in.IsStaticAlloca()
	return isDynamic || in.Intrinsic() == intrinsic.StackSave || in.Intrinsic() == intrinsic.StackRestore
}

// hasEffects reports whether an instruction may have to keep its place for another reason than its operands.
func hasEffects(in *ir.Instr) bool {
	return in.MayAccessMemory() || !in.AlwaysContinues() || movesStack(in)
}

// mustPrecede reports whether an instruction with effects must stay before a later one.
func (m *memory) mustPrecede(first, second *ir.Instr) bool {
	switch {
	case !first.AlwaysContinues() && !(facts.Query{}).SafeToSpeculate(second):
		return true
	case !hasEffects(second):
		return false
	case movesStack(first), movesStack(second), first.MayHaveSideEffects() && !second.AlwaysContinues():
		return true
	case !second.MayAccessMemory(), !first.MayWriteMemory() && !second.MayWriteMemory():
		return false
	case !isPlainAccess(first), second.IsAtomic(), second.IsVolatile():
		return true
	}
	key := [2]ir.ID{first.ID(), second.ID()}
	conflicts, isCached := m.conflicts[key]
	if !isCached {
		conflicts = m.aa.ModRef(second, alias.Of(first)) != ir.NoModRef
		m.conflicts[key] = conflicts
	}
	return conflicts
}

// followers are the instructions that one with effects must stay before, as far as the block has been searched.
type followers struct {
	list     []*ir.Instr
	searched *ir.Instr
}

// followersOf searches at least as far as some instruction.
func (v *vectorizer) followersOf(in, last *ir.Instr) []*ir.Instr {
	if !hasEffects(in) {
		return nil
	}
	found := v.followers[in]
	if found == nil {
		found = &followers{searched: in}
		v.followers[in] = found
	}
	for found.searched.ComesBefore(last) {
		v.effort--
		found.searched = found.searched.Next()
		if v.mustPrecede(in, found.searched) {
			found.list = append(found.list, found.searched)
		}
	}
	return found.list
}

// withMetadataOf gives a vector access what holds of all of its lanes.
func withMetadataOf(accesses []*ir.Instr, wide *ir.Instr) *ir.Instr {
	tags := alias.TagsOf(accesses[0])
	for _, access := range accesses[1:] {
		tags = tags.Common(alias.TagsOf(access))
	}
	// A tag for a field says where in its struct the access is, which is not true of the other lanes.
	isFieldTag := tags.TBAA != nil && tags.TBAA.Operand(0) != tags.TBAA.Operand(1)
	if isFieldTag {
		tags.TBAA = nil
	}
	tags.Attach(wide)
	for _, kind := range []ir.MDKind{ir.MDNonTemporal, ir.MDInvariantLoad, ir.MDAccessGroup} {
		if all(accesses, func(in *ir.Instr) bool { return in.Metadata(kind) == accesses[0].Metadata(kind) }) {
			wide.CopyMetadata(accesses[0], kind)
		}
	}
	return wide
}
