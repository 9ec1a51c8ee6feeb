// What a value may be in a block: from its operands if it is computed there, and else from the
// edges that lead there.

package ranges

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// compute works on the goal at a place in the stack.
func (a *Analysis) compute(top int) Set {
	v, b := a.stack[top].value, a.stack[top].block
	switch in := ir.AsInstr(v); {
	case in == nil && b.IsEntry() && !v.Type().IsPointer(): // LLVM's does not follow a nonnull argument either
		return Declared(v)
	case in == nil || in.Block() != b:
		if b.IsEntry() {
			return Anything()
		}
		edge := 0
		for from := range b.Preds() {
			// On an edge from the block itself, the value is as it was when the block was first entered.
			if from != b && edge >= a.stack[top].edges && !a.join(top, edge, v, from) {
				break
			}
			edge++
		}
		return a.stack[top].joined
	case in.Op() == ir.Phi:
		for edge := a.stack[top].edges; edge < in.NumOperands(); edge++ {
			if !a.join(top, edge, in.Operand(edge), in.IncomingBlock(edge)) {
				break
			}
		}
		return a.stack[top].joined
	case in.Op() == ir.Select:
		return a.ofSelect(in)
	case in.Type().IsPointer() && (facts.Query{}).IsNonZero(in):
		return Except(ir.Zero(in.Type()))
	case in.Type().Scalar().IsInt():
		return a.ofInteger(in).Intersect(Declared(in))
	}
	return Anything()
}

// join adds to a goal what a value may be on one of the edges into its block, and reports whether to go on to the next.
func (a *Analysis) join(top, edge int, v ir.Value, from *ir.Block) bool {
	set := a.onEdge(v, from, a.stack[top].block)
	if a.blocked {
		return false
	}
	g := &a.stack[top]
	if !g.joined.IsEmpty() {
		set = g.joined.Union(set)
	}
	g.edges, g.joined = edge+1, set
	return !set.IsAnything()
}

// operand returns what one of an instruction's operands may be there.
func (a *Analysis) operand(in *ir.Instr, i int) Set { return a.inBlock(in.Operand(i), in.Block(), in) }

func (a *Analysis) rangeAt(v ir.Value, at *ir.Instr) apint.Range {
	return a.inBlock(v, at.Block(), at).Range(v.Type().Bits())
}

func (a *Analysis) ofInteger(in *ir.Instr) Set {
	arg := func(i int) apint.Range { return a.rangeAt(in.Operand(i), in) }
	switch op := in.Op(); {
	case op == ir.Trunc, op == ir.ZExt, op == ir.SExt:
		return Within(facts.CastRange(op, in.Flags(), arg(0), in.Type().Bits()))
	case op.IsBinary():
		return a.ofBinary(op, in.Flags(), in.Operand(0), in.Operand(1), in)
	case op == ir.InsertElement:
		if c := ir.AsConst(in.Operand(1)); c == nil || !c.MentionsGlobal() {
			return Within(arg(1).Union(a.lanesOf(in)))
		}
	case op == ir.ExtractValue:
		if call := facts.OverflowPart(in, 0); call != nil {
			op, _, _ := fold.OverflowOp(call.Intrinsic())
			return a.ofBinary(op, 0, call.Operand(0), call.Operand(1), in)
		}
		if insert := ir.AsOp(in.Operand(0), ir.InsertValue); insert != nil {
			return a.ofMember(in, insert)
		}
	case op == ir.Call:
		if r, ok := facts.IntrinsicRange(in.Intrinsic(), arg); ok {
			return Within(r)
		}
	}
	return Anything()
}

// lanesOf is the range of the vector that an insertelement starts from.
func (a *Analysis) lanesOf(insert *ir.Instr) apint.Range {
	if ir.IsPoison(insert.Operand(0)) {
		return apint.EmptyRange(insert.Type().Bits())
	}
	return a.rangeAt(insert.Operand(0), insert)
}

// ofMember follows an extractvalue to the insertvalue that put the member there.
func (a *Analysis) ofMember(extract, insert *ir.Instr) Set {
	for n := 0; insert != nil && n < maxDepth && len(insert.Indices()) == 1 && len(extract.Indices()) == 1; n++ {
		if insert.Indices()[0] == extract.Indices()[0] {
			return a.inBlock(insert.Operand(1), extract.Block(), extract)
		}
		insert = ir.AsOp(insert.Operand(0), ir.InsertValue)
	}
	return Anything()
}

func (a *Analysis) ofBinary(op ir.Opcode, flags ir.Flags, x, y ir.Value, at *ir.Instr) Set {
	operands := [2]ir.Value{x, y}
	bounds := [2]apint.Range{a.rangeAt(x, at), a.rangeAt(y, at)}
	// A select of two constants is taken arm by arm, since its condition may also bound the other operand.
	for i, v := range operands {
		sel := ir.AsOp(v, ir.Select)
		if sel == nil || ir.AsConst(sel.Operand(1)) == nil || ir.AsConst(sel.Operand(2)) == nil || !(facts.Query{}).NotUndef(sel.Operand(0)) {
			continue
		}
		result := apint.EmptyRange(v.Type().Bits())
		for arm := 1; arm <= 2; arm++ {
			chosen := bounds
			chosen[i] = facts.ConstantRange(ir.AsConst(sel.Operand(arm)))
			chosen[1-i] = bounds[1-i].Intersect(conditions{value: operands[1-i]}.given(sel.Operand(0), arm == 1).Range(result.Width()))
			result = result.Union(facts.BinaryRange(op, flags, chosen[0], chosen[1]))
		}
		return Within(result)
	}
	return Within(facts.BinaryRange(op, flags, bounds[0], bounds[1]))
}

func (a *Analysis) ofSelect(sel *ir.Instr) Set {
	x, y := a.operand(sel, 1), a.operand(sel, 2)
	if pattern := facts.MatchSelect(sel); pattern.ID != intrinsic.None && (x.IsRange() || y.IsRange()) {
		if pattern.X != sel.Operand(1) {
			x, y = y, x
		}
		width := sel.Type().Bits()
		args := [...]apint.Range{x.Range(width), y.Range(width)}
		r := args[0].Abs(false)
		if pattern.ID != intrinsic.Abs {
			r, _ = facts.IntrinsicRange(pattern.ID, func(i int) apint.Range { return args[i] })
		} else if pattern.Negated {
			r = r.Neg()
		}
		return Within(r).OrUndefIf(x.MayBeUndef() || y.MayBeUndef())
	}
	// An undef condition could choose an arm whatever it was computed from.
	if cond := sel.Operand(0); (facts.Query{}).NotUndef(cond) {
		x = x.Intersect(conditions{value: sel.Operand(1)}.given(cond, true))
		y = y.Intersect(conditions{value: sel.Operand(2)}.given(cond, false))
	}
	return x.Union(y)
}

// summary is what a block's instructions state about values.
type summary struct {
	block               *ir.Block
	readAt, forgottenAt uint32
	assumes             []*ir.Instr
	hasNonNull          bool // whether its proofs are in Analysis.nonNull

	tester   *ir.Block
	tested   mentions // by the terminator
	testedAt ir.Epoch
}

// proof is an instruction that would be undefined behaviour if some pointer were null.
type proof struct {
	instr  *ir.Instr
	readAt uint32 // of the summary that it belongs to
}

// summaryOf reads a block only once, so its users check that the instructions that it names are
// still there.
func (a *Analysis) summaryOf(b *ir.Block) *summary {
	s := a.summaries.At(b)
	if s.block == b && s.readAt >= max(a.resetAt, s.forgottenAt) {
		return s
	}
	s.block, s.readAt, s.assumes, s.hasNonNull = b, a.clock, nil, false
	for in := b.First(); in != nil && a.hasAssumes; in = in.Next() {
		if id := in.Intrinsic(); id == intrinsic.Assume || id == intrinsic.ExperimentalGuard {
			s.assumes = append(s.assumes, in)
		}
	}
	return s
}

// findNonNull finds the pointers that cannot be null if a block is left, and why.
func (a *Analysis) findNonNull(s *summary) {
	s.hasNonNull = true
	for in := range s.block.Instrs() {
		if in.Op() != ir.Load && in.Op() != ir.Store && !in.IsCall() {
			continue
		}
		for i, p := range in.Operands() {
			if facts.RejectsNull(in, i) || (p.Type().IsPointer() && isCopiedThrough(in, i)) {
				if first := a.nonNull.At(withoutOffsets(p).ID(), s.block.ID()); first.readAt != s.readAt {
					*first = proof{in, s.readAt}
				}
			}
		}
	}
}

// isCopiedThrough reports whether a memcpy, memmove or memset is sure to access memory through an operand.
func isCopiedThrough(in *ir.Instr, operand int) bool {
	if !in.IsMemIntrinsic() || operand > 1 || in.IsVolatile() || in.Function().NullIsValid(in.Operand(operand).Type().AddrSpace()) {
		return false
	}
	length, ok := ir.AsInt(in.Operand(2))
	return ok && !length.IsZero()
}

// withoutOffsets takes inbounds offsets off a pointer, which leaves it null exactly if it was.
func withoutOffsets(p ir.Value) ir.Value {
	for range maxDepth {
		gep := ir.AsOp(p, ir.GetElementPtr)
		if gep == nil || !gep.Has(ir.InBounds) || gep.Function().NullIsValid(p.Type().AddrSpace()) {
			break
		}
		p = gep.Operand(0)
	}
	return p
}

// narrowAt adds what the instructions of a block state about a value at one of them.
func (a *Analysis) narrowAt(v ir.Value, set *Set, at *ir.Instr) {
	s := a.summaryOf(at.Block())
	for _, assume := range s.assumes[:min(len(s.assumes), maxAssumes)] {
		if assume.Block() != at.Block() {
			continue
		}
		stated := conditions{value: v}.given(assume.Operand(0), true)
		if stated.IsAnything() && v.Type().IsPointer() && assumesNonNull(assume, v) {
			stated = Except(ir.Zero(v.Type()))
		}
		if !stated.IsAnything() && (assume.ComesBefore(at) || assume.Intrinsic() == intrinsic.Assume && (facts.Query{Instr: at}).AssumeHolds(assume)) {
			*set = set.Intersect(stated)
		}
	}
}

// isUsedAsNonNull reports whether it would be undefined behaviour to get through a block with a null p.
func (a *Analysis) isUsedAsNonNull(p ir.Value, b *ir.Block) bool {
	s := a.summaryOf(b)
	if !s.hasNonNull {
		a.findNonNull(s)
	}
	found := a.nonNull.Get(withoutOffsets(p).ID(), b.ID())
	return found.readAt == s.readAt && found.instr.Block() == b
}

func assumesNonNull(assume *ir.Instr, p ir.Value) bool {
	for _, bundle := range assume.Bundles() {
		if bundle.Tag == "nonnull" && len(bundle.Operands) == 1 && bundle.Operands[0] == p {
			return true
		}
	}
	return false
}
