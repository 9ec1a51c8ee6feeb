// No check of a rule covers every type and constant. So each rewrite that a user's rule is about to make is checked
// too, with those that it has matched.

package rules

import (
	"context"
	"math"
	"sync"

	"github.com/optplay/optplay/ir"
)

const (
	slicesPerApplication = 20
	maxRememberedCases   = 10_000
)

// applications remembers the counterexample to each instance that was met, or "" if none was found.
type applications struct {
	mutex  sync.Mutex
	faults map[application]string
	isHard map[*rewrite]bool // the solver gave up on it before, so it gets little time again
}

type application struct {
	rewrite  *rewrite
	instance string
}

// Trusted gives the table without the check of each application, as the built-in ones are. Its rules must be right
// at every width, and [Table.Check] then requires that.
func (t *Table) Trusted() *Table {
	trusted := *t
	trusted.applied = nil
	return &trusted
}

// mayApply reports whether a match is right in every lane, as far as can be told. If not, it tells refused why.
func (t *Table) mayApply(m *matcher, refused func(rule *Rule, counterexample string)) bool {
	if t.applied == nil {
		return true
	}
	for lane := range m.lanes() {
		if !m.selectLane(lane) {
			continue
		}
		if fault := t.applied.faultOf(m.rewrite, &m.env); fault != "" {
			if refused != nil {
				refused(m.rewrite.rule, fault)
			}
			return false
		}
	}
	return true
}

func (a *applications) faultOf(r *rewrite, match *env) string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	key := application{r, match.instanceKey(r)}
	fault, isKnown := a.faults[key]
	if !isKnown {
		if a.faults == nil || len(a.faults) >= maxRememberedCases {
			a.faults, a.isHard = map[application]string{}, map[*rewrite]bool{}
		}
		fault = a.check(r, match)
		a.faults[key] = fault
	}
	return fault
}

func (a *applications) check(r *rewrite, match *env) string {
	c := newChecker(newJob(context.Background(), math.MaxInt), r)
	if !c.adopt(match) {
		return ""
	}
	effort := slicesPerApplication
	if a.isHard[r] {
		effort = 1
	}
	if !c.decide(effort) {
		a.isHard[r] = true
		c.tryInputs()
	}
	return c.verdict
}

// adopt settles on the instance of one lane of a match. It reports false if trials could not judge that.
func (c *checker) adopt(match *env) bool {
	r := c.rewrite
	types := make([]*ir.Type, len(r.types)-len(r.derived))
	for i := range types {
		switch t := match.types[i].Scalar(); {
		case t.IsInt():
			types[i] = c.module.Int(t.Bits())
		case t.IsFloat() && t.Format().IsIEEE():
			types[i] = c.module.Basic(t.Kind())
		case t.IsFloat():
			return false
		default:
			types[i] = c.module.Int(64) // a rule can only compare a pointer or an aggregate, or pass it on
		}
	}
	c.useTypes(types)
	for _, n := range r.pattern {
		switch n.kind {
		case symbol:
			if c.numbers[n.slot] = match.numbers[n.slot]; c.numbers[n.slot].Width() != c.types[n.typ].Bits() {
				return false // it is a null pointer
			}
		case operation:
			c.flags[n.slot], c.preds[n.slot] = match.flags[n.slot]&n.op.allowedFlags(kindOf(c.types[n.typ])), match.preds[n.slot]
			c.flags[n.slot] &^= inexactFlags &^ n.flags
		}
	}
	// How far a result may stray under reassoc and its like depends on the constants, and nothing bounds it.
	return !c.isInexact() && c.settle()
}
