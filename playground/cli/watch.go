package cli

// The flags that watch a run, each as a set of hooks that writes to standard error.

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

// noBisection is the value of -opt-bisect-limit when it is not given, as in opt.
const noBisection = math.MaxInt32

// logName spells a unit as opt's logs do.
func logName(u pipeline.Unit) string {
	switch u.Level {
	case pipeline.ModuleLevel:
		return "[module]"
	case pipeline.SCCLevel:
		var names []string
		for _, f := range u.SCC {
			names = append(names, f.Name())
		}
		return "(" + strings.Join(names, ", ") + ")"
	case pipeline.FunctionLevel:
		return u.Function.Name()
	}
	return "loop " + u.Name() + " in function " + u.Function.Name()
}

// logBisection numbers the passes as -opt-bisect-limit counts them. The flag itself does the skipping.
func logBisection(out io.Writer, limit int) pipeline.Hooks {
	count := 0
	return pipeline.Hooks{Allow: func(v *pipeline.Visit) bool {
		count++
		verdict := "running"
		if limit >= 0 && count > limit {
			verdict = "NOT running"
		}
		fmt.Fprintf(out, "BISECT: %s pass (%d) %s on %s\n", verdict, count, v.Step.Name, logName(v.Unit))
		return true
	}}
}

func logPasses(out io.Writer) pipeline.Hooks {
	return pipeline.Hooks{Enter: func(v *pipeline.Visit) {
		if v.Skipped != pipeline.NotSkipped {
			fmt.Fprintf(out, "Skipping pass: %s on %s (%v)\n", v.Step.LogName(), logName(v.Unit), v.Skipped)
		} else if v.Kind == pipeline.PassVisit {
			fmt.Fprintf(out, "Running pass: %s on %s%s\n", v.Step.LogName(), logName(v.Unit), sizeOf(v.Unit))
		}
	}}
}

// logAnalyses has opt's words for computing and dropping. opt is silent on the other two.
func logAnalyses(out io.Writer, cx *passes.Context) pipeline.Hooks {
	verbs := [...]string{analysis.Computed: "Running", analysis.Reused: "Reusing", analysis.Dropped: "Invalidating", analysis.Kept: "Keeping"}
	return pipeline.WatchAnalyses(cx, func(e pipeline.AnalysisEvent) {
		fmt.Fprintf(out, "%s analysis: %s on %s\n", verbs[e.Event], e.LogName(), e.Function.Name())
	})
}

func sizeOf(u pipeline.Unit) string {
	switch u.Level {
	case pipeline.SCCLevel:
		return " (" + counted(len(u.SCC), "node") + ")"
	case pipeline.FunctionLevel:
		return " (" + counted(u.Function.NumInstrs(), "instruction") + ")"
	}
	return ""
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// printRemarks listens only during the passes that a pattern matches, so that the others do no work for it.
func (c *command) printRemarks(cx *passes.Context, input *source) pipeline.Hooks {
	return pipeline.Hooks{Enter: func(v *pipeline.Visit) {
		matches := func(pattern *regexp.Regexp) bool { return pattern != nil && pattern.MatchString(v.Step.Name) }
		done, missed := matches(c.remarks), matches(c.missedRemarks) || matches(c.analysisRemarks)
		if cx.OnRemark = nil; !done && !missed {
			return
		}
		cx.OnRemark = func(r passes.Remark) {
			if r.Missed && missed || !r.Missed && done {
				fmt.Fprintf(c.stderr, "remark: %s: %s: %s\n", input.placeRemark(r), v.Step.Name, r.Text(c.nameInRemark, c.printer.Type))
			}
		}
	}}
}

// stopwatch adds up the time spent in each pass.
type stopwatch struct {
	started time.Time
	spent   map[string]time.Duration
	runs    map[string]int
}

func newStopwatch() *stopwatch {
	return &stopwatch{spent: map[string]time.Duration{}, runs: map[string]int{}}
}

func (s *stopwatch) hooks() pipeline.Hooks {
	return pipeline.Hooks{
		Enter: func(*pipeline.Visit) { s.started = time.Now() },
		Leave: func(v *pipeline.Visit) error {
			if v.RunsPass() {
				name := v.Step.Name
				if class := v.Step.LogName(); class != name {
					name += " (" + class + ")"
				}
				s.spent[name] += time.Since(s.started)
				s.runs[name]++
			}
			return nil
		},
	}
}

func (s *stopwatch) report(out io.Writer) {
	var total time.Duration
	for _, spent := range s.spent {
		total += spent
	}
	fmt.Fprintf(out, "Pass execution timing report\n  Total Execution Time: %.4f seconds\n\n   Seconds   Share    Runs  Pass\n", total.Seconds())
	slowestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(s.spent[b], s.spent[a]), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(s.spent), slowestFirst) {
		share := 100 * float64(s.spent[name]) / float64(max(total, 1))
		fmt.Fprintf(out, "%10.4f %6.1f%% %7d  %s\n", s.spent[name].Seconds(), share, s.runs[name], name)
	}
}

// nameInRemark calls an instruction without a result, which has no name, by its opcode.
func (c *command) nameInRemark(v ir.Value) string {
	if in := ir.AsInstr(v); in != nil && in.Type().IsVoid() {
		return "the " + in.Op().String()
	}
	return c.printer.Ref(v)
}
