package debuginfo_test

import (
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
	"github.com/optplay/optplay/ir/print"
)

const source = `
define void @f(i32 %x) !dbg !2 {
entry:
  br label %loop, !dbg !4
loop:
    #dbg_value(i32 %x, !5, !DIExpression(DW_OP_plus_uconst, 4096, DW_OP_LLVM_fragment, 8, 16), !4)
  br label %loop, !llvm.loop !6
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = distinct !DISubprogram(name: "f", unit: !0)
!3 = distinct !DILexicalBlock(scope: !2)
!4 = !DILocation(line: 7, column: 2, scope: !3)
!5 = !DILocalVariable(scope: !3, type: !DIDerivedType(tag: DW_TAG_typedef, baseType: !DIBasicType(size: 32)))
!6 = distinct !{!6, !4, !{!"llvm.loop.mustprogress"}}
`

func TestReadingAndBuilding(t *testing.T) {
	f := irtest.Parse(t, source).Function("f")
	loc, record := f.Entry().First().Loc(), f.LastBlock().First().Records()[0].Spec()
	scope := debuginfo.Node(loc, "scope")
	if name := debuginfo.Text(debuginfo.Subprogram(loc), "name"); name != "f" {
		t.Errorf("the location is in %q", name)
	}
	if debuginfo.With(debuginfo.NewLocation(1, 2, scope, nil), "line", ir.MDInt(7)) != loc {
		t.Error("a location that is built is not the one that was parsed")
	}
	if debuginfo.Outermost(debuginfo.NewLocation(1, 1, scope, loc)) != loc {
		t.Error("Outermost does not follow inlinedAt")
	}
	if offset, size, ok := debuginfo.Fragment(record.Expr); offset != 8 || size != 16 || !ok {
		t.Errorf("the fragment is %d, %d, %v", offset, size, ok)
	}
	if bits, _ := debuginfo.VariableBits(record.Variable); bits != 32 {
		t.Errorf("the variable has %d bits", bits)
	}
	scope.SetOperand(0, scope)
	if debuginfo.Subprogram(loc) != nil {
		t.Error("a scope that is its own parent has a subprogram")
	}
}

// The source states no version, so opt strips it.
func TestStripIsAsOpt(t *testing.T) {
	m := irtest.Parse(t, source)
	if !debuginfo.Strip(m) || debuginfo.Strip(m) {
		t.Error("Strip should report a change the first time, and only then")
	}
	if got, want := print.Module(m), irtest.Tool(t, source, "opt-22", "-S"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
