// Where facts come from: branches, assumptions, intrinsics, and accesses to objects of a known size.

package constraints

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

// maxNesting is how deep the ands and ors of a condition are read.
const maxNesting = 32

// fact is a comparison that is true from some place on.
type fact struct {
	facts.Comparison
	reason   ir.Value
	provided []facts.Comparison // what must be proved there first
}

func newFact(reason ir.Value, p ir.Predicate, x, y ir.Value, provided ...facts.Comparison) fact {
	return fact{facts.Comparison{Pred: p, X: x, Y: y}, reason, provided}
}

func (f fact) boundsByConstant() bool {
	_, left := ir.AsInt(f.X)
	_, right := ir.AsInt(f.Y)
	return left || right
}

// factsOf lists the comparisons that are true if a condition has this outcome.
func factsOf(cond ir.Value, isTrue bool) (found []fact) {
	if c, ok := facts.AsICmp(cond, isTrue); ok {
		return []fact{{Comparison: c, reason: cond}}
	}
	seen := map[ir.Value]bool{}
	facts.EachPart(cond, isTrue, maxNesting, func(part ir.Value, isTrue bool) bool {
		if seen[part] {
			return false
		}
		seen[part] = true
		if c, ok := facts.AsICmp(part, isTrue); ok {
			found = append(found, fact{Comparison: c, reason: part})
		}
		// As in LLVM, "not c" and "select c, true, false" are left to instcombine.
		_, _, isAnd := facts.LogicalAnd(part)
		_, _, isOr := facts.LogicalOr(part)
		return isAnd != isOr
	})
	return found
}

func (p *pass) addAtStart(b *ir.Block, found ...fact) {
	*p.atStart.At(b) = append(p.atStart.Get(b), found...)
}

// gatherQuestions notes the uses of a block's comparisons, and its intrinsics.
func (p *pass) gatherQuestions(b *ir.Block) {
	for in := range b.Instrs() {
		if in.Op() == ir.ICmp {
			for u := range in.Uses() {
				place := placeOf(u)
				p.uses.Set(place, p.useRoom.Append(p.uses.Get(place), u))
				p.askIn(place.Block())
			}
		} else if in.Intrinsic() != intrinsic.None && !in.Type().IsVoid() {
			p.askIn(b)
		}
	}
}

func (p *pass) askIn(b *ir.Block) {
	for ; b != nil && p.tree.Reachable(b) && !p.asking.Has(b); b = p.tree.Idom(b) {
		p.asking.Add(b)
	}
}

// gatherFacts notes the facts that a block gives rise to.
func (p *pass) gatherFacts(b *ir.Block) {
	p.gatherInduction(b)
	isSureToRun := true
	for in := range b.Instrs() {
		if required := requiredBy(in); required != nil && isSureToRun {
			p.addAtStart(b, required...)
		} else if required != nil {
			p.after.Set(in, required)
		}
		if ofResult := factsOfResult(in); ofResult != nil {
			p.after.Set(in, ofResult)
		}
		isSureToRun = isSureToRun && in.AlwaysContinues()
	}
	p.gatherEdges(b.Terminator())
}

// placeOf is the instruction at which a use reads its value.
func placeOf(u *ir.Use) *ir.Instr {
	if u.Instr().Op() == ir.Phi {
		return u.Block().Terminator()
	}
	return u.Instr()
}

func (p *pass) gatherEdges(terminator *ir.Instr) {
	from := terminator.Block()
	switch {
	case terminator.IsCondBr():
		for to := range terminator.Succs() {
			if cond, isTrue := facts.EdgeCondition(from, to); cond != nil && p.asking.Has(to) && p.tree.EdgeDominates(from, to, to) {
				p.addAtStart(to, factsOf(cond, isTrue)...)
			}
		}
	case terminator.Op() == ir.Switch:
		for i := range terminator.NumCases() {
			if value, to := terminator.Case(i); p.asking.Has(to) && p.tree.EdgeDominates(from, to, to) {
				p.addAtStart(to, newFact(terminator.Operand(0), ir.EQ, terminator.Operand(0), value))
			}
		}
	}
}

// requiredBy lists what must hold for an instruction not to be undefined behaviour.
func requiredBy(in *ir.Instr) []fact {
	switch {
	case in.Intrinsic() == intrinsic.Assume && ir.AsOp(in.Operand(0), ir.ICmp) != nil:
		return factsOf(in.Operand(0), true)
	case (in.Op() == ir.Load || in.Op() == ir.Store) && !in.IsVolatile() && !in.AccessType().IsScalable():
		return indexBound(in)
	}
	return nil
}

// indexBound says that the index of an access stays inside its object.
func indexBound(access *ir.Instr) []fact {
	if gep := ir.AsOperator(access.Address()); gep == nil || !gep.Flags().Has(ir.NUW) {
		return nil
	}
	a, ok := addressOf(access.Address())
	if !ok || !a.flags.Has(ir.NUW) || len(a.offset.terms) != 1 {
		return nil
	}
	index, stride := a.offset.terms[0].variable, uint64(a.offset.terms[0].factor)
	size, ok := objectSize(a.base)
	end := uint64(a.offset.constant) + access.AccessType().StoreSize()
	if !ok || index.Type() != a.base.Type().IndexType() || end > size || access.AccessType().StoreSize() == 0 {
		return nil
	}
	greatest := apint.New(64, (size-end)/stride)
	if greatest.ActiveBits() > index.Type().Bits() {
		return nil
	}
	return []fact{newFact(access.Address(), ir.ULE, index, ir.ConstInt(index.Type(), greatest.Int64()))}
}

// objectSize is how many bytes may be accessed from the start of an object. They include the padding
// up to its alignment, into which a load may have been widened.
func objectSize(base ir.Value) (uint64, bool) {
	switch object := base.(type) {
	case *ir.GlobalVar:
		if object.HasDefinitiveInitializer() && !object.ValueType().IsScalable() {
			return ir.AlignUp(object.ValueType().AllocSize(), max(object.Props().Align, 1)), true
		}
	case *ir.Instr:
		if object.Op() == ir.Alloca {
			size, ok := object.AllocatedSize()
			return ir.AlignUp(size, object.Align()), ok
		}
		if object.IsCall() && !object.Function().NullIsValid(object.Type().AddrSpace()) {
			return libcall.AllocationSize(object)
		}
	}
	return 0, false
}

// factsOfResult says how the result of an intrinsic compares with its arguments.
func factsOfResult(call *ir.Instr) (found []fact) {
	id := call.Intrinsic()
	if id == intrinsic.None {
		return nil
	}
	if id == intrinsic.Abs {
		if ir.IsOne(call.Operand(1)) {
			found = append(found, fact{Comparison: atLeastZero(call), reason: call})
		}
		return append(found, newFact(call, ir.SGE, call, call.Operand(0)))
	}
	if order, isMinMax := facts.MinMaxPredicate(id); isMinMax {
		found = []fact{newFact(call, order.NonStrict(), call, call.Operand(0)), newFact(call, order.NonStrict(), call, call.Operand(1))}
	} else if id == intrinsic.UAddSat {
		found = []fact{newFact(call, ir.UGE, call, call.Operand(0)), newFact(call, ir.UGE, call, call.Operand(1))}
	} else if id == intrinsic.USubSat {
		found = []fact{newFact(call, ir.ULE, call, call.Operand(0))}
	}
	// From 0 <= umin(x, y) <= x it follows that the sum for x is not negative, and a poison x may have one that is.
	if found == nil || !(facts.Query{}).NotPoison(call) {
		return nil
	}
	return found
}

// constantsFirst puts the bounds by constants ahead, since they let later facts pass between the two systems.
func constantsFirst(list []fact) []fact {
	if len(list) <= 1 {
		return list
	}
	first := slices.DeleteFunc(slices.Clone(list), func(f fact) bool { return !f.boundsByConstant() })
	return append(first, slices.DeleteFunc(list, fact.boundsByConstant)...)
}
