// Package analysis holds facts about IR, and the cache that computes them when they are first needed.
package analysis

import (
	"fmt"
	"slices"

	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
)

// Input is the part of the IR that an analysis reads. Its result is dropped when that changes, so
// no pass can forget to.
type Input uint8

// The inputs, from narrow to wide.
const (
	CFG          Input = iota // the function's blocks and edges
	Instructions              // all of the function, and the attributes and globals that it may mention
)

func (input Input) epoch(f *ir.Function) ir.Epoch {
	if input == CFG {
		return f.CFGEpoch()
	}
	return max(f.Epoch(), f.Module().GlobalsEpoch())
}

// Analysis describes one kind of fact about a function. Declare one as a package-level variable.
type Analysis[T any] struct {
	Name    string // as in require<NAME>
	Reads   Input
	Compute func(*ir.Function, *Cache) T
	// Compare says how a result that a pass kept up to date differs from a fresh one, or returns nil.
	Compare func(kept, fresh T) error
	// Release, if not nil, takes back the memory of a result that [Cache.DropStale] drops.
	Release func(T)
}

func (a *Analysis[T]) release(result any) {
	if a.Release != nil {
		a.Release(result.(T))
	}
}

// Event is something that the cache did.
type Event uint8

// The events.
const (
	Computed Event = iota
	Reused
	Dropped
	Kept // still true after a pass changed the IR
)

// AliasSources is a set of the analyses that alias analysis joins.
type AliasSources uint8

// The sources.
const (
	BasicAA     AliasSources = 1 << iota // how pointers are computed, and what calls may do
	TypeBasedAA                          // !tbaa
	ScopedAA                             // !alias.scope and !noalias
	ModuleAA                             // globals-aa

	AllAliasSources = BasicAA | TypeBasedAA | ScopedAA | ModuleAA
)

// Cache holds the results of analyses. Its zero value is empty.
type Cache struct {
	// Listener, if not nil, hears what the cache does.
	Listener func(event Event, analysis string, f *ir.Function)
	// Narrator takes the steps of an analysis or a pass to a reader. It is nil while nobody listens.
	Narrator *story.Narrator
	// GlobalsAA lets alias analysis look beyond one function, as it does after require<globals-aa>.
	GlobalsAA bool
	// UnaskedAliasSources are those that alias analysis does without, as -aa-pipeline may say.
	UnaskedAliasSources AliasSources

	entries map[*ir.Function][]*entry
	scratch []any
}

type entry struct {
	name   string
	reads  Input
	epoch  ir.Epoch
	result any
	owner  interface{ release(result any) }
	check  func() error // of a result that a pass has kept, until it is checked
}

// Of returns the analysis of a function, from the cache if what it reads has not changed.
func (a *Analysis[T]) Of(f *ir.Function, c *Cache) T {
	if result, ok := a.Cached(f, c); ok {
		c.tell(Reused, a.Name, f)
		return result
	}
	c.Drop(f, a.Name)
	result := a.Compute(f, c)
	c.store(f, &entry{name: a.Name, reads: a.Reads, result: result, owner: a})
	c.tell(Computed, a.Name, f)
	return result
}

// Cached returns the analysis of a function only if the cache has a result that is still true.
func (a *Analysis[T]) Cached(f *ir.Function, c *Cache) (result T, ok bool) {
	for _, e := range c.entries[f] {
		if e.name == a.Name && e.epoch == a.Reads.epoch(f) {
			return e.result.(T), true
		}
	}
	return result, false
}

// Keep is a pass's claim that it has brought a result up to date with its changes so far.
// [Cache.CheckClaims] tests it.
func (a *Analysis[T]) Keep(f *ir.Function, c *Cache, result T) {
	check := func() error { return a.Compare(result, a.Compute(f, new(Cache))) }
	c.store(f, &entry{name: a.Name, reads: a.Reads, result: result, owner: a, check: check})
}

func (c *Cache) store(f *ir.Function, fresh *entry) {
	if c.entries == nil {
		c.entries = map[*ir.Function][]*entry{}
	}
	fresh.epoch = fresh.reads.epoch(f)
	others := slices.DeleteFunc(c.entries[f], func(e *entry) bool { return e.name == fresh.name })
	c.entries[f] = append(others, fresh)
}

func (c *Cache) tell(event Event, analysis string, f *ir.Function) {
	if c.Listener != nil {
		c.Listener(event, analysis, f)
	}
}

// Drop forgets one analysis of a function.
func (c *Cache) Drop(f *ir.Function, name string) {
	c.dropIf(f, func(e *entry) bool { return e.name == name })
}

// DropAll forgets every analysis of a function.
func (c *Cache) DropAll(f *ir.Function) { c.dropIf(f, func(*entry) bool { return true }) }

// DropStale frees the results that are no longer true. They would never be returned in any case. Their memory may be
// used again, so the caller must hold none of them. The managers call it between passes.
func (c *Cache) DropStale(f *ir.Function) {
	c.dropIf(f, func(e *entry) bool {
		isStale := f.Module() == nil || e.epoch != e.reads.epoch(f)
		if isStale {
			e.owner.release(e.result)
		}
		return isStale
	})
}

func (c *Cache) dropIf(f *ir.Function, chosen func(*entry) bool) {
	if len(c.entries[f]) == 0 {
		return
	}
	c.entries[f] = slices.DeleteFunc(c.entries[f], func(e *entry) bool {
		drop := chosen(e)
		if drop {
			c.tell(Dropped, e.name, f)
		}
		return drop
	})
}

// TellKept lets the listener hear, after a pass, which results its changes have dropped and which they have kept.
func (c *Cache) TellKept(f *ir.Function) {
	c.DropStale(f)
	for _, e := range c.entries[f] {
		c.tell(Kept, e.name, f)
	}
}

// CheckClaims computes afresh each analysis of a function that was kept since the last check, and
// reports the first that differs.
func (c *Cache) CheckClaims(f *ir.Function) error {
	for _, e := range c.entries[f] {
		check := e.check
		if e.check = nil; check == nil || e.epoch != e.reads.epoch(f) {
			continue
		}
		if err := check(); err != nil {
			return fmt.Errorf("it claims to keep %s up to date, but %w", e.name, err)
		}
	}
	return nil
}

// The analyses of a function's shape.
var (
	DomTrees = &Analysis[*dom.Tree]{
		Name: "domtree", Reads: CFG, Compare: compareTrees,
		Compute: func(f *ir.Function, _ *Cache) *dom.Tree { return dom.New(f) },
	}
	PostDomTrees = &Analysis[*dom.Tree]{
		Name: "postdomtree", Reads: CFG, Compare: compareTrees,
		Compute: func(f *ir.Function, _ *Cache) *dom.Tree { return dom.NewPost(f) },
	}
	LoopInfos = &Analysis[*LoopInfo]{
		Name: "loops", Reads: CFG, Compare: compareLoops,
		Compute: func(f *ir.Function, c *Cache) *LoopInfo { return findLoops(c.DomTree(f)) },
	}
)

func compareTrees(kept, fresh *dom.Tree) error {
	if b := kept.Differs(fresh); b != nil {
		return fmt.Errorf("block %s is in the wrong place", blockName(b))
	}
	return nil
}

// DomTree returns a function's dominator tree.
func (c *Cache) DomTree(f *ir.Function) *dom.Tree { return DomTrees.Of(f, c) }

// PostDomTree returns a function's post-dominator tree.
func (c *Cache) PostDomTree(f *ir.Function) *dom.Tree { return PostDomTrees.Of(f, c) }

// Loops returns a function's loops.
func (c *Cache) Loops(f *ir.Function) *LoopInfo { return LoopInfos.Of(f, c) }

// KeepDomTree claims that a dominator tree is up to date.
func (c *Cache) KeepDomTree(t *dom.Tree) { DomTrees.Keep(t.Function(), c, t) }

// KeepLoops claims that the loops, and the dominator tree that they were found with, are up to date.
func (c *Cache) KeepLoops(loops *LoopInfo) {
	c.KeepDomTree(loops.DomTree())
	LoopInfos.Keep(loops.DomTree().Function(), c, loops)
}
