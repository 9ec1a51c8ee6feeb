package idiom

// This file recognizes a cyclic redundancy check that is computed a bit at a time: the remainder shifts by one, and
// takes in a polynomial if the bit that falls out is set. What eight such steps add depends on eight bits alone, so
// a table can give it at once (Sarwate, "Computation of Cyclic Redundancy Checks via Table Look-Up", 1988).

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

type crcLoop struct {
	remainder  *ir.Instr // a phi
	next       *ir.Instr // the select that is its next value
	shift      ir.Opcode // LShr if the lowest bit goes first, and else Shl
	polynomial apint.Int
	data       *ir.Instr // a phi that shifts alike, and whose bit is added to the one that falls out; or nil
	counter    *ir.Instr // goes 0, 1, 2 and so on
}

// shiftedPhi is the header's phi that a value shifts by one, or nil.
func (p *pass) shiftedPhi(v ir.Value) *ir.Instr {
	shift := ir.AsInstr(v)
	if shift == nil || (shift.Op() != ir.LShr && shift.Op() != ir.Shl) || !ir.IsOne(shift.Operand(1)) {
		return nil
	}
	if phi := ir.AsOp(shift.Operand(0), ir.Phi); phi != nil && phi.Block() == p.loop.Header() {
		return phi
	}
	return nil
}

// leavingBit is the position of the bit that a shift by one drops.
func leavingBit(shift ir.Opcode, v ir.Value) int {
	if shift == ir.Shl {
		return v.Type().Bits() - 1
	}
	return 0
}

// testedBit reads a condition as a test of one bit of a value.
func testedBit(condition ir.Value) (v ir.Value, position int, holdsIfSet bool) {
	if trunc := ir.AsOp(condition, ir.Trunc); trunc != nil {
		return trunc.Operand(0), 0, true
	}
	test := ir.AsOp(condition, ir.ICmp)
	if test == nil || !test.Operand(0).Type().IsInt() {
		return nil, 0, false
	}
	x, y, p := test.Operand(0), test.Operand(1), test.Predicate()
	if (p == ir.SLT && ir.IsZero(y)) || (p == ir.SGT && ir.IsAllOnes(y)) {
		return x, x.Type().Bits() - 1, p == ir.SLT
	}
	if masked := ir.AsOp(x, ir.And); masked != nil && p.IsEquality() && ir.IsZero(y) {
		if mask, ok := ir.AsInt(masked.Operand(1)); ok && mask.IsPowerOf2() {
			return masked.Operand(0), mask.Log2(), p == ir.NE
		}
	}
	return nil, 0, false
}

// sourcesOfBit lists the values whose bits at a position add up to that of v, looking through casts and one xor.
func sourcesOfBit(v ir.Value, position int) []ir.Value {
	uncast := func(v ir.Value) ir.Value {
		cast := ir.AsInstr(v)
		if cast != nil && (cast.Op() == ir.ZExt || cast.Op() == ir.Trunc) && position < cast.Operand(0).Type().Bits() {
			return cast.Operand(0)
		}
		return v
	}
	if sum := ir.AsOp(uncast(v), ir.Xor); sum != nil {
		return []ir.Value{uncast(sum.Operand(0)), uncast(sum.Operand(1))}
	}
	return []ir.Value{uncast(v)}
}

// asCRC tries one phi as the remainder.
func (p *pass) asCRC(phi *ir.Instr) (found crcLoop, ok bool) {
	body := p.loop.Header()
	next := ir.AsOp(phi.IncomingFrom(body), ir.Select)
	if next == nil || !phi.Type().IsInt() || phi.Type().Bits() < 8 {
		return found, false
	}
	tested, position, holdsIfSet := testedBit(next.Operand(0))
	ifSet, ifClear := next.Operand(1), next.Operand(2)
	if !holdsIfSet {
		ifSet, ifClear = ifClear, ifSet
	}
	sum := ir.AsOp(ifSet, ir.Xor)
	if tested == nil || sum == nil || sum.Operand(0) != ifClear || p.shiftedPhi(ifClear) != phi {
		return found, false
	}
	found = crcLoop{remainder: phi, next: next, shift: ir.AsInstr(ifClear).Op()}
	if found.polynomial, ok = ir.AsInt(sum.Operand(1)); !ok || position != leavingBit(found.shift, phi) {
		return found, false
	}
	sources := sourcesOfBit(tested, position)
	others := slices.DeleteFunc(slices.Clone(sources), func(v ir.Value) bool { return v == phi })
	if len(others) != len(sources)-1 {
		return found, false
	}
	if len(others) == 0 {
		return found, true
	}
	found.data = ir.AsOp(others[0], ir.Phi)
	if found.data == nil || found.data.Block() != body || position != leavingBit(found.shift, found.data) {
		return found, false
	}
	step := found.data.IncomingFrom(body)
	return found, p.shiftedPhi(step) == found.data && ir.AsInstr(step).Op() == found.shift
}

// findCRC accepts a loop only if nothing but the last remainder leaves it, since it will run less often.
func (p *pass) findCRC(trips int) (found crcLoop, ok bool) {
	body := p.loop.Header()
	var counter *ir.Instr
	for phi := range body.Phis() {
		if crc, isCRC := p.asCRC(phi); isCRC {
			found, ok = crc, true
		} else if e := p.s.Of(phi); phi.Type().IsInt() && e.IsAffineIn(p.loop) && e.Start().Is(0) && e.Step().Is(1) {
			counter = phi
		}
	}
	if !ok || counter == nil || counter.Type().Bits() < bits.Len(uint(trips)) {
		return found, false
	}
	for in := range body.Instrs() {
		isHarmless := in.Op() == ir.Phi || in.IsTerminator() || (!in.MayAccessMemory() && (facts.Query{}).SafeToSpeculate(in))
		if !isHarmless || (in != found.next && p.isUsedAfter(in)) {
			return found, false
		}
	}
	found.counter = counter
	return found, trips <= cmp.Or(found.data, found.remainder).Type().Bits()
}

func (p *pass) tabulateCRC() (changed bool) {
	const mostBits = 256
	trips, f := int(scev.TripCount(p.backedges)), p.loop.Function()
	if len(p.loop.Blocks()) != 1 || trips == 0 || trips%8 != 0 || trips > mostBits {
		return false
	}
	crc, ok := p.findCRC(trips)
	if !ok || !p.loop.Header().Last().IsCondBr() {
		return false
	}
	if f.HasAttr(ir.AttrOptSize) || f.HasAttr(ir.AttrMinSize) {
		p.cx.Missed(crc.next, "%v is a CRC, but its table would make the program larger", crc.next)
		return false
	}
	p.cx.Did(crc.next, "%v is a CRC that takes a bit at a time, so a table now gives it a byte at a time", crc.next)

	body, t := p.loop.Header(), crc.remainder.Type()
	br, goesOn := body.Last(), ir.NE
	if br.Succ(0) != body {
		goesOn = ir.EQ
	}
	oldTest := br.Operand(0)
	br.SetOperand(0, edit.Before(br).Compare(goesOn, crc.counter, ir.ConstInt(crc.counter.Type(), int64(trips/8-1)), "exit.cond"))
	edit.EraseIfDead(oldTest)

	b := edit.Before(body.FirstNonPhi())
	remainder := ir.NewPhi(t, 2).Named("crc")
	remainder.InsertBefore(body.FirstNonPhi())
	remainder.AddIncoming(p.frozenStart(crc.remainder), p.loop.Preheader())
	table := edit.ConstantTable(f.Module(), ".crctable", crc.table())
	index := b.Resize(ir.ZExt, p.leavingByte(b, crc, remainder), table.Type().IndexType(), "indexer.ext")
	entry := b.Add(ir.NewGEP(t, table, index).AddFlags(ir.InBounds), "tbl.ptradd")
	var next ir.Value = b.Add(ir.NewLoad(t, entry, t.Align()), "tbl.ld")
	if t.Bits() > 8 {
		next = b.Binary(ir.Xor, 0, b.Binary(crc.shift, 0, remainder, ir.ConstInt(t, 8), "crc.shift"), next, "crc.next")
	}
	remainder.AddIncoming(next, body)

	ir.ReplaceAllUses(crc.next, next)
	for _, phi := range []*ir.Instr{crc.remainder, crc.data} {
		if phi != nil {
			step := phi.IncomingFrom(body)
			phi.ReplaceWith(ir.Poison(phi.Type()))
			edit.EraseIfDead(step)
		}
	}
	edit.EraseIfDead(crc.next)
	return true
}

// frozenStart is a phi's first value. Poison would only have spoilt the result, but it must not be an index.
func (p *pass) frozenStart(phi *ir.Instr) ir.Value {
	start := phi.IncomingFrom(p.loop.Preheader())
	if (facts.Query{Dom: p.loop.Info().DomTree()}).At(p.entry()).NotUndefOrPoison(start) {
		return start
	}
	return edit.Before(p.entry()).Add(ir.NewUnary(ir.Freeze, start), start.Name()+".fr")
}

// leavingByte gives the eight bits that fall out in the next eight steps, before any polynomial is added to them.
func (p *pass) leavingByte(b edit.Builder, crc crcLoop, remainder ir.Value) ir.Value {
	mixed := remainder
	if crc.data != nil {
		t := crc.data.Type()
		done := b.Binary(ir.Shl, 0, crc.counter, ir.ConstInt(crc.counter.Type(), 3), "iv.bits")
		data := b.Binary(crc.shift, 0, p.frozenStart(crc.data), b.Resize(ir.ZExt, done, t, "iv.indexer"), "data.indexer")
		mixed = b.Binary(ir.Xor, 0, data, b.Resize(ir.ZExt, remainder, t, "crc.indexer.cast"), "crc.data.indexer")
	}
	if width := mixed.Type().Bits(); crc.shift == ir.Shl && width > 8 {
		mixed = b.Binary(ir.LShr, 0, mixed, ir.ConstInt(mixed.Type(), int64(width-8)), "indexer.hi")
	}
	return b.Resize(ir.ZExt, mixed, mixed.Type().Context().Int(8), "indexer.lo")
}

// table holds what eight steps make of each byte, put where it falls out first.
func (crc crcLoop) table() (entries []ir.Constant) {
	t := crc.remainder.Type()
	for value := range uint64(256) {
		r := apint.New(t.Bits(), value)
		if crc.shift == ir.Shl {
			r = r.Shl(t.Bits() - 8)
		}
		for range 8 {
			fallsOut := r.Bit(leavingBit(crc.shift, crc.remainder))
			if r, _ = fold.IntBinary(crc.shift, 0, r, apint.One(t.Bits())); fallsOut {
				r = r.Xor(crc.polynomial)
			}
		}
		entries = append(entries, ir.ConstAP(t, r))
	}
	return entries
}
