package depend

// What every question starts from: one access, and whether it can be in the same object as another.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Access is a load or a store.
type Access struct {
	In   *ir.Instr
	Size int64
	Tags alias.Tags // those that hold from one iteration to another

	// The rest is known to a [Memory].
	MaySkip    bool    // some iterations may not make it
	IsDeferred bool    // its user will make this store once, after the loop
	Stream     *Stream // nil if the address follows no pattern
	Offset     int64
}

func newAccess(in *ir.Instr, loopDeclaresScopes bool) *Access {
	a := &Access{In: in, Size: int64(in.AccessType().StoreSize()), Tags: alias.TagsOf(in)}
	if loopDeclaresScopes { // such a scope promises nothing about two iterations
		a.Tags.Scopes, a.Tags.NoAlias = nil, nil
	}
	return a
}

func declaresScope(in *ir.Instr) bool {
	return in.Intrinsic() == intrinsic.ExperimentalNoAliasScopeDecl
}

// IsStore tells a store from a load.
func (a *Access) IsStore() bool { return a.In.Op() == ir.Store }

func (a *Access) anywhere() alias.Location { return alias.Location{Ptr: a.In.Address(), Tags: a.Tags} }

func acrossIterations(loops *analysis.LoopInfo, cache *analysis.Cache) *alias.Analysis {
	return alias.For(loops.DomTree().Function(), loops.DomTree(), cache).AcrossIterations()
}

func mayTouch(aliases *alias.Analysis, a *Access, where alias.Location) bool {
	return aliases.Alias(a.anywhere(), where) != alias.No
}

// PlainAccesses lists the loads and stores of some blocks. If an instruction has any other effect, so that dependences
// do not tell whether it may move, it returns that instead.
func PlainAccesses(blocks []*ir.Block) (accesses []*ir.Instr, other *ir.Instr) {
	for _, b := range blocks {
		for in := range b.Instrs() {
			isPlain := (in.Op() == ir.Load || in.Op() == ir.Store) && in.IsSimple() && !in.AccessType().IsScalable()
			if isPlain {
				accesses = append(accesses, in)
			} else if (in.MayAccessMemory() || in.MayHaveSideEffects()) && !in.IsDroppable() {
				return nil, in
			}
		}
	}
	return accesses, nil
}
