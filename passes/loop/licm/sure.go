package licm

// This file finds the instructions that are sure to execute once the loop is entered. They can run
// before the loop even if they may trap, since they would have trapped in its first iteration.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// Past this much code between the header and a block, the block is not taken to be sure to run.
const (
	maxBlocksBefore = 200
	maxLoopsBefore  = 8
)

// stopsIn lists the instructions that control may not get past, which a block had when that was first asked.
func (m *mover) stopsIn(b *ir.Block) []*ir.Instr {
	stops, known := m.stops[b]
	if known {
		return stops
	}
	for in := range b.Instrs() {
		if !in.AlwaysContinues() {
			stops = append(stops, in)
		}
	}
	if m.stops == nil {
		m.stops, m.sure = map[*ir.Block][]*ir.Instr{}, map[*ir.Block]bool{}
	}
	m.stops[b] = stops
	return stops
}

func (m *mover) mayStopIn(b *ir.Block) bool { return m.Loops.BlockHas(b, analysis.MayStop) }

func (m *mover) isSureToRun(in *ir.Instr) bool {
	b := in.Block()
	if slices.ContainsFunc(m.stopsIn(b), func(stop *ir.Instr) bool { return stop.Block() == b && stop.ComesBefore(in) }) {
		return false
	}
	if _, known := m.sure[b]; !known {
		m.sure[b] = b == m.loop.Header() || m.allPathsLeadTo(b)
	}
	return m.sure[b]
}

func (m *mover) allPathsLeadTo(target *ir.Block) bool {
	var leadsThere ir.BlockSet
	before := append(make([]*ir.Block, 0, 32), target)
	for i := 0; i < len(before); i++ {
		if i > maxBlocksBefore {
			return false
		}
		for pred := range before[i].Preds() {
			if before[i] != m.loop.Header() && leadsThere.Add(pred) {
				before = append(before, pred)
			}
		}
	}
	var innerLoops []*analysis.Loop
	for _, b := range before[1:] {
		if b != m.loop.Header() && m.Loops.IsHeader(b) {
			innerLoops = append(innerLoops, m.Loops.Of(b))
		}
		if len(innerLoops) > maxLoopsBefore {
			return false
		}
		for succ := range b.Succs() {
			strays := succ != target && !leadsThere.Has(succ) || succ == m.loop.Header()
			if strays && !m.Tree.Dominates(target, b) && !m.isSkippedAtFirst(b, succ) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(before[1:], m.mayStopIn) && !m.mayHangIn(innerLoops)
}

// mayHangIn reports whether one of some inner loops may never end.
func (m *mover) mayHangIn(loops []*analysis.Loop) bool {
	if len(loops) == 0 {
		return false
	}
	evolution := scev.New(m.Loops)
	defer evolution.Release()
	return slices.ContainsFunc(loops, func(l *analysis.Loop) bool {
		if evolution.MustEnd(l) {
			return false
		}
		_, isBounded := evolution.MaxBackedges(l)
		return !isBounded
	})
}

// isSkippedAtFirst reports whether the first iteration does not take an edge out of the loop.
func (m *mover) isSkippedAtFirst(from, to *ir.Block) bool {
	br := from.Last()
	if !br.IsCondBr() || m.loop.Contains(to) {
		return false
	}
	condition := br.Operand(0)
	if test := ir.AsInstr(condition); test != nil && test.Op().IsCompare() {
		x, y := m.firstValue(test.Operand(0)), m.firstValue(test.Operand(1))
		if x == nil || y == nil {
			return false
		}
		condition = simplify.Compare(test.Predicate(), x, y, facts.Query{Dom: m.Tree})
	}
	return ir.IsOne(condition) && to == br.Succ(1) || ir.IsZero(condition) && to == br.Succ(0)
}

// firstValue is what a header phi or an invariant is in the first iteration; nil for other values.
func (m *mover) firstValue(v ir.Value) ir.Value {
	if m.loop.IsInvariant(v) {
		return v
	} else if phi := ir.AsOp(v, ir.Phi); phi != nil && phi.Block() == m.loop.Header() {
		return phi.IncomingFrom(m.preheader)
	}
	return nil
}
