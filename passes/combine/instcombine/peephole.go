// The peepholes that are written in Go because no rule can say them, and the order in which they are tried.

package instcombine

import (
	"slices"
	"sync"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// peephole is one rewrite.
type peephole struct {
	name, sentence string
	on             []ir.Opcode    // the opcodes that it looks at,
	calls          []intrinsic.ID // or the intrinsics,
	onLibrary      bool           // or every call that has a libraryName
	stage          stage
	// apply returns nil if it has left the IR as it was. Otherwise it returns the instruction itself,
	// changed in place; or c.drop(); or a replacement, which may be an instruction that is in no block yet.
	apply func(c *combiner, in *ir.Instr) ir.Value
}

// stage says when a peephole is tried. Within a stage, the order is that of allPeepholes.
type stage uint8

const (
	afterRules stage = iota
	beforeRules
	lastResort
	numStages
)

func allPeepholes() []peephole {
	return slices.Concat(
		canonicalPeepholes(),
		castPeepholes(),
		widthPeepholes(),
		shiftedPeepholes(),
		demandedPeepholes(),
		casePeepholes(),
		comparePeepholes(),
		amountPeepholes(),
		overflowPeepholes(),
		indexedPeepholes(),
		tablePeepholes(),
		armPeepholes(),
		clampPeepholes(),
		selectPeepholes(),
		gepPeepholes(),
		choicePeepholes(),
		inversionPeepholes(),
		phiPeepholes(),
		controlPeepholes(),
		memoryPeepholes(),
		allocationPeepholes(),
		callPeepholes(),
		libraryPeepholes(),
		mathPeepholes(),
		atomicPeepholes(),
		pointerPeepholes(),
		aggregatePeepholes(),
		freezePeepholes(),
		junctionPeepholes(),
		algebraPeepholes(),
		permutationPeepholes(),
		vectorPeepholes(),
		insertPeepholes(),
		shufflePeepholes(),
		lanewisePeepholes(),
		bitcastPeepholes(),
		floatPeepholes(),
		classPeepholes(),
		groupingPeepholes(),
		flagPeepholes(),
	)
}

// ops lists opcodes for a peephole.
func ops(list ...ir.Opcode) []ir.Opcode { return list }

// ids lists intrinsics for a peephole.
func ids(list ...intrinsic.ID) []intrinsic.ID { return list }

// listed repeats a peephole's function, so that trying a list of them reads one stretch of memory.
type listed struct {
	apply func(c *combiner, in *ir.Instr) ir.Value
	*peephole
}

type staged [numStages][]listed

type peepholeIndex struct {
	byOpcode    [ir.NumOpcodes]staged
	ofLibrary   staged
	byIntrinsic map[intrinsic.ID]*staged
}

var peepholeTable = sync.OnceValue(func() *peepholeIndex {
	all := allPeepholes()
	index := &peepholeIndex{byIntrinsic: map[intrinsic.ID]*staged{}}
	for _, p := range all {
		for _, id := range p.calls {
			index.byIntrinsic[id] = new(staged)
		}
	}
	for _, p := range all {
		add := func(to *staged) { to[p.stage] = append(to[p.stage], listed{p.apply, &p}) }
		for _, op := range p.on {
			add(&index.byOpcode[op])
		}
		onEveryCall := slices.Contains(p.on, ir.Call)
		if onEveryCall || p.onLibrary {
			add(&index.ofLibrary)
		}
		for id, stages := range index.byIntrinsic {
			if onEveryCall || slices.Contains(p.calls, id) {
				add(stages)
			}
		}
	}
	return index
})

func (index *peepholeIndex) of(in *ir.Instr) *staged {
	if in.Op() == ir.Call && !in.Has(ir.MustTail) && in.Intrinsic() != intrinsic.None {
		if stages := index.byIntrinsic[in.Intrinsic()]; stages != nil {
			return stages
		}
	}
	if in.Op() == ir.Call && libraryName(in) != "" {
		return &index.ofLibrary
	}
	return &index.byOpcode[in.Op()]
}
