// Package interchange is the pass loop-interchange. It swaps two nested loops so that the inner one walks memory in the
// smaller steps (Kennedy and Allen, Optimizing Compilers for Modern Architectures, 5.2).
//
// The same pairs (i, j) run afterwards, in another order. Two of them change places exactly if one has the smaller i and
// the other the smaller j, so the swap is right unless a dependence has the directions (<, >).
package interchange

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/induction"
)

// Profitabilities are the values of -loop-interchange-profitabilities, of which the first is the default.
var Profitabilities = []string{"cache,instorder,vectorize", "cache", "instorder", "vectorize", "ignore"}

// Run sorts the loops of a nest, two at a time.
func Run(nest *analysis.Loop, cx *passes.Context) {
	if len(nest.Children()) == 0 {
		cx.Missed(nest.Header(), "nothing to do here: the loop at %v has no loop inside it", nest.Header())
	}
	least, most := cx.Setting("loop-interchange-min-loop-nest-depth", 2), cx.Setting("loop-interchange-max-loop-nest-depth", 10)
	for _, band := range bandsOf(nest) {
		if inner := band[len(band)-1]; len(inner.Children()) > 0 {
			cx.Missed(inner.Header(), "the loop at %v stays outside: it holds more than one loop", inner.Header())
		}
		if len(band) > 1 && (len(band) < least || len(band) > most) {
			cx.Missed(band[0].Header(), "the nest at %v stays: it is %v loops deep, not from %v to %v", band[0].Header(), len(band), least, most)
			continue
		}
		sort(band, cx)
	}
}

// bandsOf cuts a nest into runs of loops of which each holds just the next.
func bandsOf(nest *analysis.Loop) (bands [][]*analysis.Loop) {
	for _, l := range nest.PreOrder() {
		if l == nest || len(l.Parent().Children()) > 1 {
			bands = append(bands, nil)
		}
		bands[len(bands)-1] = append(bands[len(bands)-1], l)
	}
	return bands
}

// sort is a bubble sort. A swap leaves the blocks where they are, so the band still lists the loops from the outside in.
func sort(band []*analysis.Loop, cx *passes.Context) {
	for settled, changed := 0, true; changed; settled++ {
		changed = false
		for i := len(band) - 1; i > settled; i-- {
			outer, inner := band[i-1], band[i]
			no := interchange(outer, inner, cx)
			if no != nil && settled == 0 {
				cx.Missed(inner.Header(), "the loop at %v stays inside that at %v: "+no.Reason, append([]any{inner.Header(), outer.Header()}, no.Args...)...)
			}
			changed = changed || no == nil
		}
	}
}

func interchange(outer, inner *analysis.Loop, cx *passes.Context) *induction.Refusal {
	p, no := describe(outer, inner, scev.For(outer, &cx.Cache))
	if no != nil {
		return no
	}
	if most := cx.Setting("loop-interchange-max-meminstr-count", 64); len(p.accesses) > most {
		return induction.Refuse("it has more than %v loads and stores", most)
	}
	nests := depend.InLoops(&cx.Cache, outer)
	dependences := p.dependences(nests)
	gain := p.gain(nests, dependences, cx)
	if gain == "" {
		return induction.Refuse("the other order would walk memory no better")
	}
	for _, d := range dependences {
		if d.forbidsSwap() {
			return d.refusal()
		}
	}
	cx.Did(inner.Header(), "the loops at %v and %v swap their counters, %v", outer.Header(), inner.Header(), gain)
	p.swap(cx)
	return nil
}

// dependence has the outer loop as its level 0, and the inner one as level 1.
type dependence struct {
	first, second *ir.Instr
	depend.Verdict
}

func (p *pair) dependences(nests *depend.Nests) (found []dependence) {
	for i, first := range p.accesses {
		for _, second := range p.accesses[i:] {
			if first.Op() == ir.Load && second.Op() == ir.Load {
				continue
			}
			if v := nests.Between(first, second); v.Kind != depend.None {
				found = append(found, dependence{first, second, v})
			}
		}
	}
	return found
}

func (d dependence) allows(outer, inner depend.Direction) bool {
	return d.Kind == depend.Confused || (d.Levels[0].Direction.Has(outer) && d.Levels[1].Direction.Has(inner))
}

func (d dependence) forbidsSwap() bool {
	return d.allows(depend.Earlier, depend.Later) || d.allows(depend.Later, depend.Earlier)
}

func (d dependence) refusal() *induction.Refusal {
	if d.RunsBackward() {
		d = dependence{d.second, d.first, d.Reversed()}
	}
	return induction.RefuseDependence(d.first, d.second, d.Verdict, "in the directions (<, >): "+d.String())
}

// gain says what the swap is good for, or gives "".
func (p *pair) gain(nests *depend.Nests, dependences []dependence, cx *passes.Context) string {
	const (
		cacheLine = 64
		unbounded = 1 << 30
	)
	// A step costs as much of a new cache line as it uses up. Among those that leave the line, shorter is still better.
	saved := p.travel(nests, p.inner, cacheLine) - p.travel(nests, p.outer, cacheLine)
	isShorter := p.travel(nests, p.inner, unbounded) > p.travel(nests, p.outer, unbounded)
	isCached := saved > 0 || (saved == 0 && isShorter)

	const across = depend.Earlier | depend.Later
	waitsNow := slices.ContainsFunc(dependences, func(d dependence) bool { return d.allows(depend.Same, across) })
	wouldWait := slices.ContainsFunc(dependences, func(d dependence) bool { return d.allows(across, depend.Same) })

	switch aim := Profitabilities[cx.Setting("loop-interchange-profitabilities", 0)]; {
	case aim == "ignore":
		return "as a flag asks"
	case aim != "vectorize" && isCached:
		return "so that the inner one walks memory in smaller steps"
	case waitsNow && !wouldWait && (aim == "vectorize" || (aim == Profitabilities[0] && saved == 0)):
		return "so that no iteration of the inner one waits for another"
	}
	return ""
}

// travel adds up how far the accesses move when a loop goes round, each counting for at most some bytes.
func (p *pair) travel(nests *depend.Nests, l *analysis.Loop, most int) (bytes int64) {
	for _, access := range p.accesses {
		if step, isKnown := nests.Step(access, l).Int(); isKnown {
			bytes += int64(step.Abs().Limit(most))
		} else {
			bytes += int64(most)
		}
	}
	return bytes
}
