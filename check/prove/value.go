package prove

// Values whose bits are wires.

import (
	"slices"

	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/ir"
)

type (
	bit  = circuit.Bit
	word = circuit.Word
)

// lane is an integer that may be poison. Then its bits mean nothing.
type lane struct {
	bits   word
	poison bit
}

// value has one lane, or those of a vector or an aggregate in order. That of void has none.
type value []lane

// mostBits bounds one value.
const mostBits = 1 << 14

// widthsOf gives the width of each lane of a type, if it is made of integers and not too large.
func widthsOf(t *ir.Type) (widths []int, ok bool) {
	total, visited := 0, 0
	for work := []*ir.Type{t}; len(work) > 0; visited++ {
		t, work = work[len(work)-1], work[:len(work)-1]
		switch {
		case t.IsInt():
			widths, total = append(widths, t.Bits()), total+t.Bits()
		case t.IsStruct() && !t.IsOpaque():
			for _, field := range slices.Backward(t.Fields()) {
				work = append(work, field)
			}
		case (t.IsFixedVector() || t.IsArray()) && t.Len() <= mostBits:
			work = append(work, slices.Repeat([]*ir.Type{t.Elem()}, int(t.Len()))...)
		case !t.IsVoid():
			return nil, false
		}
		if total > mostBits || visited+len(work) > 2*mostBits {
			return nil, false
		}
	}
	return widths, true
}

func numLanes(t *ir.Type) int {
	widths, _ := widthsOf(t)
	return len(widths)
}

// valueOf makes each lane of a type from its width.
func valueOf(t *ir.Type, makeLane func(width int) lane) value {
	widths, _ := widthsOf(t)
	v := make(value, len(widths))
	for i, width := range widths {
		v[i] = makeLane(width)
	}
	return v
}

func poisonLane(width int) lane { return lane{circuit.Number(width, 0), circuit.True} }

// gates computes on values.
type gates struct{ *circuit.Circuit }

func (g gates) unknownLane(width int) lane { return lane{g.UnknownWord(width), g.Unknown()} }

func (g gates) anyPoison(v value) bit {
	poison := circuit.False
	for _, l := range v {
		poison = g.Or(poison, l.poison)
	}
	return poison
}

func (g gates) poisonedIf(broken bit, l lane) lane { return lane{l.bits, g.Or(l.poison, broken)} }

func (g gates) chooseLane(condition bit, then, otherwise lane) lane {
	return lane{g.Select(condition, then.bits, otherwise.bits), g.If(condition, then.poison, otherwise.poison)}
}

// choose gives then alone if there is no otherwise yet.
func (g gates) choose(condition bit, then, otherwise value) value {
	if otherwise == nil {
		return then
	}
	chosen := make(value, len(then))
	for i := range chosen {
		chosen[i] = g.chooseLane(condition, then[i], otherwise[i])
	}
	return chosen
}

// mayReplace is true if the new value is the old one, wherever that is not poison.
func (g gates) mayReplace(old, replacement value) bit {
	all := circuit.True
	for i, l := range old {
		isSame := g.And(replacement[i].poison.Not(), g.Equal(l.bits, replacement[i].bits))
		all = g.And(all, g.Or(l.poison, isSame))
	}
	return all
}
