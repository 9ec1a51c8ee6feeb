package rules

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
)

// lastOf parses instructions that are set apart by semicolons, and returns the last.
func lastOf(t testing.TB, instrs string) *ir.Instr {
	t.Helper()
	m, err := parse.Module("test", "define void @f(i8 %x, i8 %y, i1 %c, <2 x i8> %v, <2 x i1> %m, ptr %p, ptr %q, float %f) {\n"+
		strings.ReplaceAll(instrs, ";", "\n")+"\nret void\n}", parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m.Function("f").Entry().Terminator().Prev()
}

// applied gives the instructions that a table creates, or else the value that it returns.
func applied(table *Table, in *ir.Instr) string {
	var made []*ir.Instr
	v, _ := table.Apply(OperationOf(in), facts.Query{}.At(in), func(fresh *ir.Instr) ir.Value {
		fresh.InsertBefore(in)
		made = append(made, fresh.Named("n"))
		return fresh
	})
	if v == nil {
		return "no match"
	}
	if made == nil {
		made = append(made, ir.NewUnary(ir.Freeze, v).Named("is"))
		made[0].InsertBefore(in)
	}
	var lines []string
	for line := range strings.Lines(print.Function(in.Function())) {
		if text := strings.TrimSpace(line); strings.HasPrefix(text, "%n") || strings.HasPrefix(text, "%is") {
			lines = append(lines, strings.TrimPrefix(text, "%is = freeze "))
		}
	}
	return strings.Join(lines, "; ")
}

func TestApply(t *testing.T) {
	const shift = "mul %x, K => shl nsw[%root, K != SMIN] %x, log2(K) if pow2(K)"
	for _, c := range []struct{ name, rule, instrs, want string }{
		{"commutes inside", "sub (add %x, %y), %y => %x", "%a = add i8 %y, %x; sub i8 %a, %y", "i8 %x"},
		{"backtracks for the guard", "or %x, %y => %x if negative(%x)", "%a = or i8 %x, -128; or i8 %y, %a", "i8 %a"},
		{"ordered", "add ordered C, %x => %x", "add i8 %x, 0", "no match"},
		{"swaps a predicate", "icmp P %x, C => icmp inverse(P) %x, C", "icmp ult i8 3, %x", "%n = icmp ule i8 %x, 3"},
		{"predicate set", "icmp eq|ne %x, %x => true", "icmp ult i8 %x, %x", "no match"},
		{"required flag", "add nsw %x, 1 => %x", "add nuw i8 %x, 1", "no match"},
		{"one use", "sub (add once %x, %y), _ => %x", "%a = add i8 %x, %y; sub i8 %a, %a", "no match"},
		{"carries a flag", shift, "mul nsw i8 %x, 4", "%n = shl nsw i8 %x, 2"},
		{"drops a flag", shift, "mul nsw i8 %x, -128", "%n = shl i8 %x, 7"},
		{"splat", shift, "mul <2 x i8> %v, splat (i8 4)", "%n = shl <2 x i8> %v, splat (i8 2)"},
		{"lanes", shift, "mul nsw <2 x i8> %v, <i8 4, i8 -128>", "%n = shl <2 x i8> %v, <i8 2, i8 7>"},
		{"poison lane", shift, "mul <2 x i8> %v, <i8 4, i8 poison>", "%n = shl <2 x i8> %v, <i8 2, i8 poison>"},
		{"one bad lane", shift, "mul <2 x i8> %v, <i8 4, i8 3>", "no match"},
		{"undef lane", "mul %x, 0 => 0", "mul <2 x i8> %v, <i8 0, i8 undef>", "no match"},
		{"poison lane that would show", "select _, -1, %a=(not %x) => %a", "%a = xor <2 x i8> %v, <i8 -1, i8 poison>; select i1 %c, <2 x i8> splat (i8 -1), <2 x i8> %a", "no match"},
		{"scalar condition", "select %c, 1, 0 => zext %c", "select i1 %c, <2 x i8> splat (i8 1), <2 x i8> zeroinitializer", "no match"},
		{"vector condition", "select %c, 1, 0 => zext %c", "select <2 x i1> %m, <2 x i8> splat (i8 1), <2 x i8> zeroinitializer", "%n = zext <2 x i1> %m to <2 x i8>"},
		{"types must agree", "trunc (zext %x) => %x", "%a = zext i8 %x to i32; trunc i32 %a to i16", "no match"},
		{"resize", "trunc (zext %x) => zresize %x", "%a = zext i8 %x to i32; trunc i32 %a to i4", "%n = trunc i8 %x to i4"},
		{"literal too wide", "add %x, 256 => %x", "add i8 %x, 0", "no match"},
		{"expression", "and (or _, C), ~C => 0", "%a = or i8 %x, 3; and i8 %a, -4", "i8 0"},
		{"null", "icmp uge _, 0 => true", "icmp uge ptr %p, null", "i1 true"},
		{"provenance", "select (icmp eq %x, %y), %x, %y => %y", "%a = icmp eq ptr %p, %q; select i1 %a, ptr %p, ptr %q", "no match"},
		{"intrinsic", "sub 0, %x => abs %x, false", "sub <2 x i8> zeroinitializer, %v", "%n = call <2 x i8> @llvm.abs.v2i8(<2 x i8> %v, i1 false)"},
		{"folds constants", "add %x, %y => sub %x, (neg %y)", "add i8 %x, 3", "%n = sub i8 %x, -3"},
		{"float", "fdiv %x, C => fmul flags[%root] %x, 1.0 / C", "fdiv nnan float %f, 4.0", "%n = fmul nnan float %f, 2.500000e-01"},
		{"no value", "add %x, C => add %x, 1 /u C", "add i8 %x, 0", "no match"},
	} {
		if got := applied(mustParse(t, c.rule).Trusted(), lastOf(t, c.instrs)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestFailedMatchDoesNotAllocate(t *testing.T) {
	o := OperationOf(lastOf(t, "%a = add i8 %x, 3; %b = xor i8 %y, 5; udiv i8 %a, %b"))
	table := mustParse(t, "udiv (add %x, C1), (xor %y, C2) => %x if C1 + C2 == 0\nudiv %x, (xor %x, _) => %x")
	if n := testing.AllocsPerRun(10, func() { table.Apply(o, facts.Query{}, nil) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestABuiltInTableReadsOnlyTheRulesThatMayMatch(t *testing.T) {
	table := load("combine", combineIndex)
	var users sync.WaitGroup
	for range 2 {
		in := lastOf(t, "mul i8 %x, 4")
		users.Go(func() {
			if got, want := applied(table, in), "%n = shl i8 %x, 2"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	users.Wait()
	if read := slices.DeleteFunc(table.passages, func(p *passage) bool { return p.rule == nil }); len(read) > 5 {
		t.Errorf("%d rules were read", len(read))
	}
}

func TestAnIndexOfOtherRulesIsNotUsed(t *testing.T) {
	if got, want := applied(load("simplify", combineIndex), lastOf(t, "sub i8 %x, %x")), "0"; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
