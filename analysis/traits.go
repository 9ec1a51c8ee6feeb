package analysis

// Each loop of a nest asks the same questions about the same blocks. So the answers are kept for each block, until it
// changes, or the attributes of a function that it may call.

import "github.com/optplay/optplay/ir"

// Trait is something that an instruction may do.
type Trait uint8

// The traits.
const (
	MayStop        Trait = 1 << iota // control may not get past it
	HasSideEffects                   // it may write memory, throw or never finish
	MayBeSeen                        // it has another side effect than a plain store, so it counts as progress
	Stores                           // it is a store
)

func (t Trait) holdsOf(in *ir.Instr) bool {
	switch t {
	case MayStop:
		return !in.AlwaysContinues()
	case HasSideEffects:
		return in.MayHaveSideEffects()
	case MayBeSeen:
		return in.MayHaveSideEffects() && !(in.Op() == ir.Store && in.IsSimple())
	}
	return in.Op() == ir.Store
}

type blockTraits struct {
	epoch        ir.Epoch
	known, found Trait
}

// Has reports whether an instruction of the loop, or of one inside it, has a trait.
func (l *Loop) Has(t Trait) bool {
	for _, b := range l.blocks {
		if l.info.BlockHas(b, t) {
			return true
		}
	}
	return false
}

// BlockHas reports whether an instruction of a block has a trait.
func (info *LoopInfo) BlockHas(b *ir.Block, t Trait) bool {
	traits := info.traits.At(b)
	if now := max(b.Epoch(), info.tree.Function().Module().GlobalsEpoch()); traits.epoch != now {
		*traits = blockTraits{epoch: now}
	}
	if traits.known&t == 0 {
		traits.known |= t
		for in := b.First(); in != nil && traits.found&t == 0; in = in.Next() {
			if t.holdsOf(in) {
				traits.found |= t
			}
		}
	}
	return traits.found&t != 0
}
