package rules

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/diag"
)

func TestFaultsHavePositions(t *testing.T) {
	const head = "rule test: A test.\n"
	for _, c := range []struct{ source, at, message string }{
		{"add %x, 0 => %x", "add %x, 0 => %x", "expected a line such as: rule"},
		{head, "rule test: A test.", "has no rewrite"},
		{head + "ad %x, 0 => %x", "ad", "expected an operation"},
		{head + "add %x 0 => %x", "0", "expected ','"},
		{head + "add %x, 0", "", "expected '=>'"},
		{head + "add %x, 0 => %y", "%y", "not in the pattern"},
		{head + "add %x, 0 => %root", "%root", "the instruction that it replaces"},
		{head + "add not %x, 1 => neg %x", "not", "needs parentheses"},
		{head + "add exact %x, 0 => %x", "exact", "cannot have the flag"},
		{head + "icmp olt %x, %x => false", "olt", "a predicate of icmp"},
		{head + "add %x, C => %x if C < 3", "<", "<u or <s"},
		{head + "add %x, C => %x if C", "C", "expected a condition"},
		{head + "add %x, C => %x if even(C)", "even", "unknown function"},
		{head + "add %x, C => %x if pow2(C, C)", "pow2(C, C)", "takes 1 argument"},
		{head + "add %x, C => %x + C", "+", "expected the end"},
		{head + "add %x, C => nonneg(%x) ? 1 : 0", "nonneg(%x)", "cannot depend on a fact"},
		{head + "fadd %x, 0 => %x", "fadd", "mixes integers and floats"},
		{head + "add %x, %y => trunc (zext %x)", "=>", "nothing decides the type"},
		{head + "add %x, $c => %x", "$c", "no 'for' line"},
		{head + "for $a $b in add, sub\n$a %x, 0 => %x", ",", "one item for each"},
		{head + "for $a in {$a $a}\n$a %x, 0 => %x", "$a", "too long"},
		{head + "add %x, " + strings.Repeat("(", 100), "(", "nested too deeply"},
	} {
		_, err := Parse(c.source)
		fault, ok := errors.AsType[*diag.Error](err)
		if !ok || c.source[fault.Start:fault.End] != c.at || !strings.Contains(fault.Message, c.message) {
			t.Errorf("%q: got %+v, want %q at %q", c.source, fault, c.message, c.at)
		}
	}
}

func TestLayout(t *testing.T) {
	const first = "rule first: One.\n  add %x, C # a comment\n      => %x\n\n      if C == 0"
	table, err := Parse("# About.\n" + first + "\n\nrule second: Two: more.\r\nsub %x, 0 => %x\r\nsub %x, %x => 0\r\n")
	if err != nil {
		t.Fatal(err)
	}
	all := table.Rules()
	if len(table.clauses()) != 3 || *all[0] != (Rule{"first", "One.", first}) || all[1].Sentence != "Two: more." {
		t.Errorf("got %d clauses in %+v and %+v", len(table.clauses()), all[0], all[1])
	}
}

// A rule that someone has half typed must get a fault or a verdict, never a crash.
func TestDamagedRules(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var texts [][]string
	for _, c := range slices.Concat(Simplify().clauses(), Combine().clauses()) {
		if len(c.families) == 0 {
			texts = append(texts, strings.Fields(c.source[c.start:c.end]))
		}
	}
	checked := 0
	for range 5000 {
		words, donor := slices.Clone(texts[random.IntN(len(texts))]), texts[random.IntN(len(texts))]
		words[random.IntN(len(words))] = donor[random.IntN(len(donor))]
		source := "rule test: A test.\n" + strings.Join(words, " ")
		table, err := Parse(source)
		if fault, ok := errors.AsType[*diag.Error](err); ok && (fault.Start > fault.End || fault.End > len(source)) {
			t.Errorf("%q: the fault is at %d to %d", source, fault.Start, fault.End)
		}
		if err == nil && checked < 100 {
			checked++
			_, _ = table.Check(t.Context()) // right or wrong, either will do
		}
	}
	if checked < 100 {
		t.Errorf("only %d damaged rules could be read", checked)
	}
}
