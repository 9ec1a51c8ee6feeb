package vector

// The folds that load or store more of a vector, or less.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// scanLimit is how many instructions may lie between two accesses.
const scanLimit = 30

func (c *combiner) query(at *ir.Instr) facts.Query { return facts.For(c.f, &c.cx.Cache).At(at) }

// hasByteLanes reports whether each lane of a vector has an address, as in an array.
func hasByteLanes(t *ir.Type) bool { return t.Scalar().SizeInBits() == 8*t.Scalar().AllocSize() }

// widenable returns a value as a load, if it may read more than it does wherever that memory exists.
func (c *combiner) widenable(v ir.Value) *ir.Instr {
	load := ir.AsOp(v, ir.Load)
	if load == nil || !load.IsSimple() || !load.HasOneUse() || !hasByteLanes(load.Type()) || load.Type().Scalar().IsPointer() {
		return nil
	}
	sanitizers := []ir.AttrKind{ir.AttrSanitizeAddress, ir.AttrSanitizeHWAddress, ir.AttrSanitizeThread, ir.AttrSanitizeMemTag}
	if slices.ContainsFunc(sanitizers, c.f.HasAttr) || uint64(c.prices.MinVectorBits)%load.Type().Scalar().SizeInBits() != 0 {
		return nil
	}
	return load
}

// loadWholeVector loads a vector in place of a scalar that goes into the first lane of an empty one.
func (c *combiner) loadWholeVector(in *ir.Instr) bool {
	if in.Op() != ir.InsertElement || !in.Type().IsFixedVector() || !ir.IsPoison(in.Operand(0)) || !ir.IsZero(in.Operand(2)) {
		return false
	}
	load := c.widenable(in.Operand(1))
	if load == nil {
		return false
	}
	size, q := int64(load.Type().StoreSize()), c.query(load)
	whole := withLength(load.Type(), c.prices.MinVectorBits/int(8*size))
	address, offset := load.Address(), int64(0)
	if !q.SafeToLoad(address, whole, 1) {
		// The scalar may be a later lane of a vector that is known to exist.
		address, offset = facts.StripOffsets(address, true)
		if offset < 0 || offset%size != 0 || offset/size >= int64(whole.Len()) || !q.SafeToLoad(address, whole, 1) {
			return false
		}
	}
	align := max(ir.AlignAt(load.Align(), uint64(offset)), q.Alignment(address))
	mask := slices.Repeat([]int{-1}, lengthOf(in))
	mask[0] = int(offset / size)
	before, after := c.prices.Of(load)+c.prices.InsertSome(whole, []bool{true}), c.prices.Load(whole, align)
	if offset != 0 {
		after += c.prices.Shuffle(cost.Permute, whole)
	}
	if after > before {
		return false
	}
	c.cx.Did(load, "%v is loaded as part of a whole vector, since the memory around it exists: that costs %d, not %d", load, after, before)
	b := edit.Before(load)
	c.replace(in, b.Value(ir.NewShuffle(b.Add(ir.NewLoad(whole, address, align), ""), ir.Poison(whole), mask), ""))
	return true
}

// widenLoad loads a long vector in place of a short one that is only padded.
func (c *combiner) widenLoad(in *ir.Instr) bool {
	if asShuffle(in) == nil || lengthOf(in) <= lengthOf(in.Operand(0)) {
		return false
	}
	isPadding := cost.IsIdentity(in.Indices()) && slices.Max(in.Indices()) < lengthOf(in.Operand(0))
	load := c.widenable(in.Operand(0))
	if !isPadding || load == nil || !c.query(load).SafeToLoad(load.Address(), in.Type(), 1) {
		return false
	}
	align := max(load.Align(), c.query(load).Alignment(load.Address()))
	if c.prices.Load(in.Type(), align) > c.prices.Of(load) {
		return false
	}
	c.cx.Did(load, "%v is loaded at the length that it is padded to, since that memory exists", load)
	c.replace(in, edit.Before(load).Add(ir.NewLoad(in.Type(), load.Address(), align), ""))
	return true
}

// canAddress reports whether an index is surely within a vector, also when a getelementptr takes it as signed.
func (c *combiner) canAddress(t *ir.Type, index ir.Value, at *ir.Instr) bool {
	q := c.query(at)
	most := q.RangeWithBits(index, false).UMax()
	return most.IsUint64() && most.Uint64() < t.Len() && !most.IsNegative() && q.NotUndefOrPoison(index)
}

// addressOfLane gives the address of a lane of the vector that is loaded or stored, and its alignment.
func addressOfLane(b edit.Builder, access *ir.Instr, zero, index ir.Value) (ir.Value, uint64) {
	t := access.AccessType()
	offset := t.Elem().StoreSize()
	if n := cost.LaneOf(index); n != cost.UnknownLane {
		offset *= uint64(n)
	}
	gep := ir.NewGEP(t, access.Address(), zero, index).AddFlags(ir.InBounds | ir.NUSW)
	return b.Value(gep, ""), ir.AlignAt(access.Align(), offset)
}

// isUndisturbed reports whether an instruction comes soon after a load, with nothing between that disturbs it.
func isUndisturbed(load, until *ir.Instr, disturbs func(*ir.Instr) bool) bool {
	in := load.Next()
	for i := 0; i < scanLimit && in != nil && in != until && !disturbs(in); i++ {
		in = in.Next()
	}
	return in == until
}

// loadOnlyLanes loads the lanes of a vector that are extracted, if nothing else is done with it.
func (c *combiner) loadOnlyLanes(load *ir.Instr) bool {
	t := load.Type()
	if load.Op() != ir.Load || !t.IsFixedVector() || !load.IsSimple() || !hasByteLanes(t) || !load.HasUses() {
		return false
	}
	extracts := slices.Collect(load.Users())
	before, after := c.prices.Of(load), 0
	for _, in := range extracts {
		if in.Op() != ir.ExtractElement || !in.HasUses() || !isUndisturbed(load, in, (*ir.Instr).MayWriteMemory) || !c.canAddress(t, in.Operand(1), in) {
			return false
		}
		before, after = before+c.prices.Of(in), after+c.prices.Load(t.Elem(), 1)
	}
	if after >= before {
		return false
	}
	c.cx.Did(load, "only the lanes of %v that are extracted are loaded: that costs %d, not %d", load, after, before)
	for _, in := range extracts {
		b := edit.Before(in)
		address, align := addressOfLane(b, load, ir.Zero(t.Context().Int(32)), in.Operand(1))
		c.replace(in, b.Add(ir.NewLoad(t.Elem(), address, align), ""))
	}
	return true
}

// storeOnlyLane stores one lane in place of a vector that is loaded, changed in that lane, and put back.
func (c *combiner) storeOnlyLane(store *ir.Instr) bool {
	if store.Op() != ir.Store || !store.IsSimple() {
		return false
	}
	insert := ir.AsOp(store.Operand(0), ir.InsertElement)
	if insert == nil || !insert.Type().IsFixedVector() || !hasByteLanes(insert.Type()) {
		return false
	}
	load, index := ir.AsOp(insert.Operand(0), ir.Load), insert.Operand(2)
	if load == nil || !load.IsSimple() || load.Address() != store.Address() || !c.canAddress(insert.Type(), index, store) {
		return false
	}
	aa := alias.For(c.f, nil, &c.cx.Cache)
	if !isUndisturbed(load, store, func(in *ir.Instr) bool { return aa.MayWrite(in, alias.Of(store)) }) {
		return false
	}
	c.cx.Did(store, "only one lane of %v changes before it is stored again, so only that lane is stored", load)
	b := edit.Before(store)
	address, align := addressOfLane(b, store, ir.Zero(index.Type()), index)
	b.Add(ir.NewStore(insert.Operand(1), address, align), "")
	store.Erase()
	c.eraseIfDead(insert)
	return true
}
