package loop

// loop-distribute splits a loop into several that run one after the other, so that the part which must wait for
// earlier iterations no longer keeps the rest from being vectorized (Kennedy and Allen, Optimizing Compilers for
// Modern Architectures, 6.2.2). That keeps every dependence which runs down the body. One that runs back up it ties
// its two ends, and all between them, into one loop.

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
	"github.com/optplay/optplay/passes/edit/hint"
	"github.com/optplay/optplay/passes/edit/version"
)

const distributeHints = "llvm.loop.distribute."

// Distribute acts only on the loops that ask for it, as with "#pragma clang loop distribute(enable)".
func Distribute(f *ir.Function, cx *passes.Context) {
	isAsked := false
	for _, header := range edit.InnermostHeaders(cx.Loops(f)) {
		l := cx.Loops(f).Of(header)
		if !hint.IsSet(l, distributeHints+"enable") {
			continue
		}
		isAsked = true
		if whyNot := distribute(l, cx); whyNot != "" {
			cx.Missed(header, "the loop at %v stays whole: %v", header, whyNot)
		}
	}
	if !isAsked {
		cx.Missed(f, "nothing to do here: no loop of %v asks to be distributed", f)
	}
}

// partition cuts a loop's accesses, in the order of the body, into runs that each become a loop.
type partition struct {
	*depend.Loop
	tiedToNext []bool
	isInCycle  []bool
}

func (p *partition) tie(from, to int) {
	for i := min(from, to); i < max(from, to); i++ {
		p.tiedToNext[i] = true
	}
}

// runs gives the number of each access's run.
func (p *partition) runs() (runOf []int, count int) {
	for i := range p.Accesses {
		runOf = append(runOf, count)
		if !p.tiedToNext[i] {
			count++
		}
	}
	return runOf, count
}

// tieCycles returns the pairs of which nothing is known.
func (p *partition) tieCycles() (unknown [][2]int) {
	for i, early := range p.Accesses {
		for j := i + 1; j < len(p.Accesses); j++ {
			late := p.Accesses[j]
			if early.Op() == ir.Load && late.Op() == ir.Load {
				continue
			}
			meeting, isKnown := p.Between(early, late)
			if !isKnown {
				unknown = append(unknown, [2]int{i, j})
			} else if runsBackUp := meeting.Allows(max(meeting.Least, 1)); runsBackUp {
				p.tie(i, j)
				copy(p.isInCycle[i:], slices.Repeat([]bool{true}, j-i+1))
			}
		}
	}
	// What is in no cycle is vectorized as well together as apart.
	for i := range len(p.Accesses) - 1 {
		if !p.isInCycle[i] && !p.isInCycle[i+1] {
			p.tie(i, i+1)
		}
	}
	return unknown
}

// needs gives the instructions that each run's loop keeps. The last also computes what is used after the loop.
func (p *partition) needs() []ir.InstrSet {
	runOf, count := p.runs()
	needs := make([]ir.InstrSet, count)
	for run := range needs {
		var work []*ir.Instr
		for i, access := range p.Accesses {
			if runOf[i] == run {
				work = append(work, access)
			}
		}
		for _, b := range p.Blocks() {
			for in := range b.Instrs() {
				isOutside := func(user *ir.Instr) bool { return !p.Contains(user.Block()) }
				if in.IsTerminator() || (run == count-1 && slices.ContainsFunc(slices.Collect(in.Users()), isOutside)) {
					work = append(work, in)
				}
			}
		}
		for ; len(work) > 0; work = work[1:] {
			if !needs[run].Add(work[0]) {
				continue
			}
			for _, operand := range work[0].Operands() {
				if in := ir.AsInstr(operand); in != nil && p.Contains(in.Block()) {
					work = append(work, in)
				}
			}
		}
	}
	return needs
}

// tieSharedLoads joins a load's run with any other that needs it, since made there it might read something else.
func (p *partition) tieSharedLoads() (changed bool) {
	runOf, _ := p.runs()
	for run, needed := range p.needs() {
		for i, access := range p.Accesses {
			if runOf[i] != run && needed.Has(access) {
				p.tie(i, slices.Index(runOf, run))
				changed = true
			}
		}
	}
	return changed
}

func distribute(l *analysis.Loop, cx *passes.Context) (whyNot string) {
	d, whyNot := depend.Of(l, &cx.Cache)
	if d == nil {
		return whyNot
	}
	p := &partition{d, make([]bool, len(d.Accesses)), make([]bool, len(d.Accesses))}
	unknown := p.tieCycles()
	if !slices.Contains(p.isInCycle, true) {
		return "no iteration waits for an earlier one through memory, so there is nothing to set apart"
	}
	for tied := true; tied; {
		tied = p.tieSharedLoads()
	}
	runOf, count := p.runs()
	if count == 1 {
		return "all of it depends on the part that waits for earlier iterations"
	}
	var doubts []version.Pair
	for _, pair := range unknown {
		if runOf[pair[0]] != runOf[pair[1]] {
			doubts = append(doubts, version.Pair{d.Accesses[pair[0]], d.Accesses[pair[1]]})
		}
	}
	const mostTests = 128
	x := expand.New(d.Scev, "ldist")
	if len(doubts) > mostTests || !version.CanTest(d, x, doubts) {
		return "its parts may use the same memory, and no test before the loop could tell"
	}

	cx.Did(l.Header(), "the loop at %v is split into %v, so that the part which waits for earlier iterations has its own", l.Header(), count)
	edit.FormLCSSA(l, nil)
	preheader, needs := l.Preheader(), p.needs()
	if len(doubts) > 0 {
		var copiedLatch *ir.Block
		preheader, copiedLatch = version.Fork(d, version.Conflict(d, x, doubts))
		markDistributed(copiedLatch.Last(), "fallback")
	}
	roles := slices.Repeat([]string{"coincident"}, count)
	for i, isInCycle := range p.isInCycle {
		if isInCycle {
			roles[runOf[i]] = "sequential"
		}
	}
	p.split(preheader, needs, roles)
	return ""
}

// split puts a copy before the loop for each run but the last, which the loop itself keeps.
func (p *partition) split(start *ir.Block, needs []ir.InstrSet, roles []string) {
	latch, exit := p.Latch(), p.Latch().Succ(0)
	if exit == p.Header() {
		exit = latch.Succ(1)
	}
	preheader := edit.CFG{}.SplitBefore(start.Last(), start.Name()+".split")
	enters := start.Last()
	for run := range needs {
		clones := edit.Clones{}
		if run < len(needs)-1 {
			clones.Blocks(append([]*ir.Block{preheader}, p.Blocks()...), ".ldist"+strconv.Itoa(run+1), start.Function(), preheader)
			enters.ReplaceOperand(preheader, clones.Block(preheader))
			enters = clones.Block(latch).Last()
			enters.ReplaceOperand(exit, preheader)
		}
		markDistributed(clones.Block(latch).Last(), roles[run])
		for _, b := range p.Blocks() {
			for in := range b.Instrs() {
				if copied := clones.Of(in).(*ir.Instr); !needs[run].Has(in) {
					if copied.HasUses() {
						ir.ReplaceAllUses(copied, ir.Poison(in.Type()))
					}
					copied.Erase()
				}
			}
		}
	}
}

func markDistributed(backedge *ir.Instr, role string) {
	if !hint.FollowUp(backedge, distributeHints, role) {
		hint.On(backedge).Without(distributeHints).AttachTo(backedge)
	}
}
