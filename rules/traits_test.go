package rules

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
)

// checkIndex counts the rewrites that match an instruction, and fails if the index turns one away.
func checkIndex(t *rapid.T, table *Table, in *ir.Instr) (matches int) {
	o := OperationOf(in)
	k := keyOf(o.Op, o.Intrinsic)
	if int(k) >= len(table.groups) || table.groups[k] == nil {
		return 0
	}
	var has [maxOperands]traits
	o.findTraits(&has)
	offered := map[*entry]bool{}
	for left := nextFit(table.candidates(&o), &o, &has); left != nil; left = nextFit(left[1:], &o, &has) {
		offered[left[0].entry] = true
	}
	m := matcher{root: o}
	m.query, m.values[0] = facts.Query{}.At(in), in
	for _, c := range table.groups[k].all {
		if m.rewrite = c.entry.rewrite(); !m.matchRoot() {
			continue
		}
		if matches++; !offered[c.entry] {
			t.Fatalf("%s matches %%%s, but the index does not offer it", m.rewrite.rule.Name, in.Name())
		}
	}
	return matches
}

func TestIndexOffersEveryRewriteThatMatches(t *testing.T) {
	matches := 0
	irtest.Check(t, func(t *rapid.T) {
		for in := range irtest.Parse(t, irtest.RandomArithmetic(t)).Function("f").Instrs() {
			matches += checkIndex(t, Simplify(), in) + checkIndex(t, Combine(), in)
		}
	})
	if matches == 0 {
		t.Error("nothing matched")
	}
}
