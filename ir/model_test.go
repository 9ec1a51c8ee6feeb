package ir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

const threeUses = `define i8 @f(i8 %x, i8 %y) {
  %a = add i8 %x, 1
  %b = add i8 %x, 2
  %c = add i8 %x, %b
  ret i8 %c
}`

func userNames(v ir.Value) (names string) {
	for user := range v.Users() {
		names += user.Name()
	}
	return names
}

func TestUsesAreNewestFirstAndReplacingReversesThem(t *testing.T) {
	f := irtest.Parse(t, threeUses).Function("f")
	x, y := f.Args()[0], f.Args()[1]
	if got := userNames(x); got != "cba" {
		t.Errorf("before: %s", got)
	}
	ir.ReplaceAllUses(x, y)
	if got := userNames(y); got != "abc" || x.HasUses() {
		t.Errorf("after: %s", got)
	}
}

func TestNameCollisionsShareOneCounter(t *testing.T) {
	f := irtest.Parse(t, threeUses).Function("f")
	first := f.Entry().First()
	first.SetName("x")
	first.Next().SetName("y")
	if got := first.Name() + " " + first.Next().Name(); got != "x1 y2" || f.Local("a") != nil {
		t.Errorf("got %s", got)
	}
}

func TestAWalkSurvivesErasingTheNextInstruction(t *testing.T) {
	f := irtest.Parse(t, threeUses).Function("f")
	var visited []string
	for in := range f.Instrs() {
		if visited = append(visited, in.Name()); in.Name() == "a" {
			in.Next().Erase()
			in.Erase()
		}
	}
	if !slices.Equal(visited, []string{"a", "c", ""}) || !ir.IsPoison(f.Entry().First().Operand(1)) {
		t.Errorf("visited %q in\n%s", visited, print.Function(f))
	}
}

func TestOrderHoldsThroughManyInsertionsAtOnePlace(t *testing.T) {
	f := irtest.Parse(t, threeUses).Function("f")
	last := f.Entry().Last()
	for range 100 {
		in := ir.NewUnary(ir.Freeze, f.Args()[0])
		in.InsertBefore(last)
		if !in.Prev().ComesBefore(in) || !in.ComesBefore(last) || last.ComesBefore(in) {
			t.Fatal("out of order")
		}
	}
}

func TestReplacingAGlobalRebuildsTheConstantsThatMentionIt(t *testing.T) {
	m := irtest.Parse(t, `@a = global [2 x i8] zeroinitializer
@b = global [2 x i8] zeroinitializer
@pair = global [2 x ptr] [ptr getelementptr (i8, ptr @a, i64 1), ptr getelementptr (i8, ptr @b, i64 1)]`)
	ir.ReplaceAllUses(m.Global("a"), m.Global("b"))
	m.Global("a").Erase()
	pair := m.Global("pair").(*ir.GlobalVar).Initializer().(*ir.Const)
	if pair.Element(0) != pair.Element(1) || strings.Contains(print.Module(m), "@a") {
		t.Errorf("got\n%s", print.Module(m))
	}
}

func TestSizes(t *testing.T) {
	const x86 = `target datalayout = "e-i64:64-i128:128-f80:128-n8:16:32:64-p1:16:16"`
	for _, c := range []struct {
		layout, typ         string
		store, alloc, align uint64
	}{
		{"", "i1", 1, 1, 1},
		{"", "i64", 8, 8, 4},
		{"", "i33", 5, 8, 4},
		{x86, "i256", 32, 32, 16},
		{x86, "x86_fp80", 10, 16, 16},
		{x86, "<3 x i32>", 12, 16, 16},
		{x86, "<9 x i1>", 2, 2, 2},
		{x86, "{ i8, i64, i8 }", 24, 24, 8},
		{x86, "<{ i8, i64 }>", 9, 9, 1},
		{x86, "[3 x { i16, i8 }]", 12, 12, 2},
		{x86, "ptr addrspace(1)", 2, 2, 2},
	} {
		typ := irtest.Parse(t, c.layout+"\n@g = external global "+c.typ).Global("g").ValueType()
		if typ.StoreSize() != c.store || typ.AllocSize() != c.alloc || typ.Align() != c.align {
			t.Errorf("%s: stores %d, takes %d, aligned to %d", c.typ, typ.StoreSize(), typ.AllocSize(), typ.Align())
		}
	}
}

func TestBadLayoutsNameTheItem(t *testing.T) {
	for _, item := range []string{"q", "i64:7", "i64:64:32", "p:0:8", "p:32:32:32:64", "m:z", "i8:16", "ni:0", "Fx8", "i32"} {
		if _, err := ir.ParseLayout("e-" + item); err == nil || !strings.Contains(err.Error(), `"`+item+`"`) {
			t.Errorf("%s: got %v", item, err)
		}
	}
}

func TestPredicateAlgebra(t *testing.T) {
	for _, c := range [][3]ir.Predicate{
		{ir.EQ, ir.NE, ir.EQ}, {ir.ULT, ir.UGE, ir.UGT}, {ir.SGE, ir.SLT, ir.SLE},
		{ir.FOLT, ir.FUGE, ir.FOGT}, {ir.FUGE, ir.FOLT, ir.FULE}, {ir.FONE, ir.FUEQ, ir.FONE},
	} {
		if p := c[0]; p.Inverse() != c[1] || p.Swapped() != c[2] {
			t.Errorf("%v: inverse %v, swapped %v", p, p.Inverse(), p.Swapped())
		}
	}
}
