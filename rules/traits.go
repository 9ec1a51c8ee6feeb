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

// valueTraits says what a value is, and gives its ID. A constant that is not a plain number or null may be anything.
func valueTraits(v ir.Value) (traits, ir.ID) {
	switch v := v.(type) {
	case *ir.Instr:
		return opcodeTraits[v.Op()], v.ID()
	case *ir.Const:
		switch {
		case v.Kind() == ir.IntConst:
			n := v.Int()
			return numberTraits(n) | traitIf(n.ActiveBits() >= n.Width()-1, isLarge), v.ID()
		case v.Kind() == ir.FloatConst:
			return isConstant, v.ID()
		case v.Kind() == ir.ZeroConst && v.Type().IsPointer():
			return isConstant | isZero, v.ID()
		}
		return firstOpcode - 1, v.ID()
	case nil:
		return 0, 0
	}
	return 0, v.ID()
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

// kin holds the operands of a root, and their operands, each by a number that is the same only for the same value.
type kin struct {
	outer  [maxOperands]ir.ID
	inner  [maxOperands][maxOperands]ir.ID
	counts [maxOperands]int // of inner
}

// relate adds the traits that say which of the first n operands have something in common.
func (k *kin) relate(n int, to *[maxOperands]traits) {
	for i := 1; i < n; i++ {
		for j := range i {
			ofI, ofJ := k.inner[i][:k.counts[i]], k.inner[j][:k.counts[j]]
			both := traitIf(k.outer[i] == k.outer[j], equalsSibling)
			for _, operand := range ofI {
				both |= traitIf(slices.Contains(ofJ, operand), sharesOperand)
			}
			to[i] |= both | traitIf(slices.Contains(ofI, k.outer[j]), usesSibling)
			to[j] |= both | traitIf(slices.Contains(ofJ, k.outer[i]), usesSibling)
		}
	}
}

// findTraits describes each operand.
func (o *Operation) findTraits(has *[maxOperands]traits) {
	var k kin
	n := 0
	for ; n < maxOperands && o.Operands[n] != nil; n++ {
		v := o.Operands[n]
		has[n], k.outer[n] = valueTraits(v)
		has[n] |= traitIf(v.Type().Scalar().IsBool(), isBoolean)
		in := ir.AsInstr(v)
		if in == nil || opcodeTraits[in.Op()] == 0 {
			continue
		}
		has[n] |= flagTraits(in.Flags()) | traitIf(in.HasOneUse(), isUsedOnce)
		if in.Op().IsCompare() {
			has[n] |= predicateTraits(1 << in.Predicate())
		}
		k.counts[n] = min(in.NumOperands(), maxOperands)
		for i := range k.counts[n] {
			inner, id := valueTraits(in.Operand(i))
			has[n] |= inner << ofOperand
			k.inner[n][i] = id
		}
	}
	k.relate(n, has)
}

// predicateTraits is what all of some predicates have in common, either way round.
func predicateTraits(preds predicateSet) traits {
	const equalities = 1<<ir.EQ | 1<<ir.NE
	return traitIf(preds&^equalities == 0, testsEquality) | traitIf(preds&equalities == 0, testsOrder)
}

// needs describes each operand of the pattern's root.
func (r *rewrite) needs() (needs [maxOperands]traits) {
	var k kin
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
				k.inner[i][j] = ir.ID(inner.binder().slot)
				t |= nodeTraits(inner.binder()) << ofOperand
			}
		}
		k.outer[i], k.counts[i], needs[i] = ir.ID(n.slot), len(n.operands), t
	}
	k.relate(len(root.operands), &needs)
	return needs
}

// binder is the node that first matches the value which this one stands for.
func (n *node) binder() *node {
	if n.kind == repeated {
		return n.same
	}
	return n
}
