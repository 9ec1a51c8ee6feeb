// Package expand turns the expressions of scalar evolution back into instructions. It puts each part
// outside as many loops as it can, uses what the program already computes, and keeps LCSSA form. It
// changes no edge.
package expand

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes/edit"
)

type site struct {
	e  *scev.Expr
	at *ir.Instr
}

// Expander writes expressions of one Evolution, and shares the parts that they have in common.
type Expander struct {
	// OwnPhis gives each recurrence a phi of its own. Otherwise all those of a loop are computed from
	// one counter that goes 0, 1, 2 and so on.
	OwnPhis bool

	s        *scev.Evolution
	loops    *analysis.LoopInfo
	tree     *dom.Tree
	prefix   string
	written  map[site]ir.Value
	inserted map[*ir.Instr]bool
	guarded  bool // the operand being written might never have been computed, so it must not trap
}

// New returns an expander. The phis that OwnPhis asks for are named prefix.iv.
func New(s *scev.Evolution, prefix string) *Expander {
	return &Expander{
		s: s, loops: s.Loops(), tree: s.Loops().DomTree(), prefix: prefix,
		written: map[site]ir.Value{}, inserted: map[*ir.Instr]bool{},
	}
}

// IsSafe reports whether an expression can be computed just before an instruction: all that it
// mentions exists there, and it cannot divide by zero.
func (x *Expander) IsSafe(e *scev.Expr, at *ir.Instr) bool {
	return !at.Op().IsEHPad() && !e.Any(func(part *scev.Expr) bool {
		switch part.Kind() {
		case scev.Unknown:
			in := ir.AsInstr(part.Value())
			return in != nil && (in.IsErased() || !x.tree.AvailableAt(in, at))
		case scev.UDiv:
			divisor := part.Operands()[1]
			return x.s.Range(divisor).Contains(apint.Zero(divisor.Width())) || x.s.MayBePoison(divisor)
		case scev.AddRec:
			l := part.Loop()
			return l.Preheader() == nil || l.Latch() == nil || l.Header().FirstInsertionPoint() == nil || !x.tree.Dominates(l.Header(), at.Block())
		}
		return false
	})
}

// Expand returns the value of an expression just before an instruction, which is not a phi. The
// expression must be safe there, unless the program is sure to have made its divisions by then.
func (x *Expander) Expand(e *scev.Expr, at *ir.Instr) ir.Value {
	if e.Kind() == scev.Constant {
		return x.write(e, at)
	}
	at = x.hoisted(e, at)
	if v := x.written[site{e, at}]; v != nil && (ir.AsInstr(v) == nil || !ir.AsInstr(v).IsErased()) {
		return v
	}
	v := x.reuse(e, at)
	if v == nil {
		v = x.closed(x.write(e, at), at)
	}
	x.written[site{e, at}] = v
	return v
}

// hoisted is the best place for an expression that is needed at an instruction.
func (x *Expander) hoisted(e *scev.Expr, at *ir.Instr) *ir.Instr {
	if e.Any(dividesByVariable) { // a test on the way may be what rules out zero
		return at
	}
	l := x.loops.Of(at.Block())
	for ; l != nil && x.s.IsAvailableAtEntry(e, l); l = l.Parent() {
		preheader := l.Preheader()
		if preheader == nil {
			break
		}
		at = preheader.Last()
	}
	if l == nil || !x.s.IsComputable(e, l) || !x.s.IsAvailableIn(e, l.Header()) || l.Header().FirstInsertionPoint() == nil {
		return at
	}
	top := l.Header().FirstInsertionPoint()
	for top != at && x.inserted[top] {
		top = top.Next()
	}
	return top
}

func dividesByVariable(e *scev.Expr) bool {
	return e.Kind() == scev.UDiv && (e.Operands()[1].Kind() != scev.Constant || e.Operands()[1].Is(0))
}

// closed is a value as an instruction must see it in LCSSA form.
func (x *Expander) closed(v ir.Value, at *ir.Instr) ir.Value {
	if edit.KeepsLCSSA(x.loops, at, v) {
		return v
	}
	user := ir.NewUnary(ir.Freeze, v)
	user.InsertBefore(at)
	edit.CloseValues(x.loops, ir.AsInstr(v))
	v = user.Operand(0)
	user.Erase()
	return v
}

func (x *Expander) before(at *ir.Instr) edit.Builder {
	b := edit.Before(at)
	b.Added = func(in *ir.Instr) { x.inserted[in] = true }
	return b
}

// place adds a new instruction outside the loops that do not change its operands, unless it folds or
// one just like it is close by.
func (x *Expander) place(in, at *ir.Instr, name string) ir.Value {
	const nearby = 6
	for other, n := at.Prev(), 0; other != nil && n < nearby; other, n = other.Prev(), n+1 {
		if other.SameComputation(in) && other.Flags() == in.Flags() {
			in.Erase()
			return other
		}
	}
	for l := x.loops.Of(at.Block()); l != nil && l.Preheader() != nil; l = l.Parent() {
		mayTrap := in.Op().IsIntDivRem() && !facts.Query{}.SafeToSpeculate(in)
		if mayTrap || !l.IsInvariant(in.Operand(0)) || !l.IsInvariant(in.Operand(1)) {
			break
		}
		at = l.Preheader().Last()
	}
	return x.before(at).Value(in, name)
}

func (x *Expander) binary(op ir.Opcode, flags ir.Flags, a, b ir.Value, at *ir.Instr) ir.Value {
	return x.place(ir.NewBinary(op, a, b).AddFlags(flags), at, "")
}
