// Package unroll copies the body of a loop, so that it tests and jumps less and its iterations can be
// optimized together. It removes the loop if all its iterations fit a budget; or else peels off the
// few that are special; or else puts several iterations into each turn.
package unroll

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// Options are the parameters of the passes. A nil switch leaves the choice to the target.
type Options struct {
	Aggressive     bool  // doubles the budget, as -O3 does
	Partial        *bool // put several iterations in each turn of a loop whose count is known
	Runtime        *bool // the same where it is not, with a second loop for those left over
	UpperBound     *bool // unroll in full when only a maximum count is known
	Peeling        bool
	ProfilePeeling bool // peel as many iterations as the profile expects
	FullMax        int  // the most iterations to unroll in full; negative for no limit
}

// Run puts a function's loops in loop form, and unrolls or peels each, inner ones first.
func Run(f *ir.Function, cx *passes.Context, options Options) {
	loops := cx.Loops(f)
	cfg := edit.CFG{Tree: loops.DomTree(), Loops: loops}
	for _, l := range slices.Clone(loops.TopLevel()) {
		cfg.SimplifyLoop(l, nil)
	}
	cx.KeepLoops(loops)
	var work []*analysis.Loop
	for _, l := range slices.Backward(loops.TopLevel()) {
		edit.FormLCSSA(l, nil)
		work = append(work, l.PostOrder()...)
	}
	for _, l := range work {
		if c := examine(l, cx, options); c != nil {
			c.carryOut(c.choose())
		}
		cx.DropStale(f)
	}
}

// Full unrolls a loop in full, or peels it. The loops that were inside it, and their copies, are visited next.
func Full(l *analysis.Loop, cx *passes.Context) {
	off := new(false)
	c := examine(l, cx, Options{Partial: off, Runtime: off, UpperBound: off, Peeling: true, FullMax: -1})
	if c == nil {
		return
	}
	p := c.choose()
	if p.copies > 0 && (c.maxTrips == 0 || p.copies < c.maxTrips) {
		p = refuse("only some of its iterations would be copied, which is for loop-unroll")
	}
	cx.Revisit(c.carryOut(p)...)
}

// candidate is a loop that can be copied, and what is known of it beforehand.
type candidate struct {
	*body
	cx     *passes.Context
	scev   *scev.Evolution
	counts *scev.Counts
	hints  hints
	limits limits
	nest   edit.Nest // once the loop is to change
	measures

	trips    int // how often the header runs unless an exit with no count is taken; 0 if unknown
	maxTrips int // 0 if unknown
	multiple int // divides the number of times that the header runs
}

// examine returns nil for a loop that must be left alone.
func examine(l *analysis.Loop, cx *passes.Context, options Options) *candidate {
	if l.IsErased() {
		return nil
	}
	c := &candidate{cx: cx, hints: readHints(l)}
	switch {
	case c.hints.disabled:
		cx.Missed(l.Header(), "the loop at %v is not unrolled: its !llvm.loop hints forbid it", l.Header())
		return nil
	case !l.IsSimplified():
		cx.Missed(l.Header(), "the loop at %v is not unrolled: it cannot be put in loop-simplify form", l.Header())
		return nil
	case len(l.Children()) > 0 && !c.hints.asks() && !isTuned(cx) && isHopelessNest(l, cx, options):
		cx.Missed(l.Header(), "the loop at %v is not unrolled: it holds other loops, and how often it runs is not a known constant", l.Header())
		return nil
	}
	c.measures = measure(l, math.MaxInt)
	if c.obstacle != nil {
		cx.Missed(c.obstacle, "the loop at %v is not unrolled: %v", l.Header(), c.objection)
		return nil
	}
	c.body = bodyOf(l)
	c.limits = c.findLimits(options)
	c.scev = scev.Analysis.Of(l.Function(), &cx.Cache)
	c.countTrips()
	c.suitToWideMachine(options)
	return c
}

// isTuned reports whether any flag about unrolling was given, beyond the budget for known counts, which -O3 implies.
func isTuned(cx *passes.Context) bool {
	for flag := range cx.Settings {
		if strings.HasPrefix(flag, "unroll-") && flag != "unroll-threshold-default" {
			return true
		}
	}
	return false
}

// isHopelessNest spares an outer loop a look at all that is inside it, which in a deep nest takes quadratic time. Such a
// loop is never peeled. If it may run many times, it takes a remainder loop and room for two copies.
func isHopelessNest(l *analysis.Loop, cx *passes.Context, options Options) bool {
	buffer := cost.For(l.Function()).LoopBuffer
	if mayHaveRemainder := *cmp.Or(options.Runtime, new(buffer > 0)); mayHaveRemainder {
		budget := buffer
		if options.Runtime != nil {
			budget = max(buffer, defaultBudget)
		}
		if m := measure(l, budget); m.sizeWith(2) <= budget {
			return false
		}
	}
	counts := scev.Analysis.Of(l.Function(), &cx.Cache).Counts(l)
	if most := tripsOf(counts.ConstantMax); most > 0 && most <= maxUpperBound {
		return false
	}
	return !slices.ContainsFunc(l.Exiting(), func(b *ir.Block) bool { return tripsOf(counts.Exit(b).Exact) > 0 })
}

// tripsOf is 0 for a count that is unknown, or too large to matter.
func tripsOf(backedges *scev.Expr) int {
	if n := scev.TripCount(backedges); n <= math.MaxInt32 {
		return int(n)
	}
	return 0
}

func (c *candidate) countTrips() {
	least := func(a, b int) int { return min(cmp.Or(a, b), cmp.Or(b, a)) }
	c.counts = c.scev.Counts(c.loop)
	for _, b := range c.exiting {
		c.trips = least(c.trips, tripsOf(c.counts.Exit(b).Exact))
	}
	c.maxTrips = least(c.trips, tripsOf(c.counts.ConstantMax))
	c.multiple = max(c.trips, 1)
	if c.trips == 0 && c.loop.IsExiting(c.latch) {
		c.multiple = c.multipleAt(c.latch)
	} else if c.trips == 0 && len(c.exiting) == 1 {
		c.multiple = c.multipleAt(c.exiting[0])
	}
}

// multipleAt divides the number of the iteration, counted from 1, in which a block leaves the loop.
func (c *candidate) multipleAt(exiting *ir.Block) int {
	if n := c.scev.TripMultiple(c.counts.Exit(exiting).Exact); n <= math.MaxInt32 {
		return max(int(n), 1)
	}
	return 1
}

// carryOut changes the loop as planned, and restores the form of the loops around it. It returns the
// loops that have taken its place, if it is gone.
func (c *candidate) carryOut(p plan) []*analysis.Loop {
	if p.copies > 0 {
		p = c.checked(p)
	}
	if p.refusal != "" {
		c.cx.Missed(c.header, "the loop at %v is not unrolled: %v", c.header, p.refusal)
		return nil
	}
	loops := c.loop.Info()
	outermost := c.loop.Outermost()
	blocks := slices.Clone(outermost.Blocks())
	c.nest = edit.NestOf(c.loop)
	var region []*ir.Block
	switch {
	case p.peelsLast:
		c.cx.Did(c.header, "the last iteration of the loop at %v is peeled off, %v", c.header, p.reason)
		c.peelLast(p.settled)
	case p.peeled > 0:
		c.cx.Did(c.header, "the loop at %v has %v peeled off its start, %v", c.header, iterations(p.peeled), p.reason)
		c.peelFirst(p)
	default:
		region = c.unroll(p)
	}
	// Exits that were dedicated may now be shared, and values may leave the nest by new ways. Nobody
	// tidies up after a loop pass, so the unroller does.
	if p.peeled > 0 || !c.flattens(p) {
		c.nest.Restore(c.cx, append(blocks, region...)...)
	} else if outermost != c.loop {
		edit.FormLCSSA(outermost, nil)
		edit.InLoopForm(loops).SimplifyLoop(outermost, nil)
	}
	if p.peeled > 0 {
		c.tidyLoop()
	}
	c.cx.KeepLoops(loops)
	if !c.loop.IsErased() || c.innermost {
		return nil
	}
	return outermostIn(region, loops)
}

// outermostIn lists the loops whose headers are among some blocks, but for those inside another such.
func outermostIn(blocks []*ir.Block, loops *analysis.LoopInfo) (found []*analysis.Loop) {
	var headers ir.BlockSet
	for _, b := range blocks {
		if !b.IsErased() && loops.IsHeader(b) {
			headers.Add(b)
			if l := loops.Of(b); l.Parent() == nil || !headers.Has(l.Parent().Header()) {
				found = append(found, l)
			}
		}
	}
	return found
}

func iterations(n int) string {
	if n == 1 {
		return "1 iteration"
	}
	return fmt.Sprint(n, " iterations")
}
