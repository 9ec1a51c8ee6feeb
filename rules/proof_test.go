package rules

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

func admit(t *testing.T, rewrites string) (*Table, Verdict) {
	t.Helper()
	table, verdicts, err := new(Judge).Admit(t.Context(), "rule test: A test.\n"+rewrites, nil)
	if err != nil {
		t.Fatal(err)
	}
	return table, verdicts[0]
}

func TestRulesThatAreWrongOnlyWhenWideAreRefuted(t *testing.T) {
	for text, want := range map[string]string{
		"icmp eq (and %x, 255), 65 => icmp eq %x, 65":                         "i9 %x = -191 gives false, was true",
		"icmp eq (mul %x, 2), 20 => icmp eq %x, 10":                           "i6 %x = -22 gives false, was true",
		"icmp eq (mul %x, 12345), 81985529216486895 => false":                 "gives false, was true",
		"icmp eq (xor %x, 1234567), 7654321 => false if nonneg(%x)":           "gives false, was true",
		"icmp eq (mul %x:i128, 3), 1000000 => false":                          "i128 %x",
		"add %x:i32, 77777 => add nsw[nonneg(%x)] %x, 77777":                  "gives poison",
		"and (freeze %x:i32), 1 => and %x, 1":                                 "%x = poison",
		"icmp eq (add (xor %x, %y), C), 99999 => false if C == 1 && once(%x)": "gives false, was true",
	} {
		if _, v := admit(t, text); v.Fault == nil || !strings.Contains(v.Fault.Message, want) {
			t.Errorf("%s: got %+v, want %q", text, v, want)
		}
	}
}

func TestAVerdictSaysWhatIsProved(t *testing.T) {
	const all = "proved at i8, i16, i32 and i64"
	for text, want := range map[string]string{
		"sub (add %x, %y), %y => %x":                      all,
		"icmp slt %x, 8 => icmp sle %x, 7":                "proved at i5, i8, i16, i32 and i64",
		"icmp sle %x, 7 => icmp slt %x, 8":                "proved at i5, i8, i16, i32 and i64",
		"and %x:i8, 255 => %x":                            "proved at i8",
		"and %x, 255 => %x if width(%x) == 8":             "proved at i8",
		"mul %x, C => shl %x, log2(C) if pow2(C)":         all + ", for a sample of its constants and flags",
		"ashr %x, %y => lshr %x, %y if nonneg(%x)":        all,
		"add %x, %y => add nuw[uadd_fits(%x, %y)] %x, %y": all,
		"land %a, %b => and %a, %b if notpoison(%b)":      "proved at i1",
		"select %c, %x, %x => %x":                         all + "; only tested on floats",
		"mul %x, 2 => add %x, %x if notundef(%x)":         all + ", but not for undef",
		"fneg (fneg %x) => %x":                            "tested, not proved",
		"udiv (mul nuw %x:i64, %y), %y => %x":             "tested, not proved",
		"abs (abs %x, %f), %f => abs %x, false":           all,
	} {
		if _, v := admit(t, text); v.Fault != nil || v.Checked != want {
			t.Errorf("%s: got %+v, want %q", text, v, want)
		}
	}
}

func TestATrustedTableMustBeRightAtEveryWidth(t *testing.T) {
	table := mustParse(t, "icmp slt %x, 8 => icmp sle %x, 7")
	if faults, _ := table.Check(t.Context()); len(faults) != 0 {
		t.Error(faults)
	}
	if faults, _ := table.Trusted().Check(t.Context()); len(faults) != 1 {
		t.Error(faults)
	}
}

func TestEachApplicationIsChecked(t *testing.T) {
	const (
		below8  = "icmp slt %x, 8 => icmp sle %x, 7"
		planted = "add %x, K => sub %x, (K == 1234567 ? K : -K)"
	)
	for _, c := range []struct{ rule, instrs, refusal string }{
		{below8, "icmp slt i8 %x, 8", ""},
		{below8, "%t = trunc i8 %x to i4; icmp slt i4 %t, -8", "i4 %x"},
		{"and %x:i8, 255 => %x", "and i8 %x, -1", ""},
		{planted, "%w = zext i8 %x to i40; add i40 %w, 1234566", ""},
		{planted, "%w = zext i8 %x to i40; add i40 %w, 1234567", "i40 K = 1234567"},
		{planted, "%w = zext <2 x i8> %v to <2 x i32>; add <2 x i32> %w, <i32 1, i32 1234567>", "i32 K = 1234567"},
		{"lshr %x, 64 => poison if width(%x) != 100 && width(%x) < 65 || width(%x) == 128", "%w = zext i8 %x to i128; lshr i128 %w, 64", "gives poison"},
		{"fmul %x, C => %x if C == 1.0 || C == 7.0", "fmul float %f, 7.0", "float C = 7"},
		{"fmul %x, C => %x if C == 1.0 || C == 7.0", "fmul nnan float %f, 1.0", ""},
		{"select %c, %x, %x => %x", "select i1 %c, ptr %p, ptr %p", ""},
	} {
		table, verdict := admit(t, c.rule)
		in, refusal := lastOf(t, c.instrs), ""
		place := func(fresh *ir.Instr) ir.Value { return fresh }
		result, _ := table.ApplyOrRefuse(OperationOf(in), facts.Query{}.At(in), place, func(_ *Rule, why string) { refusal = why })
		if verdict.Fault != nil || (result != nil) != (c.refusal == "") || !strings.Contains(refusal, c.refusal) {
			t.Errorf("%s on %s: got %v, %q and %v", c.rule, c.instrs, result, refusal, verdict.Fault)
		}
	}
}

func TestEqualApplicationsAreCheckedOnce(t *testing.T) {
	table, _ := admit(t, "mul %x, C => shl %x, log2(C) if pow2(C)")
	for _, instrs := range []string{"mul i8 %x, 4", "mul i8 %y, 4", "mul <2 x i8> %v, splat (i8 4)", "mul i8 %x, 8"} {
		applied(table, lastOf(t, instrs))
	}
	if len(table.applied.faults) != 2 {
		t.Error(table.applied.faults)
	}
}

// On constant wires a circuit is its value, so no solver is needed.
func TestTheCircuitOfEachFactIsItsMeaning(t *testing.T) {
	cx := ir.NewModule("").Context
	for name, meaning := range factCircuitsByName() {
		fact := functions()[name]
		for _, width := range []int{1, 3} {
			_ = circuit.Build(func(c *circuit.Circuit) {
				a := wiredArguments{Circuit: c, arguments: arguments{typ: cx.Int(width)}}
				var dimensions []dimension
				for i, param := range fact.params {
					set := func(k int) {
						a.n[i], a.states[i].poison = apint.New(width, uint64(k/2)), k%2 == 1
						a.x[i], a.poison[i] = circuit.Constant(a.n[i]), circuit.Bool(k%2 == 1)
					}
					switch param {
					case 'n':
						dimensions = append(dimensions, dimension{size: 7, set: func(k int) { a.n[i] = numberOf(int64(k - 1)) }})
					case 'p':
						dimensions = append(dimensions, dimension{size: 10, set: func(k int) { a.n[i] = numberOf(int64(ir.EQ) + int64(k)) }})
					default:
						dimensions = append(dimensions, dimension{size: 2 << width, set: set})
					}
				}
				if !everyChoice(dimensions, func() bool { return meaning(a) == circuit.Bool(fact.holds(a.arguments)) }) {
					t.Errorf("%s differs on %v", name, a.n)
				}
			})
		}
	}
}
