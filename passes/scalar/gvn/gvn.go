// Package gvn is global value numbering. Values that are sure to be equal get one number, and an
// instruction is replaced by a dominating value with its number, its leader. Loads are replaced by
// what earlier accesses left in memory. What is redundant on all paths but one is computed on that
// path too, and merged with a phi: partial redundancy elimination, or PRE.
package gvn

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// Options choose the transformations that add code.
type Options struct {
	PRE            bool // allows any partial redundancy elimination
	LoadPRE        bool // allows that of loads
	SplitBackedges bool // lets a load move to a new block on a loop's backedge
	Memory         bool // allows reasoning about loads, and about calls that read
}

type pass struct {
	Options
	f   *ir.Function
	cx  *passes.Context
	cfg edit.CFG
	q   facts.Query
	aa  *alias.Analysis

	*room
	round                      int         // of numbering, from 1
	dead                       ir.BlockSet // behind a branch that is never taken
	merges                     ir.InstrSet // the phis that stand for a partially redundant instruction
	exits                      ir.BlockMap[earlyExit]
	search                     int // counts the searches that have used visits
	scanLimit, dependenceLimit int

	toSplit []edge
	stuck   []stuckLoad
}

// room is the tables that keep their memory from one function to the next.
type room struct {
	table      table
	position   ir.BlockMap[int]      // in reverse post-order, from 1
	simplestAt ir.InstrMap[ir.Epoch] // when simplifying an instruction last found nothing
	queries    analysis.Table[query, struct{}]
	scans      analysis.PairMap[scan] // by the place of a query, and a block
	visits     ir.BlockMap[visit]

	blockInstrs             []*ir.Instr
	searchStack, searchEnds []dependence
}

func newPass(f *ir.Function, cx *passes.Context, cfg edit.CFG) pass {
	r := analysis.Scratch[room](&cx.Cache)
	r.position.Reset(f)
	r.simplestAt.Reset(f)
	r.visits.Reset(f)
	r.queries.Clear()
	r.scans.Clear()
	return pass{
		f: f, cx: cx, cfg: cfg, room: r,
		scanLimit:       cx.Setting("memdep-block-scan-limit", maxScan),
		dependenceLimit: cx.Setting("gvn-max-num-deps", maxDependencies),
	}
}

// maxRounds bounds the walks over a function. Each finds what the last exposed around a loop.
const maxRounds = 16

// Run removes the redundant computations and loads of a function.
func Run(f *ir.Function, cx *passes.Context, options Options) {
	for _, b := range slices.Collect(f.Blocks()) {
		edit.CFG{}.MergeIntoPred(b)
	}
	loops := cx.Loops(f)
	tree := loops.DomTree()
	p := newPass(f, cx, edit.CFG{Tree: tree, Loops: loops})
	p.Options, p.q, p.aa = options, facts.For(f, &cx.Cache), alias.For(f, tree, &cx.Cache).WithEscapeOrder(loops)
	p.untilStable(p.removeRedundancies)
	p.reportStuckLoads()
	if p.PRE {
		p.numberDeadCode()
		p.untilStable(p.removePartialRedundancies)
	}
	p.tellDone()
}

func (p *pass) untilStable(round func()) {
	for range maxRounds {
		before := p.f.Epoch()
		if round(); p.f.Epoch() == before {
			return
		}
	}
}

// orderBlocks lists the blocks in reverse post-order, and records their positions.
func (p *pass) orderBlocks() []*ir.Block {
	blocks := p.f.ReversePostOrder()
	for i, b := range blocks {
		p.position.Set(b, i+1)
	}
	return blocks
}

// removeRedundancies numbers the function afresh. Each value is met before its uses, phis aside.
func (p *pass) removeRedundancies() {
	p.table.reset(p.f)
	p.stuck, p.merges = p.stuck[:0], ir.InstrSet{}
	p.round++
	p.tellRound()
	for _, b := range p.orderBlocks() {
		if p.dead.Has(b) {
			continue
		}
		edit.MergeEqualPhis(b)
		for _, in := range p.instrsOf(b) {
			if !in.IsErased() {
				p.visit(in)
			}
		}
	}
}

// instrsOf lists what a block holds now, until it is next called.
func (p *pass) instrsOf(b *ir.Block) []*ir.Instr {
	p.blockInstrs = p.blockInstrs[:0]
	for in := range b.Instrs() {
		p.blockInstrs = append(p.blockInstrs, in)
	}
	return p.blockInstrs
}

func (p *pass) visit(in *ir.Instr) {
	switch {
	case p.simplify(in):
	case in.Intrinsic() == intrinsic.Assume || in.IsCondBr() || in.Op() == ir.Switch:
		p.learnFromCondition(in)
	case in.Op() == ir.Load && p.eliminateLoad(in):
		p.tellLoadRemoved(in)
	case !in.Type().IsVoid():
		p.replaceByLeader(in)
	}
}

func (p *pass) learnFromCondition(in *ir.Instr) {
	condition, before := in.Operand(0), p.f.Epoch()
	switch in.Op() {
	case ir.Br:
		p.learnFromBranch(in)
	case ir.Switch:
		p.learnFromSwitch(in)
	default:
		p.learnFromAssume(in)
	}
	p.tellLearned(in, condition, before)
}

func (p *pass) simplify(in *ir.Instr) bool {
	if in.Type().IsVoid() || p.simplestAt.Get(in) == p.f.Epoch() {
		return false
	}
	v := simplify.Instr(in, p.q.At(in))
	if v == nil || v == ir.Value(in) || in.Has(ir.MustTail) || !in.HasUses() && !edit.IsRemovable(in) {
		p.simplestAt.Set(in, p.f.Epoch())
		return false
	}
	p.cx.Did(in, "%v simplifies to %v", in, v)
	if ir.ReplaceAllUses(in, v); edit.IsRemovable(in) {
		in.Erase()
	}
	p.tellSimplified(in, v)
	return true
}

func (p *pass) replaceByLeader(in *ir.Instr) {
	n := p.numberOf(in)
	if in.Op() != ir.Phi && in.Op() != ir.Alloca && !in.IsTerminator() {
		leader := p.leader(n, in.Block())
		if leader == ir.Value(in) {
			return
		}
		if leader != nil {
			p.cx.Did(in, "replaced %v with %v, which is known to have the same value", in, leader)
			p.weaken(leader, in)
			in.ReplaceWith(leader)
			p.tellReplaced(in, n, leader)
			return
		}
	}
	p.table.addLeader(n, in, in.Block())
	p.tellLeader(in, n)
}

// weaken makes a leader give up the promises that an instruction with its number does not make.
func (p *pass) weaken(leader ir.Value, in *ir.Instr) {
	work := []ir.Value{leader}
	for i := 0; i < len(work); i++ {
		kept := ir.AsInstr(work[i])
		if kept == nil {
			continue
		}
		if p.merges.Has(kept) {
			for _, v := range kept.Operands() {
				if !slices.Contains(work, v) {
					work = append(work, v)
				}
			}
		}
		if kept.Op() == ir.Call && in.Op() == ir.Call {
			if common, ok := edit.CommonAttrs(kept.Attrs(), in.Attrs()); ok {
				kept.SetAttrs(common)
			}
		}
		edit.WeakenFor(kept, in)
	}
}

// earlyExit is the first instruction of a block that may throw or never return, if any.
type earlyExit struct {
	known bool
	first *ir.Instr
}

// mayLeaveBefore reports whether control may enter an instruction's block and never reach it.
func (p *pass) mayLeaveBefore(in *ir.Instr) bool {
	exit := p.exits.At(in.Block())
	if !exit.known || exit.first != nil && exit.first.IsErased() {
		*exit = earlyExit{known: true}
		for other := range in.Block().Instrs() {
			if !other.AlwaysContinues() {
				exit.first = other
				break
			}
		}
	}
	return exit.first != nil && exit.first != in && exit.first.ComesBefore(in)
}

type edge struct{ from, to *ir.Block }

func (e edge) index() int { return slices.Index(slices.Collect(e.from.Succs()), e.to) }

func (e edge) isCritical() bool { return e.from.NumSuccs() > 1 && e.to.SinglePred() == nil }

// split puts a block on a critical edge and returns it, or nil if it cannot.
func (p *pass) split(e edge) *ir.Block {
	i := e.index()
	if i < 0 || !e.isCritical() {
		return nil
	}
	middle := p.cfg.SplitEdge(e.from.Last(), i)
	if middle != nil {
		p.position.Set(middle, p.position.Get(e.from))
		if p.dead.Has(e.from) {
			p.dead.Add(middle)
		}
	}
	return middle
}
