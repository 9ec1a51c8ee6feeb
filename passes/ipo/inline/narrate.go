package inline

// What the inliner tells a listener: each call, and the account of its cost and its threshold.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
)

func tellCall(n *story.Narrator, call *ir.Instr) {
	if n.Listening() {
		tellInCaller(n, call, n.Say("Should this call of %v be replaced by its body?", call.CalledFunction()))
	}
}

// tellOutright gives a decision that no cost has a part in.
func tellOutright(n *story.Narrator, call *ir.Instr, verdict, reason string) {
	if n.Listening() {
		tellInCaller(n, call, verdict+", whatever it costs: "+reason+".")
	}
}

func tellInCaller(n *story.Narrator, call *ir.Instr, sentence string) {
	n.Tell(story.Step{Function: call.Function(), Phase: phaseOf(n, call), Sentence: sentence, About: []ir.Value{call}})
}

func phaseOf(n *story.Narrator, call *ir.Instr) string {
	return n.Say("%v in %v", call.CalledFunction(), call.Function())
}

func tellInlined(n *story.Narrator, caller, callee *ir.Function) {
	if n.Listening() {
		n.Tell(story.Step{Function: caller, Phase: n.Say("%v in %v", callee, caller), Sentence: n.Say("A copy of %v takes the place of the call.", callee)})
	}
}

// account holds what has been told of an estimation. It reads the amounts off the estimation as they change.
type account struct {
	*story.Narrator
	cost, threshold int
	entries         []entry
	labels          map[ir.Value]story.Label
}

type entry struct {
	reason          string
	cost, threshold int
}

const instructions = "instructions"

// enter books what the cost and the threshold have gained since the last entry.
func (e *estimation) enter(reason string) (gained entry) {
	a := &e.account
	gained = entry{reason, e.cost - a.cost, e.threshold - a.threshold}
	a.cost, a.threshold = e.cost, e.threshold
	i := slices.IndexFunc(a.entries, func(old entry) bool { return old.reason == reason })
	if i < 0 {
		i, a.entries = len(a.entries), append(a.entries, entry{reason: reason})
	}
	a.entries[i].cost += gained.cost
	a.entries[i].threshold += gained.threshold
	return gained
}

// tellChange accounts for a change of the cost or of the threshold, if there has been one.
func (e *estimation) tellChange(reason string) {
	isSame := e.cost == e.account.cost && e.threshold == e.account.threshold
	if !e.account.Listening() || isSame {
		return
	}
	gained := e.enter(reason)
	what, amount := "cost", gained.cost
	if amount == 0 {
		what, amount = "threshold", gained.threshold
	}
	e.tell(fmt.Sprintf("The %s changes by %+d, for %s.", what, amount, reason), reason)
}

func (e *estimation) tellArguments() {
	n := e.account.Narrator
	if !n.Listening() {
		return
	}
	var known []string
	for _, arg := range e.callee.Args() {
		if c := e.constants.Get(arg); c != nil {
			known = append(known, n.Say("%v is %v", arg, c))
		} else if alloca := e.promotable(arg); alloca != nil {
			known = append(known, n.Say("%v points into the caller's %v", arg, alloca))
		}
	}
	sentence := "Nothing is known of the arguments."
	if known != nil {
		sentence = "At this call, " + story.Enumerate(known) + "."
	}
	e.tell(sentence+" Now each instruction that would be left adds to the cost.", "")
}

func (e *estimation) tellInstr(in *ir.Instr) {
	a := &e.account
	if !a.Listening() {
		return
	}
	price := e.enter(instructions).cost
	label, sentence := fmt.Sprintf("%+d", price), a.Say("%v would be left, and costs %v.", in, price)
	switch only := e.knownSucc(in); {
	case e.constants.Get(in) != nil:
		label, sentence = a.Say("is %v", e.constants.Get(in)), a.Say("%v folds to %v, and is free.", in, e.constants.Get(in))
	case only != nil:
		label, sentence = "free", a.Say("The condition is known, so the branch is free, and leads only to %v.", only)
	case price == 0 && (in.Op() == ir.Load || in.Op() == ir.Store):
		label, sentence = "free", a.Say("%v is free for now: the value could be kept in a register.", in)
	case price == 0:
		label, sentence = "free", a.Say("%v is free: it would need no code.", in)
	case price != instrCost && in.IsCall():
		sentence = a.Say("%v costs %v: a call pays for its arguments and for itself, and may undo earlier savings.", in, price)
	case price != instrCost && in.Op() != ir.Switch:
		sentence = a.Say("%v costs %v, since it undoes what earlier loads and stores had saved.", in, price)
	}
	if a.labels == nil {
		a.labels = map[ir.Value]story.Label{}
	}
	a.labels[in] = story.Label{Text: label}
	e.tell(sentence, instructions, in)
}

func (e *estimation) tellVerdict() {
	n := e.account.Narrator
	switch {
	case !n.Listening() || e.refusal != "":
	case e.pays():
		e.tell(n.Say("The cost, %v, is under the threshold, %v: the call is inlined.", e.cost, e.threshold), "")
	default:
		e.tell(n.Say("The cost, at least %v, is not under the threshold, %v: the call stays.", e.cost, e.threshold), "")
	}
}

func (e *estimation) tell(sentence, concerned string, about ...ir.Value) {
	a := &e.account
	amount := func(n int) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprintf("%+d", n)
	}
	table := story.Table{Title: fmt.Sprintf("Cost %d, threshold %d", e.cost, e.threshold), Columns: []string{"For", "Cost", "Threshold"}}
	for _, each := range a.entries {
		table.Add(each.reason == concerned, each.reason, amount(each.cost), amount(each.threshold))
	}
	labels := map[ir.Value]story.Label{}
	maps.Copy(labels, a.labels)
	for b := range e.callee.Blocks() {
		if e.dead.Has(b) {
			labels[b] = story.Label{Text: "never runs", IsFaded: true}
		}
	}
	a.Tell(story.Step{Function: e.callee, Phase: phaseOf(a.Narrator, e.call), Sentence: sentence, About: about, Labels: labels, Tables: []story.Table{table}})
}
