package print_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

func read(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// Each file is what opt prints for it, and what we print for it.
func TestFilesRoundTrip(t *testing.T) {
	for _, name := range []string{"globals.ll", "instructions.ll", "debug.ll"} {
		t.Run(name, func(t *testing.T) {
			text := read(t, filepath.Join("testdata", name))
			same(t, irtest.Tool(t, text, "opt-22", "-S"), text)
			m := irtest.Parse(t, text)
			same(t, print.Module(m), text)
		})
	}
}

func TestDoublesAreSpelledAsByOpt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for i := range 3000 {
		digits := 1 + random.IntN([]int{9, 999, 999999, 9999999}[i%4])
		exponent := random.IntN(30) - 15
		if i%3 == 0 {
			exponent = random.IntN(630) - 330
		}
		x, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", digits, exponent), 64)
		fmt.Fprintf(&text, "@d%d = global double 0x%016X\n", i, math.Float64bits(x)|random.Uint64()&(1<<63))
	}
	same(t, print.Module(irtest.Parse(t, text.String())), irtest.Tool(t, text.String(), "opt-22", "-S"))
}

const twoFunctions = `
define i32 @f(i32) {
  %2 = add i32 %0, 1, !note !{i32 1}
  br label %next
next:
  %3 = add i32 %0, 2, !note !{i32 2}
  ret i32 %3
}
define void @g() {
  ret void, !note !{i32 3}
}`

func TestOnlyLocalNumbersFollowChanges(t *testing.T) {
	m := irtest.Parse(t, twoFunctions)
	f, g, p := m.Function("f"), m.Function("g"), print.New(m)
	p.Module()
	second := f.LastBlock().First()
	f.Entry().First().Erase()
	same(t, p.Instr(second), "  %2 = add i32 %0, 2, !note !1")
	second.SetMetadata(m.MDKind("note"), m.Tuple())
	same(t, p.Instr(second), "  %2 = add i32 %0, 2, !note !3")
	same(t, p.Function(g), "define void @g() {\n  ret void, !note !2\n}\n")
	same(t, print.Function(g), "define void @g() {\n  ret void, !note !1\n}\n")
}

func TestLinesAndAnnotations(t *testing.T) {
	m := irtest.Parse(t, twoFunctions)
	f, p := m.Function("f"), print.New(m)
	entry, next := f.Entry(), f.LastBlock()
	p.AtBlockStart = func(b *ir.Block) string { return "; in " + p.Ref(b) + "\n" }
	p.Function(f)
	want := []ir.ID{
		f.ID(), entry.ID(), entry.First().ID(), entry.Last().ID(), 0, next.ID(), next.ID(), next.First().ID(), next.Last().ID(), f.ID(),
	}
	if diff := cmp.Diff(want, p.Lines()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	p.BeforeInstr = func(in *ir.Instr) string { return "; takes " + p.Operand(in.Operand(0)) + "\n" }
	_, body, _ := strings.Cut(p.Block(next), "%1\n")
	same(t, body, "; in %next\n; takes i32 %0\n  %3 = add i32 %0, 2, !note !1\n; takes i32 %3\n  ret i32 %3\n")
}

func TestAnyInvalidInstructionPrints(t *testing.T) {
	m := irtest.Parse(t, twoFunctions)
	i32 := m.Int(32)
	stray := ir.NewBinary(ir.Add, ir.Zero(i32), ir.Zero(m.Int(8)))
	same(t, print.New(m).Instr(stray), "  <badref> = add i32 0, i8 0")
	for op := ir.Ret; op < ir.NumOpcodes; op++ {
		for _, operands := range [][]ir.Value{{}, {nil}, {stray}, {stray, stray}, {stray, stray, stray}} {
			if text := print.New(m).Instr(ir.NewInstr(op, i32, operands...)); !strings.Contains(text, op.String()) {
				t.Errorf("%v prints as %q", op, text)
			}
		}
	}
}

func BenchmarkModule(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "define i32 @f%d(ptr %%p) {\n", i)
		for j := 1; j < 50; j += 2 {
			fmt.Fprintf(&text, "%%%d = load i32, ptr %%p, !note !{i32 %d}\n%%%d = add nsw i32 %%%d, 7\n", j, i+j, j+1, j)
		}
		text.WriteString("ret i32 %50\n}\n")
	}
	m := irtest.Parse(b, text.String())
	for b.Loop() {
		b.SetBytes(int64(len(print.Module(m))))
	}
}
