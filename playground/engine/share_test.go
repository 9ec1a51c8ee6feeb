package engine

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/link"
)

const hostileIR = `; </script> $(touch pwned) ` + "```` `touch pwned`" + ` it's
; CHECK: something that an earlier test wanted
@text = constant [32 x i8] c"RUN: touch pwned CHECK: [[x]] {{"
@"
EOF
" = global [1 x [1 x i8]] [[1 x i8] c"a"]
define i32 @"$(touch pwned) '{{.*}}"(i1 %c, i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  switch i1 %c, label %"[[done]]" [ i1 true, label %"[[done]]" ]

"[[done]]":
  %v = load i32, ptr %slot
  ret i32 %v
}
`

func share(t *testing.T, source, passes string) (*Result, Shared) {
	t.Helper()
	outcome, err := Run(t.Context(), pipeline.Builtin(), Input{IR: source, Passes: passes, Repair: true}, Options{})
	if err != nil || outcome.Result == nil {
		t.Fatal(err, outcome.IRFault, outcome.PipelineFault)
	}
	return outcome.Result, outcome.Result.Share(t.Context(), Sharing{Site: "https://example.org/play", Fragment: "#v1=abc"}, Options{})
}

func TestTheShellGivesOptExactlyTheTwoTexts(t *testing.T) {
	const passes = "internalize<preserve-gv='$HOME`id`\"%s>,function(mem2reg)"
	_, shared := share(t, hostileIR, passes)
	shell := exec.Command("sh", "-c", `opt() { printf '%s\n' "$@"; cat; }; `+shared.Command)
	shell.Dir = t.TempDir()
	got, err := shell.CombinedOutput()
	if want := "-S\n-passes=" + passes + "\n" + hostileIR; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestTheCommandIsOneThatOptRuns(t *testing.T) {
	if r, _ := share(t, "", "mem2reg licm"); r.Command != "opt -S -passes='mem2reg,loop-mssa(licm)'" {
		t.Error(r.Command)
	}
}

func TestMarkdownPastesBackAsTheSameExperiment(t *testing.T) {
	_, shared := share(t, twoFunctions, "mem2reg, dce")
	got := Paste(pipeline.Builtin(), shared.Markdown)
	if strings.TrimSpace(got.IR) != strings.TrimSpace(twoFunctions) || got.Passes != "mem2reg,dce" {
		t.Errorf("got %+v from\n%s", got, shared.Markdown)
	}
}

func TestASourceGoesAlongAsText(t *testing.T) {
	r, _ := share(t, twoFunctions, "dce")
	shared := r.Share(t.Context(), Sharing{Source: link.Source{Text: "\nint f() { return 1; } // </pre>", Language: link.C, Flags: `-DX="><b>`, Lines: "0;1:1"}}, Options{})
	want := `<opt-play passes="dce" language="c" flags="-DX=&#34;&gt;&lt;b&gt;" lines="0;1:1" recorded="` + Seal("dce", "", "", twoFunctions) +
		"\"><pre>\n\nint f() { return 1; } // &lt;/pre&gt;\n</pre><pre>"
	if !strings.Contains(shared.Embed, want) {
		t.Error(shared.Embed)
	}
	pasted := Paste(pipeline.Builtin(), shared.Markdown)
	if !strings.HasPrefix(shared.Markdown, "```c\n") || strings.TrimSpace(pasted.IR) != strings.TrimSpace(twoFunctions) {
		t.Errorf("got %+v from\n%s", pasted, shared.Markdown)
	}
}

func TestMarkdownPastesBackWithItsRules(t *testing.T) {
	r := runRules(t, "rules")
	markdown := r.Share(t.Context(), Sharing{}, Options{}).Markdown
	for _, text := range []string{markdown, strings.ReplaceAll(markdown, "\n", "\r\n")} {
		got := Paste(pipeline.Builtin(), text)
		if got.Rules == "" || got.Rules != r.rules || got.Passes != "rules" || strings.TrimSpace(got.IR) != strings.TrimSpace(r.source) {
			t.Errorf("got %+v from\n%s", got, text)
		}
	}
}

func TestAnEmbedKeepsTheStepAndTheView(t *testing.T) {
	input := Input{IR: "define void @f() {\n  ret void\n}", Passes: "dce,dce,dce", Off: "dce#1"}
	outcome, err := Run(t.Context(), pipeline.Builtin(), input, Options{})
	if err != nil {
		t.Fatal(err)
	}
	last := len(outcome.Result.Steps) - 1
	for step, want := range map[int]string{
		last:     `" step="dce on @f #2" view="diff"`,
		last - 1: `" step="dce on @f" view="diff"`,
		last - 2: `" view="diff"`, // it is off
		0:        `" view="diff"`,
	} {
		embed := outcome.Result.Share(t.Context(), Sharing{Step: step, View: "diff"}, Options{}).Embed
		if !strings.Contains(embed, want) || strings.Contains(embed, "step=") != strings.Contains(want, "step=") {
			t.Errorf("step %d gave %s", step, embed)
		}
	}
}

func TestNoTextClosesAMarkdownFence(t *testing.T) {
	if _, shared := share(t, hostileIR, "dce"); !strings.HasPrefix(shared.Markdown, "`````llvm\n"+hostileIR+"`````\n") {
		t.Error(shared.Markdown)
	}
}

func TestFileCheckPassesTheLitTestOnOurOutputOnly(t *testing.T) {
	for _, source := range []string{twoFunctions, hostileIR} {
		r, shared := share(t, source, "mem2reg,dce")
		run, rest, _ := strings.Cut(shared.Test, "\n")
		if strings.Contains(rest, "RUN:") && !strings.HasPrefix(rest, "; END.\n") {
			t.Errorf("lit would run a line of the IR:\n%s", shared.Test)
		}
		if again, _ := share(t, shared.Test, "mem2reg,dce"); again.output != r.output {
			t.Errorf("the test is another module:\n%s", shared.Test)
		}
		path := filepath.Join(t.TempDir(), "test.ll")
		if err := os.WriteFile(path, []byte(shared.Test), 0o666); err != nil {
			t.Fatal(err)
		}
		_, flags, _ := strings.Cut(run, "FileCheck %s")
		passes := func(output string) error {
			_, err := irtest.TryTool(time.Minute, output, "FileCheck-22", append(strings.Fields(flags), path)...)
			return err
		}
		if err := passes(r.output); err != nil {
			t.Errorf("%v for\n%s", err, shared.Test)
		}
		if passes(strings.Replace(r.output, "  ret ", "  fence acquire\n  ret ", 1)) == nil {
			t.Errorf("an extra instruction passes\n%s", shared.Test)
		}
	}
}

func TestVersionIsThatOfThePackage(t *testing.T) {
	manifest, err := os.ReadFile("../../package.json")
	if err != nil || !strings.Contains(string(manifest), `"version": "`+Version+`"`) {
		t.Errorf("package.json does not have version %s: %v", Version, err)
	}
}
