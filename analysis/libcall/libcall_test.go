package libcall_test

import (
	"testing"

	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
)

const calls = `
declare i64 @strlen(ptr)
declare i32 @strchr(ptr, i32)
declare float @sqrtf(float)
declare i32 @printf(ptr, ...)
declare ptr @_Znam(i64) nobuiltin
declare void @_ZdaPvm(ptr, i64)
declare ptr @calloc(i64, i64) allockind("alloc,zeroed") allocsize(0, 1) "alloc-family"="malloc"
declare ptr @realloc(ptr allocptr, i64) allockind("realloc") allocsize(1) "alloc-family"="malloc"
define internal i32 @puts(ptr %s) {
  ret i32 0
}
define void @f(ptr %p) "no-builtin-printf" {
  %plain = call i64 @strlen(ptr %p)
  %float = call float @sqrtf(float 1.0)
  %refused = call i64 @strlen(ptr %p) nobuiltin
  %mistyped = call i32 @strchr(ptr %p, i32 0)
  %forbidden = call i32 (ptr, ...) @printf(ptr %p)
  %own = call i32 @puts(ptr %p)
  %direct = call ptr @_Znam(i64 8)
  %new = call ptr @_Znam(i64 8) builtin
  %zeroed = call ptr @calloc(i64 3, i64 4)
  %huge = call ptr @calloc(i64 -1, i64 4)
  %resized = call ptr @realloc(ptr %zeroed, i64 20)
  call void @_ZdaPvm(ptr %new, i64 8)
  ret void
}`

func TestName(t *testing.T) {
	f := irtest.Parse(t, calls).Function("f")
	for call, want := range map[string]string{
		"plain": "strlen", "float": "sqrtf", "new": "_Znam", "refused": "", "mistyped": "", "forbidden": "", "own": "", "direct": "",
	} {
		if got := libcall.Name(ir.AsInstr(f.Local(call))); got != want {
			t.Errorf("%%%s calls %q, want %q", call, got, want)
		}
	}
}

func TestAResultHasTheTypeOfItsArgument(t *testing.T) {
	m := irtest.Parse(t, `
		declare fp128 @fabsl(x86_fp80)
		declare fp128 @ceill(fp128)
		declare ptr @memcpy(ptr addrspace(1), ptr, i64)
		declare ptr addrspace(1) @memmove(ptr addrspace(1), ptr, i64)`)
	for name, want := range map[string]string{"fabsl": "", "ceill": "ceill", "memcpy": "", "memmove": "memmove"} {
		if got := libcall.FunctionName(m.Function(name)); got != want {
			t.Errorf("@%s is the library's %q, want %q", name, got, want)
		}
	}
}

func TestDeclareUsesTheTargetsTypes(t *testing.T) {
	for triple, want := range map[string][2]uint64{"x86_64-pc-linux-gnu": {64, 80}, "arm64-apple-macosx15": {64, 64}, "riscv32": {32, 128}} {
		f := irtest.Parse(t, `target triple = "`+triple+`" define void @f() { ret void }`).Function("f")
		long, longDouble := libcall.Declare(f, "labs").ResultType(), libcall.Declare(f, "sqrtl").ResultType()
		if got := [2]uint64{long.SizeInBits(), longDouble.SizeInBits()}; got != want {
			t.Errorf("%s: long and long double have %v bits, want %v", triple, got, want)
		}
	}
}

func TestDeclare(t *testing.T) {
	f := irtest.Parse(t, calls).Function("f")
	for name, want := range map[string]bool{"strlen": true, "memchr": true, "strchr": false, "printf": false, "puts": false, "sqrtl": false} {
		if got := libcall.Declare(f, name); (got != nil) != want || want && libcall.FunctionName(got) != name {
			t.Errorf("declaring %s: got a function: %v, want %v", name, got != nil, want)
		}
	}
}

func TestAllocations(t *testing.T) {
	f := irtest.Parse(t, calls).Function("f")
	byte8 := f.Type().Context().Int(8)
	for name, want := range map[string]struct {
		removable bool
		size      uint64
		initial   ir.Constant
	}{
		"direct":  {},
		"new":     {true, 8, ir.Undef(byte8)},
		"zeroed":  {true, 12, ir.Zero(byte8)},
		"huge":    {true, 0, ir.Zero(byte8)},
		"resized": {false, 20, nil},
	} {
		call, got := ir.AsInstr(f.Local(name)), want
		got.removable = libcall.IsRemovableAllocation(call)
		got.size, _ = libcall.ObjectSize(call, libcall.Exact)
		if got.initial = libcall.InitialValue(call, byte8); got != want {
			t.Errorf("%%%s: got %+v, want %+v", name, got, want)
		}
	}
	allocation, release := ir.AsInstr(f.Local("new")), f.Entry().Terminator().Prev()
	if libcall.Freed(release) != ir.Value(allocation) || libcall.Family(release) != libcall.Family(allocation) {
		t.Error("delete[] does not free what new[] gave")
	}
	if libcall.Freed(ir.AsInstr(f.Local("resized"))) != nil {
		t.Error("realloc must resize its argument, not only free it")
	}
}
