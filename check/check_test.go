package check_test

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/internal/planted"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/checkeach"
)

// run checks a pipeline, and gives a line for each verdict.
func run(t *testing.T, source, text string, rows ...pipeline.Row) (verdicts string, err error) {
	t.Helper()
	p, err := pipeline.Builtin().With(append(planted.Rows(), rows...)...).Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	report := func(v *pipeline.Visit, verdict check.Verdict) {
		verdicts += v.Step.Name + ": " + verdict.String() + "\n"
	}
	err = p.Run(t.Context(), irtest.Parse(t, source), nil, checkeach.Hooks(t.Context(), checkeach.Options{Report: report}))
	return verdicts, err
}

func TestPlantedPassesAreCaughtAndNamed(t *testing.T) {
	for pass, c := range map[string]struct{ source, want string }{
		"drop-store": {`
			define void @f(ptr %p, i32 %x) {
				%slot = alloca i32
				store i32 %x, ptr %slot
				%v = load i32, ptr %slot
				store i32 %v, ptr %p
				ret void
			}`, "leaves other content in memory"},
		"keep-nsw": {`
			define i32 @f(i32 %x, i32 %y, i32 %z) {
				%a = add nsw i32 %x, %y
				%b = add nsw i32 %a, %z
				ret i32 %b
			}`, "after:  returns poison"},
		"hoist-division": {`
			define i32 @f(i32 %x, i32 %y) {
				%zero = icmp eq i32 %y, 0
				br i1 %zero, label %none, label %divide
			divide:
				%q = udiv i32 %x, %y
				ret i32 %q
			none:
				ret i32 0
			}`, "division by zero"},
	} {
		_, err := run(t, c.source, "sroa,"+pass+",instcombine")
		_, isDifference := errors.AsType[*check.Difference](err)
		if !isDifference || !strings.HasPrefix(err.Error(), pass+" failed on @f: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", pass, err)
		}
	}
}

// become gives @f the body of @after, as a pass of some level.
func become(level pipeline.Level) pipeline.Row {
	replace := func(m *ir.Module) {
		f, after, clones := m.Function("f"), m.Function("after"), edit.Clones{}
		f.DeleteBody()
		for i, arg := range after.Args() {
			clones[arg] = f.Args()[i]
		}
		clones.Blocks(slices.Collect(after.Blocks()), "", f, nil)
	}
	row := pipeline.Row{Name: "become", Level: level, New: pipeline.OnModule(func(m *ir.Module, _ *passes.Context) { replace(m) })}
	if level == pipeline.FunctionLevel {
		row.New = pipeline.OnFunction(func(f *ir.Function, _ *passes.Context) {
			if f.Name() == "f" {
				replace(f.Module())
			}
		})
	}
	return row
}

// Each case is "== name", a line that its verdict must match, and a module in which @f becomes @after.
func TestVerdicts(t *testing.T) {
	for file, level := range map[string]pipeline.Level{"function": pipeline.FunctionLevel, "module": pipeline.ModuleLevel} {
		text, err := os.ReadFile("testdata/" + file + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for _, each := range strings.Split(string(text), "== ")[1:] {
			lines := strings.SplitN(each, "\n", 3)
			t.Run(lines[0], func(t *testing.T) {
				verdict, err := run(t, lines[2], "become", become(level))
				if !regexp.MustCompile("^become: " + lines[1] + "\n$").MatchString(verdict) {
					t.Errorf("got %q and %v, want %s", verdict, err, lines[1])
				}
				if passed := regexp.MustCompile("proved|no difference|not checked").MatchString(verdict); passed != (err == nil) {
					t.Errorf("the verdict is %q, but the error is %v", verdict, err)
				}
			})
		}
	}
}

func TestInvalidIRIsAnotherKindOfFailure(t *testing.T) {
	row := pipeline.Row{Name: "break", Level: pipeline.FunctionLevel, New: pipeline.OnFunction(func(f *ir.Function, _ *passes.Context) {
		f.Entry().Terminator().Erase()
	})}
	_, err := run(t, "define void @f() {\n%a = alloca i8\nret void\n}", "break", row)
	if _, isDifference := errors.AsType[*check.Difference](err); err == nil || isDifference || !strings.Contains(err.Error(), "invalid IR") {
		t.Errorf("got %v", err)
	}
}

// The callee is wrong only for an argument that its own inputs are unlikely to have. That must not fall on its caller's pass.
func TestAPassIsNotBlamedForAnEarlierOne(t *testing.T) {
	verdicts, err := run(t, `
		define i32 @f(i32 %x) { ret i32 0 }
		define i32 @caller() {
			%r = call i32 @f(i32 123456789)
			%s = add i32 %r, 0
			ret i32 %s
		}
		define i32 @after(i32 %x) {
			%odd = icmp eq i32 %x, 123456789
			%safe = freeze i1 %odd
			%r = zext i1 %safe to i32
			%beyondTheProver = alloca i8
			ret i32 %r
		}`, "function(instnamer),function(become),function(instsimplify)", become(pipeline.FunctionLevel))
	if err != nil || !strings.Contains(verdicts, "instsimplify: no difference on 1 input\n") {
		t.Errorf("got %v after\n%s", err, verdicts)
	}
}
