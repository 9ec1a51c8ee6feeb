package pipeline

// The row of the pass that runs a user's own peephole rules.

import (
	"github.com/optplay/optplay/passes/combine"
	"github.com/optplay/optplay/rules"
)

const rulesPass = "rules"

func rulesRow(own *rules.Table) Row {
	return Row{Name: rulesPass, Level: FunctionLevel, New: OnFunction(combine.Rules(own)), IsOurs: true,
		Summary: "Applies the peephole rules that you wrote, and no others.",
		Weaker:  onlyOurs}
}

// WithRules gives a table whose pass "rules" applies these rules. It takes them to be right: see [rules.Judge].
func (t Table) WithRules(own *rules.Table) Table { return t.With(rulesRow(own)) }

// RunsRules reports whether the pipeline has the pass "rules".
func (p *Pipeline) RunsRules() bool {
	for s := range p.All() {
		if s.Name == rulesPass {
			return true
		}
	}
	return false
}
