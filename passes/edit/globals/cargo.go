package globals

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/target"
)

// CargoOf sums up what a call passes and gets back, for the target to say where that goes.
func CargoOf(call *ir.Instr) target.Cargo {
	types := []*ir.Type{call.Type()}
	for i := range call.NumArgs() {
		types = append(types, call.Operand(i).Type())
	}
	return CargoOfTypes(types)
}

// OwnCargo is CargoOf for the arguments that a function takes, and its result.
func OwnCargo(f *ir.Function) target.Cargo {
	return CargoOfTypes(append([]*ir.Type{f.ResultType()}, f.ValueType().Params()...))
}

// CargoOfTypes is CargoOf for values of some types.
func CargoOfTypes(types []*ir.Type) (cargo target.Cargo) {
	var seen []*ir.Type
	for ; len(types) > 0; types = types[1:] {
		switch t := types[0]; {
		case t.IsVector(): // a lane takes a byte at least
			cargo.VectorBits = max(cargo.VectorBits, t.Len()*max(t.Elem().SizeInBits(), 8))
		case t.IsFloat():
			cargo.HasFloat = true
		case t.IsAggregate() && !slices.Contains(seen, t):
			cargo.HasAggregate, seen = true, append(seen, t)
			if t.IsArray() {
				types = append(types, t.Elem())
			} else {
				types = append(types, t.Fields()...)
			}
		}
	}
	return cargo
}
