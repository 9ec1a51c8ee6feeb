package inline

// Code that moves to another function is compiled with that one's options. This file asks the target
// whether it would still do the same.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/ir/target"
	"github.com/optplay/optplay/passes/edit/globals"
)

// whyCompiledOtherwise gives the reason for not inlining, or "". Even alwaysinline yields to it.
func whyCompiledOtherwise(call *ir.Instr) string {
	caller, callee := call.Function(), call.CalledFunction()
	machine, mine, theirs := caller.Module().Target(), caller.Attrs().Fn, callee.Attrs().Fn
	switch machine.SwitchAt(mine, theirs) {
	case target.SwitchesState:
		return "the call sets up a state of the processor that it needs"
	case target.SwitchesMode:
		if slices.ContainsFunc(slices.Collect(callee.Instrs()), noticesMode) {
			return "the call switches the processor to another mode, and its code may depend on that"
		}
	}
	tolerated, merged := target.PassedAlike, mergedAttrs(mine, theirs)
	if isMandatory(call) {
		tolerated = target.ProbablyAlike
	}
	if worstPassing(callee, merged) > tolerated {
		return "a call in it would pass its arguments in other registers, given the caller's processor features"
	}
	// Inlining can let the caller use wider registers.
	if widthOf(mine) != widthOf(merged) {
		ownPassing := machine.ComparePassing(mine, merged, globals.OwnCargo(caller))
		if max(ownPassing, worstPassing(caller, merged)) > tolerated {
			return "the caller would pass its vectors in wider registers than it does now"
		}
	}
	return ""
}

func widthOf(attrs *ir.AttrSet) string {
	width, _ := attrs.Lookup(vectorWidthKey)
	return width
}

// worstPassing compares the calls that a function makes with what they would be under other attributes.
func worstPassing(f *ir.Function, attrs *ir.AttrSet) (worst target.Passing) {
	machine, own := f.Module().Target(), f.Attrs().Fn
	anything := target.Cargo{HasFloat: true, HasAggregate: true, VectorBits: 1 << 16}
	if machine.ComparePassing(own, attrs, anything) == target.PassedAlike {
		return target.PassedAlike
	}
	asked := map[target.Cargo]bool{}
	for in := range f.Instrs() {
		if !followsConvention(in) {
			continue
		}
		if cargo := globals.CargoOf(in); !asked[cargo] {
			asked[cargo] = true
			worst = max(worst, machine.ComparePassing(own, attrs, cargo))
		}
	}
	return worst
}

// followsConvention is false of assembly and intrinsics, whose operands go wherever their instructions need them.
func followsConvention(in *ir.Instr) bool {
	if !in.IsCall() {
		return false
	}
	if asm := ir.AsConst(in.Callee()); asm != nil && asm.Kind() == ir.AsmConst {
		return false
	}
	callee := in.CalledFunction()
	isOfTarget := callee != nil && callee.IsIntrinsic() && strings.Count(callee.Name(), ".") >= 2 // llvm.x86.…
	return in.Intrinsic() == intrinsic.None && !isOfTarget
}

// noticesMode reports whether an instruction may mean something else, or not exist, in another mode of the processor.
func noticesMode(in *ir.Instr) bool {
	isScalable := func(v ir.Value) bool { return v.Type().IsScalable() }
	switch {
	case isScalable(in) || slices.ContainsFunc(in.OperandValues(), isScalable):
		return true
	case !in.IsCall():
		return in.ElemType() != nil && in.ElemType().IsScalable()
	case in.IsLifetimeMarker() || in.IsDroppable():
		return false
	}
	managesMatrix := strings.HasPrefix(in.Callee().Name(), "__arm_")
	return !followsConvention(in) || managesMatrix
}
