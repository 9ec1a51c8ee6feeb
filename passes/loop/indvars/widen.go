package indvars

// This file widens a counter that the loop extends, such as an int that indexes an array. It makes a
// wide counter, then walks the narrow one's users: an extension goes, arithmetic that cannot overflow
// becomes wide in turn, and anything else gets a truncation.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

type widening struct {
	*pass
	phi, widePhi *ir.Instr
	to           *ir.Type
	extension    scev.Kind

	seen map[*ir.Instr]bool
	work []narrowUse
}

// twin is a narrow value and its wide form, which is an extension of it unless it is poison.
type twin struct {
	narrow, wide  *ir.Instr
	extension     scev.Kind
	neverNegative bool
}

func (t twin) isExtendedBy(kind scev.Kind) bool { return t.neverNegative || t.extension == kind }

type narrowUse struct {
	twin
	user *ir.Instr
}

func extensionFor(signed bool) scev.Kind {
	if signed {
		return scev.SExt
	}
	return scev.ZExt
}

func opposite(kind scev.Kind) scev.Kind { return extensionFor(kind == scev.ZExt) }

func castFor(kind scev.Kind) ir.Opcode {
	if kind == scev.SExt {
		return ir.SExt
	}
	return ir.ZExt
}

// promiseFor is the flag that lets an extension move inside an operation.
func promiseFor(kind scev.Kind) ir.Flags {
	if kind == scev.SExt {
		return ir.NSW
	}
	return ir.NUW
}

// planWidening picks the widest native type that a counter is extended to, or returns nil.
func (p *pass) planWidening(phi *ir.Instr, casts []*ir.Instr) (w *widening) {
	for _, cast := range casts {
		switch bits := cast.Type().Bits(); {
		case cast.Op() != ir.SExt && cast.Op() != ir.ZExt, !phi.Type().IsInt(), bits <= phi.Type().Bits(), !phi.Type().Context().Layout().IsNativeInt(bits):
		case w == nil || bits > w.to.Bits():
			w = &widening{pass: p, phi: phi, to: cast.Type(), extension: extensionFor(cast.Op() == ir.SExt)}
		case cast.Op() == ir.SExt:
			w.extension = scev.SExt
		}
	}
	return w
}

func (w *widening) run() bool {
	s := w.Scev
	if s.Of(w.phi).Loop() != w.Loop {
		return false
	}
	rec := w.wideCounter()
	if rec.Loop() != w.Loop {
		w.cx.Missed(w.phi, "%v is not widened to %v: it may wrap round, and a wider counter would not", w.phi, w.to)
		return false
	}
	if !w.Expander.IsSafe(rec, w.Loop.Header().FirstInsertionPoint()) {
		return false
	}
	w.cx.Did(w.phi, "%v never wraps, so it is widened to %v and need not be extended in each iteration", w.phi, w.to)
	existing := w.phis()
	w.widePhi = w.Expander.Phi(rec)
	if !slices.Contains(existing, w.widePhi) {
		w.inheritPromises()
	}
	w.seen = map[*ir.Instr]bool{w.phi: true}
	for w.pushUsers(w.phi, w.widePhi, w.extension); len(w.work) > 0; {
		u := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		if w.widenUse(u); !u.narrow.HasUses() {
			w.Retire(u.narrow)
		}
	}
	for _, record := range ir.RecordsOf(w.phi) {
		record.Replace(w.phi, w.widePhi) // a debugger reads only the low bits
	}
	return true
}

// wideCounter is the extended counter. Scalar evolution may not know that it is a recurrence where the
// increment's flag says so: a counter that breaks that promise is poison, and any wide value will do.
func (w *widening) wideCounter() *scev.Expr {
	s, narrow, step := w.Scev, w.Scev.Of(w.phi), w.increment(w.phi)
	rec := s.Extend(w.extension, narrow, w.to)
	if rec.Loop() != w.Loop && narrow.IsAffine() && w.counterOf(step) == w.phi && step.Op() == ir.Add && step.Has(promiseFor(w.extension)) {
		return s.Recurrence(w.Loop, 0, s.Extend(w.extension, narrow.Start(), w.to), s.Extend(w.extension, narrow.Step(), w.to))
	}
	return rec
}

// inheritPromises gives a new wide increment the flags of the narrow one: it overflows only if that does.
func (w *widening) inheritPromises() {
	w.widenedFrom[w.widePhi] = w.phi
	narrow, wide := w.increment(w.phi), w.increment(w.widePhi)
	if narrow == nil {
		return
	}
	wide.SetLoc(narrow.Loc())
	if narrow.Op() == wide.Op() && w.counterOf(narrow) == w.phi {
		wide.AddFlags(narrow.Flags())
	}
}

func (w *widening) pushUsers(narrow, wide *ir.Instr, extension scev.Kind) {
	t := twin{narrow, wide, extension, w.Scev.Holds(ir.SGE, w.Scev.Of(narrow), w.Scev.Const(narrow.Type(), 0))}
	for user := range narrow.Users() {
		if !w.seen[user] && w.tree.Reachable(user.Block()) {
			w.seen[user] = true
			w.work = append(w.work, narrowUse{t, user})
		}
	}
}

func (w *widening) widenUse(u narrowUse) {
	switch op := u.user.Op(); {
	case op == ir.Phi && !w.Loop.Contains(u.user.Block()) && u.user.NumOperands() == 1:
		w.widenExitPhi(u.twin, u.user)
	case op == ir.ZExt && u.isExtendedBy(scev.ZExt), (op == ir.SExt || op == ir.ZExt && u.user.Has(ir.NonNeg)) && u.isExtendedBy(scev.SExt):
		w.dropExtension(u)
	case op == ir.ICmp && w.widenCompare(u.twin, u.user):
	case op.IsBinary() && (w.widenRecurrence(u) || w.widenForExtensions(u)):
	default:
		if at := w.truncationPoint(u); at != nil {
			u.user.ReplaceOperand(u.narrow, u.truncated(u.wide, u.narrow.Type(), at))
		}
	}
}

// truncated takes a value that equals the wide twin to a type that holds the narrow one.
func (t twin) truncated(wide ir.Value, to *ir.Type, at *ir.Instr) ir.Value {
	trunc := ir.NewCast(ir.Trunc, wide, to)
	for _, kind := range []scev.Kind{scev.ZExt, scev.SExt} {
		if t.isExtendedBy(kind) {
			trunc.AddFlags(promiseFor(kind))
		}
	}
	return edit.Before(at).Add(trunc, "")
}

// truncationPoint is where a user's operand can be computed, or nil if there is no such place.
func (w *widening) truncationPoint(u narrowUse) *ir.Instr {
	at := u.user
	if u.user.Op() == ir.Phi {
		var common *ir.Block
		for v, from := range u.user.Incoming() {
			if v == u.narrow && w.tree.Reachable(from) {
				common = w.tree.Common(cmp.Or(common, from), from)
			}
		}
		for common != nil && w.loops.Of(common) != w.loops.Of(u.narrow.Block()) {
			common = w.tree.Idom(common)
		}
		if common == nil {
			return nil
		}
		at = common.Last()
	}
	if at.Op().IsEHPad() || !w.tree.AvailableAt(u.wide, at) {
		return nil
	}
	return at
}

// widenExitPhi lets the wide value leave the loop, and truncates it there.
func (w *widening) widenExitPhi(t twin, phi *ir.Instr) {
	if at := phi.Block().FirstInsertionPoint(); at != nil {
		wide := edit.Before(phi).Add(ir.NewPhi(w.to, 1), phi.Name()+".wide")
		wide.AddIncoming(t.wide, phi.IncomingBlock(0))
		w.Replace(phi, t.truncated(wide, phi.Type(), at))
	}
}

func (w *widening) dropExtension(u narrowUse) {
	switch to := u.user.Type(); {
	case to == w.to:
		w.Replace(u.user, u.wide)
	case to.Bits() < w.to.Bits():
		w.Replace(u.user, u.truncated(u.wide, to, u.user))
	default:
		u.user.ReplaceOperand(u.narrow, u.wide)
	}
}

// wideOperand is an operand of a user of a twin, extended outside the loops that do not change it.
func (w *widening) wideOperand(t twin, user *ir.Instr, i int, kind scev.Kind) ir.Value {
	v, at := user.Operand(i), user
	if v == t.narrow {
		return t.wide
	}
	for l := w.loops.Of(user.Block()); l != nil && l.Preheader() != nil && l.IsInvariant(v); l = l.Parent() {
		at = l.Preheader().Last()
	}
	return edit.Before(at).Cast(castFor(kind), v, w.to, "")
}

func (w *widening) widenCompare(t twin, test *ir.Instr) bool {
	kind := extensionFor(test.Predicate().IsSigned())
	if test.Has(ir.SameSign) {
		kind = t.extension
	}
	if !t.isExtendedBy(kind) {
		return false
	}
	x, y := w.wideOperand(t, test, 0, kind), w.wideOperand(t, test, 1, kind)
	test.SetOperand(0, x)
	test.SetOperand(1, y)
	return true
}
