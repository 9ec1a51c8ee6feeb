package check

// Proving a step. A function that is within the prover's reach is copied before each pass that may change it.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/check/prove"
	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// stepEffort is the most that the solver gets for one function after one pass: about a tenth of a second.
const stepEffort = 40

// snapshot is a function as it was at an epoch.
type snapshot struct {
	function *ir.Function // nil if it was beyond the prover
	epoch    ir.Epoch
}

// keepCopy brings the snapshot of a baseline up to date, with the declarations that it calls.
func (c *Checker) keepCopy(b *baseline) {
	kept := c.snapshots[b.function]
	hasChanged := func(g ir.Global) bool { return g.Epoch() > kept.epoch }
	if kept.epoch == 0 || slices.ContainsFunc(b.reaches, hasChanged) {
		c.snapshots[b.function] = snapshot{prove.Snapshot(b.function), b.function.Module().Epoch()}
	}
}

// prove adds a proof or a difference to a verdict, if it finds either. The runs then leave no gap.
func (c *Checker) prove(f *ir.Function, name string, verdict *Verdict) {
	before := c.snapshots[f].function
	if before == nil {
		return
	}
	c.yield()
	switch result := prove.Refines(c.ctx, before, f, prove.Options{Effort: stepEffort, Yield: c.yield}); result.Answer {
	case prove.Proved:
		verdict.Proved = append(verdict.Proved, name)
		verdict.SkipsUndef = verdict.SkipsUndef || result.UndefGap != ""
		verdict.Gaps = slices.DeleteFunc(verdict.Gaps, func(gap Gap) bool { return gap.Function == name })
		verdict.Ran = slices.DeleteFunc(verdict.Ran, func(ran string) bool { return ran == name })
	case prove.Wrong:
		e := result.Example
		verdict.Difference = &Difference{
			Function: name, What: e.What, Input: (&input{args: e.Args}).describe(name, f.ValueType()),
			Before: callsAndOutcome(e.Source, e.Args), After: callsAndOutcome(e.Target, e.Args),
		}
	}
}

// callsAndOutcome has a line for each call of a function that is only declared, and one for the end.
func callsAndOutcome(t prove.Trace, args []interp.Value) string {
	values := map[ir.Value]interp.Value{}
	text := func(v ir.Value) string {
		if arg, ok := v.(*ir.Arg); ok {
			return args[arg.Index()].String()
		}
		if value, ok := values[v]; ok {
			return value.String()
		}
		return print.New(nil).Ref(v)
	}
	var lines []string
	for _, s := range t.Steps {
		values[s.Instr] = s.Value
		if !s.Instr.IsCall() || s.Instr.CalledFunction().IsIntrinsic() {
			continue
		}
		var given []string
		for _, arg := range s.Instr.Args() {
			given = append(given, text(arg))
		}
		line := "calls @" + s.Instr.Callee().Name() + "(" + strings.Join(given, ", ") + ")"
		if len(s.Value.Scalars) > 0 {
			line += ", which gives " + s.Value.String()
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, t.Outcome), "\n")
}
