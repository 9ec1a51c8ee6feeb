package depend

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

const mostAccesses = 200 // every two may be compared

// Loop is an innermost loop that is counted, leaves only from its latch, and touches memory only by plain loads and
// stores. It answers questions about two accesses from their [Memory], and assumes nothing.
type Loop struct {
	*analysis.Loop
	Scev     *scev.Evolution
	Accesses []*ir.Instr // in the order of the body

	memory    *Memory
	described map[*ir.Instr]*Access
}

// Of describes a loop, or says why it cannot, in words such as "it has inner loops".
func Of(l *analysis.Loop, cache *analysis.Cache) (d *Loop, whyNot string) {
	switch {
	case len(l.Children()) > 0:
		return nil, "it has inner loops"
	case !l.IsSimplified() || len(l.Exiting()) != 1 || !l.IsExiting(l.Latch()) || len(l.Exits()) != 1:
		return nil, "it does not leave from its end alone"
	}
	order := l.ReversePostOrder()
	if tangled(order, l.Info()) != nil {
		return nil, "it has a cycle inside it"
	}
	accesses, other := PlainAccesses(order)
	if other != nil {
		return nil, "it has effects other than plain loads and stores"
	}
	d = &Loop{Loop: l, Accesses: accesses, described: map[*ir.Instr]*Access{}}
	if len(d.Accesses) > mostAccesses {
		return nil, "it has too many loads and stores"
	}
	if d.Scev = scev.For(l, cache); d.Scev.Counts(l).Exact == nil {
		return nil, "it is not known how often it runs"
	}
	d.memory = NewMemory(l, cache, func(e *scev.Expr) bool { return d.Scev.IsAvailableAtEntry(e, l) })
	d.memory.Backedges = d.Scev.Counts(l).Exact
	d.memory.CollectAll()
	for _, a := range d.memory.Accesses {
		d.described[a.In] = a
	}
	return d, ""
}

// Between says when two accesses meet, if that is known.
func (d *Loop) Between(first, second *ir.Instr) (m Meeting, isKnown bool) {
	a, b := d.described[first], d.described[second]
	if _, moves := d.Step(first); moves && a.Stream == b.Stream {
		return meetingOf(a, b), true
	}
	return Meeting{1, 0}, !d.memory.MayMeet(a, b)
}

// Step is the bytes by which an access moves in each iteration, if that is a constant and it never comes round again.
func (d *Loop) Step(access *ir.Instr) (bytes int64, ok bool) {
	s := d.described[access].Stream
	if s == nil || !s.IsFixed || s.Bytes == 0 {
		return 0, false
	}
	return s.Bytes, s.IsAlwaysUsed()
}

// Span gives the lowest address that an access and those at a fixed distance from it touch, and the one after the
// highest. They are nil if not known.
func (d *Loop) Span(access *ir.Instr) (low, high *scev.Expr) {
	s := d.described[access].Stream
	if s == nil || !s.IsFixed || !s.IsAlwaysUsed() {
		return nil, nil
	}
	return d.memory.Reached(s.Members)
}
