package reassociate

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

// This file rewrites shifts, ors, subtractions and negations as sums and products, where that lets them
// join a tree. Each rewrite returns the instruction that now computes the value.

func (p *pass) shiftToProduct(in *ir.Instr) *ir.Instr {
	if in.Op() != ir.Shl {
		return in
	}
	amount, ok := ir.AsInt(in.Operand(1))
	if !ok || inner(in.Operand(0), ir.Mul) == nil && !feeds(in, ir.Mul, ir.Add) {
		return in
	}
	width := amount.Width()
	places := amount.Limit(width)
	if places == width {
		return in
	}
	p.cx.Did(in, "wrote the shift %v as a multiplication, so that it can be regrouped", in)
	product := p.supersede(in, ir.Mul, in.Operand(0), ir.ConstAP(in.Type(), apint.OneBit(width, places)))
	if product.SetFlags(in.Flags()); places == width-1 && !in.Has(ir.NUW) {
		product.DropFlags(ir.NSW) // this power of two is negative
	}
	p.revisit(in)
	return product
}

func (p *pass) orToSum(in *ir.Instr) *ir.Instr {
	if in.Op() != ir.Or {
		return in
	}
	x, y, related := in.Operand(0), in.Operand(1), []ir.Opcode{ir.Add, ir.Sub, ir.Mul, ir.Shl}
	if inner(x, related...) == nil && inner(y, related...) == nil && !feeds(in, related...) ||
		joinsLoads(in) || !in.Has(ir.Disjoint) && !(facts.Query{}).At(in).NoCommonBits(x, y) {
		return in
	}
	p.cx.Did(in, "wrote %v as an addition: its operands have no bit in common", in)
	p.revisit(in)
	// The or keeps its operands for now, so that the sum stays grouped as the bit fields were.
	return takeOver(in, ir.Add, x, y).AddFlags(ir.NUW | ir.NSW)
}

// joinsLoads reports whether an or seems to assemble a number from loaded parts, which a code generator
// turns into one load if it is left as it is.
func joinsLoads(or *ir.Instr) bool {
	work := []ir.Value{or}
	for budget := 64; len(work) > 0 && budget > 0; budget-- {
		in := work[len(work)-1].(*ir.Instr)
		work = work[:len(work)-1]
		var parts []ir.Value
		switch in.Op() {
		case ir.Or:
			parts = in.OperandValues()
		case ir.Shl, ir.ZExt:
			parts = in.OperandValues()[:1]
		default:
			return in.Op() == ir.Load
		}
		if slices.ContainsFunc(parts, func(v ir.Value) bool { return ir.AsInstr(v) == nil }) {
			return false
		}
		work = append(work, parts...)
	}
	return false
}

// negated returns x if v is -x, or else nil.
func negated(v ir.Value) ir.Value {
	in := ir.AsInstr(v)
	switch {
	case in == nil:
	case in.Op() == ir.FNeg:
		return in.Operand(0)
	case in.Op() == ir.Sub && ir.IsZero(in.Operand(0)):
		return in.Operand(1)
	case in.Op() == ir.FSub:
		if c, ok := ir.AsFloatOrSplat(in.Operand(0)); ok && c.IsZero() && (c.IsNegative() || in.Has(ir.NoSignedZeros)) {
			return in.Operand(1)
		}
	}
	return nil
}

func (p *pass) removeSubtraction(in *ir.Instr) *ir.Instr {
	a := arithmeticOf(in)
	if x := negated(in); x != nil {
		if inner(x, a.mul) != nil && !feeds(in, a.mul) {
			return p.negationToProduct(in)
		}
	} else if in.Op() == a.sub && adjoinsSum(in) {
		p.cx.Did(in, "wrote the subtraction %v as the addition of a negation, so that it can be regrouped", in)
		opposite := p.negate(in.Operand(1), in, maxNegationDepth)
		p.revisit(in)
		return p.supersede(in, a.add, in.Operand(0), opposite)
	}
	return in
}

func adjoinsSum(in *ir.Instr) bool {
	a := arithmeticOf(in)
	return !ir.IsUndefOrPoison(in.Operand(1)) &&
		(inner(in.Operand(0), a.add, a.sub) != nil || inner(in.Operand(1), a.add, a.sub) != nil || feeds(in, a.add, a.sub))
}

func (p *pass) negationToProduct(neg *ir.Instr) *ir.Instr {
	p.cx.Did(neg, "wrote the negation %v as a factor of -1", neg)
	product := p.supersede(neg, arithmeticOf(neg).mul, negated(neg), number(neg.Type(), -1))
	for user := range product.Users() {
		if user.Op().IsBinary() {
			p.revisit(user)
		}
	}
	p.revisit(neg)
	return product
}

const maxNegationDepth = 64

// negate gives -v at an instruction. It negates each term of a sum, so that they can cancel one by one.
func (p *pass) negate(v ir.Value, at *ir.Instr, depth int) ir.Value {
	if c := negativeOf(v); c != nil {
		return c
	}
	result := inner(v, ir.Add, ir.FAdd)
	if result != nil && depth > 0 {
		for i, operand := range result.Operands() {
			result.SetOperand(i, p.negate(operand, at, depth-1))
		}
		result.DropFlags(ir.NUW | ir.NSW)
		result.MoveBefore(at)
		result.SetName(result.Name() + ".neg")
		forgetRecords(result)
	} else if result = p.reuseNegation(v, at); result == nil {
		result = edit.Before(at).Add(newNegation(v, at.Flags()), v.Name()+".neg")
	}
	p.revisit(result)
	return result
}

// negativeOf is -v if that is a constant, or else nil.
func negativeOf(v ir.Value) ir.Constant {
	c, ok := v.(ir.Constant)
	switch {
	case !ok:
		return nil
	case isFloat(c):
		return fold.FNeg(c)
	}
	return fold.Binary(ir.Sub, ir.Zero(c.Type()), c)
}

func newNegation(v ir.Value, flags ir.Flags) *ir.Instr {
	if isFloat(v) {
		return ir.NewUnary(ir.FNeg, v).AddFlags(flags)
	}
	return ir.NewBinary(ir.Sub, ir.Zero(v.Type()), v)
}

// reuseNegation finds a negation of v and moves it up to v's definition, or returns nil.
func (p *pass) reuseNegation(v ir.Value, at *ir.Instr) *ir.Instr {
	place := p.f.Entry().FirstInsertionPoint()
	switch def := ir.AsInstr(v); {
	case ir.IsConstant(v):
		return nil
	case def == nil:
	case def.Op() == ir.Phi:
		place = def.Block().FirstInsertionPoint()
	default:
		place = def.Next()
	}
	for neg := range v.Users() {
		if place == nil || negated(neg) != v || p.blockRanks.Get(neg.Block()) == 0 {
			continue
		}
		if neg.Block() != place.Block() {
			edit.DropLoc(neg)
		}
		if neg != place {
			neg.MoveBefore(place)
		}
		if neg.Op() == ir.FSub {
			neg.SetOperand(0, fold.FNeg(ir.Zero(v.Type()))) // a negation even without nsz
		}
		neg.SetFlags(neg.Flags() & at.Flags() & ir.FastMath)
		return neg
	}
	return nil
}

// makeConstantsPositive turns x + y * -2.0 into x - y * 2.0, which is exact, so that equal products
// look alike.
func (p *pass) makeConstantsPositive(in *ir.Instr) *ir.Instr {
	if !fold.DenormalsIn(in.Function()).For(in.Type()).KeepsSigns() {
		return in // a tiny product may be +0.0 whatever its sign
	}
	for _, side := range []struct {
		op      ir.Opcode
		operand int
	}{{ir.FAdd, 1}, {ir.FAdd, 0}, {ir.FSub, 1}} {
		if in.Op() != side.op {
			continue
		}
		product, other := in.Operand(side.operand), in.Operand(1-side.operand)
		negatives := negativeFactors(product)
		flips := len(negatives)%2 == 1
		if len(negatives) == 0 || flips && in.Op() == ir.FAdd && adjoinsSum(in) {
			continue // the subtraction would be turned back
		}
		p.cx.Did(in, "moved the signs of the constants in %v out to %v", product, in)
		for _, u := range negatives {
			u.Set(negativeOf(u.Value()))
			forgetRecords(u.Instr())
		}
		if flips {
			p.revisit(in)
			in = p.supersede(in, ir.FAdd+ir.FSub-in.Op(), other, product)
		}
	}
	return in
}

// negativeFactors finds the negative constants in products and quotients that only v depends on.
func negativeFactors(v ir.Value) (negatives []*ir.Use) {
	for work := []ir.Value{v}; len(work) > 0; work = work[1:] {
		in := ir.AsInstr(work[0])
		if in == nil || !in.HasOneUse() || in.Op() != ir.FMul && in.Op() != ir.FDiv ||
			ir.IsConstant(in.Operand(0)) && (in.Op() == ir.FMul || ir.IsConstant(in.Operand(1))) {
			continue
		}
		for i, operand := range in.Operands() {
			if c, ok := ir.AsFloatOrSplat(operand); ok && c.IsNegative() {
				negatives = append(negatives, in.OperandUse(i))
			}
			work = append(work, operand)
		}
	}
	return negatives
}
