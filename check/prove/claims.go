package prove

// A promise that is broken is undefined behaviour. So a target may make none that its source does not, unless the
// circuits follow it.

import (
	"fmt"
	"slices"

	"github.com/optplay/optplay/ir"
)

func checkClaims(source, target *ir.Function) error {
	calls := unknownCalls(target)
	for _, attr := range target.Attrs().Fn.All() {
		if isGained(attr, source.Attrs().Fn) && (len(calls) > 0 || attr.Kind == ir.AttrSpeculatable) {
			return fmt.Errorf("@%s has gained the attribute %v", target.Name(), attr.Kind)
		}
	}
	for i, arg := range target.Args() {
		if _, hasCircuit := widthsOf(arg.Type()); !hasCircuit && demandsMore(arg.Attrs(), source.Args()[i].Attrs()) {
			return fmt.Errorf("@%s asks more of its argument %d, which is no integer", target.Name(), i+1)
		}
	}
	sourceCalls := unknownCalls(source)
	for _, call := range calls {
		promisesLess := func(old *ir.Instr) bool {
			return old.Callee().Name() == call.Callee().Name() && promisesMore(call, old)
		}
		if slices.ContainsFunc(sourceCalls, promisesLess) {
			return fmt.Errorf("@%s promises more of what a call of @%s does", target.Name(), call.Callee().Name())
		}
	}
	return nil
}

func unknownCalls(f *ir.Function) (calls []*ir.Instr) {
	for in := range f.Instrs() {
		if in.IsCall() && in.CalledFunction() != nil && isUnknownCall(in) { // a block that is never reached may hold any call
			calls = append(calls, in)
		}
	}
	return calls
}

func isGained(attr ir.Attr, before *ir.AttrSet) bool {
	old, _ := before.Get(attr.Kind)
	return attr.Key == "" && !attr.Equal(old)
}

// demandsMore reports whether an argument that is never used may be undefined behaviour where it was not.
func demandsMore(now, before *ir.AttrSet) bool {
	canBeUndefined := slices.ContainsFunc(now.All(), func(attr ir.Attr) bool {
		return attr.Kind.HasType() || slices.Contains(demands, attr.Kind)
	})
	return canBeUndefined && slices.ContainsFunc(now.All(), func(attr ir.Attr) bool {
		return isGained(attr, before) && !slices.Contains(keptByDisuse, attr.Kind)
	})
}

var (
	demands      = []ir.AttrKind{ir.AttrNoUndef, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull}
	keptByDisuse = []ir.AttrKind{ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly, ir.AttrCaptures, ir.AttrNoFree, ir.AttrNoAlias}
	// The circuits follow nounwind, willreturn and noreturn.
	callPromises = []ir.AttrKind{ir.AttrNoFree, ir.AttrNoSync, ir.AttrNoCallback, ir.AttrNoRecurse, ir.AttrMustProgress}
)

func promisesMore(call, old *ir.Instr) bool {
	isNew := func(kind ir.AttrKind) bool { return call.HasFnAttr(kind) && !old.HasFnAttr(kind) }
	return old.Memory()&^call.Memory() != 0 || slices.ContainsFunc(callPromises, isNew)
}
