package prove

// An input that the solver found counts only if the interpreter, which shares no code with the circuits, sees the
// difference too.

import (
	"context"
	"slices"

	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Example is an input on which the target does what the source cannot.
type Example struct {
	What           string         // that the target does, such as "returns another value"
	Args           []interp.Value // one of no integer type is unused, and has no Scalars
	Source, Target Trace
}

// Trace is what one function does on an input.
type Trace struct {
	Steps   []Step // the instructions that run, in order
	Outcome string // such as "returns 5", or "has undefined behaviour: division by zero"
}

// Step is one instruction that runs.
type Step struct {
	Instr     *ir.Instr
	Value     interp.Value // has no Scalars if there is none
	Undefined bool         // running it is undefined behaviour, so it is the last
}

func concrete(t *ir.Type, v value, input *circuit.Model) interp.Value {
	result := interp.Value{Type: t}
	for _, l := range v {
		scalar := interp.Scalar{Bits: input.Value(l.bits)}
		if input.Holds(l.poison) {
			scalar = interp.Scalar{Bits: apint.Zero(len(l.bits)), Poison: true}
		}
		result.Scalars = append(result.Scalars, scalar)
	}
	return result
}

func (r *run) argsOn(input *circuit.Model) (args []interp.Value) {
	for i, arg := range r.function.Args() {
		args = append(args, concrete(arg.Type(), r.args[i], input))
	}
	return args
}

func (r *run) stepsOn(input *circuit.Model) (steps []Step) {
	for _, s := range r.steps {
		if !input.Holds(s.reached) {
			continue
		}
		if input.Holds(s.faulty) {
			return append(steps, Step{Instr: s.instr, Undefined: true})
		}
		steps = append(steps, Step{Instr: s.instr, Value: concrete(s.instr.Type(), s.result, input)})
	}
	return steps
}

// observed is what the interpreter made of a function.
type observed struct {
	*interp.Result
	calls   []seenCall
	trapsIn *ir.Instr
}

type seenCall struct {
	callee string
	args   []interp.Scalar
}

// interpret takes from the model only what the function leaves open: what freeze gives, and what calls do.
func (r *run) interpret(ctx context.Context, input *circuit.Model) *observed {
	o := &observed{}
	supply := func(in *ir.Instr, operands []interp.Value) (result interp.Value, returns bool) {
		if in.Op() == ir.Freeze {
			return concrete(in.Type(), r.values[in], input), true
		}
		c := r.calls[slices.IndexFunc(r.calls, func(c call) bool { return c.instr == in })]
		if c.isSeen {
			seen := seenCall{callee: c.callee}
			for _, operand := range operands {
				seen.args = append(seen.args, operand.Scalars...)
			}
			o.calls = append(o.calls, seen)
		} else if input.Holds(c.traps) && !in.HasFnAttr(ir.AttrSpeculatable) {
			o.trapsIn = in
		}
		return concrete(in.Type(), c.result, input), o.trapsIn == nil && !input.Holds(c.stops)
	}
	o.Result = interp.New(r.function.Module(), interp.Options{Supply: supply}).Call(ctx, r.function, r.argsOn(input)...)
	return o
}

func (o *observed) isUndefined() bool {
	return o.trapsIn != nil || (o.Stop != nil && o.Stop.Kind == interp.UndefinedBehaviour)
}

func (o *observed) String() string {
	switch {
	case o.trapsIn != nil:
		return "has undefined behaviour, if @" + o.trapsIn.Callee().Name() + " has for these arguments"
	case o.isUndefined():
		return "has undefined behaviour: " + o.Stop.Message
	case o.Exited:
		return "makes a call that does not return"
	case len(o.Value.Scalars) == 0:
		return "returns"
	}
	return "returns " + o.Value.String()
}

func confirm(ctx context.Context, source, target *run, input *circuit.Model) *Example {
	before, after := source.interpret(ctx, input), target.interpret(ctx, input)
	what := difference(before, after)
	if what == "" {
		return nil
	}
	return &Example{
		What: what, Args: source.argsOn(input),
		Source: Trace{source.stepsOn(input), before.String()},
		Target: Trace{target.stepsOn(input), after.String()},
	}
}

func difference(before, after *observed) string {
	sameCall := func(old, now seenCall) bool { return old.callee == now.callee && mayReplace(old.args, now.args) }
	switch {
	case before.Stop != nil || before.isUndefined():
		return ""
	case after.isUndefined():
		return "has undefined behaviour"
	case after.Stop != nil:
		return ""
	case !slices.EqualFunc(before.calls, after.calls, sameCall) || before.Exited != after.Exited:
		return "makes other calls"
	case mayReplace(before.Value.Scalars, after.Value.Scalars):
		return ""
	}
	for i, now := range after.Value.Scalars {
		if now.Poison && !before.Value.Scalars[i].Poison {
			return "returns poison"
		}
	}
	return "returns another value"
}

func mayReplace(old, now []interp.Scalar) bool {
	return slices.EqualFunc(old, now, interp.Scalar.MayBecome)
}
