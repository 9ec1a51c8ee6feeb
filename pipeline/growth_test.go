package pipeline_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

// chained repeats a format whose %[1]d is a level, and whose %[2]d is the level below.
func chained(levels int, format string) (text string) {
	for level := 1; level <= levels; level++ {
		text += fmt.Sprintf(format, level, level-1)
	}
	return text
}

func nestedTypes(levels int) string {
	return "%t0 = type {i8}\n" + chained(levels, "%%t%[1]d = type {%%t%[2]d, %%t%[2]d}\n")
}

func runOn(t *testing.T, m *ir.Module, text string, cx *passes.Context, hooks ...pipeline.Hooks) error {
	t.Helper()
	p, err := pipeline.Builtin().Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return p.Run(t.Context(), m, cx, hooks...)
}

func TestAShortTextCannotMakeHugeIR(t *testing.T) {
	var wide []string
	for i := range 2000 {
		wide = append(wide, fmt.Sprintf("i8388608 -%d", i+1))
	}
	for name, text := range map[string]string{
		"wide constants":      "@g = global [2000 x i8388608] [" + strings.Join(wide, ", ") + "]",
		"many digits":         "@g = global i8388608 " + strings.Repeat("7", 2_500_000),
		"a splat of pointers": "@g = global <1000000000 x ptr> splat (ptr @g)",
		"an alias":            "%a0 = type i8\n" + chained(9, "%%a%[1]d = type [1 x {%%a%[2]d, %%a%[2]d}]\n") + "declare void @f(i8" + strings.Repeat(", %a9", 100_000) + ")",
	} {
		_, err := parse.Module("", text, parse.Options{})
		if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.Start == 0 || !strings.Contains(fault.Message, "grew past the limit") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAPassStopsAtTheLimitOnGrowth(t *testing.T) {
	long := strings.Repeat("a", 100_000)
	for _, c := range []struct{ name, pass, text string }{
		{"calls", "always-inline", irtest.Doubling(40, "call void (...) @use()")},
		{"a long string", "always-inline", irtest.Doubling(8, `call void (...) @use([100000 x i8] c"`+long+`")`)},
		{"a long name", "always-inline", "@" + long + " = global i8 0\n" + irtest.Doubling(8, "call void (...) @use(ptr @"+long+")")},
		{"a long mask", "always-inline", irtest.Doubling(8, "%v = load volatile <2 x i8>, ptr null\n"+
			"%s = shufflevector <2 x i8> %v, <2 x i8> %v, <65536 x i32> zeroinitializer\ncall void (...) @use(<65536 x i8> %s)")},
		{"a shared expression", "instsimplify", "define i64 @f() {\n%v0 = ptrtoint ptr @f to i64\n" +
			chained(60, "%%v%[1]d = add i64 %%v%[2]d, %%v%[2]d\n") + "ret i64 %v60 }"},
		{"a shared aggregate", "instsimplify", nestedTypes(50) + "define %t50 @f() {\n%v0 = insertvalue %t0 undef, i8 1, 0\n" +
			chained(50, "%%u%[1]d = insertvalue %%t%[1]d undef, %%t%[2]d %%v%[2]d, 0\n%%v%[1]d = insertvalue %%t%[1]d %%u%[1]d, %%t%[2]d %%v%[2]d, 1\n") + "ret %t50 %v50 }"},
	} {
		m := irtest.Parse(t, c.text)
		m.SetGrowthLimit(8 << 20)
		err := runOn(t, m, c.pass, nil)
		if _, ok := errors.AsType[*ir.GrowthError](err); !ok || !strings.HasPrefix(err.Error(), c.pass+" failed") || !strings.HasSuffix(err.Error(), "limit of 8 MiB") {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestOnlyPassesDrawOnTheBudget(t *testing.T) {
	m := irtest.Parse(t, irtest.Doubling(3, "call void (...) @use()"))
	lavish := func(*pipeline.Visit) { m.Spend(ir.BaseGrowthLimit) }
	if err := runOn(t, m, "always-inline,always-inline", nil, pipeline.Hooks{Enter: lavish}); err != nil {
		t.Error(err)
	}
}

func TestOrdinaryGrowthIsFarFromTheLimit(t *testing.T) {
	const margin = 20
	for name, text := range map[string]string{
		"a thousand calls": irtest.Doubling(10, "call void (...) @use()"),
		"short loops":      irtest.ShortLoops(30),
		"many functions":   irtest.Functions(50),
	} {
		m := irtest.Parse(t, text)
		m.SetGrowthLimit(m.GrowthLimit() / margin)
		if err := runOn(t, m, "default<O3>", nil); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSROADeclinesAHugeAccess(t *testing.T) {
	for _, huge := range []string{"[1000000000 x i32]", "%t50"} {
		m := irtest.Parse(t, nestedTypes(50)+strings.ReplaceAll("define i8 @f() {\n%a = alloca T\nstore T zeroinitializer, ptr %a\n%e = load i8, ptr %a\nret i8 %e }", "T", huge))
		said := ""
		err := runOn(t, m, "sroa", &passes.Context{OnRemark: func(r passes.Remark) { said += r.Format }})
		if err != nil || !strings.Contains(said, "too many members to split") {
			t.Errorf("%s: got %v and %q", huge, err, said)
		}
	}
}

func TestAFunctionWithAVeryWideIntegerIsSkipped(t *testing.T) {
	m := irtest.Parse(t, `
		define i8193 @wide(i8193 %x) { %y = add i8193 %x, 0  ret i8193 %y }
		define i8192 @narrower(i8192 %x) { %y = add i8192 %x, 0  ret i8192 %y }`)
	said := ""
	err := runOn(t, m, "instsimplify", &passes.Context{OnWarning: func(message string) { said += message }})
	if err != nil || m.Function("wide").NumInstrs() != 2 || m.Function("narrower").NumInstrs() != 1 || !strings.Contains(said, "skip @wide") {
		t.Errorf("got %v and %q", err, said)
	}
}

func TestReplacingEntriesOfATableIsNoGrowth(t *testing.T) {
	const entries = 500
	m := irtest.Parse(t, chained(entries, "@s%[1]d = private unnamed_addr constant i8 1\n")+
		fmt.Sprintf("@table = global [%d x ptr] [ptr null", entries+1)+chained(entries, ", ptr @s%[1]d")+"]")
	m.SetGrowthLimit(1 << 20)
	if err := runOn(t, m, "constmerge", nil); err != nil || len(m.Vars()) != 2 {
		t.Errorf("got %v, and %d variables", err, len(m.Vars()))
	}
}
