package licm

// (x*a + y*b) * c, with a, b and c invariant, becomes x*(a*c) + y*(b*c), which multiplies once less in the loop.

import (
	"github.com/optplay/optplay/ir"
)

// maxFactored bounds the products that one factor is spread over, since each takes a register.
const maxFactored = 5

func (m *mover) spreadFactor(outer *ir.Instr) {
	sum, factor, _ := m.split(outer)
	if sum == nil {
		return
	}
	sums, products := m.sumOfProducts(sum, outer.Op())
	if len(products) == 0 || len(products) > maxFactored {
		return
	}
	m.cx.Did(outer, "%v is spread over the products in %v, so that the invariant factors meet before the loop", factor, sum)
	for _, in := range sums {
		in.DropFlags(ir.NUW | ir.NSW)
	}
	for _, product := range products {
		varying, invariant, swapped := m.split(product)
		flags := product.Flags() & ir.FastMath
		x, y := ir.Value(varying), m.beforeLoop().Binary(product.Op(), flags, invariant, factor, "factor.op."+product.Op().String())
		if swapped {
			x, y = y, x
		}
		name := product.Name()
		scaled := ir.NewBinary(product.Op(), x, y).AddFlags(flags)
		product.ReplaceWithNew(scaled)
		scaled.SetName(name + ".reass")
	}
	scaledSum, _, _ := m.split(outer)
	outer.ReplaceWith(scaledSum)
}

// sumOfProducts takes apart a tree that nothing else uses, whose leaves each have one invariant factor.
func (m *mover) sumOfProducts(root *ir.Instr, multiply ir.Opcode) (sums, products []*ir.Instr) {
	add := ir.Add
	if multiply == ir.FMul {
		add = ir.FAdd
	}
	for work := []*ir.Instr{root}; len(work) > 0 && len(products) <= maxFactored; {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		if in == nil || !in.HasOneUse() || !in.IsAssociative() || m.loop.IsInvariant(in) {
			return nil, nil
		}
		if in.Op() == add {
			sums, work = append(sums, in), append(work, ir.AsInstr(in.Operand(0)), ir.AsInstr(in.Operand(1)))
			continue
		}
		if in.Op() != multiply {
			return nil, nil
		}
		if varying, _, _ := m.split(in); varying == nil {
			return nil, nil
		}
		products = append(products, in)
	}
	return sums, products
}
