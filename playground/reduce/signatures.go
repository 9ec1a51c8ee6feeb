package reduce

// Edits of what a function takes and returns.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// added is, among the parameters that retype keeps, the one that is new.
const added = -1

// retype replaces a function by one with another result and the chosen parameters. Direct calls follow: they
// pass zero for a new parameter, and yield zero if the result changed. Returns are left to the caller.
func retype(f *ir.Function, result *ir.Type, kept []int, extra *ir.Type) *ir.Function {
	m, old := f.Module(), f.ValueType()
	sameResult := result == old.Result()
	params := choose(kept, func(i int) *ir.Type { return old.Params()[i] }, extra)
	attrsFor := func(a ir.Attrs) ir.Attrs {
		if a.Params = choose(kept, a.Param, nil); !sameResult {
			a.Ret = nil
		}
		return a
	}
	g := m.NewFunction("", ir.FunctionOf(result, params, old.IsVariadic()), f.Type().AddrSpace())
	m.AddBefore(g, f)
	g.SetProps(f.Props())
	g.SetAttrs(attrsFor(f.Attrs()))
	g.SetCallConv(f.CallConv())
	g.SetGC(f.GC())
	g.SetExtra(ir.Personality, f.Extra(ir.Personality))
	for _, a := range f.Attachments() {
		g.AddMetadata(a.Kind, a.Node)
	}
	for to, from := range kept {
		if from != added {
			g.Args()[to].SetName(f.Args()[from].Name())
			ir.ReplaceAllUses(f.Args()[from], g.Args()[to])
		}
	}
	for _, b := range slices.Collect(f.Blocks()) {
		g.InsertBlock(b, nil)
	}

	for _, call := range directCalls(f) {
		spec := call.Spec()
		var zero ir.Value
		if extra != nil {
			zero = ir.Zero(extra)
		}
		spec.Args = append(choose(kept, func(i int) ir.Value { return spec.Args[i] }, zero), spec.Args[len(old.Params()):]...)
		spec.Callee, spec.Type, spec.Attrs = g, g.ValueType(), attrsFor(spec.Attrs)
		fresh := spec.New()
		fresh.SetLoc(call.Loc())
		if sameResult {
			call.ReplaceWithNew(fresh)
			continue
		}
		fresh.InsertBefore(call)
		if call.HasUses() && hasZero(call.Type()) {
			ir.ReplaceAllUses(call, ir.Zero(call.Type()))
		}
		call.Erase()
	}
	name := f.Name()
	ir.ReplaceAllUses(f, g)
	f.Erase()
	g.SetName(name)
	return g
}

func choose[T any](indices []int, at func(int) T, extra T) []T {
	chosen := make([]T, len(indices))
	for to, from := range indices {
		if chosen[to] = extra; from != added {
			chosen[to] = at(from)
		}
	}
	return chosen
}

func directCalls(f *ir.Function) (calls []*ir.Instr) {
	for u := range f.Uses() {
		if u.IsCallee() && u.Instr().CalledFunction() == f {
			calls = append(calls, u.Instr())
		}
	}
	return calls
}

func allParameters(f *ir.Function) (indices []int) {
	for i := range f.Args() {
		indices = append(indices, i)
	}
	return indices
}

func addParameter(f *ir.Function, t *ir.Type, name string) ir.Value {
	args := retype(f, f.ResultType(), append(allParameters(f), added), t).Args()
	args[len(args)-1].SetName(name)
	return args[len(args)-1]
}

// current finds a function by its place, which retype keeps.
func current(m *ir.Module, index int) *ir.Function { return m.Functions()[index] }

func unusedParameters(m *ir.Module) (list edits) {
	for index, f := range m.Functions() {
		// The last goes first, so that the others keep their numbers.
		for i, arg := range slices.Backward(f.Args()) {
			if !arg.HasUses() && !f.IsIntrinsic() {
				list.add(func() {
					f := current(m, index)
					retype(f, f.ResultType(), slices.Delete(allParameters(f), i, i+1), nil)
				})
			}
		}
	}
	return list
}

func voidResults(m *ir.Module) (list edits) {
	for _, f := range m.Functions() {
		if !f.ResultType().IsVoid() && !f.IsIntrinsic() {
			list.add(func() { returnInstead(f, m.Void(), nil) })
		}
	}
	return list
}

// earlierResults returns a value in place of something that was made from it, whatever its type. A wrong value
// then no longer needs the casts, stores and calls that brought it into view.
func earlierResults(m *ir.Module) (list edits) {
	for ret := range instrs(m) {
		if ret.Op() != ir.Ret || ret.NumOperands() == 0 || ir.AsInstr(ret.Operand(0)) == nil {
			continue
		}
		f := ret.Function()
		// Only a move towards the start is allowed, so that the moves come to an end.
		for in := ir.AsInstr(ret.Operand(0)).Prev(); in != nil; in = in.Prev() {
			if hasZero(in.Type()) {
				list.add(func() {
					if f.Module() != nil { // no other edit has chosen its result
						returnInstead(f, in.Type(), map[*ir.Instr]ir.Value{ret: in})
					}
				})
			}
		}
	}
	return list
}

// returnInstead changes a function's result. A ret that is given no value returns zero.
func returnInstead(f *ir.Function, t *ir.Type, values map[*ir.Instr]ir.Value) {
	for b := range retype(f, t, allParameters(f), nil).Blocks() {
		if ret := b.Terminator(); ret.Op() == ir.Ret {
			v := values[ret]
			if v == nil && !t.IsVoid() {
				v = ir.Zero(t)
			}
			ret.ReplaceWithNew(ir.NewRet(t.Context(), v))
		}
	}
}
