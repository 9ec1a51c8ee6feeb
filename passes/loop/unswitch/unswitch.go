// Package unswitch tests a loop-invariant condition once, before the loop.
package unswitch

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

type unswitcher struct {
	edit.CFG
	cx   *passes.Context
	loop *analysis.Loop

	// These are noted before the first change, since that takes time in step with the whole nest.
	nest   edit.Nest
	blocks []*ir.Block
}

// Options choose which branches move.
type Options struct {
	Trivial    bool // those that leave the loop, and so just move
	Nontrivial bool // the others, which need a copy of the loop for each way
}

// Run unswitches one loop once, and asks for the loops that result to be visited again.
func Run(l *analysis.Loop, cx *passes.Context, options Options) {
	if !l.IsSimplified() {
		return
	}
	u := unswitcher{CFG: edit.InLoopForm(l.Info()), cx: cx, loop: l}
	changed := false
	if options.Trivial {
		changed = u.hoistExits()
	}
	if !changed {
		changed = u.duplicateForBest(options.Nontrivial)
	}
	if !changed {
		return
	}
	again := slices.DeleteFunc(u.nest.Restore(cx, u.blocks...), func(added *analysis.Loop) bool {
		return added.Depth() > l.Depth() && !l.IsErased() // it comes with the copy around it
	})
	if !l.IsErased() {
		again = append(again, l)
	}
	cx.Revisit(again...)
}

func (u *unswitcher) prepareToChange() {
	if u.blocks == nil {
		u.nest, u.blocks = edit.NestOf(u.loop), slices.Clone(u.loop.Outermost().Blocks())
	}
}

// condition is what is invariant in a test: all of it, or some operands of a tree of ands or of ors.
type condition struct {
	parts   []ir.Value
	isWhole bool
	// decides is the value that, in any part, decides the test alone: true for ors, false for ands.
	decides bool
	// recomputed is how to make the one part before the loop, if it is only invariant while it decides the test.
	recomputed []*ir.Instr
}

func (u *unswitcher) invariantsIn(test ir.Value) condition {
	if u.loop.IsInvariant(test) {
		if ir.IsConstant(test) {
			return condition{}
		}
		return condition{parts: []ir.Value{test}, isWhole: true, decides: true}
	}
	_, _, isOr := facts.LogicalOr(test)
	c := condition{decides: isOr}
	seen := []ir.Value{test}
	for work := []ir.Value{test}; len(work) > 0; {
		x, y, ok := facts.Conjuncts(work[len(work)-1], !isOr)
		work = work[:len(work)-1]
		for _, operand := range [2]ir.Value{x, y} {
			if !ok || ir.IsConstant(operand) || slices.Contains(seen, operand) {
				continue
			}
			if seen = append(seen, operand); u.loop.IsInvariant(operand) {
				c.parts = append(c.parts, operand)
			} else {
				work = append(work, operand)
			}
		}
	}
	return c
}

// splitPreheader returns the preheader, which is to end in the test, and a new one after it.
func (u *unswitcher) splitPreheader() (fork, preheader *ir.Block) {
	fork = u.loop.Preheader()
	return fork, u.SplitBefore(fork.Last(), fork.Name()+".split")
}

// frozen keeps a branch that the loop might never have reached from being undefined behaviour.
func (u *unswitcher) frozen(v ir.Value, at *ir.Instr) ir.Value {
	if (facts.Query{Dom: u.Tree}).At(at).NotUndefOrPoison(v) {
		return v
	}
	return edit.Before(at).Add(ir.NewUnary(ir.Freeze, v), v.Name()+".fr")
}

// branchOnParts ends a block with a test of whether any part decides the condition.
func (u *unswitcher) branchOnParts(fork *ir.Block, c condition, decided, undecided *ir.Block) {
	op, targets := ir.Or, [2]*ir.Block{decided, undecided}
	if !c.decides {
		op, targets = ir.And, [2]*ir.Block{undecided, decided}
	}
	parts := make([]ir.Value, len(c.parts))
	for i, part := range c.parts {
		parts[i] = u.frozen(part, fork.Last())
	}
	all := parts[0]
	for _, part := range parts[1:] {
		all = edit.Before(fork.Last()).Binary(op, 0, all, part, "")
	}
	fork.Last().ReplaceWithNew(ir.NewCondBr(all, targets[0], targets[1]))
}

func replaceWhere(values []ir.Value, known bool, isThere func(*ir.Block) bool) {
	for _, v := range values {
		ir.ReplaceUsesIf(v, ir.ConstBool(v.Type(), known), func(use *ir.Use) bool { return isThere(use.Instr().Block()) })
	}
}
