// Package ranges finds what a value may be in one block or on one edge, from the branches that lead
// there. It works backwards from each question and remembers the answers, so it looks only at what
// is asked about (Bodík, Gupta and Sarkar, "ABCD: Eliminating Array Bounds Checks on Demand", 2000).
// LLVM calls this LazyValueInfo.
package ranges

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

const (
	maxSteps   = 500 // the work on one question, past which the answer is "anything"
	maxDepth   = 6   // how deep conditions and addresses are taken apart
	maxAssumes = 64  // how many assumptions of a block count
)

// Analysis answers questions about one function. Its answers stay true while values keep their
// meaning and blocks gain no paths; a pass that changes more says what to forget. It notices by
// itself when a flag, an attribute or metadata is taken back.
type Analysis struct {
	function   *ir.Function
	weakenedAt ir.Epoch
	hasAssumes bool                     // the module has llvm.assume or guards
	answers    analysis.PairMap[answer] // by value and block
	sets       []Set

	clock   uint32 // advances when something is forgotten
	resetAt uint32

	// A goal that needs an answer that is missing puts that on the stack, and is tried again later.
	stack   []goal
	blocked bool

	summaries ir.BlockMap[summary]
	nonNull   analysis.PairMap[proof] // by pointer and block
}

// goal is the question of what a value may be anywhere in a block.
type goal struct {
	value ir.Value
	block *ir.Block
	place int // of its answer

	// A goal that joins edges goes on from the one at which it was blocked.
	edges  int
	joined Set
}

type answer struct {
	set  int32  // its place in sets plus one, or zero for anything, which most answers are
	time uint32 // zero if there is no answer
}

// New returns an analysis that knows nothing yet.
func New(f *ir.Function) *Analysis { return new(Analysis).start(f) }

// For is New in the room of the analysis that it last gave for this cache, which must no longer be in use.
func For(f *ir.Function, c *analysis.Cache) *Analysis { return analysis.Scratch[Analysis](c).start(f) }

func (a *Analysis) start(f *ir.Function) *Analysis {
	m := f.Module()
	a.function, a.clock = f, 0
	a.hasAssumes = m.Function("llvm.assume") != nil || m.Function("llvm.experimental.guard") != nil
	a.summaries.Reset(f)
	a.Reset()
	return a
}

// Reset forgets everything.
func (a *Analysis) Reset() {
	a.clock++
	a.resetAt, a.weakenedAt = a.clock, a.function.Module().WeakenedAt()
	a.sets, a.stack = a.sets[:0], a.stack[:0]
	a.answers.Clear()
	a.nonNull.Clear()
}

// ForgetBlock drops what is known in a block whose predecessors have changed.
func (a *Analysis) ForgetBlock(b *ir.Block) {
	a.clock++
	a.summaries.At(b).forgottenAt = a.clock
}

// At returns what a value may be just before an instruction.
func (a *Analysis) At(v ir.Value, at *ir.Instr) Set {
	return a.solve(func() Set { return a.inBlock(v, at.Block(), at) })
}

// OnEdge returns what a value may be when control goes from one block to another.
func (a *Analysis) OnEdge(v ir.Value, from, to *ir.Block) Set {
	return a.solve(func() Set { return a.onEdge(v, from, to) })
}

// AtUse returns what an operand may be at those times when it matters: its user's result may be
// wanted only by one arm of a select, or on one edge into a phi.
func (a *Analysis) AtUse(u *ir.Use) Set {
	v := u.Value()
	set := a.At(v, u.Instr())
	if ir.IsConstant(v) {
		return set
	}
	for range 3 {
		switch user := u.Instr(); {
		case user.Op() == ir.Phi:
			if !a.mayTest(u.Block(), v) {
				return set
			}
			return set.Intersect(conditions{value: v}.onEdge(u.Block(), user.Block()))
		case user.Op() == ir.Select && u.Index() > 0:
			if !(facts.Query{}).NotUndef(user.Operand(0)) {
				return set
			}
			set = set.Intersect(conditions{value: v}.given(user.Operand(0), u.Index() == 1))
		}
		if user := u.Instr(); !user.HasOneUse() || !passesOnLanes(user) {
			break
		}
		u = u.Instr().FirstUse()
	}
	return set
}

// passesOnLanes reports whether an instruction is harmless on any operands, and computes each lane
// of its result from the same lane of them.
func passesOnLanes(in *ir.Instr) bool {
	switch op := in.Op(); {
	case op == ir.Load, !(facts.Query{}).SafeToSpeculate(in):
		return false
	case op == ir.Call:
		for i := range in.NumArgs() {
			if facts.MustBeDefined(in, i) || !facts.PropagatesPoison(in, i) && in.Operand(i).Type().IsVector() {
				return false
			}
		}
		return !in.HasRetAttr(ir.AttrNoUndef)
	}
	return in.Op() != ir.ShuffleVector && in.Op() != ir.BitCast && in.Op() != ir.ExtractElement
}

// Decides returns the outcome of "v p c" just before an instruction, and whether it is certain. It
// also asks on each edge into the block, where a range may be exact that their union is not.
func (a *Analysis) Decides(p ir.Predicate, v ir.Value, c ir.Constant, at *ir.Instr) (holds, decided bool) {
	if v.Type().IsPointer() && ir.IsZero(c) && p.IsEquality() && (facts.Query{}).IsNonZero(v) {
		return p == ir.NE, true
	}
	if holds, decided = a.At(v, at).Decides(p, c); decided {
		return holds, true
	}
	return a.DecidesOnEdges(p, v, c, at.Block())
}

// DecidesOnEdges returns the outcome of "v p c" if it is the same on every edge into a block.
func (a *Analysis) DecidesOnEdges(p ir.Predicate, v ir.Value, c ir.Constant, b *ir.Block) (holds, decided bool) {
	agrees := func(v ir.Value, from *ir.Block) bool {
		outcome, ok := a.OnEdge(v, from, b).Decides(p, c)
		ok = ok && (!decided || outcome == holds)
		holds, decided = outcome && ok, ok
		return ok
	}
	switch in := ir.AsInstr(v); {
	case in == nil || in.Block() != b:
		for from := range b.Preds() {
			if !agrees(v, from) {
				break
			}
		}
	case in.Op() == ir.Phi:
		for incoming, from := range in.Incoming() {
			if !agrees(incoming, from) {
				break
			}
		}
	}
	return holds, decided
}

// solve asks a question until it no longer needs an answer that is missing.
func (a *Analysis) solve(question func() Set) Set {
	if a.weakenedAt != a.function.Module().WeakenedAt() {
		a.Reset() // any answer may have been drawn from the promise that is gone
	}
	for {
		a.blocked = false
		if set := question(); !a.blocked {
			return set
		}
		a.drainStack()
	}
}

func (a *Analysis) drainStack() {
	for steps := 0; len(a.stack) > 0; steps++ {
		if steps == maxSteps {
			// The first goal keeps "anything" as its answer. The others may do better another time.
			for _, g := range a.stack[1:] {
				*a.answers.Value(g.place) = answer{}
			}
			a.stack = a.stack[:0]
			return
		}
		top := len(a.stack) - 1
		a.blocked = false
		if set := a.compute(top); !a.blocked {
			if !set.IsAnything() {
				a.sets = append(a.sets, set)
				*a.answers.Value(a.stack[top].place) = answer{int32(len(a.sets)), a.clock}
			}
			a.stack = a.stack[:top]
		}
	}
}

// inBlock returns what a value may be before an instruction of a block. If that is not known yet it
// blocks the current goal, and its result means nothing.
func (a *Analysis) inBlock(v ir.Value, b *ir.Block, at *ir.Instr) Set {
	if ir.IsConstant(v) {
		return Exactly(v.(ir.Constant))
	}
	if a.blocked {
		return Anything()
	}
	place := a.answers.Place(v.ID(), b.ID())
	known := a.answers.Value(place)
	if known.time == 0 || (known.time < a.clock && known.time < a.summaries.At(b).forgottenAt) {
		// While the goal is open its answer is "anything", which is what a cycle back to it gets.
		*known = answer{time: a.clock}
		a.stack, a.blocked = append(a.stack, goal{value: v, block: b, place: place}), true
		return Anything()
	}
	set := Anything()
	if known.set != 0 {
		set = a.sets[known.set-1]
	}
	if a.hasAssumes {
		a.narrowAt(v, &set, at)
	}
	return set
}

func (a *Analysis) onEdge(v ir.Value, from, to *ir.Block) Set {
	if ir.IsConstant(v) {
		return Exactly(v.(ir.Constant))
	}
	if !a.mayTest(from, v) {
		return a.atEnd(v, from)
	}
	tested := conditions{v, a}.onEdge(from, to)
	if tested.IsSingle() || a.blocked {
		return tested
	}
	return tested.Intersect(a.atEnd(v, from))
}

// atEnd returns what a value may be once a block has run.
func (a *Analysis) atEnd(v ir.Value, b *ir.Block) Set {
	set := a.inBlock(v, b, b.Terminator())
	if set.IsAnything() && !a.blocked && v.Type().IsPointer() && a.isUsedAsNonNull(v, b) {
		return Except(ir.Zero(v.Type()))
	}
	return set
}
