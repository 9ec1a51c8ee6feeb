package loop

// loop-load-elim forwards what one iteration stores to the load that reads it in the next, as in a[i] += a[i-1]. The
// value goes round in a phi, and only the first iteration's is loaded, before the loop.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
	"github.com/optplay/optplay/passes/edit/version"
)

type forwarding struct{ store, load *ir.Instr }

// LoadElim puts a function's loops in loop form, and forwards stores round each innermost one.
func LoadElim(f *ir.Function, cx *passes.Context) {
	edit.SimplifyLoops(f, cx)
	for _, header := range edit.InnermostHeaders(cx.Loops(f)) {
		if l := cx.Loops(f).Of(header); mayLoadWhatItStored(l) {
			forwardStores(l, cx)
		}
	}
}

// mayLoadWhatItStored spares most loops the analyses.
func mayLoadWhatItStored(l *analysis.Loop) bool {
	type array struct {
		origin ir.Value
		size   uint64
	}
	arrayOf := func(access *ir.Instr) array {
		return array{origin(access.Address(), l.Info()), access.AccessType().StoreSize()}
	}
	var loaded []array
	for in := range l.Header().Instrs() {
		if in.Op() == ir.Load && !l.IsInvariant(in.Address()) && !slices.Contains(loaded, arrayOf(in)) {
			loaded = append(loaded, arrayOf(in))
		}
	}
	for b := l.Latch(); b != nil && len(loaded) > 0 && l.Contains(b); b = l.Info().DomTree().Idom(b) {
		for in := range b.Instrs() {
			if in.Op() == ir.Store && !l.IsInvariant(in.Address()) && slices.Contains(loaded, arrayOf(in)) {
				return true
			}
		}
	}
	return false
}

// origin follows a pointer back through offsets, and from the phis of loops to their first values.
func origin(pointer ir.Value, loops *analysis.LoopInfo) ir.Value {
	const maxSteps = 16
	for range maxSteps {
		next := facts.UnderlyingObject(pointer)
		if phi := ir.AsOp(next, ir.Phi); phi != nil && phi.SoleIncoming() != nil {
			next = phi.SoleIncoming()
		} else if phi != nil && loops.IsHeader(phi.Block()) && loops.Of(phi.Block()).Entering() != nil {
			next = phi.IncomingFrom(loops.Of(phi.Block()).Entering())
		}
		if next == pointer {
			break
		}
		pointer = next
	}
	return pointer
}

func forwardStores(l *analysis.Loop, cx *passes.Context) {
	d, _ := depend.Of(l, &cx.Cache)
	if d == nil {
		return
	}
	x := expand.New(d.Scev, "storefwd")
	var found []forwarding
	var doubts []version.Pair
	for _, load := range d.Accesses {
		store := storedJustBefore(d, load)
		if store == nil || !x.IsSafe(d.Scev.Of(load.Address()).Start(), l.Preheader().Last()) {
			continue
		}
		pairs, overwriter := writesBetween(d, forwarding{store, load})
		if overwriter != nil {
			cx.Missed(load, "%v stays: the store to %v may overwrite what the iteration before left for it", load, overwriter.Address())
			continue
		}
		found, doubts = append(found, forwarding{store, load}), append(doubts, pairs...)
	}
	if len(found) == 0 {
		return
	}
	isThrifty := l.Function().HasAttr(ir.AttrOptSize) || l.Function().HasAttr(ir.AttrMinSize)
	if len(doubts) > 0 && (isThrifty || len(doubts) > len(found) || !version.CanTest(d, x, doubts)) {
		cx.Missed(found[0].load, "%v stays: the store to %v may overwrite it, and a test for that would not pay", found[0].load, doubts[0][1].Address())
		return
	}

	preheader, latch := l.Preheader(), l.Latch()
	var conflict ir.Value
	if len(doubts) > 0 {
		edit.FormLCSSA(l, nil)
		conflict = version.Conflict(d, x, doubts)
	}
	starts := make([]ir.Value, len(found))
	for i, each := range found {
		starts[i] = x.Expand(d.Scev.Of(each.load.Address()).Start(), preheader.Last())
	}
	if conflict != nil {
		preheader, _ = version.Fork(d, conflict)
	}
	for i, each := range found {
		load := each.load
		cx.Did(load, "%v reads what the iteration before stored to %v, so that value goes round in a phi", load, each.store.Address())
		phi := ir.NewPhi(load.Type(), 2).Named("store_forwarded")
		load.Block().Prepend(phi)
		phi.AddIncoming(edit.Before(preheader.Last()).Add(ir.NewLoad(load.Type(), starts[i], load.Align()), "load_initial"), preheader)
		phi.AddIncoming(edit.Before(each.store).Cast(ir.BitCast, each.store.Operand(0), load.Type(), "store_forward_cast"), latch)
		ir.ReplaceAllUses(load, phi)
	}
}

// storedJustBefore finds the last store that, in every iteration, writes exactly what a load reads in the next.
func storedJustBefore(d *depend.Loop, load *ir.Instr) *ir.Instr {
	// A load in the header is sure to run, so it can be made once more before the loop.
	step, moves := d.Step(load)
	if load.Op() != ir.Load || load.Block() != d.Header() || !moves || max(step, -step) != int64(load.AccessType().StoreSize()) {
		return nil
	}
	for _, store := range slices.Backward(d.Accesses) {
		if store.Op() != ir.Store || !d.Info().DomTree().Dominates(store.Block(), d.Latch()) {
			continue
		}
		fits := store.AccessType() == load.Type() || ir.CastIsValid(ir.BitCast, store.AccessType(), load.Type())
		if fits && d.Scev.Of(store.Address()) == d.Scev.Next(d.Scev.Of(load.Address())) {
			return store
		}
	}
	return nil
}

// writesBetween looks at the stores that run after one iteration's store and before the next one's load. It returns
// one that is known to get in the way, or else those of which nothing is known.
func writesBetween(d *depend.Loop, f forwarding) (doubts []version.Pair, overwriter *ir.Instr) {
	loadAt, storeAt := slices.Index(d.Accesses, f.load), slices.Index(d.Accesses, f.store)
	for i, other := range d.Accesses {
		followsStore, precedesLoad := i > storeAt, i < loadAt
		if other.Op() != ir.Store || other == f.store || (!followsStore && !precedesLoad) {
			continue
		}
		meeting, isKnown := d.Between(f.load, other)
		if !isKnown {
			doubts = append(doubts, version.Pair{f.load, other})
		} else if (followsStore && meeting.Allows(1)) || (precedesLoad && meeting.Allows(0)) {
			return nil, other
		}
	}
	return doubts, nil
}
