// Package circuit computes on unknown integers. An operation gives no number but gates, one wire for each bit
// of its result, and a SAT solver then looks for inputs that make a wire true ("bit-blasting": Kroening and
// Strichman, Decision Procedures, chapter 6).
//
// A solver is slow to see that two multipliers agree, so the best proof is one that never reaches it. Equal
// gates are made once, and so are equal sums of products, however they were written: see sums.go.
package circuit

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/go-air/gini/logic"
	"github.com/go-air/gini/z"

	"github.com/optplay/optplay/ir/apint"
)

// Bit is a wire. Its method Not costs no gate.
type Bit = z.Lit

// The two constant wires, which are the same in every circuit.
const (
	True  Bit = 2
	False Bit = 3
)

// Word is an integer, lowest bit first. Words are shared, and never written to.
type Word []Bit

// MaxGates bounds a circuit. An exact product of two i128 takes a quarter of it.
const MaxGates = 600_000

// ErrTooLarge is what [Build] returns for a circuit past MaxGates.
var ErrTooLarge = errors.New("its circuit is too large")

// Circuit holds gates. Its methods make them, and must be called inside [Build].
type Circuit struct {
	gates    *logic.C
	sums     sums
	products []computed
	divided  []computed
	costly   map[z.Var]bool // the outputs of multipliers and dividers
}

// Build gives work a new circuit, and stops it if that grows too large.
func Build(work func(*Circuit)) (err error) {
	defer func() {
		if stop := recover(); stop == ErrTooLarge {
			err = ErrTooLarge
		} else if stop != nil {
			panic(stop)
		}
	}()
	work(&Circuit{gates: logic.NewCCap(1024), sums: newSums(), costly: map[z.Var]bool{}})
	return nil
}

func (c *Circuit) checkSize() {
	if c.gates.Len() > MaxGates {
		panic(ErrTooLarge)
	}
}

// Unknown makes an input.
func (c *Circuit) Unknown() Bit {
	c.checkSize()
	return c.gates.Lit()
}

// UnknownWord makes an input for each bit.
func (c *Circuit) UnknownWord(width int) Word {
	return wordOf(width, func(int) Bit { return c.Unknown() })
}

// And is true if all the bits are.
func (c *Circuit) And(bits ...Bit) Bit {
	c.checkSize()
	return c.gates.Ands(bits...)
}

// Or is true if any of the bits is.
func (c *Circuit) Or(bits ...Bit) Bit {
	c.checkSize()
	return c.gates.Ors(bits...)
}

// Xor is true if the bits differ.
func (c *Circuit) Xor(a, b Bit) Bit {
	// Negations move to the output, so that a^b and !a^b share their gates.
	isNegated := a.IsPos() != b.IsPos()
	a, b = a.Var().Pos(), b.Var().Pos()
	differ := c.And(c.And(a, b).Not(), c.Or(a, b))
	if isNegated {
		return differ.Not()
	}
	return differ
}

// If chooses between two bits.
func (c *Circuit) If(condition, then, otherwise Bit) Bit {
	if then == otherwise {
		return then
	}
	return c.Or(c.And(condition, then), c.And(condition.Not(), otherwise))
}

// Select chooses between two words.
func (c *Circuit) Select(condition Bit, then, otherwise Word) Word {
	return wordOf(len(then), func(i int) Bit { return c.If(condition, then[i], otherwise[i]) })
}

// Bool is a constant bit.
func Bool(value bool) Bit {
	if value {
		return True
	}
	return False
}

// Constant is the word of a number.
func Constant(n apint.Int) Word {
	return wordOf(n.Width(), func(i int) Bit { return Bool(n.Bit(i)) })
}

// Number is the word of a small number.
func Number(width, n int) Word { return Constant(apint.NewSigned(width, int64(n))) }

func wordOf(width int, bit func(i int) Bit) Word {
	w := make(Word, width)
	for i := range w {
		w[i] = bit(i)
	}
	return w
}

// AsConstant gives the number of a word that has no unknown bit.
func (w Word) AsConstant() (apint.Int, bool) {
	if slices.ContainsFunc(w, func(b Bit) bool { return b != True && b != False }) {
		return apint.Int{}, false
	}
	return w.number(func(b Bit) bool { return b == True }), true
}

func (w Word) number(isSet func(Bit) bool) apint.Int {
	bytes := make([]byte, (len(w)+7)/8)
	for i, b := range w {
		if isSet(b) {
			bytes[i/8] |= 1 << (i % 8)
		}
	}
	return apint.FromBytes(len(w), bytes)
}

// Sign is the highest bit.
func (w Word) Sign() Bit { return w[len(w)-1] }

// key is the same for words of the same wires.
func (w Word) key() string {
	key := make([]byte, 0, 4*len(w))
	for _, b := range w {
		key = binary.LittleEndian.AppendUint32(key, uint32(b))
	}
	return string(key)
}
