package sroa

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// splitAggregateAccesses prepares an alloca for slicing. A load or store of a struct or an array
// becomes one for each scalar in it, and a GEP of a choice becomes a choice of GEPs.
// It stops at an access that has too many parts, and returns that.
func splitAggregateAccesses(alloca *ir.Instr) (tooLarge *ir.Instr) {
	var seen ir.InstrSet
	work := make([]*ir.Instr, 0, 16)
	follow := func(pointer *ir.Instr) {
		for u := range pointer.Uses() {
			if user := u.Instr(); (user.Op() != ir.Store || u.Index() == 1) && seen.Add(user) {
				work = append(work, user)
			}
		}
	}
	for follow(alloca); len(work) > 0; {
		in := work[len(work)-1]
		switch work = work[:len(work)-1]; in.Op() {
		case ir.Load, ir.Store:
			if t := in.AccessType(); t.IsAggregate() && in.IsSimple() && !t.IsScalable() {
				if hasTooManyParts(t) {
					return in
				}
				splitAccess(in)
			}
		case ir.GetElementPtr:
			follow(distribute(in))
		case ir.BitCast, ir.AddrSpaceCast, ir.Phi, ir.Select:
			follow(in)
		}
	}
	return nil
}

// mostParts bounds the members, at all levels, of an access that is split. Each becomes three instructions.
const mostParts = 1 << 16

func hasTooManyParts(t *ir.Type) bool {
	allowance := mostParts
	for work := []*ir.Type{t}; len(work) > 0; {
		top := work[len(work)-1]
		if work = work[:len(work)-1]; !top.IsAggregate() {
			continue
		}
		if top.Len() > uint64(allowance) {
			return true
		}
		allowance -= int(top.Len())
		for i := range int(top.Len()) {
			work = append(work, top.Member(i))
		}
	}
	return false
}

// leaf is a scalar inside an aggregate.
type leaf struct {
	typ    *ir.Type
	path   []int
	offset uint64
	name   string
}

func leavesOf(t *ir.Type, name string) (leaves []leaf) {
	for stack := []leaf{{typ: t, name: name}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !top.typ.IsAggregate() {
			leaves = append(leaves, top)
			continue
		}
		for i := int(top.typ.Len()) - 1; i >= 0; i-- {
			offset := uint64(i) * top.typ.Member(i).AllocSize()
			if top.typ.IsStruct() {
				offset = top.typ.FieldOffset(i)
			}
			t.Context().Spend(int64(8*len(top.path) + len(top.name))) // both grow with the depth
			stack = append(stack, leaf{top.typ.Member(i), append(slices.Clip(top.path), i), top.offset + offset, top.name + "." + strconv.Itoa(i)})
		}
	}
	return leaves
}

func splitAccess(access *ir.Instr) {
	t, b := access.AccessType(), edit.Before(access)
	addressOf := func(l leaf) ir.Value {
		indices := []ir.Value{ir.Zero(t.Context().Int(32))}
		for _, i := range l.path {
			indices = append(indices, ir.ConstInt(indices[0].Type(), int64(i)))
		}
		return b.Value(ir.NewGEP(t, access.Address(), indices...).AddFlags(ir.InBounds), l.name+".gep")
	}
	if access.Op() == ir.Store {
		for _, l := range leavesOf(t, access.Operand(0).Name()+".fca") {
			v := b.Value(ir.NewExtractValue(access.Operand(0), l.path...), l.name+".extract")
			copyAccessTags(b.Add(ir.NewStore(v, addressOf(l), ir.AlignAt(access.Align(), l.offset)), ""), access, l.offset)
		}
		access.Erase()
		return
	}
	var whole ir.Value = ir.Poison(t)
	for _, l := range leavesOf(t, access.Name()+".fca") {
		load := b.Add(ir.NewLoad(l.typ, addressOf(l), ir.AlignAt(access.Align(), l.offset)), l.name+".load")
		copyAccessTags(load, access, l.offset)
		whole = b.Value(ir.NewInsertValue(whole, load, l.path...), l.name+".insert")
	}
	access.ReplaceWith(whole)
}

// distribute moves a GEP into the one select or phi among its operands, if all its offsets then
// become constants. It returns what now gives the address.
func distribute(gep *ir.Instr) *ir.Instr {
	var choice *ir.Instr
	for i, operand := range gep.Operands() {
		in := ir.AsInstr(operand)
		_, isConstant := ir.AsInt(operand)
		switch isChoice := in != nil && (in.Op() == ir.Select || in.Op() == ir.Phi || i > 0 && isBoolAsInt(in)); {
		case isChoice && choice == nil && (i == 0 || hasConstantOptions(in)):
			choice = in
		case isChoice || i > 0 && !isConstant:
			return gep
		}
	}
	if choice == nil || !gep.Type().IsPointer() {
		return gep
	}
	with := func(b edit.Builder, option ir.Value, name string) ir.Value {
		clone := gep.Clone()
		clone.ReplaceOperand(choice, option)
		return b.Value(clone, name+".sroa.gep")
	}
	var merged *ir.Instr
	if choice.Op() != ir.Phi {
		b, options := edit.Before(gep), optionsOf(choice)
		ifTrue, ifFalse := with(b, options[0], options[0].Name()), with(b, options[1], options[1].Name())
		merged = b.Add(ir.NewSelect(choice.Operand(0), ifTrue, ifFalse), choice.Name()+".sroa.sel")
		merged.CopyMetadata(choice, ir.MDProf)
	} else if base := gep.Operand(0); isFixed(choice.OperandValues()...) && (base == choice || isFixed(base)) {
		merged = edit.Before(choice).Add(ir.NewPhi(gep.Type(), choice.NumOperands()), choice.Name()+".sroa.phi")
		for option, pred := range choice.Incoming() {
			v := merged.IncomingFrom(pred)
			if v == nil {
				v = with(edit.Before(gep.Function().Entry().Last()), option, choice.Name())
			}
			merged.AddIncoming(v, pred)
		}
	} else {
		return gep
	}
	gep.ReplaceWith(merged)
	return merged
}

func isBoolAsInt(in *ir.Instr) bool { return in.Op() == ir.ZExt && in.Operand(0).Type().IsBool() }

func optionsOf(choice *ir.Instr) []ir.Value {
	switch choice.Op() {
	case ir.Phi:
		return choice.OperandValues()
	case ir.Select:
		return choice.OperandValues()[1:]
	}
	return []ir.Value{ir.ConstInt(choice.Type(), 1), ir.Zero(choice.Type())}
}

func hasConstantOptions(choice *ir.Instr) bool {
	return !slices.ContainsFunc(optionsOf(choice), func(v ir.Value) bool {
		_, isConstant := ir.AsInt(v)
		return !isConstant
	})
}

// isFixed reports whether the values all exist by the end of the entry block.
func isFixed(values ...ir.Value) bool {
	return !slices.ContainsFunc(values, func(v ir.Value) bool { return ir.AsInstr(v) != nil && !ir.AsInstr(v).IsStaticAlloca() })
}
