package interp_test

import (
	"context"
	"slices"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir/apint"
)

func call(t *testing.T, ctx context.Context, text string, options interp.Options, texts ...string) *interp.Result {
	module := irtest.Parse(t, text)
	m := interp.New(module, options)
	args, err := m.ParseArgs(module.Function("f"), texts)
	if err != nil {
		t.Fatal(err)
	}
	return m.Call(ctx, module.Function("f"), args...)
}

func TestCounts(t *testing.T) {
	module := irtest.Parse(t, read(t, "testdata/values.ll"))
	m, f := interp.New(module, interp.Options{}), module.Function("swaps")
	loop := f.Entry().Next()
	for range 2 {
		args, _ := m.ParseArgs(f, []string{"10"})
		got := []uint64{m.Call(t.Context(), f, args...).Steps, m.BlockCount(f.Entry()), m.BlockCount(loop), m.EdgeCount(loop, 0), m.EdgeCount(loop, 1)}
		if want := []uint64{62, 1, 10, 1, 9}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		m.Reset()
	}
	if r := call(t, t.Context(), "define i8 @f() {\n%a = add i8 1, 1\n%q = udiv i8 1, 0\nret i8 %q\n}", interp.Options{}); r.Steps != 2 {
		t.Errorf("a run that stops at its second instruction took %d steps", r.Steps)
	}
}

func TestAnEndlessLoopYieldsAndIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := call(t, ctx, "define void @f() {\nbr label %l\nl: br label %l\n}", interp.Options{Yield: cancel})
	if r.Stop == nil || r.Stop.Kind != interp.Cancelled {
		t.Errorf("got %v", r.Stop)
	}
}

func TestChoices(t *testing.T) {
	for instr, want := range map[string]interp.Choices{
		"freeze i8 1": 0, "freeze i8 poison": interp.ChoseFrozen,
		"and i8 undef, 1": 0, "add i8 undef, 1": interp.ChoseUndef,
		"fdiv float 1.0, 0.0": 0, "fdiv float 0.0, 0.0": interp.ChoseNaN,
		"fadd nnan float 1.0, 1.0": 0, "fadd reassoc float 1.0, 1.0": interp.ChoseRounding,
		"call float @llvm.fmuladd.f32(float 1.5, float 3.0, float 1.0)": 0, "call double @llvm.fmuladd.f64(double 0.1, double 0.3, double 1.0)": interp.ChoseRounding,
		"icmp eq ptr %p, %q": 0, "icmp ne ptr %p, null": 0, "icmp ult ptr %p, %q": interp.ChoseAddress, "ptrtoint ptr %p to i64": interp.ChoseAddress,
		"call i32 @strcmp(ptr %p, ptr %p)": 0, "call i32 @strcmp(ptr %p, ptr %q)": interp.ChoseUnspecified,
	} {
		text := "declare i32 @strcmp(ptr, ptr)\ndefine void @f(ptr %p, ptr %q) {\n" + instr + "\nret void\n}"
		if r := call(t, t.Context(), text, interp.Options{}, `"a"`, `"b"`); r.Stop != nil || r.Choices != want {
			t.Errorf("%s: got %b (%v), want %b", instr, r.Choices, r.Stop, want)
		}
	}
}

func TestMemoryGoesInAndComesOut(t *testing.T) {
	module := irtest.Parse(t, `
		@copy = global [11 x i8] zeroinitializer
		@count = global i8 4
		define i8 @f(ptr %p) {
			call void @llvm.memcpy.p0.p0.i64(ptr @copy, ptr %p, i64 11, i1 false)
			%old = atomicrmw add ptr @count, i8 1 seq_cst
			ret i8 %old
		}`)
	m, f := interp.New(module, interp.Options{}), module.Function("f")
	content := append(slices.Repeat([]interp.Byte{{Object: "buffer"}}, 8), interp.Byte{Poison: true}, interp.Byte{Bits: 1, Undef: 0xf0}, interp.Byte{Bits: 7})
	content[0].Bits = 3
	for range 2 {
		if err := m.Alloc("buffer", 11); err != nil {
			t.Fatal(err)
		}
		if err := m.SetBytes("buffer", content); err != nil {
			t.Fatal(err)
		}
		r := m.Call(t.Context(), f, interp.Value{Type: module.Pointer(0), Scalars: []interp.Scalar{{Bits: apint.Zero(64), Object: "buffer"}}})
		if got, err := m.Bytes("@copy"); err != nil || !slices.Equal(got, content) || r.Status != 4 {
			t.Errorf("got %v (%v) and %v", got, err, r.Value)
		}
		if got := m.WrittenGlobals(); !slices.Equal(got, []interp.Object{"@copy", "@count"}) {
			t.Errorf("written: %v", got)
		}
		m.Reset()
	}
	if _, err := m.Bytes("buffer"); err == nil {
		t.Error("a buffer outlived Reset")
	}
}

func TestExitRunsHandlersAndThenDestructors(t *testing.T) {
	module := irtest.Parse(t, `
		@llvm.global_dtors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @last, ptr null}]
		declare i32 @putchar(i32)
		declare i32 @puts(ptr)
		declare i32 @__cxa_atexit(ptr, ptr, ptr)
		declare void @exit(i32)
		define void @last() {
			call i32 @putchar(i32 98)
			ret void
		}
		define void @handler(ptr %text) {
			call i32 @puts(ptr %text)
			ret void
		}
		define i32 @main() {
			%text = alloca i16
			store i16 97, ptr %text
			call i32 @__cxa_atexit(ptr @handler, ptr %text, ptr null)
			call void @exit(i32 259)
			unreachable
		}`)
	r := interp.New(module, interp.Options{}).Run(t.Context(), module.Function("main"))
	if r.Stop != nil || !r.Exited || r.Status != 3 || r.Output != "a\nb" {
		t.Errorf("got %+v", r)
	}
}
