package attrs

// This file infers what is true of the value that a function returns.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

// results lists the operand of each ret.
func results(f *ir.Function) (values []ir.Value) {
	for b := range f.Blocks() {
		if ret := b.Terminator(); ret.Op() == ir.Ret && ret.NumOperands() > 0 {
			values = append(values, ret.Operand(0))
		}
	}
	return values
}

func (g *group) markResult(f *ir.Function, kind ir.AttrKind, because string) {
	attrs := f.Attrs()
	attrs.Ret = attrs.Ret.With(ir.Attr{Kind: kind})
	f.SetAttrs(attrs)
	g.cx.Did(f, "the result of %v is %s: %s", f, kind, because)
}

func (g *group) inferReturned(f *ir.Function) {
	if slices.ContainsFunc(f.Attrs().Params, func(set *ir.AttrSet) bool { return set.Has(ir.AttrReturned) }) {
		return
	}
	var returned *ir.Arg
	for _, v := range results(f) {
		arg, ok := original(v).(*ir.Arg)
		if !ok || arg.Type() != f.ResultType() || arg.Attrs().Has(ir.AttrByVal) || returned != nil && arg != returned {
			return
		}
		returned = arg
	}
	if returned != nil {
		setArgAttrs(returned, returned.Attrs().With(ir.Attr{Kind: ir.AttrReturned}))
		g.cx.Did(f, "%v always returns its argument %v", f, returned)
	}
}

// original looks through casts of a pointer, and through calls that return it.
func original(v ir.Value) ir.Value {
	if !v.Type().IsPointer() {
		return v
	}
	if base, offset := facts.StripOffsets(ir.StripPointerCasts(v), false); offset == 0 {
		return base
	}
	return v
}

func (g *group) inferNoUndef(f *ir.Function) {
	promised := f.Attrs().Ret
	// MemorySanitizer needs a definition and its declarations to agree on noundef.
	if f.ResultType().IsVoid() || promised.Has(ir.AttrNoUndef) || f.HasAttr(ir.AttrSanitizeMemory) {
		return
	}
	mayBePoison := func(v ir.Value) bool { return !(facts.Query{}).NotUndefOrPoison(v) || !keepsPromises(v, promised) }
	if !slices.ContainsFunc(results(f), mayBePoison) {
		g.markResult(f, ir.AttrNoUndef, "nothing that it returns can be undef or poison")
	}
}

// keepsPromises reports whether a value is sure to fit the attributes that would otherwise make it poison.
func keepsPromises(v ir.Value, promised *ir.AttrSet) bool {
	var q facts.Query
	if r, ok := promised.Get(ir.AttrRange); ok && !apint.NewRange(r.Bounds[0], r.Bounds[1]).ContainsRange(q.Range(v, false)) {
		return false
	}
	return (!promised.Has(ir.AttrNonNull) || q.IsNonZero(v)) &&
		(!promised.Has(ir.AttrAlign) || v.Type().IsPointer() && q.Alignment(v) >= promised.Int(ir.AttrAlign)) &&
		(!promised.Has(ir.AttrNoFPClass) || !v.Type().IsAggregate() && q.FloatIsNever(v, apfloat.Class(promised.Int(ir.AttrNoFPClass))))
}

// lacking lists the members that return a pointer without an attribute.
func (g *group) lacking(kind ir.AttrKind) (functions []*ir.Function) {
	for _, f := range g.functions {
		if f.ResultType().IsPointer() && !f.Attrs().Ret.Has(kind) {
			functions = append(functions, f)
		}
	}
	return functions
}

// traceResults works back from what a function returns, through phis and selects. The test either
// rejects a value, or accepts it, provided that the value it returns (if any) is accepted too.
func traceResults(f *ir.Function, test func(ir.Value) (from ir.Value, ok bool)) bool {
	var seen ir.InstrSet
	for work := results(f); len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		in := ir.AsInstr(v)
		if in != nil && !seen.Add(in) {
			continue
		}
		switch from, ok := test(v); {
		case from != nil:
			work = append(work, from)
		case ok:
		case in != nil && in.Op() == ir.Phi:
			work = append(work, in.OperandValues()...)
		case in != nil && in.Op() == ir.Select:
			work = append(work, in.Operand(1), in.Operand(2))
		default:
			return false
		}
	}
	return true
}

func (g *group) inferNoAlias() {
	isFresh := func(v ir.Value) (from ir.Value, ok bool) {
		switch in := ir.AsInstr(v); {
		case in == nil:
			return nil, ir.IsZero(v) || ir.IsUndefOrPoison(v)
		case in.Op() == ir.GetElementPtr, in.Op() == ir.BitCast, in.Op() == ir.AddrSpaceCast:
			return in.Operand(0), true
		default:
			isNew := in.Op() == ir.Alloca || alias.IsNoAliasCall(in) || g.callsMember(in)
			return nil, isNew && alias.Captured(in) == ir.CapturesNothing
		}
	}
	candidates := g.lacking(ir.AttrNoAlias)
	if !slices.ContainsFunc(candidates, func(f *ir.Function) bool { return !traceResults(f, isFresh) }) {
		for _, f := range candidates {
			g.markResult(f, ir.AttrNoAlias, "it is null, or new memory that no other pointer leads to")
		}
	}
}

func (g *group) inferNonNull() {
	var ifAllAre []*ir.Function
	allAre := true
	for _, f := range g.lacking(ir.AttrNonNull) {
		assumes := false
		holds := traceResults(f, func(v ir.Value) (from ir.Value, ok bool) {
			switch in := ir.AsInstr(v); {
			case facts.Query{}.IsNonZero(v):
				return nil, true
			case in == nil:
			case in.Op() == ir.BitCast, in.Op() == ir.GetElementPtr && in.Has(ir.InBounds) && !f.NullIsValid(in.Type().AddrSpace()):
				return in.Operand(0), true
			case g.callsMember(in):
				assumes = true
				return nil, true
			}
			return nil, false
		})
		switch {
		case !holds:
			allAre = false
		case assumes:
			ifAllAre = append(ifAllAre, f)
		default:
			g.markResult(f, ir.AttrNonNull, "nothing that it returns can be null")
		}
	}
	if allAre {
		for _, f := range ifAllAre {
			g.markResult(f, ir.AttrNonNull, "no function in its cycle of calls is the first to return null")
		}
	}
}
