// Package earlycse removes common subexpressions in one walk down the dominator tree, with hash tables
// that forget what a subtree added when the walk leaves it (Briggs, Cooper and Simpson, "Value
// Numbering", 1997). Loads take part too: a generation number advances at each write, and what memory
// held in one generation is not trusted in the next, unless MemorySSA shows the writes to be harmless.
package earlycse

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// Run optimizes a function.
func Run(f *ir.Function, cx *passes.Context, withMemorySSA bool) {
	tree := cx.DomTree(f)
	w := &walker{cx: cx, tree: tree, facts: facts.For(f, &cx.Cache), inCoroutine: f.HasAttr(ir.AttrPresplitCoroutine)}
	w.tables = analysis.Scratch[tables](&cx.Cache)
	w.clear()
	if withMemorySSA {
		w.memory = memssa.Later(tree, alias.For(f, tree, &cx.Cache))
	}
	tree.Walk(w.enter, w.leave)
}

type walker struct {
	cx          *passes.Context
	tree        *dom.Tree
	facts       facts.Query
	memory      *memssa.Lazy // may be nil
	inCoroutine bool         // it may resume on another thread, where even a pure call can differ

	*tables
	generation int
	lastStore  *ir.Instr // a store of this block that nothing can have read yet
}

// tables keep their room from one function to the next.
type tables struct {
	values     scoped[key, available]
	contents   scoped[uint64, available]   // by the ID of an address: the last load or store
	invariants scoped[alias.Location, int] // the generation since which a location cannot change
	scopes     []scope
}

func (t *tables) clear() {
	t.values.clear()
	t.contents.clear()
	t.invariants.clear()
	t.scopes = t.scopes[:0]
}

// available is a value that dominates the walk's position, and the generation that it belongs to.
type available struct {
	value      ir.Value
	generation int
}

// scope is what leaving a block restores.
type scope struct{ values, contents, invariants, generationAtEnd int }

func (w *walker) enter(b *ir.Block) {
	s := scope{values: w.values.mark(), contents: w.contents.mark(), invariants: w.invariants.mark()}
	if len(w.scopes) > 0 {
		w.generation = w.scopes[len(w.scopes)-1].generationAtEnd
	}
	if pred := b.SinglePred(); pred == nil {
		w.generation++ // another path may have written anything
	} else if cond, isTrue := facts.EdgeCondition(pred, b); cond != nil {
		w.learnFromEdge(cond, isTrue, b)
	}
	w.lastStore = nil
	for in := range b.Instrs() {
		w.visit(in)
	}
	s.generationAtEnd = w.generation
	w.scopes = append(w.scopes, s)
}

func (w *walker) leave(*ir.Block) {
	s := w.scopes[len(w.scopes)-1]
	w.scopes = w.scopes[:len(w.scopes)-1]
	w.values.restore(s.values)
	w.contents.restore(s.contents)
	w.invariants.restore(s.invariants)
}

// learnFromEdge notes the outcome of the branch that alone leads to a block, and of its parts.
func (w *walker) learnFromEdge(cond ir.Value, isTrue bool, b *ir.Block) {
	outcome := ir.ConstBool(cond.Type(), isTrue)
	var seen ir.InstrSet
	for work := []ir.Value{cond}; len(work) > 0; {
		in := ir.AsInstr(work[len(work)-1])
		if work = work[:len(work)-1]; !w.learn(in, outcome) || !in.HasOneUse() && !seen.Add(in) {
			continue
		}
		ir.ReplaceUsesIf(in, outcome, func(u *ir.Use) bool {
			known := u.Instr().Intrinsic() != intrinsic.FakeUse && w.tree.EdgeDominatesUse(b.SinglePred(), b, u)
			if known {
				w.cx.Did(u.Instr(), "%v is %v here: the branch on it leads to %v only then", in, outcome, b)
			}
			return known
		})
		if x, y, ok := facts.Conjuncts(in, isTrue); ok {
			work = append(work, x, y)
		}
	}
}

// learn notes the value of a condition, which may be nil, and reports whether it is one to remember.
func (w *walker) learn(cond *ir.Instr, outcome ir.Value) bool {
	if cond == nil || !w.isPure(cond) {
		return false
	}
	w.values.set(w.placeOf(cond), available{value: outcome})
	return true
}

func (w *walker) visit(in *ir.Instr) {
	if edit.IsDead(in) {
		w.cx.Did(in, "removed %v: nothing uses it", in)
		w.erase(in)
		return
	}
	if w.visitHint(in) || w.simplify(in) {
		return
	}
	if w.lastStore != nil && in.MayThrow() {
		w.lastStore = nil // the caller may look at it
	}
	if w.isPure(in) {
		w.visitPure(in)
	} else {
		w.visitEffect(in)
	}
}

// visitHint handles the intrinsics that claim to write memory only so that they stay in place.
func (w *walker) visitHint(in *ir.Instr) (isHint bool) {
	switch in.Intrinsic() {
	case intrinsic.Assume:
		w.learn(ir.AsInstr(in.Operand(0)), ir.AllOnes(in.Operand(0).Type()))
	case intrinsic.ExperimentalGuard:
		w.visitGuard(in)
	case intrinsic.InvariantStart:
		if !in.HasUses() { // or else an invariant.end may follow
			w.noteInvariant(alias.OfArg(in, 1))
		}
	case intrinsic.ExperimentalNoAliasScopeDecl, intrinsic.SideEffect, intrinsic.PseudoProbe:
	default:
		return false
	}
	return true
}

func (w *walker) visitGuard(guard *ir.Instr) {
	if cond := ir.AsInstr(guard.Operand(0)); cond != nil && w.isPure(cond) {
		known := w.values.Value(w.placeOf(cond)).value
		if known != nil && ir.IsOne(known) {
			w.cx.Did(guard, "removed this guard: %v is already known to be true", cond)
			w.erase(guard)
			return
		}
		if known != nil && ir.IsZero(known) {
			w.cx.Did(guard, "%v is known to be false at this guard", cond)
			guard.SetOperand(0, known)
		}
		w.learn(cond, ir.AllOnes(cond.Type()))
	}
	w.lastStore = nil
}

func (w *walker) simplify(in *ir.Instr) (erased bool) {
	simpler := simplify.Instr(in, w.facts)
	if simpler == nil || simpler == in {
		return false
	}
	w.cx.Did(in, "%v simplifies to %v", in, simpler)
	ir.ReplaceAllUses(in, simpler)
	if !edit.IsDead(in) {
		return false
	}
	w.erase(in)
	return true
}

// placeOf is where the table of values has an instruction, and all that compute the same.
func (w *walker) placeOf(in *ir.Instr) int {
	k := keyOf(in)
	return w.values.Place(k, k.hash())
}

func (w *walker) visitPure(in *ir.Instr) {
	place := w.placeOf(in)
	earlier := w.values.Value(place).value
	if earlier == nil || !canStandFor(earlier, in) {
		w.values.set(place, available{value: in})
		return
	}
	if ir.IsConstant(earlier) {
		w.cx.Did(in, "%v is %v: the same condition has been tested on the way here", in, earlier)
	} else {
		w.cx.Did(in, "replaced %v with %v, which has already computed the same", in, earlier)
	}
	w.replace(in, earlier)
}

// replace gives an instruction's uses to an earlier value that computes the same.
func (w *walker) replace(later *ir.Instr, earlier ir.Value) {
	if kept := ir.AsInstr(earlier); kept != nil {
		// If poison there is undefined behaviour anyway, the flags that would cause it do no harm.
		flags := kept.Flags()
		if flags&ir.OptionalFlags&^later.Flags() != 0 && (flags&ir.FastMath != 0 || !facts.UBIfPoison(kept)) {
			edit.IntersectFlags(kept, later)
		}
		if kept.IsCall() {
			attrs, _ := edit.CommonAttrs(kept.Attrs(), later.Attrs())
			kept.SetAttrs(attrs)
		}
		if kept.Op() == ir.Load || kept.IsCall() {
			edit.CombineMetadata(kept, later, false)
		}
	}
	ir.ReplaceAllUses(later, earlier)
	w.erase(later)
}

func (w *walker) erase(in *ir.Instr) {
	if w.memory != nil {
		w.memory.Remove(in)
	}
	edit.Salvage(in)
	in.Erase()
}

// scoped is a table whose changes can be undone, newest first.
type scoped[K comparable, V any] struct {
	analysis.Table[K, V]
	undo []change[V]
}

type change[V any] struct {
	place int
	old   V
}

func (s *scoped[K, V]) set(place int, v V) {
	s.undo = append(s.undo, change[V]{place, *s.Value(place)})
	*s.Value(place) = v
}

func (s *scoped[K, V]) mark() int { return len(s.undo) }

func (s *scoped[K, V]) restore(mark int) {
	for i := len(s.undo) - 1; i >= mark; i-- {
		*s.Value(s.undo[i].place) = s.undo[i].old
	}
	s.undo = s.undo[:mark]
}

func (s *scoped[K, V]) clear() {
	s.Clear()
	s.undo = s.undo[:0]
}
