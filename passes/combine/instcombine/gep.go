// Address computations. In standard form a getelementptr has one index, of the pointer's own width,
// and a constant one counts bytes.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

func gepPeepholes() []peephole {
	gep := func(name, sentence string, apply func(*combiner, *ir.Instr) ir.Value) peephole {
		return peephole{name: name, sentence: sentence, on: ops(ir.GetElementPtr), apply: apply}
	}
	return []peephole{
		gep("index-width", "An index has the width of a pointer, so the conversion is written out.", (*combiner).resizeIndices),
		gep("offset-in-bytes", "An offset that is constant, or scaled anyway, is counted in bytes.", (*combiner).offsetInBytes),
		gep("drop-zero-index", "An index of zero does not move the address.", (*combiner).dropZeroIndex),
		gep("split-indices", "Each index gets a step of its own, which other addresses can share.", (*combiner).splitIndices),
		gep("merge-constant-offsets", "Two constant offsets on the way to this address add up to one.", (*combiner).mergeConstantOffsets),
		gep("merge-steps", "Two steps over the same type add up to one.", (*combiner).mergeSteps),
		gep("infer-gep-flags", "The address is known to stay within its object, or to move forwards.", (*combiner).inferGEPFlags),
		gep("split-index-sum", "Adding each term of the index in its own step exposes the parts that do not change.", (*combiner).splitIndexSum),
		gep("undo-index-division", "Dividing by the size of an element and scaling by it cancel.", (*combiner).undoIndexDivision),
		gep("offset-into-choice", "Each of the addresses that are chosen from is a constant.", (*combiner).offsetIntoChoice),
		{name: "pointer-difference", sentence: "Both addresses start from the same one, so only their offsets differ.",
			on: ops(ir.Sub), apply: (*combiner).pointerDifference},
	}
}

func isByteGEP(gep ir.Operator) bool { return gep.ElemType() == gep.Type().Context().Int(8) }

// hasFixedOffset reports whether a getelementptr gives one address, by sizes that are constants.
func hasFixedOffset(gep ir.Operator) bool {
	return !gep.Type().IsVector() && !gep.ElemType().IsScalable()
}

// asGEP returns v if it is a getelementptr with a fixed offset, as an instruction or a constant, or nil.
func asGEP(v ir.Value) ir.Operator {
	if op := ir.AsOperator(v); op != nil && op.Op() == ir.GetElementPtr && hasFixedOffset(op) {
		return op
	}
	return nil
}

func newGEP(elem *ir.Type, flags ir.Flags, base ir.Value, indices ...ir.Value) *ir.Instr {
	return ir.NewGEP(elem, base, indices...).AddFlags(flags)
}

func (c *combiner) addBytes(base ir.Value, offset int64, flags ir.Flags) ir.Value {
	return c.b.PtrAdd(base, ir.ConstInt(base.Type().IndexType(), offset), flags, "")
}

// offsetFlags are what the promises of a getelementptr say about the arithmetic of its offset.
func offsetFlags(gep ir.Flags) ir.Flags { return flagIf(gep.Has(ir.NUSW), ir.NSW) | gep&ir.NUW }

// offsetOf builds the number of bytes that a getelementptr with a fixed offset adds.
func (c *combiner) offsetOf(gep ir.Operator) ir.Value {
	t, flags := gep.Type().IndexType(), offsetFlags(gep.Flags())
	var sum ir.Value = ir.Zero(t)
	for _, step := range ir.IndexSteps(gep) {
		var term ir.Value = ir.ConstInt(t, int64(step.Offset))
		if step.Struct == nil {
			term = c.b.Resize(ir.SExt, step.Index, t, edit.Suffixed(step.Index, ".c"))
			if size := step.Elem.AllocSize(); size != 1 {
				term = c.b.Binary(ir.Mul, flags, term, ir.ConstInt(t, int64(size)), edit.Suffixed(gep, ".idx"))
			}
		}
		sum = c.addOffsets(sum, term, flags)
	}
	return sum
}

func (c *combiner) addOffsets(x, y ir.Value, flags ir.Flags) ir.Value {
	switch {
	case ir.IsZero(x):
		return y
	case ir.IsZero(y):
		return x
	}
	return c.b.Binary(ir.Add, flags, x, y, "")
}

func (c *combiner) resizeIndices(gep *ir.Instr) (changed ir.Value) {
	for i, step := range ir.IndexSteps(gep) {
		index := step.Index
		t := index.Type().WithScalar(gep.Type().Scalar().IndexType())
		switch {
		case step.Struct != nil:
		case step.Elem.IsSized() && step.Elem.AllocSize() == 0 && !ir.IsZero(index):
			changed = c.setOperand(gep, i, ir.Zero(t))
		case index.Type() != t:
			changed = c.setOperand(gep, i, c.b.Resize(ir.SExt, index, t, ""))
			if trunc := ir.AsOp(gep.Operand(i), ir.Trunc); trunc != nil {
				trunc.AddFlags(offsetFlags(gep.Flags()))
			}
		}
	}
	return changed
}

func (c *combiner) offsetInBytes(gep *ir.Instr) ir.Value {
	if isByteGEP(gep) || !hasFixedOffset(gep) || gep.NumOperands() < 2 {
		return nil
	}
	if offset, ok := ir.ConstantOffset(gep); ok {
		return c.addBytes(gep.Operand(0), offset, gep.Flags())
	}
	index := gep.Operand(1)
	_, _, isProduct := ir.WithConstant(index, ir.Mul)
	_, _, isShift := ir.WithConstant(index, ir.Shl)
	if gep.NumOperands() == 2 && (isProduct || isShift) && index.HasOneUse() {
		return c.b.PtrAdd(gep.Operand(0), c.offsetOf(gep), gep.Flags(), "")
	}
	return nil
}

func (c *combiner) dropZeroIndex(gep *ir.Instr) ir.Value {
	n, elem := gep.NumOperands(), gep.ElemType()
	isZero := func(i int) bool { return ir.IsZero(gep.Operand(i)) && !gep.Operand(i).Type().IsVector() }
	switch {
	case n < 3:
	case isZero(n - 1):
		return newGEP(elem, gep.Flags(), gep.Operand(0), gep.OperandValues()[1:n-1]...)
	case isZero(1) && elem.IsArray():
		return newGEP(elem.Elem(), gep.Flags(), gep.Operand(0), gep.OperandValues()[2:]...)
	}
	return nil
}

func (c *combiner) splitIndices(gep *ir.Instr) ir.Value {
	if gep.NumOperands() < 3 {
		return nil
	}
	indices, cut := gep.OperandValues()[1:], 1
	if ir.IsZero(indices[0]) {
		cut = 2
	}
	if cut == len(indices) {
		return nil
	}
	front := c.b.Value(newGEP(gep.ElemType(), gep.Flags(), gep.Operand(0), indices[:cut]...), gep.Name()+".split")
	rest := append([]ir.Value{ir.Zero(gep.Type().Scalar().IndexType())}, indices[cut:]...)
	return newGEP(ir.IndexedType(gep.ElemType(), indices[:cut]), gep.Flags(), front, rest...)
}

// summedFlags are the promises that hold when the offsets of two steps are added first.
func summedFlags(a, b ir.Flags) ir.Flags {
	if shared := a & b; !shared.Has(ir.InBounds) {
		return shared &^ ir.NUSW
	}
	return a & b
}

// maxGEPChain bounds walks from an address towards its base.
const maxGEPChain = 16

func (c *combiner) mergeConstantOffsets(gep *ir.Instr) ir.Value {
	outer, isConstant := ir.ConstantOffset(gep)
	if !isConstant || !hasFixedOffset(gep) {
		return nil
	}
	flags := gep.Flags()
	var between []*ir.Instr
	for step := ir.AsOp(gep.Operand(0), ir.GetElementPtr); step != nil && hasFixedOffset(step) && len(between) < maxGEPChain; step = ir.AsOp(step.Operand(0), ir.GetElementPtr) {
		flags = summedFlags(flags, step.Flags())
		inner, ok := ir.ConstantOffset(step)
		if !ok {
			if between = append(between, step); !step.HasOneUse() {
				return nil
			}
			continue
		}
		if len(between) == 0 {
			return c.addBytes(step.Operand(0), inner+outer, flags)
		}
		// Steps may change places and keep their promises only if all go forwards.
		flags = flagIf(flags.Has(ir.NUW), flags)
		c.setOperand(between[len(between)-1], 0, step.Operand(0))
		for _, moved := range between {
			moved.SetFlags(flags)
			c.work.push(moved)
		}
		return c.addBytes(between[0], inner+outer, flags)
	}
	return nil
}

func (c *combiner) mergeSteps(gep *ir.Instr) ir.Value {
	inner := asGEP(gep.Operand(0))
	if inner == nil || !hasFixedOffset(gep) || gep.NumOperands() != 2 || inner.NumOperands() != 2 {
		return nil
	}
	index := gep.Operand(1)
	offset, isConstant := ir.ConstantOffset(inner)
	if x, k, ok := splitSum(index); ok && isConstant && isByteGEP(inner) && k.IsInt64() {
		offset += k.Int64() * int64(gep.ElemType().AllocSize())
		if offset == 0 || index.HasOneUse() && ir.AsInstr(inner) != nil && inner.HasOneUse() {
			flags := gep.Flags() & inner.Flags()
			flags = flagIf(flags.Has(ir.NUW) && neverWraps(index, ir.NUW), summedFlags(flags, flags))
			return newGEP(gep.ElemType(), flags, c.addBytes(inner.Operand(0), offset, flags), x)
		}
	}
	if inner.ElemType() != gep.ElemType() || inner.Operand(1).Type() != index.Type() {
		return nil
	}
	if sum := simplify.Binary(ir.Add, 0, index, inner.Operand(1), c.q); sum != nil {
		return c.b.Value(newGEP(gep.ElemType(), summedFlags(gep.Flags(), inner.Flags()), inner.Operand(0), sum), "")
	}
	return nil
}

// asSum returns v if it is an add, or an or that carries nothing; or nil.
func asSum(v ir.Value) *ir.Instr {
	if in := ir.AsInstr(v); in != nil && (in.Op() == ir.Add || in.Op() == ir.Or && in.Has(ir.Disjoint)) {
		return in
	}
	return nil
}

func splitSum(v ir.Value) (x ir.Value, k apint.Int, ok bool) {
	if sum := asSum(v); sum != nil {
		return ir.WithConstant(sum, sum.Op())
	}
	return nil, k, false
}

// neverWraps reports whether v is a sum with this promise.
func neverWraps(v ir.Value, flag ir.Flags) bool {
	sum := asSum(v)
	return sum != nil && (sum.Op() == ir.Or || sum.Has(flag))
}

func (c *combiner) inferGEPFlags(gep *ir.Instr) ir.Value {
	if !gep.Has(ir.InBounds) && hasFixedOffset(gep) {
		own, isConstant := ir.ConstantOffset(gep)
		base, before := facts.StripOffsets(gep.Operand(0), true)
		size, orNull := facts.DereferenceableBytes(base)
		if isConstant && own >= 0 && before >= 0 && size > 0 && !orNull && uint64(own)+uint64(before) <= size {
			return gep.AddFlags(ir.InBounds | ir.NUSW)
		}
	}
	if !gep.Has(ir.NUSW) || gep.Has(ir.NUW) || gep.Type().IsVector() {
		return nil
	}
	for i := 1; i < gep.NumOperands(); i++ {
		if !c.q.IsNonNegative(gep.Operand(i)) {
			return nil
		}
	}
	return gep.AddFlags(ir.NUW)
}

func (c *combiner) splitIndexSum(gep *ir.Instr) ir.Value {
	if gep.NumOperands() != 2 || gep.Type().IsVector() || !gep.Operand(1).HasOneUse() {
		return nil
	}
	index, elem := gep.Operand(1), gep.ElemType()
	inTwoSteps := func(sum *ir.Instr, x, y ir.Value) ir.Value {
		flags := flagIf(gep.Has(ir.NUW) && neverWraps(sum, ir.NUW), gep.Flags())
		return c.b.Value(newGEP(elem, flags, c.b.Value(newGEP(elem, flags, gep.Operand(0), x), ""), y), "")
	}
	if sum := asSum(index); sum != nil {
		return inTwoSteps(sum, sum.Operand(0), sum.Operand(1))
	}
	ext := ir.AsInstr(index)
	if ext == nil || ext.Op() != ir.SExt && (ext.Op() != ir.ZExt || !ext.Has(ir.NonNeg)) {
		return nil
	}
	if x, k, ok := splitSum(ext.Operand(0)); ok && ext.Operand(0).HasOneUse() && neverWraps(ext.Operand(0), ir.NSW) {
		return inTwoSteps(asSum(ext.Operand(0)), c.b.Cast(ir.SExt, x, ext.Type(), ""), ir.ConstAP(ext.Type(), k.SExt(widthOf(ext))))
	}
	return nil
}

func (c *combiner) undoIndexDivision(gep *ir.Instr) ir.Value {
	if gep.NumOperands() != 2 || !hasFixedOffset(gep) {
		return nil
	}
	quotient := ir.AsInstr(gep.Operand(1))
	if quotient == nil || !quotient.Has(ir.Exact) {
		return nil
	}
	bytes, divisor, ok := ir.WithConstant(quotient, quotient.Op())
	if ok && quotient.Op().IsShift() {
		divisor = apint.One(divisor.Width()).Shl(divisor.Limit(divisor.Width()))
	}
	if !ok || !divisor.IsPositive() {
		return nil
	}
	size := apint.New(divisor.Width(), gep.ElemType().AllocSize())
	if divisor == size {
		return c.b.PtrAdd(gep.Operand(0), bytes, gep.Flags(), "")
	}
	isOwnIndex := quotient.HasOneUse() && quotient.Type() == gep.Type().IndexType()
	if !isOwnIndex || size.IsZero() || size.IsOne() || !divisor.URem(size).IsZero() {
		return nil
	}
	rest := divisor.UDiv(size)
	if quotient.Op().IsShift() {
		rest = apint.New(rest.Width(), uint64(rest.TrailingZeros()))
	}
	offset := c.b.Binary(quotient.Op(), ir.Exact, bytes, ir.ConstAP(bytes.Type(), rest), "")
	return c.b.PtrAdd(gep.Operand(0), offset, gep.Flags(), "")
}

func (c *combiner) offsetIntoChoice(gep *ir.Instr) ir.Value {
	choice := ir.AsOp(gep.Operand(0), ir.Select)
	if choice == nil || !ir.IsConstant(choice.Operand(1)) || !ir.IsConstant(choice.Operand(2)) || !hasFixedOffset(gep) {
		return nil
	}
	offset, ok := ir.ConstantOffset(gep)
	if !ok {
		return nil
	}
	return selectLike(choice, c.addBytes(choice.Operand(1), offset, gep.Flags()), c.addBytes(choice.Operand(2), offset, gep.Flags()))
}

// route is the steps from a base to an address, last step first, and the promises that all of them make.
type route struct {
	steps []ir.Operator
	flags ir.Flags
	// keepsSteps forbids rewriting a step to share its offset.
	keepsSteps bool
}

func routeOf(steps []ir.Operator) route {
	r := route{steps: steps, flags: ir.InBounds | ir.NUSW | ir.NUW}
	for i, step := range steps {
		if r.flags &= step.Flags(); i > 0 {
			r.flags = summedFlags(r.flags, r.flags)
		}
	}
	return r
}

// routesFromCommonBase finds the nearest address from which two others are computed.
func routesFromCommonBase(x, y ir.Value) (toX, toY route, ok bool) {
	if asGEP(x) == nil && asGEP(y) == nil {
		return toX, toY, false
	}
	chain := func(p ir.Value) (steps []ir.Operator, addresses []ir.Value) {
		addresses = append(addresses, p)
		for step := asGEP(p); step != nil && len(steps) < maxGEPChain; step = asGEP(step.Operand(0)) {
			steps, addresses = append(steps, step), append(addresses, step.Operand(0))
		}
		return steps, addresses
	}
	xSteps, xAddresses := chain(x)
	ySteps, yAddresses := chain(y)
	for j, address := range yAddresses {
		if i := slices.Index(xAddresses, address); i >= 0 {
			toX, toY = routeOf(xSteps[:i]), routeOf(ySteps[:j])
			return toX, toY, toX.sharedSteps()+toY.sharedSteps() <= 2
		}
	}
	return toX, toY, false
}

// sharedSteps counts the variable steps whose arithmetic would be written twice.
func (r route) sharedSteps() (count int) {
	shared := false
	for _, step := range r.steps {
		_, isConstant := ir.ConstantOffset(step)
		if shared = shared || !step.HasOneUse(); shared && !isConstant {
			count++
		}
	}
	return count
}

// offsetAlong builds the length of a route. A step that stays in use is rewritten to share its offset.
func (c *combiner) offsetAlong(r route, t *ir.Type) ir.Value {
	var sum ir.Value = ir.Zero(t)
	here := c.b
	for _, step := range slices.Backward(r.steps) {
		gep := ir.AsInstr(step)
		if gep != nil && !r.keepsSteps {
			c.b = c.before(gep)
		}
		offset := c.offsetOf(step)
		staysInUse := gep != nil && !gep.HasOneUse()
		if staysInUse && !r.keepsSteps && !isByteGEP(gep) && !ir.IsConstant(offset) && gep.NumOperands() == 2 {
			gep.SetElemType(t.Context().Int(8))
			c.setOperand(gep, 1, offset)
		}
		c.b = here
		sum = c.addOffsets(sum, offset, offsetFlags(r.flags))
	}
	return sum
}

func (c *combiner) pointerDifference(sub *ir.Instr) ir.Value {
	x, y := ir.AsOperator(sub.Operand(0)), ir.AsOperator(sub.Operand(1))
	if x == nil || y == nil || x.Op() != ir.PtrToInt || y.Op() != ir.PtrToInt || x.Operand(0).Type().IndexType() != sub.Type() {
		return nil
	}
	toX, toY, ok := routesFromCommonBase(x.Operand(0), y.Operand(0))
	if !ok {
		return nil
	}
	// The distance from the base itself is usually divided by the size again, which leaves nothing to share.
	toX.keepsSteps, toY.keepsSteps = len(toY.steps) == 0, len(toX.steps) == 0
	xOffset, yOffset := c.offsetAlong(toX, sub.Type()), c.offsetAlong(toY, sub.Type())
	if ir.IsZero(yOffset) {
		return xOffset
	}
	shared := toX.flags & toY.flags
	return c.b.Binary(ir.Sub, flagIf(shared.Has(ir.InBounds), ir.NSW)|sub.Flags()&shared&ir.NUW, xOffset, yOffset, "gepdiff")
}
