package alias_test

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/parse"
)

const declarations = `
@g = global i32 0
@h = global [8 x i32] zeroinitializer
@constant = constant i32 1
declare void @keep(ptr)
declare void @borrow(ptr captures(none))
declare void @look(ptr readonly) memory(argmem: read)
declare ptr @source()
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = !{!21}
`

// analyze wraps statements, parted by semicolons, in a function.
func analyze(t *testing.T, body string) (*ir.Function, *alias.Analysis) {
	t.Helper()
	const header = "define void @f(ptr %p, ptr %q, ptr noalias %own, i64 %i, i64 %j, i32 %k, i1 %c) {\nentry:\n"
	m, err := parse.Module("test", header+strings.ReplaceAll(body, ";", "\n")+"\nret void }"+declarations, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	f := m.Function("f")
	return f, alias.New(f, dom.New(f))
}

func locationOf(f *ir.Function, load string) alias.Location {
	return alias.Of(ir.AsInstr(f.Local(load)))
}

func TestAlias(t *testing.T) {
	const both = ";%x = load i32, ptr %a; %y = load i32, ptr %b"
	const loop = "br label %loop; loop:; %n = phi i64 [0, %entry], [%next, %loop];"
	const again = "; %next = add i64 %n, 1; br i1 %c, label %loop, label %exit; exit:"
	for _, c := range []struct {
		name, body   string
		want, across alias.Result
	}{
		{"arguments", "%x = load i32, ptr %p; %y = load i32, ptr %q", alias.May, alias.May},
		{"noalias argument", "%x = load i32, ptr %p; %y = load i32, ptr %own", alias.No, alias.No},
		{"too big for the global", "%x = load i64, ptr %p; %y = load i32, ptr @g", alias.No, alias.No},
		{"private alloca", "%a = alloca i32; call void @borrow(ptr %a); %b = call ptr @source()" + both, alias.No, alias.No},
		{"escaped alloca", "%a = alloca i32; call void @keep(ptr %a); %b = call ptr @source()" + both, alias.May, alias.May},
		{"equal offsets", "%a = getelementptr i8, ptr %p, i64 4; %b = getelementptr i32, ptr %p, i64 1" + both, alias.Must, alias.Must},
		{"overlapping", "%a = getelementptr i8, ptr %p, i64 4; %b = getelementptr i8, ptr %p, i64 7" + both, alias.Partial, alias.Partial},
		{"adjacent", "%a = getelementptr i8, ptr %p, i64 4; %b = getelementptr i8, ptr %p, i64 8" + both, alias.No, alias.No},
		{"fields of any elements", "%a = getelementptr {i32, i32}, ptr %p, i64 %i, i32 0; %b = getelementptr {i32, i32}, ptr %p, i64 %j, i32 1" + both, alias.No, alias.No},
		{"a stride of 12 may wrap", "%a = getelementptr [3 x i32], ptr %p, i64 %i, i32 0; %b = getelementptr [3 x i32], ptr %p, i64 %j, i32 1" + both, alias.May, alias.May},
		{"unless it is inbounds", "%a = getelementptr inbounds [3 x i32], ptr %p, i64 %i, i32 0; %b = getelementptr inbounds [3 x i32], ptr %p, i64 %j, i32 1" + both, alias.No, alias.No},
		{"small index", "%low = and i64 %i, 3; %a = getelementptr i32, ptr %p, i64 %low; %b = getelementptr i32, ptr %p, i64 4" + both, alias.No, alias.No},
		{"index that reaches", "%low = and i64 %i, 4; %a = getelementptr i32, ptr %p, i64 %low; %b = getelementptr i32, ptr %p, i64 4" + both, alias.May, alias.May},
		{"narrow index that may wrap", "%k1 = add i32 %k, 1; %a = getelementptr i32, ptr %p, i32 %k1; %e = getelementptr i32, ptr %p, i32 %k; %b = getelementptr i32, ptr %e, i64 1" + both, alias.May, alias.May},
		{"narrow index that cannot", "%k1 = add nsw i32 %k, 1; %a = getelementptr i32, ptr %p, i32 %k1; %e = getelementptr i32, ptr %p, i32 %k; %b = getelementptr i32, ptr %e, i64 1" + both, alias.Must, alias.Must},
		{"opposite selects", "%a = select i1 %c, ptr @g, ptr @h; %b = select i1 %c, ptr @h, ptr @g" + both, alias.No, alias.No},
		{"neighbours in a loop", loop + "%a = getelementptr i32, ptr %p, i64 %n; %b = getelementptr i32, ptr %a, i64 1" + both + again, alias.No, alias.May},
		{"phis that swap", loop + "%a = phi ptr [@g, %entry], [%b, %loop]; %b = phi ptr [@h, %entry], [%a, %loop]" + both + again, alias.No, alias.May},
		{"a phi that trails by one", loop + "%a = phi ptr [%own, %entry], [%ahead, %loop]; %b = getelementptr i32, ptr %p, i64 %n; %ahead = getelementptr i32, ptr %b, i64 1" + both + again, alias.May, alias.May},
		{"a walking pointer", loop + "%a = phi ptr [%own, %entry], [%step, %loop]; %step = getelementptr i8, ptr %a, i64 4; %b = getelementptr i8, ptr %p, i64 4" + both + again, alias.No, alias.No},
		{"int and float", "%x = load i32, ptr %p, !tbaa !11; %y = load float, ptr %q, !tbaa !12", alias.No, alias.No},
		{"int and char", "%x = load i32, ptr %p, !tbaa !13; %y = load i8, ptr %q, !tbaa !10", alias.May, alias.May},
		{"two fields", "%x = load i32, ptr %p, !tbaa !13; %y = load i32, ptr %q, !tbaa !14", alias.No, alias.No},
		{"a field and its type", "%x = load i32, ptr %p, !tbaa !14; %y = load i32, ptr %q, !tbaa !11", alias.May, alias.May},
		{"scopes", "%x = load i32, ptr %p, !alias.scope !22; %y = load i32, ptr %q, !noalias !22", alias.No, alias.No},
		{"scopes of one iteration", loop + "call void @llvm.experimental.noalias.scope.decl(metadata !22); %x = load i32, ptr %p, !alias.scope !22; %y = load i32, ptr %q, !noalias !22" + again, alias.No, alias.May},
	} {
		t.Run(c.name, func(t *testing.T) {
			f, aa := analyze(t, c.body)
			x, y := locationOf(f, "x"), locationOf(f, "y")
			if got, swapped := aa.Alias(x, y), aa.Alias(y, x); got != c.want || swapped != c.want {
				t.Errorf("got %v and, swapped, %v; want %v", got, swapped, c.want)
			}
			if got := aa.AcrossIterations().Alias(x, y); got != c.across {
				t.Errorf("across iterations: got %v, want %v", got, c.across)
			}
		})
	}
}

// Each case is the instructions before a load %x. The last of them is asked about.
func TestModRef(t *testing.T) {
	for _, c := range []struct {
		body string
		want ir.ModRef
	}{
		{"%a = alloca i32; call ptr @source(); %x = load i32, ptr %a; call void @keep(ptr %a)", ir.NoModRef},
		{"%a = alloca i32; call void @keep(ptr %a); call ptr @source(); %x = load i32, ptr %a", ir.ModAndRef},
		{"%a = alloca i32; call void @keep(ptr %a); tail call ptr @source(); %x = load i32, ptr %a", ir.NoModRef},
		{"%a = alloca i32; br label %l; l:; call ptr @source(); %x = load i32, ptr %a; call void @keep(ptr %a); br label %l; exit:", ir.ModAndRef},
		{"call void @look(ptr %p); %x = load i32, ptr %q", ir.Ref},
		{"call void @look(ptr %p); %x = load i32, ptr %own", ir.NoModRef},
		{"call ptr @source(); %x = load i32, ptr @constant", ir.NoModRef},
		{"call void @llvm.memcpy.p0.p0.i64(ptr %own, ptr %p, i64 4, i1 false); %x = load i32, ptr %own", ir.Mod},
		{"store atomic i32 0, ptr %own release, align 4; %x = load i32, ptr %p", ir.ModAndRef},
	} {
		f, aa := analyze(t, c.body)
		if got := aa.WithEscapeOrder(nil).ModRef(ir.AsInstr(f.Local("x")).Prev(), locationOf(f, "x")); got != c.want {
			t.Errorf("%s: got %v, want %v", c.body, got, c.want)
		}
	}
}

func TestAnswersFollowChanges(t *testing.T) {
	f, aa := analyze(t, "%a = getelementptr i8, ptr %p, i64 4; %x = load i32, ptr %a; %y = load i32, ptr %p")
	before := aa.Alias(locationOf(f, "x"), locationOf(f, "y"))
	gep := ir.AsInstr(f.Local("a"))
	gep.SetOperand(1, ir.ConstInt(gep.Operand(1).Type(), 2))
	if distance, ok := aa.Distance(locationOf(f, "x"), locationOf(f, "y")); before != alias.No || !ok || distance != -2 {
		t.Errorf("got %v, then the distance %d, %v; want NoAlias, then -2", before, distance, ok)
	}
}

func TestCommonTBAA(t *testing.T) {
	f, _ := analyze(t, `%char = load i8, ptr %p, !tbaa !10; %int = load i32, ptr %p, !tbaa !11; %float = load float, ptr %p, !tbaa !12
		%first = load i32, ptr %p, !tbaa !13; %second = load i32, ptr %p, !tbaa !14`)
	tag := func(load string) *ir.MDNode { return locationOf(f, load).Tags.TBAA }
	for _, c := range [][3]string{{"int", "float", "char"}, {"first", "second", "int"}, {"second", "int", "int"}, {"first", "first", "first"}} {
		if alias.CommonTBAA(tag(c[0]), tag(c[1])) != tag(c[2]) {
			t.Errorf("%s and %s do not merge into %s", c[0], c[1], c[2])
		}
	}
}

func TestAvailableValue(t *testing.T) {
	for body, want := range map[string]string{
		"store i32 7, ptr %p; store i32 8, ptr %own":                   "7",
		"store i32 7, ptr %p; store i32 8, ptr %q":                     "unknown",
		"store i32 8, ptr %own":                                        "clear",
		"store i64 4294967301, ptr %p":                                 "5",
		"call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)": "16843009",
		"call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 3, i1 false)": "unknown",
	} {
		f, aa := analyze(t, body+"; %x = load i32, ptr %p")
		got, found := "unknown", aa.AvailableValue(ir.AsInstr(f.Local("x")), alias.ScanLimit)
		if n, ok := ir.AsInt(found.Value); ok {
			got = n.String()
		} else if found.Clear {
			got = "clear"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}
