// Package instcombine rewrites instructions into fewer, cheaper or more standard ones, from a worklist.
//
// It asks three sources about each instruction: package simplify, the table in rules/combine, and the
// peepholes that are written in Go, which peephole.go lists. It never changes an edge.
package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
	"github.com/optplay/optplay/rules"
)

// combiner is the state of one run over one function.
type combiner struct {
	f  *ir.Function
	cx *passes.Context
	// q asks for facts at the instruction that is being visited, and b adds instructions before it.
	q facts.Query
	b edit.Builder

	peepholes *peepholeIndex
	rules     *rules.Table

	iteration int // from 0
	work      worklist
	deadEdges map[edge]bool
	order     ir.BlockMap[int] // each reachable block's place in reverse post-order, from 1
	aliases   *alias.Analysis
	scopes    scopeUses
	retyping  retyping
	lastPlace digestedPlace
	settled   *settled

	visited  *ir.Instr
	made     []*ir.Instr // during this visit
	dropping bool        // see drop
	fuel     int         // rewrites left, so that two which undo each other cannot run for ever

	// Method values, which would allocate at each visit.
	onAdded func(*ir.Instr)
	place   func(*ir.Instr) ir.Value
}

const (
	fuelPerInstr = 32
	baseFuel     = 512
)

func newCombiner(f *ir.Function, cx *passes.Context) *combiner {
	c := &combiner{f: f, cx: cx, q: facts.For(f, &cx.Cache), fuel: baseFuel + fuelPerInstr*f.NumInstrs()}
	c.peepholes, c.rules = peepholeTable(), rules.Combine()
	c.q.Branches, c.settled = true, settledIn(f, &cx.Cache)
	c.onAdded = func(in *ir.Instr) {
		c.made = append(c.made, in)
		c.work.postpone(in)
	}
	c.place = func(in *ir.Instr) ir.Value { return c.b.Add(in, "") }
	return c
}

// Run goes over a function until nothing changes, or maxIterations times. It changes no edge.
func Run(f *ir.Function, cx *passes.Context, maxIterations int) {
	c, blocks := newCombiner(f, cx), f.ReversePostOrder()
	for i, b := range blocks {
		c.order.Set(b, i+1)
	}
	c.tellStart()
	for c.iteration = range maxIterations {
		before := f.Epoch()
		c.prepare(blocks)
		c.tellPrepared(before)
		c.drain()
		if c.fuel <= 0 {
			cx.Missed(f, "%v is left as it is now: its rewrites keep undoing each other", f)
			break
		}
		if f.Epoch() == before {
			break
		}
	}
	c.tellDone()
	// Swapping the targets of a branch counts as a change of edges, but moves no dominator.
	cx.KeepDomTree(c.q.Dom)
}

// drain visits instructions until none is waiting.
func (c *combiner) drain() {
	for {
		for in := c.work.popPostponed(); in != nil; in = c.work.popPostponed() {
			if c.eraseIfDead(in) {
				c.tellDead(in)
			} else {
				c.work.push(in)
			}
		}
		in := c.work.pop()
		if in == nil {
			return
		}
		switch {
		case c.eraseIfDead(in):
			c.tellDead(in)
		case c.fuel > 0 && c.order.Get(in.Block()) != 0:
			c.sink(in)
			c.visitUnlessSettled(in)
		}
	}
}

// visit applies the first rewrite that fits an instruction.
func (c *combiner) visit(in *ir.Instr) {
	c.visited, c.made, c.dropping = in, c.made[:0], false
	c.q.Instr = in
	c.b = c.before(in)

	if in.HasUses() && !in.Has(ir.MustTail) {
		if found := simplify.Explain(in, c.q); found.Value != nil {
			c.finish(in, found.Value, found.Name, found.Sentence)
			return
		}
	}
	stages := c.peepholes.of(in)
	if c.tryEach(stages[beforeRules], in) || waitsForSelect(in) {
		return
	}
	if in.Op() == ir.ICmp && servesIdiom(in) {
		return // its select is about to become a minimum or a maximum
	}
	if c.rules.MayMatch(in) {
		if v, rule := c.rules.Apply(rules.OperationOf(in), c.q, c.place); v != nil {
			c.keepTailMark(in, v)
			c.finish(in, v, rule.Name, rule.Sentence)
			return
		}
	}
	if !c.tryEach(stages[afterRules], in) {
		c.tryEach(stages[lastResort], in)
	}
}

// keepTailMark passes the mark on to a new call that differs from the old one only in its arguments.
func (c *combiner) keepTailMark(old *ir.Instr, result ir.Value) {
	isOnlyNew := len(c.made) == 1 && result == ir.Value(c.made[0])
	if isOnlyNew && old.Has(ir.Tail) && c.made[0].Intrinsic() == old.Intrinsic() {
		c.made[0].AddFlags(ir.Tail)
	}
}

func (c *combiner) tryEach(peepholes []listed, in *ir.Instr) bool {
	for _, p := range peepholes {
		if v := p.apply(c, in); v != nil {
			c.finish(in, v, p.name, p.sentence)
			return true
		}
	}
	return false
}

// finish carries out and reports a rewrite, and queues whatever it may have opened up.
func (c *combiner) finish(in *ir.Instr, result ir.Value, name, sentence string) {
	c.fuel--
	if !c.cx.Listening() && !c.cx.Narrator.Listening() {
		name, sentence = "", "" // any other string is allocated when it becomes an argument of Did
	}
	fresh := ir.AsInstr(result)
	switch {
	case c.dropping:
		c.cx.Did(in, "%v is removed by %s: %s", in, name, sentence)
		c.erase(in)
	case fresh == in:
		c.cx.Did(in, "%v is changed by %s: %s", in, name, sentence)
		if !c.eraseIfDead(in) {
			c.work.pushUsers(in)
			c.work.push(in)
		}
	case fresh != nil && (fresh.Block() == nil || slices.Contains(c.made, fresh)):
		c.cx.Did(in, "%v is rewritten by %s: %s", in, name, sentence)
		c.substitute(in, fresh)
	default:
		c.cx.Did(in, "%v becomes %v by %s: %s", in, result, name, sentence)
		c.replaceUses(in, result)
		if !c.eraseIfDead(in) {
			c.work.push(in)
		}
	}
	c.tellRule(in, result, name, sentence)
}

// substitute puts a new instruction in the place of an old one.
func (c *combiner) substitute(old, fresh *ir.Instr) {
	if fresh.Block() == nil {
		if fresh.Loc() == nil {
			fresh.SetLoc(old.Loc())
		}
		if fresh.Op() == ir.Phi && old.Op() != ir.Phi {
			fresh.InsertBefore(old.Block().FirstNonPhi())
		} else if old.Op() == ir.Phi && fresh.Op() != ir.Phi {
			old.Block().InsertAtTop(fresh)
		} else {
			fresh.InsertBefore(old)
		}
	}
	fresh.CopyMetadata(old, ir.MDAnnotation)
	if old.Name() != "" {
		fresh.TakeName(old)
	}
	if !old.Type().IsVoid() {
		ir.ReplaceAllUses(old, fresh)
	}
	c.work.pushUsers(fresh)
	c.work.push(fresh)
	c.erase(old)
}

// before returns a builder that adds before an instruction, or after the phis if that is one.
func (c *combiner) before(in *ir.Instr) edit.Builder {
	at := in
	if in.Op() == ir.Phi && in.Block().FirstInsertionPoint() != nil {
		at = in.Block().FirstInsertionPoint()
	}
	b := edit.Before(at)
	b.Loc, b.Added = in.Loc(), c.onAdded
	return b
}

// aa is the alias analysis, which most functions never need.
func (c *combiner) aa() *alias.Analysis {
	if c.aliases == nil {
		c.aliases = alias.Local(c.f, c.q.Dom, &c.cx.Cache)
	}
	return c.aliases
}

// drop is the result of a peephole that wants the visited instruction erased, whatever its effects.
func (c *combiner) drop() ir.Value {
	c.dropping = true
	return c.visited
}

// setOperand changes an operand, and returns the instruction as a peephole's result.
func (c *combiner) setOperand(in *ir.Instr, i int, v ir.Value) ir.Value {
	old := in.Operand(i)
	in.SetOperand(i, v)
	c.lostUse(old)
	return in
}

// replaceUses gives the uses of an instruction to a value, and queues the users.
func (c *combiner) replaceUses(in *ir.Instr, v ir.Value) {
	c.work.pushUsers(in)
	if v == ir.Value(in) {
		v = ir.Poison(in.Type())
	}
	ir.ReplaceAllUses(in, v)
}

// erase deletes an instruction. Whatever still uses it gets poison.
func (c *combiner) erase(in *ir.Instr) {
	var few [4]ir.Value
	operands := few[:0]
	for i := range in.NumOperands() {
		operands = append(operands, in.Operand(i))
	}
	c.work.pushUsers(in)
	edit.Salvage(in)
	in.Erase()
	for _, operand := range operands {
		c.lostUse(operand)
	}
}

func (c *combiner) eraseIfDead(in *ir.Instr) bool {
	dead := edit.IsDead(in)
	if dead {
		c.erase(in)
	}
	return dead
}

// lostUse queues a value that may now be dead, and its last user, since many rewrites wait for that.
func (c *combiner) lostUse(v ir.Value) {
	if in := ir.AsInstr(v); in != nil && !in.IsErased() {
		c.work.postpone(in)
		if in.HasOneUse() {
			c.work.postpone(in.FirstUse().Instr())
		}
	}
}
