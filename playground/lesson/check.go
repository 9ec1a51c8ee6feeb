package lesson

// Runs a step as the page does, and tests its claims.

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/engine"
	"github.com/optplay/optplay/playground/lines"
	"github.com/optplay/optplay/playground/link"
)

// Check gives a fault for each false claim, or for what kept the step from running.
func (s Step) Check(ctx context.Context, table pipeline.Table) []Fault {
	e := s.Experiment
	faults := s.checkSide(ctx, table, e.Passes, e.Step, false)
	if e.Compare {
		faults = append(faults, s.checkSide(ctx, table, e.With, link.Step{}, true)...)
	}
	if err := lines.Check(e.Source.Lines, e.IR, e.Source.Text); err != nil {
		faults = append(faults, Fault{s.compiledLine, err.Error()})
	}
	return faults
}

// checkSide checks the claims about one of the step's two pipelines.
func (s Step) checkSide(ctx context.Context, table pipeline.Table, passes string, selected link.Step, other bool) (faults []Fault) {
	seen, err := s.observe(ctx, table, passes, selected)
	if err != nil {
		return []Fault{{s.Line, err.Error()}}
	}
	claims := slices.DeleteFunc(slices.Clone(s.claims), func(c claim) bool { return c.aboutOther != other })
	if len(seen.errors) > 0 && !slices.ContainsFunc(claims, func(c claim) bool { return c.kind == "error" }) {
		return []Fault{{s.Line, seen.errors[0]}}
	}
	for _, c := range claims {
		holds, instead := false, "nothing ran"
		if seen.result != nil || c.kind == "error" {
			holds, instead = tests[c.kind](seen, c.value)
		}
		if !holds {
			faults = append(faults, *faultAt(c.line, "%q does not hold: %s", c.kind+": "+c.value, instead))
		}
	}
	return faults
}

// observation is what a reader sees of one pipeline.
type observation struct {
	errors []string
	result *engine.Result // nil if the texts could not be read
	step   engine.Step    // the selected one
	view   engine.View    // of it

	trial    engine.Trial    // of the view's call, if it has one
	profiled engine.Profiled // by that call
	proofs   engine.Proofs   // if the view is of those

	said      string   // at the step that the view is on, if it steps through a pass
	saidLater []string // at those after it
}

func (s Step) observe(ctx context.Context, table pipeline.Table, passes string, selected link.Step) (*observation, error) {
	e, seen := s.Experiment, &observation{}
	input := engine.Input{IR: e.IR, Passes: passes, Rules: e.Rules, ShowAnalyses: e.ShowAnalyses, Repair: true}
	outcome, err := engine.Run(ctx, table, input, engine.Options{})
	if err != nil {
		return nil, err
	}
	if f := outcome.IRFault; f != nil {
		seen.errors = append(seen.errors, fmt.Sprintf("the IR, on line %d: %s", s.irLine+f.Line, f.Message))
	}
	if f := outcome.PipelineFault; f != nil {
		seen.errors = append(seen.errors, "the pipeline: "+f.Message)
	}
	if e.Rules != "" {
		verdicts, err := engine.CheckRules(ctx, e.Rules, engine.Options{})
		if err != nil {
			return nil, err
		}
		for _, f := range verdicts.Faults {
			seen.errors = append(seen.errors, "the rules: "+f.Message)
		}
	}
	if seen.result = outcome.Result; seen.result == nil {
		return seen, nil
	}
	if seen.result.Failure != "" {
		seen.errors = append(seen.errors, seen.result.Failure)
	}
	index, err := Find(seen.result.Steps, selected)
	if err != nil {
		return nil, err
	}
	seen.step = seen.result.Steps[index]
	seen.view, err = seen.result.Show(ctx, index, engine.UnitMode, engine.Options{})
	if call, hasCall := s.call(); hasCall && err == nil {
		err = seen.makeCall(ctx, index, call)
	}
	if s.showsSteps() && err == nil {
		err = seen.listen(ctx, index, e.View)
	}
	if e.View == link.ProofView && err == nil {
		seen.proofs, err = engine.Prove(ctx, engine.ProofQuery{IR: e.IR, Repair: true}, engine.Options{})
		for _, f := range seen.proofs.Unpaired {
			seen.errors = append(seen.errors, "the proof: "+f.Message)
		}
	}
	return seen, err
}

func (seen *observation) makeCall(ctx context.Context, step int, call string) (err error) {
	if seen.trial, err = seen.result.Call(ctx, step, call, engine.Options{}); err != nil {
		return err
	}
	if seen.trial.Fault != "" {
		seen.errors = append(seen.errors, "the call: "+seen.trial.Fault)
	}
	seen.profiled, err = seen.result.Profile(ctx, seen.trial.Call, engine.Options{})
	return err
}

type claim struct {
	line        int
	kind, value string
	aboutOther  bool // the pipeline that the step's own is compared with
}

// malformed gives what is wrong with the claim's value, if anything.
func (c claim) malformed() string {
	switch n, text := cutNumber(c.value); {
	case c.kind == "count" && (n < 0 || text == ""):
		return "count takes a number and a text, as in: count: 2 phi"
	case c.kind == "instructions" && (n < 0 || text != ""):
		return "instructions takes a number"
	}
	return ""
}

// phrase gives the text that the claim finds in the output of the step's own pipeline, if any.
func (c claim) phrase() string {
	if n, text := cutNumber(c.value); c.kind == "count" && n > 0 && !c.aboutOther {
		return text
	}
	if c.kind == "has" && !c.aboutOther {
		return c.value
	}
	return ""
}

// cutNumber gives -1 if the first word is no number.
func cutNumber(value string) (n int, rest string) {
	first, rest, _ := strings.Cut(value, " ")
	n, err := strconv.Atoi(first)
	if err != nil {
		return -1, ""
	}
	return n, strings.TrimSpace(rest)
}

// tests has each kind of claim. Each also says what was found, for when the claim does not hold.
var tests = map[string]func(seen *observation, value string) (holds bool, instead string){
	"has": func(seen *observation, text string) (bool, string) {
		return strings.Contains(seen.view.Text, text), "the output is\n" + seen.view.Text
	},
	"lacks": func(seen *observation, text string) (bool, string) {
		return !strings.Contains(seen.view.Text, text), "the output is\n" + seen.view.Text
	},
	"count": func(seen *observation, value string) (bool, string) {
		want, text := cutNumber(value)
		got := strings.Count(seen.view.Text, text)
		return got == want, fmt.Sprintf("it is %d, in\n%s", got, seen.view.Text)
	},
	"instructions": func(seen *observation, value string) (bool, string) {
		want, _ := cutNumber(value)
		return seen.result.InstructionsAfter == want, fmt.Sprintf("the pipeline leaves %d", seen.result.InstructionsAfter)
	},
	"changed":   func(seen *observation, pass string) (bool, string) { return seen.passDid(pass, "changed the IR") },
	"unchanged": func(seen *observation, pass string) (bool, string) { return seen.passDid(pass, "changed nothing") },
	"remark": func(seen *observation, text string) (bool, string) {
		var remarks []string
		for _, r := range seen.view.Remarks {
			remarks = append(remarks, r.Text)
		}
		return among(remarks, text)
	},
	"runs":       func(seen *observation, text string) (bool, string) { return among([]string{seen.trial.String()}, text) },
	"says":       func(seen *observation, text string) (bool, string) { return among([]string{seen.said}, text) },
	"says later": func(seen *observation, text string) (bool, string) { return among(seen.saidLater, text) },
	"verdict": func(seen *observation, text string) (bool, string) {
		return among([]string{seen.proofs.String()}, text)
	},
	"profile": func(seen *observation, text string) (bool, string) {
		return strings.Contains(seen.profiled.IR, text), "the profile gives\n" + seen.profiled.IR + seen.profiled.Fault
	},
	"prints":   func(seen *observation, text string) (bool, string) { return among([]string{seen.view.Printed}, text) },
	"error":    func(seen *observation, text string) (bool, string) { return among(seen.errors, text) },
	"computed": func(seen *observation, name string) (bool, string) { return listed(seen.step.Analyses.Computed, name) },
	"reused":   func(seen *observation, name string) (bool, string) { return listed(seen.step.Analyses.Reused, name) },
	"kept":     func(seen *observation, name string) (bool, string) { return listed(seen.step.Analyses.Kept, name) },
	"dropped":  func(seen *observation, name string) (bool, string) { return listed(seen.step.Analyses.Dropped, name) },
}

func among(found []string, text string) (bool, string) {
	all := strings.Join(found, "\n")
	if all == "" {
		return false, "there is none"
	}
	return strings.Contains(all, text), "there is only\n" + all
}

func listed(names []string, name string) (bool, string) {
	return slices.Contains(names, name), fmt.Sprintf("the selected step lists %q", names)
}

// passDid takes all runs of a pass together. One that was skipped has not "changed nothing".
func (seen *observation) passDid(pass, claimed string) (bool, string) {
	did := "did not run"
	for _, step := range seen.result.Steps {
		if name, _, _ := strings.Cut(step.Name, "<"); name != pass && step.Name != pass || step.Skipped != "" {
			continue
		}
		if did = "changed nothing"; step.Changed {
			did = "changed the IR"
			break
		}
	}
	return did == claimed, "it " + did
}
