package inline

// This file changes a caller's attributes to be true of the code that it gains.

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/ir"
)

const vectorWidthKey = "min-legal-vector-width"

// floatLiberties are the attributes that let the code generator change a float's value.
var floatLiberties = []string{"less-precise-fpmad", "no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math"}

func inheritAttrs(caller, callee *ir.Function) {
	attrs := caller.Attrs()
	attrs.Fn = mergedAttrs(attrs.Fn, callee.Attrs().Fn)
	caller.SetAttrs(attrs)
	if caller.Extra(ir.Personality) == nil {
		caller.SetExtra(ir.Personality, callee.Extra(ir.Personality))
	}
	if caller.GC() == "" && callee.GC() != "" {
		caller.SetGC(callee.GC())
	}
}

// mergedAttrs keeps the liberties that both functions take, and the precautions that either does.
func mergedAttrs(mine, theirs *ir.AttrSet) *ir.AttrSet {
	merged := mine
	for _, a := range mine.All() {
		if a.Key != vectorWidthKey && a.Value != "true" {
			continue
		}
		other, calleeHasIt := theirs.Lookup(a.Key)
		switch {
		case a.Key == vectorWidthKey && !calleeHasIt:
			merged = merged.Filter(func(each ir.Attr) bool { return each.Key != a.Key })
		case a.Key == vectorWidthKey && number(other) > number(a.Value):
			merged = merged.With(ir.Attr{Kind: ir.AttrString, Key: a.Key, Value: other})
		case slices.Contains(floatLiberties, a.Key) && a.Value == "true" && other != "true":
			merged = merged.With(ir.Attr{Kind: ir.AttrString, Key: a.Key, Value: "false"})
		}
	}
	if !theirs.Has(ir.AttrMustProgress) {
		merged = merged.Without(ir.AttrMustProgress)
	}
	for _, a := range theirs.All() {
		if isPrecautionFor(mine, a) {
			merged = merged.With(a)
		}
	}
	protections := []ir.AttrKind{ir.AttrSSPReq, ir.AttrSSPStrong, ir.AttrSSP}
	own, other := slices.IndexFunc(protections, mine.Has), slices.IndexFunc(protections, theirs.Has)
	if 0 <= other && other < own {
		merged = merged.Without(protections...).With(ir.Attr{Kind: protections[other]})
	}
	return merged
}

// isPrecautionFor reports whether an attribute of a callee asks for more care than its caller takes.
func isPrecautionFor(caller *ir.AttrSet, a ir.Attr) bool {
	switch a.Key {
	case "no-jump-tables":
		return a.Value == "true"
	case "probe-stack":
		_, callerHasIt := caller.Lookup(a.Key)
		return !callerHasIt
	case "stack-probe-size":
		own, callerHasIt := caller.Lookup(a.Key)
		return !callerHasIt || number(a.Value) < number(own)
	}
	return a.Kind == ir.AttrNoImplicitFloat || a.Kind == ir.AttrSpeculativeLoadHardening || a.Kind == ir.AttrNullPointerIsValid
}

// number is 0 for text that is no number.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
