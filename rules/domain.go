// What the checker varies, and how it puts a case into words.

package rules

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/print"
)

// dimension is one thing that varies.
type dimension struct {
	size   int
	set    func(choice int)
	sample func() // optional: better than a uniform choice
}

const unaffordable = 1 << 24

func sizeOf(dimensions []dimension) int {
	size := int64(1)
	for _, d := range dimensions {
		size = min(size*int64(d.size), unaffordable)
	}
	return int(size)
}

// everyChoice visits every combination until visit returns false, and reports whether it never did.
func everyChoice(dimensions []dimension, visit func() bool) bool {
	if len(dimensions) == 0 {
		return visit()
	}
	for choice := range dimensions[0].size {
		if dimensions[0].set(choice); !everyChoice(dimensions[1:], visit) {
			return false
		}
	}
	return true
}

func (c *checker) pick(dimensions []dimension) {
	for _, d := range dimensions {
		if d.sample != nil {
			d.sample()
		} else {
			d.set(c.random.IntN(d.size))
		}
	}
}

// useTypes lays out what varies under one typing.
func (c *checker) useTypes(types []*ir.Type) {
	copy(c.types[:], types)
	c.settings, c.inputs = nil, nil
	for _, n := range c.rewrite.pattern {
		c.numbers[n.slot] = apint.Zero(c.types[n.typ].Bits())
		switch {
		case n.kind == anyValue:
			c.inputs = append(c.inputs, c.numberDimension(n))
		case n.kind == symbol && n.value == nil:
			c.settings = append(c.settings, c.numberDimension(n))
		case n.kind == operation:
			c.settings = append(c.settings, c.flagDimension(n))
			if n.preds != 0 {
				c.settings = append(c.settings, subsetDimension(uint32(n.preds), false, func(bit uint32) {
					c.preds[n.slot] = ir.Predicate(bits.TrailingZeros32(bit))
				}))
			}
		}
	}
}

// flagDimension varies the flags that the pattern does not require, where they can matter.
func (c *checker) flagDimension(n *node) dimension {
	free := n.asked
	if free.Has(ir.FastMath) {
		free &^= inexactFlags // copied wholesale, and they would only excuse the result
	}
	if n.isExposed() {
		free |= ir.PoisonFlags | ir.NoSignedZeros
	}
	free &= n.op.allowedFlags(kindOf(c.types[n.typ])) &^ n.flags
	return subsetDimension(uint32(free), true, func(subset uint32) { c.flags[n.slot] = n.flags | ir.Flags(subset) })
}

// subsetDimension ranges over the subsets of a set of bits, or else over its members.
func subsetDimension(set uint32, subsets bool, choose func(uint32)) dimension {
	var options []uint32
	if subsets {
		options = append(options, 0)
	}
	for ; set != 0; set &= set - 1 {
		bit := set & -set
		if !subsets {
			options = append(options, bit)
			continue
		}
		for _, without := range options {
			options = append(options, without|bit)
		}
	}
	return dimension{size: len(options), set: func(k int) { choose(options[k]) }}
}

// numberDimension ranges over the numbers of a type, and for an input over poison too.
func (c *checker) numberDimension(n *node) dimension {
	t := c.types[n.typ]
	size, edges := 1<<min(t.Bits(), 24), []apint.Int(nil)
	if t.IsFloat() {
		edges = floatEdges(t.Format())
		size = len(edges)
	}
	return dimension{
		size: size + boolToInt(n.kind == anyValue),
		set: func(k int) {
			if c.states[n.slot].poison = k == size; edges != nil {
				c.numbers[n.slot] = edges[k%size]
			} else {
				c.numbers[n.slot] = apint.New(t.Bits(), uint64(k))
			}
		},
		sample: func() {
			if c.states[n.slot].poison = n.kind == anyValue && c.random.IntN(16) == 0; edges != nil {
				c.numbers[n.slot] = edges[c.random.IntN(size)]
			} else {
				c.numbers[n.slot] = c.randomNumber(n)
			}
		},
	}
}

func floatEdges(f apfloat.Format) []apint.Int {
	edges := []apint.Int{apint.One(f.Bits()), apfloat.NaN(f).Bits(), apfloat.Largest(f, false).Bits(), apfloat.Largest(f, true).Bits()}
	var ordinary []apint.Int
	for _, x := range []float64{0, math.Copysign(0, -1), 1, -1, 2, 0.5, -2.5, 3, 0.1, math.Inf(1), math.Inf(-1)} {
		ordinary = append(ordinary, apfloat.FromFloat64(f, x).Bits())
	}
	return append(ordinary, edges...)
}

// randomNumber favours the numbers that rules care about, and those close to the others in the trial.
func (c *checker) randomNumber(n *node) apint.Int {
	t := c.types[n.typ]
	if t.IsFloat() {
		edges := floatEdges(t.Format())
		return edges[c.random.IntN(len(edges))]
	}
	width := t.Bits()
	position := c.random.IntN(width)
	x := apint.New(width, c.random.Uint64())
	switch c.random.IntN(10) {
	case 0:
		x = apint.New(width, uint64(c.random.IntN(3)))
	case 1:
		x = apint.New(width, uint64(position))
	case 2:
		x = apint.New(width, uint64(position&^7))
	case 3:
		x = apint.OneBit(width, position)
	case 4:
		x = apint.LowBits(width, position).Shl(c.random.IntN(2) * c.random.IntN(width))
	case 5:
		x = apint.SignedMin(width)
	case 6, 7:
		if other := c.numbers[c.random.IntN(len(c.rewrite.pattern))]; other.Width() > 0 {
			x = other.ZExt(width)
		}
	case 8:
		x = x.LShr(position)
	}
	return [...]apint.Int{x, x, x, x, x.Not(), x.Neg(), x.Inc(), x.Dec()}[c.random.IntN(8)]
}

// counterexample words the current trial, as in "i4 %x = 7 gives poison, was 0".
func (c *checker) counterexample(got outcome) string {
	return c.caseInWords() + " gives " + spell(c.types[0], got) + ", was " + spell(c.types[0], c.allowed[0])
}

func (c *checker) caseInWords() string {
	var parts []string
	for _, n := range c.rewrite.pattern {
		t := c.types[n.typ]
		if n.predName != "" {
			parts = append(parts, n.predName+" = "+c.preds[n.slot].String())
		} else if n.preds&(n.preds-1) != 0 {
			parts = append(parts, n.op.name+" "+c.preds[n.slot].String())
		}
		switch {
		case n == c.undefined:
			parts = append(parts, print.Type(t)+" "+n.name+" = undef ("+spell(t, outcome{n: c.numbers[n.slot]})+" or "+spell(t, outcome{n: c.alternative})+")")
		case n.kind == anyValue || n.kind == symbol && n.name != "":
			parts = append(parts, print.Type(t)+" "+nameOr(n, "_")+" = "+spell(t, outcome{n: c.numbers[n.slot], poison: c.states[n.slot].poison}))
		case n.kind == operation && c.flags[n.slot] != n.flags:
			parts = append(parts, nameOr(n, n.op.name)+" with "+(c.flags[n.slot]&^n.flags).String())
		}
	}
	if len(parts) == 0 {
		return print.Type(c.types[0])
	}
	return strings.Join(parts, ", ")
}

func nameOr(n *node, fallback string) string {
	if n.name == "" {
		return fallback
	}
	return n.name
}

func spell(t *ir.Type, o outcome) string {
	switch {
	case o.traps:
		return "undefined behaviour"
	case o.poison:
		return "poison"
	case t.IsFloat():
		return strconv.FormatFloat(apfloat.FromBits(t.Format(), o.n).Float64(), 'g', -1, min(max(t.Bits(), 32), 64))
	case t.Bits() == 1:
		return strconv.FormatBool(o.n.IsOne())
	}
	return string(o.n.AppendSigned(nil))
}
