package slp

// This file finds accesses to neighbouring addresses, and whether they can happen at once.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

// array is the part of an address that is not constant: base + index*scale. The index may be 0, for none.
type array struct {
	base, index ir.ID
	scale       uint64
}

// address is a number of bytes into an array. Its zero value is no address.
type address struct {
	array
	offset int64
}

func addressOf(access *ir.Instr) address {
	base, offset := facts.StripOffsets(access.Address(), false)
	gep := ir.AsOp(base, ir.GetElementPtr)
	if gep == nil || gep.NumOperands() != 2 || gep.ElemType().IsScalable() || gep.Operand(1).Type() != gep.Type().IndexType() ||
		gep.Operand(1).Type().Bits() > 64 {
		return address{array{base: base.ID()}, offset}
	}
	base, start := facts.StripOffsets(gep.Operand(0), false)
	index, step, _ := facts.SplitOffset(gep.Operand(1))
	scale := gep.ElemType().AllocSize()
	return address{array{base.ID(), index.ID(), scale}, start + offset + step.Int64()*int64(scale)}
}

func (a address) compare(b address) int {
	return cmp.Or(cmp.Compare(a.base, b.base), cmp.Compare(a.index, b.index), cmp.Compare(a.scale, b.scale), cmp.Compare(a.offset, b.offset))
}

// sourceOf is the least address that a value is loaded from, through a few operations, if there is one.
func sourceOf(v ir.Value) (least address) {
	const maxValues = 8
	values := append(make([]ir.Value, 0, 2*maxValues), v)
	for i := 0; i < min(len(values), maxValues); i++ {
		switch in := ir.AsInstr(values[i]); {
		case in == nil:
		case in.Op() == ir.Load:
			if a := addressOf(in); least == (address{}) || a.compare(least) < 0 {
				least = a
			}
		case hasVectorForm(in):
			values = append(values, in.OperandValues()[:numInputs(in)]...)
		}
	}
	return least
}

// accessedType is the type that a load gives or a store takes.
func accessedType(access *ir.Instr) *ir.Type {
	if access.Op() == ir.Store {
		return access.Operand(0).Type()
	}
	return access.Type()
}

// isElement reports whether a type is one that vector units work on. A vector of these is laid out as an array is.
func isElement(t *ir.Type) bool {
	return (t.IsInt() || t.IsFloat()) && slices.Contains([]uint64{8, 16, 32, 64}, t.SizeInBits())
}

// follows reports whether b accesses the element after a's.
func follows(a, b *ir.Instr) bool {
	t, first := accessedType(a), addressOf(a)
	return accessedType(b) == t && addressOf(b) == address{first.array, first.offset + int64(t.StoreSize())}
}

// storeChains lists a block's runs of stores to one element after another.
func storeChains(b *ir.Block) (chains [][]*ir.Instr) {
	type store struct {
		in *ir.Instr
		at address
	}
	var stores []store
	for in := range b.Instrs() {
		if in.Op() == ir.Store && in.IsSimple() && isElement(accessedType(in)) {
			stores = append(stores, store{in, addressOf(in)})
		}
	}
	slices.SortStableFunc(stores, func(x, y store) int { return x.at.compare(y.at) })
	for i, s := range stores {
		if i == 0 || !follows(stores[i-1].in, s.in) {
			chains = append(chains, nil)
		}
		chains[len(chains)-1] = append(chains[len(chains)-1], s.in)
	}
	return chains
}

func lastOf(instrs []*ir.Instr) *ir.Instr {
	last := instrs[0]
	for _, in := range instrs[1:] {
		if last.ComesBefore(in) {
			last = in
		}
	}
	return last
}

// maxDistance is how far an access may move.
const maxDistance = 160

// obstacle finds an instruction that keeps one of some accesses from waiting for the last of them, or returns nil.
func obstacle(accesses []*ir.Instr, conflicts func(*ir.Instr, alias.Location) bool) *ir.Instr {
	last := lastOf(accesses)
	for _, access := range accesses {
		for in, distance := access, 0; in != last; in, distance = in.Next(), distance+1 {
			if distance == maxDistance || !slices.Contains(accesses, in) && conflicts(in, alias.Of(access)) {
				return in
			}
		}
	}
	return nil
}

func commonTags(accesses []*ir.Instr) alias.Tags {
	tags := alias.TagsOf(accesses[0])
	for _, access := range accesses[1:] {
		tags = tags.Common(alias.TagsOf(access))
	}
	// A tag for a field says where in its struct the access is, which is not true of the other lanes.
	if slices.ContainsFunc(accesses, func(in *ir.Instr) bool { return in.Metadata(ir.MDTBAA) != tags.TBAA }) {
		tags.TBAA = nil
	}
	return tags
}
