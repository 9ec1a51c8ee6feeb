package depend

// The answer about two accesses, in LLVM's notation and in words.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

// Kind says whether two accesses may meet, and which of them write.
type Kind uint8

// The kinds. As in LLVM, the last four go by the order of the question, even if the second access runs first.
const (
	None     Kind = iota // they never touch the same byte
	Confused             // nothing is known
	Flow                 // a store and a load
	Anti                 // a load and a store
	Output               // two stores
	Input                // two loads
)

func (k Kind) String() string {
	return [...]string{"none", "confused", "flow", "anti", "output", "input"}[k]
}

// Direction is a set of ways in which the first access's iteration may compare with the second's, when they meet.
type Direction uint8

// The directions.
const (
	Earlier Direction = 1 << iota
	Same
	Later
	Any = Earlier | Same | Later
)

// Has reports whether a set holds any of some directions.
func (d Direction) Has(some Direction) bool { return d&some != 0 }

func (d Direction) String() string {
	return [...]string{"", "<", "=", "<=", ">", "<>", "=>", "*"}[d]
}

func (d Direction) reversed() Direction { return d&Same | (d&Earlier)<<2 | (d&Later)>>2 }

// Level is what is known about one loop around two accesses.
type Level struct {
	Loop      *analysis.Loop
	Direction Direction
	// Distance is the second access's iteration less the first's, if HasDistance.
	Distance    int64
	HasDistance bool
	IsScalar    bool // neither address changes with this loop
	// Without its first or its last iteration, the loop would have no such dependence.
	PeelFirst, PeelLast bool
}

func (l Level) String() string {
	text := l.Direction.String()
	if l.HasDistance {
		text = strconv.FormatInt(l.Distance, 10)
	} else if l.IsScalar {
		text = "S"
	}
	if l.PeelFirst {
		text = "p" + text
	}
	if l.PeelLast {
		text += "p"
	}
	return text
}

// Verdict says when two accesses may touch the same memory.
type Verdict struct {
	Kind Kind
	// Levels has the loops around both, outermost first. It is empty for None and Confused.
	Levels []Level
	// Fused goes on from Levels, through loops around one access that run as often as those around the other.
	Fused []Level
	// InOneIteration says that they may meet with no loop of Levels going round in between.
	InOneIteration bool
	// IsConsistent says that they lie the same number of iterations apart every time.
	IsConsistent bool
	// NonZero are the steps that were assumed not to be zero, which happens only under [Nests.MayAssume].
	NonZero []*scev.Expr
	// Reason is a clause that says how this is known, or why no more is.
	Reason string
}

// String gives the verdict as LLVM's print<da> does, such as "consistent flow [1 0]".
func (v Verdict) String() string {
	if v.Kind == None || v.Kind == Confused {
		return v.Kind.String()
	}
	text := v.Kind.String() + " " + v.vector(v.Levels)
	if v.IsConsistent {
		text = "consistent " + text
	}
	if len(v.Fused) > 0 {
		text += fmt.Sprintf(" / assuming %d loop level(s) fused:  %s", len(v.Fused), v.vector(slices.Concat(v.Levels, v.Fused)))
	}
	return text
}

func (v Verdict) vector(levels []Level) string {
	var words []string
	for _, l := range levels {
		words = append(words, l.String())
	}
	if v.InOneIteration {
		return "[" + strings.Join(words, " ") + "|<]"
	}
	return "[" + strings.Join(words, " ") + "]"
}

// RunsBackward reports whether the second access is the one that runs first, so that [Verdict.Reversed] reads better.
func (v Verdict) RunsBackward() bool {
	carrier := slices.IndexFunc(v.Levels, func(l Level) bool { return l.Direction != Same })
	return carrier >= 0 && !v.Levels[carrier].Direction.Has(Earlier)
}

// Reversed is the verdict with the two accesses exchanged.
func (v Verdict) Reversed() Verdict {
	switch v.Kind {
	case Flow:
		v.Kind = Anti
	case Anti:
		v.Kind = Flow
	}
	v.Levels, v.Fused = slices.Clone(v.Levels), slices.Clone(v.Fused)
	for _, levels := range [][]Level{v.Levels, v.Fused} {
		for i, l := range levels {
			levels[i].Direction, levels[i].Distance = l.Direction.reversed(), -l.Distance
		}
	}
	return v
}

// Explain gives the verdict and its reason in a few sentences. name spells the header of a loop.
func (v Verdict) Explain(name func(ir.Value) string) string {
	switch v.Kind {
	case None:
		return "There is no dependence: " + v.Reason + "."
	case Confused:
		return "They may depend on each other in any way: " + v.Reason + "."
	}
	text := "They may touch the same memory: " + v.Reason + "."
	for _, l := range v.Levels {
		text += " In the loop at " + name(l.Loop.Header()) + ", " + l.inWords() + "."
	}
	if v.Kind == Input {
		text += " Both only read, so their order does not matter."
	}
	return text
}

func (l Level) inWords() string {
	steps := fmt.Sprintf("%d iterations", max(l.Distance, -l.Distance))
	if l.Distance == 1 || l.Distance == -1 {
		steps = "one iteration"
	}
	switch {
	case l.IsScalar:
		return "neither address changes, so any two iterations may meet"
	case l.HasDistance && l.Distance > 0:
		return "the second gets there " + steps + " after the first"
	case l.HasDistance && l.Distance < 0:
		return "the second gets there " + steps + " before the first"
	}
	return "the second gets there in " + [...]string{
		Earlier: "a later iteration", Same: "the same iteration", Later: "an earlier iteration",
		Earlier | Same: "the same iteration or a later one", Same | Later: "the same iteration or an earlier one",
		Earlier | Later: "another iteration", Any: "any iteration",
	}[l.Direction]
}
