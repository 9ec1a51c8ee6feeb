package verify_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
)

func mustParse(t *testing.T, text string) *ir.Module {
	m, err := parse.Module("<stdin>", text, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func wantFault(t *testing.T, err error, message string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("got %v, want %q", err, message)
	}
}

// Each module in the file follows a line with "; " and a part of its message. opt rejects them too.
func TestInvalidModules(t *testing.T) {
	file, err := os.ReadFile("testdata/invalid.txt")
	if err != nil {
		t.Fatal(err)
	}
	for entry := range strings.SplitSeq(strings.TrimPrefix(string(file), "; "), "\n; ") {
		message, text, _ := strings.Cut(entry, "\n")
		t.Run(message, func(t *testing.T) {
			_, err := verify.Input(mustParse(t, text))
			wantFault(t, err, message)
			if _, err := irtest.TryTool(time.Minute, text, "opt-22", "-disable-output"); err == nil {
				t.Error("opt accepts it")
			}
		})
	}
}

func TestFaultQuotesItsCulprit(t *testing.T) {
	const text = "define i8 @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret i8 %a\n}"
	fault := verify.Module(mustParse(t, text)).(*diag.Error)
	wantFault(t, fault, "the definition of %b does not dominate this use, in @f: %a = add i8 %b, 1")
	if line, _ := diag.Position(text, fault.Start); line != 2 {
		t.Errorf("the fault is on line %d", line)
	}
}

const valid = `
declare void @callee(i32)
define i32 @other(i32 %y) {
  ret i32 %y
}
define i32 @f(i32 %x, ptr %p) {
entry:
  %sum = add i32 %x, 1
  br label %exit
exit:
  %phi = phi i32 [ %sum, %entry ]
  ret i32 %phi
}`

// These are mistakes that a pass can make but that the parser would never let through.
func TestMistakesOfPasses(t *testing.T) {
	var (
		m        *ir.Module
		f        *ir.Function
		sum, phi *ir.Instr
	)
	add := func(in *ir.Instr) { in.InsertAfter(sum) }
	mistakes := map[string]func(){
		"should have type i32, not i8":       func() { sum.SetOperand(1, ir.Zero(m.Int(8))) },
		"an operand or a type is missing":    func() { sum.SetOperand(1, nil) },
		"%y belongs to @other":               func() { sum.SetOperand(1, m.Function("other").Args()[0]) },
		"%sum is in no function":             func() { sum.Remove(); sum.SetOperand(0, ir.Zero(sum.Type())) },
		"%sum has been erased":               func() { sum.Erase(); phi.SetOperand(0, sum) },
		"an instruction that is in no":       func() { sum.Clone() },
		"%entry does not end with a":         func() { sum.Next().Erase() },
		"a terminator must be last":          func() { add(ir.NewUnreachable(m.Context)) },
		"the target of an edge must be":      func() { sum.Next().SetOperand(0, sum) },
		"%exit has been erased":              func() { f.LastBlock().Erase() },
		"lacks an entry for an edge from":    func() { phi.RemoveIncoming(0) },
		"takes 1 arguments, not 0":           func() { add(ir.NewCall(m.Function("callee"))) },
		"zext cannot turn i32 into i32":      func() { add(ir.NewCast(ir.ZExt, sum, sum.Type())) },
		"works only on floats":               func() { add(ir.NewBinary(ir.FAdd, sum, sum)) },
		"an address must be a pointer":       func() { add(ir.NewStore(f.Args()[1], sum, 4)) },
		"an alignment must be a power":       func() { add(ir.NewLoad(sum.Type(), f.Args()[1], 0)) },
		"the indices do not fit i32":         func() { add(ir.NewGEP(sum.Type(), f.Args()[1], sum, sum)) },
		"%sum should have type i1":           func() { add(ir.NewSelect(sum, sum, sum)) },
		"a constant comes from another":      func() { sum.SetOperand(1, ir.Zero(ir.NewModule("").Int(32))) },
		"@loose is not in this module":       func() { add(ir.NewLoad(sum.Type(), m.NewGlobalVar("loose", sum.Type(), 0), 4)) },
		"a source location must be a !DILoc": func() { sum.SetLoc(m.Tuple()) },
	}
	for message, mistake := range mistakes {
		m = irtest.Parse(t, valid)
		f = m.Function("f")
		sum, phi = f.Entry().First(), f.LastBlock().First()
		mistake()
		wantFault(t, verify.Function(f), message)
		wantFault(t, verify.Module(m), message)
	}
}

func TestAnyShapeIsSurvived(t *testing.T) {
	for op := ir.Ret; op < ir.NumOpcodes; op++ {
		for count := range 4 {
			m := irtest.Parse(t, valid)
			f := m.Function("f")
			// Only va_arg, which has no rules, is valid with a label for its result and functions for its operands.
			operands := []ir.Value{f, f, f}[:count]
			ir.NewInstr(op, m.Basic(ir.LabelType), operands...).InsertAfter(f.Entry().First())
			if verify.Function(f) == nil && op != ir.VAArg {
				t.Errorf("%v of %d operands is accepted", op, count)
			}
		}
	}
}

func TestInputDropsBrokenDebugInfo(t *testing.T) {
	const text = `
define void @f() !dbg !2 {
  ret void, !dbg !DILocation(scope: !3)
}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = distinct !DISubprogram(name: "f", unit: !0)
!3 = distinct !DISubprogram(name: "g", unit: !0)
!4 = !{i32 2, !"Debug Info Version", i32 3}`
	m := mustParse(t, text)
	wantFault(t, verify.Module(m), "belongs to another function")
	if warning, err := verify.Input(m); err != nil || !strings.HasPrefix(warning, "ignoring invalid debug info") {
		t.Errorf("got warning %q and error %v", warning, err)
	}
	if got, want := print.Module(m), irtest.Tool(t, text, "opt-22", "-S"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
