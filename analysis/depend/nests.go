package depend

// From two instructions to the equation that says when they meet, and from its solutions to a verdict.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

// Nests answers questions about the accesses of a function, in any loops or none, until the function changes.
type Nests struct {
	// MayAssume lets a verdict rest on a step not being zero. See [Verdict.NonZero].
	MayAssume bool

	scev           *scev.Evolution
	aliases        *alias.Analysis
	fixed          *analysis.Loop // questions are about one iteration of this loop; nil for one call of the function
	keepsToLLVM    bool           // it gives up where LLVM does, though it could tell
	tangled        ir.BlockSet
	declaresScopes bool
	patterns       map[*ir.Instr]*pattern
}

// Between is the verdict on two instructions of one function that access memory. For many questions, use [InFunction].
func Between(first, second *ir.Instr, cache *analysis.Cache) Verdict {
	return InFunction(first.Function(), cache).Between(first, second)
}

// InFunction starts on a whole function. Its verdicts are meant to be those of LLVM's print<da>.
func InFunction(f *ir.Function, cache *analysis.Cache) *Nests {
	n, order := newNests(scev.Analysis.Of(f, cache), cache), f.PostOrder()
	n.keepsToLLVM = true
	slices.Reverse(order)
	n.survey(order)
	return n
}

// InLoops starts on some loops that have one parent. Its verdicts are about one iteration of that parent, so they have
// no level for it, and hold however it changes the addresses. Unlike LLVM, it finds the rows of a[n][n], and
// compares two pointers that walk from one start.
func InLoops(cache *analysis.Cache, loops ...*analysis.Loop) *Nests {
	n := newNests(scev.For(loops[0], cache), cache)
	n.fixed = loops[0].Parent()
	for _, l := range loops {
		n.survey(l.ReversePostOrder())
	}
	return n
}

func newNests(s *scev.Evolution, cache *analysis.Cache) *Nests {
	return &Nests{scev: s, aliases: acrossIterations(s.Loops(), cache), patterns: map[*ir.Instr]*pattern{}}
}

func (n *Nests) survey(reversePostOrder []*ir.Block) {
	for _, b := range tangled(reversePostOrder, n.scev.Loops()) {
		n.tangled.Add(b)
	}
	for _, b := range reversePostOrder {
		if n.scev.Loops().Of(b) != nil || n.tangled.Has(b) {
			n.declaresScopes = n.declaresScopes || slices.ContainsFunc(slices.Collect(b.Instrs()), declaresScope)
		}
	}
}

// Between is the verdict on two instructions that access memory. They may be one, which is then compared with its
// other runs.
func (n *Nests) Between(first, second *ir.Instr) Verdict { return n.judge(first, second, false) }

// IfFused is Between for accesses in two loops of [InLoops] that run equally often. Unless the verdict is None or
// Confused, Fused has just one level, for the loop that the two would make.
func (n *Nests) IfFused(first, second *ir.Instr) Verdict { return n.judge(first, second, true) }

func (n *Nests) judge(first, second *ir.Instr, isFusing bool) Verdict {
	for _, in := range []*ir.Instr{first, second} {
		if in.Op() != ir.Load && in.Op() != ir.Store {
			return Verdict{Kind: Confused, Reason: "only loads and stores are compared"}
		} else if !in.IsUnordered() {
			return Verdict{Kind: Confused, Reason: "a volatile or ordered atomic access is not compared with others"}
		}
	}
	a, b := n.patternOf(first), n.patternOf(second)
	if !mayTouch(n.aliases, a.Access, b.anywhere()) {
		return Verdict{Reason: "alias analysis shows that they are never in the same object"}
	}
	if why := n.whyIncomparable(a, b); why != "" {
		return Verdict{Kind: Confused, Reason: why}
	}
	p := newProblem(n, a, b)
	if isFusing {
		p.pairLoops(1)
	} else {
		p.pairLoops(p.fusableLevels())
	}
	if !p.solve() {
		return Verdict{Kind: p.failure, Reason: p.reason}
	}
	if !isFusing && !p.isSimple {
		p.levels = p.levels[:p.common] // LLVM says nothing of fusion then
	}
	return p.verdict()
}

func (n *Nests) whyIncomparable(a, b *pattern) string {
	areTwoWalks := facts.UnderlyingObject(a.In.Address()) != facts.UnderlyingObject(b.In.Address())
	switch {
	case n.tangled.Has(a.In.Block()) || n.tangled.Has(b.In.Block()):
		return "one is in a cycle with two ways in, whose iterations cannot be counted"
	case a.base != b.base || (areTwoWalks && n.keepsToLLVM):
		return "they start from different pointers, which may lead into the same object"
	case a.Size != b.Size || a.Size == 0 || a.In.AccessType().IsScalable() || b.In.AccessType().IsScalable():
		return "they are not known to be of one size"
	case !a.hasFixedBase || !b.hasFixedBase:
		return "the pointer that they start from changes as the loop runs"
	}
	return ""
}

// problem is the work on one pair of accesses. The tests narrow its levels.
type problem struct {
	*Nests
	first, second *pattern
	levels        []Level // of the common loops, and then of those that are taken as fused
	common        int

	isConsistent bool
	isSimple     bool // no equation mixes the iterations of several loops around one access
	nonZero      []*scev.Expr
	reason       string
	failure      Kind // the verdict, if solve gives false
}

func newProblem(n *Nests, first, second *pattern) *problem {
	p := &problem{Nests: n, first: first, second: second, isConsistent: true, isSimple: true}
	for p.common < min(len(first.moves), len(second.moves)) && first.moves[p.common].loop == second.moves[p.common].loop {
		p.common++
	}
	return p
}

// fusableLevels counts the loops, going inwards from the common ones, that run equally often around both accesses.
func (p *problem) fusableLevels() (count int) {
	for i := p.common; i < min(len(p.first.moves), len(p.second.moves)); i++ {
		if !RunEquallyOften(p.scev, p.first.moves[i].loop, p.second.moves[i].loop) {
			break
		}
		count++
	}
	return count
}

// RunEquallyOften reports whether two loops are known to have the same count.
func RunEquallyOften(s *scev.Evolution, a, b *analysis.Loop) bool {
	x, y := s.Counts(a).Exact, s.Counts(b).Exact
	if x == nil || y == nil || !x.Type().IsInt() || !y.Type().IsInt() {
		return false
	}
	if x.Width() < y.Width() {
		x, y = y, x
	}
	return x == s.Resize(scev.ZExt, y, x.Type())
}

func (p *problem) pairLoops(fused int) {
	for i := range p.common + fused {
		a, b := p.first.moves[i], p.second.moves[i]
		p.levels = append(p.levels, Level{Loop: a.loop, Direction: Any, IsScalar: a.isStill && b.isStill})
	}
}

// solve is false if there is no dependence, or no way to look for one.
func (p *problem) solve() bool {
	for _, each := range []*pattern{p.first, p.second} {
		if each.whyUneven != "" {
			p.isConsistent, p.isSimple, p.reason = false, false, each.whyUneven
			return true
		}
	}
	whole := p.equation()
	if !whole.countsWholeElements(p.first.Size) {
		p.failure, p.reason = Confused, "one may overlap just a part of the other"
		return false
	}
	dimensions := p.delinearize(whole)
	for _, e := range dimensions {
		if !p.test(e) {
			return false
		}
	}
	if len(dimensions) > 1 {
		p.reason = "the address splits into one subscript for each dimension of an array, and each can be equal for the two"
	}
	return true
}

// equation has one term for each level, and one for each other loop, that moves either address.
func (p *problem) equation() equation {
	e := equation{scev: p.scev, gap: p.scev.Sub(p.second.start, p.first.start)}
	zero := p.scev.Const(e.gap.Type(), 0)
	for i := range p.levels {
		a, b := p.first.moves[i], p.second.moves[i]
		t := term{first: a.step, second: b.step, loop: a.loop, level: &p.levels[i]}
		if a.last == b.last {
			t.last = a.last
		}
		e.add(t)
	}
	for _, m := range p.first.moves[len(p.levels):] {
		e.add(term{first: m.step, second: zero, loop: m.loop, last: m.last})
	}
	for _, m := range p.second.moves[len(p.levels):] {
		e.add(term{first: zero, second: m.step, loop: m.loop, last: m.last})
	}
	return e
}

func (p *problem) verdict() Verdict {
	v := Verdict{
		Kind: kindOf(p.first.Access, p.second.Access), Levels: p.levels[:p.common], Fused: p.levels[p.common:],
		IsConsistent: p.isConsistent && len(p.levels) == p.common, NonZero: p.nonZero, Reason: p.reason,
	}
	for i, l := range p.levels {
		if l.Direction == Same {
			p.levels[i].HasDistance = true
		}
	}
	if p.first != p.second {
		v.InOneIteration = !slices.ContainsFunc(v.Levels, func(l Level) bool { return !l.Direction.Has(Same) })
		return v
	}
	isCarried := slices.ContainsFunc(v.Levels, func(l Level) bool { return l.Direction != Same })
	switch {
	case isCarried || len(v.NonZero) > 0:
		return v
	case len(v.Levels) == 0:
		return Verdict{Reason: "it is in no loop, so it runs just once"}
	}
	return Verdict{Reason: "it is at another address in each iteration"}
}

func kindOf(first, second *Access) Kind {
	switch {
	case first.IsStore() && second.IsStore():
		return Output
	case first.IsStore():
		return Flow
	case second.IsStore():
		return Anti
	}
	return Input
}
