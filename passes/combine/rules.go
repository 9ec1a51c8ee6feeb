// The rules pass: a user's own peephole rules, and nothing else, so that every change is theirs.

package combine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/rules"
)

// Right rules can still undo each other, or grow a function for ever.
const (
	maxSweeps  = 16
	maxGrowth  = 8 // times the function's size
	baseGrowth = 256
)

// Rules returns the pass that sweeps over a function with a table of rules until none applies. It deletes
// the operands that a rewrite leaves unused, and changes no edge.
func Rules(table *rules.Table) passes.FunctionPass {
	isEmpty := len(table.Rules()) == 0
	return func(f *ir.Function, cx *passes.Context) {
		if isEmpty {
			cx.Missed(f, "no rule has passed the check, so none is tried on %v. Rules are written under Rules in the page, or given with -rules FILE", f)
			return
		}
		s := sweeper{table: table, cx: cx, q: facts.For(f, &cx.Cache), room: baseGrowth + maxGrowth*f.NumInstrs(), refused: map[refusal]bool{}}
		s.q.Branches = true
		for done := range maxSweeps {
			if !s.sweep(f) && s.room > 0 {
				if done == 0 && len(s.refused) == 0 {
					cx.Missed(f, "none of your rules matches an instruction of %v", f)
				}
				return
			}
		}
		cx.Missed(f, "%v is left as it is now: the rules keep applying to their own results", f)
	}
}

type sweeper struct {
	table   *rules.Table
	cx      *passes.Context
	q       facts.Query
	room    int // for new instructions
	refused map[refusal]bool
}

type refusal struct {
	in   *ir.Instr
	rule *rules.Rule
}

// noteRefusal makes one remark, though every sweep meets the instruction again.
func (s *sweeper) noteRefusal(r refusal, counterexample string) {
	if !s.refused[r] {
		s.refused[r] = true
		s.cx.Missed(r.in, "%v is not rewritten by %s, which is wrong here: %s", r.in, r.rule.Name, counterexample)
	}
}

// sweep reports whether any rule applied. What it makes waits for the next sweep.
func (s *sweeper) sweep(f *ir.Function) (changed bool) {
	for _, b := range f.ReversePostOrder() {
		for _, in := range slices.Collect(b.Instrs()) {
			if s.room > 0 && !in.IsErased() && s.rewrite(in) {
				changed = true
			}
		}
	}
	return changed
}

func (s *sweeper) rewrite(in *ir.Instr) bool {
	var made []*ir.Instr
	place := func(fresh *ir.Instr) ir.Value {
		made = append(made, edit.Before(in).Add(fresh, ""))
		return fresh
	}
	result, rule := s.table.ApplyOrRefuse(rules.OperationOf(in), s.q.At(in), place, func(rule *rules.Rule, counterexample string) {
		s.noteRefusal(refusal{in, rule}, counterexample)
	})
	s.room -= len(made)
	if result == nil {
		return false
	}
	if fresh := ir.AsInstr(result); slices.Contains(made, fresh) {
		s.cx.Did(in, "%v is rewritten by %s: %s", in, rule.Name, rule.Sentence)
		fresh.TakeName(in)
	} else {
		s.cx.Did(in, "%v becomes %v by %s: %s", in, result, rule.Name, rule.Sentence)
	}
	ir.ReplaceAllUses(in, result)
	edit.EraseIfDead(in)
	return true
}
