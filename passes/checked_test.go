package passes_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

var table = pipeline.Builtin()

// runChecked runs a pipeline, and after each pass verifies the IR and the pass's claims. It returns
// the remarks and what was printed, as comments.
func runChecked(t irtest.T, m *ir.Module, text string, settings map[string]int, more ...pipeline.Hooks) string {
	t.Helper()
	p, err := table.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var log strings.Builder
	names := print.New(m)
	cx := &passes.Context{Log: &log, Settings: settings, OnRemark: func(r passes.Remark) {
		kind := map[bool]string{false: "did", true: "missed"}[r.Missed]
		fmt.Fprintf(&log, "%s: %s\n", kind, r.Text(names.Ref, print.Type))
	}}
	hooks := append(more, pipeline.CheckClaims(cx), pipeline.Hooks{Leave: verifyVisit})
	if err := p.Run(context.Background(), m, cx, hooks...); err != nil {
		stack := ""
		if failure, ok := errors.AsType[*pipeline.PassError](err); ok {
			stack = failure.Stack
		}
		t.Fatalf("%s: %v\n%s\n%.8000s", text, err, stack, print.Module(m))
	}
	if err := verify.Module(m); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var comments strings.Builder
	for line := range strings.Lines(log.String()) {
		if strings.Contains(line, "%!") {
			t.Fatalf("a remark's format does not fit its arguments: %s", line)
		}
		comments.WriteString(strings.TrimRight("; "+line, " \t\n") + "\n")
	}
	return comments.String()
}

func verifyVisit(v *pipeline.Visit) error {
	if v.Kind != pipeline.PassVisit || !v.Changed {
		return nil
	}
	for _, f := range v.Unit.Functions() {
		if err := verify.Function(f); err != nil {
			return err
		}
	}
	return nil
}
