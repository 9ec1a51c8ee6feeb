package engine

// Whether two accesses to memory alias or depend on each other, in the words of the analyses that the passes ask.

import (
	"context"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/words"
)

// Accesses compares one access with the others that the same text shows in its function.
type Accesses struct {
	Text     string       `json:"text"` // of the one; empty if there is no access at the spot
	Function string       `json:"function"`
	Pairs    []AccessPair `json:"pairs,omitempty"` // in the order of the text
	HasMore  bool         `json:"hasMore,omitempty"`
}

// AccessPair is what is known about that access and another, or about its own runs in a loop.
type AccessPair struct {
	Line       int      `json:"line"` // of the other, from 0
	Text       string   `json:"text"`
	IsItself   bool     `json:"isItself,omitempty"`
	Alias      *Finding `json:"alias,omitempty"`
	Dependence *Finding `json:"dependence,omitempty"` // of loads and stores
}

// Finding is the answer of one analysis.
type Finding struct {
	Verdict   string   `json:"verdict"` // as LLVM spells it
	AreApart  bool     `json:"areApart,omitempty"`
	Sentences []string `json:"sentences"` // what that means, and then why
}

// mostPairs is how many of the nearest accesses are compared unasked.
const mostPairs = 60

var accessOpcodes = []string{"load", "store", "call", "invoke", "callbr", "atomicrmw", "cmpxchg", "va_arg"}

func showsAccess(line string) bool {
	for _, w := range words.Split(line) {
		if w.Text == ";" {
			break
		} else if slices.Contains(accessOpcodes, w.Text) {
			return true
		}
	}
	return false
}

// IsAccessAt reports whether a spot is on a load, a store or a call. It goes by the text, so it needs no replay.
func (r *Result) IsAccessAt(ctx context.Context, spot Spot, options Options) (bool, error) {
	r.recent.Lock()
	defer r.recent.Unlock()
	s, err := r.sheetOf(ctx, spot, options)
	if err != nil {
		return false, err
	}
	line, _ := s.at(spot)
	return showsAccess(line), nil
}

// Accesses compares the access at a spot with the nearest others, and with any on one more line, however far away.
func (r *Result) Accesses(ctx context.Context, spot Spot, alsoLine int, options Options) (Accesses, error) {
	r.recent.Lock()
	defer r.recent.Unlock()
	s, err := r.sheetOf(ctx, spot, options)
	if err != nil {
		return Accesses{}, err
	}
	_, about := s.at(spot)
	here, err := r.siteOf(ctx, s, spot, about, options)
	if err != nil || here.in == nil || !isAccess(here.in) {
		return Accesses{}, err
	}
	here.analyses.UnaskedAliasSources = r.pipeline.Flags().UnaskedAliasSources()
	judge := newPairJudge(here)
	found := Accesses{Text: here.quote(here.in), Function: here.names.Ref(here.f)}

	seen := map[*ir.Instr]bool{}
	for _, line := range s.accessLinesNear(spot.Line, alsoLine) {
		other := Spot{Step: spot.Step, Mode: spot.Mode, Only: spot.Only, Line: line, Before: about.Old}
		_, aboutOther := s.at(other)
		if aboutOther.Global != about.Global || aboutOther.Old != about.Old {
			continue
		}
		there, err := r.siteOf(ctx, s, other, aboutOther, options)
		if err != nil {
			return Accesses{}, err
		}
		in := there.in
		if in == nil || there.f != here.f || seen[in] || !isAccess(in) || (!in.MayAccessMemory() && line != alsoLine) {
			continue
		}
		if found.HasMore = len(found.Pairs) == mostPairs; found.HasMore {
			break
		}
		seen[in] = true
		if pair := judge.compare(in); pair.Alias != nil || pair.Dependence != nil {
			pair.Line = line
			found.Pairs = append(found.Pairs, pair)
		}
	}
	slices.SortFunc(found.Pairs, func(a, b AccessPair) int { return a.Line - b.Line })
	return found, nil
}

func isAccess(in *ir.Instr) bool { return in.IsCall() || alias.Of(in).Ptr != nil }

// accessLinesNear lists the lines that seem to show an access: a wanted one, and then those nearest to a centre first.
func (s *sheet) accessLinesNear(centre, wanted int) (lines []int) {
	for i, about := range s.about {
		if about.Instr != 0 && showsAccess(s.lines[i]) {
			lines = append(lines, i)
		}
	}
	distance := func(line int) int {
		if line == wanted {
			return -1
		}
		return max(line-centre, centre-line)
	}
	slices.SortStableFunc(lines, func(a, b int) int { return distance(a) - distance(b) })
	return lines
}

// pairJudge compares the instruction of a site with others of its function.
type pairJudge struct {
	site
	aliases *alias.Analysis
	nests   *depend.Nests
}

func newPairJudge(here site) pairJudge {
	loops := here.analyses.Loops(here.f)
	aliases := alias.For(here.f, loops.DomTree(), &here.analyses).WithEscapeOrder(loops)
	return pairJudge{here, aliases, depend.InFunction(here.f, &here.analyses)}
}

// name quotes an instruction that has no result to go by.
func (j pairJudge) name(v ir.Value) string {
	if in := ir.AsInstr(v); in != nil && in.Type().IsVoid() {
		return j.quoted(in)
	}
	return j.spell(v)
}

func (j pairJudge) quoted(in *ir.Instr) string { return "“" + j.quote(in) + "”" }

func (j pairJudge) compare(other *ir.Instr) AccessPair {
	pair := AccessPair{Text: j.quote(other), IsItself: other == j.in}
	loops := j.analyses.Loops(j.f)
	isInLoop := loops.Of(j.in.Block()) != nil || loops.Of(other.Block()) != nil
	if !pair.IsItself {
		pair.Alias = j.aliasing(other)
	}
	isComparable := func(in *ir.Instr) bool {
		return (in.Op() == ir.Load || in.Op() == ir.Store) && loops.DomTree().Reachable(in.Block())
	}
	// Outside loops, accesses that share no byte leave nothing to ask.
	isOpen := isInLoop || (pair.Alias != nil && !pair.Alias.AreApart)
	if isComparable(j.in) && isComparable(other) && isOpen {
		pair.Dependence = j.dependence(other)
	}
	if pair.Alias != nil && loops.Of(j.in.Block()) != nil && loops.Of(other.Block()) != nil {
		pair.Alias.Sentences = append(pair.Alias.Sentences, "This compares them within one iteration.")
	}
	return pair
}

func (j pairJudge) aliasing(other *ir.Instr) *Finding {
	var finding Finding
	reasons := j.aliases.Explain(j.name, func() {
		switch first := j.in; {
		case first.IsCall() && other.IsCall():
			finding = effectFinding(j.aliases.ModRefOnCall(first, other), "The picked call", "the memory that matters to this one")
		case first.IsCall():
			finding = effectFinding(j.aliases.ModRef(first, alias.Of(other)), "The call", "the bytes of the "+other.Op().String())
		case other.IsCall():
			finding = effectFinding(j.aliases.ModRef(other, alias.Of(first)), "The call", "the bytes of the "+first.Op().String())
		default:
			result := j.aliases.Alias(alias.Of(first), alias.Of(other))
			finding = Finding{result.String(), result == alias.No, []string{aliasMeanings[result]}}
		}
	})
	finding.Sentences = append(finding.Sentences, reasons...)
	return &finding
}

var aliasMeanings = [...]string{
	alias.No:      "They share no byte.",
	alias.May:     "The analysis cannot tell whether they overlap.",
	alias.Partial: "They overlap.",
	alias.Must:    "They start at the same address.",
}

func effectFinding(effect ir.ModRef, call, memory string) Finding {
	verdict := [...]string{ir.NoModRef: "NoModRef", ir.Ref: "Ref", ir.Mod: "Mod", ir.ModAndRef: "ModRef"}[effect]
	does := [...]string{ir.NoModRef: "neither reads nor writes", ir.Ref: "may read, but does not write,", ir.Mod: "may write", ir.ModAndRef: "may read and write"}[effect]
	return Finding{verdict, effect == ir.NoModRef, []string{call + " " + does + " " + memory + "."}}
}

// dependence takes as first the access that runs first, so that the answer is the same whichever was picked.
func (j pairJudge) dependence(other *ir.Instr) *Finding {
	first, second := j.in, other
	if comesBefore(second, first) {
		first, second = second, first
	}
	verdict := j.nests.Between(first, second)
	if verdict.RunsBackward() {
		verdict, first, second = verdict.Reversed(), second, first
	}
	finding := &Finding{verdict.String(), verdict.Kind == depend.None, []string{verdict.Explain(j.spell)}}
	if first != second && verdict.Kind != depend.None && verdict.Kind != depend.Confused {
		finding.Sentences = append(finding.Sentences, "The first is "+j.quoted(first)+".")
	}
	return finding
}

// comesBefore orders two instructions of a function as they run within one iteration.
func comesBefore(a, b *ir.Instr) bool {
	if a.Block() == b.Block() {
		return a != b && a.ComesBefore(b)
	}
	order := a.Function().ReversePostOrder()
	return slices.Index(order, a.Block()) < slices.Index(order, b.Block())
}
