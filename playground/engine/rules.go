package engine

// The user's own peephole rules: their verdicts for the editor, and the table whose pass "rules" runs the right ones.

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/repair"
	"github.com/optplay/optplay/rules"
)

// judge is shared by all runs, or each key typed in the IR would check the rules again.
var judge rules.Judge

// RuleVerdicts says which rules of a text are right, and what is wrong with the others.
type RuleVerdicts struct {
	Right  []RightRule `json:"right,omitempty"`
	Faults []*Fault    `json:"faults,omitempty"`
}

// RightRule is a rule that has passed the check.
type RightRule struct {
	Name    string `json:"name"`
	Checked string `json:"checked"` // such as "proved at i8, i16, i32 and i64"
}

// CheckRules checks a text in the language of docs/rules.md. Its only error is that of ctx.
func CheckRules(ctx context.Context, text string, options Options) (RuleVerdicts, error) {
	var found RuleVerdicts
	_, verdicts, err := judge.Admit(ctx, text, options.Yield)
	for _, verdict := range verdicts {
		if verdict.Fault == nil {
			found.Right = append(found.Right, RightRule{verdict.Name, verdict.Checked})
		} else {
			found.Faults = append(found.Faults, faultIn(text, verdict.Fault))
		}
	}
	return found, err
}

// ownRules is what a run makes of Input.Rules.
type ownRules struct {
	table    pipeline.Table
	text     string // of the right rules
	warnings []string
}

func admitRules(ctx context.Context, table pipeline.Table, text string, options Options) (ownRules, error) {
	if text == "" {
		return ownRules{table: table}, nil
	}
	right, verdicts, err := judge.Admit(ctx, text, options.Yield)
	if err != nil {
		return ownRules{}, err
	}
	var texts []string
	for _, rule := range right.Rules() {
		texts = append(texts, rule.Text+"\n")
	}
	own := ownRules{table: table.WithRules(right), text: strings.Join(texts, "\n")}
	for _, verdict := range verdicts {
		if verdict.Fault != nil {
			line, _ := diag.Position(text, verdict.Fault.Start)
			own.warnings = append(own.warnings, cmp.Or(verdict.Name, "a rule")+" does not run: see line "+strconv.Itoa(line)+" of the rules")
		}
	}
	return own, nil
}

// useRules notes what the rules mean for a run. opt has no pass for them.
func (p *Plan) useRules(own ownRules, passes repair.Passes) {
	if !p.pipeline.RunsRules() {
		if own.text != "" {
			passes.Text = followedByRules(own.table, passes.Text)
			p.WithRules = passes.String()
		}
		return
	}
	p.rules = own.text
	p.warnings = append(p.warnings, own.warnings...)
	p.Command = "optplay -rules " + rulesFile + strings.TrimPrefix(p.Command, "optplay")
}

func followedByRules(table pipeline.Table, passes string) string {
	text := strings.TrimPrefix(passes+",rules", ",")
	_, err := table.Parse(text)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return fault.Suggestion // it was a loop pipeline
	}
	return text
}

// rulesFile is where Result.Command expects the rules.
const rulesFile = "my.rules"

// withRules mends the forms of an experiment that runs rules. Markup and a lit test have no place for them.
func (r *Result) withRules(shared Shared, source string) Shared {
	end := absentFrom(source+r.rules, "EOF")
	shared.Command = strings.Replace(r.Command, rulesFile, "/dev/fd/3", 1) + " 3<<'" + end + "' <<'" + end + "'\n" +
		r.rules + end + "\n" + source + end + "\n"
	shared.Embed, shared.Test = shared.Frame, ""
	return shared
}
