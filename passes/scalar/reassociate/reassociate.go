// Package reassociate reorders the operands of associative operations by rank (Briggs and Cooper,
// "Effective Partial Redundancy Elimination", 1994). Constants rank lowest, then arguments, then values
// by how late they are computed. Joining low ranks first lets constants fold, makes equal sums look
// alike, and gathers what does not change in a loop.
package reassociate

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

type pass struct {
	f  *ir.Function
	cx *passes.Context

	*room

	pending []*ir.Instr // to look at again, in order
	queued  ir.InstrSet
}

// room is the tables that keep their memory from one function to the next.
type room struct {
	blockRanks ir.BlockMap[rank] // zero for an unreachable block
	ranks      ir.InstrMap[rank]
	pairs      analysis.Table[pair, int] // how many trees hold two operands
}

func mayChange(f *ir.Function) bool {
	for in := range f.Instrs() {
		if isArithmetic(in) || edit.IsDead(in) {
			return true
		}
	}
	return false
}

func isArithmetic(in *ir.Instr) bool { return in.Op().IsBinary() || in.Op() == ir.FNeg }

// Run reassociates the expressions of a function.
func Run(f *ir.Function, cx *passes.Context) {
	if !mayChange(f) {
		return
	}
	p := &pass{f: f, cx: cx, room: analysis.Scratch[room](&cx.Cache)}
	p.blockRanks.Reset(f)
	p.ranks.Reset(f)
	p.pairs.Clear()
	blocks := f.ReversePostOrder()
	p.rankPinned(blocks)
	p.countPairs(blocks)
	for _, b := range blocks {
		for in := b.First(); in != nil; {
			if edit.IsDead(in) {
				next := in.Next()
				p.erase(in)
				in = next
			} else {
				p.optimize(in)
				in = in.Next()
			}
		}
		p.finishPending()
	}
}

func (p *pass) revisit(v ir.Value) {
	if in := ir.AsInstr(v); in != nil && p.blockRanks.Get(in.Block()) != 0 && p.queued.Add(in) {
		p.pending = append(p.pending, in)
	}
}

// finishPending first erases what is dead, whose uses would hide that a value has only one.
func (p *pass) finishPending() {
	for _, in := range slices.Backward(p.pending) {
		if !in.IsErased() {
			edit.EraseIfDead(in)
		}
	}
	// The bound is for safety: nothing proves that two rewrites cannot undo each other.
	for budget := 1000 + 100*len(p.pending); len(p.pending) > 0; budget-- {
		in := p.pending[0]
		p.pending = p.pending[1:]
		if in.IsErased() {
			continue
		}
		if p.queued.Remove(in); edit.IsDead(in) {
			p.erase(in)
		} else if budget > 0 {
			p.optimize(in)
		}
	}
}

// erase removes a dead instruction. The trees of its operands may now be larger.
func (p *pass) erase(in *ir.Instr) {
	operands := in.OperandValues()
	edit.Salvage(in)
	in.Erase()
	for _, v := range operands {
		root := ir.AsInstr(v)
		if root == nil {
			continue
		}
		for root.Op() != ir.Phi {
			user := onlyUser(root)
			if user == nil || user.Op() != root.Op() || p.blockRanks.Get(user.Block()) == 0 {
				break
			}
			root = user
		}
		if p.ranks.Get(root) != 0 {
			p.revisit(root)
		}
	}
}

func onlyUser(in *ir.Instr) *ir.Instr {
	if !in.HasOneUse() {
		return nil
	}
	return in.FirstUse().Instr()
}

func (p *pass) optimize(in *ir.Instr) {
	if !isArithmetic(in) {
		return
	}
	in = p.shiftToProduct(in)
	if in.Op().IsCommutative() {
		p.orderOperands(in)
	}
	in = p.makeConstantsPositive(in)
	// The order of boolean operations often says which test is likelier to decide.
	if !mayRegroup(in) || in.Type().Scalar().IsBool() {
		return
	}
	in = p.removeSubtraction(p.orToSum(in))
	if !in.IsAssociative() {
		return
	}
	// A tree is handled once, from its root.
	if user := onlyUser(in); user != nil {
		if user.Op() == in.Op() {
			if user.Block() == in.Block() {
				p.revisit(user)
			}
			return
		}
		if a := arithmeticOf(in); in.Op() == a.add && user.Op() == a.sub {
			return
		}
	}
	p.reassociate(in)
}

func (p *pass) orderOperands(in *ir.Instr) {
	x, y := in.Operand(0), in.Operand(1)
	if x != y && !ir.IsConstant(y) && (ir.IsConstant(x) || p.rankOf(y) < p.rankOf(x)) {
		p.cx.Did(in, "swapped the operands of %v, so that equal expressions look alike", in)
		in.SwapOperands()
	}
}

func (p *pass) reassociate(root *ir.Instr) {
	t := p.flatten(root)
	slices.SortStableFunc(t.terms, func(a, b term) int { return cmp.Compare(b.rank, a.rank) })
	if p.simplify(t); len(t.terms) == 1 {
		v := t.terms[0].value
		p.cx.Did(root, "the terms of %v combine to %v", root, v)
		ir.ReplaceAllUses(root, v)
		p.revisit(root)
		return
	}
	// An outermost factor of -1 can join the sum around it, as a subtraction.
	last, a := len(t.terms)-1, arithmeticOf(root)
	if user := onlyUser(root); user != nil && root.Op() == a.mul && user.Op() == a.add &&
		!root.Type().IsVector() && t.terms[last].value == ir.Value(number(root.Type(), -1)) {
		t.terms = slices.Insert(t.terms[:last], 0, t.terms[last])
	}
	p.favourCommonPair(t)
	if p.rebuild(t) {
		p.cx.Did(root, "regrouped %v so that constants and the values known earliest are combined first", root)
	}
}

// arithmetic names the operations of integers or of floats.
type arithmetic struct{ add, sub, mul ir.Opcode }

func arithmeticOf(v ir.Value) arithmetic {
	if isFloat(v) {
		return arithmetic{ir.FAdd, ir.FSub, ir.FMul}
	}
	return arithmetic{ir.Add, ir.Sub, ir.Mul}
}

func isFloat(v ir.Value) bool { return v.Type().Scalar().IsFloat() }

// mayRegroup reports whether an instruction is exact, or allows another rounding and sign of zero.
func mayRegroup(in *ir.Instr) bool { return !isFloat(in) || in.Has(ir.Reassoc|ir.NoSignedZeros) }

// inner returns v if it has one of the opcodes and can be an inner node of a tree: nothing else would
// notice a change to it.
func inner(v ir.Value, ops ...ir.Opcode) *ir.Instr {
	if in := ir.AsInstr(v); in != nil && in.HasOneUse() && slices.Contains(ops, in.Op()) && mayRegroup(in) {
		return in
	}
	return nil
}

// feeds reports whether an instruction's only user is an inner node with one of the opcodes.
func feeds(in *ir.Instr, ops ...ir.Opcode) bool {
	user := onlyUser(in)
	return user != nil && inner(user, ops...) != nil
}

func number(t *ir.Type, n int64) *ir.Const {
	if t.Scalar().IsFloat() {
		return ir.ConstFloat(t, apfloat.FromFloat64(t.Scalar().Format(), float64(n)))
	}
	return ir.ConstInt(t, n)
}

// emit adds an operation before an instruction, with that one's fast-math flags.
func emit(op ir.Opcode, x, y ir.Value, name string, at *ir.Instr) *ir.Instr {
	return edit.Before(at).Add(ir.NewBinary(op, x, y).AddFlags(at.Flags()&ir.FastMath), name)
}

// supersede replaces an instruction by a new one. The old one stays until the walk has left it, but
// gives up its operands now, so that they have one use again.
func (p *pass) supersede(old *ir.Instr, op ir.Opcode, x, y ir.Value) *ir.Instr {
	fresh := takeOver(old, op, x, y)
	for i := range old.NumOperands() {
		old.SetOperand(i, ir.Poison(old.Type()))
	}
	return fresh
}

// takeOver gives an instruction's name and uses to a new one.
func takeOver(old *ir.Instr, op ir.Opcode, x, y ir.Value) *ir.Instr {
	fresh := emit(op, x, y, "", old)
	fresh.TakeName(old)
	ir.ReplaceAllUses(old, fresh)
	return fresh
}
