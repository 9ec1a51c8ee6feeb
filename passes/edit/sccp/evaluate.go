// The transfer functions: what an instruction may give, from what its operands may be. While an
// operand has no value yet, or is only undef, an instruction waits.

package sccp

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (s *Solver) evaluate(n *node) {
	in := n.instr
	if in == nil {
		s.raise(n, 0, narrowed(n), noLimit)
		return
	}
	switch op := in.Op(); {
	case op.IsCall():
		s.evaluateCall(n)
	case op == ir.Store:
		if variable := s.variableAt(in.Address()); variable != nil {
			s.flow(n.operands[0], variable, maxGrowth)
		}
	case op == ir.Ret:
		if result := s.bodies.Get(in.Function()).result; result != nil {
			s.flow(n.operands[0], result, noLimit)
		}
	case n.typ.IsVoid() || !n.typ.IsStruct() && n.sets[0].IsAnything():
	case op == ir.Phi:
		s.evaluatePhi(n)
	case op == ir.InsertValue && n.typ.IsStruct() && len(in.Indices()) == 1:
		for i, set := range n.operands[0].sets {
			if i == in.Indices()[0] {
				set = n.operands[1].scalar()
			}
			s.raise(n, i, set, noLimit)
		}
	case n.typ.IsStruct():
		s.raiseAll(n, ranges.Anything())
	case op == ir.Load && s.variableAt(in.Address()) != nil:
		s.watch(n, s.variableAt(in.Address()))
	default:
		s.raise(n, 0, valueOf(n), maxRecomputed)
	}
	if in.IsTerminator() {
		s.takeEdges(n)
	}
}

func (s *Solver) variableAt(address ir.Value) *node {
	if g, ok := address.(*ir.GlobalVar); ok {
		return s.variables.Get(g)
	}
	return nil
}

// narrowed is the part of a value that passes a test.
func narrowed(n *node) ranges.Set {
	value, bound := n.operands[0].scalar(), n.operands[1].scalar()
	switch c := bound.Constant(n.typ); {
	case bound.IsEmpty():
		return bound
	case value.IsRange() || bound.IsRange():
		// A branch on undef is undefined behaviour, so here the value is not undef.
		before := value.RangeChoosingUndef(n.typ.Bits())
		if before.IsEmpty() {
			before = before.Inverse() // it may yet be given up on, and then the test still holds
		}
		after := before
		if bound.IsRange() {
			after = apint.AllowedRegion(fold.Pred(n.test), bound.RangeChoosingUndef(n.typ.Bits())).Intersect(before)
		}
		if _, lacksOne := before.Inverse().Single(); lacksOne && !before.ContainsRange(after) {
			after = before // one range cannot say both, and "is not this" tends to be the more useful
		}
		return ranges.Within(after)
	case n.test == ir.EQ && (bound.IsExclusion() || c != nil && facts.CanStandForEqual(c)):
		return bound
	case n.test == ir.NE && c != nil:
		return ranges.Except(c)
	}
	return value
}

func (s *Solver) evaluatePhi(n *node) {
	phi := n.instr
	if phi.NumOperands() > maxPhiEntries {
		s.raiseAll(n, ranges.Anything())
		return
	}
	for field := range n.sets {
		merged, entries := n.sets[field], 0
		for i, from := range phi.IncomingBlocks() {
			if s.isTaken(from, phi.Block()) {
				merged, entries = merged.Union(n.operands[i].sets[field]), entries+1
			}
		}
		// Each entry may widen the range once, and one of them twice.
		s.raise(n, field, merged, entries+1)
		n.growth = max(n.growth, entries)
	}
}

// bounds is the range of an integer node. One value beside undef counts as that value, since it is
// going to replace the undef.
func (n *node) bounds() apint.Range {
	if n.sets[0].IsSingle() {
		return n.sets[0].RangeChoosingUndef(n.typ.Bits())
	}
	return n.sets[0].Range(n.typ.Bits())
}

func anyUndecided(nodes []*node) bool {
	return slices.ContainsFunc(nodes, func(n *node) bool { return n != nil && n.scalar().IsUndecided() })
}

// folded is the result of an instruction whose operands are all constants, or nil.
func folded(n *node) ir.Constant {
	if slices.ContainsFunc(n.operands, func(n *node) bool { return n == nil || !n.scalar().IsSingle() }) {
		return nil
	}
	constants := make([]ir.Constant, len(n.operands))
	for i, operand := range n.operands {
		constants[i] = operand.constant()
	}
	return fold.Instr(n.instr, constants)
}

// valueOf is what an instruction that has no effects and gives no struct may give.
func valueOf(n *node) ranges.Set {
	in := n.instr
	switch op := in.Op(); {
	case op == ir.Select:
		return selected(n)
	case op == ir.ExtractValue:
		return extracted(n)
	case op == ir.Alloca && !in.Function().NullIsValid(n.typ.AddrSpace()):
		return ranges.Except(ir.Zero(n.typ))
	case op == ir.Load && in.IsVolatile():
		return ranges.Anything()
	case !op.IsBinary() && !op.IsCast() && !op.IsCompare() && op != ir.FNeg && op != ir.Freeze && op != ir.GetElementPtr && op != ir.Load:
		return ranges.Anything()
	case op == ir.GetElementPtr && n.operands[0].scalar().IsNonNull() && n.typ.IsPointer() &&
		(in.Has(ir.NUW) || in.Has(ir.InBounds) && !in.Function().NullIsValid(n.typ.AddrSpace())):
		return n.operands[0].scalar()
	case anyUndecided(n.operands):
		if op.IsCompare() && n.sets[0].IsSingle() {
			return ranges.Anything()
		}
		return ranges.Set{}
	case op.IsBinary() && n.typ.IsInt() && !n.mentionsAddress():
		return arithmetic(n)
	}
	if c := folded(n); c != nil {
		return ranges.Exactly(c)
	}
	return unfolded(n)
}

// mentionsAddress reports whether an integer operand is a constant expression.
func (n *node) mentionsAddress() bool {
	return slices.ContainsFunc(n.operands, func(operand *node) bool { return operand.sets[0].IsSingle() && !operand.sets[0].IsRange() })
}

func arithmetic(n *node) ranges.Set {
	x, y := n.operands[0], n.operands[1]
	if x.sets[0].IsAnything() && y.sets[0].IsAnything() {
		return ranges.Anything()
	}
	a, isSingle := x.bounds().Single()
	if b, ok := y.bounds().Single(); ok && isSingle {
		if result, outcome := fold.IntBinary(n.instr.Op(), n.instr.Flags(), a, b); outcome == fold.Defined {
			return ranges.Within(apint.Only(result))
		}
	}
	return ranges.Within(facts.BinaryRange(n.instr.Op(), n.instr.Flags(), x.bounds(), y.bounds()))
}

// unfolded is valueOf for operands that have values, but are not constants that fold.
func unfolded(n *node) ranges.Set {
	in, first := n.instr, n.operands[0]
	switch op := in.Op(); {
	case op == ir.Load:
		if c := first.scalar().Constant(first.typ); ir.IsZero(c) && !in.Function().NullIsValid(first.typ.AddrSpace()) {
			return ranges.Set{}
		}
		return ranges.Declared(in)
	case op == ir.ICmp && n.typ.IsVector() && slices.ContainsFunc(in.OperandValues(), ir.IsConstant):
		// As in LLVM, a vector constant is not taken for a range here.
	case op == ir.ICmp:
		if holds, decided := first.scalar().Compare(in.Predicate(), n.operands[1].scalar()); decided {
			return ranges.Exactly(ir.ConstBool(n.typ, holds))
		}
	case op == ir.Trunc, op == ir.ZExt, op == ir.SExt:
		return ranges.Within(facts.CastRange(op, in.Flags(), first.bounds(), n.typ.Bits()))
	case op.IsBinary() && n.typ.Scalar().IsInt():
		return arithmetic(n)
	}
	return ranges.Anything()
}

func selected(n *node) ranges.Set {
	cond, ifTrue, ifFalse := n.operands[0], n.operands[1].scalar(), n.operands[2].scalar()
	switch c := cond.scalar().Constant(cond.typ); {
	case cond.scalar().IsUndecided():
		return ranges.Set{}
	case ir.IsOne(c):
		return ifTrue
	case ir.IsZero(c):
		return ifFalse
	}
	return ifTrue.Union(ifFalse)
}

func extracted(n *node) ranges.Set {
	aggregate, path := n.operands[0], n.instr.Indices()
	if !aggregate.typ.IsStruct() || len(path) != 1 {
		return ranges.Anything()
	}
	return aggregate.sets[path[0]]
}

// trackedResult is the node for the result of the function that an instruction calls, or nil.
func (s *Solver) trackedResult(in *ir.Instr) *node {
	if callee := s.calleeOf(in); callee != nil {
		return callee.result
	}
	return nil
}

func (s *Solver) evaluateCall(n *node) {
	call := n.instr
	if callee := s.calleeOf(call); callee != nil && callee.tracksArgs {
		s.passArguments(n, callee)
	}
	if result := s.trackedResult(call); result != nil {
		s.watch(n, result)
	} else if op, promise, ok := fold.OverflowOp(call.Intrinsic()); ok {
		s.evaluateWithOverflow(n, op, promise)
	} else if n.typ.IsStruct() {
		s.raiseAll(n, ranges.Anything())
	} else if !n.typ.IsVoid() {
		s.raise(n, 0, returned(n), maxRecomputed)
	}
}

func (s *Solver) passArguments(call *node, callee *body) {
	s.reach(callee.function.Entry())
	for i, arg := range callee.function.Args() {
		switch formal, actual := callee.args[i], call.operands[i]; {
		case arg.Attrs().Has(ir.AttrByVal): // the callee sees the address of a copy
			s.raiseAll(formal, ranges.Anything())
		case formal.typ.IsStruct():
			s.flow(actual, formal, maxGrowth)
		default:
			s.raise(formal, 0, actual.scalar().Intersect(ranges.Declared(arg)), maxGrowth)
		}
	}
}

func (s *Solver) evaluateWithOverflow(n *node, op ir.Opcode, promise ir.Flags) {
	if anyUndecided(n.operands) {
		return
	}
	x, y := n.operands[0].bounds(), n.operands[1].bounds()
	s.raise(n, 0, ranges.Within(facts.BinaryRange(op, 0, x, y)), maxRecomputed)
	overflows := ranges.Anything()
	if facts.NoWrapRegion(op, y, promise).ContainsRange(x) {
		overflows = ranges.Exactly(ir.Zero(n.typ.Member(1)))
	}
	s.raise(n, 1, overflows, noLimit)
}

// returned is what a call of a function that is not tracked may give.
func returned(n *node) ranges.Set {
	call := n.instr
	if callee := call.CalledFunction(); callee == nil || !callee.IsDeclaration() || call.Op() != ir.Call {
		return ranges.Declared(call)
	}
	if call.Intrinsic() == intrinsic.VScale {
		return ranges.Within(facts.Query{}.Range(call, false))
	}
	if anyUndecided(n.operands) && (call.Intrinsic() != intrinsic.None || n.typ.IsFloat()) {
		return ranges.Set{}
	}
	if c := folded(n); c != nil {
		return ranges.Exactly(c)
	}
	if r, ok := facts.IntrinsicRange(call.Intrinsic(), func(i int) apint.Range { return n.operands[i].bounds() }); ok {
		return ranges.Within(r)
	}
	return ranges.Declared(call)
}

// takeEdges follows those edges of a terminator that its operand allows.
func (s *Solver) takeEdges(n *node) {
	in, block := n.instr, n.instr.Block()
	if in.IsCondBr() || in.Op() == ir.Switch && in.NumCases() > 0 || in.Op() == ir.IndirectBr {
		choice := n.operands[0]
		c := choice.scalar().Constant(choice.typ)
		switch address := ir.AsConst(c); {
		case choice.scalar().IsUndecided(): // to branch on undef is undefined behaviour
			return
		case in.Op() == ir.Switch && choice.scalar().IsRange():
			s.takeCases(in, choice.bounds())
			return
		case in.Op() == ir.Br && ir.IsOne(c):
			s.take(block, in.Succ(0))
			return
		case in.Op() == ir.Br && ir.IsZero(c):
			s.take(block, in.Succ(1))
			return
		case address != nil && address.Kind() == ir.BlockAddressConst:
			if slices.Contains(slices.Collect(in.Succs()), address.Block()) {
				s.take(block, address.Block())
			}
			return
		}
	}
	for succ := range in.Succs() {
		s.take(block, succ)
	}
}

func (s *Solver) takeCases(sw *ir.Instr, possible apint.Range) {
	covered := 0
	for i := range sw.NumCases() {
		if value, target := sw.Case(i); possible.Contains(value.Int()) {
			s.take(sw.Block(), target)
			covered++
		}
	}
	if ranges.HasMoreThan(possible, covered) {
		s.take(sw.Block(), sw.Succ(0))
	}
}
