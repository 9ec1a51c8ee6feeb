package reassociate

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// This file joins the terms of an xor that mask one value. Both x|c and x&c have the form
// (x & keep) ^ flip, and two such terms xor to one.

type masked struct {
	value      ir.Value // nil once it has cancelled
	x          ir.Value
	keep, flip apint.Int
}

func maskedOf(v ir.Value) *masked {
	if in := ir.AsInstr(v); in != nil && (in.Op() == ir.And || in.Op() == ir.Or) {
		for i, operand := range in.Operands() {
			if c, ok := ir.AsIntOrSplat(operand); ok && in.Op() == ir.And {
				return &masked{v, in.Operand(1 - i), c, apint.Zero(c.Width())}
			} else if ok {
				return &masked{v, in.Operand(1 - i), c.Not(), c}
			}
		}
	}
	width := v.Type().Scalar().Bits()
	return &masked{v, v, apint.AllOnes(width), apint.Zero(width)}
}

func (p *pass) joinMasks(t *tree) {
	constant := apint.Zero(t.root.Type().Scalar().Bits())
	var terms []*masked
	for _, term := range t.terms {
		if c, ok := ir.AsIntOrSplat(term.value); ok {
			constant = constant.Xor(c)
		} else {
			terms = append(terms, maskedOf(term.value))
		}
	}
	byValue := slices.Clone(terms)
	slices.SortStableFunc(byValue, func(a, b *masked) int { return cmp.Compare(p.rankOf(a.x), p.rankOf(b.x)) })
	changed := false
	for i, m := range byValue {
		if !constant.IsZero() && m.flip == constant && m.value.HasOneUse() {
			constant, changed = constant.Xor(m.flip), true
			p.remask(m, m.keep, t.root)
		}
		if i == 0 {
			continue
		}
		if prev := byValue[i-1]; prev.value != nil && m.value != nil && prev.x == m.x && isWorthJoining(prev, m, constant) {
			constant, changed = constant.Xor(prev.flip).Xor(m.flip), true
			p.revisit(prev.value)
			p.remask(m, m.keep.Xor(prev.keep), t.root)
			prev.value = nil
		}
	}
	if !changed {
		return
	}
	t.terms = t.terms[:0]
	for _, m := range terms {
		if m.value != nil {
			t.terms = append(t.terms, p.termOf(m.value))
		}
	}
	t.terms = append(t.terms, term{value: ir.ConstAP(t.root.Type(), constant)})
}

// isWorthJoining reports whether joining two terms adds no more instructions than it removes. It may
// need a new and, and an xor with a constant if there is none yet.
func isWorthJoining(a, b *masked, constant apint.Int) bool {
	keep := a.keep.Xor(b.keep)
	bothAnds := ir.AsOp(a.value, ir.And) != nil && ir.AsOp(b.value, ir.And) != nil
	return bothAnds || keep.IsZero() || keep.IsAllOnes() || !constant.IsZero() || a.value.HasOneUse() || b.value.HasOneUse()
}

// remask makes a term x & keep.
func (p *pass) remask(m *masked, keep apint.Int, at *ir.Instr) {
	p.revisit(m.value)
	m.keep, m.flip = keep, apint.Zero(keep.Width())
	switch {
	case keep.IsZero():
		m.value = nil
	case keep.IsAllOnes():
		m.value = m.x
	default:
		m.value = emit(ir.And, m.x, ir.ConstAP(at.Type(), keep), "and.ra", at)
	}
}
