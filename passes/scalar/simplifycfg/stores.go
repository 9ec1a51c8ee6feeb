package simplifycfg

// "if a then *p = x; if b then *p = y" stores once, under "a || b". What is left of the two ifs can become selects.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// A guardedStore is an if whose arms hold one store, and otherwise only a little arithmetic.
type guardedStore struct {
	br, store *ir.Instr
	edge      int // that leads to the store
	join      *ir.Block
	arrivals  [2]*ir.Block // the block from which each edge reaches join
}

func guardedStoreAt(br *ir.Instr) (g guardedStore, ok bool) {
	if !br.IsCondBr() || br.Succ(0) == br.Succ(1) {
		return g, false
	}
	g.br, g.join = br, br.Succ(1).SingleSucc()
	if br.Succ(0).SingleSucc() == br.Succ(1) {
		g.join = br.Succ(1)
	}
	for edge := range 2 {
		arm := br.Succ(edge)
		if g.arrivals[edge] = arm; arm == g.join {
			g.arrivals[edge] = br.Block()
			continue
		}
		if !arm.HasOneUse() || !arm.Last().IsUncondBr() || arm.Succ(0) != g.join {
			return g, false
		}
		for in := arm.First(); !in.IsTerminator(); in = in.Next() {
			if in.Op() == ir.Store && in.IsSimple() && g.store == nil {
				g.store, g.edge = in, edge
			} else if !in.Op().IsBinary() && in.Op() != ir.GetElementPtr {
				return g, false
			}
		}
	}
	return g, g.store != nil
}

// hasCheapArms reports whether the arithmetic beside a store costs little enough to be done always.
func (s *simplifier) hasCheapArms(g guardedStore) bool {
	for arm := range g.br.Succs() {
		price := 0
		for in := arm.First(); arm != g.join && !in.IsTerminator(); in = in.Next() {
			if in == g.store {
				continue
			}
			if price += s.costs.Of(in); price > s.armLimit() {
				return false
			}
		}
	}
	return true
}

func (s *simplifier) mergeConditionalStores(br *ir.Instr) bool {
	b := br.Block()
	second, ok := guardedStoreAt(br)
	if !ok || b.NumPreds() != 2 {
		return false
	}
	head := b.FirstUse().Instr().Block()
	if head.Last().IsUncondBr() {
		head = head.SinglePred()
	}
	if head == nil || head == b || second.join == b || second.join == head {
		return false
	}
	first, ok := guardedStoreAt(head.Last())
	if !ok || first.join != b || first.store.Address() != second.store.Address() || first.store.AccessType() != second.store.AccessType() {
		return false
	}
	for in := range b.Instrs() {
		if in.MayAccessMemory() || !in.AlwaysContinues() {
			return false
		}
	}
	if !s.hasCheapArms(first) || !s.hasCheapArms(second) {
		return false
	}
	s.cx.Did(second.store, "merged two conditional stores to %v into one", second.store.Address())
	if second.join.NumPreds() > 2 {
		second.join = edit.CFG{}.SplitPreds(second.join, second.arrivals[:], "condstore.split")
	}
	v := second.valueAfter(first.valueAfter(ir.Poison(first.store.AccessType())))
	next := second.join.FirstInsertionPoint()
	at := edit.Before(next)
	either := at.Binary(ir.Or, 0, first.happens(at), second.happens(at), "")
	rest := edit.CFG{}.SplitBefore(next, "")
	then := s.f.NewBlock("", rest)
	builderAt(then, next).Add(ir.NewBr(rest), "")
	second.join.Last().ReplaceWithNew(ir.NewCondBr(either, then, rest))
	second.store.MoveBefore(then.Last())
	second.store.SetOperand(0, v)
	second.store.SetAlign(min(first.store.Align(), second.store.Align()))
	row{second.store, first.store}.fuse()
	return true
}

func (g guardedStore) happens(at edit.Builder) ir.Value {
	if g.edge == 1 {
		return at.Not(g.br.Operand(0), "")
	}
	return g.br.Operand(0)
}

// valueAfter is the stored value where the store ran, and another where it did not.
func (g guardedStore) valueAfter(otherwise ir.Value) ir.Value {
	v := g.store.Operand(0)
	if ir.IsPoison(otherwise) && !definedIn(v, g.store.Block()) {
		return v
	}
	for phi := range g.join.Phis() {
		if phi.IncomingFrom(g.arrivals[g.edge]) == v && (ir.IsPoison(otherwise) || phi.IncomingFrom(g.arrivals[1-g.edge]) == otherwise) {
			return phi
		}
	}
	phi := ir.NewPhi(v.Type(), 2)
	g.join.Prepend(phi.Named("simplifycfg.merge"))
	phi.AddIncoming(v, g.arrivals[g.edge])
	phi.AddIncoming(otherwise, g.arrivals[1-g.edge])
	return phi
}
