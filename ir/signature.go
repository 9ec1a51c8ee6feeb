// The signatures of intrinsics: from the types that one leaves open to its function type, and back.

package ir

import (
	"slices"

	"github.com/optplay/optplay/ir/intrinsic"
)

// IntrinsicType returns the function type of an intrinsic, given the types that it leaves open.
// It panics if they do not suit it.
func (cx *Context) IntrinsicType(spec intrinsic.Spec, types []*Type) *Type {
	if len(types) == spec.Overloads {
		result, params := cx.instantiate(spec.Result, types), cx.instantiateAll(spec.Params, types)
		if result != nil && !slices.Contains(params, nil) {
			return FunctionOf(result, params, spec.Variadic)
		}
	}
	panic("ir: wrong types for " + spec.Name)
}

// MatchIntrinsic reports whether a function type fits an intrinsic's signature, and returns what it
// has for the open types: those that [IntrinsicName] needs. If it does not fit, resultFits says
// whether the fault is only in the parameters.
func MatchIntrinsic(spec intrinsic.Spec, t *Type) (types []*Type, resultFits, fits bool) {
	types = make([]*Type, spec.Overloads)
	bindOpenTypes(spec.Result, t.Result(), types)
	for i, param := range spec.Params[:min(len(spec.Params), len(t.members))] {
		bindOpenTypes(param, t.members[i], types)
	}
	resultFits = t.cx.instantiate(spec.Result, types) == t.Result()
	return types, resultFits, resultFits && spec.Variadic == t.variadic && slices.Equal(t.cx.instantiateAll(spec.Params, types), t.members)
}

func bindOpenTypes(p intrinsic.Pattern, t *Type, types []*Type) {
	if p.Kind.IsOpen() {
		types[p.N] = t
	}
	if p.Kind == intrinsic.KindStruct && t.IsStruct() && len(t.members) == len(p.Args) {
		for i, field := range p.Args {
			bindOpenTypes(field, t.members[i], types)
		}
	}
}

func (cx *Context) instantiateAll(patterns []intrinsic.Pattern, types []*Type) []*Type {
	all := make([]*Type, len(patterns))
	for i, p := range patterns {
		all[i] = cx.instantiate(p, types)
	}
	return all
}

var patternKinds = [...]TypeKind{
	intrinsic.KindVoid: VoidType, intrinsic.KindHalf: HalfType, intrinsic.KindBFloat: BFloatType, intrinsic.KindFloat: FloatType,
	intrinsic.KindDouble: DoubleType, intrinsic.KindFP128: FP128Type, intrinsic.KindPPCFP128: PPCFP128Type,
	intrinsic.KindToken: TokenType, intrinsic.KindMetadata: MetadataType, intrinsic.KindAMX: AMXType,
}

// instantiate returns the type that a pattern stands for, or nil if an open type is missing or does not suit it.
func (cx *Context) instantiate(p intrinsic.Pattern, types []*Type) *Type {
	args := cx.instantiateAll(p.Args, types)
	switch {
	case slices.Contains(args, nil):
		return nil
	case int(p.Kind) < len(patternKinds):
		return cx.Basic(patternKinds[p.Kind])
	}
	switch p.Kind {
	case intrinsic.KindSVCount:
		return cx.TargetType("aarch64.svcount", nil, nil)
	case intrinsic.KindInt:
		return cx.Int(p.N)
	case intrinsic.KindPtr:
		return cx.Pointer(p.N)
	case intrinsic.KindVector, intrinsic.KindScalableVector:
		return VectorOf(p.N, args[0], p.Kind == intrinsic.KindScalableVector)
	case intrinsic.KindStruct:
		return cx.Struct(args, false)
	}
	switch t := types[p.N]; {
	case t == nil || !suits(p, t, types):
		return nil
	case p.Kind == intrinsic.KindLanes:
		return t.WithScalar(args[0])
	default:
		return derivedType(p, t)
	}
}

// suits reports whether t is the sort of open type that a pattern needs.
func suits(p intrinsic.Pattern, t *Type, types []*Type) bool {
	switch p.Kind {
	case intrinsic.KindAnyInt, intrinsic.KindWider:
		return t.Scalar().IsInt()
	case intrinsic.KindAnyFloat:
		return t.Scalar().IsFloat()
	case intrinsic.KindAnyVector, intrinsic.KindElement:
		return t.IsVector()
	case intrinsic.KindAnyPtr:
		return t.IsPointer()
	case intrinsic.KindAnyPtrs:
		return t.IsVector() && t.elem.IsPointer() && types[p.M] != nil && types[p.M].WithScalar(t.elem) == t
	case intrinsic.KindSplit:
		return t.IsVector() && t.number%uint64(p.M) == 0
	case intrinsic.KindNarrower:
		return narrowed(t.Scalar(), 2) != nil
	case intrinsic.KindSubdivide:
		return t.IsVector() && narrowed(t.elem, p.M) != nil
	case intrinsic.KindAsInt:
		return t.IsVector() && t.Bits() > 0
	}
	return true
}

func derivedType(p intrinsic.Pattern, t *Type) *Type {
	switch p.Kind {
	case intrinsic.KindWider:
		return t.WithScalar(t.cx.Int(2 * t.Bits()))
	case intrinsic.KindNarrower:
		return t.WithScalar(narrowed(t.Scalar(), 2))
	case intrinsic.KindElement:
		return t.elem
	case intrinsic.KindSplit:
		return VectorOf(int(t.number)/p.M, t.elem, t.scalable)
	case intrinsic.KindSubdivide:
		return VectorOf(int(t.number)*p.M, narrowed(t.elem, p.M), t.scalable)
	case intrinsic.KindAsInt:
		return t.WithScalar(t.cx.Int(t.Bits()))
	}
	return t
}

// narrowed returns the integer or float that is an nth as wide as t, or nil if there is none.
func narrowed(t *Type, n int) *Type {
	switch bits := t.Bits() / n; {
	case t.IsInt() && t.Bits()%n == 0:
		return t.cx.Int(bits)
	case t.IsFloat() && bits == 32:
		return t.cx.Basic(FloatType)
	case t.IsFloat() && bits == 16:
		return t.cx.Basic(HalfType)
	}
	return nil
}
