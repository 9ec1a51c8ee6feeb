package slp

// A gather makes a vector of scalars that no one instruction computes. It shuffles in the lanes that other
// vectors already have, and inserts the rest one by one.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// isLane recognizes an extractelement of a known lane.
func isLane(v ir.Value) bool {
	in := ir.AsOp(v, ir.ExtractElement)
	if in == nil || !in.Operand(0).Type().IsFixedVector() {
		return false
	}
	lane := cost.LaneOf(in.Operand(1))
	return lane >= 0 && uint64(lane) < in.Operand(0).Type().Len()
}

// donor is a vector that has some of the lanes of a gather: one that exists, that of a node, or an earlier gather.
type donor struct {
	vector ir.Value
	node   *node
	gather *edge
}

func (d donor) length() int {
	switch {
	case d.node != nil:
		return len(d.node.lanes)
	case d.gather != nil:
		return len(d.gather.lanes)
	}
	return int(d.vector.Type().Len())
}

// laneOf returns -1 for a value that the donor lacks.
func (d donor) laneOf(v ir.Value) int {
	switch {
	case isNumber(v):
	case d.node != nil && d.node.member(v) != nil:
		return slices.Index(d.node.lanes, v)
	case d.gather != nil:
		return slices.Index(d.gather.lanes, v)
	case d.vector != nil && isLane(v) && ir.AsInstr(v).Operand(0) == d.vector:
		return cost.LaneOf(ir.AsInstr(v).Operand(1))
	}
	return -1
}

// plan is how to make one gather.
type plan struct {
	donors  []donor    // at most two, of one length
	mask    []int      // the shuffle of the donors, with -1 in the other lanes
	scalars []ir.Value // what is then put in each lane, or nil
	later   []addition // what is blended in after those
	spread  []int      // a last shuffle, which repeats lanes; nil if there is none
}

// addition is one more donor, and the shuffle that brings its lanes to their places.
type addition struct {
	donor
	mask []int
}

// shuffles gives the mask that brings the donor to the length of the gather, and the one that blends it in.
func (a addition) shuffles() (resize, blend []int) {
	resize, blend = slices.Clone(a.mask), blendOf(mapped(a.mask, func(lane int) bool { return lane >= 0 }))
	if a.length() > len(resize) {
		return resize, blend
	}
	for i, lane := range a.mask {
		if resize[i] = i; i >= a.length() {
			resize[i] = -1
		}
		if lane >= 0 {
			blend[i] = len(blend) + lane
		}
	}
	return resize, blend
}

// blendOf is the mask that takes the chosen lanes from a second vector, and the rest from a first.
func blendOf(chosen []bool) []int {
	mask := make([]int, len(chosen))
	for i, isChosen := range chosen {
		if mask[i] = i; isChosen {
			mask[i] += len(mask)
		}
	}
	return mask
}

// take has a donor give all the lanes that it can, and notes in a mask where they come from.
func (p *plan) take(d donor, mask []int, offset int) {
	for i, v := range p.scalars {
		if v != nil && d.laneOf(v) >= 0 {
			mask[i], p.scalars[i] = offset+d.laneOf(v), nil
		}
	}
}

// neededAt is the instruction before which an edge's vector must be ready.
func (t *tree) neededAt(e *edge) *ir.Instr {
	switch {
	case e.user == nil:
		return t.rootAt
	case e.user.main.Op() == ir.Phi:
		return e.user.main.IncomingBlock(e.index).Terminator()
	}
	return e.user.place()
}

// isReadyFor reports whether one gather is made before another wherever that runs.
func (t *tree) isReadyFor(earlier, later *edge) bool {
	a, b := t.neededAt(earlier), t.neededAt(later)
	switch {
	case earlier.element() != later.element():
		return false
	case earlier.user == later.user && a == b:
		return earlier.index < later.index
	case a.Block() == b.Block():
		return a.ComesBefore(b)
	}
	return t.dominators().Dominates(a.Block(), b.Block())
}

// donorsFor lists the vectors that have any of a gather's lanes.
func (t *tree) donorsFor(e *edge) (donors []donor) {
	add := func(d donor) {
		if !slices.Contains(donors, d) {
			donors = append(donors, d)
		}
	}
	for _, v := range e.lanes {
		if isLane(v) {
			add(donor{vector: ir.AsInstr(v).Operand(0)})
		}
		for _, n := range t.nodesOf(v) {
			add(donor{node: n})
		}
	}
	for _, other := range t.gathers {
		t.effort -= len(e.lanes)
		d := donor{gather: other}
		isShared := func(v ir.Value) bool { return !isLane(v) && t.nodeOf(v) == nil && d.laneOf(v) >= 0 }
		if other != e && (slices.ContainsFunc(e.lanes, isShared) || slices.Equal(other.lanes, e.lanes)) && t.isReadyFor(other, e) {
			add(d)
		}
	}
	return donors
}

func (t *tree) planFor(e *edge) plan {
	nothing := func() []int { return slices.Repeat([]int{-1}, len(e.lanes)) }
	p, candidates := plan{mask: nothing(), scalars: slices.Clone(e.lanes)}, t.donorsFor(e)
	for _, d := range candidates {
		if d.gather != nil && slices.Equal(d.gather.lanes, e.lanes) {
			return plan{donors: []donor{d}, mask: maskFor(e.lanes, e.lanes)}
		}
	}
	gift := func(d donor) int {
		return count(p.scalars, func(v ir.Value) bool { return v != nil && d.laneOf(v) >= 0 })
	}
	for len(candidates) > 0 {
		best := slices.MaxFunc(candidates, func(a, b donor) int { return gift(a) - gift(b) })
		candidates = slices.DeleteFunc(candidates, func(d donor) bool { return d == best })
		isRun := best.node != nil && best.node.user.piece == runOfLanes && gift(best) == best.length()
		hasRoom := len(p.donors) == 0 || (len(p.donors) == 1 && p.donors[0].length() == best.length())
		// A shuffle for the sake of one lane is no better than inserting that, unless it would have to be extracted.
		isWorthwhile := gift(best) > 1 || len(e.lanes) == 2 || best.gather == nil
		switch {
		case gift(best) == 0 || !isWorthwhile:
		case hasRoom && !isRun:
			p.take(best, p.mask, len(p.donors)*best.length())
			p.donors = append(p.donors, best)
		case best.node != nil:
			p.later = append(p.later, addition{best, nothing()})
			p.take(best, p.later[len(p.later)-1].mask, 0)
		}
	}
	if len(p.donors) == 0 && len(p.later) == 0 {
		p.insertEachOnce()
	}
	return p
}

// insertEachOnce leaves the repeats of a value to a shuffle.
func (p *plan) insertEachOnce() {
	lanes, unique := slices.Clone(p.scalars), distinct(p.scalars)
	if len(unique) == len(lanes) {
		return
	}
	clear(p.scalars)
	if isPowerOf2(len(unique)) {
		copy(p.scalars, unique)
	} else {
		for _, v := range unique {
			p.scalars[slices.Index(lanes, v)] = v
		}
	}
	p.spread = maskFor(lanes, p.scalars)
}

func isInserted(v ir.Value) bool { return v != nil && !isNumber(v) }

func isConstantLane(v ir.Value) bool { return v != nil && isNumber(v) && !ir.IsPoison(v) }

func (t *tree) priceGather(e *edge) (price int) {
	p, element := t.planFor(e), e.element()
	vector := vectorOf(len(e.lanes), element)
	if len(p.donors) > 0 {
		price += t.prices.ShuffleBy(p.mask, vectorOf(p.donors[0].length(), element))
		if slices.ContainsFunc(p.scalars, isConstantLane) {
			price += t.prices.ShuffleBy(blendOf(mapped(p.scalars, isConstantLane)), vector)
		}
	}
	for _, d := range p.donors {
		if d.node != nil {
			price += t.priceResize(d.node, d.length(), element)
		}
	}
	isEmpty := len(p.donors) == 0 && all(p.scalars, func(v ir.Value) bool { return v == nil })
	for i, a := range p.later {
		price += t.priceResize(a.node, a.length(), element)
		if i > 0 || !isEmpty {
			_, blend := a.shuffles()
			price += t.prices.ShuffleBy(blend, vector)
		}
	}
	if p.spread != nil && slices.Max(p.spread) == 0 {
		return t.prices.Splat(p.scalars[0], vector)
	}
	if p.spread != nil {
		price += t.prices.ShuffleBy(p.spread, vector)
	}
	return price + t.prices.InsertSome(vector, mapped(p.scalars, isInserted))
}

// shuffle adds a shufflevector, unless that would change nothing. The second vector may be nil.
func (v *vectorizer) shuffle(b edit.Builder, x, y ir.Value, mask []int) ir.Value {
	if len(mask) == int(x.Type().Len()) && cost.IsIdentity(mask) {
		return x
	}
	if y == nil {
		y = ir.Poison(x.Type())
	}
	return v.noteGathering(b.Value(ir.NewShuffle(x, y, mask), ""))
}

func (v *vectorizer) noteGathering(made ir.Value) ir.Value {
	if in := ir.AsInstr(made); in != nil {
		v.gathering = append(v.gathering, in)
	}
	return made
}

func laneIndex(t *ir.Type, lane int) ir.Value { return ir.ConstInt(t.Context().Int(32), int64(lane)) }

func (t *tree) emitDonor(b edit.Builder, d donor, element *ir.Type) ir.Value {
	switch {
	case d.node != nil:
		return resize(b, t.emitNode(d.node), d.node.isSigned, element)
	case d.gather == nil:
		return resize(b, d.vector, false, element)
	}
	if user := d.gather.user; user != nil && user.placing != amongPhis {
		for _, earlier := range user.operands[:d.gather.index] {
			t.emitEdge(earlier) // so that its operands still come in order
		}
	}
	return t.emitEdge(d.gather)
}

func (t *tree) emitGather(e *edge) ir.Value {
	p, element, at := t.planFor(e), e.element(), t.neededAt(e)
	b, vectorType := edit.Before(at), vectorOf(len(e.lanes), element)
	for _, v := range p.scalars {
		if n := t.nodeOf(v); n != nil {
			t.emitNode(n) // the scalar will be extracted from it
		}
	}
	var donated [2]ir.Value
	for i, d := range p.donors {
		donated[i] = t.emitDonor(b, d, element)
	}
	constants := slices.Repeat([]ir.Constant{ir.Poison(element)}, len(e.lanes))
	for i, v := range p.scalars {
		if isConstantLane(v) {
			constants[i] = resize(b, v, false, element).(ir.Constant)
		}
	}
	var vector ir.Value = ir.Aggregate(vectorType, constants)
	if len(p.donors) > 0 {
		shuffled := t.shuffle(b, donated[0], donated[1], p.mask)
		if slices.ContainsFunc(p.scalars, isConstantLane) {
			shuffled = t.shuffle(b, shuffled, vector, blendOf(mapped(p.scalars, isConstantLane)))
		}
		vector = shuffled
	}
	// What changes most often goes in last, so that the rest can be built outside a loop.
	for _, wantsLate := range []bool{false, true} {
		for i, v := range p.scalars {
			if isInserted(v) && t.isLate(v, at.Block()) == wantsLate {
				vector = t.noteGathering(b.Value(ir.NewInsertElement(vector, resize(b, v, false, element), laneIndex(element, i)), ""))
			}
		}
	}
	for _, a := range p.later {
		added := t.emitDonor(b, a.donor, element)
		if ir.IsPoison(vector) {
			vector = t.shuffle(b, added, nil, a.mask)
			continue
		}
		resize, blend := a.shuffles()
		vector = t.shuffle(b, vector, t.shuffle(b, added, nil, resize), blend)
	}
	if p.spread != nil {
		vector = t.shuffle(b, vector, nil, p.spread)
	}
	return vector
}

// isLate reports whether a value is computed in the loop around a block, or just before the block.
func (t *tree) isLate(v ir.Value, b *ir.Block) bool {
	in := ir.AsInstr(v)
	if in == nil {
		return false
	}
	if loop := t.cx.Cache.Loops(t.f).Of(b); t.nodeOf(v) != nil || (loop != nil && loop.Contains(in.Block())) {
		return true
	}
	for b != nil && b != in.Block() {
		b = b.SinglePred()
	}
	return b != nil
}

// tidy moves gathers out of loops where it can, and merges those that are alike.
func (v *vectorizer) tidy() {
	made := slices.DeleteFunc(v.gathering, (*ir.Instr).IsErased)
	if len(made) == 0 {
		return
	}
	loops := v.cx.Cache.Loops(v.f)
	var isMade ir.InstrSet
	for _, in := range made {
		isMade.Add(in)
		loop := loops.Of(in.Block())
		if loop != nil && loop.Preheader() != nil && all(in.OperandValues(), loop.IsInvariant) {
			in.MoveBefore(loop.Preheader().Terminator())
		}
	}
	type key struct{ first, second ir.Value }
	seen := map[key][]*ir.Instr{}
	for _, b := range slices.Backward(v.f.PostOrder()) {
		for _, in := range slices.Collect(b.Instrs()) {
			if !isMade.Has(in) {
				continue
			}
			k := key{in.Operand(0), in.Operand(1)}
			serves := func(earlier *ir.Instr) bool {
				return earlier.SameComputation(in) && loops.DomTree().AvailableAt(earlier, in)
			}
			if at := slices.IndexFunc(seen[k], serves); at >= 0 {
				in.ReplaceWith(seen[k][at])
			} else {
				seen[k] = append(seen[k], in)
			}
		}
	}
}
