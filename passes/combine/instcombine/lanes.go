// Simplifies a vector for the lanes that its users read. The others may become poison.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

const (
	maxLaneDepth = 10
	maxLanes     = 256
)

// laneCount is the number of lanes of a fixed vector that is short enough to follow lane by lane, or 0.
func laneCount(v ir.Value) int {
	if t := v.Type(); t.IsFixedVector() && t.Len() <= maxLanes {
		return int(t.Len())
	}
	return 0
}

// lanesOf lists the lanes of a constant vector, or is nil.
func lanesOf(v ir.Value) []ir.Constant {
	if !isImmediate(v) || laneCount(v) == 0 {
		return nil
	}
	lanes := make([]ir.Constant, laneCount(v))
	for i := range lanes {
		lanes[i] = ir.AsConst(v).Element(i)
	}
	return lanes
}

func vectorOf(lanes []ir.Constant) *ir.Const {
	return ir.Aggregate(ir.VectorOf(len(lanes), lanes[0].Type(), false), lanes)
}

func (c *combiner) unreadLanes(in *ir.Instr) ir.Value {
	if laneCount(in) == 0 {
		return nil
	}
	v, _ := c.demandLanesOf(in, apint.AllOnes(laneCount(in)), 0)
	return v
}

// unextractedLanes simplifies the source of an extractelement for what all its users read.
func (c *combiner) unextractedLanes(extract *ir.Instr) ir.Value {
	source := ir.AsInstr(extract.Operand(0))
	if source == nil || laneCount(source) < 2 {
		return nil
	}
	read, users := apint.Zero(laneCount(source)), 0
	for u := range source.Uses() {
		user := u.Instr()
		if users++; users > maxLanes {
			return nil
		}
		if user.Op() == ir.ShuffleVector && laneCount(user) > 0 {
			read = read.Or(lanesShuffled(user, apint.AllOnes(laneCount(user)))[u.Index()])
		} else if user.Op() != ir.ExtractElement {
			return nil
		} else if lane, ok := laneOf(user); ok {
			read = read.SetBit(lane)
		} else {
			return nil
		}
	}
	if read.IsAllOnes() {
		return nil
	}
	v, _ := c.demandLanesOf(source, read, 0)
	if v == nil {
		return nil
	}
	if v != ir.Value(source) {
		c.replaceUses(source, v)
	}
	c.work.postpone(source)
	return extract
}

// lanesShuffled gives the lanes of each operand that end up in the wanted lanes of a shuffle.
func lanesShuffled(shuffle *ir.Instr, wanted apint.Int) [2]apint.Int {
	n := laneCount(shuffle.Operand(0))
	read := [2]apint.Int{apint.Zero(n), apint.Zero(n)}
	for i, from := range shuffle.Indices() {
		if from >= 0 && wanted.Bit(i) {
			read[from/n] = read[from/n].SetBit(from % n)
		}
	}
	return read
}

// demandLanes returns a value that is as good in the wanted lanes, or nil, and the lanes that are poison.
// An instruction that it changes in place is returned too.
func (c *combiner) demandLanes(v ir.Value, wanted apint.Int, depth int) (better ir.Value, poison apint.Int) {
	poison = apint.Zero(wanted.Width())
	switch in := ir.AsInstr(v); {
	case ir.IsPoison(v):
		return nil, poison.Not()
	case wanted.IsZero():
		return ir.Poison(v.Type()), poison.Not()
	case in != nil && in.HasOneUse() && depth < maxLaneDepth:
		return c.demandLanesOf(in, wanted, depth)
	}
	lanes := lanesOf(v)
	if lanes == nil || wanted.IsAllOnes() {
		return nil, poison
	}
	for i, lane := range lanes {
		if !wanted.Bit(i) || ir.IsPoison(lane) {
			lanes[i], poison = ir.Poison(lane.Type()), poison.SetBit(i)
		}
	}
	if k := vectorOf(lanes); ir.Value(k) != v {
		return k, poison
	}
	return nil, poison
}

// laneDemand asks an instruction for some of its lanes.
type laneDemand struct {
	c       *combiner
	in      *ir.Instr
	wanted  apint.Int
	depth   int
	changed bool
}

// operand simplifies an operand for some lanes, and returns those that are poison.
func (d *laneDemand) operand(i int, wanted apint.Int) apint.Int {
	better, poison := d.c.demandLanes(d.in.Operand(i), wanted, d.depth+1)
	if better != nil {
		d.c.setOperand(d.in, i, better)
		d.changed = true
	}
	return poison
}

func (c *combiner) demandLanesOf(in *ir.Instr, wanted apint.Int, depth int) (better ir.Value, poison apint.Int) {
	d := &laneDemand{c: c, in: in, wanted: wanted, depth: depth}
	poison = apint.Zero(wanted.Width())
	switch op := in.Op(); {
	case op == ir.InsertElement:
		better, poison = d.insert()
	case op == ir.ShuffleVector && laneCount(in.Operand(0)) > 0:
		better, poison = d.shuffle()
	case op == ir.Select:
		poison = d.selection()
	case op == ir.BitCast:
		d.bitcast()
	case op == ir.FPTrunc || op == ir.FPExt:
		poison = d.operand(0, wanted)
	case op.IsBinary() && !op.IsIntDivRem() && !op.IsShift():
		poison = d.operand(0, wanted).And(d.operand(1, wanted))
	}
	switch {
	case better != nil:
		return better, poison
	case poison.IsAllOnes():
		return ir.Poison(in.Type()), poison
	case d.changed:
		return in, poison
	}
	return nil, poison
}

func (d *laneDemand) insert() (ir.Value, apint.Int) {
	lane, ok := laneOf(d.in)
	if !ok {
		d.operand(0, d.wanted)
		return nil, apint.Zero(d.wanted.Width())
	}
	others := d.wanted.ClearBit(lane)
	if source, from, ok := extractedLane(d.in.Operand(1)); ok && others.IsZero() && from == lane && source.Type() == d.in.Type() {
		return source, others
	}
	poison := d.operand(0, others)
	if !d.wanted.Bit(lane) {
		return d.in.Operand(0), poison
	}
	return nil, poison.ClearBit(lane)
}

func (d *laneDemand) shuffle() (ir.Value, apint.Int) {
	n, mask := laneCount(d.in.Operand(0)), slices.Clone(d.in.Indices())
	read := lanesShuffled(d.in, d.wanted)
	lost := [2]apint.Int{d.operand(0, read[0]), d.operand(1, read[1])}
	poison, keepsFirst := apint.Zero(len(mask)), len(mask) == n
	for i, from := range mask {
		keepsFirst = keepsFirst && (from == i || !d.wanted.Bit(i))
		if from < 0 || !d.wanted.Bit(i) || lost[from/n].Bit(from%n) {
			mask[i], poison = -1, poison.SetBit(i)
		}
	}
	if keepsFirst {
		return d.in.Operand(0), lost[0]
	}
	b := d.c.before(d.in)
	for side := range 2 {
		lanes := lanesOf(d.in.Operand(side))
		if at, ok := onlyLaneFrom(mask, n, side); ok && lanes != nil {
			return b.Value(ir.NewInsertElement(d.in.Operand(1-side), lanes[mask[at]%n], laneIndex(d.in, at)), ""), poison.And(lost[1-side])
		}
	}
	if !poison.IsAllOnes() && !slices.Equal(mask, d.in.Indices()) {
		return b.Value(ir.NewShuffle(d.in.Operand(0), d.in.Operand(1), mask), d.in.Name()), poison
	}
	return nil, poison
}

// onlyLaneFrom finds the one lane that a mask takes from an operand, where it leaves the other's lanes in place.
func onlyLaneFrom(mask []int, n, side int) (at int, ok bool) {
	for i, from := range mask {
		switch {
		case from < 0:
		case from/n == side && !ok:
			at, ok = i, true
		case from/n == side || from%n != i:
			return 0, false
		}
	}
	return at, ok && len(mask) == n
}

func (d *laneDemand) selection() apint.Int {
	if d.in.Operand(0).Type().IsVector() {
		d.operand(0, d.wanted)
	}
	ifTrue, ifFalse := d.wanted, d.wanted
	for i, lane := range lanesOf(d.in.Operand(0)) {
		if ir.IsZero(lane) {
			ifTrue = ifTrue.ClearBit(i)
		} else if ir.IsOne(lane) {
			ifFalse = ifFalse.ClearBit(i)
		}
	}
	return d.operand(1, ifTrue).And(d.operand(2, ifFalse))
}

func (d *laneDemand) bitcast() {
	from, to := laneCount(d.in.Operand(0)), d.wanted.Width()
	if from == 0 || max(from, to)%min(from, to) != 0 {
		return
	}
	read, parts := apint.Zero(from), max(from, to)
	for i := range parts {
		if d.wanted.Bit(i * to / parts) {
			read = read.SetBit(i * from / parts)
		}
	}
	d.operand(0, read)
}
