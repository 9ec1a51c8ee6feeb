package loop

// This file deletes loops that do nothing or are never entered, and backedges that are never taken.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/induction"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// Delete removes a loop that cannot be observed, or else a backedge that is never taken.
func Delete(l *analysis.Loop, cx *passes.Context) {
	if !l.IsSimplified() {
		return
	}
	exits, header := l.Exits(), l.Header()
	canBypass := len(exits) == 0 || len(exits) == 1 && !exits[0].IsEHPad()
	switch {
	case canBypass && len(exits) == 1 && isNeverEntered(l):
		cx.Did(header, "the loop at %v is never entered, so it is deleted", header)
		for phi := range exits[0].Phis() {
			for i := range phi.NumOperands() {
				phi.SetOperand(i, ir.Poison(phi.Type()))
			}
		}
		bypassLoop(l, cx)
	case canBypass && isDeadLoop(l, cx):
		cx.Did(header, "the loop at %v has no effect and nothing uses what it computes, so it is deleted", header)
		bypassLoop(l, cx)
	case !header.IsEHPad() && edit.CanSplitPreds(header, []*ir.Block{l.Latch()}) && runsOnce(l, cx):
		cx.Did(header, "the loop at %v always leaves in its first iteration, so it is no longer a loop", header)
		induction.BreakBackedge(l, cx)
	}
}

func isNeverEntered(l *analysis.Loop) bool {
	preheader := l.Preheader()
	for pred := range preheader.Preds() {
		if !pred.Last().IsCondBr() || cmp.Or(edit.KnownTarget(pred.Last()), preheader) == preheader {
			return false
		}
	}
	return !preheader.IsEntry()
}

// isDeadLoop reports whether skipping a loop with at most one exit would change nothing. It hoists the
// results that do not depend on the iteration.
func isDeadLoop(l *analysis.Loop, cx *passes.Context) bool {
	var result *ir.Instr
	for _, exit := range l.Exits() {
		for phi := range exit.Phis() {
			switch v := phi.SoleIncoming(); {
			case result != nil, v != nil && l.IsInvariant(v):
			case v != nil && edit.MakeInvariant(l, v):
				cx.Did(v, "%v is the same in every iteration, so it moves before the loop", v)
			default:
				result = phi
			}
		}
	}
	if result != nil && !cx.Listening() {
		return false // the rest could only choose a remark
	}
	for _, b := range l.Blocks() {
		for in := range b.Instrs() {
			if in.MayHaveSideEffects() && !in.IsDroppable() || in.Type().IsTokenLike() && in.HasUses() {
				return false
			}
		}
	}
	if result != nil {
		cx.Missed(l.Header(), "the loop at %v has no effect, but stays to compute %v", l.Header(), result)
		return false
	}
	if cycle := induction.MayHang(scev.For(l, &cx.Cache), l); cycle != nil {
		cx.Missed(l.Header(), "the loop at %v does nothing, but stays: it may go round %v for ever, and no mustprogress forbids that", l.Header(), cycle)
		return false
	}
	return true
}

// bypassLoop sends the preheader straight to the exit, whose phis must have one value each.
func bypassLoop(l *analysis.Loop, cx *passes.Context) {
	loops, preheader, blocks, exits := l.Info(), l.Preheader(), slices.Clone(l.Blocks()), l.Exits()
	if len(exits) == 0 {
		edit.MakeUnreachable(preheader.Last(), true)
	} else {
		for phi := range exits[0].Phis() {
			phi.AddIncoming(phi.Operand(0), preheader)
		}
		endVariables(blocks, exits[0].FirstInsertionPoint())
		edit.DropPhiEntries(l.Header(), preheader, true)
		preheader.Last().SetSucc(0, exits[0])
	}
	for _, each := range l.PostOrder() {
		each.Dissolve()
	}
	for _, b := range slices.Backward(blocks) {
		edit.InLoopForm(loops).Forget(b)
	}
	edit.DeleteBlocks(blocks, true)
	cx.KeepLoops(loops)
}

// endVariables tells the debugger that the variables which some blocks assign are unknown after them.
func endVariables(blocks []*ir.Block, after *ir.Instr) {
	seen := map[[2]*ir.MDNode]bool{}
	for _, b := range blocks {
		for in := range b.Instrs() {
			for _, record := range in.Records() {
				spec := record.Spec()
				if key := [2]*ir.MDNode{spec.Variable, spec.Expr}; spec.Kind == ir.ValueRecord && !seen[key] {
					seen[key] = true
					for i, v := range spec.Values {
						spec.Values[i] = ir.Poison(v.Type())
					}
					after.PrependRecord(spec.New())
				}
			}
		}
	}
}

func runsOnce(l *analysis.Loop, cx *passes.Context) bool {
	if most, ok := scev.For(l, &cx.Cache).MaxBackedges(l); ok && most.IsZero() {
		return true
	}
	if !mayStopAtFirst(l) {
		return false
	}
	order, tangled := induction.ForwardOrder(l)
	if tangled != nil {
		return false
	}
	run := firstIteration{loop: l, values: edit.Clones{}, taken: map[[2]*ir.Block]bool{{l.Preheader(), l.Header()}: true}}
	run.steering, _ = steeringValues(l, l.Blocks())
	for _, b := range order {
		run.visit(b)
	}
	return !run.taken[[2]*ir.Block{l.Latch(), l.Header()}]
}

// mayStopAtFirst spares most loops the walk through their first iteration. Only a known branch can keep that from
// the backedge: one that leaves, or one in an inner loop, which may then never end.
func mayStopAtFirst(l *analysis.Loop) bool {
	deciding := l.Exiting()
	for _, b := range l.Blocks() {
		if l.Info().Of(b) != l && isTest(b.Last()) && !isInInnerLoop(b.Last().Operand(0), l) {
			deciding = append(deciding, b)
		}
	}
	steering, dependsOnPath := steeringValues(l, deciding)
	if dependsOnPath {
		return true
	}
	run := firstIteration{loop: l, steering: steering, values: edit.Clones{}}
	for _, b := range l.OwnBlocks() {
		run.evaluateAll(b, []*ir.Block{l.Preheader()})
	}
	return slices.ContainsFunc(deciding, func(b *ir.Block) bool {
		only := run.target(b.Last())
		return only != nil && (!l.Contains(only) || l.Info().Of(b) != l)
	})
}

func isTest(terminator *ir.Instr) bool { return terminator.IsCondBr() || terminator.Op() == ir.Switch }

func isInInnerLoop(v ir.Value, l *analysis.Loop) bool {
	return !l.IsInvariant(v) && l.Info().Of(ir.AsInstr(v).Block()) != l
}

// firstIteration follows the edges that a loop's first iteration can take, with each value simplified
// as far as the starts of the phis allow.
type firstIteration struct {
	loop     *analysis.Loop
	steering ir.InstrSet
	values   edit.Clones
	taken    map[[2]*ir.Block]bool
}

// steeringValues finds the instructions that the branches of some blocks may depend on in a loop's first iteration,
// and whether one is a phi where paths meet. Those of an inner loop are left out: they are not one value each.
func steeringValues(l *analysis.Loop, blocks []*ir.Block) (found ir.InstrSet, dependsOnPath bool) {
	work := make([]*ir.Instr, 0, 16)
	for _, b := range blocks {
		work = append(work, b.Last())
	}
	for len(work) > 0 {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		if in.Op() == ir.Phi && in.Block() == l.Header() {
			continue
		}
		dependsOnPath = dependsOnPath || in.Op() == ir.Phi
		for _, v := range in.Operands() {
			if def := ir.AsInstr(v); def != nil && canEvaluate(def.Op()) && l.Info().Of(def.Block()) == l && found.Add(def) {
				work = append(work, def)
			}
		}
	}
	return found, dependsOnPath
}

func canEvaluate(op ir.Opcode) bool {
	return op == ir.Phi || op.IsBinary() || op.IsCast() || op == ir.ICmp || op == ir.Select
}

// evaluateAll finds the values of a block that is entered from some others.
func (r *firstIteration) evaluateAll(b *ir.Block, live []*ir.Block) {
	for in := range b.Instrs() {
		if !r.steering.Has(in) {
			continue
		}
		if v := r.evaluate(in, live); v != nil {
			r.values[in] = v
		}
	}
}

func (r *firstIteration) visit(b *ir.Block) {
	live := slices.DeleteFunc(slices.Collect(b.Preds()), func(pred *ir.Block) bool { return !r.taken[[2]*ir.Block{pred, b}] })
	if len(live) == 0 {
		return
	}
	r.evaluateAll(b, live)
	only := r.target(b.Last())
	for next := range b.Succs() {
		if only == nil || next == only {
			r.taken[[2]*ir.Block{b, next}] = true
		}
	}
}

func (r *firstIteration) evaluate(in *ir.Instr, live []*ir.Block) (v ir.Value) {
	if in.Op() == ir.Phi {
		for _, pred := range live {
			switch incoming := r.values.Of(in.IncomingFrom(pred)); {
			case ir.IsPoison(incoming):
			case ir.IsUndefOrPoison(incoming), v != nil && v != incoming:
				return nil
			default:
				v = incoming
			}
		}
		return v
	}
	operands := in.OperandValues()
	for i, operand := range operands {
		if operands[i] = r.values.Of(operand); ir.IsUndefOrPoison(operands[i]) {
			return nil
		}
	}
	return simplify.WithOperands(in, operands, facts.Query{})
}

// target is the one block that a terminator goes to, or nil if that is not known.
func (r *firstIteration) target(terminator *ir.Instr) *ir.Block {
	if !isTest(terminator) {
		return nil
	}
	switch condition := ir.AsConst(r.values.Of(terminator.Operand(0))); {
	case condition == nil || condition.Kind() != ir.IntConst:
		return nil
	case terminator.Op() == ir.Switch:
		return terminator.Succ(terminator.FindCase(condition) + 1)
	case ir.IsOne(condition):
		return terminator.Succ(0)
	}
	return terminator.Succ(1)
}
