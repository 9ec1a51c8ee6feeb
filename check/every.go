package check

// A function that has few inputs gets all of them.

import (
	"slices"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

const (
	fewInputs   = 1100 // enough for an i10 or two i5, and poison
	everyEffort = 2 * searchEffort
)

// everyInput lists all that a function can be given, or nothing if that is too much or not only integers.
func everyInput(f *ir.Function) []*input {
	inputs := []*input{{}}
	for _, arg := range f.Args() {
		values := everyValue(arg)
		if len(values) == 0 || len(inputs)*len(values) > fewInputs {
			return nil
		}
		var longer []*input
		for _, in := range inputs {
			for _, v := range values {
				longer = append(longer, &input{args: append(slices.Clip(in.args), v)})
			}
		}
		inputs = longer
	}
	return inputs
}

func everyValue(arg *ir.Arg) []interp.Value {
	t := arg.Type()
	if !t.Scalar().IsInt() || t.IsScalable() {
		return nil
	}
	choices, values := everyScalar(t.Scalar().Bits(), arg.Attrs()), []interp.Value{{Type: t}}
	for range countScalars(t) {
		if len(values)*len(choices) > fewInputs {
			return nil
		}
		var longer []interp.Value
		for _, v := range values {
			for _, s := range choices {
				longer = append(longer, interp.Value{Type: t, Scalars: append(slices.Clip(v.Scalars), s)})
			}
		}
		values = longer
	}
	return values
}

func everyScalar(width int, attrs *ir.AttrSet) (scalars []interp.Scalar) {
	first, end := apint.Zero(width), apint.Zero(width)
	if allowed, ok := attrs.Get(ir.AttrRange); ok {
		first, end = allowed.Bounds[0], allowed.Bounds[1]
	}
	last := end.Sub(first).Dec().Limit(fewInputs)
	if last == fewInputs {
		return nil
	}
	for i := range last + 1 {
		scalars = append(scalars, interp.Scalar{Bits: first.Add(apint.New(width, uint64(i)))})
	}
	if !attrs.Has(ir.AttrNoUndef) {
		scalars = append(scalars, interp.Scalar{Bits: first, Poison: true})
	}
	return scalars
}

// tryEveryInput fills a baseline, and reports true, if all its inputs can be run at a small cost and some show something.
func (c *Checker) tryEveryInput(b *baseline) bool {
	isInput := func(g ir.Global) bool {
		v, ok := g.(*ir.GlobalVar)
		return ok && isOpenToCallers(v)
	}
	if slices.ContainsFunc(b.reaches, isInput) {
		return false
	}
	inputs, r := everyInput(b.function), c.newRunner(b, shortRun)
	var trials []trial
	effort := 0
	for _, in := range inputs {
		o := r.run(in)
		if effort += o.effort; effort > everyEffort || (!o.showsSomething() && !o.isUndefined()) {
			return false
		}
		if o.showsSomething() {
			trials = append(trials, trial{in, o})
		}
	}
	if len(trials) == 0 {
		return false
	}
	b.trials, b.limits, b.effort, b.everyInput = trials, shortRun, effort, len(inputs)
	return true
}

// lacksInputs reports whether some of a function's few inputs were left out as undefined, which a pass may have changed.
func (b *baseline) lacksInputs() bool { return len(b.trials) < b.everyInput }
