package parse_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir/parse"
)

func inFunction(body string) string {
	return "define i32 @f(i32 %x, ptr %p, float %y) {\nentry:\n" + body + "\nret i32 0\n}"
}

// faults marks the faulty range of each input with « and », and gives a part of its message or note.
var faults = [][2]string{
	{`«defien» void @f() {}`, "did you mean 'define'?"},
	{`«%a» = add i32 1, 2`, "outside any function"},
	{`@g = global i8 0 «target» triple = "x"`, "must come before"},
	{`target datalayout = «"q"»`, "unknown letter"},
	{`@s = global [1 x i8] c«"»a`, "never closed"},
	{"«\x1b»[0mdeclare void @f()", "colour code"},
	{`«//» a comment`, "starts with ';'"},
	{inFunction("%a = add i32 %x,\n«%b» = add i32 1, 1"), "operand is missing"},
	{inFunction("br «%entry»"), "'label' or 'i1'"},
	{`«/*» open`, "never closed"},
	{`@g = global «i0» 0`, "from 1 to"},
	{`@g = global «int» 0`, "did you mean 'i32'?"},
	{`@g = global ptr«*» null`, "just ptr"},
	{`@g = global «void»* null`, "write ptr"},
	{`@g = global <«0» x i8> poison`, "at least one"},
	{`«%s» = type { i8, [2 x %s] }`, "contains itself"},
	{`@g = external global «%missing»`, "the type %missing is used but never defined"},
	{`@g = global float «0.1»`, "the nearest is 0x3FB99999A0000000"},
	{`@g = global double «1»`, "1.0"},
	{`@g = global i32 «0x10»`, "u0x10"},
	{`@g = global fp128 «1.0»`, "0xL"},
	{`@g = global [2 x i8] «c"abc"»`, "has type [3 x i8], but [2 x i8] is needed"},
	{`@g = global [2 x i8] «[i8 1]»`, "has 2 elements, but this has 1"},
	{`@g = global { i8 } { «i16» 1 }`, "must have type i8"},
	{`@g = global i8 «mul» (i8 1, i8 2)`, "instruction of its own"},
	{`@g = global i8 0 «@g» = global i8 1`, "@g is already defined"},
	{`@g = «private hidden» global i8 0`, "cannot also be hidden"},
	{`@g = global i8 0, comdat(«$c»)`, "the comdat $c"},
	{`@g = global ptr «@h» @h = addrspace(1) global i8 0`, "ptr addrspace(1)"},
	{`@g = global ptr blockaddress(@f, «%b») declare void @f()`, "the block %b"},
	{`@g = global ptr dso_local_equivalent «@g»`, "needs a function"},
	{`@g = global ptr «@llvm.trap»`, "can only be called"},
	{`declare «internal» void @f()`, "without a body"},
	{`declare void @f(«void»)`, "written ()"},
	{`declare void @f(i8 %a, i8 «%a»)`, "%a is already defined"},
	{`declare void @f(i8 «nounwind»)`, "does not belong on a parameter"},
	{`declare void @f() memory(argmem: read, «none»)`, "must come first"},
	{`declare void @f(i8 range(i8 0, «256»))`, "does not fit in 8 bits"},
	{`declare void @f() «{» ret void }`, "'define'"},
	{`define void @f() { ret void«»`, "'}' to end the function"},
	{`define void @f() { «%0» = add i8 1, 1 ret void }`, "%0 is already taken by the entry block"},
	{inFunction("%a = «addd» i32 1, 2"), "did you mean 'add'?"},
	{inFunction("%a = «5»"), "no plain assignment"},
	{inFunction("%a = add «%x», 1"), "i32 %x"},
	{inFunction("%a = add i32 %x, «i32» 1"), "not repeated"},
	{inFunction("%a = add i32 «x», 1"), "did you mean '%x'?"},
	{inFunction("%a = add «float %y», %y"), "did you mean 'fadd'?"},
	{inFunction("%a = add i64 «%x», 1"), "%x has type i32, but i64 is needed"},
	{inFunction("%a = add i64 «%b», 1\n%b = add i8 1, 1"), "%b has type i8"},
	{inFunction("%a = add «exact» i32 1, 1"), "not allowed"},
	{inFunction("%sum = add i32 «%summ», %other"), "did you mean '%sum'? also undefined: %other"},
	{inFunction("«%x» = add i32 1, 1"), "SSA"},
	{inFunction("«%a» = store i32 1, ptr %p"), "gives no value"},
	{inFunction("%a = icmp «lt» i32 1, 2"), "slt"},
	{inFunction("%a = zext «i32 %x to i8»"), "'trunc' can"},
	{inFunction("%a = load i32* «%p»"), "load i32, ptr %p"},
	{inFunction("%a = load i32, «i32 %x»"), "must be a pointer"},
	{inFunction("%a = load i32, ptr %p, align «3»"), "power of two"},
	{inFunction("%a = load atomic i32, ptr %p «release», align 4"), "cannot have the ordering"},
	{inFunction("%a = getelementptr i32, ptr %p, i32 0, «i32 1»"), "has no parts"},
	{inFunction("%a = getelementptr { i8 }, ptr %p, i32 0, «i64 0»"), "i32 constant below 1"},
	{inFunction("%a = extractvalue { i8 } poison, «1»"), "no member 1"},
	{inFunction("%a = shufflevector <1 x i8> poison, <1 x i8> poison, «<1 x i32> <i32 2>»"), "below 2"},
	{inFunction("%a = «select» fast i1 true, i32 1, i32 2"), "fast-math"},
	{inFunction("%a = add i32 1, 1\n«next:»"), "no terminator"},
	{inFunction("br label «%exit»"), "the block %exit is used but never defined"},
	{inFunction("br label «%x»"), "a block is needed"},
	{inFunction("br «i32 %x», label %entry, label %entry"), "must have type i1"},
	{inFunction("ret «void»"), "returns i32"},
	{inFunction("switch i32 %x, label %entry [ i32 1, label %entry «i32 1», label %entry ]"), "already has this case"},
	{inFunction("call void «@printf»()"), "the global @printf"},
	{inFunction("call «void (i32)» %p()"), "takes 1 arguments"},
	{inFunction("call void «@llvm.nonsense»()"), "not an intrinsic"},
	{inFunction("call void «@llvm.ctpop»()"), "cannot be called with these types"},
	{inFunction(`call void «asm» "", "r"()`), "one input for each argument"},
	{inFunction("%a = add i32 %x, %x\nret i32 %a\nuselistorder i32 %x, «{ 2, 1, 0 }»"), "has 2 uses"},
	{`!n = !{«!3»}`, "the metadata !3"},
	{`!0 = !{} «!0» = !{}`, "already defined"},
	{`!0 = !DILocation(«lin:» 1)`, "did you mean 'line'?"},
	{`!0 = «!DILocation»(line: 1)`, "needs the field scope"},
	{`!0 = !DILocation(column: «65536», scope: !0)`, "between 0 and 65535"},
	{`!0 = !DIGlobalVariable(name: «""»)`, "cannot be empty"},
	{`!0 = !DIBasicType(tag: «DW_TAG_none»)`, "a known value"},
}

func TestFaults(t *testing.T) {
	for _, fault := range faults {
		before, rest, _ := strings.Cut(fault[0], "«")
		marked, after, _ := strings.Cut(rest, "»")
		text := before + marked + after
		_, err := parse.Module("a.ll", text, parse.Options{})
		var got *diag.Error
		switch {
		case !errors.As(err, &got):
			t.Errorf("%s\nis accepted", text)
		case got.Start != len(before) || got.End != len(before+marked) || !strings.Contains(got.Message+"\n"+got.Note, fault[1]):
			t.Errorf("want %q at %q, got\n%s", fault[1], marked, got.Render("a.ll", text))
		}
		if _, accepted := opt(t, text); accepted {
			t.Errorf("opt accepts\n%s", text)
		}
	}
}

func TestNestingIsCapped(t *testing.T) {
	const levels = 100_000
	for _, text := range []string{
		"@g = external global " + strings.Repeat("[1 x ", levels),
		"@g = global i8 " + strings.Repeat("add (i8 ", levels),
		"@g = external global void " + strings.Repeat("(ptr byval(void ", levels),
		"@g = external global i8" + strings.Repeat("()*", levels) + strings.Repeat("(i8", levels),
		"!0 = " + strings.Repeat("!{", levels),
		"!0 = " + strings.Repeat("!DILocation(scope: ", levels),
	} {
		if _, err := parse.Module("a.ll", text, parse.Options{}); err == nil || !strings.Contains(err.Error(), "200 levels") {
			t.Errorf("%.40s...: got %v", text, err)
		}
	}
}

func TestWidthsHaveLimits(t *testing.T) {
	for text, want := range map[string]string{
		"@g = external global i8388609": "8388608 bits",
		"define void @f(<2 x i8> %v) {\n  %s = shufflevector <2 x i8> %v, <2 x i8> %v, <65537 x i32> zeroinitializer\n  ret void\n}": "65536 elements",
	} {
		if _, err := parse.Module("a.ll", text, parse.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAliasesCannotBlowUp(t *testing.T) {
	for body, want := range map[string]string{"[1 x %N]": "200 levels", "[1 x { %N, %N }]": "parts"} {
		text := "%0 = type i8\n"
		for i := range 300 {
			text += "%" + strconv.Itoa(i+1) + " = type " + strings.ReplaceAll(body, "N", strconv.Itoa(i)) + "\n"
		}
		if _, err := parse.Module("a.ll", text, parse.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", body, err)
		}
	}
}
