package unroll

// How large a loop is, and how large it may become.

import (
	"cmp"
	"math"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
	"github.com/optplay/optplay/passes/edit/hint"
)

const (
	backedgeSize    = 2        // the test and the jump, which copies do not repeat
	defaultBudget   = 150      // for the size of an unrolled loop
	hintedBudget    = 16 << 10 // where a hint or a flag asks for unrolling
	hardLimit       = 1 << 18  // instructions, whoever asks
	maxBoostPercent = 400      // how far the budget stretches for copies that simplify
	maxUpperBound   = 8        // the most copies that may never run
	runtimeCopies   = 8        // the most copies for a loop of unknown count
)

// measures is what one look at each instruction of a loop tells.
type measures struct {
	size       int // in the cost model's units
	length     int // in instructions
	hasCalls   bool
	hasVectors bool
	convergent bool // it has a call that threads must reach together, so there can be no remainder loop
	assumeOnly ir.InstrSet

	obstacle  *ir.Instr // what forbids copying, if anything
	objection string
}

// measure stops early once the size has passed a limit.
func measure(l *analysis.Loop, limit int) measures {
	m := measures{assumeOnly: assumeOnly(l)}
	model := cost.For(l.Function())
	for _, b := range l.Blocks() {
		if m.size > limit {
			break
		}
		for in := range b.Instrs() {
			if m.length++; m.assumeOnly.Has(in) {
				continue
			}
			m.size += model.Size(in)
			m.hasCalls = m.hasCalls || isRealCall(in)
			m.hasVectors = m.hasVectors || in.Type().IsVector()
			m.convergent = m.convergent || in.IsCall() && in.HasFnAttr(ir.AttrConvergent)
			if objection := objectionTo(in); objection != "" {
				m.obstacle, m.objection = in, objection
			}
		}
	}
	m.size = max(m.size, backedgeSize+1)
	return m
}

func isRealCall(in *ir.Instr) bool {
	return in.IsCall() && (in.CalledFunction() == nil || cost.IsRealCall(in.CalledFunction()))
}

func objectionTo(in *ir.Instr) string {
	// Threads that go round the loop together also go through its copies together.
	onlyConvergent := in.IsCall() && !in.HasFnAttr(ir.AttrNoDuplicate) && !in.Type().IsTokenLike() && !in.HasBundles()
	switch {
	case in.Op() == ir.IndirectBr, in.IsTerminator() && in.Block().Address() != nil:
		return "it has a block that is reached by its address, and a copy would have another"
	case !onlyConvergent && !edit.CanDuplicate(in):
		return "it has an instruction that may not be copied"
	case cost.HasNoPrice(in):
		return "it has scalable vectors that the target lacks, so the cost of a copy is unknown"
	case isRealCall(in) && !in.HasFnAttr(ir.AttrNoInline):
		if f := in.CalledFunction(); f != nil && f.Linkage() == ir.InternalLinkage && f.HasOneUse() {
			return "it has the only call of an internal function, which had better be inlined first"
		}
	}
	return ""
}

// assumeOnly finds the instructions that serve nothing but llvm.assume, and so leave no code.
func assumeOnly(l *analysis.Loop) (found ir.InstrSet) {
	if !l.Function().MayAssume() {
		return found
	}
	for _, b := range slices.Backward(l.Blocks()) {
		for in := range b.Backward() {
			only := in.HasUses() && in.Op() != ir.Phi && !in.IsTerminator()
			for user := range in.Users() {
				if only = only && found.Has(user); !only {
					break
				}
			}
			if (only && !in.MayHaveSideEffects()) || in.Intrinsic() == intrinsic.Assume {
				found.Add(in)
			}
		}
	}
	return found
}

// sizeWith is the size of the loop with some copies of its body, the original included.
func (m *measures) sizeWith(copies int) int { return (m.size-backedgeSize)*copies + backedgeSize }

// limits is what the level, the target, the profile and the user allow for one loop.
type limits struct {
	budget        int // for unrolling in full, and for peeling
	partialBudget int
	boostPercent  int
	fullMax       int
	mostCopies    int // in each turn of a loop that stays
	upperBoundMax int
	runtimeCopies int    // what is tried first for a loop of unknown count
	countBudget   int    // what computing that count may cost
	thrift        string // why the loop may not grow, if it may not

	partial, runtime, upperBound, peeling, profilePeeling bool

	remainder bool // the number of copies need not divide the count
}

func (c *candidate) findLimits(o Options) limits {
	f, setting := c.loop.Function(), c.cx.Setting
	l := limits{
		budget: setting("unroll-threshold-default", defaultBudget), partialBudget: defaultBudget, boostPercent: maxBoostPercent,
		fullMax: o.FullMax, peeling: o.Peeling, profilePeeling: o.ProfilePeeling,
		mostCopies: setting("unroll-max-count", math.MaxInt32), upperBoundMax: setting("unroll-max-upperbound", maxUpperBound),
		runtimeCopies: runtimeCopies, countBudget: expand.CheapBudget,
		remainder: !c.convergent && setting("unroll-allow-remainder", 1) != 0,
	}
	if o.Aggressive {
		l.budget = setting("unroll-threshold-aggressive", 2*defaultBudget)
	}
	if l.fullMax < 0 {
		l.fullMax = setting("unroll-full-max-count", -1)
	}
	// A processor replays a small loop from a buffer, so the loop may as well fill it.
	machine := cost.For(f)
	buffer := machine.LoopBuffer
	pays := buffer > 0 && !c.hasCalls
	if pays {
		l.partialBudget = buffer
	}
	boundPays := pays || machine.UnrollsToBound
	l.partial, l.runtime, l.upperBound = *cmp.Or(o.Partial, &pays), *cmp.Or(o.Runtime, &pays), *cmp.Or(o.UpperBound, &boundPays)

	if f.HasAttr(ir.AttrOptSize) || f.HasAttr(ir.AttrMinSize) {
		l.thrift = "its function is optimized for size"
	} else if !c.hints.asks() && hint.IsCold(c.header, &c.cx.Cache) {
		l.thrift = "the profile says that it is cold"
	}
	if l.thrift != "" {
		l.budget, l.partialBudget, l.boostPercent = 0, 0, 100
		if !pays { // such a target has its own figure
			l.budget = setting("unroll-optsize-threshold", 0)
			l.partialBudget = l.budget
		}
	}
	l.budget = setting("unroll-threshold", l.budget)
	l.partialBudget = setting("unroll-partial-threshold", l.partialBudget)
	l.boostPercent = setting("unroll-max-percent-threshold-boost", l.boostPercent)
	if l.thrift != "" {
		l.budget = max(l.budget, c.size+1)
	}
	return l
}
