// Passing over what has been settled. A pipeline runs instcombine about eight times on a function, and most of it stays
// as it is in between. So an instruction at which no rewrite fitted is visited again only if the code around it differs.
// A difference that the digest leaves out can cost a rewrite, but never make a wrong one.

package instcombine

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// settled holds the digest that each instruction had when a visit last left it as it was.
type settled = ir.InstrMap[facts.Digest]

type settledByFunction map[*ir.Function]*settled

func settledIn(f *ir.Function, cache *analysis.Cache) *settled {
	all := analysis.Scratch[settledByFunction](cache)
	if *all == nil {
		*all = settledByFunction{}
	}
	if (*all)[f] == nil {
		(*all)[f] = new(settled)
	}
	return (*all)[f]
}

// visitUnlessSettled is visit, unless that would find nothing again.
func (c *combiner) visitUnlessSettled(in *ir.Instr) {
	if !dependsOnValuesAlone(in) {
		c.visit(in)
		return
	}
	digest, before := c.digestAround(in), c.f.Epoch()
	if c.settled.Get(in) == digest {
		return
	}
	c.visit(in)
	if c.f.Epoch() == before {
		c.settled.Set(in, digest)
	}
}

// dependsOnValuesAlone is false of an instruction whose rewrites look at memory, at edges or at the code nearby.
func dependsOnValuesAlone(in *ir.Instr) bool {
	switch op := in.Op(); op {
	case ir.ICmp:
		return !in.Operand(0).Type().IsPointer() // any access through a pointer may tell that it is not null
	case ir.FCmp, ir.Select, ir.GetElementPtr:
		return true
	case ir.Call:
		isPure := in.Intrinsic() != intrinsic.None && !in.MayReadMemory() && !in.MayHaveSideEffects()
		return isPure && !in.Operand(0).Type().IsPointer()
	default:
		return op.IsBinary() || op.IsCast()
	}
}

const maxDigested = 4 // users of an instruction, and entries of a phi

// digestedPlace saves hashing a block's place again for each of its instructions.
type digestedPlace struct {
	block  *ir.Block
	epoch  ir.Epoch
	digest facts.Digest
}

// digestAround hashes what the rewrites of an instruction look at: its place, its operands and its users.
func (c *combiner) digestAround(in *ir.Instr) facts.Digest {
	q := c.q.At(in)
	if p := &c.lastPlace; p.block != in.Block() || p.epoch != c.f.Epoch() {
		*p = digestedPlace{in.Block(), c.f.Epoch(), q.PlaceDigest()}
	}
	d := c.lastPlace.digest.With(uint64(q.Digest(in)))
	for i := range in.NumOperands() {
		if def := ir.AsInstr(in.Operand(i)); def != nil {
			d = c.withPlaceOf(def, d)
		}
	}
	for u, n := in.FirstUse(), 0; u != nil && n < maxDigested; u, n = u.Next(), n+1 {
		if user := u.Instr(); user.Op() == ir.Select || user.Op() == ir.Or {
			d += facts.Digest(0).WithOutline(user, 1) // a sum, since the order of uses seldom matters
		} else {
			d += facts.Digest(0).With(uint64(user.Op()))
		}
	}
	return d
}

// withPlaceOf adds what decides whether a user of an instruction can move to the edges of a phi.
func (c *combiner) withPlaceOf(def *ir.Instr, d facts.Digest) facts.Digest {
	entries := def.IncomingBlocks()
	for _, from := range entries[:min(len(entries), maxDigested)] {
		if from.NumSuccs() == 1 && !c.isBackEdge(from, def.Block()) {
			d = d.With(uint64(from.ID()))
		}
	}
	return d.With(uint64(def.Block().ID()))
}
