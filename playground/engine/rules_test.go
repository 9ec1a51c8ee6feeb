package engine

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/optplay/optplay/pipeline"
)

const (
	twice      = "define i8 @f(i8 %x) {\n  %a = mul i8 %x, 2\n  %b = add i8 %a, 1\n  ret i8 %b\n}\n"
	rightRule  = "rule shift: It's `$HOME` EOF ```.\n  mul %x, C => shl %x, log2(C) if pow2(C)\n"
	mixedRules = rightRule + "rule bold: Wrong.\n  add %x, 1 => add nsw %x, 1\n"
)

func runRules(t *testing.T, passes string) *Result {
	t.Helper()
	outcome, err := Run(t.Context(), pipeline.Builtin(), Input{IR: twice, Passes: passes, Rules: mixedRules}, Options{})
	if err != nil || outcome.Result == nil {
		t.Fatal(outcome, err)
	}
	return outcome.Result
}

func TestOnlyRightRulesRunAndReplaysHaveThemToo(t *testing.T) {
	r := runRules(t, "rules,instcombine")
	if want := "bold does not run: see line 4 of the rules"; strings.Join(r.Warnings, "|") != want {
		t.Errorf("got %q", r.Warnings)
	}
	view, err := r.Show(t.Context(), len(r.Steps)-2, ModuleMode, Options{})
	if err != nil || !strings.Contains(view.Text, "%a = shl i8 %x, 1\n  %b = add i8 %a, 1") {
		t.Error(view.Text, err)
	}
	if r := runRules(t, "indvars"); r.Warnings != nil || r.WithRules != "loop(indvars),rules" || !strings.HasPrefix(r.Command, "opt ") {
		t.Error(r.Warnings, r.WithRules, r.Command)
	}
}

func TestSharedFormsKeepTheRules(t *testing.T) {
	shared := runRules(t, "rules").Share(t.Context(), Sharing{Site: "https://example.org/", Fragment: "#v1=abc"}, Options{})
	got, err := exec.Command("sh", "-c", `optplay() { cat "$2" -; }; `+shared.Command).CombinedOutput()
	if err != nil || string(got) != rightRule+twice {
		t.Errorf("got %s, %v", got, err)
	}
	pasted := Paste(pipeline.Builtin(), shared.Markdown)
	if !strings.Contains(shared.Markdown, "````rules\n"+rightRule) || strings.TrimSpace(pasted.IR) != strings.TrimSpace(twice) {
		t.Errorf("got %+v from\n%s", pasted, shared.Markdown)
	}
	if !strings.Contains(shared.Embed, "#v1=abc") || shared.Test != "" {
		t.Errorf("got %+v", shared)
	}
}
