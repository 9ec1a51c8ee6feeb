// Classical strength reduction (Allen, Cocke and Kennedy, "Reduction of Operator Strength", 1981). A value that is
// computed by multiplying a loop's counter grows by a fixed step, so a phi and an addition can compute it. If the
// counter is then left with only the exit's test, that test moves to the new phi.
//
// LLVM's pass of this name is another algorithm: a search for the formulas that suit a target's addressing modes.

package loop

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
)

// maxNewPhis bounds the phis that one loop gains. Each takes a register for as long as the loop runs.
const maxNewPhis = 32

type reducer struct {
	l        *analysis.Loop
	cx       *passes.Context
	s        *scev.Evolution
	expander *expand.Expander
	made     []inductionVariable
}

// inductionVariable is a phi that the pass has made, with the recurrence that it stands for.
type inductionVariable struct {
	phi *ir.Instr
	rec *scev.Expr
}

// ReduceStrength replaces the multiplications of a loop's counters by additions.
func ReduceStrength(l *analysis.Loop, cx *passes.Context) {
	if !l.IsSimplified() || l.Header().FirstInsertionPoint() == nil {
		return
	}
	r := &reducer{l: l, cx: cx, s: scev.For(l, &cx.Cache)}
	r.expander = expand.New(r.s, "lsr")
	r.expander.OwnPhis = true
	counters, products := slices.Collect(l.Header().Phis()), r.findProducts()
	if len(products) == 0 {
		return
	}
	cx.Did(l.Header(), "this is classical strength reduction, not LLVM's search for the target's cheapest addressing modes, so opt's result will differ")
	for _, product := range products {
		r.reduce(product)
	}
	for _, product := range products {
		if !product.IsErased() {
			edit.EraseIfDead(product)
		}
	}
	for _, counter := range counters {
		if !counter.IsErased() {
			r.replaceTestOf(counter)
			edit.EraseDeadCycle(counter)
		}
	}
}

// findProducts lists the values that grow by a fixed step and take a multiplication to compute. It leaves out those
// that only serve to compute others.
func (r *reducer) findProducts() []*ir.Instr {
	var products []*ir.Instr
	var isProduct ir.InstrSet
	usesProduct := func(v ir.Value) bool { return ir.AsInstr(v) != nil && isProduct.Has(ir.AsInstr(v)) }
	for _, b := range r.l.BlocksWithin(r.levelsReached()) {
		for in := range b.Instrs() {
			if in.Op() == ir.Phi || !scev.Describes(in.Type()) || in.MayHaveSideEffects() {
				continue
			}
			factor := r.varyingFactor(in)
			if factor == nil && !slices.ContainsFunc(in.OperandValues(), usesProduct) {
				continue
			}
			if rec := r.s.Of(in); rec.IsAffineIn(r.l) && r.expander.IsSafe(rec, r.l.Latch().Last()) {
				isProduct.Add(in)
				products = append(products, in)
			} else if factor != nil && r.l.Info().Of(b) == r.l {
				r.explain(in, factor)
			}
		}
	}
	return slices.DeleteFunc(products, func(in *ir.Instr) bool {
		return !slices.ContainsFunc(slices.Collect(in.Users()), func(user *ir.Instr) bool { return !isProduct.Has(user) })
	})
}

// levelsReached is how far inside the loop its counters are computed with. To look through all of a deep nest for
// each of its loops would take quadratic time.
func (r *reducer) levelsReached() int {
	levels := revisitedLevels
	var seen ir.InstrSet
	for work := slices.Collect(r.l.Header().Phis()); len(work) > 0; work = work[1:] {
		for user := range work[0].Users() {
			if user.Op() != ir.Phi && user.Op() != ir.Load && r.l.Contains(user.Block()) && seen.Add(user) {
				levels, work = max(levels, r.l.Info().Of(user.Block()).Depth()-r.l.Depth()), append(work, user)
			}
		}
	}
	return levels
}

// varyingFactor is an operand that changes in the loop and that an instruction multiplies, or nil.
func (r *reducer) varyingFactor(in *ir.Instr) ir.Value {
	var factors []ir.Value
	switch in.Op() {
	case ir.Mul:
		factors = in.OperandValues()
	case ir.Shl:
		factors = in.OperandValues()[:1]
	case ir.GetElementPtr:
		for _, step := range ir.IndexSteps(in) {
			if step.Struct == nil && step.Elem.AllocSize() > 1 {
				factors = append(factors, step.Index)
			}
		}
	}
	for _, factor := range factors {
		if !r.s.IsInvariant(r.s.Of(factor), r.l) {
			return factor
		}
	}
	return nil
}

// explain says why a multiplication stays, if it has to do with a counter.
func (r *reducer) explain(in *ir.Instr, factor ir.Value) {
	counts := func(e *scev.Expr) bool { return e.IsAffineIn(r.l) }
	mayWrap := func(e *scev.Expr) bool {
		return (e.Kind() == scev.SExt || e.Kind() == scev.ZExt) && counts(e.Operands()[0])
	}
	switch value := r.s.Of(in); {
	case counts(value):
		r.cx.Missed(in, "%v keeps its multiplication: computing its start or its step before the loop might divide by zero", in)
	case value.Any(mayWrap):
		r.cx.Missed(in, "%v keeps its multiplication: it widens a counter that may wrap, and so may jump back", in)
	case r.s.Of(factor).Any(counts):
		r.cx.Missed(in, "%v keeps its multiplication: it does not grow by the same step in each iteration", in)
	}
}

// reduce gives a product's users a phi in its place. Products that are a constant apart, like the addresses
// of a[i] and a[i+1], share one.
func (r *reducer) reduce(product *ir.Instr) {
	rec := r.s.Of(product)
	for _, iv := range r.made {
		keepsPace := iv.rec.Type() == rec.Type() && iv.rec.Step() == rec.Step()
		if !keepsPace || (rec.Type().IsPointer() && r.s.Base(iv.rec) != r.s.Base(rec)) {
			continue
		}
		if distance, ok := r.s.Sub(rec, iv.rec).Int(); ok {
			r.cx.Did(product, "%v is always %v from %v, so it needs no multiplication", product, distance, iv.phi)
			ir.ReplaceAllUses(product, offsetFrom(iv.phi, distance, product))
			return
		}
	}
	if len(r.made) == maxNewPhis {
		r.cx.Missed(product, "%v keeps its multiplication: the loop has gained %v phis already", product, maxNewPhis)
		return
	}
	step := r.steadyStep(rec)
	phi := r.expander.Phi(r.s.Recurrence(r.l, 0, rec.Start(), step))
	r.made = append(r.made, inductionVariable{phi, rec})
	r.cx.Did(product, "%v grows by %v in each iteration, so the phi %v computes it by adding", product, r.expander.Expand(step, r.l.Preheader().Last()), phi)
	ir.ReplaceAllUses(product, phi)
}

func offsetFrom(phi *ir.Instr, distance apint.Int, at *ir.Instr) ir.Value {
	switch b := edit.Before(at); {
	case distance.IsZero():
		return phi
	case phi.Type().IsPointer():
		return b.PtrAdd(phi, ir.ConstAP(phi.Type().IndexType(), distance), 0, "lsr.offset")
	default:
		return b.Binary(ir.Add, 0, phi, ir.ConstAP(phi.Type(), distance), "lsr.offset")
	}
}

// steadyStep is a recurrence's step, frozen if it may be undef: n additions of that need not add up to a multiple of n.
func (r *reducer) steadyStep(rec *scev.Expr) *scev.Expr {
	if !rec.Step().Any(mayBeUndef) {
		return rec.Step()
	}
	end := r.l.Preheader().Last()
	return r.s.Opaque(edit.Before(end).Add(ir.NewUnary(ir.Freeze, r.expander.Expand(rec.Step(), end)), "lsr.step"))
}

func mayBeUndef(e *scev.Expr) bool {
	return e.Kind() == scev.Unknown && !facts.Query{}.NotUndef(e.Value())
}

// replaceTestOf is linear function test replacement: if a counter does nothing but end the loop, a new phi does that.
func (r *reducer) replaceTestOf(counter *ir.Instr) {
	branch := r.onlyTestOf(counter)
	if branch == nil {
		return
	}
	count, end := r.s.Counts(r.l).Exit(branch.Block()), r.l.Preheader().Last()
	for _, iv := range r.made {
		if count.Exact == nil || iv.phi == counter || !r.canEndLoop(iv, count, branch) {
			continue
		}
		limit := r.s.AtIteration(iv.rec, count.Exact)
		if !r.expander.IsSafe(limit, end) || count.Exact.Any(mayBeUndef) {
			continue
		}
		predicate := ir.EQ
		if r.l.Contains(branch.Succ(0)) {
			predicate = ir.NE
		}
		old, last := branch.Operand(0), r.expander.Expand(limit, end)
		r.cx.Did(counter, "%v was left with only the exit's test, which now asks whether %v has reached %v", counter, iv.phi, last)
		branch.SetOperand(0, edit.Before(branch).Compare(predicate, iv.phi, last, "lsr.test"))
		ir.AsInstr(old).Erase()
		return
	}
	r.cx.Missed(counter, "%v stays for the exit's test: no new phi is sure to reach a known value in the last iteration, and only then", counter)
}

// onlyTestOf finds the exit whose comparison is all that needs a counter, or gives nil.
func (r *reducer) onlyTestOf(counter *ir.Instr) *ir.Instr {
	next := ir.AsInstr(counter.IncomingFrom(r.l.Latch()))
	if next == nil || next.MayHaveSideEffects() {
		return nil
	}
	users := slices.AppendSeq(slices.Collect(counter.Users()), next.Users())
	users = slices.DeleteFunc(users, func(user *ir.Instr) bool { return user == counter || user == next })
	if len(users) != 1 || users[0].Op() != ir.ICmp || !users[0].HasOneUse() {
		return nil
	}
	branch := users[0].FirstUse().Instr()
	if !branch.IsCondBr() || r.l.Info().Of(branch.Block()) != r.l || !r.l.IsExiting(branch.Block()) {
		return nil
	}
	return branch
}

// canEndLoop reports whether a phi takes no value twice before an exit is taken, and may be branched on there.
func (r *reducer) canEndLoop(iv inductionVariable, count scev.Count, branch *ir.Instr) bool {
	step, isConstant := iv.rec.Step().Int()
	if !isConstant || step.IsZero() {
		return false
	}
	// Even if it wraps, the phi comes back to a value only after 2^period steps.
	period := iv.rec.Width() - step.TrailingZeros()
	most, isBounded := count.ConstantMax.Int()
	// A promise not to wrap covers only the iterations that run.
	runsInFull := len(r.l.Exiting()) == 1 && len(r.l.Children()) == 0 && r.s.HasNoAbnormalExits(r.l)
	neverRepeats := (isBounded && most.ActiveBits() <= period) || (runsInFull && iv.rec.Has(scev.NW))
	isDefined := !iv.rec.Any(mayBeUndef) && !r.s.MayBePoison(iv.rec)
	return neverRepeats && (isDefined || (iv.phi.Type().IsPointer() && r.s.IsCheckedBefore(iv.phi, branch)))
}
