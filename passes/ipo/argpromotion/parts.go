package argpromotion

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// This file decides which parts of an argument's memory a caller can load in the function's place.

// maxParts keeps a call from needing many more registers than it did.
const maxParts = 2

// part is a value that the function accesses at a constant offset from an argument.
type part struct {
	offset   int64
	typ      *ir.Type
	align    uint64
	sure     *ir.Instr // an access that every call of the function makes, or nil
	accesses []*ir.Instr
}

func (p part) end() int64 { return p.offset + int64(p.typ.StoreSize()) }

// survey is what is known of one argument so far.
type survey struct {
	arg       *ir.Arg
	parts     []part
	handedOn  []*ir.Instr // recursive calls that pass the argument on in its own place
	isInCycle bool
	// So many bytes must be there, so aligned, since the function may not have accessed them.
	neededBytes, neededAlign uint64
}

// partsOf gives the parts in order of offset. An unused argument has none.
func partsOf(arg *ir.Arg, isInCycle bool, cx *passes.Context) ([]part, bool) {
	s := survey{arg: arg, isInCycle: isInCycle, neededAlign: 1}
	if why, culprit := s.check(cx); why != "" {
		cx.Missed(arg.Function(), "%v stays a pointer: "+why, arg, culprit)
		return nil, false
	}
	return s.parts, true
}

// check gives the reason why the argument cannot be promoted, as a format for one value, or "".
func (s *survey) check(cx *passes.Context) (why string, culprit ir.Value) {
	accesses, stranger := s.findAccesses()
	if stranger != nil {
		return "%v does more with it than load at a constant offset", stranger
	}
	var sure ir.InstrSet
	for in := range s.arg.Function().Entry().Instrs() {
		if sure.Add(in); !in.AlwaysContinues() {
			break
		}
	}
	for _, areSure := range [...]bool{true, false} {
		for _, access := range accesses {
			if sure.Has(access) == areSure && !s.add(access, areSure) {
				return "what %v accesses is one part too many, or no part that can be passed", access
			}
		}
	}
	slices.SortFunc(s.parts, func(a, b part) int { return cmp.Compare(a.offset, b.offset) })
	for i := 1; i < len(s.parts); i++ {
		if s.parts[i].offset < s.parts[i-1].end() {
			return "%v overlaps another access", s.parts[i].accesses[0]
		}
	}
	if call := s.callThatMayNotLoad(cx); call != nil {
		return "it is not always loaded, and %v may pass one that cannot be", call.Function()
	}
	if writer := s.writerBeforeLoad(cx); writer != nil {
		return "%v may change what it points to before that is loaded", writer
	}
	return "", nil
}

// ownsMemory reports whether the argument is the function's own copy, whose alignment does not depend on the target.
func (s *survey) ownsMemory() bool {
	return s.arg.Attrs().Has(ir.AttrByVal) && s.arg.Attrs().Has(ir.AttrAlign)
}

// findAccesses lists the loads and stores through the argument, or else gives a use that forbids promotion.
func (s *survey) findAccesses() (accesses []*ir.Instr, stranger *ir.Instr) {
	isVariable := func(v ir.Value) bool { _, ok := ir.AsInt(v); return !ok }
	for work := []ir.Value{s.arg}; len(work) > 0; work = work[1:] {
		for u := range work[0].Uses() {
			in := u.Instr()
			isOwnStore := in.Op() == ir.Store && u.Index() == 1 && s.ownsMemory()
			switch {
			case in.Op() == ir.GetElementPtr && !slices.ContainsFunc(in.OperandValues()[1:], isVariable):
				work = append(work, in)
			case (in.Op() == ir.Load || isOwnStore) && in.IsSimple():
				accesses = append(accesses, in)
			case in.CalledFunction() == s.arg.Function() && u.Value() == ir.Value(s.arg) && u.Index() == s.arg.Index():
				s.handedOn = append(s.handedOn, in)
			default:
				return nil, in
			}
		}
	}
	return accesses, nil
}

func (s *survey) add(access *ir.Instr, isSure bool) bool {
	const maxOffset = 1 << 40
	t, align := access.AccessType(), access.Align()
	base, offset := facts.StripOffsets(access.Address(), false)
	// In a cycle, each promoted pointer could lead to another, without end.
	if base != ir.Value(s.arg) || t.IsScalable() || (s.isInCycle && t.IsPointer()) || offset > maxOffset {
		return false
	}
	i := slices.IndexFunc(s.parts, func(p part) bool { return p.offset == offset })
	if i < 0 {
		i, s.parts = len(s.parts), append(s.parts, part{offset: offset, typ: t})
	}
	p := &s.parts[i]
	if len(s.parts) > maxParts || p.typ != t {
		return false
	}
	if isSure && p.sure == nil {
		p.sure = access
	}
	if !isSure && align > p.align {
		if offset < 0 || uint64(offset)%align != 0 {
			return false
		}
		s.neededBytes, s.neededAlign = max(s.neededBytes, uint64(p.end())), max(s.neededAlign, align)
	}
	p.align, p.accesses = max(p.align, align), append(p.accesses, access)
	return true
}

// callThatMayNotLoad finds a call where loading all the parts might trap.
func (s *survey) callThatMayNotLoad(cx *passes.Context) *ir.Instr {
	if s.neededBytes == 0 || (facts.Query{}).IsDereferenceable(s.arg, s.neededBytes, s.neededAlign) {
		return nil
	}
	for call := range s.arg.Function().Users() {
		q := facts.For(call.Function(), &cx.Cache).At(call)
		if !slices.Contains(s.handedOn, call) && !q.IsDereferenceable(call.Operand(s.arg.Index()), s.neededBytes, s.neededAlign) {
			return call
		}
	}
	return nil
}

// writerBeforeLoad finds an instruction that may make a load see another value than the caller would.
func (s *survey) writerBeforeLoad(cx *passes.Context) *ir.Instr {
	f := s.arg.Function()
	if len(s.parts) == 0 || s.ownsMemory() || writesNothing(f) || s.noCallWrites(cx) {
		return nil
	}
	aa := alias.For(f, cx.DomTree(f), &cx.Cache)
	for _, p := range s.parts {
		for _, load := range p.accesses {
			if writer := writerAbove(load, alias.Of(load), aa); writer != nil {
				return writer
			}
		}
	}
	for _, call := range s.handedOn { // it will be given the values that were loaded for this call
		if writer := writerAbove(call, alias.Around(s.arg), aa); writer != nil {
			return writer
		}
	}
	return nil
}

// writesNothing sees through recursion, where the function's attributes may not be inferred yet.
func writesNothing(f *ir.Function) bool {
	for in := range f.Instrs() {
		if in.MayWriteMemory() && in.CalledFunction() != f {
			return false
		}
	}
	return true
}

// noCallWrites reports whether each caller can tell that its call leaves the argument's memory alone.
func (s *survey) noCallWrites(cx *passes.Context) bool {
	if s.arg.Function().HasAttr(ir.AttrPresplitCoroutine) {
		return false // it goes on after the call has returned
	}
	for call := range s.arg.Function().Users() {
		aa := alias.For(call.Function(), cx.DomTree(call.Function()), &cx.Cache)
		if aa.MayWrite(call, alias.Around(call.Operand(s.arg.Index()))) {
			return false
		}
	}
	return true
}

// writerAbove searches every path from the function's entry to an instruction.
func writerAbove(at *ir.Instr, loc alias.Location, aa *alias.Analysis) *ir.Instr {
	var seen ir.BlockSet
	for work := []*ir.Instr{at}; len(work) > 0; work = work[1:] {
		for in := work[0].Prev(); in != nil; in = in.Prev() {
			if aa.MayWrite(in, loc) {
				return in
			}
		}
		for pred := range work[0].Block().Preds() {
			if aa.MayWrite(pred.Last(), loc) {
				return pred.Last()
			}
			if seen.Add(pred) {
				work = append(work, pred.Last())
			}
		}
	}
	return nil
}
