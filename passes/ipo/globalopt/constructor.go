package globalopt

// This file runs static constructors at compile time. One that only computes with constants and
// stores the results in variables is replaced by new initializers for those.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// The limits of one constructor's evaluation.
const (
	maxSteps     = 100_000
	maxCallDepth = 32
)

func (o *optimizer) runConstructors() {
	list, ok := o.m.Global("llvm.global_ctors").(*ir.GlobalVar)
	if !ok || ir.AsConst(list.Initializer()) == nil {
		return
	}
	type constructor struct {
		index    int
		priority uint64
		f        *ir.Function
	}
	var queue []constructor
	entries := slices.Clone(ir.AsConst(list.Initializer()).Operands())
	for i, entry := range entries {
		priority, isInt := ir.AsInt(ir.AsConst(entry).Element(0))
		callee := ir.AsConst(entry).Element(1)
		if f, ok := callee.(*ir.Function); ok && isInt && len(f.Args()) == 0 {
			queue = append(queue, constructor{i, priority.Uint64(), f})
		} else if !ir.IsZero(callee) {
			return
		}
	}
	slices.SortStableFunc(queue, func(a, b constructor) int { return cmp.Compare(a.priority, b.priority) })
	// None may overtake one of an earlier priority that is left. Within a priority there is no order.
	lastPriority := ^uint64(0)
	for _, c := range queue {
		if c.priority > lastPriority {
			o.miss(c.f, "%v still runs at start-up: it must come after a constructor that does", c.f)
		} else if o.runConstructor(c.f) {
			entries[c.index] = nil
		} else {
			lastPriority = c.priority
		}
	}
	if kept := slices.DeleteFunc(entries, func(c ir.Constant) bool { return c == nil }); len(kept) < len(entries) {
		list.SetInitializer(ir.Aggregate(ir.ArrayOf(uint64(len(kept)), list.ValueType().Elem()), kept))
	}
}

func (o *optimizer) runConstructor(f *ir.Function) bool {
	e := &evaluator{memory: memory{content: map[*ir.GlobalVar]*cell{}}}
	if _, ok := e.call(f, nil); !ok {
		if e.stuck != nil {
			o.miss(e.stuck, "%v still runs at start-up: this instruction cannot be run at compile time", f)
		}
		return false
	}
	o.did(f, "%v is no longer run at start-up: it has been run at compile time", f)
	for _, g := range e.written {
		if content := e.content[g].constant(); content != g.Initializer() {
			o.did(g, "%v now starts with what %v stored in it", g, f)
			g.SetInitializer(content)
		}
	}
	for _, g := range e.frozen {
		o.did(g, "%v becomes a constant: %v promises that it never changes again", g, f)
		props := g.VarProps()
		props.Constant = true
		g.SetVarProps(props)
	}
	return true
}

// An evaluator runs code on constants. It changes nothing in the module.
type evaluator struct {
	memory
	frozen       []*ir.GlobalVar // by llvm.invariant.start, for ever
	steps, depth int
	stuck        *ir.Instr // the innermost instruction that could not be run
}

// A frame holds the values of one call's arguments and instructions.
type frame map[ir.Value]ir.Constant

// of is nil for a value that is not known.
func (values frame) of(v ir.Value) ir.Constant {
	if c, ok := v.(ir.Constant); ok {
		return c
	}
	return values[v]
}

// all reports whether every one of some values is known.
func (values frame) all(operands []ir.Value) ([]ir.Constant, bool) {
	known := make([]ir.Constant, len(operands))
	for i, operand := range operands {
		known[i] = values.of(operand)
	}
	return known, !slices.Contains(known, nil)
}

// call runs a function that does not loop. The result is nil for one that returns nothing.
func (e *evaluator) call(f *ir.Function, args []ir.Constant) (result ir.Constant, ok bool) {
	if f.IsDeclaration() || f.IsInterposable() || f.ValueType().IsVariadic() || e.depth == maxCallDepth {
		return nil, false
	}
	e.depth++
	defer func() { e.depth-- }()
	values := frame{}
	for i, arg := range f.Args() {
		values[arg] = args[i]
	}
	var visited ir.BlockSet
	var from *ir.Block
	for b := f.Entry(); ; {
		visited.Add(b)
		for in := range b.Instrs() {
			if e.steps++; e.steps > maxSteps || !e.step(in, values, from) {
				e.stuck = cmp.Or(e.stuck, in)
				return nil, false
			}
		}
		exit := b.Terminator()
		if exit.Op() == ir.Ret {
			if exit.NumOperands() > 0 {
				result = values.of(exit.Operand(0))
			}
			return result, true
		}
		if from, b = b, successor(exit, values); b == nil || visited.Has(b) {
			e.stuck = exit
			return nil, false
		}
	}
}

// successor is the block that a terminator goes to, or nil if that is not known.
func successor(exit *ir.Instr, values frame) *ir.Block {
	if exit.IsUncondBr() || exit.Op() == ir.Invoke {
		return exit.Succ(0)
	}
	if !exit.IsCondBr() && exit.Op() != ir.Switch {
		return nil
	}
	switch condition := ir.AsConst(values.of(exit.Operand(0))); {
	case condition == nil || condition.Kind() != ir.IntConst:
		return nil
	case exit.Op() == ir.Switch:
		return exit.Succ(exit.FindCase(condition) + 1)
	case ir.IsZero(condition):
		return exit.Succ(1)
	}
	return exit.Succ(0)
}

// step does all that an instruction does but jump, and reports whether it could.
func (e *evaluator) step(in *ir.Instr, values frame, from *ir.Block) bool {
	switch {
	case in.Op() == ir.Phi: // no block runs twice, so no phi reads another of its own block
		values[in] = values.of(in.IncomingFrom(from))
		return true
	case in.Op() == ir.Call || in.Op() == ir.Invoke:
		return e.stepCall(in, values)
	case in.IsTerminator():
		return true
	}
	operands, ok := values.all(in.OperandValues())
	if !ok || in.IsVolatile() {
		return false
	}
	switch in.Op() {
	case ir.Store:
		return in.IsSimple() && e.store(operands[1], operands[0])
	case ir.Load:
		values[in] = e.load(in.Type(), operands[0])
	case ir.Alloca:
		values[in] = e.allocate(in)
	default:
		values[in] = fold.Instr(in, operands)
	}
	return values[in] != nil
}

func (e *evaluator) stepCall(call *ir.Instr, values frame) (ok bool) {
	switch call.Intrinsic() {
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd, intrinsic.Assume, intrinsic.SideEffect, intrinsic.ExperimentalNoAliasScopeDecl:
		return true
	}
	args, ok := values.all(call.Args())
	target := values.of(call.Callee())
	if a, isAlias := target.(*ir.Alias); isAlias && !a.IsIFunc() && !a.IsInterposable() {
		target = a.Target()
	}
	callee, isFunction := target.(*ir.Function)
	if !ok || !isFunction || callee.ValueType() != call.ElemType() || call.IsVolatile() || call.HasBundles() {
		return false
	}
	switch {
	case call.Intrinsic() == intrinsic.InvariantStart:
		e.freeze(args[1], args[0])
		return !call.HasUses()
	case call.Intrinsic() == intrinsic.Memset:
		return e.isFilled(args[0], args[1], args[2])
	case callee.IsDeclaration():
		values[call] = fold.Call(call, callee, args)
		return values[call] != nil
	case hasParamAttr(callee, ir.AttrByVal): // the callee would write to a copy
		return false
	}
	values[call], ok = e.call(callee, args)
	return ok
}

// freeze notes a promise that some bytes will never change, if they are all of a variable.
func (e *evaluator) freeze(pointer, size ir.Constant) {
	g, isVariable := pointer.(*ir.GlobalVar)
	n, isInt := ir.AsInt(size)
	if isVariable && isInt && isOurs(g) && !ir.IsAllOnes(size) && n.Uint64() >= g.ValueType().StoreSize() {
		e.frozen = append(e.frozen, g)
	}
}
