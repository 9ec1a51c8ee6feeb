// The memo of known bits, sign bits and digests. An answer depends on the question's place and depth, but seldom on much of
// either. So while one is worked out, the memo notes what it relies on, and then gives it to each question that would
// have had the same: a memo saves time, and never changes an answer.

package facts

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/dom"
)

const (
	maxAnswers       = 2048 // then the memo starts again
	maxAnswersSearch = 12   // about one value
)

// Memo holds answers until the module changes. Its zero value is empty.
type Memo struct {
	module *ir.Context
	epoch  ir.Epoch
	tree   *dom.Tree

	answers []answer
	newest  [512]int16 // by ID. It is never cleared, so an entry counts only if its answer is about that value
	current reliance   // of the innermost question that is being worked out
}

// topic says what is asked.
type topic uint8

const (
	bitsWithoutBranches topic = iota
	bitsWithBranches
	signBits
	digest
)

// extent says how much of a question's place matters.
type extent uint8

const (
	noPlace extent = iota
	itsBlock
	itsInstr
)

// reliance is what an answer has taken from its question.
type reliance struct {
	place    *ir.Instr
	deepest  int32 // the greatest depth that was compared with the limit
	extent   extent
	onBranch bool // the outcome of some branch was known
}

type answer struct {
	bits apint.Known
	reliance
	number uint64 // of sign bits, or a digest
	about  ir.ID
	older  int16 // the answer before it about the same value, or -1
	depth  int8
	topic  topic
}

// fits reports whether a question about the same value would get this answer.
func (a *answer) fits(t topic, place *ir.Instr, depth int32) bool {
	servesBoth := a.topic == bitsWithBranches && t == bitsWithoutBranches && !a.onBranch
	if a.topic != t && !servesBoth {
		return false
	}
	if lower := depth - int32(a.depth); lower != 0 && a.deepest+max(lower, 0) >= maxDepth {
		return false
	}
	return a.extent == noPlace || a.place == place || (a.extent == itsBlock && a.place.Block() == place.Block())
}

// recall returns the answer about an argument or a placed instruction, and works it out if there is none yet. The query
// must have a place. The result is good until the next question.
func (q Query) recall(t topic, v ir.Value, id ir.ID, module *ir.Context) *answer {
	m := q.Memo
	if m.epoch != module.Epoch() || m.module != module || m.tree != q.Dom {
		m.module, m.epoch, m.tree, m.answers = module, module.Epoch(), q.Dom, m.answers[:0]
	}
	a := m.find(t, id, q.Instr, q.depth)
	if a == nil {
		a = q.workOut(t, v, id)
	}
	// Whoever asked now relies on the same, except for a place or a depth of its own choosing.
	q.noteDepth(q.depth + a.deepest - int32(a.depth))
	if q.Instr == m.current.place {
		m.current.extent = max(m.current.extent, a.extent)
	}
	m.current.onBranch = m.current.onBranch || a.onBranch
	return a
}

func (m *Memo) find(t topic, id ir.ID, place *ir.Instr, depth int32) *answer {
	for i, n := m.newestAbout(id), 0; i >= 0 && n < maxAnswersSearch; i, n = m.answers[i].older, n+1 {
		if a := &m.answers[i]; a.fits(t, place, depth) {
			return a
		}
	}
	return nil
}

func (m *Memo) newestAbout(id ir.ID) int16 {
	if i := m.newest[id%ir.ID(len(m.newest))]; int(i) < len(m.answers) && m.answers[i].about == id {
		return i
	}
	return -1
}

func (q Query) workOut(t topic, v ir.Value, id ir.ID) *answer {
	m, outer := q.Memo, q.Memo.current
	m.current, q.hasFixedDepth = reliance{place: q.Instr, deepest: q.depth}, false
	var bits apint.Known
	var number uint64
	switch t {
	case signBits:
		number = uint64(q.computeSignBits(v))
	case digest:
		number = uint64(q.computeDigest(v))
	default:
		bits = q.computeKnown(v)
	}
	if len(m.answers) == maxAnswers {
		m.answers = m.answers[:0]
	}
	older, i := m.newestAbout(id), len(m.answers)
	m.answers = append(m.answers, answer{})
	a := &m.answers[i]
	a.bits, a.number, a.reliance = bits, number, m.current
	a.about, a.topic, a.depth, a.older = id, t, int8(q.depth), older
	m.newest[id%ir.ID(len(m.newest))], m.current = int16(i), outer
	return a
}

// recalled is the memo's answer about a value, or nil if it cannot hold one.
func (q Query) recalled(t topic, v ir.Value) *answer {
	if q.Memo == nil || q.Instr == nil || q.depth >= maxDepth {
		return nil
	}
	switch value := v.(type) {
	case *ir.Instr:
		if value.Block() != nil { // any other may change without a new epoch
			return q.recall(t, v, value.ID(), value.Type().Context())
		}
	case *ir.Arg:
		return q.recall(t, v, value.ID(), value.Type().Context())
	}
	return nil
}

// Whatever Known, SignBits and Digest call must read the place through block or instr, and compare the depth through exhausted
// or levelsLeft. It may ask of Query.Instr only whether it is placed, and in which function.

// block is that of the query's place.
func (q Query) block() *ir.Block {
	q.noteExtent(itsBlock)
	return q.Instr.Block()
}

// instr is the query's place.
func (q Query) instr() *ir.Instr {
	q.noteExtent(itsInstr)
	return q.Instr
}

func (q Query) exhausted() bool {
	q.noteDepth(q.depth)
	return q.depth >= maxDepth
}

// levelsLeft is how much deeper the query may go.
func (q Query) levelsLeft() int {
	q.noteDepth(maxDepth)
	return maxDepth - int(q.depth)
}

func (q Query) noteExtent(e extent) {
	if q.Memo != nil {
		q.Memo.current.extent = max(q.Memo.current.extent, e)
	}
}

func (q Query) noteDepth(depth int32) {
	if q.Memo != nil && !q.hasFixedDepth {
		q.Memo.current.deepest = max(q.Memo.current.deepest, depth)
	}
}

func (q Query) noteBranch() {
	if q.Memo != nil {
		q.Memo.current.onBranch = true
	}
}
