// Calls, and the intrinsics that the table of rules cannot describe.

package simplify

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/rules"
)

func (s simplifier) call(call *ir.Instr, operands []ir.Value) Result {
	callee, args, t := operands[len(operands)-1], operands[:call.NumArgs()], call.Type()
	if call.Has(ir.MustTail) {
		return Result{} // the ret after it must go on returning it
	}
	if ir.IsUndefOrPoison(callee) || ir.IsZero(callee) && call.Function() != nil && !call.Function().NullIsValid(callee.Type().AddrSpace()) {
		return by(ir.Poison(t), "call-of-nothing", "Calling a null or undefined pointer is undefined behaviour, so any result will do.")
	}
	id := call.Intrinsic()
	if id == intrinsic.None || callee != call.Callee() {
		return Result{}
	}
	for i, arg := range args {
		if ir.IsPoison(arg) && facts.PropagatesPoison(call, i) {
			return poisoned(t)
		}
	}
	o := rules.OperationOf(call)
	copy(o.Operands[:], args)
	o.Instr = nil
	if result := s.lookUp(o); result.Value != nil {
		return result
	}
	own := slices.Clone(args) // these calls are indirect, so they would send every caller's operands to the heap
	for _, try := range [...]func(call *ir.Instr, args []ir.Value) Result{
		s.integerIntrinsic, s.floatIntrinsic, s.pointerIntrinsic, s.vectorIntrinsic, s.constrained,
	} {
		if result := try(call, own); result.Value != nil {
			return result
		}
	}
	return Result{}
}

func (s simplifier) integerIntrinsic(call *ir.Instr, args []ir.Value) Result {
	id, t := call.Intrinsic(), call.Type()
	if wins, ok := facts.MinMaxPredicate(id); ok {
		s.keepsUndef = true
		for i := range 2 {
			if s.isTrue(wins.NonStrict(), args[i], args[1-i]) {
				return by(args[i], "min-or-max-is-decided", "It is known which operand is the greater.")
			}
		}
	}
	if op, _, ok := fold.OverflowOp(id); ok {
		return s.withOverflow(op, t, args[0], args[1])
	}
	switch id {
	case intrinsic.SCmp, intrinsic.UCmp:
		for i, p := range [...]ir.Predicate{ir.ULT, ir.EQ, ir.UGT} {
			if id == intrinsic.SCmp {
				p = p.Signed()
			}
			if s.isTrue(p, args[0], args[1]) {
				return by(ir.ConstInt(t, int64(i-1)), "three-way-compare-is-decided", "The order of the operands is known.")
			}
		}
	case intrinsic.SMulFix, intrinsic.SMulFixSat:
		scale, _ := ir.AsInt(args[2])
		for i := range 2 {
			if n, ok := ir.AsIntOrSplat(args[i]); s.isUndef(args[i]) || ok && n.IsZero() {
				return by(ir.Zero(t), "fixed-point-times-zero", "Anything times zero is zero.")
			} else if ok && n.IsPowerOf2() && !n.IsNegative() && n.Log2() == scale.Limit(t.Bits()) {
				return by(args[1-i], "fixed-point-times-one", "At this scale the constant stands for one.")
			}
		}
	case intrinsic.VScale:
		if n, ok := s.q.Range(call, false).Single(); ok {
			return by(ir.ConstAP(t, n), "vscale-is-known", "The function's vscale_range allows only one value.")
		}
	}
	return Result{}
}

func (s simplifier) withOverflow(op ir.Opcode, t *ir.Type, x, y ir.Value) Result {
	const name, sentence = "overflow-is-decided", "The result is known, and does not overflow."
	switch anyUndef := s.isUndef(x) || s.isUndef(y); {
	case op == ir.Add && anyUndef:
		return by(ir.Aggregate(t, []ir.Constant{ir.AllOnes(t.Member(0)), ir.Zero(t.Member(1))}), name, sentence)
	case anyUndef, op == ir.Sub && x == y, op == ir.Mul && (s.isAll(x, ir.IsZero) || s.isAll(y, ir.IsZero)):
		return by(ir.Zero(t), name, sentence)
	}
	return Result{}
}

func (s simplifier) floatIntrinsic(call *ir.Instr, args []ir.Value) Result {
	id, t := call.Intrinsic(), call.Type()
	if kind, ok := floatExtremumOf(id); ok {
		return s.floatExtremum(kind, call.Flags(), args[0], args[1])
	}
	switch id {
	case intrinsic.FMA, intrinsic.FMulAdd:
		return s.specialOperand(0, args...)
	case intrinsic.Canonicalize, intrinsic.ArithmeticFence:
		if inner := ir.AsOp(args[0], ir.Call); inner != nil && inner.Intrinsic() == id {
			return by(inner, "same-call-twice", "The first call has done all that the second would.")
		}
	case intrinsic.Powi:
		if ir.IsZero(args[1]) {
			return by(ir.ConstFloat(t, apfloat.FromFloat64(t.Scalar().Format(), 1)), "power-of-zero", "Anything to the power of zero is one.")
		} else if ir.IsOne(args[1]) && !s.mayReadAsZero(args[0]) {
			return by(args[0], "power-of-one", "Anything to the power of one is itself.")
		}
	case intrinsic.Ldexp:
		return s.ldexp(args[0], args[1], false)
	case intrinsic.IsFPClass:
		mask, _ := ir.AsInt(args[1])
		if asked := apfloat.Class(mask.Uint64()) & apfloat.AnyClass; asked == 0 || asked == apfloat.AnyClass {
			return by(ir.ConstBool(t, asked != 0), "class-test-is-decided", "The test asks for every class, or for none.")
		} else if s.isUndef(args[0]) {
			return by(ir.Undef(t), "class-test-of-undef", "An undef can be chosen to be in the classes or not.")
		}
	}
	return Result{}
}

// ldexp leaves a strict one alone unless it can raise no exception and flush nothing.
func (s simplifier) ldexp(x, exponent ir.Value, strict bool) Result {
	const name, sentence = "ldexp-changes-nothing", "Scaling by one changes nothing, and no scaling changes a zero or an infinity."
	scalesByOne := s.isUndef(exponent) || s.isAll(exponent, ir.IsZero)
	switch {
	case ir.IsPoison(x) || ir.IsPoison(exponent):
		return poisoned(x.Type())
	case s.isUndef(x), !strict && s.isAllIn(x, apfloat.AnyNaN):
		return nanSpreads(x)
	case s.isAllIn(x, apfloat.AnyZero|apfloat.AnyInf), scalesByOne && !strict && !s.mayReadAsZero(x):
		return by(x, name, sentence)
	}
	return Result{}
}

func (s simplifier) pointerIntrinsic(call *ir.Instr, args []ir.Value) Result {
	switch t := call.Type(); call.Intrinsic() {
	case intrinsic.PtrMask:
		return s.ptrMask(args[0], args[1])
	case intrinsic.LoadRelative:
		return by(relativeTarget(args[0], args[1]), "load-relative-of-constant", "The table is constant, so its entry is known.")
	case intrinsic.ExperimentalGCRelocate:
		statepoint := ir.AsInstr(args[0])
		if statepoint == nil || !statepoint.IsCall() {
			break
		}
		index, _ := ir.AsInt(args[2])
		for _, bundle := range statepoint.Bundles() {
			if live := bundle.Operands; bundle.Tag == "gc-live" && index.Limit(len(live)) < len(live) {
				if p := live[index.Uint64()]; p.Type() == t && (ir.IsZero(p) || ir.IsUndefOrPoison(p)) {
					return by(p, "relocate-nothing", "A null or undefined pointer points at nothing that could move.")
				}
			}
		}
	}
	return Result{}
}

func (s simplifier) ptrMask(p, mask ir.Value) Result {
	const name, sentence = "ptrmask-changes-nothing", "The mask clears only bits that are clear already."
	if ir.IsPoison(p) || ir.IsPoison(mask) {
		return poisoned(p.Type())
	}
	if s.isUndef(p) || ir.IsZero(p) {
		return by(ir.Zero(p.Type()), name, sentence)
	}
	inner := ir.AsOp(p, ir.Call)
	if addressOf(mask) == p || s.isUndef(mask) || inner != nil && inner.Intrinsic() == intrinsic.PtrMask && inner.Operand(1) == mask {
		return by(p, name, sentence)
	}
	if ir.AsConst(mask) != nil {
		kept := s.q.Known(mask).One
		if kept.Or(s.q.Known(p).Zero.Trunc(kept.Width())).IsAllOnes() {
			return by(p, name, sentence)
		}
	}
	return Result{}
}

// relativeTarget reads an entry of a constant table that holds "target - table".
func relativeTarget(table, offset ir.Value) ir.Value {
	c := constants(table, offset)
	n, ok := ir.AsInt(offset)
	if c == nil || !ok || !n.IsInt64() || n.Int64()%4 != 0 {
		return nil
	}
	cx := table.Type().Context()
	address := fold.GEP(cx.Int(8), 0, c...)
	if address == nil {
		return nil
	}
	entry := ir.AsConst(fold.Load(cx.Int(32), address))
	if entry != nil && entry.Op() == ir.Trunc {
		entry = ir.AsConst(entry.Operand(0))
	}
	if entry == nil || entry.Op() != ir.Sub || addressOf(entry.Operand(1)) == nil {
		return nil
	}
	base, at := facts.StripOffsets(addressOf(entry.Operand(1)), false)
	tableBase, tableAt := facts.StripOffsets(table, false)
	if target := addressOf(entry.Operand(0)); target != nil && base == tableBase && at == tableAt && target.Type() == table.Type() {
		return target
	}
	return nil
}

func (s simplifier) vectorIntrinsic(call *ir.Instr, args []ir.Value) Result {
	inner := func(i int, id intrinsic.ID) *ir.Instr {
		if in := ir.AsOp(args[i], ir.Call); in != nil && in.Intrinsic() == id {
			return in
		}
		return nil
	}
	const name, sentence = "subvector-round-trip", "The part is taken from where it was put."
	switch t := call.Type(); call.Intrinsic() {
	case intrinsic.MaskedLoad, intrinsic.MaskedGather:
		if mask := args[len(args)-2]; s.isUndef(mask) || s.isAll(mask, ir.IsZero) {
			return by(args[len(args)-1], "masked-load-of-nothing", "The mask selects no lane, so nothing is loaded.")
		}
	case intrinsic.VectorReverse:
		shuffle := ir.AsOp(args[0], ir.ShuffleVector)
		if first := inner(0, intrinsic.VectorReverse); first != nil {
			return by(first.Operand(0), "reverse-lanes-twice", "Reversing twice restores the order.")
		} else if splatOf(args[0]) != nil && (shuffle == nil || slices.Min(shuffle.Indices()) == 0) {
			return by(args[0], "reverse-splat", "All lanes are equal, so their order does not matter.")
		}
	case intrinsic.VectorExtract:
		if insert := inner(0, intrinsic.VectorInsert); insert != nil && insert.Operand(2) == args[1] && insert.Operand(1).Type() == t {
			return by(insert.Operand(1), name, sentence)
		}
	case intrinsic.VectorInsert:
		if extract := inner(1, intrinsic.VectorExtract); extract != nil && extract.Operand(1) == args[2] && extract.Operand(0).Type() == t {
			if whole := extract.Operand(0); whole == args[0] || s.isAnything(args[0], whole) {
				return by(whole, name, sentence)
			}
		}
	}
	return Result{}
}
