// Loads and stores.

package instcombine

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

func memoryPeepholes() []peephole {
	load, store, both := ops(ir.Load), ops(ir.Store), ops(ir.Load, ir.Store)
	return []peephole{
		{name: "load-as-used", sentence: "The value can be loaded in the type that its only user casts it to.",
			on: load, apply: (*combiner).loadAsUsed},
		{name: "store-before-cast", sentence: "The value has the same bytes before the cast.",
			on: store, apply: (*combiner).storeBeforeCast},
		{name: "only-valid-index", sentence: "Any index but zero would reach outside the object.",
			on: both, apply: (*combiner).onlyValidIndex},
		{name: "load-by-member", sentence: "A struct or an array is loaded one member at a time.",
			on: load, apply: (*combiner).loadByMember},
		{name: "store-by-member", sentence: "A struct or an array is stored one member at a time.",
			on: store, apply: (*combiner).storeByMember},
		{name: "forward-to-load", sentence: "The value at this address was stored or loaded a moment ago.",
			on: load, apply: (*combiner).forwardToLoad},
		{name: "access-to-null", sentence: "Accessing a null pointer is undefined behaviour.",
			on: both, apply: (*combiner).accessToNull},
		{name: "load-of-select", sentence: "Both addresses are safe to read, so the choice can be made between the values.",
			on: load, apply: (*combiner).loadOfSelect},
		{name: "needless-store", sentence: "This store changes nothing that the program can see.",
			on: store, apply: (*combiner).needlessStore},
		{name: "overwritten-store", sentence: "An earlier store to this address is overwritten before anything reads it.",
			on: store, apply: (*combiner).overwrittenStore},
		{name: "merge-stores", sentence: "Both paths end by storing to one address, so one store after they meet is enough.",
			on: ops(ir.Br), apply: (*combiner).mergeStores},
	}
}

// copyAccessTags gives a load or a store the metadata of another that does not depend on its type.
func copyAccessTags(to, from *ir.Instr) *ir.Instr {
	to.CopyMetadata(from, ir.MDTBAA, ir.MDAliasScope, ir.MDNoAlias, ir.MDNonTemporal, ir.MDInvariantLoad,
		ir.MDParallelLoopAccess, ir.MDAccessGroup, ir.MDNoUndef, ir.MDAssignID)
	return to
}

func (c *combiner) loadAsUsed(load *ir.Instr) ir.Value {
	if !load.IsSimple() || !load.HasOneUse() {
		return nil
	}
	cast := load.FirstUse().Instr()
	if cast.Op() != ir.BitCast || cast.Type().Kind() == ir.AMXType {
		return nil
	}
	c.replaceUses(cast, c.b.Add(copyAccessTags(ir.NewLoad(cast.Type(), load.Address(), load.Align()), load), load.Name()))
	c.erase(cast)
	return load
}

func (c *combiner) storeBeforeCast(store *ir.Instr) ir.Value {
	cast := ir.AsOp(store.Operand(0), ir.BitCast)
	if cast == nil || !store.IsSimple() || cast.Type().Kind() == ir.AMXType || cast.Operand(0).Type().Kind() == ir.AMXType {
		return nil
	}
	return c.setOperand(store, 0, cast.Operand(0))
}

// addressOperand is the number of the operand that a load or a store accesses.
func addressOperand(access *ir.Instr) int { return access.NumOperands() - 1 }

func (c *combiner) onlyValidIndex(access *ir.Instr) ir.Value {
	gep := ir.AsOp(access.Address(), ir.GetElementPtr)
	if gep == nil || gep.NumOperands() != 2 || ir.IsConstant(gep.Operand(1)) || !hasFixedOffset(gep) || access.AccessType().StoreSize() == 0 {
		return nil
	}
	var size uint64
	var known bool
	switch object := gep.Operand(0).(type) {
	case *ir.Instr:
		if object.Op() == ir.Alloca {
			size, known = object.AllocatedSize()
		}
	case *ir.GlobalVar:
		if known = object.HasDefinitiveInitializer() && object.IsReadOnly(); known {
			size = object.ValueType().AllocSize()
		}
	}
	if !known || size > gep.ElemType().AllocSize() || !gep.Has(ir.NUSW) {
		return nil
	}
	return c.setOperand(access, addressOperand(access), gep.Operand(0))
}

const maxMembersUnpacked = 1024

// memberOffsets says where the members of an aggregate lie, or is nil if it should be moved whole,
// because splitting would forget its padding.
func memberOffsets(t *ir.Type) (offsets []uint64) {
	if !t.IsAggregate() || t.IsScalable() {
		return nil
	}
	count := uint64(len(t.Fields()))
	if t.IsArray() {
		count = t.Len()
	}
	if count > maxMembersUnpacked {
		return nil
	}
	end := uint64(0)
	for i := range int(count) {
		offsets = append(offsets, end)
		end += t.Member(i).AllocSize()
	}
	if count > 1 && end != t.AllocSize() {
		return nil
	}
	return offsets
}

func (c *combiner) memberAddress(access *ir.Instr, offset uint64, name string) ir.Value {
	base := access.Address()
	if offset == 0 {
		return base
	}
	return c.b.PtrAdd(base, ir.ConstInt(base.Type().IndexType(), int64(offset)), ir.InBounds|ir.NUSW, name)
}

func (c *combiner) loadByMember(load *ir.Instr) ir.Value {
	offsets := memberOffsets(load.Type())
	if offsets == nil || !load.IsSimple() {
		return nil
	}
	var whole ir.Value = ir.Poison(load.Type())
	for i, offset := range offsets {
		part := ir.NewLoad(load.Type().Member(i), c.memberAddress(load, offset, load.Name()+".elt"), ir.AlignAt(load.Align(), offset))
		part.CopyMetadata(load, ir.MDAliasScope, ir.MDNoAlias, ir.MDInvariantLoad)
		whole = c.b.Add(ir.NewInsertValue(whole, c.b.Add(part, load.Name()+".unpack"), i), "")
	}
	return whole
}

func (c *combiner) storeByMember(store *ir.Instr) ir.Value {
	whole := store.Operand(0)
	offsets := memberOffsets(whole.Type())
	if offsets == nil || !store.IsSimple() {
		return nil
	}
	for i, offset := range offsets {
		address := c.memberAddress(store, offset, store.Address().Name()+".repack")
		member := c.b.Value(ir.NewExtractValue(whole, i), whole.Name()+".elt")
		c.b.Add(ir.NewStore(member, address, ir.AlignAt(store.Align(), offset)), "").CopyMetadata(store, ir.MDAliasScope, ir.MDNoAlias)
	}
	return c.drop()
}

func (c *combiner) forwardToLoad(load *ir.Instr) ir.Value {
	if !load.IsUnordered() {
		return nil
	}
	found := c.aa().AvailableValue(load, alias.ScanLimit)
	if found.Value == nil {
		return nil
	}
	if found.Source.Op() == ir.Load {
		edit.CombineMetadata(found.Source, load, false)
	}
	op := ir.BitCast
	switch from, to := found.Value.Type().Scalar(), load.Type().Scalar(); {
	case from.IsPointer() && !to.IsPointer():
		op = ir.PtrToInt
	case to.IsPointer() && !from.IsPointer():
		op = ir.IntToPtr
	}
	return c.b.Cast(op, found.Value, load.Type(), load.Name()+".cast")
}

func (c *combiner) isInvalidNull(p ir.Value) bool {
	return ir.IsZero(p) && !c.f.NullIsValid(p.Type().AddrSpace())
}

// markUnreachable says that the visited instruction is never reached, without changing an edge.
func (c *combiner) markUnreachable() {
	edit.MarkUnreachable(c.visited)
	c.work.postpone(c.visited.Prev())
}

func (c *combiner) accessToNull(access *ir.Instr) ir.Value {
	if !access.IsUnordered() {
		return nil
	}
	address := access.Address()
	isNull := c.isInvalidNull(address)
	if gep := ir.AsOp(address, ir.GetElementPtr); gep != nil {
		isNull = c.isInvalidNull(gep.Operand(0))
	}
	switch isUndef := ir.IsUndefOrPoison(address); {
	case access.Op() == ir.Load && (isNull || isUndef):
		c.markUnreachable()
		return ir.Poison(access.Type())
	case isNull && !ir.IsPoison(access.Operand(0)):
		return c.setOperand(access, 0, ir.Poison(access.AccessType()))
	case isUndef:
		before := c.f.Epoch()
		c.eraseBeforeUnreachable(access)
		c.emptyFrom(access.Next())
		c.abandonEdgesExcept(access.Block(), nil)
		return c.ifChangedSince(before)
	}
	if other := c.armThatIsNotNull(address); other != nil {
		return c.setOperand(access, addressOperand(access), other)
	}
	return nil
}

// armThatIsNotNull is the other arm of a select between null and something else, or nil.
func (c *combiner) armThatIsNotNull(p ir.Value) ir.Value {
	for arm, choice := 1, ir.AsOp(p, ir.Select); choice != nil && arm <= 2; arm++ {
		if c.isInvalidNull(choice.Operand(arm)) {
			return choice.Operand(3 - arm)
		}
	}
	return nil
}

func (c *combiner) loadOfSelect(load *ir.Instr) ir.Value {
	choice := once(load.Address(), ir.Select)
	if choice == nil || !load.IsSimple() {
		return nil
	}
	addresses := choice.OperandValues()[1:]
	for _, address := range addresses {
		if !c.q.SafeToLoad(address, load.Type(), load.Align()) {
			return nil
		}
	}
	read := func(address ir.Value) ir.Value {
		return c.b.Add(ir.NewLoad(load.Type(), address, load.Align()), address.Name()+".val")
	}
	return selectLike(choice, read(addresses[0]), read(addresses[1]))
}

// storeScanLimit is how many instructions before a store are looked at.
const storeScanLimit = 6

// previousAccess is the nearest instruction shortly before another that touches memory or may throw, or nil.
func previousAccess(in *ir.Instr) *ir.Instr {
	prev := in.Prev()
	for n := 0; prev != nil && n < storeScanLimit; prev, n = prev.Prev(), n+1 {
		if prev.MayAccessMemory() || prev.MayThrow() {
			return prev
		}
	}
	return nil
}

func sameAddress(p, q ir.Value) bool {
	x, y := ir.AsOp(p, ir.GetElementPtr), ir.AsOp(q, ir.GetElementPtr)
	return p == q || x != nil && y != nil && x.SameComputation(y)
}

func (c *combiner) needlessStore(store *ir.Instr) ir.Value {
	v, address := store.Operand(0), store.Address()
	if !store.IsUnordered() || ir.IsUndefOrPoison(address) || c.isInvalidNull(address) {
		return nil
	}
	object := address
	if gep := once(address, ir.GetElementPtr); gep != nil {
		object = gep.Operand(0)
	}
	load := ir.AsOp(v, ir.Load)
	storesBack := load != nil && sameAddress(load.Address(), address) && previousAccess(store) == load
	if gep := ir.AsOp(address, ir.GetElementPtr); gep != nil && c.isInvalidNull(gep.Operand(0)) {
		return nil
	}
	if once(object, ir.Alloca) != nil || storesBack || ir.IsUndefOrPoison(v) || alias.IsConstant(alias.Of(store)) {
		return c.drop()
	}
	return nil
}

func (c *combiner) overwrittenStore(store *ir.Instr) ir.Value {
	earlier := previousAccess(store)
	if earlier == nil || earlier.Op() != ir.Store || !store.IsUnordered() || !earlier.IsUnordered() ||
		!sameAddress(earlier.Address(), store.Address()) || earlier.AccessType() != store.AccessType() {
		return nil
	}
	c.erase(earlier)
	return store
}

func (c *combiner) mergeStores(br *ir.Instr) ir.Value {
	store := br.Prev()
	if !br.IsUncondBr() || store == nil || store.Op() != ir.Store || !store.IsUnordered() {
		return nil
	}
	join := br.Succ(0)
	other := rivalStore(store, join)
	if other == nil || !c.q.Dom.AvailableIn(store.Address(), join) {
		return nil
	}
	v := store.Operand(0)
	if v != other.Operand(0) {
		phi := ir.NewPhi(v.Type(), 2)
		phi.AddIncoming(v, store.Block())
		phi.AddIncoming(other.Operand(0), other.Block())
		edit.SetMergedLoc(phi, store.Loc(), other.Loc())
		join.Prepend(phi)
		c.onAdded(phi.Named("storemerge"))
		v = phi
	}
	merged := ir.NewStore(v, store.Address(), min(store.Align(), other.Align()))
	merged.SetAtomic(store.Atomic())
	edit.SetMergedLoc(merged, store.Loc(), other.Loc())
	alias.TagsOf(store).Common(alias.TagsOf(other)).Attach(merged)
	join.InsertAtTop(merged)
	c.onAdded(merged)
	c.erase(store)
	c.erase(other)
	return br
}

// rivalStore finds the store to the same address that is the last on the only other path into a block.
func rivalStore(store *ir.Instr, join *ir.Block) *ir.Instr {
	var rival *ir.Block
	count := 0
	for pred := range join.Preds() {
		if count++; count > 2 {
			return nil
		} else if pred != store.Block() {
			rival = pred
		}
	}
	if rival == nil || rival == join || store.Block() == join || rival.Terminator().Op() != ir.Br {
		return nil
	}
	br := rival.Terminator()
	other := br.Prev()
	if br.IsCondBr() {
		// The rival's store also runs on the way to ours, so nothing between may notice that it is gone.
		if br.Succ(0) != store.Block() && br.Succ(1) != store.Block() || lastEffectBefore(store) != nil {
			return nil
		}
		other = lastEffectBefore(br)
	}
	if other == nil || other.Op() != ir.Store || other.Address() != store.Address() || !other.SameOperation(store) {
		return nil
	}
	return other
}

func lastEffectBefore(in *ir.Instr) *ir.Instr {
	prev := in.Prev()
	for prev != nil && !prev.MayAccessMemory() && !prev.MayThrow() {
		prev = prev.Prev()
	}
	return prev
}
