package edit

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

// Past these sizes a record costs more than it is worth, and salvaging a long chain would be quadratic.
const (
	maxSalvagedElements = 128
	maxSalvagedValues   = 16
)

// Salvage rewrites the debug records that mention an instruction, which is about to be erased, so
// that the debugger computes its value from its operands. Those that cannot be lose their value.
func Salvage(in *ir.Instr) {
	for _, record := range ir.RecordsOf(in) {
		spec := record.Spec()
		for i, v := range spec.Values {
			if v == in {
				salvageValue(&spec, i, in)
			}
		}
		record.SetSpec(spec)
	}
}

// recipe is how to get an instruction's result with its first operand on the expression stack.
type recipe struct {
	ops    []uint64
	second ir.Value // if not nil, it must be pushed before ops run
}

func salvageValue(spec *ir.RecordSpec, index int, in *ir.Instr) {
	r, ok := recipeFor(in)
	isAddress := spec.Kind == ir.DeclareRecord || spec.Kind == ir.DeclareValueRecord
	if !ok || r.second != nil && (isAddress || len(spec.Values) >= maxSalvagedValues) {
		return
	}
	old := debuginfo.Elements(spec.Expr)
	if len(old) > maxSalvagedElements || len(old) > 0 && old[0] == debuginfo.OpEntryValue {
		return
	}
	if r.second != nil {
		if !spec.ArgList {
			old, spec.ArgList = append([]uint64{debuginfo.OpArg, 0}, old...), true
		}
		r.ops = append([]uint64{debuginfo.OpArg, uint64(len(spec.Values))}, r.ops...)
		spec.Values = append(spec.Values, r.second)
	}
	spec.Values[index] = in.Operand(0)

	var body, fragment []uint64
	if !spec.ArgList {
		body = slices.Clone(r.ops)
	}
	isComputed := len(r.ops) > 0 && !isAddress
	for op, args := range debuginfo.Ops(old) {
		switch op {
		case debuginfo.OpStackValue:
			isComputed = true
		case debuginfo.OpFragment:
			fragment = append([]uint64{op}, args...)
		default:
			if body = append(append(body, op), args...); op == debuginfo.OpArg && args[0] == uint64(index) {
				body = append(body, r.ops...)
			}
		}
	}
	if isComputed {
		body = append(body, debuginfo.OpStackValue)
	}
	spec.Expr = debuginfo.NewExpr(in.Type().Context(), append(body, fragment...)...)
}

var dwarfOps = map[ir.Opcode]uint64{
	ir.Add: debuginfo.OpPlus, ir.Sub: debuginfo.OpMinus, ir.Mul: debuginfo.OpMul, ir.SDiv: debuginfo.OpDiv,
	ir.SRem: debuginfo.OpMod, ir.And: debuginfo.OpAnd, ir.Or: debuginfo.OpOr, ir.Xor: debuginfo.OpXor,
	ir.Shl: debuginfo.OpShl, ir.LShr: debuginfo.OpShr, ir.AShr: debuginfo.OpShrA,
}

func recipeFor(in *ir.Instr) (recipe, bool) {
	if in.Type().IsVector() || !in.Type().IsSized() || in.NumOperands() == 0 || in.Operand(0) == in {
		return recipe{}, false
	}
	switch op := in.Op(); op {
	case ir.BitCast:
		return recipe{}, true
	case ir.Trunc, ir.ZExt, ir.SExt, ir.PtrToInt, ir.IntToPtr:
		return conversion(in.Operand(0).Type().SizeInBits(), in.Type().SizeInBits(), op == ir.SExt), true
	case ir.GetElementPtr:
		offset, ok := ir.ConstantOffset(in)
		return addition(offset), ok
	}
	dwarfOp, ok := dwarfOps[in.Op()]
	if !ok || in.Type().Bits() > 64 {
		return recipe{}, false
	}
	switch n, isConstant := ir.AsInt(in.Operand(1)); {
	case !isConstant:
		return recipe{ops: []uint64{dwarfOp}, second: in.Operand(1)}, true
	case in.Op() == ir.Add:
		return addition(n.Int64()), true
	case in.Op() == ir.Sub:
		return addition(-n.Int64()), true
	default:
		return recipe{ops: []uint64{debuginfo.OpConstU, uint64(n.Int64()), dwarfOp}}, true
	}
}

func addition(n int64) recipe {
	switch {
	case n > 0:
		return recipe{ops: []uint64{debuginfo.OpPlusUConst, uint64(n)}}
	case n < 0:
		return recipe{ops: []uint64{debuginfo.OpConstU, uint64(-n), debuginfo.OpMinus}}
	}
	return recipe{}
}

func conversion(fromBits, toBits uint64, isSigned bool) recipe {
	const signedEncoding, unsignedEncoding = 5, 7 // DW_ATE_signed and DW_ATE_unsigned
	if fromBits == toBits {
		return recipe{}
	}
	encoding := uint64(unsignedEncoding)
	if isSigned {
		encoding = signedEncoding
	}
	return recipe{ops: []uint64{debuginfo.OpConvert, fromBits, encoding, debuginfo.OpConvert, toBits, encoding}}
}
