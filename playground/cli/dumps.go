package cli

// -print-before, -print-after and -print-changed, under the banners that opt writes.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
)

// shows reports whether -filter-print-funcs lets a function through.
func (o *options) shows(f *ir.Function) bool {
	return o.printFunctions == nil || slices.Contains(o.printFunctions, f.Name()) || slices.Contains(o.printFunctions, "*")
}

// dump gives the text of a unit, or "" if all of it is filtered out.
func (c *command) dump(u pipeline.Unit) string {
	functions := slices.DeleteFunc(u.Functions(), func(f *ir.Function) bool { return !c.shows(f) })
	switch {
	case len(functions) == 0 && c.printFunctions != nil:
		return ""
	case c.printModule || u.Level == pipeline.ModuleLevel && c.printFunctions == nil:
		return print.Module(u.Module)
	case u.Level == pipeline.LoopLevel:
		return u.Text(c.printer)
	}
	return pipeline.Unit{Level: pipeline.SCCLevel, Module: u.Module, SCC: functions}.Text(c.printer)
}

// warnOfUnusedNames tells why a -print-before or -print-after will print nothing.
func (c *command) warnOfUnusedNames(p *pipeline.Pipeline) {
	for _, name := range slices.Concat(c.printBefore, c.printAfter) {
		if !slices.ContainsFunc(slices.Collect(p.All()), func(s *pipeline.Step) bool { return !s.IsManager() && s.Name == name }) {
			c.warn(fmt.Sprintf("the pipeline has no pass %q to print around", name))
		}
	}
}

func (c *command) printAround() pipeline.Hooks {
	wantsBefore := func(v *pipeline.Visit) bool {
		return v.RunsPass() && (c.printBeforeAll || slices.Contains(c.printBefore, v.Step.Name))
	}
	wantsAfter := func(v *pipeline.Visit) bool {
		return v.RunsPass() && (c.printAfterAll || slices.Contains(c.printAfter, v.Step.Name))
	}
	var title string // made before the pass, which may delete its unit
	write := func(when string, v *pipeline.Visit) {
		if text := c.dump(v.Unit); text != "" {
			fmt.Fprintf(c.stderr, "; *** IR Dump %s %s ***\n%s", when, title, text)
		}
	}
	return pipeline.Hooks{
		Enter: func(v *pipeline.Visit) {
			if wantsBefore(v) || wantsAfter(v) {
				title = v.Step.LogName() + " on " + logName(v.Unit)
			}
			if wantsBefore(v) {
				write("Before", v)
			}
		},
		Leave: func(v *pipeline.Visit) error {
			if wantsAfter(v) {
				write("After", v)
			}
			return nil
		},
	}
}

func (c *command) printChanges(m *ir.Module) pipeline.Hooks {
	quiet, asDiff := strings.HasSuffix(c.printChanged, "quiet"), strings.HasPrefix(c.printChanged, "diff")
	if !quiet {
		fmt.Fprint(c.stderr, "*** IR Dump At Start ***\n", c.dump(pipeline.Unit{Level: pipeline.ModuleLevel, Module: m}))
	}
	// A loop pass also changes blocks around its loop, so the whole function is shown.
	dump := func(u pipeline.Unit) string {
		u.Level = min(u.Level, pipeline.FunctionLevel)
		return c.dump(u)
	}
	var title, before string
	return pipeline.Hooks{
		Enter: func(v *pipeline.Visit) {
			if v.RunsPass() {
				title, before = "*** IR Dump After "+v.Step.LogName()+" on "+logName(v.Unit), dump(v.Unit)
			}
		},
		Leave: func(v *pipeline.Visit) error {
			if !v.RunsPass() {
				return nil
			}
			after := before
			if v.Changed {
				after = dump(v.Unit)
			}
			switch {
			case after != before && asDiff:
				fmt.Fprint(c.stderr, title, " ***\n", markChanges(before, after))
			case after != before:
				fmt.Fprint(c.stderr, title, " ***\n", after)
			case !quiet && before == "":
				fmt.Fprint(c.stderr, title, " filtered out ***\n")
			case !quiet:
				fmt.Fprint(c.stderr, title, " omitted because no change ***\n")
			}
			return nil
		},
	}
}

// markChanges gives every line of two texts, after a "-", a "+" or a space.
func markChanges(before, after string) string {
	var out strings.Builder
	mark := func(sign, text string) {
		for line := range strings.Lines(text) {
			out.WriteString(sign + line)
		}
	}
	done := 0
	for _, edit := range udiff.Lines(before, after) {
		mark(" ", before[done:edit.Start])
		mark("-", before[edit.Start:edit.End])
		mark("+", edit.New)
		done = edit.End
	}
	mark(" ", before[done:])
	return out.String()
}
