// Package causes finds out why a pass did nothing, and how to let it work.
//
// A look at the input gives suspects. An experiment then settles which are causes: the pipeline runs with all
// of them fixed, and again with each left as it was. A cause is a suspect without whose fix some pass does less.
package causes

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

// Texts are the IR and the pipeline of a run.
type Texts struct{ IR, Passes string }

// Experiment is a run, and the way to repeat it with other texts.
type Experiment struct {
	Texts
	Load  func(ir string) (*ir.Module, error)
	Parse func(passes string) (*pipeline.Pipeline, error)
	Yield func()

	// Changed names passes that are known to have changed something. It only saves work, and may be nil.
	Changed map[string]bool
}

// Cause is a reason why some passes did nothing.
type Cause struct {
	Message string
	Action  string // names the fix, as a button would
	Advice  string // the fix, for someone at a shell
	Fixed   Texts
}

// longestTried bounds the IR, in bytes, that is run again to try fixes. Past it, only optnone is looked for.
const longestTried = 256 << 10

// Find gives the causes in the order in which they are best fixed. It gives none if ctx is cancelled.
func Find(ctx context.Context, e Experiment) []Cause {
	p, err := e.Parse(e.Passes)
	if err != nil {
		return nil
	}
	s := scene{Experiment: e, pipeline: p, steps: transformations(p.Steps)}
	isSmall := len(e.IR) <= longestTried
	if s.steps == nil || !isSmall && !strings.Contains(e.IR, "optnone") {
		return nil
	}
	if s.module, err = e.Load(e.IR); err != nil {
		return nil
	}
	// That the managers skip a function needs no experiment, and hides every other cause.
	optNone := s.optNone()
	if optNone != nil && slices.ContainsFunc(s.steps, isSkippedForOptNone) {
		return []Cause{e.cause(optNone, nil)}
	}
	suspects := slices.DeleteFunc([]*suspect{optNone, s.noInline(), s.memory(), s.rotation(), s.triple()}, func(s *suspect) bool { return s == nil })
	if !isSmall || victimsOf(suspects, func(name string) bool { return e.Changed[name] }) == nil {
		return nil
	}
	found := e.convict(ctx, suspects)
	if ctx.Err() != nil {
		return nil
	}
	return found
}

// suspect is something in the input that may have held some passes back.
type suspect struct {
	victims        []string // the names of those passes
	message        func(victims string) string
	action, advice string

	editIR      func(string) string // nil if the fix is to the pipeline
	insertAt    int                 // a place in the pipeline's text
	insertion   string
	hidesOthers bool // the other fixes make sense only after this one
}

// fixed applies fixes, which are in the order of their places in the pipeline.
func (t Texts) fixed(suspects ...*suspect) Texts {
	for _, s := range suspects {
		if s.editIR != nil {
			t.IR = s.editIR(t.IR)
		}
	}
	for _, s := range slices.Backward(suspects) {
		t.Passes = t.Passes[:s.insertAt] + s.insertion + t.Passes[s.insertAt:]
	}
	return t
}

func (e Experiment) cause(s *suspect, victims []string) Cause {
	return Cause{Message: s.message(list(victims)), Action: s.action, Advice: s.advice, Fixed: e.fixed(s)}
}

// victimsOf lists the passes that the suspects may have held back, given which did something.
func victimsOf(suspects []*suspect, hasChanged func(name string) bool) (victims []string) {
	for _, s := range suspects {
		for _, name := range s.victims {
			if (!hasChanged(name) || countsEachChange(name)) && !slices.Contains(victims, name) {
				victims = append(victims, name)
			}
		}
	}
	return victims
}

// convict lets go, last to first, of each suspect whose fix turns out not to be needed.
func (e Experiment) convict(ctx context.Context, suspects []*suspect) (found []Cause) {
	before := e.measure(ctx, e.Texts)
	victims := victimsOf(suspects, func(name string) bool { return before[name].changed })
	if before == nil || victims == nil {
		return nil
	}
	// unhelped gives those of some passes that do no more with some fixes than with none.
	unhelped := func(names []string, fixes []*suspect) []string {
		after := before
		if len(fixes) > 0 {
			after = e.measure(ctx, e.fixed(fixes...))
		}
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return after[name].exceeds(before[name], name) })
	}
	hopeless := unhelped(victims, suspects)
	helped := slices.DeleteFunc(victims, func(name string) bool { return slices.Contains(hopeless, name) })

	for i := len(suspects) - 1; i >= 0 && len(helped) > 0; i-- {
		s, others := suspects[i], slices.Delete(slices.Clone(suspects), i, i+1)
		needy := slices.DeleteFunc(unhelped(helped, others), func(name string) bool { return !slices.Contains(s.victims, name) })
		switch {
		case len(needy) == 0:
			suspects = others
		case s.hidesOthers:
			found = []Cause{e.cause(s, needy)}
		default:
			found = slices.Insert(found, 0, e.cause(s, needy))
		}
	}
	return found
}

// work is what the passes of one name did in a run.
type work struct {
	changed bool
	done    int // remarks
}

// countsEachChange is true of the passes whose having changed something says little: licm may hoist one
// instruction and not another, and the others put loops in canonical form even if they then give up.
func countsEachChange(name string) bool {
	return slices.Contains([]string{"licm", "loop-fusion", "loop-unroll", "loop-vectorize"}, name)
}

func (w work) exceeds(other work, name string) bool {
	if countsEachChange(name) {
		return w.done > other.done
	}
	return w.changed && !other.changed
}

// measure runs some texts, and gives nil if that fails.
func (e Experiment) measure(ctx context.Context, texts Texts) map[string]work {
	m, err := e.Load(texts.IR)
	if err != nil {
		return nil
	}
	p, err := e.Parse(texts.Passes)
	if err != nil {
		return nil
	}
	var observers []string
	for s := range p.All() {
		if isObserver(s) {
			observers = append(observers, s.Key)
		}
	}
	works, done := map[string]work{}, 0
	cx := &passes.Context{OnRemark: func(r passes.Remark) {
		if !r.Missed {
			done++
		}
	}}
	tally := func(v *pipeline.Visit) error {
		if v.Kind == pipeline.PassVisit && v.Changed {
			works[v.Step.Name] = work{true, works[v.Step.Name].done + done}
		}
		done = 0
		return nil
	}
	if p.SwitchOff(observers...).Run(ctx, m, cx, pipeline.Hooks{Leave: tally, Yield: e.Yield}) != nil {
		return nil
	}
	return works
}

// isObserver is true of the passes that are not meant to change anything.
func isObserver(s *pipeline.Step) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(s.Name, prefix) }
	return slices.ContainsFunc([]string{"print", "verify", "require<", "invalidate<", "no-op-", "dot-"}, hasPrefix)
}

// transformations lists, in order, the passes that run and could change something.
func transformations(steps []*pipeline.Step) (found []*pipeline.Step) {
	for _, s := range steps {
		switch {
		case s.Off || s.Name == "coro-cond":
		case s.IsManager():
			found = append(found, transformations(s.Steps)...)
		case s.Row.Implemented() && !isObserver(s):
			found = append(found, s)
		}
	}
	return found
}

// mostListed bounds the names in a message.
const mostListed = 3

// list writes "a", "a and b", or "a, b, c and 4 more".
func list(names []string) string {
	if len(names) > mostListed {
		names = append(names[:mostListed:mostListed], strconv.Itoa(len(names)-mostListed)+" more")
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
