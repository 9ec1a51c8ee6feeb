package deadargs

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// signature is what a function keeps.
type signature struct {
	f        *ir.Function
	args     []int
	members  []int // of its result
	variadic bool
}

func (s signature) resultType() *ir.Type {
	t := s.f.ResultType()
	switch {
	case len(s.members) == 0:
		return t.Context().Void()
	case len(s.members) == resultMembers(s.f) && (len(s.members) > 1 || !t.IsAggregate() || t.Len() > 1):
		return t
	case len(s.members) == 1:
		return t.Member(s.members[0])
	case t.IsArray():
		return ir.ArrayOf(uint64(len(s.members)), t.Elem())
	}
	return t.Context().Struct(picked(t.Fields(), s.members), t.IsPacked())
}

func picked[T any](all []T, indices []int) []T {
	kept := make([]T, len(indices))
	for i, index := range indices {
		kept[i] = all[index]
	}
	return kept
}

func (s signature) apply(cx *passes.Context) {
	old, m := s.f, s.f.Module()
	t := ir.FunctionOf(s.resultType(), picked(old.ValueType().Params(), s.args), s.variadic)
	if t == old.ValueType() {
		return
	}
	cx.Did(old, "%v now has the type %v: the rest of its arguments and result were never needed", old, t)
	name := old.Name()
	old.SetName("")
	fresh := m.NewFunction(name, t, old.Type().AddrSpace())
	m.AddBefore(fresh, old)
	fresh.SetProps(old.Props())
	fresh.SetCallConv(old.CallConv())
	fresh.SetGC(old.GC())
	fresh.SetAttrs(s.attrs(old.Attrs(), len(old.Args()), t))
	for _, extra := range [...]ir.FunctionExtra{ir.Personality, ir.PrefixData, ir.PrologueData} {
		fresh.SetExtra(extra, old.Extra(extra))
	}
	for _, a := range old.Attachments() {
		fresh.AddMetadata(a.Kind, a.Node)
	}
	for old.HasUses() {
		s.rewriteCall(old.FirstUse().Instr(), fresh)
	}
	for i, arg := range old.Args() {
		if kept := slices.Index(s.args, i); kept >= 0 {
			fresh.Args()[kept].SetName(arg.Name())
			ir.ReplaceAllUses(arg, fresh.Args()[kept])
		} else {
			ir.ReplaceAllUses(arg, ir.Poison(arg.Type()))
		}
	}
	cx.DropAll(old)
	for old.Entry() != nil {
		b := old.Entry()
		if fresh.InsertBlock(b, nil); b.Last().Op() == ir.Ret && t.Result() != old.ResultType() {
			s.rewriteReturn(b.Last(), t.Result())
		}
	}
	ir.ReplaceAllUses(old, fresh) // in metadata
	old.Erase()
}

// attrs gives the attributes that are left of a function's, or of a call's with so many arguments.
func (s signature) attrs(old ir.Attrs, count int, t *ir.Type) ir.Attrs {
	attrs := ir.Attrs{Fn: old.Fn.Without(ir.AttrAllocSize, ir.AttrAllocKind)}
	if t.Result() == s.f.ResultType() {
		attrs.Ret = old.Ret
	}
	for _, i := range s.passed(count) {
		set := old.Param(i)
		if t.Result() != s.f.ResultType() {
			set = set.Without(ir.AttrReturned)
		}
		attrs.Params = append(attrs.Params, set)
	}
	return attrs
}

// passed lists the positions that are kept of so many arguments.
func (s signature) passed(count int) []int {
	kept := slices.Clone(s.args)
	for i := len(s.f.Args()); i < count && s.variadic; i++ {
		kept = append(kept, i)
	}
	return kept
}

func (s signature) rewriteCall(call *ir.Instr, fresh *ir.Function) {
	needsRebuilding := call.HasUses() && len(s.members) > 0 && fresh.ResultType() != call.Type()
	if call.Op() == ir.Invoke && needsRebuilding {
		edit.CFG{}.SplitEdge(call, 0)
	}
	spec := call.Spec()
	spec.Callee, spec.Type = fresh, fresh.ValueType()
	spec.Attrs, spec.Args = s.attrs(spec.Attrs, len(spec.Args), spec.Type), picked(spec.Args, s.passed(len(spec.Args)))
	narrowed := spec.New().AddFlags(call.Flags())
	narrowed.CopyMetadata(call, ir.MDDbg, ir.MDProf)
	if !needsRebuilding {
		call.ReplaceWithNew(narrowed)
		return
	}
	narrowed.InsertBefore(call)
	b := edit.Before(call)
	if call.Op() == ir.Invoke {
		b = edit.Before(call.Succ(0).Last())
	}
	var whole ir.Value = ir.Poison(call.Type())
	for i, member := range s.members {
		v := ir.Value(narrowed)
		if len(s.members) > 1 {
			v = b.Value(ir.NewExtractValue(narrowed, i), "newret")
		}
		whole = b.Value(ir.NewInsertValue(whole, v, member), "oldret")
	}
	narrowed.TakeName(call)
	call.ReplaceWith(whole)
}

func (s signature) rewriteReturn(ret *ir.Instr, t *ir.Type) {
	var result ir.Value
	b := edit.Before(ret)
	for i, member := range s.members {
		v := b.Value(ir.NewExtractValue(ret.Operand(0), member), "oldret")
		if len(s.members) > 1 {
			v = b.Value(ir.NewInsertValue(cmp.Or[ir.Value](result, ir.Poison(t)), v, i), "newret")
		}
		result = v
	}
	ret.ReplaceWithNew(ir.NewRet(t.Context(), result))
}
