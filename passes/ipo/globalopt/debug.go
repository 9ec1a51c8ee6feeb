package globalopt

// This file tells the debugger where a source variable is after its global has been split or shrunk.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

// redescribe gives fresh each description of old for which locate finds an expression.
func redescribe(fresh, old *ir.GlobalVar, locate func(variable, expr *ir.MDNode) ([]uint64, bool)) {
	for _, a := range old.Attachments() {
		if a.Kind != ir.MDDbg || !debuginfo.Is(a.Node, "DIGlobalVariableExpression") {
			continue
		}
		if elements, ok := locate(debuginfo.Node(a.Node, "var"), debuginfo.Node(a.Node, "expr")); ok {
			expr := debuginfo.NewExpr(a.Node.Context(), elements...)
			fresh.AddMetadata(ir.MDDbg, debuginfo.With(a.Node, "expr", expr))
		}
	}
}

// describePart says that fresh holds the bytes of old from an offset on.
func describePart(fresh, old *ir.GlobalVar, offset uint64) {
	redescribe(fresh, old, func(variable, expr *ir.MDNode) ([]uint64, bool) {
		start, size := offset*8, fresh.ValueType().AllocSize()*8
		whole, known := debuginfo.VariableBits(variable)
		switch {
		case !known || len(debuginfo.Elements(expr)) > 0 || size == 0 || start+size > whole:
			return nil, false
		case size == whole:
			return nil, true
		}
		return []uint64{debuginfo.OpFragment, start, size}, true
	})
}

// describeFlag says that old's value is initial + flag * (other - initial).
func describeFlag(flag, old *ir.GlobalVar, other ir.Constant) {
	from, fromIsInt := ir.AsInt(old.Initializer())
	to, toIsInt := ir.AsInt(other)
	if !fromIsInt || !toIsInt || old.ValueType().Bits() > 64 {
		return
	}
	redescribe(flag, old, func(_, expr *ir.MDNode) ([]uint64, bool) {
		return append([]uint64{
			debuginfo.OpDerefSize, 1, debuginfo.OpConstU, to.Uint64() - from.Uint64(), debuginfo.OpMul,
			debuginfo.OpConstU, from.Uint64(), debuginfo.OpPlus, debuginfo.OpStackValue,
		}, debuginfo.Elements(expr)...), isAtMostFragment(expr)
	})
}

func isAtMostFragment(expr *ir.MDNode) bool {
	elements := debuginfo.Elements(expr)
	return len(elements) == 0 || elements[0] == debuginfo.OpFragment
}
