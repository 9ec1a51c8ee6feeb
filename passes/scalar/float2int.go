// Demotion of floats to integers, by interval arithmetic. A web of float operations that starts from integers,
// and ends in integers or comparisons, never rounds if all its values fit in the significand.

package scalar

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// rangeBits is wide enough that the product of two values that fit in a significand does not wrap.
const rangeBits = 256

var integerOps = map[ir.Opcode]ir.Opcode{ir.FAdd: ir.Add, ir.FSub: ir.Sub, ir.FMul: ir.Mul}

// integerPredicates need not tell ordered from unordered, since no value is NaN.
var integerPredicates = map[ir.Predicate]ir.Predicate{
	ir.FOEQ: ir.EQ, ir.FUEQ: ir.EQ, ir.FONE: ir.NE, ir.FUNE: ir.NE,
	ir.FOGT: ir.SGT, ir.FUGT: ir.SGT, ir.FOGE: ir.SGE, ir.FUGE: ir.SGE,
	ir.FOLT: ir.SLT, ir.FULT: ir.SLT, ir.FOLE: ir.SLE, ir.FULE: ir.SLE,
}

// FloatToInt computes in integers what is computed in floats, where the result is sure to be the same.
func FloatToInt(f *ir.Function, cx *passes.Context) {
	var position ir.InstrMap[int] // operands come before their users; 0 in a block that cannot run
	var ends []*ir.Instr
	count := 0
	for _, b := range f.ReversePostOrder() {
		for in := range b.Instrs() {
			count++
			position.Set(in, count)
			if leavesFloats(in) {
				ends = append(ends, in)
			}
		}
	}
	seen := map[*ir.Instr]bool{}
	for _, end := range ends {
		if seen[end] {
			continue
		}
		web := floatWeb(end, seen)
		if len(web) == 1 {
			continue
		}
		isForeign := func(in *ir.Instr) bool { return !hasIntegerForm(in) || position.Get(in) == 0 }
		if i := slices.IndexFunc(web, isForeign); i >= 0 {
			if slices.ContainsFunc(web, entersFloats) { // else nobody expects integers
				cx.Missed(end, "%v stays in floats: its values meet %v, which has no integer form", end, web[i])
			}
			continue
		}
		slices.SortFunc(web, func(a, b *ir.Instr) int { return position.Get(a) - position.Get(b) })
		width, inexact := bitsNeeded(web)
		if inexact != nil {
			cx.Missed(end, "%v stays in floats: %v may not be an integer that its type holds exactly", end, inexact)
		} else if t := integerTypeFor(width, end.Type().Context()); t != nil {
			cx.Did(end, "%v is now computed in %v: every float on the way was a small integer", end, t)
			demote(web, t)
		}
	}
}

func entersFloats(in *ir.Instr) bool { return in.Op() == ir.SIToFP || in.Op() == ir.UIToFP }

func leavesFloats(in *ir.Instr) bool {
	if in.Op() == ir.FCmp {
		_, hasIntegerPredicate := integerPredicates[in.Predicate()]
		return hasIntegerPredicate && !in.Type().IsVector()
	}
	return (in.Op() == ir.FPToSI || in.Op() == ir.FPToUI) && !in.Type().IsVector()
}

func hasIntegerForm(in *ir.Instr) bool {
	isArithmetic := in.Op() == ir.FNeg || integerOps[in.Op()] != ir.NoOp
	return leavesFloats(in) || ((isArithmetic || entersFloats(in)) && in.HasUses())
}

// floatWeb lists the instructions that floats connect with one, up to those that have no integer form.
func floatWeb(start *ir.Instr, seen map[*ir.Instr]bool) []*ir.Instr {
	var web []*ir.Instr
	add := func(in *ir.Instr) {
		if in != nil && !seen[in] {
			seen[in] = hasIntegerForm(in) // any other spoils each web that meets it
			web = append(web, in)
		}
	}
	add(start)
	for i := 0; i < len(web); i++ {
		in := web[i]
		if !hasIntegerForm(in) {
			continue
		}
		if !entersFloats(in) {
			for _, v := range in.Operands() {
				add(ir.AsInstr(v))
			}
		}
		if !leavesFloats(in) {
			for user := range in.Users() {
				add(user)
			}
		}
	}
	return web
}

// bitsNeeded gives a width that holds every value of a web, or else a value that may be rounded or have a fraction.
func bitsNeeded(web []*ir.Instr) (width int, inexact ir.Value) {
	ranges := map[ir.Value]apint.Range{}
	fits := func(v ir.Value, r apint.Range) bool {
		ranges[v], width = r, max(width, r.SignificantBits()+1)
		return v.Type().Format().IsIEEE() && width < v.Type().Format().Precision()
	}
	for _, in := range web {
		if entersFloats(in) {
			if in.Operand(0).Type().Bits() >= rangeBits || !fits(in, convertedRange(in)) {
				return 0, in
			}
			continue
		}
		for _, v := range in.Operands() {
			if ir.AsInstr(v) == nil {
				if n, ok := wholeNumber(v, in); !ok || !fits(v, apint.Only(n)) {
					return 0, v
				}
			}
		}
		x := ranges[in.Operand(0)]
		switch {
		case leavesFloats(in):
			continue
		case in.Op() == ir.FNeg:
			x = x.Neg()
		default:
			x = facts.BinaryRange(integerOps[in.Op()], 0, x, ranges[in.Operand(1)])
		}
		if !fits(in, x) {
			return 0, in
		}
	}
	return width, nil
}

func convertedRange(cast *ir.Instr) apint.Range {
	all := apint.FullRange(cast.Operand(0).Type().Bits())
	if cast.Op() == ir.SIToFP {
		return all.SExt(rangeBits)
	}
	return all.ZExt(rangeBits)
}

// wholeNumber is the integer that a constant operand stands for.
func wholeNumber(v ir.Value, user *ir.Instr) (apint.Int, bool) {
	x, ok := ir.AsFloatOrSplat(v)
	if !ok || !x.IsFinite() || !x.IsInteger() {
		return apint.Int{}, false
	}
	if x.IsZero() && x.IsNegative() && !user.Has(ir.NoSignedZeros) {
		return apint.Int{}, false
	}
	return x.ToInt(rangeBits, true)
}

// integerTypeFor is the narrowest type of the target's with so many bits, or nil. All targets cope with i32 and i64.
func integerTypeFor(width int, cx *ir.Context) *ir.Type {
	for _, size := range slices.Concat(cx.Layout().NativeInts(), []int{32, 64}) {
		if size >= width {
			return cx.Int(size)
		}
	}
	return nil
}

func demote(web []*ir.Instr, t *ir.Type) {
	integers := map[ir.Value]ir.Value{}
	for _, in := range web {
		operand := func(i int) ir.Value {
			if n, isConstant := wholeNumber(in.Operand(i), in); isConstant {
				return ir.ConstAP(t, n.Trunc(t.Bits()))
			}
			return integers[in.Operand(i)]
		}
		b := edit.Before(in)
		switch in.Op() {
		case ir.SIToFP:
			integers[in] = b.Resize(ir.SExt, in.Operand(0), t, "")
		case ir.UIToFP:
			integers[in] = b.Resize(ir.ZExt, in.Operand(0), t, "")
		case ir.FPToSI:
			ir.ReplaceAllUses(in, b.Resize(ir.SExt, operand(0), in.Type(), ""))
		case ir.FPToUI:
			ir.ReplaceAllUses(in, b.Resize(ir.ZExt, operand(0), in.Type(), ""))
		case ir.FCmp:
			ir.ReplaceAllUses(in, b.Compare(integerPredicates[in.Predicate()], operand(0), operand(1), in.Name()))
		case ir.FNeg:
			integers[in] = b.Binary(ir.Sub, 0, ir.Zero(t), operand(0), in.Name())
		default:
			integers[in] = b.Binary(integerOps[in.Op()], 0, operand(0), operand(1), in.Name())
		}
	}
	for _, in := range slices.Backward(web) {
		in.Erase()
	}
}
