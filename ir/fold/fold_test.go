package fold_test

import (
	"fmt"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/print"
)

const library = `
@variable = global i32 7
@replaceable = weak constant i32 7
@alias = alias i8, ptr getelementptr (i8, ptr @text, i64 6)
declare double @sqrt(double)
declare double @log(double)
declare double @exp(double)
declare double @fmod(double, double)
declare float @floorf(float)
define internal double @ceil(double %x) { ret double %x }
`

func TestEvaluate(t *testing.T) {
	const stays = ""
	for _, c := range []struct{ attrs, instruction, want string }{
		{"", "call double @sqrt(double 6.25)", "double 2.500000e+00"},
		{"", "call float @floorf(float -0.5)", "float -1.000000e+00"},
		{"", "call double @log(double 0.0)", stays}, // these three set errno
		{"", "call double @exp(double 800.0)", stays},
		{"", "call double @fmod(double 1.0, double 0.0)", stays},
		{"", "call double @ceil(double 0.5)", stays},
		{"", "call double @sqrt(double 4.0) nobuiltin", stays},
		{"", "call double @sqrt(double 2.0) strictfp", stays},
		{`"no-builtin-sqrt"`, "call double @sqrt(double 4.0)", stays},
		{`"denormal-fp-math"="preserve-sign,ieee"`, "fmul double 0x1, -1.0", "double -0.000000e+00"},
		{`"denormal-fp-math"="ieee,positive-zero"`, "fcmp oeq double 0x1, 0.0", "i1 true"},
		{`"denormal-fp-math"="dynamic"`, "fadd double 0x1, 0x1", stays},
		{`"denormal-fp-math"="preserve-sign,"`, "fcmp oeq double 0x1, 0.0", "i1 true"},
		{`"denormal-fp-math"="preserve-sign"`, "fpext float 0x36A0000000000000 to double", stays},
		{`"denormal-fp-math-f32"="preserve-sign"`, "fcmp oeq double 0x1, 0.0", "i1 false"},
		{"", "fmul ppc_fp128 0xM40080000000000000000000000000000, 0xM40080000000000000000000000000000", stays},
		{"", "load i8, ptr @alias", "i8 119"},
		{"", "load volatile i8, ptr @text", stays},
		{"", "load i32, ptr @variable", stays},
		{"", "load i32, ptr @replaceable", stays},
		{"", "and i64 ptrtoint (ptr getelementptr (i8, ptr @a, i64 6) to i64), 15", "i64 6"},
		{"", "and i64 ptrtoint (ptr @a to i64), 16", stays},
		{"", "icmp eq ptr getelementptr inbounds (i8, ptr @a, i64 16), @b", stays},
		{"", "freeze <2 x i8> <i8 1, i8 undef>", stays},
		{"", "insertvalue {i8, [2 x i8]} zeroinitializer, i8 65, 1, 0", `{ i8, [2 x i8] } { i8 0, [2 x i8] c"A\00" }`},
		{"", "insertvalue [4000000000 x i8] zeroinitializer, i8 1, 0", stays},
		{"", "add <vscale x 2 x i8> splat (i8 1), splat (i8 2)", "<vscale x 2 x i8> splat (i8 3)"},
		{"", "call i8 @llvm.fptosi.sat.i8.f32(float 1.0e3)", "i8 127"},
		{"", "call i64 @llvm.readcyclecounter()", stays},
	} {
		m := mustParse(t, fmt.Sprintf("%s%sdefine void @f() %s {\n%%r = %s\nret void\n}", globals, library, c.attrs, c.instruction))
		got := stays
		if result := fold.Evaluate(m.Function("f").Entry().First()); result != nil {
			got = print.New(m).Operand(result)
		}
		if got != c.want {
			t.Errorf("%s %s folds to %q, want %q", c.attrs, c.instruction, got, c.want)
		}
	}
}

func TestCString(t *testing.T) {
	m := mustParse(t, globals+library)
	for name, want := range map[string]string{"text": "hello world", "alias": "world", "zeros": ""} {
		if got, ok := fold.CString(m.Global(name)); !ok || got != want {
			t.Errorf("@%s holds %q, %v", name, got, ok)
		}
	}
	for _, unknown := range []ir.Constant{m.Global("variable"), m.Global("replaceable"), ir.Zero(m.Pointer(0))} {
		if got, ok := fold.CString(unknown); ok {
			t.Errorf("%s is taken to hold %q", print.New(m).Operand(unknown), got)
		}
	}
}
