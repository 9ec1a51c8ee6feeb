package globalopt

// This file moves a variable onto the stack of the one function that uses it.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
)

// maxLocalizePairs bounds the pairs of a load and a store that localize compares.
const maxLocalizePairs = 100

// localize turns a scalar variable into an alloca, if one function uses it, only one call of that
// runs at a time, and no call reads what an earlier one left.
func (o *optimizer) localize(g *ir.GlobalVar, use *usage) bool {
	if g.ValueType().IsAggregate() || g.Type().AddrSpace() != o.m.Layout().AllocaAddrSpace() ||
		g.VarProps().ExternallyInitialized || use.ordering != ir.NotAtomic {
		return false
	}
	loads, stores, only := directAccesses(g)
	if !only || len(stores) == 0 || len(loads)*len(stores) > maxLocalizePairs {
		return false
	}
	f, accesses := stores[0].Function(), slices.Concat(loads, stores)
	if !f.HasAttr(ir.AttrNoRecurse) || slices.ContainsFunc(accesses, func(in *ir.Instr) bool { return in.Function() != f }) {
		return false
	}
	for _, load := range loads {
		if !slices.ContainsFunc(stores, func(store *ir.Instr) bool { return o.overwritesBefore(store, load) }) {
			o.miss(load, "%v does not become a local of %v: this load may read what an earlier call left", g, f)
			return false
		}
	}
	if mayBeReentered(f) {
		o.miss(g, "%v does not become a local of %v: another thread, a longjmp or a resumption may enter that function while it runs", g, f)
		return false
	}
	o.did(g, "%v becomes a local of %v, which alone uses it, does not recurse, and writes it before reading it", g, f)
	slot := ir.NewAlloca(g.ValueType())
	for _, in := range accesses {
		slot.SetAlign(max(slot.Align(), in.Align()))
	}
	f.Entry().Prepend(slot)
	slot.SetName(g.Name())
	if !ir.IsUndefOrPoison(g.Initializer()) {
		ir.NewStore(g.Initializer(), slot, slot.Align()).InsertAfter(slot)
	}
	ir.ReplaceUsesIf(g, slot, func(*ir.Use) bool { return true })
	g.Erase()
	return true
}

// overwritesBefore reports whether a store always comes before a load of its address, and writes all that it reads.
func (o *optimizer) overwritesBefore(store, load *ir.Instr) bool {
	stored, loaded := store.AccessType(), load.Type()
	if stored.IsScalable() || loaded.IsScalable() || loaded.StoreSize() > stored.StoreSize() {
		return false
	}
	if store.Block() == load.Block() {
		return store.ComesBefore(load)
	}
	return analysis.DomTrees.Of(load.Function(), &o.cx.Cache).Dominates(store.Block(), load.Block())
}

// mayBeReentered reports whether a call of f may see the stores of another without recursion: f is a
// coroutine, is the target of a longjmp, or waits for another thread that may run it too.
func mayBeReentered(f *ir.Function) bool {
	isAlone := f.Name() == "main" || f.HasAttr(ir.AttrNoSync)
	for in := range f.Instrs() {
		maySync := in.IsAtomic() || in.IsCall() && in.MayAccessMemory() && !in.IsMemIntrinsic() && !in.HasFnAttr(ir.AttrNoSync)
		if maySync && !isAlone || in.IsCall() && in.HasFnAttr(ir.AttrReturnsTwice) {
			return true
		}
	}
	return f.HasAttr(ir.AttrPresplitCoroutine)
}
