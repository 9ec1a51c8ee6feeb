package globaldce

// If a module promises that every virtual call goes through llvm.type.checked.load, a table that no
// other module sees keeps a function alive only if live code loads that slot.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// The values of !vcall_visibility.
const (
	linkageUnitVisibility     = 1
	translationUnitVisibility = 2
)

// virtualCalls says which tables are read only by known loads, and what each function's loads can give.
type virtualCalls struct {
	closed  map[ir.Value]bool
	targets map[ir.Value][]ir.Value
}

// addressPoint is where in a table the methods of one class start.
type addressPoint struct {
	table  *ir.GlobalVar
	offset int64
}

func findVirtualCalls(m *ir.Module, leastVisibility uint64) virtualCalls {
	calls := virtualCalls{map[ir.Value]bool{}, map[ir.Value][]ir.Value{}}
	if promised, ok := ir.MDAsInt(m.Flag("Virtual Function Elim")); !ok || promised.IsZero() {
		return calls
	}
	classes := map[ir.Metadata][]addressPoint{}
	for _, g := range m.Vars() {
		for _, a := range g.Attachments() {
			if n, ok := ir.MDAsInt(a.Node.Operand(0)); ok && a.Kind == ir.MDType && !g.IsDeclaration() {
				classes[a.Node.Operand(1)] = append(classes[a.Node.Operand(1)], addressPoint{g, n.Int64()})
			} else if ok && a.Kind == ir.MDVCallVisibility {
				calls.closed[g] = n.Uint64() >= leastVisibility && g.Metadata(ir.MDType) != nil
			}
		}
	}
	for _, f := range m.Functions() {
		if f.Intrinsic() != intrinsic.TypeCheckedLoad && f.Intrinsic() != intrinsic.TypeCheckedLoadRelative {
			continue
		}
		for load := range f.Users() {
			slot, isKnown := ir.AsInt(load.Operand(1))
			for _, point := range classes[load.Operand(2).(*ir.MetadataValue).Metadata()] {
				var method *ir.Function
				if isKnown {
					method, _ = fold.LoadAt(m.Pointer(0), point.table.Initializer(), point.offset+slot.Int64()).(*ir.Function)
				}
				if method == nil {
					delete(calls.closed, point.table)
				} else {
					calls.targets[load.Function()] = append(calls.targets[load.Function()], method)
				}
			}
		}
	}
	return calls
}

// appendNonMethods adds all that a table's content mentions, but for the functions in its slots.
func appendNonMethods(work []ir.Value, content ir.Constant) []ir.Value {
	switch c := content.(type) {
	case *ir.Function:
		return work
	case *ir.Const:
		if c.Kind() == ir.AggregateConst {
			for _, member := range c.Operands() {
				work = appendNonMethods(work, member)
			}
			return work
		}
	}
	return append(work, content)
}
