package reduce

// Edits that remove instructions. A value that is still used gives way to a constant, an operand or an argument,
// and never to poison: that would leave a case whose behaviour is undefined, and which any output refines.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes/edit"
)

func hasZero(t *ir.Type) bool {
	return t.IsSized() && t.Kind() != ir.TargetType && t.Kind() != ir.AMXType
}

// substitute says whether it has a value to take an instruction's place, by giving the way to get it.
type substitute func(*ir.Instr) func() ir.Value

func replaceBy(find substitute) func(*ir.Module) edits {
	return func(m *ir.Module) (list edits) {
		for in := range instrs(m) {
			if in.IsTerminator() || in.Op().IsEHPad() {
				continue
			}
			if get := find(in); get != nil {
				list.add(func() {
					if !in.HasUses() {
						in.Erase()
					} else if v := get(); v != ir.Value(in) {
						dropLifetimeMarkers(in)
						in.ReplaceWith(v)
					}
				})
			}
		}
		return list
	}
}

// dropLifetimeMarkers is for a value that is being replaced: only an alloca may have them.
func dropLifetimeMarkers(in *ir.Instr) {
	var markers []*ir.Instr
	for user := range in.Users() {
		if user.IsLifetimeMarker() {
			markers = append(markers, user)
		}
	}
	for _, marker := range markers {
		marker.Erase()
	}
}

// standIn is zero, but for a pointer an argument, through which loads and stores stay defined.
func standIn(in *ir.Instr) func() ir.Value {
	if in.HasUses() && !hasZero(in.Type()) {
		return nil
	}
	return func() ir.Value {
		if !in.Type().IsPointer() {
			return ir.Zero(in.Type())
		}
		for _, arg := range in.Function().Args() {
			if arg.Type() == in.Type() {
				return arg
			}
		}
		return addParameter(in.Function(), in.Type(), "p")
	}
}

func ownOperand(i int) substitute {
	return func(in *ir.Instr) func() ir.Value {
		if !in.HasUses() || i >= in.NumOperands() || in.Operand(i).Type() != in.Type() || in.OperandUse(i).IsCallee() {
			return nil
		}
		return func() ir.Value { return in.Operand(i) }
	}
}

// storedValue is, for a load, what the store before it in its block wrote, if that was to the same address.
func storedValue(in *ir.Instr) func() ir.Value {
	if in.Op() != ir.Load {
		return nil
	}
	store := in.Prev()
	for store != nil && store.Op() != ir.Store {
		store = store.Prev()
	}
	if store == nil || store.Address() != in.Address() || store.Operand(0).Type() != in.Type() {
		return nil
	}
	return func() ir.Value { return store.Operand(0) }
}

func newArgument(in *ir.Instr) func() ir.Value {
	if !in.HasUses() || !hasZero(in.Type()) {
		return nil
	}
	return func() ir.Value {
		name := in.Name()
		in.SetName("")
		return addParameter(in.Function(), in.Type(), name)
	}
}

// promotions takes variables out of memory, which keeps the flow of values that deleting a store would cut.
func promotions(m *ir.Module) (list edits) {
	for in := range instrs(m) {
		if in.Op() != ir.Alloca || !in.IsStaticAlloca() {
			continue
		}
		if _, blocker := edit.ClassifyUses(in); blocker == nil {
			list.add(func() {
				if uses, blocker := edit.ClassifyUses(in); blocker == nil {
					edit.Promote([]edit.AllocaUses{uses}, dom.New(in.Function()), nil)
				}
			})
		}
	}
	return list
}

// plainOperands puts zero in place of undef and poison, and one in place of a long number.
func plainOperands(m *ir.Module) (list edits) {
	for in := range instrs(m) {
		for i, v := range in.Operands() {
			t := v.Type()
			switch {
			case !hasZero(t) || ir.IsZero(v) || in.Op() == ir.Switch:
			case ir.IsUndefOrPoison(v):
				list.add(func() { in.SetOperand(i, ir.Zero(t)) })
			case t.IsInt() && ir.IsConstant(v) && isLong(v):
				list.add(func() { in.SetOperand(i, ir.ConstInt(t, 1)) })
			}
		}
	}
	return list
}

// isLong is true of an integer constant that is an expression, or takes more than a byte.
func isLong(c ir.Value) bool {
	n, isNumber := ir.AsInt(c)
	return !isNumber || n.SignificantBits() > 8
}
