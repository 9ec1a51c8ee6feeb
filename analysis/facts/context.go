// What the place of a question tells: the llvm.assume calls and the branches that are sure to have
// run. They are found from the uses of the value, so there is no list of them to keep up to date.

package facts

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// conditionSearch follows the uses of a value to the conditions that are known at the query's place.
type conditionSearch struct {
	q      Query
	budget int
}

// conditionsOn calls found with the conditions that are computed from v and whose outcome is known.
func (q Query) conditionsOn(v ir.Value, found func(cond ir.Value, isTrue bool)) {
	if q.Instr == nil || !q.Branches && !q.Instr.Function().MayAssume() || ir.IsConstant(v) || v.Type().IsVector() {
		return
	}
	search := conditionSearch{q: q, budget: 2 * maxUses}
	search.follow(v, 1, found)
}

// follow looks at the users of v. It may pass through so many more steps of arithmetic.
func (s *conditionSearch) follow(v ir.Value, steps int, found func(cond ir.Value, isTrue bool)) {
	for u := v.FirstUse(); u != nil && s.budget > 0; u = u.Next() {
		s.budget--
		switch user := u.Instr(); {
		case user == nil || user.Block() == nil:
		case user.Op() == ir.Phi || user.Op() == ir.GetElementPtr || user.Op() == ir.Store:
		case user.Op() == ir.Br:
			if isTrue, decided := s.q.branchOutcome(user); decided {
				found(v, isTrue)
			}
		case user.IsCall() && user.Intrinsic() == intrinsic.Assume:
			if u.Index() == 0 && s.q.AssumeHolds(user) {
				found(v, true)
			}
		case user.Type().IsBool():
			s.follow(user, 0, found)
		case steps > 0 && isTestedThrough(user):
			s.follow(user, steps-1, found)
		}
	}
}

// isTestedThrough reports whether comparing the instruction's result may tell about its operands.
func isTestedThrough(in *ir.Instr) bool {
	switch in.Op() {
	case ir.And, ir.Or, ir.Xor, ir.Add, ir.Sub, ir.Shl, ir.LShr, ir.AShr, ir.PtrToInt, ir.Trunc:
		return true
	}
	return in.IsCall() && (in.Intrinsic() == intrinsic.Ctpop || in.Intrinsic() == intrinsic.FAbs)
}

// OutcomeOf returns the value that a branch on a condition gives it at the query's place, and
// whether there is such a branch.
func (q Query) OutcomeOf(cond *ir.Instr) (isTrue, decided bool) {
	for user := range cond.Users() {
		if user.Op() != ir.Br {
			continue
		}
		if isTrue, decided = q.branchOutcome(user); decided {
			break
		}
	}
	return isTrue, decided
}

// branchOutcome says which way a conditional branch went on every path to the query's place.
func (q Query) branchOutcome(br *ir.Instr) (isTrue, decided bool) {
	if !q.Branches || q.Dom == nil || !q.Dom.Reachable(br.Block()) || !q.Dom.Dominates(br.Block(), q.block()) {
		return false, false
	}
	for i := range 2 {
		if q.Dom.EdgeDominates(br.Block(), br.Succ(i), q.block()) {
			q.noteBranch()
			return i == 0, true
		}
	}
	return false, false
}

// EdgeCondition returns the condition of the branch that leads from one block to another, and the
// outcome that takes it there. The condition is nil if there is no such branch.
func EdgeCondition(from, to *ir.Block) (cond ir.Value, isTrue bool) {
	if br := from.Terminator(); br != nil && br.IsCondBr() && br.Succ(0) != br.Succ(1) {
		return br.Operand(0), br.Succ(0) == to
	}
	return nil, false
}

// AssumeHolds reports whether what an llvm.assume states may be relied on at the query's place.
func (q Query) AssumeHolds(assume *ir.Instr) bool {
	at := q.instr()
	if at == nil || at.Block() == nil || at == assume {
		return false
	}
	if q.hasRun(assume) {
		return true
	}
	if assume.Block() != at.Block() {
		return false
	}
	// An assumption that is sure to be reached holds already.
	for in, n := at, 0; in != assume; in, n = in.Next(), n+1 {
		if n >= maxScan/2 || !in.AlwaysContinues() {
			return false
		}
	}
	return !onlyFeeds(at, assume, 0) // or it would prove its own condition, and be lost
}

// hasRun reports whether every path to the query's place goes through an instruction.
func (q Query) hasRun(in *ir.Instr) bool {
	b, here := in.Block(), q.block()
	switch {
	case b == nil:
		return false
	case b == here:
		return in != q.instr() && in.ComesBefore(q.instr())
	case q.Dom != nil:
		return q.Dom.Dominates(b, here)
	}
	return here.SinglePred() == b || b.IsEntry()
}

// onlyFeeds reports whether an instruction may exist only to compute what an llvm.assume states.
func onlyFeeds(in, assume *ir.Instr, depth int) bool {
	if depth == maxDepth || assume.Operand(0) == ir.Value(in) {
		return true
	}
	if in.MayHaveSideEffects() || in.IsTerminator() || !in.HasUses() {
		return false
	}
	for user := range in.Users() {
		if user != assume && (user.Block() != assume.Block() || !user.ComesBefore(assume) || !onlyFeeds(user, assume, depth+1)) {
			return false
		}
	}
	return true
}

// assumedBundles calls found with the operands of each bundle, such as "nonnull"(v), that an
// llvm.assume states about v under one of the tags.
func (q Query) assumedBundles(v ir.Value, found func(ir.Bundle), tags ...string) {
	if q.Instr == nil || !q.Instr.Function().MayAssume() {
		return
	}
	for u, n := v.FirstUse(), 0; u != nil && n < maxUses; u, n = u.Next(), n+1 {
		user := u.Instr()
		if user == nil || user.Intrinsic() != intrinsic.Assume || user.Function() != q.Instr.Function() || !q.AssumeHolds(user) {
			continue
		}
		for _, bundle := range user.Bundles() {
			if len(bundle.Operands) > 0 && bundle.Operands[0] == v && slices.Contains(tags, bundle.Tag) {
				found(bundle)
			}
		}
	}
}

// assumedNumber is the greatest n for which tag(v, n) is assumed, or 0.
func (q Query) assumedNumber(v ir.Value, tag string) (greatest uint64) {
	q.assumedBundles(v, func(b ir.Bundle) {
		if len(b.Operands) == 2 || len(b.Operands) == 3 && ir.IsZero(b.Operands[2]) {
			if n, ok := ir.AsInt(b.Operands[1]); ok && n.IsUint64() && (tag != "align" || n.IsPowerOf2()) {
				greatest = max(greatest, n.Uint64())
			}
		}
	}, tag)
	return greatest
}
