package sroa

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// rewriter moves the slices of one partition to its alloca.
type rewriter struct {
	*splitter
	shape
	old, alloca *ir.Instr
	bytes       span

	merges        []*ir.Instr // phis and selects that now give the alloca's address
	heldAddresses []*ir.Instr // other allocas, whose addresses are stored in this one
}

// sliceRewriter moves one slice.
type sliceRewriter struct {
	*rewriter
	emitter
	slice *slice
	user  *ir.Instr
	part  span // the slice's bytes within the partition
}

// rewrite reports whether the new code leaves the alloca fit for promotion.
func (r *rewriter) rewrite(s *slice) (promotable bool) {
	user := s.user()
	prefix := r.alloca.Name() + "." + strconv.FormatUint(s.begin, 10) + "."
	w := sliceRewriter{r, emitter{edit.Before(user), prefix}, s, user, s.within(r.bytes)}
	switch {
	case user.Op() == ir.Load:
		return w.load()
	case user.Op() == ir.Store:
		return w.store()
	case user.IsLifetimeMarker():
		w.Intrinsic(user.Intrinsic(), []*ir.Type{r.alloca.Type()}, []ir.Value{r.alloca}, "")
		w.retire()
		return true
	case !user.IsCall():
		w.merge()
		return true
	case !s.splittable:
		w.repointCall()
		return false
	case user.Operand(1).Type().IsPointer():
		return w.copy()
	}
	return w.fill()
}

func (w sliceRewriter) retire() { w.dead = append(w.dead, w.user) }

func (w sliceRewriter) offset() uint64 { return w.part.begin - w.bytes.begin }

// skipped counts the user's bytes that lie in earlier partitions.
func (w sliceRewriter) skipped() uint64 { return w.part.begin - w.slice.begin }

func (w sliceRewriter) isWhole() bool { return w.part == w.bytes }

func (w sliceRewriter) align() uint64 { return ir.AlignAt(w.alloca.Align(), w.offset()) }

func (w sliceRewriter) intType(size uint64) *ir.Type { return w.typ.Context().Int(int(8 * size)) }

// pointer is the slice's new address, in the address space of the old one.
func (w sliceRewriter) pointer() ir.Value {
	old := w.slice.use.Value()
	return w.Cast(ir.AddrSpaceCast, w.offsetBy(w.alloca, w.offset(), w.prefix), old.Type(), w.prefix+"sroa_cast")
}

// wholePointer is the alloca's address. A volatile access must keep its address space.
func (w sliceRewriter) wholePointer() ir.Value {
	if w.user.IsVolatile() {
		return w.pointer()
	}
	return w.alloca
}

func (w sliceRewriter) loadWhole(name string) *ir.Instr {
	return w.Add(ir.NewLoad(w.typ, w.wholePointer(), w.alloca.Align()), w.prefix+name)
}

// likeUser gives a new access the volatility, ordering and tags of the one that it replaces.
func (w sliceRewriter) likeUser(access *ir.Instr) *ir.Instr {
	if w.user.IsVolatile() {
		access.AddFlags(ir.Volatile).SetAtomic(w.user.Atomic())
	}
	if access.IsAtomic() {
		access.SetAlign(w.user.Align())
	}
	if w.isWhole() || !w.asInt && !w.asVector || access.Address() != w.alloca {
		copyAccessTags(access, w.user, w.skipped())
	}
	return access
}

// partType is the type in which read and write give and take the slice's part of a register.
func (w sliceRewriter) partType() *ir.Type {
	if w.asVector {
		return elementsType(w.typ, w.part.size()/w.typ.Elem().StoreSize())
	}
	return w.intType(w.part.size())
}

// read takes the slice's part out of a partition that is kept as a vector or an integer.
func (w sliceRewriter) read() ir.Value {
	whole := w.loadWhole("load")
	if w.asVector {
		step := w.typ.Elem().StoreSize()
		return w.extractElements(whole, int(w.offset()/step), int(w.part.size()/step))
	}
	return w.extractInt(w.convert(whole, w.intType(w.typ.StoreSize())), w.partType(), w.offset(), "extract")
}

// combined is the partition's new value once the slice's part of it is v.
func (w sliceRewriter) combined(v ir.Value) ir.Value {
	switch {
	case v.Type().SizeInBits() == w.typ.SizeInBits():
	case w.asVector:
		v = w.convert(v, w.partType())
		v = w.insertElements(w.loadWhole("oldload"), v, int(w.offset()/w.typ.Elem().StoreSize()))
	default:
		v = w.insertInt(w.convert(w.loadWhole("oldload"), w.intType(w.typ.StoreSize())), v, w.offset())
	}
	return w.convert(v, w.typ)
}

func (w sliceRewriter) storeWhole(v ir.Value) {
	w.likeUser(w.Add(ir.NewStore(v, w.wholePointer(), w.alloca.Align()), ""))
}

func (w sliceRewriter) load() (promotable bool) {
	t, isCut := w.user.Type(), w.part != w.slice.span
	if isCut {
		t = w.intType(w.part.size())
	}
	// The bytes past the alloca's end are undefined, so they may as well be zero.
	readsPastEnd := t.StoreSize() > w.part.size() && t.IsInt() && w.typ.IsInt() && !w.user.IsVolatile()
	var v ir.Value
	promotable = !w.user.IsVolatile()
	switch {
	case w.asVector || w.asInt && t.IsInt():
		v = w.read()
	case w.isWhole() && (canConvert(w.typ, t) || readsPastEnd):
		v = w.keepPromises(w.likeUser(w.loadWhole(w.user.Name())))
	default:
		v, promotable = w.likeUser(w.Add(ir.NewLoad(t, w.pointer(), w.align()), w.prefix+w.user.Name())), false
	}
	if spare := t.Bits() - v.Type().Bits(); t.IsInt() && v.Type().IsInt() && spare > 0 {
		if v = w.Cast(ir.ZExt, v, t, w.prefix+"load.ext"); t.Context().Layout().BigEndian() {
			v = w.Binary(ir.Shl, 0, v, ir.ConstInt(t, int64(spare)), w.prefix+"endian_shift")
		}
	}
	if v = w.convert(v, t); isCut {
		w.patchLoad(v)
	} else {
		ir.ReplaceAllUses(w.user, v)
	}
	w.retire()
	return promotable
}

// keepPromises carries over what the old load's metadata says of its value.
func (w sliceRewriter) keepPromises(load *ir.Instr) *ir.Instr {
	load.CopyMetadata(w.user, ir.MDNoUndef, ir.MDNonTemporal)
	if load.Type() == w.user.Type() {
		load.CopyMetadata(w.user, ir.MDNonNull, ir.MDRange, ir.MDAlign, ir.MDDereferenceable, ir.MDDereferenceableOrNull)
	}
	return load
}

// patchLoad puts one piece into the value of a load that spans partitions. When all pieces are in,
// no bit of the old load is left, and it is erased.
func (w sliceRewriter) patchLoad(piece ir.Value) {
	placeholder := ir.NewUnary(ir.Freeze, ir.Poison(w.user.Type()))
	after := emitter{edit.Before(w.user.Next()), w.prefix}
	after.Loc = w.user.Loc()
	ir.ReplaceAllUses(w.user, after.insertInt(placeholder, piece, w.skipped()))
	placeholder.ReplaceWith(w.user)
}

func (w sliceRewriter) store() (promotable bool) {
	v := w.user.Operand(0)
	if held := allocaBehind(v); held != nil {
		w.heldAddresses = append(w.heldAddresses, held)
	}
	if w.part.size() < v.Type().StoreSize() {
		v = w.extractInt(v, w.intType(w.part.size()), w.skipped(), "extract")
	}
	w.retire()
	if w.asVector || w.asInt && v.Type().IsInt() || w.isWhole() && canConvert(v.Type(), w.typ) {
		w.storeWhole(w.combined(v))
		return !w.user.IsVolatile()
	}
	w.likeUser(w.Add(ir.NewStore(v, w.pointer(), w.align()), ""))
	return false
}

// repointCall keeps a memcpy, memmove or memset that cannot be cut.
func (w sliceRewriter) repointCall() {
	old := w.slice.use.Value()
	w.slice.use.Set(w.pointer())
	setArgAlign(w.user, w.slice.use.Index(), w.align())
	w.eraseIfUnused(old)
}

func setArgAlign(call *ir.Instr, i int, align uint64) {
	attrs := call.Attrs()
	call.SetAttrs(attrs.WithParam(i, attrs.Param(i).With(ir.Attr{Kind: ir.AttrAlign, Int: align})))
}

func (w sliceRewriter) merge() {
	old := w.slice.use.Value()
	if def := old.(*ir.Instr); def == w.alloca || allocaBehind(def) == w.alloca && w.alloca != w.old {
		w.noteMerge() // another operand was the same address
		return
	} else if w.user.Op() == ir.Phi && def.Op() == ir.Phi {
		w.Builder = edit.Before(def.Block().FirstInsertionPoint())
	} else if w.user.Op() == ir.Phi && def == w.old {
		w.Builder = edit.Before(def.Next())
	} else if w.user.Op() == ir.Phi {
		w.Builder = edit.Before(def)
	}
	w.user.ReplaceOperand(old, w.pointer())
	w.eraseIfUnused(old)
	w.noteMerge()
}

func (w sliceRewriter) noteMerge() {
	for u := range usesThroughMerges(w.user) {
		if access := u.Instr(); access.Address() != nil {
			access.SetAlign(min(access.Align(), w.align()))
		}
	}
	if !slices.Contains(w.merges, w.user) {
		w.merges = append(w.merges, w.user)
	}
}
