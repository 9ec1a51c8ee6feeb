package gvn

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

// This file gives values their numbers, by hashing an operation with the numbers of its operands, and
// keeps for each number the values that have it.

// number names a class of equal values. Zero is no number.
//
// Equal operands give equal results only once one has replaced the other, and has given up the promises that
// the other did not make. So whatever could keep two instructions from being merged is part of their number.
type number int32

// operation is all that an expression has besides its operands.
type operation struct {
	op          ir.Opcode
	pred        ir.Predicate
	commutative bool // in its first two operands
	t, elem     ir.ID
	detail      string // constant indices, the strides of an address, or what keeps calls apart
}

type expression struct {
	operation
	first [3]number
	rest  string
}

func (e *expression) hash() uint64 {
	return analysis.Hash(e.rest, analysis.Hash(e.detail), uint64(e.first[0])<<32|uint64(e.first[1]), uint64(e.first[2])<<16|uint64(e.op)<<8|uint64(e.pred))
}

// class is what is known of one number.
type class struct {
	operation
	operands []number  // nil unless an expression defines the class
	phi      *ir.Instr // set if a phi does
	leaders  []leader
}

// leader is a value that stands for its class in the blocks that one block dominates.
type leader struct {
	value ir.Value
	block *ir.Block
}

// numbered is an argument or a constant, with its number.
type numbered struct {
	value  ir.Value
	number number
}

type table struct {
	instrs      ir.InstrMap[number]
	others      analysis.ValueMap[numbered]
	expressions analysis.Table[expression, number]
	classes     []class

	leaderRoom  analysis.Slab[leader]
	operandRoom analysis.Slab[number]
}

func (t *table) reset(f *ir.Function) {
	t.instrs.Reset(f)
	t.others.Clear()
	t.expressions.Clear()
	t.leaderRoom.Clear()
	t.operandRoom.Clear()
	t.classes = append(slices.Grow(t.classes[:0], f.NumInstrs()), class{})
}

func (t *table) add(c class) number {
	t.classes = append(t.classes, c)
	return number(len(t.classes) - 1)
}

// known is a value's number, if it has one yet.
func (t *table) known(v ir.Value) number {
	if in := ir.AsInstr(v); in != nil {
		return t.instrs.Get(in)
	}
	if v == nil {
		return 0
	}
	return t.others.Get(v).number
}

// spell gives a+b and b+a one spelling, and likewise a<b and b>a.
func spell(o operation, operands []number) expression {
	e := expression{operation: o}
	var rest []byte
	for _, n := range operands[copy(e.first[:], operands):] {
		rest = binary.AppendUvarint(rest, uint64(n))
	}
	e.rest = string(rest)
	if o.commutative && e.first[0] > e.first[1] {
		e.first[0], e.first[1] = e.first[1], e.first[0]
		if o.op.IsCompare() {
			e.pred = e.pred.Swapped()
		}
	}
	return e
}

func (t *table) intern(o operation, operands []number) number {
	e := spell(o, operands)
	n := t.expressions.Value(t.expressions.Place(e, e.hash()))
	if *n == 0 || len(t.classes[*n].leaders) >= maxLeaders { // a leader that is not tried would not be merged
		*n = t.add(class{operation: o, operands: append(t.operandRoom.Take(len(operands))[:0], operands...)})
	}
	return *n
}

func (t *table) addLeader(n number, v ir.Value, b *ir.Block) {
	t.classes[n].leaders = t.leaderRoom.Append(t.classes[n].leaders, leader{v, b})
}

func (l leader) isErased() bool {
	in := ir.AsInstr(l.value)
	return in != nil && in.IsErased()
}

// maxLeaders is how many of a class's latest leaders are tried, besides its first.
const maxLeaders = 256

// leader finds a value with a number that is available in a block, a constant if it can; or nil.
func (p *pass) leader(n number, b *ir.Block) (best ir.Value) {
	leaders := p.table.classes[n].leaders
	for i := range min(len(leaders), maxLeaders) {
		l := leaders[(len(leaders)-i)%len(leaders)]
		if l.isErased() || !p.cfg.Tree.Dominates(l.block, b) {
			continue
		}
		if ir.IsConstant(l.value) {
			return l.value
		}
		if best == nil {
			best = l.value
		}
	}
	return best
}

// numberOf gives a value's number. It recurses only into the few instructions that the pass has
// added behind its walk.
func (p *pass) numberOf(v ir.Value) number {
	n := p.table.known(v)
	if n != 0 {
		return n
	}
	if in := ir.AsInstr(v); in != nil {
		n = p.classify(in)
		p.table.instrs.Set(in, n)
	} else {
		n = p.table.add(class{})
		p.table.others.Set(v, numbered{v, n})
	}
	return n
}

// numberOfBinary is the number of an operation on the first two operands of an instruction.
func (p *pass) numberOfBinary(o operation, in *ir.Instr) number {
	return p.table.intern(o, []number{p.numberOf(in.Operand(0)), p.numberOf(in.Operand(1))})
}

func (p *pass) classify(in *ir.Instr) number {
	switch op := in.Op(); op {
	case ir.Phi:
		return p.table.add(class{phi: in})
	case ir.Call:
		return p.classifyCall(in)
	case ir.GetElementPtr:
		return p.classifyAddress(in)
	case ir.ICmp, ir.FCmp:
		return p.numberOfComparison(in, in.Predicate())
	case ir.ExtractValue:
		if call := facts.OverflowPart(in, 0); call != nil {
			op, _, _ = fold.OverflowOp(call.Intrinsic())
			o := operation{op: op, commutative: op.IsCommutative(), t: in.Type().ID()}
			return p.numberOfBinary(o, call)
		}
	case ir.FNeg, ir.Select, ir.Freeze, ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.InsertValue:
	default:
		if !op.IsBinary() && !op.IsCast() {
			return p.table.add(class{})
		}
	}
	return p.classifyAsWritten(in)
}

func (p *pass) classifyAsWritten(in *ir.Instr) number {
	o := operation{op: in.Op(), commutative: in.Op().IsCommutative() || in.IsCommutativeCall(), t: in.Type().ID()}
	if elem := in.ElemType(); elem != nil {
		o.elem = elem.ID()
	}
	var detail []byte
	for _, index := range in.Indices() {
		detail = binary.AppendVarint(detail, int64(index))
	}
	if o.detail = string(detail); in.IsCall() {
		o.detail = edit.MergeKey(in)
	}
	operands := make([]number, 0, 4)
	for _, v := range in.Operands() {
		operands = append(operands, p.numberOf(v))
	}
	return p.table.intern(o, operands)
}

// numberOfComparison is the number that a comparison would have with some predicate.
func (p *pass) numberOfComparison(compare *ir.Instr, pred ir.Predicate) number {
	o := operation{op: compare.Op(), pred: pred, commutative: true, t: compare.Type().ID()}
	return p.numberOfBinary(o, compare)
}

// classifyAddress describes a getelementptr by its steps in bytes, whatever types spell them. Constant
// steps are joined only while they go one way, since inbounds speaks of each address in between.
func (p *pass) classifyAddress(gep *ir.Instr) number {
	if gep.ElemType().IsScalable() || gep.Type().IsVector() {
		return p.classifyAsWritten(gep)
	}
	operands := append(make([]number, 0, 4), p.numberOf(gep.Operand(0)))
	steps := make([]byte, 0, 32) // pairs of a constant distance and the stride of the index after it
	var distance int64
	for _, step := range ir.IndexSteps(gep) {
		bytes := int64(step.Offset)
		if step.Struct == nil {
			stride := int64(step.Elem.AllocSize())
			index, isConstant := ir.AsInt(step.Index)
			if !isConstant || index.SignificantBits() > 32 || stride>>30 != 0 {
				steps, distance = binary.AppendVarint(binary.AppendVarint(steps, distance), stride), 0
				operands = append(operands, p.numberOf(step.Index))
				continue
			}
			bytes = index.Int64() * stride
		}
		if bytes < 0 && distance > 0 || bytes > 0 && distance < 0 {
			return p.classifyAsWritten(gep)
		}
		distance += bytes
	}
	return p.table.intern(operation{op: gep.Op(), t: gep.Type().ID(), detail: string(binary.AppendVarint(steps, distance))}, operands)
}

func (p *pass) classifyCall(call *ir.Instr) number {
	// A coroutine may resume on another thread, and a convergent call depends on which threads reach it.
	isRepeatable := !p.f.HasAttr(ir.AttrPresplitCoroutine) && !call.HasFnAttr(ir.AttrConvergent) &&
		!call.HasBundles() && !call.Has(ir.MustTail) && !call.Type().IsToken()
	switch effects := call.Memory().Any(); {
	case !isRepeatable || effects.MayWrite():
	case !effects.MayRead():
		return p.classifyAsWritten(call)
	case p.Memory:
		earlier := p.earlierCall(call)
		if earlier != nil && p.table.known(earlier) != 0 && edit.MergeKey(earlier) == edit.MergeKey(call) {
			return p.table.known(earlier)
		}
	}
	return p.table.add(class{})
}

// maxTranslated is how many expressions are translated through phis for one question.
const maxTranslated = 32

// numberOnEdge is the number that a value of a block has at the end of a predecessor, where each phi
// is one of its entries. It looks at no more than budget expressions.
func (p *pass) numberOnEdge(n number, e edge, budget *int) number {
	c := &p.table.classes[n]
	if c.phi != nil {
		if c.phi.Block() == e.to {
			return cmp.Or(p.table.known(c.phi.IncomingFrom(e.from)), n)
		}
		return n
	}
	// What is also computed elsewhere can hardly depend on this block's phis.
	isElsewhere := func(l leader) bool { return l.block != e.to && !l.isErased() }
	if *budget--; *budget < 0 || c.operands == nil || slices.ContainsFunc(c.leaders, isElsewhere) {
		return n
	}
	operands := make([]number, 0, 4)
	for _, operand := range c.operands {
		operands = append(operands, p.numberOnEdge(operand, e, budget))
	}
	translated := spell(c.operation, operands)
	return cmp.Or(p.table.expressions.Get(translated, translated.hash()), n)
}

// leaderOnEdge finds a value at the end of an edge's source that is what v will be after the edge.
func (p *pass) leaderOnEdge(v ir.Value, e edge) ir.Value {
	budget := maxTranslated
	return p.leader(p.numberOnEdge(p.numberOf(v), e, &budget), e.from)
}
