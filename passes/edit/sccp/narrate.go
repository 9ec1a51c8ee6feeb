package sccp

// What the solver tells a listener.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
)

const propagating = "Propagation"

// narration follows the solver through one function.
type narration struct {
	*story.Narrator
	body *body
	told map[*node]string // the last that was said of each value
}

// Narrate has the solver tell its steps. It must have been given this function alone.
func (s *Solver) Narrate(f *ir.Function, narrator *story.Narrator) {
	if narrator.Listening() {
		s.narration = narration{narrator, s.bodies.Get(f), map[*node]string{}}
	}
}

func (s *Solver) tellStart() {
	if s.narration.Listening() {
		s.tell("Start", "Only the entry is known to run, and no instruction has a value yet (?). "+
			"A value can only widen: to a constant, to a range, and to anything.", story.Edge{}, s.narration.body.function.Entry())
	}
}

func (s *Solver) tellBlock(b *ir.Block) {
	if n := s.narration; n.Listening() {
		s.tell(propagating, n.Say("%v comes off the worklist of blocks. It may run, so each of its instructions is evaluated.", b), story.Edge{}, b)
	}
}

// tellValue follows the evaluation of a node.
func (s *Solver) tellValue(evaluated *node) {
	n := s.narration
	if !n.Listening() || evaluated.typ.IsVoid() {
		return
	}
	old, now, v := n.told[evaluated], n.describe(evaluated), n.valueOf(evaluated)
	n.told[evaluated] = now
	if evaluated.instr == nil {
		isNews := now != old && now != n.describe(evaluated.operands[0])
		if isNews && !evaluated.scalar().IsEmpty() {
			s.tell(propagating, n.Say("Where a test has shown that %v %v %v, it is %v.", v, evaluated.test, n.describe(evaluated.operands[1]), now), story.Edge{}, v)
		}
		return
	}
	var outcome string
	switch old {
	case now:
		outcome = n.Say("%v stays %v", v, now)
	case "", noValue:
		outcome = n.Say("%v is %v", v, now)
	default:
		outcome = n.Say("%v widens from %v to %v", v, old, now)
	}
	s.tell(propagating, outcome+s.reason(evaluated)+".", story.Edge{}, v)
}

// reason says what an instruction's value was computed from.
func (s *Solver) reason(evaluated *node) string {
	n, in := s.narration, evaluated.instr
	var parts []string
	for i, operand := range evaluated.operands {
		switch {
		case operand == nil:
		case in.Op() == ir.Phi && s.isTaken(in.IncomingBlock(i), in.Block()):
			parts = append(parts, n.Say("%v from %v", n.describe(operand), in.IncomingBlock(i)))
		case in.Op() != ir.Phi && !ir.IsConstant(in.Operand(i)):
			parts = append(parts, n.Say("%v is %v", in.Operand(i), n.describe(operand)))
		}
	}
	switch {
	case len(parts) == 0:
		return ""
	case in.Op() == ir.Phi:
		return ": the executable edges bring " + story.Enumerate(parts)
	}
	return ", given that " + story.Enumerate(parts)
}

func (s *Solver) tellEdge(from, to *ir.Block, isFirst bool) {
	n := s.narration
	if !n.Listening() {
		return
	}
	sentence := n.Say("The edge from %v to %v becomes executable", from, to)
	if last := from.Last(); last.IsCondBr() || last.Op() == ir.Switch {
		sentence += n.Say(", since %v is %v", last.Operand(0), n.describe(n.body.instrs.Get(last).operands[0]))
	}
	if isFirst {
		sentence += n.Say(". %v joins the worklist of blocks", to)
	} else if to.First().Op() == ir.Phi {
		sentence += n.Say(". The phis of %v have one more entry to merge", to)
	}
	s.tell(propagating, sentence+".", story.Edge{From: from, To: to}, from.Last(), to)
}

func (s *Solver) tellDoubt(doubtful *node) {
	if n := s.narration; n.Listening() && doubtful.instr != nil {
		n.told[doubtful] = n.describe(doubtful)
		s.tell(propagating, n.Say("%v runs, but still waits for an operand that is undef. It is given up: it may be anything.", doubtful.instr), story.Edge{}, doubtful.instr)
	}
}

func (s *Solver) tellSolved() {
	if s.narration.Listening() {
		s.tell("Result", "Both worklists are empty. Nothing has contradicted the guesses that are left, so they are true.", story.Edge{})
	}
}

func (s *Solver) tellRewritten(hasChanged bool) {
	if n := s.narration; n.Listening() && hasChanged {
		n.Tell(story.Step{Function: n.body.function, Phase: "Result",
			Sentence: "Constants replace their instructions, ranges simplify others, and the blocks and edges that never run are removed."})
	}
}

func (s *Solver) tell(phase, sentence string, along story.Edge, about ...ir.Value) {
	n, f := s.narration, s.narration.body.function
	step := story.Step{
		Function: f, Phase: phase, Sentence: sentence, About: about, Along: along,
		Labels: map[ir.Value]story.Label{}, EdgeLabels: map[story.Edge]story.Label{},
	}
	for b := range f.Blocks() {
		if !s.Runs(b) {
			step.Labels[b] = story.Label{Text: "not reached", IsFaded: true}
		}
		for succ := range b.Succs() {
			step.EdgeLabels[story.Edge{From: b, To: succ}] = story.Label{IsFaded: !s.isTaken(b, succ)}
		}
		for in := range b.Instrs() {
			step.Labels[in] = story.Label{Text: n.describe(n.body.instrs.Get(in)), IsFaded: !s.Runs(b)}
		}
	}
	values := story.Table{Title: "Worklist of values"}
	for _, waiting := range slices.Backward(s.nodeWork) {
		name := n.Spell(n.valueOf(waiting))
		if waiting.instr == nil {
			name += " past a test"
		}
		values.Add(false, name)
	}
	step.Tables = []story.Table{values, story.Stack(n.Narrator, "Worklist of blocks", s.blockWork)}
	n.Tell(step)
}

// valueOf is the instruction or the argument that a node stands for, perhaps as narrowed by tests.
func (n narration) valueOf(of *node) ir.Value {
	for of.instr == nil && of.operands != nil {
		of = of.operands[0]
	}
	if of.instr != nil {
		return of.instr
	}
	return n.body.function.Args()[slices.Index(n.body.args, of)]
}

const noValue = "?"

// describe gives a node's place in the lattice.
func (n narration) describe(of *node) string {
	if of.typ.IsVoid() {
		return ""
	}
	if !of.typ.IsStruct() {
		return n.describeSet(of.sets[0], of.typ)
	}
	var fields []string
	for i, set := range of.sets {
		fields = append(fields, n.describeSet(set, of.typ.Member(i)))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func (n narration) describeSet(set ranges.Set, t *ir.Type) string {
	switch {
	case set.IsEmpty():
		return noValue
	case !set.IsRange() && set.IsSingle():
		return n.Spell(set.Constant(t))
	case !set.IsRange():
		return set.String()
	}
	bounds := set.RangeChoosingUndef(t.Bits())
	only, isSingle := bounds.Single()
	lacking, lacksOne := bounds.Inverse().Single()
	switch {
	case isSingle && t.Bits() == 1:
		return map[bool]string{true: "false", false: "true"}[only.IsZero()]
	case isSingle:
		return string(only.AppendSigned(nil))
	case lacksOne:
		return "not " + string(lacking.AppendSigned(nil))
	case bounds.Lower().IsSignedMin():
		return "< " + string(bounds.Upper().AppendSigned(nil))
	case bounds.Upper().IsSignedMin():
		return "≥ " + string(bounds.Lower().AppendSigned(nil))
	}
	return bounds.String()
}
