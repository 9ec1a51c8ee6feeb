package ir

import (
	"slices"
	"testing"

	"github.com/optplay/optplay/ir/intrinsic"
)

func TestIntrinsicDeclaration(t *testing.T) {
	m := NewModule("test")
	ptr, i64 := m.Pointer(0), m.Int(64)
	memcpy := m.Intrinsic(intrinsic.Memcpy, ptr, m.Pointer(1), i64)
	if memcpy.Name() != "llvm.memcpy.p0.p1.i64" || memcpy != m.Intrinsic(intrinsic.Memcpy, ptr, m.Pointer(1), i64) {
		t.Errorf("declared %s, or declared it twice", memcpy.Name())
	}
	attrs := memcpy.Attrs()
	if attrs.Fn.Memory() != NoMemory.With(ArgMemory, ModAndRef) || !attrs.Param(3).Has(AttrImmArg) || attrs.Param(0).Captures() != (CaptureInfo{}) {
		t.Errorf("memcpy has attributes %v", attrs.Fn.All())
	}
	bounds, _ := m.Intrinsic(intrinsic.UCmp, m.Int(8), i64).Attrs().Ret.Get(AttrRange)
	if bounds.Bounds[0].Width() != 8 || bounds.Bounds[0].Int64() != -1 || bounds.Bounds[1].Int64() != 2 {
		t.Errorf("ucmp has range %v", bounds.Bounds)
	}
	first, second := m.Intrinsic(intrinsic.SSACopy, m.NewStruct("")), m.Intrinsic(intrinsic.SSACopy, m.NewStruct(""))
	if first.Name() != "llvm.ssa.copy.s_s.0" || second.Name() != "llvm.ssa.copy.s_s.1" {
		t.Errorf("numbered structs give %s and %s", first.Name(), second.Name())
	}
}

func TestMatchIntrinsic(t *testing.T) {
	m := NewModule("test")
	spec, lanes := intrinsic.SAddWithOverflow.Spec(), VectorOf(4, m.Int(32), true)
	good := m.IntrinsicType(spec, []*Type{lanes})
	if good.Result().Member(1) != VectorOf(4, m.Int(1), true) {
		t.Error("the overflow bits do not follow the lanes")
	}
	if types, _, fits := MatchIntrinsic(spec, good); !fits || !slices.Equal(types, []*Type{lanes}) {
		t.Error("a signature does not match its own instance")
	}
	for i, bad := range []*Type{
		FunctionOf(good.Result(), []*Type{lanes, m.Int(32)}, false),
		FunctionOf(good.Result(), []*Type{lanes}, false),
		FunctionOf(good.Result(), good.Params(), true),
		FunctionOf(lanes, good.Params(), false),
	} {
		if _, resultFits, fits := MatchIntrinsic(spec, bad); fits || resultFits != (bad.Result() == good.Result()) {
			t.Errorf("wrong signature %d: %v, %v", i, resultFits, fits)
		}
	}
}
