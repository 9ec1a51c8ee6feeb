package check

// The numbers of an input. Candidates take turns at four styles, since a loop needs small ones and an overflow large ones.

import (
	"math/rand/v2"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

type style int

const (
	small style = iota
	edges       // each in turn, so that none is left to luck
	mixed       // any style, number by number
	wild        // random bits among small numbers
	styles
)

type numbers struct {
	serial    int // of the candidate, and its seed
	style     style
	rand      *rand.Rand
	constants []int64
	drawn     int
}

func newNumbers(serial int, constants []int64) *numbers {
	return &numbers{serial: serial, style: style(serial) % styles, rand: rand.New(rand.NewPCG(uint64(serial), 22)), constants: constants}
}

// constantsOf lists integers that a function compares or computes with.
func constantsOf(f *ir.Function) (constants []int64) {
	const most = 64
	for in := range f.Instrs() {
		if in.Op() != ir.ICmp && in.Op() != ir.Switch && !in.Op().IsBinary() {
			continue
		}
		for _, v := range in.Operands() {
			if n, ok := ir.AsIntOrSplat(v); ok && n.IsInt64() && len(constants) < most && !slices.Contains(constants, n.Int64()) {
				constants = append(constants, n.Int64())
			}
		}
	}
	return constants
}

func (n *numbers) oneIn(count int) bool { return n.rand.IntN(count) == 0 }

func (n *numbers) wantsPoison() bool { return n.style == mixed && n.serial > int(styles) && n.oneIn(6) }

// number gives the bits of an integer or a float.
func (n *numbers) number(t *ir.Type) apint.Int {
	const edgeCount = 8
	round := n.serial / int(styles)
	how, edge := n.style, (round+n.drawn*(round/edgeCount))%edgeCount
	n.drawn++
	if how == mixed {
		how, edge = []style{small, edges, edges, mixed}[n.rand.IntN(4)], n.rand.IntN(edgeCount)
	} else if how == wild && n.oneIn(3) {
		how = small
	}
	if t.IsFloat() {
		return n.float(t.Format(), how, edge).Bits()
	}
	width := t.Bits()
	switch {
	case how == small && round%4 == 3: // enough for a loop that was unrolled or vectorized
		return apint.New(width, n.rand.Uint64N(41))
	case how == small:
		return apint.New(width, n.rand.Uint64N(8)+uint64(1-round%2))
	case how == edges:
		lowest, highest := apint.SignedMin(width), apint.SignedMax(width)
		return [edgeCount]apint.Int{
			apint.Zero(width), highest, lowest, apint.AllOnes(width), apint.One(width), highest.Dec(), lowest.Inc(), apint.NewSigned(width, -2),
		}[edge]
	case how == mixed && len(n.constants) > 0:
		return apint.NewSigned(width, n.constants[n.rand.IntN(len(n.constants))]+[]int64{0, 0, 1, -1}[n.rand.IntN(4)])
	case how == mixed:
		return apint.OneBit(width, n.rand.IntN(width)).Sub(apint.New(width, n.rand.Uint64N(2)))
	}
	bytes := make([]byte, (width+7)/8)
	for i := range bytes {
		bytes[i] = byte(n.rand.Uint32())
	}
	return apint.FromBytes(width, bytes).AShr(n.rand.IntN(2) * n.rand.IntN(width))
}

func (n *numbers) float(f apfloat.Format, how style, edge int) apfloat.Float {
	switch how {
	case small:
		return apfloat.FromFloat64(f, float64(n.rand.IntN(25)-8)/2)
	case edges:
		return [...]apfloat.Float{
			apfloat.Zero(f, false), apfloat.Zero(f, true), apfloat.NaN(f), apfloat.Inf(f, false), apfloat.Inf(f, true),
			apfloat.Largest(f, false), apfloat.SmallestNormal(f, true), apfloat.FromFloat64(f, 1),
		}[edge]
	case mixed:
		if edge < 4 { // subnormal numbers, which a function may take for zero
			return apfloat.SmallestNormal(f, edge%2 == 1).Scale(-1)
		}
	}
	return apfloat.FromFloat64(f, float64(n.rand.Int64N(1<<53)-1<<52)).Scale(n.rand.IntN(24) - 60)
}

// numberWithin keeps to a parameter's range or nofpclass.
func (n *numbers) numberWithin(t *ir.Type, attrs *ir.AttrSet) apint.Int {
	bits := n.number(t)
	if allowed, ok := attrs.Get(ir.AttrRange); ok {
		return within(bits, allowed.Bounds[0], allowed.Bounds[1])
	}
	if t.IsFloat() && apfloat.FromBits(t.Format(), bits).Class()&apfloat.Class(attrs.Int(ir.AttrNoFPClass)) != 0 {
		return n.float(t.Format(), wild, 0).Bits()
	}
	return bits
}

// within wraps a number into a half-open range.
func within(n, low, high apint.Int) apint.Int {
	if low == high {
		return n
	}
	return low.Add(n.Sub(low).URem(high.Sub(low)))
}

// filler gives a byte of memory whose type is not known: of short strings, of small 32-bit numbers, or any.
func (n *numbers) filler(offset int) byte {
	const letters = "aabcez AZ0159,-\n"
	switch {
	case offset%32 == 31: // so that every string ends
		return 0
	case n.style == wild:
		return byte(n.rand.Uint32())
	case n.style == edges:
		return []byte{0, 1, 0x7f, 0x80, 0xff}[n.rand.IntN(5)]
	case n.serial%8 == 4 && offset%4 == 0:
		return byte(n.rand.IntN(8))
	case n.serial%8 == 4 || n.oneIn(10):
		return 0
	}
	return letters[n.rand.IntN(len(letters))]
}
