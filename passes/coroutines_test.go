package passes_test

import (
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

var coroutineCall = regexp.MustCompile(`(call|invoke) .*@llvm\.coro\.\S*`)

func TestLoweredCoroutinesPrintWhatLLVMsDo(t *testing.T) {
	compile := func(flags ...string) string {
		flags = append(flags, "-std=c++20", "-w", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-", "coro/testdata/shapes.cpp")
		return irtest.Tool(t, "", "clang-22", flags...)
	}
	optNone, forO2 := compile("-O0"), compile("-O2", "-g")
	want := irtest.Tool(t, irtest.Tool(t, optNone, "opt-22", "-S", "-passes=default<O0>"), "lli-22", "-O0")

	// Whatever the other passes make of a coroutine in one piece must still split.
	steps := slices.DeleteFunc(transformations(), func(step string) bool { return strings.Contains(step, "coro-") })
	random := rand.New(rand.NewPCG(1, 0))
	shuffled := "coro-early,function(sroa),cgscc(inline)"
	for range 16 {
		shuffled += "," + steps[random.IntN(len(steps))]
	}
	shuffled += ",cgscc(coro-split),cgscc(inline),function(sroa,coro-elide),coro-cleanup,globaldce"

	for name, c := range map[string]struct{ source, pipeline string }{
		"O0": {optNone, "default<O0>"}, "optnone": {optNone, "default<O1>"}, "O2": {forO2, "default<O2>"}, "shuffled": {forO2, shuffled},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := irtest.Parse(t, c.source)
			runChecked(t, m, c.pipeline, nil)
			output := print.Module(m)
			if left := coroutineCall.FindString(output); left != "" {
				t.Fatalf("%s leaves %s", c.pipeline, left)
			}
			if got := irtest.Tool(t, output, "lli-22", "-O0"); got != want {
				t.Errorf("after %s it prints\n%s\nand not\n%s", c.pipeline, got, want)
			}
		})
	}
}

func TestADrainedGeneratorLeavesNoFrame(t *testing.T) {
	m := irtest.Parse(t, irtest.Tool(t, `
#include <coroutine>
void print(int) noexcept;
struct Generator {
  struct promise_type {
    int value;
    Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int v) { value = v; return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
  ~Generator() { handle.destroy(); }
  bool next() { handle.resume(); return !handle.done(); }
};
Generator below(int n) { while (n--) co_yield n; }
extern "C" void drain(int n) { for (Generator g = below(n); g.next();) print(g.handle.promise().value); }
`, "clang-22", "-std=c++20", "-O2", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-", "-xc++", "-"))
	runChecked(t, m, "default<O2>", nil)
	for in := range m.Function("drain").Instrs() {
		if in.Op() == ir.Alloca || in.IsCall() && in.Callee().Name() != "_Z5printi" {
			t.Fatalf("the frame, or a call other than print's, is left:\n%s", print.Module(m))
		}
	}
}

func runCoroutinePasses(t *testing.T, source string) (before, after string, warnings []string, err error) {
	p, err := table.Parse("coro-early,cgscc(coro-split),function(coro-elide),coro-cleanup")
	if err != nil {
		t.Fatal(err)
	}
	m := irtest.Parse(t, source)
	before = print.Module(m)
	err = p.Run(context.Background(), m, &passes.Context{OnWarning: func(message string) { warnings = append(warnings, message) }})
	return before, print.Module(m), warnings, err
}

func TestOtherFormsOfCoroutineAreLeftWithOneWarning(t *testing.T) {
	before, after, warnings, err := runCoroutinePasses(t, `
declare ptr @next(ptr, i1)
declare ptr @allocate(i32)
declare void @release(ptr)

define ptr @f(ptr %buffer) presplitcoroutine {
  %id = call token @llvm.coro.id.retcon(i32 8, i32 4, ptr %buffer, ptr @next, ptr @allocate, ptr @release)
  %handle = call ptr @llvm.coro.begin(token %id, ptr null)
  %stop = call i1 (...) @llvm.coro.suspend.retcon.i1()
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  unreachable
}`)
	if err != nil || after != before {
		t.Errorf("the error is %v, and the output is\n%s", err, after)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "@f is left as it is: it uses llvm.coro.id.retcon") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestMalformedCoroutinesAreRefused(t *testing.T) {
	const begin, suspend = "%handle = call ptr @llvm.coro.begin(token %id, ptr %p)\n", "call i8 @llvm.coro.suspend(token none, i1 false)\n"
	for want, body := range map[string]string{
		"before llvm.coro.begin": suspend + begin,
		"more than once":         begin + "call ptr @llvm.coro.begin(token %id, ptr %p)\n",
		"size is not a constant": begin + "%array = alloca i8, i32 %n\n" + suspend + "store volatile i8 0, ptr %array\n",
	} {
		_, _, _, err := runCoroutinePasses(t, "define void @f(ptr %p, i32 %n) presplitcoroutine {\n"+
			"%id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)\n"+body+"ret void\n}")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, which does not say %q", err, want)
		}
	}
}
