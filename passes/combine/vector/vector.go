// Package vector is vector-combine: the rewrites of vector code that are better only on some targets. Unlike
// those of instcombine, each prices the instructions that it would remove against those that it would add.
package vector

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

type combiner struct {
	f      *ir.Function
	cx     *passes.Context
	prices cost.Model
	work   []*ir.Instr
}

// A fold rewrites one instruction, and reports whether it did.
type fold func(*combiner, *ir.Instr) bool

// The early folds help wherever they run. The late ones would hide patterns from the vectorizers.
var (
	earlyFolds = []fold{
		(*combiner).loadWholeVector, (*combiner).widenLoad, (*combiner).scalarizeOperation,
		(*combiner).loadOnlyLanes, (*combiner).storeOnlyLane,
	}
	lateFolds = []fold{
		(*combiner).insertByShuffle, (*combiner).sinkPermutation, (*combiner).shuffleOperands, (*combiner).mergeShuffles,
		(*combiner).cancelShuffles, (*combiner).shuffleAfterBitCast, (*combiner).operateBeforeExtracting,
		(*combiner).compareBeforeExtracting, (*combiner).mergeReductions,
	}
)

// Run applies the folds until none is left, or only the early ones.
func Run(f *ir.Function, cx *passes.Context) {
	c := &combiner{f: f, cx: cx, prices: cost.For(f).By(cost.Throughput)}
	folds := earlyFolds
	if cx.Setting(OnlyEarly, 0) == 0 {
		folds = slices.Concat(earlyFolds, lateFolds)
	}
	hasNoVectors := c.prices.HasTarget() && c.prices.VectorBits == 0 && !c.prices.IsBorrowed
	if hasNoVectors {
		return
	}
	// Folds that break even could undo one another.
	budget := 0
	visit := func(in *ir.Instr) {
		for _, apply := range folds {
			if budget > 0 && apply(c, in) {
				budget--
				return
			}
		}
	}
	blocks := f.PostOrder()
	var isReachable ir.BlockSet
	for _, b := range blocks {
		isReachable.Add(b)
		budget += 8 * b.Len()
	}
	var instrs []*ir.Instr
	for b := range f.Blocks() {
		instrs = slices.AppendSeq(instrs[:0], b.Instrs())
		for _, in := range instrs {
			if isReachable.Has(b) && !in.IsErased() && concernsVectors(in) {
				visit(in)
			}
		}
	}
	for len(c.work) > 0 {
		in := c.work[len(c.work)-1]
		c.work = c.work[:len(c.work)-1]
		if !in.IsErased() && isReachable.Has(in.Block()) {
			visit(in)
		}
	}
}

// OnlyEarly names the setting with which the levels keep their first run of the pass to the early folds.
const OnlyEarly = "vector-combine-only-early"

// concernsVectors reports whether an instruction has a vector, or is computed from a lane of one.
func concernsVectors(in *ir.Instr) bool {
	if in.Type().IsVector() {
		return true
	}
	for _, v := range in.Operands() {
		operand := ir.AsInstr(v)
		if v.Type().IsVector() || (operand != nil && (operand.IsCall() || operand.Op() == ir.ExtractElement || operand.Op().IsCompare())) {
			return true
		}
	}
	return false
}

// replace puts a value in an instruction's place, and has all that is near it looked at again.
func (c *combiner) replace(old *ir.Instr, v ir.Value) {
	ir.ReplaceAllUses(old, v)
	if fresh := ir.AsInstr(v); fresh != nil {
		if fresh.Name() == "" {
			fresh.TakeName(old)
		}
		c.work = append(slices.AppendSeq(c.work, fresh.Users()), fresh)
		c.revisit(fresh.OperandValues())
	}
	c.eraseIfDead(old)
}

func (c *combiner) revisit(values []ir.Value) {
	for _, v := range values {
		if in := ir.AsInstr(v); in != nil {
			c.work = append(c.work, in)
		}
	}
}

// eraseIfDead revisits the other users of each operand, which may now be its only ones.
func (c *combiner) eraseIfDead(v ir.Value) {
	edit.EraseDead(v, func(dead *ir.Instr) {
		for _, operand := range dead.Operands() {
			if in := ir.AsInstr(operand); in != nil && in.NumUses() <= 3 {
				c.work = slices.AppendSeq(c.work, in.Users())
			}
		}
	})
}

// saved is what it gains to be rid of a user's operands: the price of those that nothing else uses.
func (c *combiner) saved(user *ir.Instr, operands ...*ir.Instr) (price int) {
	for i, in := range operands {
		if in != nil && !slices.Contains(operands[:i], in) && isOnlyUsedBy(in, user) {
			price += c.prices.Of(in)
		}
	}
	return price
}

func isOnlyUsedBy(in, user *ir.Instr) bool {
	for other := range in.Users() {
		if other != user {
			return false
		}
	}
	return true
}

func lengthOf(v ir.Value) int { return int(v.Type().Len()) }

func withLength(t *ir.Type, length int) *ir.Type { return ir.VectorOf(length, t.Scalar(), false) }

// numInputs counts the operands of an instruction that works on each lane alone. It is 0 for any other.
func numInputs(in *ir.Instr) int {
	switch op := in.Op(); {
	case !in.Type().IsFixedVector():
	case op.IsBinary(), op.IsCompare(), op == ir.FNeg:
		return in.NumOperands()
	case op.IsCast(), op == ir.Select:
		if first := in.Operand(0).Type(); first.IsVector() && first.Len() == in.Type().Len() {
			return in.NumOperands()
		}
	case op == ir.Call && in.Intrinsic().IsLanewiseInOneType() && !in.HasBundles():
		return in.NumArgs()
	}
	return 0
}

// isSameOperation compares two instructions that work on each lane alone, whatever their flags and lengths.
func isSameOperation(a, b *ir.Instr) bool {
	return a.Op() == b.Op() && a.Intrinsic() == b.Intrinsic() && (!a.Op().IsCompare() || a.Predicate() == b.Predicate()) &&
		a.Operand(0).Type().Scalar() == b.Operand(0).Type().Scalar() && numInputs(b) > 0
}

// redo does what an instruction does on other inputs, which may have another shape.
func redo(b edit.Builder, model *ir.Instr, flags ir.Flags, inputs ...ir.Value) ir.Value {
	t := inputs[0].Type().WithScalar(model.Type().Scalar())
	var in *ir.Instr
	switch {
	case model.IsCall():
		in = ir.NewCall(model.Function().Module().Intrinsic(model.Intrinsic(), t), inputs...)
	case model.Op().IsCompare():
		in = ir.NewCompare(model.Predicate(), inputs[0], inputs[1])
	default:
		in = ir.NewInstr(model.Op(), t, inputs...)
	}
	return b.Value(in.AddFlags(flags&ir.OptionalFlags), "")
}

// priceOn prices what an instruction does on some number of lanes, or on scalars if that is 0.
func (c *combiner) priceOn(model *ir.Instr, length int) int {
	shaped := func(t *ir.Type) *ir.Type {
		if length == 0 {
			return t.Scalar()
		}
		return withLength(t, length)
	}
	switch op, t := model.Op(), shaped(model.Type()); {
	case op == ir.Call:
		return c.prices.Intrinsic(model.Intrinsic(), t)
	case op == ir.Select:
		return c.prices.Select(t)
	case op.IsCompare():
		return c.prices.Compare(model.Predicate(), shaped(model.Operand(0).Type()), cost.Varying)
	case op.IsCast():
		return c.prices.Cast(op, shaped(model.Operand(0).Type()), t, cost.Alone)
	default:
		return c.prices.Arithmetic(op, t, cost.Varying)
	}
}
