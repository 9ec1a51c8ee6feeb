package vectorize

// The forms that a value takes in the vector loop, and the conversions between them. A turn has some parts,
// each a vector; its lanes are numbered through all parts. With a width of 1, a part is a scalar.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// writer writes one vector loop.
type writer struct {
	*candidate
	*frame
	width, parts int
	prefix       string    // of the names of its blocks
	entry, top   *ir.Block // vector.ph and vector.body
	block        *ir.Block // the one being written
	here         edit.Builder
	setup        setup
	index        *ir.Instr // the iteration in a turn's first lane
	done, left   ir.Value  // how many iterations are done when it ends, and how many are not

	starts map[*node]ir.Value // what the phis are when it begins
	values ir.InstrMap[*widened]
	splats map[ir.Value]ir.Value
	active []ir.Value              // the lanes that are not past the end; nil for all
	masks  ir.BlockMap[[]ir.Value] // the lanes that run a block; nil for all
	edges  map[[2]*ir.Block][]ir.Value
}

// setup is the sections of vector.ph, in their order.
type setup struct{ ends, reductions, hoisted, splats, counters edit.Builder }

// widened is what stands for an instruction of the scalar loop, in the forms that its users want.
type widened struct {
	scalar ir.Value   // the same in all lanes
	parts  []ir.Value // a vector for each part
	lanes  []ir.Value // a scalar for each lane, or for some

	base     ir.Value    // an induction in the first lane; for a pointer, its offset
	partStep ir.Value    // of an induction, as a vector
	phis     []*ir.Instr // that carry it from turn to turn
}

func (w *writer) stride() int { return w.width * w.parts }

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
	phi.AddIncoming(first, w.entry)
	if next := w.top.FirstNonPhi(); next != nil {
		phi.InsertBefore(next)
	} else {
		w.top.Append(phi)
	}
	return phi
}

func (w *writer) vectorType(t *ir.Type) *ir.Type { return lanesOf(t, w.width) }

func (w *writer) eachPart(make func(part int) ir.Value) (parts []ir.Value) {
	for part := range w.parts {
		parts = append(parts, make(part))
	}
	return parts
}

// scalarOf is the one value of something uniform.
func (w *writer) scalarOf(v ir.Value) ir.Value {
	if w.memory.IsOne(v) {
		return ir.ConstInt(v.Type(), 1)
	} else if w.nodeOf(v) == nil {
		return v
	}
	return w.of(v).scalar
}

// vectors returns all parts of a value.
func (w *writer) vectors(v ir.Value) []ir.Value {
	scalar := w.scalarOf(v)
	if scalar == nil {
		return w.of(v).parts
	}
	if w.splats[scalar] == nil {
		w.splats[scalar] = splat(w.setup.splats, scalar, w.vectorType(v.Type()))
	}
	return slices.Repeat([]ir.Value{w.splats[scalar]}, w.parts)
}

// lane returns a value in one iteration of the turn. What is not there yet is computed on the spot.
func (w *writer) lane(v ir.Value, i int) ir.Value {
	if scalar := w.scalarOf(v); scalar != nil {
		return scalar
	}
	switch n, x := w.nodeOf(v), w.of(v); {
	case x.lanes[i] != nil:
		return x.lanes[i]
	case n.role == counts:
		return w.counterLane(n, i)
	default:
		return w.extract(x.parts, i)
	}
}

// lateLanes computes, behind a lane's own branch, the scalars that an access needs and that not all lanes
// have. It returns what stands for a value there.
func (w *writer) lateLanes(a *access, lane int) func(ir.Value, int) ir.Value {
	made := map[ir.Value]ir.Value{}
	operand := func(v ir.Value, lane int) ir.Value {
		if made[v] == nil {
			made[v] = w.lane(v, lane)
		}
		return made[v]
	}
	isLate := func(n *node) bool { return n.role == widens && n.isScalar && n.lanes < allLanes }
	needed := w.inputsThrough(a.OperandValues(), isLate)
	for _, n := range w.body {
		if n.role == counts && slices.Contains(needed, n) {
			operand(n.Instr, lane)
		}
	}
	for _, n := range w.body {
		if isLate(n) && slices.Contains(needed, n) {
			made[n.Instr] = w.copyLane(n, lane, operand)
		}
	}
	return operand
}

// writeLanes makes the lanes of a scalar operation that are wanted, and packs them if a vector is wanted too.
func (w *writer) writeLanes(n *node, make func(lane int) ir.Value) {
	x := w.of(n.Instr)
	for part := range w.parts {
		first := part * w.width
		for i := first; i < first+w.width; i++ {
			if n.lanes.includes(i, w.width) {
				x.lanes[i] = make(i)
			}
		}
		if n.wantsVector {
			var packed ir.Value = ir.Poison(w.vectorType(n.Type()))
			for i := range w.width {
				packed = insert(w.here, packed, x.lanes[first+i], laneNumber(packed, i), "")
			}
			x.parts = append(x.parts, packed)
		}
	}
}

// writeParts makes the vectors of an operation, and takes out the lanes that are wanted.
func (w *writer) writeParts(n *node, make func(part int) ir.Value) {
	for part := range w.parts {
		w.addPart(n, make(part))
	}
}

func (w *writer) addPart(n *node, vector ir.Value) {
	x := w.of(n.Instr)
	first := len(x.parts) * w.width
	x.parts = append(x.parts, vector)
	for i := first; i < first+w.width; i++ {
		if n.lanes.includes(i, w.width) {
			x.lanes[i] = w.extract(x.parts, i)
		}
	}
}

func (w *writer) extract(parts []ir.Value, lane int) ir.Value {
	v := parts[lane/w.width]
	if !v.Type().IsVector() {
		return v
	}
	return w.here.Value(ir.NewExtractElement(v, laneNumber(v, lane%w.width)), "")
}

func laneNumber(vector ir.Value, i int) ir.Value {
	return ir.ConstInt(vector.Type().Context().Int(32), int64(i))
}

func insert(b edit.Builder, vector, v, lane ir.Value, name string) ir.Value {
	if !vector.Type().IsVector() {
		return v
	}
	return b.Value(ir.NewInsertElement(vector, v, lane), name)
}

func splat(b edit.Builder, v ir.Value, t *ir.Type) ir.Value {
	if !t.IsVector() {
		return v
	}
	first := insert(b, ir.Poison(t), v, ir.Zero(t.Context().Int(64)), "broadcast.splatinsert")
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
