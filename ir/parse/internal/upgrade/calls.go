// Intrinsics whose signatures have changed, so that each call is written anew.

package upgrade

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// rewriter replaces one call of an old intrinsic.
type rewriter func(call *ir.Instr)

// rewriterFor returns nil unless f has an old signature. It declares the intrinsic that takes f's place.
func rewriterFor(f *ir.Function) rewriter {
	m, params := f.Module(), f.ValueType().Params()
	no, null := m.Bool(false), ir.Zero(m.Pointer(0))
	switch id, n := f.Intrinsic(), len(params); {
	case id == intrinsic.CoroEnd && n == 2:
		return endingCoroutine(f)
	case f.ValueType().IsVariadic():
	case IsDebugIntrinsic(f.Name()):
		return toRecord
	case f.Name() == "llvm.stackprotectorcheck":
		return (*ir.Instr).Erase
	case strings.HasPrefix(f.Name(), "llvm.arm.neon.vclz.") && n == 1:
		return appending(f, intrinsic.Ctlz, no)
	case (id == intrinsic.Ctlz || id == intrinsic.Cttz) && n == 1, id == intrinsic.ObjectSize && n == 3:
		return appending(f, id, no)
	case id == intrinsic.ObjectSize && n == 2:
		return appending(f, id, no, no)
	case (id == intrinsic.VarAnnotation || id == intrinsic.PtrAnnotation) && n == 4:
		return appending(f, id, null)
	case (id == intrinsic.Memcpy || id == intrinsic.Memmove) && n == 5:
		return movingAlignment(f, 3, 0, 1)
	case id == intrinsic.Memset && n == 5:
		return movingAlignment(f, 3, 0)
	case (id == intrinsic.MaskedLoad || id == intrinsic.MaskedGather) && n == 4:
		return movingAlignment(f, 1, 0)
	case (id == intrinsic.MaskedStore || id == intrinsic.MaskedScatter) && n == 4:
		return movingAlignment(f, 2, 1)
	case (id == intrinsic.LifetimeStart || id == intrinsic.LifetimeEnd) && n == 2 && params[1].IsPointer():
		return droppingSize(f)
	case isOldSplice(f.Name()) && n == 3:
		return splicing(f)
	case f.ResultType().IsIdentified() || f.ResultType().IsPacked():
		return returningLiteralStruct(f)
	case strings.HasPrefix(f.Name(), x86Prefix):
		return generalizingX86(f)
	}
	return nil
}

// successor declares f's intrinsic with other parameters, or returns nil if it cannot have those.
func successor(f *ir.Function, params []*ir.Type) *ir.Function {
	return declareAs(f.Module(), f.Intrinsic().Spec(), f.ResultType(), params)
}

// declareAs returns nil if the intrinsic cannot have this signature.
func declareAs(m *ir.Module, spec intrinsic.Spec, result *ir.Type, params []*ir.Type) *ir.Function {
	types, _, fits := ir.MatchIntrinsic(spec, ir.FunctionOf(result, params, false))
	if !fits {
		return nil
	}
	return declare(m, spec, types)
}

// appending passes constants for the parameters that have been added at the end.
func appending(f *ir.Function, id intrinsic.ID, extra ...ir.Value) rewriter {
	fresh := declareAs(f.Module(), id.Spec(), f.ResultType(), paramsWith(f, extra))
	if fresh == nil {
		return nil
	}
	return func(call *ir.Instr) { replace(call, ir.NewCall(fresh, append(call.Args(), extra...)...)) }
}

func paramsWith(f *ir.Function, extra []ir.Value) []*ir.Type {
	params := slices.Clone(f.ValueType().Params())
	for _, v := range extra {
		params = append(params, v.Type())
	}
	return params
}

func replace(old, fresh *ir.Instr) {
	fresh.SetPos(old.Pos())
	old.ReplaceWithNew(fresh)
}

// movingAlignment turns the argument at an index into an align attribute on the given pointers.
func movingAlignment(f *ir.Function, index int, pointers ...int) rewriter {
	fresh := successor(f, slices.Delete(slices.Clone(f.ValueType().Params()), index, index+1))
	if fresh == nil {
		return nil
	}
	return func(old *ir.Instr) {
		align, isNumber := ir.AsInt(old.Operand(index))
		if !isNumber || bits.OnesCount64(align.Uint64()) > 1 {
			return
		}
		call := ir.NewCall(fresh, slices.Delete(old.Args(), index, index+1)...)
		var attrs ir.Attrs
		bytes := align.Uint64()
		if call.IsMemIntrinsic() {
			attrs = old.Attrs()
			attrs.Params = []*ir.AttrSet{attrs.Param(0), attrs.Param(1), attrs.Param(2), attrs.Param(4)}
		} else {
			call.AddFlags(old.Flags() &^ ir.FastMath).CopyMetadata(old)
			bytes = cmp.Or(bytes, laneType(call).Align())
		}
		for _, i := range pointers {
			if set := attrs.Param(i).Without(ir.AttrAlign); bytes == 0 {
				attrs = attrs.WithParam(i, set)
			} else {
				attrs = attrs.WithParam(i, set.With(ir.Attr{Kind: ir.AttrAlign, Int: bytes}))
			}
		}
		call.SetAttrs(attrs)
		replace(old, call)
	}
}

// laneType is the type of one element of a masked access.
func laneType(call *ir.Instr) *ir.Type {
	if call.Type().IsVoid() {
		return call.Operand(0).Type().Scalar()
	}
	return call.Type().Scalar()
}

// droppingSize upgrades lifetime markers, which now take an alloca and nothing else.
func droppingSize(f *ir.Function) rewriter {
	m, size := f.Module(), f.ValueType().Params()[:1]
	if !f.ResultType().IsVoid() {
		return nil
	}
	// opt leaves this senseless declaration behind, so outputs that are to compare equal need it too.
	if stray, _ := ir.IntrinsicName(f.Intrinsic().Name(), size); m.Global(stray) == nil {
		m.Add(m.NewFunction(stray, ir.FunctionOf(m.Void(), size, false), 0))
	}
	return func(old *ir.Instr) {
		if alloca := ir.AsOp(ir.StripPointerCasts(old.Operand(1)), ir.Alloca); alloca != nil {
			replace(old, ir.NewCall(successor(f, []*ir.Type{alloca.Type()}), alloca))
		} else {
			old.Erase()
		}
	}
}

// replaceUnnamed is replace for the upgrades in which LLVM lets the name go.
func replaceUnnamed(old, fresh *ir.Instr) {
	old.SetName("")
	replace(old, fresh)
}

// endingCoroutine upgrades the llvm.coro.end that had no token. Its result is gone, so must be unused.
func endingCoroutine(f *ir.Function) rewriter {
	m := f.Module()
	none := ir.Zero(m.Basic(ir.TokenType))
	fresh := declareAs(m, intrinsic.CoroEnd.Spec(), m.Void(), paramsWith(f, []ir.Value{none}))
	if fresh == nil {
		return nil
	}
	return func(old *ir.Instr) {
		if !old.HasUses() {
			replace(old, ir.NewCall(fresh, old.Operand(0), old.Operand(1), none))
		}
	}
}

func isOldSplice(name string) bool {
	isOld := strings.HasPrefix(name, "llvm.vector.splice") || strings.HasPrefix(name, "llvm.experimental.vector.splice")
	return isOld && intrinsic.Lookup(name) == intrinsic.None
}

// splicing upgrades the splice whose direction was the sign of its offset.
func splicing(f *ir.Function) rewriter {
	return func(old *ir.Instr) {
		offset, isNumber := ir.AsInt(old.Operand(2))
		if !isNumber {
			return
		}
		id := intrinsic.VectorSpliceLeft
		if offset.IsNegative() {
			id, offset = intrinsic.VectorSpliceRight, offset.Neg()
		}
		if fresh := declareAs(f.Module(), id.Spec(), f.ResultType(), f.ValueType().Params()); fresh != nil {
			replaceUnnamed(old, ir.NewCall(fresh, old.Operand(0), old.Operand(1), ir.ConstAP(old.Operand(2).Type(), offset)))
		}
	}
}

// returningLiteralStruct upgrades an intrinsic that is declared to return a named struct: the new one
// returns a literal struct, which is copied into the named one field by field.
func returningLiteralStruct(f *ir.Function) rewriter {
	m, named := f.Module(), f.ResultType()
	spec, known := intrinsic.Find(f.Name())
	if !known {
		return nil
	}
	if _, _, fits := ir.MatchIntrinsic(spec, f.ValueType()); fits {
		return nil
	}
	fresh := declareAs(m, spec, m.Struct(named.Fields(), false), f.ValueType().Params())
	if fresh == nil {
		return nil
	}
	return func(old *ir.Instr) {
		insert := func(in *ir.Instr) *ir.Instr {
			in.SetLoc(old.Loc())
			in.SetPos(old.Pos())
			in.InsertBefore(old)
			return in
		}
		call := insert(ir.NewCall(fresh, old.Args()...))
		call.SetAttrs(old.Attrs())
		var result ir.Value = ir.Poison(named)
		for i := range named.Fields() {
			result = insert(ir.NewInsertValue(result, insert(ir.NewExtractValue(call, i)), i))
		}
		old.ReplaceWith(result)
	}
}
