package aggressive

// This file finds the loads or stores that move neighbouring pieces of one integer to or from neighbouring bytes.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

// piece is a load or a store of some bits of a larger integer.
type piece struct {
	access *ir.Instr
	base   ir.Value
	offset int64 // in bytes, from base
	shift  int   // the lowest of its bits in the integer
	bits   int
}

// maxPieces bounds the work on one expression, or one stretch of stores.
const maxPieces = 32

func pieceOf(access *ir.Instr, t *ir.Type, shift int) (piece, bool) {
	if !access.IsSimple() || !t.IsInt() || t.Bits()%8 != 0 {
		return piece{}, false
	}
	base, offset := facts.StripOffsets(access.Address(), false)
	return piece{access, base, offset, shift, t.Bits()}, true
}

// shifted takes apart a shift by a constant. Any other value is shifted by 0.
func shifted(v ir.Value, op ir.Opcode) (x ir.Value, by int) {
	if x, n, ok := ir.WithConstant(v, op); ok && n.ActiveBits() < 16 {
		return x, int(n.Uint64())
	}
	return v, 0
}

// run is pieces that one access could replace, in order of address.
type run []piece

// runs sorts pieces, and picks out the longest runs that the target can access at once.
func (c *combiner) runs(pieces []piece) (found []run) {
	slices.SortStableFunc(pieces, func(a, b piece) int {
		return cmp.Or(cmp.Compare(a.base.ID(), b.base.ID()), cmp.Compare(a.offset, b.offset))
	})
	for len(pieces) > 1 {
		length := 1
		for n := 2; n <= len(pieces) && follows(pieces[n-2], pieces[n-1]); n++ {
			if c.costs.HoldsInRegister(run(pieces[:n]).wholeType()) {
				length = n
			}
		}
		if length > 1 {
			found = append(found, pieces[:length])
		}
		pieces = pieces[length:]
	}
	return found
}

// follows reports whether b comes straight after a, both in memory and in the target's order of bytes.
func follows(a, b piece) bool {
	if a.base != b.base || a.access.Block() != b.access.Block() || b.offset != a.offset+int64(a.bits/8) {
		return false
	}
	if a.base.Type().Context().Layout().BigEndian() {
		return a.shift == b.shift+b.bits
	}
	return b.shift == a.shift+a.bits
}

func (r run) wholeType() *ir.Type {
	last := r[len(r)-1]
	return last.base.Type().Context().Int(int(last.offset-r[0].offset)*8 + last.bits)
}

func (r run) shift() int64 { return int64(min(r[0].shift, r[len(r)-1].shift)) }

func (r run) has(in *ir.Instr) bool {
	return slices.ContainsFunc(r, func(p piece) bool { return p.access == in })
}

// ends gives the accesses that run first and last.
func (r run) ends() (first, last *ir.Instr) {
	first, last = r[0].access, r[0].access
	for _, p := range r[1:] {
		if p.access.ComesBefore(first) {
			first = p.access
		} else if last.ComesBefore(p.access) {
			last = p.access
		}
	}
	return first, last
}

// maxDistance is how many instructions may lie between the ends of a run.
const maxDistance = 64

// obstacle finds an instruction that keeps some access of a run from waiting for the last, or returns nil.
func (r run) obstacle(conflicts func(*ir.Instr, alias.Location) bool) *ir.Instr {
	first, last := r.ends()
	for in, distance := first.Next(), 0; in != last; in, distance = in.Next(), distance+1 {
		isInTheWay := func(p piece) bool { return p.access.ComesBefore(in) && conflicts(in, alias.Of(p.access)) }
		if distance == maxDistance || !r.has(in) && slices.ContainsFunc(r, isInTheWay) {
			return in
		}
	}
	return nil
}
