package slp

// What cannot be one vector may still have parts that can. This file makes nodes of those, for gathers to draw on.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

func (t *tree) isScalar(v ir.Value) bool { return isInstr(v) && t.nodeOf(v) == nil }

// growPiece grows a node for some lanes of a gather, if it can.
func (t *tree) growPiece(whole *edge, lanes []ir.Value, kind pieceKind) bool {
	piece := &edge{lanes: slices.Clone(lanes), user: whole.user, index: whole.index, piece: kind}
	t.grow(piece, 0)
	if piece.source == nil {
		t.gathers = t.gathers[:len(t.gathers)-1]
	}
	return piece.source != nil
}

type pieceKind uint8

const (
	noPiece     pieceKind = iota
	runOfLanes            // it goes into its gather as it is
	sharedLoads           // its lanes may be all over the tree
)

// growRuns tries the halves of each gather, then the quarters, and so on.
func (t *tree) growRuns() {
	for _, e := range slices.Clone(t.gathers) {
		if o := operationOf(e.lanes...); o.main != nil && o.alternate == nil && o.main.Op() != ir.Load && areInOneBlock(e.lanes) {
			continue // it was turned down for what it does, not for being mixed
		}
		for size := floorPowerOf2(max(1, len(e.lanes)-1)); size >= 2; size /= 2 {
			for run := range slices.Chunk(e.lanes, size) {
				if t.isPromising(run) {
					t.growPiece(e, run, runOfLanes)
				}
			}
		}
	}
}

func (t *tree) isPromising(run []ir.Value) bool {
	o := operationOf(run...)
	if len(run) < 2 || o.main == nil || o.alternate != nil || !all(run, t.isScalar) || len(distinct(run)) < len(run) {
		return false
	}
	if o.main.Op() == ir.Load || len(run) > 2 {
		return true
	}
	rows := mapped(run, o.operandsIn)
	return o.main.Op() != ir.Phi && t.goodPairs(rows, commutes(o.main), barelyRelated) == len(rows[0])
}

// growSharedLoads loads at once what the gathers, taken together, load from neighbouring addresses.
func (t *tree) growSharedLoads() {
	var loads []*ir.Instr
	gatherOf := map[*ir.Instr]*edge{}
	for _, e := range t.gathers {
		for _, v := range e.lanes {
			if load := ir.AsOp(v, ir.Load); load != nil && gatherOf[load] == nil && t.isScalar(v) && hasVectorForm(load) && !isUniform(e.lanes) {
				loads, gatherOf[load] = append(loads, load), e
			}
		}
	}
	for _, inBlock := range groupBy(loads, (*ir.Instr).Block) {
		t.eachChain(inBlock, func(chain []*ir.Instr) {
			for size := floorPowerOf2(len(chain)); size >= 2; size /= 2 {
				for start := 0; start+size <= len(chain); start++ {
					if run := asValues(chain[start : start+size]); all(run, t.isScalar) {
						t.growPiece(gatherOf[chain[start]], run, sharedLoads)
					}
				}
			}
		})
	}
}
