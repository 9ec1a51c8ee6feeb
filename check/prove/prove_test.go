package prove_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/optplay/optplay/check/prove"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
)

type pair struct {
	name, expected string
	source, target *ir.Function
}

var expectation = regexp.MustCompile(`; EXPECT: (.*)\ndefine .*@src_(\w+)`)

func pairsIn(t testing.TB, name string) (pairs []pair) {
	text, err := os.ReadFile("testdata/" + name + ".ll")
	if err != nil {
		t.Fatal(err)
	}
	m := irtest.Parse(t, string(text))
	for _, found := range expectation.FindAllStringSubmatch(string(text), -1) {
		pairs = append(pairs, pair{found[2], found[1], m.Function("src_" + found[2]), m.Function("tgt_" + found[2])})
	}
	if len(pairs) != strings.Count(string(text), "@src_") {
		t.Fatal("each pair needs an EXPECT line")
	}
	return pairs
}

func TestWrongRewritesAreRefuted(t *testing.T) {
	for _, p := range pairsIn(t, "wrong") {
		if r := prove.Refines(t.Context(), p.source, p.target, prove.Options{}); r.Answer != prove.Wrong || r.Example.What != p.expected {
			t.Errorf("%s: got %+v with %+v", p.name, r, r.Example)
		}
	}
}

func TestRightRewritesAreProved(t *testing.T) {
	for _, p := range pairsIn(t, "proved") {
		r := prove.Refines(t.Context(), p.source, p.target, prove.Options{})
		gap := strings.TrimPrefix(r.UndefGap, "@"+p.target.Name()+" ")
		if r.Answer != prove.Proved || gap != strings.TrimPrefix(p.expected, "covers undef") {
			t.Errorf("%s: got %+v with %+v", p.name, r, r.Example)
		}
	}
}

func TestWhatIsNotKnownIsNotDecided(t *testing.T) {
	for _, p := range pairsIn(t, "undecided") {
		if r := prove.Refines(t.Context(), p.source, p.target, prove.Options{Effort: 5}); r.Answer != prove.NotDecided || !strings.Contains(r.Why, p.expected) {
			t.Errorf("%s: got %+v", p.name, r)
		}
	}
}

func TestAnExampleHasTheValueOfEachInstruction(t *testing.T) {
	m := irtest.Parse(t, `
define i1 @src(i8 %x) {
  %next = add i8 %x, 1
  %r = icmp sgt i8 %next, %x
  ret i1 %r
}
define i1 @tgt(i8 %x) {
  ret i1 true
}`)
	e := prove.Refines(t.Context(), m.Function("src"), m.Function("tgt"), prove.Options{}).Example
	got := []string{e.Args[0].String(), e.Source.Steps[0].Value.String(), e.Source.Steps[1].Value.String(), e.Source.Outcome, e.Target.Outcome}
	if got := strings.Join(got, "; "); got != "127; -128; false; returns false; returns true" {
		t.Error(got)
	}
}

func BenchmarkVerdicts(b *testing.B) {
	for file, want := range map[string]prove.Answer{"wrong": prove.Wrong, "proved": prove.Proved} {
		for _, p := range pairsIn(b, file) {
			b.Run(file+"/"+p.name, func(b *testing.B) {
				for b.Loop() {
					if prove.Refines(b.Context(), p.source, p.target, prove.Options{}).Answer != want {
						b.Fatal("another verdict")
					}
				}
			})
		}
	}
}
