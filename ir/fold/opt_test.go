package fold_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
)

const globals = `
@a = global [4 x i32] zeroinitializer, align 16
@b = global i64 0
@weak = extern_weak global i8
@mixed = constant {i8, i32, [3 x i16], ptr, double, <2 x float>} {i8 1, i32 -2, [3 x i16] [i16 3, i16 4, i16 -5], ptr @b, double 0.1, <2 x float> <float 1.0, float -2.5>}
@text = constant [12 x i8] c"hello world\00"
@zeros = constant [4 x i64] zeroinitializer
`

// generator writes instructions with random constant operands.
type generator struct {
	*rand.Rand
	undef bool // whether operands may be undef, poison or expressions
}

func (g generator) pick(words string) string {
	all := strings.Split(words, "|")
	return all[g.IntN(len(all))]
}

var examples = map[string]string{
	"i1":       "0|1",
	"i8":       "0|1|2|3|7|8|-1|-2|127|-128|100",
	"i32":      "0|1|5|31|32|-1|-7|2147483647|-2147483648|16777217",
	"i64":      "0|1|3|15|64|-1|-16|9223372036854775807|-9223372036854775808|81985529216486895",
	"i128":     "0|1|65|-1|-3|18446744073709551616|-170141183460469231731687303715884105728|1234567890123456789012345678901",
	"half":     "0xH0000|0xH8000|0xH3C00|0xHC100|0xH0001|0xH7BFF|0xH7C00|0xH7E00|0xH3555",
	"float":    "0.0|-0.0|1.0|-2.5|0.5|3.0|16777216.0|0x36A0000000000000|0x47EFFFFFE0000000|0xFFF0000000000000|0x7FF8000000000000|0xFFF4000000000000",
	"double":   "0.0|-0.0|1.0|-1.5|0.1|2.0|10.0|255.9|1.0e300|0x1|0x7FF0000000000000|0x7FF8000000000001",
	"x86_fp80": "0xK00000000000000000000|0xK3FFF8000000000000000|0xKC000C90FDAA22168C235|0xK00000000000000000001|0xK7FFF8000000000000000|0xK7FFFC000000000000000",
	"fp128":    "0xL00000000000000008000000000000000|0xL00000000000000003FFF000000000000|0xL55555555555555554003555555555555|0xL00000000000000007FFF000000000000",
	"ptr":      "null|@a|@b|@weak|getelementptr inbounds (i8, ptr @a, i64 4)|getelementptr (i32, ptr @a, i64 9)|inttoptr (i64 8 to ptr)",
}

func (g generator) value(t string) string {
	switch roll := g.IntN(12); {
	case g.undef && roll == 0:
		return g.pick("undef|undef|poison")
	case g.undef && roll < 4 && t == "i64":
		return "ptrtoint (ptr " + g.pick("@a|@b|getelementptr (i8, ptr @a, i64 6)") + " to i64)"
	}
	var lanes int
	var element string
	if _, err := fmt.Sscanf(strings.TrimSuffix(t, ">"), "<%d x %s", &lanes, &element); err != nil {
		return g.pick(examples[t])
	}
	values := make([]string, lanes)
	for i := range values {
		values[i] = g.typed(element)
	}
	return "<" + strings.Join(values, ", ") + ">"
}

func (g generator) typed(t string) string { return t + " " + g.value(t) }

const (
	ints   = "i1|i8|i32|i64|i128|<2 x i8>"
	floats = "half|float|double|x86_fp80|fp128|<2 x float>"
)

func boolsLike(t string) string {
	if strings.HasPrefix(t, "<") {
		return "<2 x i1>"
	}
	return "i1"
}

// instruction returns the type and the text of a random instruction.
func (g generator) instruction() (string, string) {
	i, f := g.pick(ints), g.pick(floats)
	binary := func(op, t string) string { return op + " " + g.typed(t) + ", " + g.value(t) }
	call := func(result, name string, args ...string) (string, string) {
		return result, "call " + result + " @llvm." + name + "(" + strings.Join(args, ", ") + ")"
	}
	switch g.IntN(16) {
	case 0, 1:
		return i, binary(g.pick("add|sub|mul|udiv|sdiv|urem|srem|shl|lshr|ashr|and|or|xor"), i)
	case 2:
		return f, binary(g.pick("fadd|fsub|fmul|fdiv|frem"), f)
	case 3:
		t := g.pick(ints + "|ptr|ptr")
		return boolsLike(t), binary("icmp "+g.pick("eq|ne|ult|uge|ugt|slt|sle"), t)
	case 4:
		return boolsLike(f), binary("fcmp "+g.pick("oeq|one|olt|oge|ord|uno|ueq|ule"), f)
	case 5, 6:
		cast := strings.Split(g.pick("trunc,i64,i8|zext,i8,i128|sext,<2 x i8>,<2 x i32>|fptrunc,double,half|fptrunc,fp128,float|"+
			"fpext,float,x86_fp80|fptoui,double,i8|fptosi,float,i32|fptosi,x86_fp80,i64|uitofp,i128,float|sitofp,i64,double|sitofp,i32,half|"+
			"ptrtoint,ptr,i64|ptrtoint,ptr,i32|inttoptr,i64,ptr|bitcast,i64,double|bitcast,<2 x float>,i64|bitcast,i32,<4 x i8>|"+
			"bitcast,<2 x i32>,<4 x i16>|bitcast,<4 x i8>,<2 x half>|bitcast,<8 x i1>,i8"), ",")
		return cast[2], cast[0] + " " + g.typed(cast[1]) + " to " + cast[2]
	case 7:
		return i, "select " + g.typed(boolsLike(i)) + ", " + g.typed(i) + ", " + g.typed(i)
	case 8:
		return "ptr", fmt.Sprintf("getelementptr %s [2 x i16], %s, i64 %s, i8 %s", g.pick("|inbounds|nuw"), g.typed("ptr"), g.pick("0|1|-1|5"), g.pick("0|1|-3"))
	case 9:
		t := g.pick("i8|i32|i64|float|double|ptr|<2 x i8>")
		return t, fmt.Sprintf("load %s, ptr getelementptr (i8, ptr %s, i64 %d)", t, g.pick("@mixed|@mixed|@text|@zeros"), g.IntN(24)*(1+g.IntN(2)))
	case 10:
		return call(i, g.pick("smin|smax|umin|umax|sadd.sat|uadd.sat|ssub.sat|usub.sat"), g.typed(i), g.typed(i))
	case 11:
		switch g.IntN(4) {
		case 0:
			return call(i, g.pick("abs|ctlz|cttz"), g.typed(i), "i1 "+g.pick("0|1"))
		case 1:
			return call(i, g.pick("ctpop|bitreverse"), g.typed(i))
		case 2:
			return call(i, g.pick("fshl|fshr"), g.typed(i), g.typed(i), g.typed(i))
		}
		return call("{"+i+", "+boolsLike(i)+"}", g.pick("s|u")+g.pick("add|sub|mul")+".with.overflow", g.typed(i), g.typed(i))
	case 12:
		return call(f, g.pick("fabs|floor|ceil|trunc|round|roundeven|rint|sqrt|exp|exp2|log|log2|log10|sin|cos"), g.typed(f))
	case 13:
		return call(f, g.pick("minnum|maxnum|minimum|maximum|minimumnum|copysign|pow"), g.typed(f), g.typed(f))
	case 14:
		return call("i8", "vector.reduce."+g.pick("add|mul|and|xor|smax|umin"), g.typed("<4 x i8>"))
	}
	switch g.IntN(3) {
	case 0:
		return "i8", "extractelement " + g.typed("<4 x i8>") + ", " + g.typed("i8")
	case 1:
		return "<4 x i8>", "insertelement " + g.typed("<4 x i8>") + ", " + g.typed("i8") + ", " + g.typed("i8")
	}
	return "<2 x i8>", "shufflevector " + g.typed("<2 x i8>") + ", " + g.typed("<2 x i8>") + ", <2 x i32> <i32 " + g.pick("0|3|poison") + ", i32 " + g.pick("0|1|2") + ">"
}

func mustParse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := parse.Module("test.ll", text, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// againstOpt folds each instruction, and has opt simplify it. It fails where the two give different
// constants, and returns the instructions that only opt folds.
func againstOpt(t *testing.T, layout string, g generator, count int) (missed []string) {
	source := fmt.Sprintf("target datalayout = %q\n%s", layout, globals)
	instructions := make([]string, count)
	for i := range instructions {
		var result string
		result, instructions[i] = g.instruction()
		source += fmt.Sprintf("define %s @f%d() {\n  %%r = %s\n  ret %[1]s %%r\n}\n", result, i, instructions[i])
	}
	opt := exec.Command("opt-22", "-S", "-passes=instsimplify")
	opt.Stdin = strings.NewReader(source)
	output, err := opt.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// In one module with opt's answers, equal constants are the same object.
	answers := regexp.MustCompile(`(?s)define [^@]*@f.*?\n}\n`).FindAllString(string(output), -1)
	m := mustParse(t, source+strings.ReplaceAll(strings.Join(answers, ""), "@f", "@answer"))
	for i, text := range instructions {
		got := fold.Evaluate(m.Function(fmt.Sprint("f", i)).Entry().First())
		want, optFolds := m.Function(fmt.Sprint("answer", i)).Entry().Terminator().Operand(0).(ir.Constant)
		switch {
		case optFolds && got == nil:
			missed = append(missed, text)
		case optFolds && got != fold.Constant(want):
			t.Errorf("%s\nfolds to %s, but opt gives\n%s", text, print.New(m).Operand(got), answers[i])
		}
	}
	return missed
}

func TestFoldsAsOptDoes(t *testing.T) {
	const count = 2500
	for _, layout := range []string{"e", "E"} {
		for _, undef := range []bool{false, true} {
			missed := againstOpt(t, layout, generator{rand.New(rand.NewPCG(uint64(layout[0]), 1)), undef}, count)
			// Some results of the math library are left to run time on purpose, and opt's pass also does algebra.
			if len(missed) > count/100 {
				t.Errorf("only opt folds these:\n%s", strings.Join(missed, "\n"))
			}
		}
	}
}
