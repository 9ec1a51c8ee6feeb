package earlycse

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// This file gives equal keys to instructions that compute the same, also where they are written
// differently: a+b and b+a, a<b and b>a, or a select with its condition inverted and its arms swapped.

type key struct {
	op       ir.Opcode
	pred     ir.Predicate
	form     form
	t, elem  ir.ID
	operands [4]ir.ID
	number   int64
	rest     string // further operands, and constant indices
}

func (k *key) hash() uint64 {
	return analysis.Hash(k.rest, analysis.Pair(k.operands[0], k.operands[1]), analysis.Pair(k.operands[2], k.operands[3]), uint64(k.number)<<16^uint64(k.op)<<8^uint64(k.pred))
}

// form tells apart the keys of one opcode whose fields mean different things.
type form uint8

const (
	asWritten      form = iota
	byteOffset          // a getelementptr that adds number
	minMax              // a select of the operand that pred prefers
	comparedSelect      // the operands of the comparison, then the arms
)

// isPure reports whether an instruction's result depends on its operands alone.
func (w *walker) isPure(in *ir.Instr) bool {
	switch op := in.Op(); op {
	case ir.Call:
		if exceptions, rounding, ok := constraints(in); ok {
			return exceptions != "fpexcept.strict" && rounding != "round.dynamic"
		}
		return in.Memory() == ir.NoMemory && !in.Type().IsVoid() && w.isRepeatable(in)
	case ir.FNeg, ir.Select, ir.GetElementPtr, ir.Freeze,
		ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.ExtractValue, ir.InsertValue:
		return true
	default:
		return op.IsBinary() || op.IsCast() || op.IsCompare()
	}
}

func (w *walker) isRepeatable(call *ir.Instr) bool { return !w.inCoroutine && !call.Has(ir.MustTail) }

// constraints reads the modes of the constrained intrinsics that stand for plain float instructions.
func constraints(call *ir.Instr) (exceptions, rounding ir.MDString, ok bool) {
	if call.Intrinsic() == intrinsic.None {
		return "", "", false
	}
	operation, _ := strings.CutPrefix(call.Intrinsic().Name(), "llvm.experimental.constrained.")
	switch operation {
	case "fadd", "fsub", "fmul", "fdiv", "frem", "fptosi", "sitofp", "fptoui", "uitofp", "fcmp", "fcmps":
		mode := func(fromEnd int) (text ir.MDString) {
			if wrapped, ok := call.Operand(call.NumArgs() - fromEnd).(*ir.MetadataValue); ok {
				text, _ = wrapped.Metadata().(ir.MDString)
			}
			return text
		}
		return mode(1), mode(2), true
	}
	return "", "", false
}

// canStandFor checks what the keys of two calls leave out.
func canStandFor(earlier ir.Value, later *ir.Instr) bool {
	call := ir.AsOp(earlier, ir.Call)
	if call == nil {
		return true
	}
	if call.Memory().Any() != later.Memory().Any() {
		return false
	}
	// Which threads take part in a convergent call depends on the branches before it.
	if call.HasFnAttr(ir.AttrConvergent) && call.Block() != later.Block() {
		return false
	}
	sameTag := func(a, b ir.Bundle) bool { return a.Tag == b.Tag && len(a.Operands) == len(b.Operands) }
	_, attrsAgree := edit.CommonAttrs(call.Attrs(), later.Attrs())
	return attrsAgree && call.CallConv() == later.CallConv() && slices.EqualFunc(call.Bundles(), later.Bundles(), sameTag)
}

func keyOf(in *ir.Instr) key {
	k := key{op: in.Op(), pred: in.Predicate(), t: in.Type().ID()}
	switch in.Op() {
	case ir.Select:
		return selectKey(k, in)
	case ir.GetElementPtr:
		if offset, ok := ir.ConstantOffset(in); ok && (in.NumOperands() == 2 || !doublesBack(in)) {
			k.form, k.operands[0], k.number = byteOffset, in.Operand(0).ID(), offset
			return k
		}
	}
	if elem := in.ElemType(); elem != nil {
		k.elem = elem.ID()
	}
	var rest []byte
	for i, operand := range in.Operands() {
		if i < len(k.operands) {
			k.operands[i] = operand.ID()
		} else {
			rest = binary.AppendUvarint(rest, uint64(operand.ID()))
		}
	}
	for _, index := range in.Indices() {
		rest = binary.AppendVarint(rest, int64(index))
	}
	k.rest = string(rest)
	if in.Op().IsCompare() {
		k.orderComparison()
	} else if in.Op().IsCommutative() || in.IsCommutativeCall() {
		k.orderOperands()
	}
	return k
}

// doublesBack reports whether a getelementptr may pass addresses beyond its result, where inbounds
// could fail though it holds for another of the same offset.
func doublesBack(gep *ir.Instr) bool {
	var forwards, backwards bool
	for _, step := range ir.IndexSteps(gep) {
		index, _ := ir.AsIntOrSplat(step.Index)
		forwards, backwards = forwards || index.IsPositive(), backwards || index.IsNegative()
	}
	return forwards && backwards
}

func (k *key) orderOperands() (swapped bool) {
	if swapped = k.operands[0] > k.operands[1]; swapped {
		k.operands[0], k.operands[1] = k.operands[1], k.operands[0]
	}
	return swapped
}

func (k *key) orderComparison() {
	if k.orderOperands() || k.operands[0] == k.operands[1] && k.pred.Swapped() < k.pred {
		k.pred = k.pred.Swapped()
	}
}

func selectKey(k key, sel *ir.Instr) key {
	cond, x, y := sel.Operand(0), sel.Operand(1), sel.Operand(2)
	if not := ir.AsOp(cond, ir.Xor); not != nil && not.Operand(1) == ir.AllOnes(cond.Type()) {
		cond, x, y = not.Operand(0), y, x
	}
	// Two comparisons with different flags are not interchangeable, and only the select's are merged.
	compare := ir.AsInstr(cond)
	if compare == nil || !compare.Op().IsCompare() || compare.Flags()&ir.PoisonFlags != 0 {
		k.operands = [4]ir.ID{cond.ID(), x.ID(), y.ID()}
		return k
	}
	pred, left, right := compare.Predicate(), compare.Operand(0), compare.Operand(1)
	if left == y && right == x {
		pred, left, right = pred.Swapped(), right, left
	}
	k.operands[0], k.operands[1] = left.ID(), right.ID()
	if compare.Op() == ir.ICmp && x.Type().Scalar().IsInt() && !pred.IsEquality() && left == x && right == y {
		k.form, k.pred = minMax, pred.Strict()
		k.orderOperands()
		return k
	}
	k.form, k.pred = comparedSelect, pred
	if k.orderComparison(); k.pred.Inverse() < k.pred {
		k.pred, x, y = k.pred.Inverse(), y, x
	}
	k.operands[2], k.operands[3] = x.ID(), y.ID()
	return k
}
