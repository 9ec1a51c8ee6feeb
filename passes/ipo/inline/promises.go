package inline

// What a call and its callee's parameters promised would be lost with the call. This file restates it
// on the copied instructions.

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// passOnAttrs gives inner calls the attributes of the arguments and the result that they just pass along.
func (x *expansion) passOnAttrs() {
	for _, c := range x.copies {
		if c.clone.IsCall() {
			x.passOnToArguments(c)
		}
		if c.original.Op() == ir.Ret && c.original.NumOperands() > 0 {
			x.passOnToResult(c)
		}
	}
}

// promises are the attributes of one argument or of the result: on the call, and on the callee.
type promises struct{ call, callee *ir.AttrSet }

// strengthened adds the attributes of some kinds that say more than those that are there.
func strengthened(set *ir.AttrSet, from promises, kinds ...ir.AttrKind) *ir.AttrSet {
	for _, kind := range kinds {
		a, ok := from.call.Get(kind)
		if !ok {
			a, ok = from.callee.Get(kind)
		}
		switch {
		case !ok:
		case !set.Has(kind):
			set = set.With(a)
		case kind == ir.AttrRange:
			set, _ = edit.WithRange(set, apint.NewRange(a.Bounds[0], a.Bounds[1]))
		case kind != ir.AttrNoFPClass && set.Int(kind) < a.Int:
			set = set.With(a)
		}
	}
	return set
}

func (x *expansion) passOnToArguments(c copied) {
	attrs := c.clone.Attrs()
	for i := range c.original.NumArgs() {
		passed := c.original.Operand(i)
		arg, isArg := passed.(*ir.Arg)
		if !isArg && passed.Type().IsPointer() {
			arg, _ = facts.UnderlyingObject(passed).(*ir.Arg)
		}
		if arg == nil || ir.IsConstant(c.clone.Operand(i)) || c.clone.HasArgAttr(i, ir.AttrByVal) || x.call.HasArgAttr(arg.Index(), ir.AttrByVal) {
			continue
		}
		outer, set := promises{x.call.Attrs().Param(arg.Index()), arg.Attrs()}, attrs.Param(i)
		if isArg {
			set = strengthened(set, outer, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull, ir.AttrNonNull, ir.AttrAlign, ir.AttrRange)
		}
		if set = strengthened(set, outer, ir.AttrReadNone, ir.AttrReadOnly); set.Has(ir.AttrReadNone) || set.Has(ir.AttrReadOnly) && set.Has(ir.AttrWriteOnly) {
			set = set.Without(ir.AttrReadOnly, ir.AttrWriteOnly).With(ir.Attr{Kind: ir.AttrReadNone})
		}
		if set.Has(ir.AttrReadNone) || set.Has(ir.AttrReadOnly) {
			set = set.Without(ir.AttrWritable)
		}
		attrs = attrs.WithParam(i, set)
	}
	c.clone.SetAttrs(attrs)
}

func (x *expansion) passOnToResult(ret copied) {
	inner, clone := ir.AsOp(ret.original.Operand(0), ir.Call), ir.AsOp(ret.clone.Operand(0), ir.Call)
	if inner == nil || clone == nil || x.clones[inner] != clone || inner.Block() != ret.original.Block() {
		return
	}
	for in, steps := inner.Next(), 0; in != ret.original; in, steps = in.Next(), steps+1 {
		if !in.AlwaysContinues() || steps == 4 {
			return
		}
	}
	outer, attrs := promises{x.call.Attrs().Ret, x.callee.Attrs().Ret}, clone.Attrs()
	attrs.Ret = strengthened(attrs.Ret, outer, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull, ir.AttrNoAlias, ir.AttrNoUndef)
	// These make poison, which must reach no one who would not have seen it.
	if x.call.HasRetAttr(ir.AttrNoUndef) || inner.HasOneUse() && !inner.HasRetAttr(ir.AttrNoUndef) {
		attrs.Ret = strengthened(attrs.Ret, outer, ir.AttrNonNull, ir.AttrAlign, ir.AttrRange, ir.AttrNoFPClass)
	}
	clone.SetAttrs(attrs)
}

func (x *expansion) newScope(operands ...ir.Metadata) *ir.MDNode {
	node := x.caller.Module().DistinctNode("", append([]ir.Metadata{nil}, operands...))
	node.SetOperand(0, node)
	return node
}

func addScopes(in *ir.Instr, kind ir.MDKind, scopes []ir.Metadata) {
	if old := in.Metadata(kind); old != nil {
		scopes = slices.Concat(old.Operands(), scopes)
	}
	if len(scopes) > 0 {
		in.SetMetadata(kind, in.Type().Context().Tuple(scopes...))
	}
}

// renewScopes gives the copy noalias scopes of its own, since each holds for one run of the callee,
// and adds those that the call was in.
func (x *expansion) renewScopes() {
	renewed := map[*ir.MDNode]*ir.MDNode{}
	renew := func(node *ir.MDNode, operands ...ir.Metadata) *ir.MDNode {
		if renewed[node] == nil {
			renewed[node] = x.newScope(operands...)
		}
		return renewed[node]
	}
	renewList := func(list *ir.MDNode) *ir.MDNode {
		scopes := make([]ir.Metadata, list.NumOperands())
		for i := range scopes {
			scope, domain := list.NodeAt(i), list.NodeAt(i).NodeAt(1)
			scopes[i] = renew(scope, append([]ir.Metadata{renew(domain, domain.Operands()[1:]...)}, scope.Operands()[2:]...)...)
		}
		return list.Context().Tuple(scopes...)
	}
	for _, c := range x.copies {
		in := c.clone
		if in.Intrinsic() == intrinsic.ExperimentalNoAliasScopeDecl {
			in.SetOperand(0, x.caller.Module().AsValue(renewList(in.Operand(0).(*ir.MetadataValue).Metadata().(*ir.MDNode))))
		}
		for _, kind := range [...]ir.MDKind{ir.MDAliasScope, ir.MDNoAlias} {
			if list := in.Metadata(kind); list != nil {
				in.SetMetadata(kind, renewList(list))
			}
			if outer := x.call.Metadata(kind); outer != nil && in.MayAccessMemory() {
				addScopes(in, kind, outer.Operands())
			}
		}
	}
}

// scopeNoAliasArguments makes a scope for each noalias parameter. An access through it is in the scope,
// and one that cannot be through it is marked as not aliasing the scope.
func (x *expansion) scopeNoAliasArguments() {
	args := slices.DeleteFunc(slices.Clone(x.callee.Args()), func(arg *ir.Arg) bool {
		return !x.call.HasArgAttr(arg.Index(), ir.AttrNoAlias) || !arg.HasUses()
	})
	if len(args) == 0 {
		return
	}
	m, domain := x.caller.Module(), x.newScope(ir.MDString(x.callee.Name()))
	scopes := make([]ir.Metadata, len(args))
	for i, arg := range args {
		name := "%" + arg.Name()
		if arg.Name() == "" {
			name = "argument " + strconv.Itoa(i)
		}
		scopes[i] = x.newScope(domain, ir.MDString(x.callee.Name()+": "+name))
		x.builderBefore(x.call).Intrinsic(intrinsic.ExperimentalNoAliasScopeDecl, nil, []ir.Value{m.AsValue(m.Tuple(scopes[i]))}, "")
	}
	aa := alias.New(x.callee, dom.New(x.callee))
	for _, c := range x.copies {
		reach, ok := reachOf(c.original)
		if !ok {
			continue
		}
		var inside, outside []ir.Metadata
		for i, arg := range args {
			if slices.Contains(reach.objects, ir.Value(arg)) {
				inside = append(inside, scopes[i])
			} else if !reach.seesEscaped || aa.CapturedBefore(arg, c.original, true)&ir.CapturesProvenance == 0 {
				outside = append(outside, scopes[i])
			}
		}
		if addScopes(c.clone, ir.MDNoAlias, outside); len(inside) == len(reach.objects) && !reach.seesEscaped {
			addScopes(c.clone, ir.MDAliasScope, inside)
		}
	}
}

// reach is the memory that an instruction may access.
type reach struct {
	objects     []ir.Value
	seesEscaped bool // and whatever pointers have escaped so far
}

func reachOf(in *ir.Instr) (r reach, known bool) {
	pointers := []ir.Value{in.Address()}
	switch {
	case in.ForwardsVarargs():
		return r, false
	case in.IsCall() && !in.Memory().OnlyTouches(ir.InaccessibleMemory):
		pointers = slices.DeleteFunc(in.OperandValues()[:in.NumArgs()], func(v ir.Value) bool { return !v.Type().Scalar().IsPointer() })
		r.seesEscaped = !in.Memory().OnlyTouches(ir.ArgMemory)
	case in.Address() == nil:
		return r, false
	}
	for _, pointer := range pointers {
		for _, object := range facts.UnderlyingObjects(pointer) {
			source := ir.AsInstr(object)
			switch {
			case slices.Contains(r.objects, object):
				continue
			case source == nil || alias.IsIdentified(object):
			case source.Op() == ir.Load, source.Op() == ir.IntToPtr, source.Op() == ir.ExtractValue, source.IsCall() && !handsBackArgument(source):
				r.seesEscaped = true
			default:
				return r, false
			}
			r.objects = append(r.objects, object)
		}
	}
	return r, true
}

// handsBackArgument reports whether a call's result may be based on a pointer that the call does not let escape.
func handsBackArgument(call *ir.Instr) bool {
	for i := range call.NumArgs() {
		if info := alias.UseCaptures(call.OperandUse(i)); info.Result&^info.Other != 0 {
			return true
		}
	}
	return call.Intrinsic() != intrinsic.None
}
