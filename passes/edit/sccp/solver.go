// Package sccp is sparse conditional constant propagation (Wegman and Zadeck, "Constant Propagation
// with Conditional Branches", 1991), over ranges and the fields of structs, within one function or
// across several.
//
// The solver is an optimist. It starts by believing that no block runs and that no instruction has
// any value, and gives up only as much of that as the code forces it to.
package sccp

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
)

// A range that keeps growing is given up, or a loop would be solved one iteration at a time.
const (
	noLimit       = 0
	maxGrowth     = 10 // of an argument, a result or a variable
	maxRecomputed = 20 // of an instruction's value, or each join in a row would widen all that follows it
	maxPhiEntries = 64
)

// node is something that has a value: an instruction, an argument, a constant, a function's result,
// a variable's content, or a value as narrowed by a test.
type node struct {
	sets  []ranges.Set // one for each field of a struct, and else one
	typ   *ir.Type
	users []*node

	instr    *ir.Instr
	operands []*node // of instr, nil for those that are blocks; of a test, the tested value and its bound
	test     ir.Predicate
	// successor is the node of the operand that Rewrite has put in instr's place.
	successor *node
	// narrowed stands for this node at the place that the builder has come to, unless it is nil.
	narrowed *node

	growth  int  // how often a range has grown
	live    bool // its block has been visited
	queued  bool
	watches bool // it is a user of a result or a variable
}

// body is what the solver knows of one function.
type body struct {
	function *ir.Function
	args     []*node
	instrs   ir.InstrMap[*node]
	blocks   ir.BlockMap[[]*node]
	runs     ir.BlockSet

	result     *node // nil unless tracked
	tracksArgs bool
}

// Solver finds what values may be, and which blocks may run. Add functions, say what to track and
// where execution starts, call Solve, and then Rewrite each function.
type Solver struct {
	bodies    analysis.ValueMap[*body]
	variables analysis.ValueMap[*node]
	constants analysis.ValueMap[*node]
	taken     analysis.PairMap[bool] // by the blocks at the ends of an edge

	firstBody body
	builder   builder
	nodeRoom  analysis.Slab[node]
	setRoom   analysis.Slab[ranges.Set]
	listRoom  analysis.Slab[*node]

	nodeWork  []*node
	blockWork []*ir.Block
	visited   []*node // since doubts were last settled

	narration narration
}

// New returns a solver with no functions.
func New() *Solver { return new(Solver) }

// For is New in the room of the solver that it last gave for this cache, which must no longer be in use.
func For(c *analysis.Cache) *Solver {
	s := analysis.Scratch[Solver](c)
	s.bodies.Clear()
	s.variables.Clear()
	s.constants.Clear()
	s.taken.Clear()
	s.nodeRoom.Clear()
	s.setRoom.Clear()
	s.listRoom.Clear()
	s.nodeWork, s.blockWork, s.visited, s.narration = s.nodeWork[:0], s.blockWork[:0], s.visited[:0], narration{}
	return s
}

// calleeOf is the body of the function that an instruction calls, or nil.
func (s *Solver) calleeOf(in *ir.Instr) *body {
	if callee := in.CalledFunction(); callee != nil {
		return s.bodies.Get(callee)
	}
	return nil
}

// CanTrackResult reports whether what a function returns can be read from its body.
func CanTrackResult(f *ir.Function) bool {
	return !f.IsDeclaration() && f.HasExactDefinition() && !f.HasAttr(ir.AttrNaked) && !f.ResultType().IsVoid()
}

// TrackResult makes the calls of a function, which must have been added, give what its body returns.
func (s *Solver) TrackResult(f *ir.Function) { s.bodies.Get(f).result = s.newNode(f.ResultType()) }

// TrackCalls makes a function run only when it is called, and with those arguments. All its callers
// must be added, and call it directly.
func (s *Solver) TrackCalls(f *ir.Function) { s.bodies.Get(f).tracksArgs = true }

// TrackVariable makes loads of a variable give its initializer or what is stored in it. It must be
// used only by plain loads and stores of its own type, which is not a struct, in added functions.
func (s *Solver) TrackVariable(g *ir.GlobalVar) {
	n := s.newNode(g.ValueType())
	n.sets[0] = ranges.Exactly(g.Initializer())
	s.variables.Set(g, n)
}

// Enter says that a function may be called with any arguments.
func (s *Solver) Enter(f *ir.Function) {
	for i, arg := range f.Args() {
		s.raiseAll(s.bodies.Get(f).args[i], ranges.Declared(arg))
	}
	s.reach(f.Entry())
}

// Runs reports whether a block may run.
func (s *Solver) Runs(b *ir.Block) bool { return s.bodies.Get(b.Function()).runs.Has(b) }

// Argument is what an argument may be. A struct may be anything.
func (s *Solver) Argument(arg *ir.Arg) ranges.Set {
	return s.bodies.Get(arg.Function()).args[arg.Index()].scalar()
}

// Result is what a function whose result is tracked may return. A struct may be anything.
func (s *Solver) Result(f *ir.Function) ranges.Set { return s.bodies.Get(f).result.scalar() }

// Variable is what a tracked variable may hold.
func (s *Solver) Variable(g *ir.GlobalVar) ranges.Set { return s.variables.Get(g).scalar() }

// Solve propagates until nothing changes.
func (s *Solver) Solve() {
	s.tellStart()
	for len(s.nodeWork) > 0 || len(s.blockWork) > 0 || s.settleDoubts() {
		for len(s.nodeWork) > 0 {
			n := pop(&s.nodeWork)
			n.queued = false
			s.evaluate(n)
			s.tellValue(n)
		}
		for len(s.blockWork) > 0 {
			b := pop(&s.blockWork)
			s.tellBlock(b)
			nodes := s.bodies.Get(b.Function()).blocks.Get(b)
			s.visited = append(s.visited, nodes...)
			for _, n := range nodes {
				n.live = true
				s.evaluate(n)
				s.tellValue(n)
			}
		}
	}
	s.tellSolved()
}

func pop[T any](stack *[]T) T {
	top := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return top
}

// settleDoubts gives up on the instructions that run and still have no value, because they wait for
// an operand that is undef. It reports whether there were any.
func (s *Solver) settleDoubts() (changed bool) {
	for _, n := range s.visited {
		if len(n.sets) == 0 || (len(n.sets) == 1 && !n.sets[0].IsEmpty()) {
			continue
		}
		if in := n.instr; in != nil && (s.trackedResult(in) != nil || in.Op() == ir.Load || n.typ.IsStruct() && in.Op() == ir.InsertValue) {
			continue // these have no value only if they never finish, or if what they copy has none
		}
		for i, set := range n.sets {
			if set.IsEmpty() {
				s.raise(n, i, ranges.Anything(), noLimit)
				s.tellDoubt(n)
				changed = true
			}
		}
	}
	s.visited = s.visited[:0]
	return changed
}

func (s *Solver) newNode(t *ir.Type) *node {
	n := s.nodeRoom.New()
	n.typ, n.sets = t, s.setRoom.Take(numSets(t))
	return n
}

func numSets(t *ir.Type) int {
	switch {
	case t.IsStruct():
		return int(t.Len())
	case t.IsVoid():
		return 0
	}
	return 1
}

// scalar is the node's value, or anything if that is a struct.
func (n *node) scalar() ranges.Set {
	if n.typ.IsStruct() {
		return ranges.Anything()
	}
	return n.sets[0]
}

// constant is the one value that a node has, with undef for what has none, or nil.
func (n *node) constant() ir.Constant {
	of := func(set ranges.Set, t *ir.Type) ir.Constant {
		if set.IsUndecided() {
			return ir.Undef(t)
		}
		return set.Constant(t)
	}
	switch {
	case n.typ.IsVoid():
		return nil
	case !n.typ.IsStruct():
		return of(n.sets[0], n.typ)
	}
	fields := make([]ir.Constant, len(n.sets))
	for i, set := range n.sets {
		if fields[i] = of(set, n.typ.Member(i)); fields[i] == nil {
			return nil
		}
	}
	return ir.Aggregate(n.typ, fields)
}

// raise adds values to one of a node's sets. A range may grow only so many times, unless that is noLimit.
func (s *Solver) raise(n *node, field int, more ranges.Set, limit int) {
	old := n.sets[field]
	if old.IsAnything() {
		return
	}
	set := old.Union(more)
	if set == old {
		return
	}
	if limit != noLimit && old.IsRange() && set != old.OrUndefIf(true) {
		if n.growth++; n.growth > limit*len(n.sets) {
			set = ranges.Anything()
		}
	}
	n.sets[field] = set
	for _, user := range slices.Backward(n.users) {
		s.enqueue(user)
	}
}

func (s *Solver) raiseAll(n *node, more ranges.Set) {
	for i := range n.sets {
		s.raise(n, i, more, noLimit)
	}
}

// flow adds the values of one node to another of the same type.
func (s *Solver) flow(from, to *node, limit int) {
	for i, set := range from.sets {
		s.raise(to, i, set, limit)
	}
}

// watch makes an instruction take its value from a function's result or a variable's content.
func (s *Solver) watch(n, source *node) {
	if !n.watches {
		n.watches, source.users = true, append(source.users, n)
	}
	s.flow(source, n, maxGrowth)
}

func (s *Solver) enqueue(n *node) {
	if n.live && !n.queued {
		n.queued, s.nodeWork = true, append(s.nodeWork, n)
	}
}

// reach notes that a block may run, and reports whether that is news.
func (s *Solver) reach(b *ir.Block) bool {
	isNew := s.bodies.Get(b.Function()).runs.Add(b)
	if isNew {
		s.blockWork = append(s.blockWork, b)
	}
	return isNew
}

func (s *Solver) isTaken(from, to *ir.Block) bool { return s.taken.Get(from.ID(), to.ID()) }

// take notes that control may go from one block to another.
func (s *Solver) take(from, to *ir.Block) {
	isTaken := s.taken.At(from.ID(), to.ID())
	if *isTaken {
		return
	}
	*isTaken = true
	isFirst := s.reach(to)
	if !isFirst {
		instrs := &s.bodies.Get(to.Function()).instrs
		for phi := range to.Phis() {
			s.enqueue(instrs.Get(phi))
		}
	}
	s.tellEdge(from, to, isFirst)
}
