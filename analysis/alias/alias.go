// Package alias says whether two pointers may lead to the same memory, and what an instruction may
// do to a location. It joins three sources: reasoning about how pointers are computed (LLVM's
// basic-aa), the types of accesses (!tbaa), and scopes (!alias.scope and !noalias). [For] can add a fourth,
// the variables whose address is never taken.
//
// Answers compare two pointers as they are at one moment. Inside a loop that means in the same
// iteration, unless the question is put to [Analysis.AcrossIterations].
package alias

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
)

// Result is how two locations relate.
type Result uint8

// The four answers.
const (
	No      Result = iota // they share no byte
	May                   // nothing is known
	Partial               // they overlap, but start at different addresses
	Must                  // they start at the same address, whatever their sizes
)

// String returns the name that LLVM gives the result.
func (r Result) String() string {
	return [...]string{"NoAlias", "MayAlias", "PartialAlias", "MustAlias"}[r]
}

// Analysis answers questions about one function. It remembers its answers until the function
// changes, so a pass can keep one for its whole run.
type Analysis struct {
	*memo
	crossIteration bool // one SSA value may stand for two run-time values
}

// memo is what an Analysis shares with its AcrossIterations view.
type memo struct {
	function *ir.Function
	tree     *dom.Tree          // may be nil
	loops    *analysis.LoopInfo // may be nil
	ordered  bool               // an escape counts only after the place where it happens
	setsJump *bool              // nil until needed

	unasked      analysis.AliasSources
	seesGlobals  bool
	addressTaken map[*ir.GlobalVar]bool

	*room
	epoch   ir.Epoch
	renewed map[ir.Metadata]bool // the scopes that are declared in a loop; nil until needed
	depth   int
	budget  int

	within, across Analysis // the two views

	story *story // nil unless someone wants reasons
}

// room holds what is remembered. The analyses of one cache share it, and it serves the one that last asked.
type room struct {
	owner   *memo
	answers analysis.Table[question, answer]
	asked   []int // the places of the answers that the current outermost question has added
	escapes analysis.ValueMap[escape]
	terms   [maxDepth + 1][2][]term // for the two addresses at each depth
}

// New returns an analysis of a function. The dominator tree sharpens it, and may be nil; if not,
// the caller must keep it up to date.
func New(f *ir.Function, tree *dom.Tree) *Analysis {
	m := &memo{function: f, tree: tree}
	m.within, m.across = Analysis{m, false}, Analysis{m, true}
	return &m.within
}

// Local is New, without the sources that the cache says are not to be asked.
func Local(f *ir.Function, tree *dom.Tree, c *analysis.Cache) *Analysis {
	a := New(f, tree)
	a.unasked, a.room = c.UnaskedAliasSources, analysis.Scratch[room](c)
	return a
}

func (a *Analysis) asks(source analysis.AliasSources) bool { return a.unasked&source == 0 }

// WithEscapeOrder makes the analysis notice that a local object is private until the place where its
// address first escapes. It needs the dominator tree; loops may be nil. It returns a.
func (a *Analysis) WithEscapeOrder(loops *analysis.LoopInfo) *Analysis {
	a.ordered, a.loops = a.tree != nil, loops
	a.forget()
	return a
}

// AcrossIterations is a view of the analysis whose answers hold even if the two accesses happen in
// different iterations of a loop.
func (a *Analysis) AcrossIterations() *Analysis { return &a.across }

// refresh comes before any use of the room.
func (m *memo) refresh() {
	if m.room == nil {
		m.room = new(room)
	}
	if epoch := max(m.function.Epoch(), m.function.Module().GlobalsEpoch()); epoch != m.epoch || m.owner != m {
		m.owner, m.epoch, m.renewed, m.addressTaken = m, epoch, nil, nil
		m.answers.Clear()
		m.escapes.Clear()
	}
}

func (m *memo) forget() {
	if m.room != nil {
		m.owner = nil
	}
}

// Alias relates two locations.
func (a *Analysis) Alias(x, y Location) Result { return a.relate(x, y).result }

// Distance is how many bytes y starts after x, if the two are sure to overlap and that is known.
func (a *Analysis) Distance(x, y Location) (bytes int64, ok bool) {
	if xObject, yObject := facts.UnderlyingObject(x.Ptr), facts.UnderlyingObject(y.Ptr); xObject != yObject && isRoot(xObject) && isRoot(yObject) {
		return 0, false
	}
	r := a.relate(x, y)
	return r.distance, r.result == Must || r.hasDistance
}

// SameAddress reports whether two pointers are sure to be equal.
func (a *Analysis) SameAddress(p, q ir.Value) bool {
	return a.Alias(Location{Ptr: p, Size: Exactly(1)}, Location{Ptr: q, Size: Exactly(1)}) == Must
}

// The limits on one question, which keep it cheap and its recursion shallow.
const (
	maxDepth = 24
	maxSteps = 400
)

// maxAnswers bounds the memory that remembered answers take.
const maxAnswers = 1 << 14

func (a *Analysis) relate(x, y Location) relation {
	r := unknown
	if a.asks(analysis.BasicAA) {
		r = a.compareNeighbours(span{x.Ptr, x.Size}, span{y.Ptr, y.Size})
	}
	if r.result == May && a.asks(analysis.BasicAA) {
		if a.refresh(); a.answers.Len() > maxAnswers {
			a.answers.Clear()
		}
		a.budget, a.asked = maxSteps, a.asked[:0]
		r = a.compare(span{x.Ptr, x.Size}, span{y.Ptr, y.Size})
	}
	if r.result == May && !a.tagsMayAlias(x.Tags, y.Tags) {
		return disjoint
	}
	return a.tell(r)
}

func (a *Analysis) tagsMayAlias(x, y Tags) bool {
	if a.asks(analysis.ScopedAA) && (a.avoids(y.NoAlias, x.Scopes) || a.avoids(x.NoAlias, y.Scopes)) {
		a.note("The !noalias of one names every scope in the !alias.scope of the other.")
		return false
	}
	if !a.asks(analysis.TypeBasedAA) {
		return true
	}
	mayAlias := typesMayAlias(x.TBAA, y.TBAA)
	a.noteTypes(x.TBAA, y.TBAA, mayAlias)
	return mayAlias
}

// span is a location without its tags.
type span struct {
	ptr  ir.Value
	size Size
}

// relation is a Result that, if Partial, may know how far the second span starts after the first.
type relation struct {
	result      Result
	hasDistance bool
	why         reason
	distance    int64
}

var (
	disjoint = relation{result: No}
	unknown  = relation{result: May}
)

func (r relation) swapped() relation {
	r.distance = -r.distance
	return r
}

// either is what holds when one of two relations does.
func (a *Analysis) either(r, other relation) relation {
	if other.result == May {
		return other
	}
	why := a.both(r.why, other.why)
	r.why, other.why = why, why
	switch {
	case r == other:
		return r
	case r.result >= Partial && other.result >= Partial:
		return relation{result: Partial, why: why}
	}
	return relation{result: May, why: why}
}

// question has no gaps between its fields, so that it is compared in one go.
type question struct {
	pointers       uint64
	xBytes, yBytes int64
	xKind, yKind   sizeKind
	crossIteration bool
}

type answer struct {
	relation
	exists  bool
	pending bool // still being worked out, and assumed to be No meanwhile
	assumed bool // another answer has relied on that assumption
}

// remembered answers a question by its pointers' definitions, once. A question that comes up again
// while it is being answered, around a loop, is assumed to be No: a proof by induction. If that turns
// out false, all that was concluded meanwhile is forgotten.
func (a *Analysis) remembered(x, y span) relation {
	xID, yID := x.ptr.ID(), y.ptr.ID()
	if xID > yID {
		return a.remembered(y, x).swapped()
	}
	q := question{analysis.Pair(xID, yID), x.size.bytes, y.size.bytes, x.size.kind, y.size.kind, a.crossIteration}
	place := a.answers.Place(q, q.pointers+uint64(q.xBytes)<<20)
	known := a.answers.Value(place)
	if known.exists {
		known.assumed = known.pending
		return known.relation
	}
	if a.budget--; a.budget < 0 || a.depth == maxDepth {
		return a.because(unknown, "The analysis gave up: the pointers are computed in too many steps.")
	}
	*known = answer{relation: disjoint, exists: true, pending: true}
	a.asked = append(a.asked, place)
	since := len(a.asked)

	a.depth++
	r := a.compareDefinitions(x, y)
	a.depth--

	if r.result != No && a.answers.Value(place).assumed {
		r = relation{result: May, why: r.why}
		for _, later := range a.asked[since:] {
			*a.answers.Value(later) = answer{}
		}
		a.asked = a.asked[:since]
	}
	*a.answers.Value(place) = answer{relation: r, exists: true}
	return r
}
