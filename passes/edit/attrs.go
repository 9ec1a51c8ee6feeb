package edit

import (
	"fmt"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// This file merges the attributes of two calls that become one.

// CommonAttrs gives the attributes that are true of both of two calls. It reports false if the calls
// differ in one that cannot be given up, such as byval or zeroext.
func CommonAttrs(a, b ir.Attrs) (common ir.Attrs, ok bool) {
	if a.Equal(b) {
		return a, true
	}
	ok = true
	merge := func(x, y *ir.AttrSet) *ir.AttrSet {
		set, mergeable := commonAttrSet(x, y)
		ok = ok && mergeable
		return set
	}
	common.Fn, common.Ret = merge(a.Fn, b.Fn), merge(a.Ret, b.Ret)
	for i := range max(len(a.Params), len(b.Params)) {
		common.Params = append(common.Params, merge(a.Param(i), b.Param(i)))
	}
	return common, ok
}

// MergeKey spells all that two calls with the same operands must share to become one: their calling
// convention, and the attributes that [CommonAttrs] cannot give up.
func MergeKey(call *ir.Instr) string {
	attrs, key := call.Attrs(), ""
	if call.CallConv() != ir.CCallConv {
		key = call.CallConv().String()
	}
	for i, set := range append([]*ir.AttrSet{attrs.Fn, attrs.Ret}, attrs.Params...) {
		for _, a := range set.All() {
			if isBinding(a, set) {
				key += fmt.Sprintf(" %d:%d,%d,%p,%q=%q", i, a.Kind, a.Int, a.Type, a.Key, a.Value)
			}
		}
	}
	return key
}

// isBinding reports whether an attribute of a set changes what a call does.
func isBinding(a ir.Attr, set *ir.AttrSet) bool {
	return !isPromise(a.Kind) || (a.Kind == ir.AttrAlign && set.Has(ir.AttrByVal))
}

func commonAttrSet(x, y *ir.AttrSet) (*ir.AttrSet, bool) {
	binding := func(a ir.Attr) bool { return isBinding(a, x) }
	if !x.Filter(binding).Equal(y.Filter(binding)) {
		return nil, false
	}
	var common []ir.Attr
	for _, mine := range x.All() {
		theirs, shared := y.Get(mine.Kind)
		switch {
		case binding(mine) || shared && mine.Equal(theirs):
		case !shared:
			continue
		case mine.Kind == ir.AttrAlign || mine.Kind == ir.AttrDereferenceable || mine.Kind == ir.AttrDereferenceableOrNull:
			mine.Int = min(mine.Int, theirs.Int)
		case mine.Kind == ir.AttrMemory || mine.Kind == ir.AttrCaptures:
			mine.Int |= theirs.Int
		case mine.Kind == ir.AttrNoFPClass && mine.Int&theirs.Int != 0:
			mine.Int &= theirs.Int
		case mine.Kind == ir.AttrRange:
			union := apint.NewRange(mine.Bounds[0], mine.Bounds[1]).Union(apint.NewRange(theirs.Bounds[0], theirs.Bounds[1]))
			if mine.Bounds = []apint.Int{union.Lower(), union.Upper()}; union.IsFull() {
				continue
			}
		default:
			continue
		}
		common = append(common, mine)
	}
	return ir.NewAttrSet(common...), true
}

// isPromise reports whether an attribute only informs the optimizer, so that it can be dropped.
func isPromise(kind ir.AttrKind) bool {
	switch kind {
	case ir.AttrAlign, ir.AttrAllocAlign, ir.AttrAllocPtr, ir.AttrCaptures, ir.AttrCold, ir.AttrDeadOnReturn, ir.AttrDeadOnUnwind,
		ir.AttrDereferenceable, ir.AttrDereferenceableOrNull, ir.AttrHot, ir.AttrInitializes, ir.AttrInlineHint, ir.AttrMemory,
		ir.AttrMustProgress, ir.AttrNoAlias, ir.AttrNoCallback, ir.AttrNoFPClass, ir.AttrNoFree, ir.AttrNoRecurse, ir.AttrNoReturn,
		ir.AttrNoSync, ir.AttrNoUndef, ir.AttrNoUnwind, ir.AttrNonNull, ir.AttrRange, ir.AttrReadNone, ir.AttrReadOnly,
		ir.AttrReturned, ir.AttrSpeculatable, ir.AttrWillReturn, ir.AttrWritable, ir.AttrWriteOnly:
		return true
	}
	return false
}
