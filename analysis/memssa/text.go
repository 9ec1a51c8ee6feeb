package memssa

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// Text is the function with each access as a comment above its instruction, as opt prints it. With
// optimized, a Use names its clobber, not the state just before it.
func (m *SSA) Text(optimized bool) string {
	f := m.tree.Function()
	p, numbers := print.New(f.Module()), m.numberStates()
	p.AtBlockStart = func(b *ir.Block) string {
		phi := m.PhiOf(b)
		if phi == nil {
			return ""
		}
		var entries []string
		for state, from := range phi.Incoming() {
			entries = append(entries, "{"+cmp.Or(from.Name(), p.Ref(from))+","+numbers[state]+"}")
		}
		return "; " + numbers[phi] + " = MemoryPhi(" + strings.Join(entries, ",") + ")\n"
	}
	p.BeforeInstr = func(in *ir.Instr) string {
		switch a := m.Of(in); {
		case a == nil:
			return ""
		case a.kind == Def:
			return "; " + numbers[a] + " = MemoryDef(" + numbers[a.Defining()] + ")\n"
		case optimized:
			return "; MemoryUse(" + numbers[m.Clobber(a)] + ")\n"
		default:
			return "; MemoryUse(" + numbers[a.Defining()] + ")\n"
		}
	}
	return p.Function(f)
}

// numberStates names the states in the order in which they were made.
func (m *SSA) numberStates() map[*Access]string {
	var states []*Access
	for b := range m.tree.Function().Blocks() {
		states = slices.AppendSeq(states, m.Accesses(b))
	}
	states = slices.DeleteFunc(states, func(a *Access) bool { return a.kind == Use })
	slices.SortFunc(states, func(a, b *Access) int { return a.index - b.index })
	numbers := map[*Access]string{m.entry: "liveOnEntry"}
	for i, state := range states {
		numbers[state] = strconv.Itoa(i + 1)
	}
	return numbers
}
