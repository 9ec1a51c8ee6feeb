// Traits summarize the top of a pattern, and of an operation, so that one test of bits turns away most
// rewrites that cannot match. An operation has every trait that a pattern which matches it needs.

package rules

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// traits is a set of things that are true of one operand of the root.
type traits uint64

// What a value is. The bits from firstOpcode up each stand for some opcodes.
const (
	isConstant traits = 1 << iota
	isUndefined
	isZero
	isOne
	isAllOnes
	isLarge // as unsigned numbers, SMAX and SMIN are
	firstOpcode

	// The same bits, shifted by so many, say what some operand of the value is.
	ofOperand = 27
)

const (
	isBoolean traits = 1 << (2*ofOperand + iota)
	isUsedOnce
	hasNUW
	hasNSW
	isExact
	equalsSibling // it is another operand of the root too
	usesSibling   // one of its operands is
	sharesOperand // with another operand of the root
	testsEquality // it is an icmp eq or ne
	testsOrder    // or any other comparison
)

// opcodeTraits is zero for an opcode that no rule can name.
var opcodeTraits = func() (all [ir.NumOpcodes]traits) {
	common := [...]ir.Opcode{
		ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor,
		ir.Trunc, ir.ZExt, ir.SExt, ir.ICmp, ir.FCmp, ir.Select, ir.Call,
	}
	for _, o := range instructionOperators() {
		all[o.opcode] = firstOpcode << len(common)
	}
	for i, op := range common {
		all[op] = firstOpcode << i
	}
	return all
}()

func traitIf(holds bool, t traits) traits {
	if holds {
		return t
	}
	return 0
}

func numberTraits(n apint.Int) traits {
	return isConstant | traitIf(n.IsZero(), isZero) | traitIf(n.IsOne(), isOne) | traitIf(n.IsAllOnes(), isAllOnes)
}

func flagTraits(flags ir.Flags) traits {
	return traitIf(flags.Has(ir.NUW), hasNUW) | traitIf(flags.Has(ir.NSW), hasNSW) | traitIf(flags.Has(ir.Exact), isExact)
}

// valueTraits says what a value is. A constant that is not a plain integer may be anything.
func valueTraits(v ir.Value) traits {
	switch v := v.(type) {
	case *ir.Instr:
		return opcodeTraits[v.Op()]
	case *ir.Const:
		if v.Kind() == ir.IntConst {
			n := v.Int()
			return numberTraits(n) | traitIf(n.ActiveBits() >= n.Width()-1, isLarge)
		}
		return firstOpcode - 1
	}
	return 0
}

// nodeTraits says what a value must be to match a node.
func nodeTraits(n *node) traits {
	switch n.kind {
	case anyValue:
		return 0
	case operation:
		return opcodeTraits[n.op.opcode]
	case poison, undef:
		return isUndefined
	case computed:
		if n.value.kind == literal {
			return numberTraits(n.value.bits)
		}
	case symbol:
		if e := n.value; e != nil && (e.fn == functions()["SMIN"] || e.fn == functions()["SMAX"]) {
			return isConstant | isLarge
		}
	}
	return isConstant
}

// kin holds the operands of a root, and their operands: values, or the nodes that bind them.
type kin[T comparable] struct {
	traits [maxOperands]traits
	outer  [maxOperands]T
	inner  [maxOperands][maxOperands]T
	counts [maxOperands]int // of inner
}

// relate adds the traits that say which of the first n operands have something in common.
func (k *kin[T]) relate(n int) [maxOperands]traits {
	for i := 1; i < n; i++ {
		for j := range i {
			ofI, ofJ := k.inner[i][:k.counts[i]], k.inner[j][:k.counts[j]]
			both := traitIf(k.outer[i] == k.outer[j], equalsSibling)
			for _, operand := range ofI {
				both |= traitIf(slices.Contains(ofJ, operand), sharesOperand)
			}
			k.traits[i] |= both | traitIf(slices.Contains(ofI, k.outer[j]), usesSibling)
			k.traits[j] |= both | traitIf(slices.Contains(ofJ, k.outer[i]), usesSibling)
		}
	}
	return k.traits
}

// traits describes each operand.
func (o *Operation) traits() [maxOperands]traits {
	k, n := kin[ir.Value]{outer: o.Operands}, 0
	for ; n < maxOperands && o.Operands[n] != nil; n++ {
		v := o.Operands[n]
		t := valueTraits(v) | traitIf(v.Type().Scalar().IsBool(), isBoolean)
		if in := ir.AsInstr(v); in != nil && opcodeTraits[in.Op()] != 0 {
			t |= flagTraits(in.Flags()) | traitIf(in.HasOneUse(), isUsedOnce)
			if in.Op().IsCompare() {
				t |= predicateTraits(1 << in.Predicate())
			}
			k.counts[n] = min(in.NumOperands(), maxOperands)
			for i := range k.counts[n] {
				k.inner[n][i] = in.Operand(i)
				t |= valueTraits(in.Operand(i)) << ofOperand
			}
		}
		k.traits[n] = t
	}
	return k.relate(n)
}

// predicateTraits is what all of some predicates have in common, either way round.
func predicateTraits(preds predicateSet) traits {
	const equalities = 1<<ir.EQ | 1<<ir.NE
	return traitIf(preds&^equalities == 0, testsEquality) | traitIf(preds&equalities == 0, testsOrder)
}

// needs describes each operand of the pattern's root.
func (r *rewrite) needs() [maxOperands]traits {
	var k kin[*node]
	root := r.pattern[0]
	for i, operand := range root.operands {
		n := operand.binder()
		t := nodeTraits(n) | traitIf(r.types[n.typ].scalar == scalar{ir.IntType, 1}, isBoolean)
		if n.kind == operation {
			t |= flagTraits(n.flags) | traitIf(n.once, isUsedOnce)
			if n.preds != 0 {
				t |= predicateTraits(n.preds)
			}
			for j, inner := range n.operands {
				k.inner[i][j] = inner.binder()
				t |= nodeTraits(inner.binder()) << ofOperand
			}
		}
		k.outer[i], k.counts[i], k.traits[i] = n, len(n.operands), t
	}
	return k.relate(len(root.operands))
}

// binder is the node that first matches the value which this one stands for.
func (n *node) binder() *node {
	if n.kind == repeated {
		return n.same
	}
	return n
}
