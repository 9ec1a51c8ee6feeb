package facts_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
)

// checkByName asks a question at each instruction of @f whose name starts with "yes" or "no".
func checkByName(t *testing.T, text string, ask func(facts.Query, *ir.Instr) bool) {
	t.Helper()
	f := irtest.Parse(t, text).Function("f")
	q := facts.Query{Dom: dom.New(f)}
	q.Branches = true
	for in := range f.Instrs() {
		if want := strings.HasPrefix(in.Name(), "yes"); (want || strings.HasPrefix(in.Name(), "no")) && ask(q.At(in), in) != want {
			t.Errorf("%%%s: got %v", in.Name(), !want)
		}
	}
}

func TestSafeToSpeculate(t *testing.T) {
	checkByName(t, `
@weak = extern_weak global i32
declare i32 @pure() memory(none) nounwind willreturn
define void @f(ptr dereferenceable(8) align 4 %p, ptr dereferenceable_or_null(4) align 4 %maybe, i32 %x) {
  %second = getelementptr i8, ptr %p, i64 4
  %third = getelementptr i8, ptr %p, i64 8
  %before = getelementptr i8, ptr %p, i64 -4
  %yes.inside = load i32, ptr %second, align 4
  %no.past = load i32, ptr %third, align 4
  %no.before = load i32, ptr %before, align 4
  %no.misaligned = load i64, ptr %p, align 8
  %no.volatile = load volatile i32, ptr %p, align 4
  %no.null = load i32, ptr %maybe, align 4
  %yes.accessed = load i32, ptr %maybe, align 4
  %no.weak = load i32, ptr @weak, align 4
  %yes.divide = sdiv i32 %x, 3
  %no.overflow = sdiv i32 %x, -1
  %no.zero = udiv i32 3, %x
  %no.call = call i32 @pure()
  %yes.intrinsic = call i32 @llvm.ctpop.i32(i32 %x)
  ret void
}`, facts.Query.SafeToSpeculate)
}

func TestSafeToLoad(t *testing.T) {
	checkByName(t, `
declare void @may_free()
define void @f(ptr %p) {
  %no.first = load i16, ptr %p, align 2
  %yes.again = load i8, ptr %p, align 1
  %no.wider = load i32, ptr %p, align 2
  call void @may_free()
  %no.freed = load i8, ptr %p, align 1
  ret void
}`, func(q facts.Query, load *ir.Instr) bool {
		return q.SafeToLoad(load.Address(), load.Type(), load.Align())
	})
}

func TestNonZeroDependsOnThePlace(t *testing.T) {
	checkByName(t, `
declare void @may_exit()
define void @f(i8 %x, i8 %y) {
entry:
  %no.early = freeze i8 %x
  call void @may_exit()
  %no.own.test = icmp ne i8 %x, 0
  call void @llvm.assume(i1 %no.own.test)
  %yes.assumed = freeze i8 %x
  %big = icmp ugt i8 %y, 5
  br i1 %big, label %then, label %join
then:
  %yes.tested = freeze i8 %y
  br label %join
join:
  %no.joined = freeze i8 %y
  ret void
}`, func(q facts.Query, in *ir.Instr) bool { return q.IsNonZero(in.Operand(0)) })
}

func TestNotUndefOrPoison(t *testing.T) {
	checkByName(t, `
define void @f(i8 noundef %x, i8 %any, ptr %p) {
  %yes.sum = add i8 %x, 1
  %no.promise = add nsw i8 %x, 1
  %no.shift = shl i8 1, %x
  %no.operand = add i8 %any, 1
  %no.load = load i8, ptr %p
  %no.lane = insertelement <2 x i8> <i8 0, i8 undef>, i8 %x, i32 0
  %yes.frozen = freeze i8 %any
  %yes.address = load ptr, ptr %p
  store i8 0, ptr %yes.address
  ret void
}`, func(q facts.Query, in *ir.Instr) bool { return q.NotUndefOrPoison(in) })
}

func TestPointers(t *testing.T) {
	f := irtest.Parse(t, `
define void @f(i1 %c, i64 %i, ptr %p) {
  %a = alloca [64 x i8], align 16
  %b = getelementptr i8, ptr %a, i64 12
  %d = getelementptr inbounds i32, ptr %b, i64 -1
  %e = getelementptr i32, ptr %d, i64 %i
  %s = select i1 %c, ptr %e, ptr %p
  ret void
dead:
  %self = getelementptr i8, ptr %self, i64 0
  br label %dead
}`).Function("f")
	a, d := f.Local("a"), f.Local("d")
	if base, offset := facts.StripOffsets(d, false); base != a || offset != 8 {
		t.Errorf("%%d is %%%s + %d, want %%a + 8", base.Name(), offset)
	}
	if base, offset := facts.StripOffsets(d, true); base != f.Local("b") || offset != -4 {
		t.Errorf("in bounds, %%d is %%%s + %d, want %%b - 4", base.Name(), offset)
	}
	if objects := facts.UnderlyingObjects(f.Local("s")); !slices.Equal(objects, []ir.Value{f.Local("p"), a}) {
		t.Errorf("%%s points into %d objects, want %%p and %%a", len(objects))
	}
	for name, want := range map[string]uint64{"a": 16, "d": 8, "e": 4, "s": 1, "self": 1} {
		if got := (facts.Query{}).Alignment(f.Local(name)); got != want {
			t.Errorf("%%%s is aligned to %d, want %d", name, got, want)
		}
	}
}

func TestLanes(t *testing.T) {
	checkByName(t, `
define void @f(i8 %x) {
  %v = insertelement <2 x i8> <i8 1, i8 0>, i8 %x, i32 1
  %swapped = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %yes.first = extractelement <2 x i8> %v, i32 0
  %no.second = extractelement <2 x i8> %v, i32 1
  %no.any = extractelement <2 x i8> %v, i8 %x
  %yes.moved = extractelement <2 x i8> %swapped, i32 1
  %no.moved = extractelement <2 x i8> %swapped, i32 0
  %yes.all = or <2 x i8> %v, <i8 2, i8 3>
  %no.one = or <2 x i8> %v, <i8 2, i8 0>
  ret void
}`, func(q facts.Query, in *ir.Instr) bool { return q.IsNonZero(in) })
}
