package reduce

// What must stay true, and the test of a candidate against it.

import (
	"errors"
	"strings"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/checkeach"
	"github.com/optplay/optplay/playground/driver"
)

// Checks say what is looked for after each pass, as the flags of the same names do.
type Checks struct{ VerifyEach, VerifyClaims, CheckEach bool }

// Refusal says that what was to stay true is not true to begin with.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals, one for each kind of goal.
const (
	NoFailure Refusal = "no pass crashes and no check fails"
	NoMatch   Refusal = "the output does not match the pattern"
	NoSuccess Refusal = "the script does not succeed on the input as it is"
)

type goal struct {
	failure     failure // the zero value, unless a failure is what is kept
	failedVisit int     // how many visits had begun when the case as it was given failed
	lastFailure string  // the message of the latest run

	// needsPasses is set if the input alone does not meet the goal. Then no smaller input may: or else a search
	// for "unreachable" in the output would end with an input that has the word.
	needsPasses bool
}

// failure holds what two failures must share to count as the same.
type failure struct {
	pass string
	kind failureKind
	site string // of a crash
}

type failureKind int

const (
	panicked failureKind = iota
	invalidIR
	falseClaim
	otherBehaviour
	grewTooLarge
)

func (r *reducer) setGoal() error {
	r.dropBrokenDebugInfo()
	m, p, err := r.load(r.Case)
	if err != nil {
		return err
	}
	refusal := NoSuccess
	switch {
	case r.Matches != nil:
		refusal = NoMatch
	case r.Script == nil:
		return r.findFailure(m, p)
	}
	if !r.holds(r.Case) {
		if r.lastFailure != "" && r.stopped() == nil {
			return Refusal("there is no output to match, as " + r.lastFailure)
		}
		return r.stoppedOr(refusal)
	}
	r.needsPasses = !r.holds(Case{IR: r.IR})
	return nil
}

// dropBrokenDebugInfo does to the text what reading it does to the module.
func (r *reducer) dropBrokenDebugInfo() {
	if read, _ := r.reader().Read(r.IR); read.Warnings != nil {
		r.IR = print.Module(read.Module)
	}
}

func (r *reducer) findFailure(m *ir.Module, p *pipeline.Pipeline) error {
	count := pipeline.Hooks{Enter: func(*pipeline.Visit) { r.failedVisit++ }}
	r.failure = r.run(m, p, r.Checks, nil, count)
	if r.failure.pass == "" && verify.Module(m) != nil {
		// Nothing was watching for this, so the pass that is to blame has yet to be found.
		r.Checks.VerifyEach = true
		m, _ = r.read(r.IR)
		r.failedVisit = 0
		r.failure = r.run(m, p, r.Checks, nil, count)
	}
	if r.failure.pass == "" {
		return r.stoppedOr(NoFailure)
	}
	return nil
}

func (r *reducer) stoppedOr(refusal Refusal) error {
	if err := r.stopped(); err != nil {
		return err
	}
	return refusal
}

func (r *reducer) load(c Case) (*ir.Module, *pipeline.Pipeline, error) {
	p, err := driver.Pipeline(r.Table, c.Passes)
	if err != nil {
		return nil, nil, err
	}
	m, err := r.read(c.IR)
	return m, p, err
}

func (r *reducer) holds(c Case) bool {
	m, p, err := r.load(c)
	if err != nil {
		return false
	}
	r.best.Tries++
	switch {
	case r.Script != nil:
		return r.succeeds(c) && !(r.needsPasses && r.succeeds(Case{IR: c.IR})) && r.stopped() == nil
	case r.Matches != nil:
		if r.needsPasses && r.Matches(print.Module(m)) {
			return false
		}
		var printed strings.Builder
		ended := r.run(m, p, r.Checks, &printed).pass == "" && r.stopped() == nil
		return ended && r.Matches(printed.String()+print.Module(m))
	}
	return r.run(m, p, r.Checks, nil) == r.failure
}

func (r *reducer) succeeds(c Case) (ok bool) {
	ok, r.err = r.Script(r.ctx, c)
	return ok
}

// run gives the zero failure if the pipeline ran to its end, or was cancelled.
func (r *reducer) run(m *ir.Module, p *pipeline.Pipeline, checks Checks, printed *strings.Builder, more ...pipeline.Hooks) (found failure) {
	cx := &passes.Context{}
	if printed != nil {
		cx.Log = printed
	}
	hooks := append(more, pipeline.Hooks{Yield: r.Yield})
	watch := func(kind failureKind, watched pipeline.Hooks) {
		hooks = append(hooks, pipeline.Hooks{Enter: watched.Enter, Leave: func(v *pipeline.Visit) error {
			err := watched.Leave(v)
			if errors.As(err, new(*check.Difference)) {
				found.kind = otherBehaviour
			} else if err != nil {
				found.kind = kind
			}
			return err
		}})
	}
	if checks.CheckEach {
		watch(invalidIR, checkeach.Hooks(r.ctx, checkeach.Options{Yield: r.Yield})) // which verifies before it runs anything
	}
	if checks.VerifyClaims {
		watch(falseClaim, pipeline.CheckClaims(cx))
	}
	if checks.VerifyEach {
		watch(invalidIR, pipeline.VerifyEach())
	}
	r.lastFailure = ""
	failed, ok := errors.AsType[*pipeline.PassError](p.Run(r.ctx, m, cx, hooks...))
	if !ok || r.ctx.Err() != nil {
		return failure{}
	}
	r.lastFailure = failed.Error()
	if errors.As(failed, new(*ir.GrowthError)) {
		found.kind = grewTooLarge
	}
	found.pass, found.site = failed.Visit.Step.Name, crashSite(failed.Stack)
	return found
}

// crashSite names the place that panicked: the first below the runtime's own in a goroutine's stack. The page's
// engine has no files or lines, so there the function and the offset in its code tell one place from another.
func crashSite(stack string) string {
	_, below, _ := strings.Cut(stack, "\npanic(")
	lines := strings.Split(below, "\n")
	for i := 2; i+1 < len(lines); i += 2 {
		if !strings.HasPrefix(lines[i], "runtime.") {
			function := lines[i][:max(strings.LastIndexByte(lines[i], '('), 0)] // its arguments vary from run to run
			return function + lines[i+1]
		}
	}
	return ""
}
