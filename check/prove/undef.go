package prove

// The circuits know poison, but take undef for one unknown number, when each use of it may see another. That
// makes no difference to a function that looks at it only once, and this file finds out whether it does.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/ir/print"
)

// writtenUndef reports whether an operand is a constant with undef in it.
func writtenUndef(v ir.Value) bool {
	c := ir.AsConst(v)
	return c != nil && hasLeaf(c, func(leaf *ir.Const) bool { return leaf.Kind() == ir.UndefConst })
}

// undefFromOutside makes a test for the target's values that a caller or a callee could make undef.
func undefFromOutside(source *ir.Function) func(ir.Value) bool {
	return func(v ir.Value) bool {
		if arg, ok := v.(*ir.Arg); ok {
			return !source.Args()[arg.Index()].Attrs().Has(ir.AttrNoUndef)
		}
		in := ir.AsInstr(v)
		return in != nil && isUnknownCall(in) && !in.HasRetAttr(ir.AttrNoUndef)
	}
}

// whereUndefMatters follows undef from its origins, and says where a function could tell it from a number, as in
// "uses %x twice". It gives "" if nowhere. With mustBeFrozen, undef may not leave the function either.
func whereUndefMatters(f *ir.Function, isOrigin func(ir.Value) bool, mustBeFrozen bool) string {
	var derived ir.InstrSet
	mayBeUndef := func(v ir.Value) bool {
		in := ir.AsInstr(v)
		return isOrigin(v) || (in != nil && derived.Has(in))
	}
	name := func(v ir.Value) string { return print.New(f.Module()).Ref(v) }
	for _, b := range f.ReversePostOrder() {
		for in := range b.Instrs() {
			for i, operand := range inputsOf(in) {
				switch {
				case !mayBeUndef(operand):
				case !ir.IsConstant(operand) && !operand.HasOneUse():
					return "uses " + name(operand) + " more than once"
				case needsDefined(in, i):
					if !isPlainlyUndefined(in, i) {
						return "needs " + name(operand) + " to be defined"
					}
				case mustBeFrozen && (in.Op() == ir.Ret || isUnknownCall(in)):
					return "passes on " + name(operand) + " without freezing it"
				case in.Op() != ir.Freeze:
					derived.Add(in)
				}
			}
		}
	}
	return ""
}

// needsDefined reports whether undef in an input is undefined behaviour.
func needsDefined(in *ir.Instr, input int) bool {
	switch in.Op() {
	case ir.Br, ir.Switch:
		return true
	case ir.Ret:
		return in.Function().Attrs().Ret.Has(ir.AttrNoUndef)
	case ir.Call:
		return in.Intrinsic() == intrinsic.Assume || in.HasArgAttr(input, ir.AttrNoUndef) || in.HasRetAttr(ir.AttrNoUndef)
	}
	return false
}

// isPlainlyUndefined reports whether an instruction is given the constant undef where that is undefined behaviour.
func isPlainlyUndefined(in *ir.Instr, input int) bool {
	onlyResultIsPromised := in.IsCall() && !in.HasArgAttr(input, ir.AttrNoUndef)
	return ir.IsUndefOrPoison(inputsOf(in)[input]) && needsDefined(in, input) && !onlyResultIsPromised
}

func freezes(f *ir.Function) bool {
	return slices.ContainsFunc(slices.Collect(f.Instrs()), func(in *ir.Instr) bool { return in.Op() == ir.Freeze })
}
