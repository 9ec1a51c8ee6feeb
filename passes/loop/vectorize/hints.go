package vectorize

// The hints and flags that ask for vectorization or forbid it, and the hints and weights that it leaves.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit/hint"
)

const (
	vectorizePrefix  = "llvm.loop.vectorize."
	interleavePrefix = "llvm.loop.interleave."
	doneHint         = "llvm.loop.isvectorized"
	noRemainderHint  = "llvm.loop.unroll.runtime.disable"

	maxWidth = 64
	maxParts = 16
)

type hints struct {
	insists      bool // vectorize even where that does not seem to pay
	width, parts int  // 0 leaves the choice to the cost model
}

func (c *candidate) readHints() hints {
	usableWidth := func(n int) int {
		if n < 1 || n > maxWidth || n&(n-1) != 0 {
			return 0
		}
		return n
	}
	width, _ := hint.Number(c.loop, vectorizePrefix+"width")
	parts, _ := hint.Number(c.loop, interleavePrefix+"count")
	h := hints{
		insists: hint.IsSet(c.loop, vectorizePrefix+"enable"),
		width:   cmp.Or(usableWidth(width), usableWidth(c.cx.Setting("force-vector-width", 0))),
		parts:   min(cmp.Or(max(c.cx.Setting("force-vector-interleave", 0), 0), parts), maxParts),
	}
	if h.parts == 0 && (c.options.InterleaveForcedOnly || hint.IsSet(c.loop, "llvm.loop.unroll.disable")) {
		h.parts = 1
	}
	return h
}

// checkWanted refuses the loops that there is no need to look into.
func (c *candidate) checkWanted() *refusal {
	f := c.loop.Function()
	c.hints, c.model = c.readHints(), cost.For(f).By(cost.Throughput)
	isForced := c.hints.insists || c.hints.width > 1 || c.hints.parts > 1
	switch {
	case len(c.loop.Children()) > 0:
		return c.refuse("it has a loop inside it, and only innermost loops are")
	case hint.IsSet(c.loop, doneHint):
		return c.refuse("its hint llvm.loop.isvectorized says that this has been done already")
	case !c.hints.insists && (c.loop.Hint(vectorizePrefix+"enable") != nil || hint.IsSet(c.loop, "llvm.loop.disable_nonforced")):
		return c.refuse("its !llvm.loop hints forbid it")
	case c.hints.width == 1 && c.hints.parts <= 1:
		return c.refuse("a hint or a flag asks for a width of 1")
	case c.options.VectorizeForcedOnly && !c.hints.insists:
		return c.refuse("with vectorize-forced-only, as at -O1 and -Oz, only loops with the hint llvm.loop.vectorize.enable are")
	case f.HasAttr(ir.AttrNoImplicitFloat):
		return c.refuse("the function is noimplicitfloat, which rules out vector registers")
	case !isForced && f.Module().Header().Triple == "":
		return c.refuse("the module has no target triple, so the width of its vectors is unknown; set one, or give -force-vector-width")
	case !isForced && c.model.VectorBits == 0:
		return c.refuse("its target has no vector registers, going by the triple and the function's \"target-features\"")
	case c.model.VectorBits == 0 && !c.hints.insists:
		c.hints.width = max(c.hints.width, 1)
	}
	return nil
}

// annotate marks a loop as done, and gives it its share of the profile's iterations.
func (c *candidate) annotate(backedge *ir.Instr, role string, share func(trips int) int, isShort bool) {
	trips, isEstimated := hint.EstimatedTrips(c.loop)
	odds, isWeighted := hint.LatchOdds(c.loop)
	if !hint.FollowUp(backedge, vectorizePrefix, role) {
		hint.On(backedge).Without(vectorizePrefix).Without(interleavePrefix).AttachTo(backedge)
	}
	hint.SetNumber(backedge, doneHint, 1)
	if isShort {
		hint.Set(backedge, noRemainderHint, noRemainderHint)
	}
	if isEstimated {
		hint.SetNumber(backedge, hint.Estimate, share(trips))
	}
	if isWeighted && backedge.IsCondBr() {
		weights := []uint64{uint64(max(share(trips)-1, 0)) * odds.Leave, odds.Leave}
		if backedge.Succ(0) != c.header {
			slices.Reverse(weights)
		}
		backedge.SetBranchWeights(weights)
	}
}
