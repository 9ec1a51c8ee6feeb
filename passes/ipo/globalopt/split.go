package globalopt

// This file splits a struct or an array into one variable for each part that is accessed: scalar
// replacement of aggregates, for globals.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
)

// maxParts bounds the new variables that are both read and changed. The others will vanish.
const maxParts = 16

// A part is the bytes of a variable that some loads and stores access, all as one type.
type part struct {
	offset        uint64
	initial       ir.Constant
	accesses      []*ir.Instr
	read, changed bool
}

func (p *part) end() uint64 { return p.offset + p.initial.Type().AllocSize() }

func (o *optimizer) split(g *ir.GlobalVar) bool {
	addresses, uses := accessesOf(g)
	parts := o.partsOf(g, uses)
	if len(parts) == 0 || len(parts) == 1 && parts[0].initial.Type() == g.ValueType() {
		return false
	}
	lasting := 0
	for i, p := range parts {
		if p.end() > g.ValueType().AllocSize() || i > 0 && p.offset < parts[i-1].end() {
			o.miss(p.accesses[0], "%v is not split: this access overlaps another, or the variable's end", g)
			return false
		}
		if p.read && p.changed {
			lasting++
		}
	}
	if lasting > maxParts {
		o.miss(g, "%v is not split: it would become %v variables, and the limit is %v", g, lasting, maxParts)
		return false
	}
	o.did(g, "%v is split into a variable for each part that is used (%v): every access is at a fixed offset", g, len(parts))
	for i, p := range parts {
		fresh := o.addPart(g, fmt.Sprintf("%s.%d", g.Name(), i), p)
		for _, in := range p.accesses {
			in.SetOperand(in.NumOperands()-1, fresh)
			in.SetAlign(fresh.Props().Align)
		}
	}
	for _, address := range slices.Backward(addresses) {
		if in := ir.AsInstr(address); in != nil {
			in.Erase()
		}
	}
	g.Erase()
	return true
}

// partsOf lists the parts of a variable by offset, or none if some access is not to a fixed part.
func (o *optimizer) partsOf(g *ir.GlobalVar, uses []*ir.Use) (parts []*part) {
	byOffset := map[int64]*part{}
	for _, u := range uses {
		in := u.Instr()
		if in == nil || in.Op() != ir.Load && in.Op() != ir.Store || in.AccessType().IsScalable() {
			return nil
		}
		offset, isFixed := offsetIn(g, in.Address(), false)
		if !isFixed || offset < 0 || in.Address().Type() != g.Type() {
			o.miss(in, "%v is not split: this access is not at a fixed offset in it", g)
			return nil
		}
		p := byOffset[offset]
		if p == nil {
			p = &part{offset: uint64(offset), initial: fold.LoadAt(in.AccessType(), g.Initializer(), offset)}
			byOffset[offset], parts = p, append(parts, p)
		}
		if p.initial == nil || p.initial.Type() != in.AccessType() {
			return nil
		}
		p.accesses = append(p.accesses, in)
		p.read = p.read || in.Op() == ir.Load
		p.changed = p.changed || in.Op() == ir.Store && in.Operand(0) != p.initial
	}
	slices.SortFunc(parts, func(a, b *part) int { return cmp.Compare(a.offset, b.offset) })
	return parts
}

func (o *optimizer) addPart(g *ir.GlobalVar, name string, p *part) *ir.GlobalVar {
	fresh := o.addLike(g, name, p.initial)
	props := fresh.Props()
	props.Align = ir.AlignAt(cmp.Or(props.Align, g.ValueType().Align()), p.offset)
	for _, in := range p.accesses {
		if in.IsAtomic() { // would need a lock if it were less aligned
			props.Align = max(props.Align, in.Align())
		}
	}
	fresh.SetProps(props)
	describePart(fresh, g, p.offset)
	return fresh
}
