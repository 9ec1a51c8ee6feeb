package unroll

// Simplifying the copies, whose counters have become constants or sums of constants.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/induction"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// tidyLoop is for a loop that has been peeled, or unrolled in part. The analyses must be up to date.
func (c *candidate) tidyLoop() {
	s := scev.New(c.loop.Info())
	e := induction.NewEditor(c.loop, s, new(passes.Context)) // what it would say of every copy is noise
	if c.loop.IsSimplified() {
		e.SimplifyUsers()
	}
	loads := loadsIn(c.loop, s) // while scalar evolution is still of use
	e.Sweep()
	reuseLoads(loads, c.loop.Info(), &c.cx.Cache)
	s.Release()
	tidy(c.loop.ReversePostOrder(), c.loop.Info())
}

// tidy simplifies each instruction once, in the order of the blocks.
func tidy(blocks []*ir.Block, loops *analysis.LoopInfo) {
	query := facts.Query{Dom: loops.DomTree()}
	for _, b := range blocks {
		var unused []*ir.Instr
		for in := range b.Instrs() {
			if v := simplify.Instr(in, query); v != nil && edit.KeepsLCSSA(loops, in, v) {
				ir.ReplaceAllUses(in, v)
			}
			if inner := joinAdditions(in, loops); inner != nil {
				unused = append(unused, inner)
			}
			if edit.IsDead(in) {
				unused = append(unused, in)
			}
		}
		for _, in := range unused {
			if !in.IsErased() {
				edit.EraseIfDead(in)
			}
		}
	}
}

// joinAdditions turns (x + a) + b into x + (a + b), so that a counter is one step from its phi in every
// copy. It returns the addition that was skipped, or nil.
func joinAdditions(outer *ir.Instr, loops *analysis.LoopInfo) *ir.Instr {
	if outer.Op() != ir.Add {
		return nil
	}
	inner := ir.AsOp(outer.Operand(0), ir.Add)
	if inner == nil || !edit.KeepsLCSSA(loops, outer, inner.Operand(0)) {
		return nil
	}
	a, innerIsFixed := ir.AsIntOrSplat(inner.Operand(1))
	b, outerIsFixed := ir.AsIntOrSplat(outer.Operand(1))
	if !innerIsFixed || !outerIsFixed {
		return nil
	}
	sum := a.Add(b)
	outer.DropFlags((ir.NUW | ir.NSW) &^ inner.Flags())
	if a.IsNegative() == b.IsNegative() && sum.IsNegative() != a.IsNegative() {
		outer.DropFlags(ir.NSW)
	}
	outer.SetOperand(0, inner.Operand(0))
	outer.SetOperand(1, ir.ConstAP(outer.Type(), sum))
	return inner
}

// addressedLoad is a plain load. Equal addresses are one expression.
type addressedLoad struct {
	*ir.Instr
	address *scev.Expr
}

func loadsIn(l *analysis.Loop, s *scev.Evolution) (loads []addressedLoad) {
	for _, b := range l.ReversePostOrder() {
		for in := range b.Instrs() {
			if in.Op() == ir.Load && in.IsSimple() {
				loads = append(loads, addressedLoad{in, s.Of(in.Address())})
			}
		}
	}
	return loads
}

// reuseLoads replaces a load by one of the same address that dominates it, with no write between. One
// copy often reads as a[i] what the one before read as a[i+1].
func reuseLoads(loads []addressedLoad, loops *analysis.LoopInfo, cache *analysis.Cache) {
	tree := loops.DomTree()
	var memory *memssa.SSA // of the whole function, so it is built only when needed
	earlier := make(map[*scev.Expr]*ir.Instr, len(loads))
	var redundant [][2]*ir.Instr
	for _, each := range loads {
		load, first := each.Instr, earlier[each.address]
		if load.IsErased() {
			continue
		}
		if first != nil && first.Type() == load.Type() && tree.AvailableAt(first, load) && edit.KeepsLCSSA(loops, load, first) {
			if memory == nil {
				memory = memssa.New(tree, alias.Local(tree.Function(), tree, cache))
			}
			read, firstRead := memory.Of(load), memory.Of(first)
			if read != nil && firstRead != nil && memory.Dominates(memory.Clobber(read), firstRead) {
				redundant = append(redundant, [2]*ir.Instr{load, first})
				continue
			}
		}
		earlier[each.address] = load
	}
	for _, pair := range redundant {
		edit.ReplaceRedundant(pair[0], pair[1])
	}
}
