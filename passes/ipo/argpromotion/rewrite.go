package argpromotion

import (
	"math"
	"slices"
	"strconv"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/globals"
)

// This file changes a function and its calls. In the body each part becomes a variable that starts with the
// new argument's value, and promotion to SSA does the rest.

// rewrite takes the parts of each promoted argument, by its position. The function stays the same value.
func rewrite(f *ir.Function, promoted map[int][]part, cx *passes.Context) {
	old, calls := f.Args(), slices.Collect(f.Users())
	var types []*ir.Type
	var names []string
	for i, arg := range old {
		parts, isPromoted := promoted[i]
		if !isPromoted {
			types, names = append(types, arg.Type()), append(names, arg.Name())
			continue
		}
		cx.Did(f, "%v no longer takes the pointer %v: its callers pass the %v values that it needs from there", f, arg, len(parts))
		for _, p := range parts {
			types, names = append(types, p.typ), append(names, arg.Name()+"."+strconv.FormatInt(p.offset, 10)+".val")
		}
	}
	t := ir.FunctionOf(f.ResultType(), types, false)
	var unused []ir.Value
	for _, call := range calls {
		unused = append(unused, rewriteCall(call, t, promoted)...)
	}
	ir.SetValueType(f, t)
	f.SetAttrs(attrsLeft(f.Attrs(), len(old), promoted))
	for i, arg := range f.Args() {
		arg.SetName(names[i])
	}
	rewriteBody(f, old, promoted, cx)
	for _, v := range unused { // which may leave an argument of the caller unused in turn
		if in := ir.AsInstr(v); in != nil && !in.IsErased() {
			edit.EraseDead(in, nil)
		}
	}

	width := globals.CargoOfTypes(types).VectorBits
	allowVectors(f, width)
	for call := range f.Users() {
		allowVectors(call.Function(), width)
	}
}

// attrsLeft gives the attributes of a function or call that had so many arguments. The parts have none.
func attrsLeft(old ir.Attrs, count int, promoted map[int][]part) ir.Attrs {
	attrs := ir.Attrs{Fn: old.Fn, Ret: old.Ret}
	position := make([]uint64, count)
	for i := range count {
		position[i] = uint64(len(attrs.Params))
		if parts, isPromoted := promoted[i]; isPromoted {
			attrs.Params = append(attrs.Params, make([]*ir.AttrSet, len(parts))...)
		} else {
			attrs.Params = append(attrs.Params, old.Param(i))
		}
	}
	if size, ok := old.Fn.Get(ir.AttrAllocSize); ok {
		element, number := size.Int>>32, size.Int&math.MaxUint32
		if number != math.MaxUint32 {
			number = position[number]
		}
		attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrAllocSize, Int: position[element]<<32 | number})
	}
	return attrs
}

// rewriteCall gives the arguments that are no longer passed in any form.
func rewriteCall(call *ir.Instr, t *ir.Type, promoted map[int][]part) []ir.Value {
	spec := call.Spec()
	var args, unused []ir.Value
	for i, arg := range spec.Args {
		parts, isPromoted := promoted[i]
		if !isPromoted {
			args = append(args, arg)
		} else if len(parts) == 0 {
			unused = append(unused, arg)
		}
		for _, p := range parts {
			args = append(args, p.loadBefore(call, i))
		}
	}
	spec.Type, spec.Args, spec.Attrs = t, args, attrsLeft(spec.Attrs, len(spec.Args), promoted)
	fresh := spec.New().AddFlags(call.Flags())
	fresh.CopyMetadata(call, ir.MDDbg, ir.MDProf)
	call.ReplaceWithNew(fresh)
	return unused
}

func (p part) loadBefore(call *ir.Instr, arg int) *ir.Instr {
	b, pointer, align := edit.Before(call), call.Operand(arg), p.align
	address := pointer
	if p.offset != 0 {
		offset := ir.ConstInt(pointer.Type().IndexType(), p.offset)
		address = b.Add(ir.NewGEP(pointer.Type().Context().Int(8), pointer, offset), "")
	}
	if attrs := call.CalledFunction().Attrs().Param(arg); attrs.Has(ir.AttrByVal) {
		// The accesses were of the copy, which may be better aligned than the original.
		align = min(align, ir.AlignAt(max(attrs.Int(ir.AttrAlign), facts.Query{}.Alignment(pointer)), uint64(p.offset)))
	}
	load := b.Add(ir.NewLoad(p.typ, address, align), pointer.Name()+".val")
	if p.sure != nil && p.sure.Op() == ir.Load {
		load.CopyMetadata(p.sure, ir.MDTBAA, ir.MDDereferenceable, ir.MDDereferenceableOrNull, ir.MDNoUndef, ir.MDNonTemporal)
		if load.Metadata(ir.MDNoUndef) != nil { // else another load of the part would become poison where these do not hold
			load.CopyMetadata(p.sure, ir.MDRange, ir.MDNonNull, ir.MDAlign)
		}
	}
	return load
}

func rewriteBody(f *ir.Function, old []*ir.Arg, promoted map[int][]part, cx *passes.Context) {
	var variables []edit.AllocaUses
	fresh := f.Args()
	for i, arg := range old {
		parts, isPromoted := promoted[i]
		if !isPromoted {
			ir.ReplaceAllUses(arg, fresh[0])
			fresh = fresh[1:]
			continue
		}
		accesses, addresses := accessesOf(arg)
		for _, p := range parts {
			variable := ir.NewAlloca(p.typ)
			f.Entry().Prepend(variable)
			ir.NewStore(fresh[0], variable, variable.Align()).InsertAfter(variable)
			fresh = fresh[1:]
			for _, access := range accesses[p.offset] {
				access.ReplaceOperand(access.Address(), variable)
			}
			uses, _ := edit.ClassifyUses(variable)
			variables = append(variables, uses)
		}
		for _, address := range slices.Backward(addresses) {
			address.Erase()
		}
		ir.ReplaceAllUses(arg, ir.Poison(arg.Type())) // in debug records
	}
	edit.Promote(variables, cx.DomTree(f), nil)
}

// accessesOf lists the accesses through an argument by offset, which now include the loads for recursive calls,
// and the addresses that lead to them.
func accessesOf(arg *ir.Arg) (accesses map[int64][]*ir.Instr, addresses []*ir.Instr) {
	accesses = map[int64][]*ir.Instr{}
	for users := slices.Collect(arg.Users()); len(users) > 0; users = users[1:] {
		if in := users[0]; in.Op() == ir.GetElementPtr {
			addresses, users = append(addresses, in), slices.AppendSeq(users, in.Users())
		} else {
			_, offset := facts.StripOffsets(in.Address(), false)
			accesses[offset] = append(accesses[offset], in)
		}
	}
	return accesses, addresses
}

// allowVectors raises the width of the vectors that a function says it passes, if it states one.
func allowVectors(f *ir.Function, bits uint64) {
	const key = "min-legal-vector-width"
	attrs := f.Attrs()
	text, _ := attrs.Fn.Lookup(key)
	if width, err := strconv.ParseUint(text, 10, 64); err == nil && width < bits {
		attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrString, Key: key, Value: strconv.FormatUint(bits, 10)})
		f.SetAttrs(attrs)
	}
}
