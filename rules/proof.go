// Proving a rewrite at real widths. The checker chooses the instances, as it does for its trials.

package rules

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/check/prove"
	"github.com/optplay/optplay/ir"
)

// rigour is how much is proved of one rewrite at one width.
type rigour struct {
	typings   int // whose widest type has that width
	everyUpTo int // settings, of which all are proved
	samples   int // of the settings, if there are more
	slices    int // of the solver's work, for each
}

var ownRigour = rigour{typings: 3, everyUpTo: 64, samples: 12, slices: 20}

const (
	widestSmall        = 4   // of the widths at which all inputs are tried
	inputsWithoutProof = 200 // that an instance is tried on
)

// proveAtRealWidths goes from narrow to wide, so that a counterexample is small.
func (c *checker) proveAtRealWidths() {
	widths := []int{8, 16, 32, 64}
	if narrowest := c.rewrite.widthOfLiterals(); narrowest > widestSmall && !slices.Contains(widths, narrowest) {
		widths = append(widths, narrowest)
	}
	c.coverage.skipsUndef = c.coverage.skipsUndef || len(c.usedTwice) > 0
	byWidth := map[int][][]*ir.Type{}
	for _, types := range slices.DeleteFunc(c.typings(widths...), c.changesLiteral) {
		if slices.ContainsFunc(types, (*ir.Type).IsFloat) {
			c.coverage.hasFloats = true
			continue
		}
		widest := slices.MaxFunc(types, func(a, b *ir.Type) int { return cmp.Compare(a.Bits(), b.Bits()) }).Bits()
		byWidth[widest] = append(byWidth[widest], types)
	}
	for _, width := range slices.Sorted(maps.Keys(byWidth)) {
		typings, fitting := byWidth[width], 0
		c.random.Shuffle(len(typings), func(i, j int) { typings[i], typings[j] = typings[j], typings[i] })
		for _, types := range typings[:min(len(typings), sampledTypings)] {
			if fitting < c.rigour.typings && c.verdict == "" && c.proveTyping(types, width) {
				fitting++
			}
		}
	}
}

// proveTyping reports whether the rewrite has any instance with these types.
func (c *checker) proveTyping(types []*ir.Type, width int) bool {
	c.useTypes(types)
	seen, isDecided := map[string]bool{}, true
	visit := func() {
		if !c.settle() || seen[c.instanceKey(c.rewrite)] {
			return
		}
		seen[c.instanceKey(c.rewrite)] = true
		// After one instance that is too hard, the others are only tried.
		isDecided = isDecided && c.slicesLeft > 0 && c.decide(c.rigour.slices)
		if !isDecided {
			c.tryInputs()
		}
	}
	isSample := sizeOf(c.settings) > c.rigour.everyUpTo
	if isSample {
		for tries := 0; tries < triesPerTyping && len(seen) < c.rigour.samples && c.mayGoOn(1); tries++ {
			c.pick(c.settings)
			visit()
		}
	} else {
		everyChoice(c.settings, func() bool {
			visit()
			return c.mayGoOn(1)
		})
	}
	if len(seen) > 0 {
		c.coverage.note(width, isDecided, isSample)
	}
	return len(seen) > 0
}

// decide gives the settled instance to the prover, and reports whether that could tell.
func (c *checker) decide(effort int) bool {
	charge := func() {
		c.slicesLeft--
		c.breathe()
	}
	charge()
	return c.proveInstance(c.ctx, prove.Options{Effort: effort, Yield: charge}) != prove.NotDecided
}

// tryInputs stands in for a proof of the settled instance.
func (c *checker) tryInputs() {
	if sizeOf(c.inputs) <= inputsWithoutProof {
		everyChoice(c.inputs, c.try)
		return
	}
	for i := 0; i < inputsWithoutProof && c.verdict == ""; i++ {
		c.pick(c.inputs)
		c.try()
	}
}

// instanceKey is the same for equal instances of one rewrite.
func (v *env) instanceKey(r *rewrite) string {
	var key []byte
	for _, n := range r.pattern {
		t := v.types[n.typ].Scalar()
		key = append(key, ' ', byte(t.Kind()))
		if kindOf(t) == ints {
			key = strconv.AppendInt(key, int64(t.Bits()), 10)
		}
		switch key = append(key, ':'); n.kind {
		case symbol:
			key = v.numbers[n.slot].AppendSigned(key)
		case operation:
			key = strconv.AppendUint(append(key, byte(v.preds[n.slot])), uint64(v.flags[n.slot]), 10)
		}
	}
	return string(key)
}

// coverage is what has been proved of a rule.
type coverage struct {
	isProved   map[int]bool // by the widest type of an instance
	isSample   bool
	hasFloats  bool
	skipsUndef bool // a result uses an input twice
}

func (c *coverage) note(width int, isProved, isSample bool) {
	if c.isProved == nil {
		c.isProved = map[int]bool{}
	}
	soFar, isKnown := c.isProved[width]
	c.isProved[width] = isProved && (soFar || !isKnown)
	c.isSample = c.isSample || (isProved && isSample)
}

// types lists those at which the rule is proved, or else only tested, as in "i8, i16 and i32".
func (c *coverage) types(proved bool) string {
	var names []string
	for _, width := range slices.Sorted(maps.Keys(c.isProved)) {
		if c.isProved[width] == proved {
			names = append(names, "i"+strconv.Itoa(width))
		}
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

func (c *coverage) String() string {
	proved, tested := c.types(true), c.types(false)
	if proved == "" {
		return "tested, not proved"
	}
	text := "proved at " + proved
	if c.isSample {
		text += ", for a sample of its constants and flags"
	}
	if c.skipsUndef {
		text += ", but not for undef"
	}
	if tested != "" {
		text += "; only tested at " + tested
	}
	if c.hasFloats {
		text += "; only tested on floats"
	}
	return text
}
