// Package depend finds which loads and stores of a loop meet at one address, and how many iterations apart.
package depend

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

const (
	mostAccesses = 200     // every two may be compared
	mostBytes    = 1 << 20 // a larger step or distance counts as unknown
)

// Loop is an innermost loop that is counted, leaves only from its latch, and touches memory only by plain loads and stores.
type Loop struct {
	*analysis.Loop
	Scev     *scev.Evolution
	Accesses []*ir.Instr // in the order of the body

	aliases *alias.Analysis
}

// Of describes a loop, or says why it cannot, in words such as "it has inner loops".
func Of(l *analysis.Loop, cache *analysis.Cache) (d *Loop, whyNot string) {
	switch {
	case len(l.Children()) > 0:
		return nil, "it has inner loops"
	case !l.IsSimplified() || len(l.Exiting()) != 1 || !l.IsExiting(l.Latch()) || len(l.Exits()) != 1:
		return nil, "it does not leave from its end alone"
	}
	d = &Loop{Loop: l}
	var passed ir.BlockSet
	for _, b := range l.ReversePostOrder() {
		passed.Add(b)
		for next := range b.Succs() {
			if passed.Has(next) && next != l.Header() {
				return nil, "it has a cycle inside it"
			}
		}
		for in := range b.Instrs() {
			isPlain := (in.Op() == ir.Load || in.Op() == ir.Store) && in.IsSimple() && !in.AccessType().IsScalable()
			if isPlain {
				d.Accesses = append(d.Accesses, in)
			} else if (in.MayAccessMemory() || in.MayHaveSideEffects()) && !in.IsDroppable() {
				return nil, "it has effects other than plain loads and stores"
			}
		}
	}
	if len(d.Accesses) > mostAccesses {
		return nil, "it has too many loads and stores"
	}
	if d.Scev = scev.For(l, cache); d.Scev.Counts(l).Exact == nil {
		return nil, "it is not known how often it runs"
	}
	d.aliases = alias.For(l.Function(), l.Info().DomTree(), cache).AcrossIterations()
	return d, ""
}

// Meeting says when two accesses touch the same byte: if the first does so in iteration i+k and the second in
// iteration i, then k lies from Least to Most. So they never meet if Least is above Most.
type Meeting struct{ Least, Most int64 }

// Allows reports whether they may meet k iterations apart.
func (m Meeting) Allows(k int64) bool { return m.Least <= k && k <= m.Most }

// Between says when two accesses meet, if that is known.
func (d *Loop) Between(first, second *ir.Instr) (m Meeting, isKnown bool) {
	anywhere := func(in *ir.Instr) alias.Location {
		return alias.Location{Ptr: in.Address(), Tags: alias.Tags{TBAA: in.Metadata(ir.MDTBAA)}} // a scope may hold for one iteration
	}
	if d.aliases.Alias(anywhere(first), anywhere(second)) == alias.No {
		return Meeting{1, 0}, true
	}
	step, moves := d.Step(first)
	if other, _ := d.Step(second); !moves || other != step || first.Address().Type() != second.Address().Type() {
		return m, false
	}
	distance, isFixed := small(d.Scev.Sub(d.Scev.Of(second.Address()), d.Scev.Of(first.Address())))
	if !isFixed {
		return m, false
	}
	// They meet if k steps lie strictly between these bounds.
	low, high := distance-Size(first), distance+Size(second)
	if step < 0 {
		step, low, high = -step, -high, -low
	}
	return Meeting{floorDiv(low, step) + 1, -floorDiv(-high, step) - 1}, true
}

// Step is the bytes by which an access moves in each iteration, if that is a constant and it never comes round again.
func (d *Loop) Step(access *ir.Instr) (bytes int64, ok bool) {
	address := d.Scev.Of(access.Address())
	if !address.IsAffineIn(d.Loop) {
		return 0, false
	}
	bytes, ok = small(address.Step())
	// To come round, an access that skips no byte would have to cover all memory.
	skipsNothing := max(bytes, -bytes) == Size(access) && d.Info().DomTree().Dominates(access.Block(), d.Latch())
	return bytes, ok && (address.Has(scev.NW) || skipsNothing)
}

// Span gives the lowest address that an access touches, and the one after the highest. They are nil if not known.
func (d *Loop) Span(access *ir.Instr) (low, high *scev.Expr) {
	s, first := d.Scev, d.Scev.Of(access.Address())
	if s.IsInvariant(first, d.Loop) {
		return first, s.Plus(first, Size(access))
	}
	step, moves := d.Step(access)
	if !moves {
		return nil, nil
	}
	low, high = first.Start(), s.AtIteration(first, s.Counts(d.Loop).Exact)
	if step < 0 {
		low, high = high, low
	}
	return low, s.Plus(high, Size(access))
}

// Size is the bytes that a load or a store touches.
func Size(access *ir.Instr) int64 { return int64(access.AccessType().StoreSize()) }

func small(e *scev.Expr) (int64, bool) {
	n, ok := e.Int()
	if !ok || n.Abs().Limit(mostBytes) == mostBytes {
		return 0, false
	}
	return n.Int64(), true
}

func floorDiv(a, positive int64) int64 {
	if a < 0 {
		a -= positive - 1
	}
	return a / positive
}
