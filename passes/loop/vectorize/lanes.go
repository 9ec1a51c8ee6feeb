package vectorize

// The forms that a value takes in the vector loop, and the conversions between them. A turn has some parts,
// each a vector; its lanes are numbered through all parts. With a width of 1, a part is a scalar.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// writer writes the vector loop.
type writer struct {
	*candidate
	top, block, scalarPH *ir.Block    // top is vector.body, and block the one being written
	before, here         edit.Builder // in vector.ph, and in block
	index                *ir.Instr    // the iteration in a turn's first lane
	done                 ir.Value     // how many iterations the vector loop does

	values  ir.InstrMap[*widened]
	splats  map[ir.Value]ir.Value
	masks   ir.BlockMap[[]ir.Value] // the lanes that run a block; nil for all
	edges   map[[2]*ir.Block][]ir.Value
	cursors map[*stream]*cursor
}

// widened is what stands for an instruction of the scalar loop. It has one of the first three, and gets the
// others when they are needed.
type widened struct {
	scalar ir.Value   // the same in all lanes
	parts  []ir.Value // a vector for each part
	lanes  []ir.Value // a scalar for each lane

	start, step ir.Value    // of a phi
	partStep    ir.Value    // of an induction, as a vector
	phis        []*ir.Instr // that carry it from turn to turn
	isReached   bool        // of a store that waits for the rest of its group
}

func (w *writer) of(v ir.Value) *widened { return w.values.Get(ir.AsInstr(v)) }

func (w *writer) newBlock(name string) *ir.Block { return w.loop.Function().NewBlock(name, w.scalarPH) }

func (w *writer) enter(b *ir.Block) {
	loc := w.here.Loc
	w.block, w.here = b, edit.AtEnd(b)
	w.here.Loc = loc
}

// carry adds a phi to the vector loop, with only its first value so far.
func (w *writer) carry(first ir.Value, name string) *ir.Instr {
	phi := ir.NewPhi(first.Type(), 2).Named(name)
	phi.AddIncoming(first, w.top.Prev())
	if next := w.top.FirstNonPhi(); next != nil {
		phi.InsertBefore(next)
	} else {
		w.top.Append(phi)
	}
	return phi
}

func (w *writer) vectorType(t *ir.Type) *ir.Type {
	if w.width == 1 {
		return t
	}
	return ir.VectorOf(w.width, t, false)
}

func (w *writer) eachPart(make func(part int) ir.Value) (parts []ir.Value) {
	for part := range w.parts {
		parts = append(parts, make(part))
	}
	return parts
}

// scalarOf is the one value of something uniform.
func (w *writer) scalarOf(v ir.Value) ir.Value {
	if w.nodeOf(v) == nil {
		return v
	}
	return w.of(v).scalar
}

// vectors returns all parts of a value.
func (w *writer) vectors(v ir.Value) []ir.Value {
	t := w.vectorType(v.Type())
	if w.nodeOf(v) == nil {
		if w.splats[v] == nil {
			w.splats[v] = splat(w.before, v, t)
		}
		return slices.Repeat([]ir.Value{w.splats[v]}, w.parts)
	}
	x := w.of(v)
	if x.parts == nil && x.scalar != nil {
		x.parts = slices.Repeat([]ir.Value{splat(w.here, x.scalar, t)}, w.parts)
	} else if x.parts == nil {
		x.parts = w.eachPart(func(part int) ir.Value {
			var packed ir.Value = ir.Poison(t)
			for i := range w.width {
				packed = insert(w.here, packed, x.lanes[part*w.width+i], i, "")
			}
			return packed
		})
	}
	return x.parts
}

// lane returns a value in one iteration of the turn.
func (w *writer) lane(v ir.Value, i int) ir.Value {
	if scalar := w.scalarOf(v); scalar != nil {
		return scalar
	}
	x := w.of(v)
	if x.lanes == nil {
		x.lanes = make([]ir.Value, w.stride())
	}
	if x.lanes[i] == nil {
		x.lanes[i] = w.extract(x.parts, i)
	}
	return x.lanes[i]
}

func (w *writer) extract(parts []ir.Value, lane int) ir.Value {
	v := parts[lane/w.width]
	if w.width == 1 {
		return v
	}
	return w.here.Value(ir.NewExtractElement(v, laneNumber(v, lane%w.width)), "")
}

func laneNumber(vector ir.Value, i int) ir.Value {
	return ir.ConstInt(vector.Type().Context().Int(64), int64(i))
}

func insert(b edit.Builder, vector, v ir.Value, lane int, name string) ir.Value {
	if !vector.Type().IsVector() {
		return v
	}
	return b.Value(ir.NewInsertElement(vector, v, laneNumber(vector, lane)), name)
}

func splat(b edit.Builder, v ir.Value, t *ir.Type) ir.Value {
	if !t.IsVector() {
		return v
	}
	first := insert(b, ir.Poison(t), v, 0, "broadcast.splatinsert")
	return shuffle(b, first, nil, int(t.Len()), "broadcast.splat", func(int) int { return 0 })
}

// shuffle makes a vector of n lanes, each from the lane of x and y that source names. y may be nil.
func shuffle(b edit.Builder, x, y ir.Value, n int, name string, source func(lane int) int) ir.Value {
	mask := make([]int, n)
	isSame := n == int(x.Type().Len())
	for i := range mask {
		mask[i] = source(i)
		isSame = isSame && mask[i] == i
	}
	if isSame {
		return x
	} else if y == nil {
		y = ir.Poison(x.Type())
	}
	return b.Value(ir.NewShuffle(x, y, mask), name)
}
