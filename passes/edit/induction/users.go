// Package induction holds the edits that follow from knowing how a loop's counters evolve, for the
// passes that share them.
package induction

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
)

// Editor rewrites one simplified loop in LCSSA form. It erases nothing until Sweep, so that what
// scalar evolution has found stays true meanwhile.
type Editor struct {
	Loop     *analysis.Loop
	Scev     *scev.Evolution
	Expander *expand.Expander

	cx      *passes.Context
	retired []*ir.Instr
}

// NewEditor starts on a loop.
func NewEditor(l *analysis.Loop, s *scev.Evolution, cx *passes.Context) *Editor {
	e := &Editor{Loop: l, cx: cx}
	e.use(s)
	return e
}

// Rethink forgets what scalar evolution has found. It is needed when the loop's exits have changed.
func (e *Editor) Rethink() { e.use(scev.New(e.Loop.Info())) }

func (e *Editor) use(s *scev.Evolution) {
	e.Scev = s
	e.Expander = expand.New(e.Scev, "indvars")
	e.Expander.OwnPhis = true
}

// Retire notes a value that may have become dead.
func (e *Editor) Retire(v ir.Value) {
	if in := ir.AsInstr(v); in != nil {
		e.retired = append(e.retired, in)
	}
}

// Replace gives an instruction's uses to a value, and retires it.
func (e *Editor) Replace(old *ir.Instr, v ir.Value) {
	ir.ReplaceAllUses(old, v)
	if !edit.KeepsLCSSA(e.Loop.Info(), old, v) {
		edit.CloseValues(e.Loop.Info(), ir.AsInstr(v))
	}
	e.Retire(old)
}

// Sweep erases the retired instructions that are dead. Scalar evolution is of no use afterwards.
func (e *Editor) Sweep() {
	for _, in := range slices.Backward(e.retired) {
		switch {
		case in.IsErased():
		case in.Op() == ir.Phi:
			edit.EraseDeadCycle(in)
		default:
			edit.EraseIfDead(in)
		}
	}
	e.retired = nil
}

// SimplifyUsers simplifies what is computed from each of the loop's counters. It changes no edge.
func (e *Editor) SimplifyUsers() {
	for _, phi := range slices.Collect(e.Loop.Header().Phis()) {
		e.SimplifyUsersOf(phi)
	}
}

// SimplifyUsersOf simplifies the users of a header phi, and those of the recurrences that are computed
// from it. It returns the casts that it met among them.
func (e *Editor) SimplifyUsersOf(phi *ir.Instr) (casts []*ir.Instr) {
	if !scev.Describes(phi.Type()) {
		return nil
	}
	type use struct{ user, def *ir.Instr }
	work := make([]use, 0, 16)
	var seen ir.InstrSet
	seen.Add(phi)
	pushUsers := func(def *ir.Instr) {
		for user := range def.Users() {
			if e.Loop.Contains(user.Block()) && seen.Add(user) {
				work = append(work, use{user, def})
			}
		}
	}
	for pushUsers(phi); len(work) > 0; {
		user, def := work[len(work)-1].user, work[len(work)-1].def
		work = work[:len(work)-1]
		switch {
		case edit.IsDead(user):
			e.Retire(user)
		case e.replaceInvariant(user):
		case e.simplify(user, def):
			pushUsers(def)
		case user.Op().IsCast():
			casts = append(casts, user)
		default:
			if e.strengthen(user); scev.Describes(user.Type()) && e.Scev.Of(user).Loop() == e.Loop {
				pushUsers(user)
			}
		}
	}
	return casts
}

// IsCheapAtEntry reports whether expressions can be computed in the preheader, within a budget.
func (e *Editor) IsCheapAtEntry(budget int, exprs ...*scev.Expr) bool {
	if slices.ContainsFunc(exprs, func(x *scev.Expr) bool { return !e.Scev.IsInvariant(x, e.Loop) }) {
		return false
	}
	at := e.Loop.Preheader().Last()
	isUnsafe := func(x *scev.Expr) bool { return !e.Expander.IsSafe(x, at) }
	return !slices.ContainsFunc(exprs, isUnsafe) && !e.Expander.IsExpensive(e.Loop, at, budget, exprs...)
}

// AtEntry computes an expression in the preheader.
func (e *Editor) AtEntry(x *scev.Expr) ir.Value {
	return e.Expander.Expand(x, e.Loop.Preheader().Last())
}

// SeenBy is the expression of a value, as the loop around an instruction sees it.
func (e *Editor) SeenBy(user *ir.Instr, v ir.Value) *scev.Expr {
	return e.Scev.AtScope(e.Scev.Of(v), e.Loop.Info().Of(user.Block()))
}

func (e *Editor) replaceInvariant(in *ir.Instr) bool {
	if !scev.Describes(in.Type()) || !e.IsCheapAtEntry(expand.CheapBudget, e.Scev.Of(in)) {
		return false
	}
	e.cx.Did(in, "%v is the same in every iteration, so it is computed before the loop", in)
	e.Replace(in, e.AtEntry(e.Scev.Of(in)))
	return true
}

// simplify reports whether it has dealt with a user of def, so that nothing is left to follow.
func (e *Editor) simplify(user, def *ir.Instr) bool {
	switch op := user.Op(); {
	case op == ir.ICmp:
		e.simplifyCompare(user, def)
		return true
	case op == ir.URem || op == ir.SRem:
		e.simplifyRemainder(user, def)
		return true
	case op == ir.SDiv && e.makeUnsigned(user), op == ir.Call && e.dropOverflowCheck(user), op == ir.Trunc && e.compareUntruncated(user):
		return true
	}
	return e.replaceRepeat(user, def)
}

// replaceRepeat replaces an instruction that always equals one of its operands.
func (e *Editor) replaceRepeat(user, def *ir.Instr) bool {
	loops := e.Loop.Info()
	if user.Type() != def.Type() || e.Scev.Of(user) != e.Scev.Of(def) || !loops.DomTree().AvailableAt(def, user) || !edit.KeepsLCSSA(loops, user, def) ||
		!facts.ImpliesPoison(def, user) && !e.Expander.Adopt(e.Scev.Of(user), def) {
		return false
	}
	e.cx.Did(user, "%v always equals %v", user, def)
	e.Replace(user, def)
	return true
}
