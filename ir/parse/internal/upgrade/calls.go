// Intrinsics whose signatures have changed, so that each call is written anew.

package upgrade

import (
	"math/bits"
	"slices"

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
	case f.ValueType().IsVariadic():
	case IsDebugIntrinsic(f.Name()):
		return toRecord
	case f.Name() == "llvm.stackprotectorcheck":
		return (*ir.Instr).Erase
	case (id == intrinsic.Ctlz || id == intrinsic.Cttz) && n == 1, id == intrinsic.ObjectSize && n == 3:
		return appending(f, no)
	case id == intrinsic.ObjectSize && n == 2:
		return appending(f, no, no)
	case (id == intrinsic.VarAnnotation || id == intrinsic.PtrAnnotation) && n == 4:
		return appending(f, null)
	case id == intrinsic.CoroEnd && n == 2:
		return appending(f, ir.Zero(m.Basic(ir.TokenType)))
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
	}
	return nil
}

// successor declares f's intrinsic with other parameters, or returns nil if it cannot have those.
func successor(f *ir.Function, params []*ir.Type) *ir.Function {
	spec := f.Intrinsic().Spec()
	types, _, fits := ir.MatchIntrinsic(spec, ir.FunctionOf(f.ResultType(), params, false))
	if !fits {
		return nil
	}
	return declare(f.Module(), spec, types)
}

// appending passes constants for the parameters that have been added at the end.
func appending(f *ir.Function, extra ...ir.Value) rewriter {
	params := slices.Clone(f.ValueType().Params())
	for _, v := range extra {
		params = append(params, v.Type())
	}
	fresh := successor(f, params)
	if fresh == nil {
		return nil
	}
	return func(call *ir.Instr) { replace(call, ir.NewCall(fresh, append(call.Args(), extra...)...)) }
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
		} else if call.CopyMetadata(old); bytes == 0 {
			bytes = laneType(call).Align()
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
	if successor(f, f.ValueType().Params()[1:]) == nil {
		return nil
	}
	return func(old *ir.Instr) {
		if alloca := ir.AsOp(ir.StripPointerCasts(old.Operand(1)), ir.Alloca); alloca != nil {
			replace(old, ir.NewCall(successor(f, []*ir.Type{alloca.Type()}), alloca))
		} else {
			old.Erase()
		}
	}
}
