package vectorize

// What becomes of each instruction in the vector loop, and in which order.

import (
	"slices"

	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

type role uint8

const (
	widens   role = iota // an operation on values
	uniform              // the same in every iteration: done once, as a scalar
	counts               // an induction: it grows by the same step in every iteration
	reduces              // the phi of a reduction
	recurs               // a phi that is what another value was in the iteration before
	blends               // a phi after an if, which becomes a select
	branches             // a terminator, which becomes masks
	accesses             // a load or a store
)

// node is an instruction of the scalar loop.
type node struct {
	*ir.Instr
	role          role
	isConditional bool // some iterations may skip it
	form               // at the width that is being tried

	step      *scev.Expr // of an induction
	reduction *reduction // that it is a part of
	access    *access
}

// nodeOf is nil for a value from outside the loop.
func (c *candidate) nodeOf(v ir.Value) *node {
	if in := ir.AsInstr(v); in != nil && c.loop.Contains(in.Block()) {
		return c.nodes.Get(in)
	}
	return nil
}

func (c *candidate) isUniform(v ir.Value) bool {
	n := c.nodeOf(v)
	return n == nil || n.role == uniform
}

// classifyPhis takes each phi of the header for an induction, or a reduction, or else a recurrence.
func (c *candidate) classifyPhis() *refusal {
	for _, n := range c.body {
		switch {
		case n.Op() == ir.Phi && n.Block() != c.header:
			n.role = blends
		case n.Op() == ir.Phi:
			if n.step = c.stepOf(n.Instr); n.step != nil {
				n.role = counts
			} else if r := c.findReduction(n); r == nil {
				n.role = recurs
			} else if no := c.adopt(r); no != nil {
				return no
			}
		case n.Op() == ir.Trunc:
			// A narrow counter of its own is cheaper than cutting down the lanes of a wide one.
			if wide := c.nodeOf(n.Operand(0)); wide != nil && wide.role == counts && wide.Op() == ir.Phi {
				n.role, n.step = counts, c.scev.Trunc(wide.step, n.Type())
			}
		case n.IsTerminator():
			n.role = branches
		}
	}
	return nil
}

func (c *candidate) stepOf(phi *ir.Instr) *scev.Expr {
	if !scev.Describes(phi.Type()) {
		return nil
	}
	e := c.scev.Of(phi)
	if e.IsAffineIn(c.loop) && c.isKnownBefore(e.Step()) {
		return e.Step()
	} else if e.Width() > c.trips.Width() {
		return nil
	} else if e = c.memory.Evenly(e); e != nil {
		// It is known not to wrap only up to the last iteration, so its value after that must be a scalar one.
		next := ir.AsInstr(phi.IncomingFrom(c.latch))
		c.keepsLast = c.keepsLast || (next != nil && c.isUsedAfter(next))
		return e.Step()
	}
	return nil
}

// inputs are the values whose lanes must be there before an instruction's can be.
func (c *candidate) inputs(n *node) []ir.Value {
	switch {
	case n.role == counts, n.role == reduces, n.role == branches && !c.forks(n.Block()):
		return nil
	case n.role == recurs:
		return []ir.Value{n.IncomingFrom(c.latch)}
	}
	return n.OperandValues()
}

// inputsThrough lists those of some values that are in the loop, and so on for the operands of the ones that it may pass.
func (c *candidate) inputsThrough(work []ir.Value, mayPass func(*node) bool) (found []*node) {
	var seen ir.InstrSet
	for ; len(work) > 0; work = work[1:] {
		if n := c.nodeOf(work[0]); n != nil && seen.Add(n.Instr) {
			if found = append(found, n); mayPass(n) {
				work = append(work, n.OperandValues()...)
			}
		}
	}
	return found
}

// forks reports whether a block can go on in more than one way inside the loop.
func (c *candidate) forks(b *ir.Block) bool {
	inside := slices.DeleteFunc(slices.Collect(b.Succs()), func(succ *ir.Block) bool { return !c.loop.Contains(succ) })
	return len(slices.Compact(inside)) > 1
}

// schedule moves each recurrence to after the value that it trails, and its users with it. What touches
// memory or needs a mask keeps its order.
func (c *candidate) schedule() *refusal {
	var placed ir.InstrSet
	isMissing := func(v ir.Value) bool { return c.nodeOf(v) != nil && !placed.Has(ir.AsInstr(v)) }
	isPinned := func(n *node) bool {
		return n.MayAccessMemory() || n.role == branches || n.role == blends || mayTrap(n.Instr)
	}
	var waiting, ordered []*node
	for _, next := range c.body {
		waiting = append(waiting, next)
		for i := 0; i < len(waiting); i++ {
			n := waiting[i]
			if slices.ContainsFunc(c.inputs(n), isMissing) || (isPinned(n) && slices.ContainsFunc(waiting[:i], isPinned)) {
				continue
			}
			placed.Add(n.Instr)
			ordered, waiting, i = append(ordered, n), slices.Delete(waiting, i, i+1), -1
		}
	}
	if len(waiting) > 0 {
		phi := waiting[0].Instr
		return blame(phi, "each iteration needs %v from the one before, and that is neither a counter nor a reduction such as a sum", phi)
	}
	c.body = ordered
	return nil
}

// findUniforms picks out the operations that give the same in every iteration.
func (c *candidate) findUniforms() {
	varies := func(v ir.Value) bool { return !c.isUniform(v) }
	for _, n := range c.body {
		isComputation := n.role == widens && !n.Type().IsVoid() && !(n.isConditional && mayTrap(n.Instr))
		if (isComputation && !slices.ContainsFunc(n.OperandValues(), varies)) || (n.Op() == ir.Load && n.access.usual == once) {
			n.role = uniform
		}
	}
}

func (c *candidate) isUsedAfter(in *ir.Instr) bool {
	for user := range in.Users() {
		if !c.loop.Contains(user.Block()) {
			return true
		}
	}
	return false
}

// counterOf is the induction whose next value is v, or nil.
func (c *candidate) counterOf(v ir.Value) *node {
	for phi := range c.header.Phis() {
		if n := c.nodes.Get(phi); n != nil && n.role == counts && phi.IncomingFrom(c.latch) == v {
			return n
		}
	}
	return nil
}
