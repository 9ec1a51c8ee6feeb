package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

func module(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := parse.Module("test.ll", text, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// passesRun lists each visit of a pass as "pass unit", with "*" if it changed the IR or the reason for a skip.
func passesRun(t *testing.T, table pipeline.Table, text, input string, hooks ...pipeline.Hooks) string {
	t.Helper()
	var log []string
	var unit string
	hooks = append(hooks, pipeline.Hooks{
		Enter: func(v *pipeline.Visit) { unit = v.Unit.Name() },
		Leave: func(v *pipeline.Visit) error {
			switch {
			case v.Skipped != pipeline.NotSkipped:
				log = append(log, fmt.Sprintf("%s %s [%v]", v.Step.Name, unit, v.Skipped))
			case v.Kind == pipeline.PassVisit && v.Changed:
				log = append(log, v.Step.Name+" "+unit+"*")
			case v.Kind == pipeline.PassVisit && !v.Step.Implicit:
				log = append(log, v.Step.Name+" "+unit)
			}
			return nil
		},
	})
	if err := mustParse(t, table, text).Run(t.Context(), module(t, input), nil, hooks...); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(strings.Join(log, "; "), "no-op-", "")
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// nest has the loops a(b, c) and d, all in canonical form.
const nest = `
define void @f(i1 %x) {
entry: br label %a
a:     br label %b
b:     br i1 %x, label %b, label %b.end
b.end: br label %c
c:     br i1 %x, label %c, label %c.end
c.end: br i1 %x, label %a, label %a.end
a.end: br label %d
d:     br i1 %x, label %d, label %exit
exit:  ret void
}`

const twoFunctions = `
declare void @outside()
define void @f() { ret void }
define void @g() noinline optnone { ret void }`

func TestVisitsNest(t *testing.T) {
	var log strings.Builder
	hooks := pipeline.Hooks{
		Enter: func(v *pipeline.Visit) {
			if v.Kind == pipeline.UnitVisit {
				log.WriteString(v.Unit.Name() + "{")
			} else {
				log.WriteString(v.Step.Name + "{")
			}
		},
		Leave: func(*pipeline.Visit) error { log.WriteString("}"); return nil },
	}
	passesRun(t, builtin, "cgscc(no-op-loopnest)", nest, hooks)
	expect(t, log.String(), "cgscc{(@f){function{@f{loop{loop-simplify{}lcssa{}%b{}%c{}%a{no-op-loopnest{}}%d{no-op-loopnest{}}}}}}}")
}

func TestSkips(t *testing.T) {
	expect(t, passesRun(t, builtin, "coro-cond(no-op-module),function(no-op-function,newgvn,require<loops>)", twoFunctions),
		"coro-cond module [the module has no coroutines]; function @f; newgvn @f [not implemented]; require<loops> @f; "+
			"function @g [the function is optnone]; newgvn @g [not implemented]; require<loops> @g")
	expect(t, passesRun(t, builtin, "coro-cond(no-op-module)", "declare ptr @llvm.coro.frame()"), "module module")
	expect(t, passesRun(t, builtin, "cgscc(function(require<should-not-run-function-passes>),function<no-rerun>(no-op-function))", nest),
		"require<should-not-run-function-passes> @f; function @f [unchanged since it was simplified]")
}

func TestLoopPassesNeedTheirSetup(t *testing.T) {
	noLCSSA := pipeline.Hooks{Allow: func(v *pipeline.Visit) bool { return v.Step.Name != "lcssa" }}
	expect(t, passesRun(t, builtin, "no-op-loopnest", nest, noLCSSA), "lcssa @f [switched off]; loopnest %a [switched off]; loopnest %d [switched off]")
}

func loopPass(name string, pass passes.LoopPass) pipeline.Table {
	return builtin.With(pipeline.Row{Name: name, Level: pipeline.LoopLevel, New: pipeline.OnLoop(pass)})
}

func TestADeletedLoopGetsNoMorePasses(t *testing.T) {
	table := loopPass("cut", func(l *analysis.Loop, _ *passes.Context) {
		if b := l.Header(); b.Name() == "b" {
			b.Terminator().SetSucc(0, b.Succ(1))
		}
	})
	expect(t, passesRun(t, table, "cut,no-op-loop", nest), "cut %b*; cut %c; loop %c; cut %a; loop %a; cut %d; loop %d")
}

func TestRevisitedLoopsComeNext(t *testing.T) {
	done := false
	table := loopPass("again", func(l *analysis.Loop, cx *passes.Context) {
		if l.Header().Name() == "a" && !done {
			done = true
			cx.Revisit(l)
		}
	})
	expect(t, passesRun(t, table, "again,no-op-loopnest", nest), "again %b; again %c; again %a; again %b; again %c; again %a; loopnest %a; again %d; loopnest %d")
}

func TestAPanicNamesThePass(t *testing.T) {
	table := loopPass("buggy", func(l *analysis.Loop, _ *passes.Context) { _ = l.Children()[0] })
	err := mustParse(t, table, "buggy").Run(t.Context(), module(t, nest), nil)
	failure, ok := errors.AsType[*pipeline.PassError](err)
	if !ok || !strings.HasPrefix(err.Error(), "buggy failed on @f: internal error: ") || !strings.Contains(failure.Stack, "run_test.go") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingStopsBeforeTheNextPass(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	runs := 0
	table := loopPass("cancel", func(*analysis.Loop, *passes.Context) { runs++; cancel() })
	if err := mustParse(t, table, "cancel,cancel").Run(ctx, module(t, nest), nil); !errors.Is(err, context.Canceled) || runs != 1 {
		t.Errorf("got %v after %d runs", err, runs)
	}
}

func TestYieldsOnlyNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // on a made-up clock
		yields := 0
		table := loopPass("slow", func(*analysis.Loop, *passes.Context) { time.Sleep(15 * time.Millisecond) })
		passesRun(t, table, "slow,no-op-loop", nest, pipeline.Hooks{Yield: func() { yields++ }})
		if yields != 2 {
			t.Errorf("four passes of 15 ms gave %d yields", yields)
		}
	})
}

// randomProgram has functions that call and mention each other, some through a table, with random branches.
func randomProgram(rng *rand.Rand) string {
	const functions, blocks = 14, 7
	var text strings.Builder
	pick := func() int { return rng.IntN(functions) }
	fmt.Fprintf(&text, "@table = internal global [2 x ptr] [ptr @f%d, ptr @f%d]\n@alias = alias void (i1), ptr @f%d\n", pick(), pick(), pick())
	for f := range functions {
		fmt.Fprintf(&text, "define %s void @f%d(i1 %%x) {\n", []string{"", "internal"}[rng.IntN(2)], f)
		for range rng.IntN(4) {
			fmt.Fprintf(&text, []string{"call void @f%d(i1 0)\n", "call void @f%d(i1 0)\n", "store ptr @f%d, ptr null\n", "store i32 %d, ptr @table\n"}[rng.IntN(4)], pick())
		}
		text.WriteString("br label %b0\n")
		for b := range blocks {
			fmt.Fprintf(&text, "b%d: br i1 %%x, label %%b%d, label %%b%d\n", b, b+1, rng.IntN(blocks))
		}
		fmt.Fprintf(&text, "b%d: ret void\n}\n", blocks)
	}
	return text.String()
}

func TestUnitsAreVisitedInOptsOrder(t *testing.T) {
	t.Parallel()
	const text = "cgscc(no-op-cgscc,no-op-loop)"
	logLine := regexp.MustCompile(`Running pass: NoOp\w+ on (\(.*?\)|loop %\S+)`)
	rng := rand.New(rand.NewPCG(3, 4))
	for range 25 {
		input := randomProgram(rng)
		log, _ := opt(t, input, "-debug-pass-manager", "-passes="+text)
		var want []string
		for _, line := range logLine.FindAllStringSubmatch(log, -1) {
			want = append(want, strings.TrimPrefix(line[1], "loop "))
		}
		var got []string
		passesRun(t, builtin, text, input, pipeline.Hooks{Enter: func(v *pipeline.Visit) {
			if v.Kind == pipeline.PassVisit && !v.Step.Implicit {
				got = append(got, strings.ReplaceAll(v.Unit.Name(), "@", ""))
			}
		}})
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Fatalf("got\n%v\nwant\n%v\nfor\n%s", got, want, input)
		}
	}
}
