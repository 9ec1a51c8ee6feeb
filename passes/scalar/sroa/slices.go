package sroa

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// span is a half-open range of an alloca's bytes.
type span struct{ begin, end uint64 }

func (s span) size() uint64 { return s.end - s.begin }

func (s span) within(outer span) span { return span{max(s.begin, outer.begin), min(s.end, outer.end)} }

// slice is the bytes that one use of an address may touch.
type slice struct {
	span
	use        *ir.Use
	splittable bool // the user can be done piece by piece
}

func (s *slice) user() *ir.Instr { return s.use.Instr() }

// isAccess reports whether the user is a load or a store.
func (s *slice) isAccess() bool { return s.user().Op() == ir.Load || s.user().Op() == ir.Store }

// sliced is what a walk over an alloca's uses found.
type sliced struct {
	alloca       *ir.Instr
	size         uint64
	slices       []*slice
	deadUsers    []*ir.Instr // they touch no byte, or have undefined behaviour
	deadOperands []*ir.Use   // of phis and selects that cannot usefully give this address
	droppable    []*ir.Use
	merges       []*ir.Instr // phis and selects of addresses, whose accesses are to be done on each side

	escape     *edit.Blocker // why the alloca cannot be split
	isOnlyRead bool          // nothing but its slices writes it, although it escapes

	whole     *ir.InstrSet
	transfers map[*ir.Instr]*slice
}

// address is a use of a pointer into the alloca.
type address struct {
	use     *ir.Use
	offset  uint64 // a negative one wraps, and so is past the end
	isKnown bool
}

// findSlices walks an alloca's uses. The loads and stores in whole, which may be nil, are not splittable.
func findSlices(alloca *ir.Instr, whole *ir.InstrSet) *sliced {
	found := &sliced{alloca: alloca, size: alloca.ElemType().AllocSize(), whole: cmp.Or(whole, new(ir.InstrSet))}
	work := make([]address, 0, 16)
	var followed ir.InstrSet
	follow := func(pointer *ir.Instr, at address) {
		if followed.Add(pointer) {
			for at.use = range pointer.Uses() {
				work = append(work, at)
			}
		}
	}
	follow(alloca, address{isKnown: true})
	for len(work) > 0 && (found.escape == nil || found.isOnlyRead) {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		if derived, ok := found.visit(at); ok {
			follow(at.use.Instr(), derived)
		}
	}
	found.slices = slices.DeleteFunc(found.slices, func(s *slice) bool { return s.use == nil })
	found.sort()
	return found
}

// sort orders slices by where they begin; then those that cannot be cut first, and long before short.
func (found *sliced) sort() {
	slices.SortStableFunc(found.slices, func(a, b *slice) int {
		switch {
		case a.begin != b.begin:
			return cmp.Compare(a.begin, b.begin)
		case a.splittable == b.splittable:
			return cmp.Compare(b.end, a.end)
		case b.splittable:
			return -1
		}
		return 1
	})
}

// visit records one use. If the user is itself an address in the alloca, it says which.
func (found *sliced) visit(at address) (derived address, isAddress bool) {
	user := at.use.Instr()
	switch op := user.Op(); {
	case op == ir.BitCast || op == ir.AddrSpaceCast || op == ir.GetElementPtr || op == ir.Phi || op == ir.Select:
		return found.visitAddress(at)
	case op == ir.Store && at.use.Index() == 0:
		found.block(at, "its address is stored to %v", user.Address())
	case op == ir.Load || op == ir.Store:
		found.visitAccess(at)
	case user.IsDroppable():
		found.droppable = append(found.droppable, at.use)
	case user.IsLifetimeMarker():
		found.add(at, found.size, true)
	case user.IsMemIntrinsic() && at.use.Index() < 2:
		found.visitMemIntrinsic(at)
	case user.IsCall() && isReadOnlyArgument(at.use):
		found.blockReader(at, "its address is passed to %v, which may read any of it", user.Callee())
	case user.IsCall():
		found.block(at, "its address is passed to %v", user.Callee())
	case user.Type().IsVoid():
		found.block(at, "its address is used by a %v", op)
	default:
		found.block(at, "its address is used by %v", user)
	}
	return address{}, false
}

// isReadOnlyArgument reports whether a call can neither write through a pointer nor let anyone else.
func isReadOnlyArgument(u *ir.Use) bool {
	call, i := u.Instr(), u.Index()
	captures := call.ArgCaptures(i)
	return i < call.NumArgs() && (captures.Result|captures.Other)&ir.CapturesProvenance != ir.CapturesProvenance &&
		!call.ArgModRef(i).MayWrite()
}

func (found *sliced) block(at address, reason string, culprit any) {
	found.escape, found.isOnlyRead = &edit.Blocker{Use: at.use, Reason: reason, Culprit: culprit}, false
}

func (found *sliced) blockReader(at address, reason string, culprit any) {
	found.block(at, reason, culprit)
	found.isOnlyRead = true
}

const variableOffset = "it is accessed through %v, whose offset is not a constant"

func (found *sliced) markDead(user *ir.Instr) {
	if !slices.Contains(found.deadUsers, user) {
		found.deadUsers = append(found.deadUsers, user)
	}
}

func (found *sliced) add(at address, size uint64, splittable bool) *slice {
	switch {
	case !at.isKnown:
		found.block(at, variableOffset, at.use.Value())
	case size == 0 || at.offset >= found.size:
		found.markDead(at.use.Instr())
	default:
		s := &slice{span{at.offset, at.offset + min(size, found.size-at.offset)}, at.use, splittable}
		found.slices = append(found.slices, s)
		return s
	}
	return nil
}

func (found *sliced) visitAccess(at address) {
	user := at.use.Instr()
	t := user.AccessType()
	switch size := t.StoreSize(); {
	case t.IsScalable():
		found.block(at, "it is accessed as %v, whose size is not a constant", t)
	case !at.isKnown && user.Op() == ir.Load:
		found.blockReader(at, variableOffset, at.use.Value())
	case at.isKnown && user.Op() == ir.Store && (size > found.size || at.offset > found.size-size):
		found.markDead(user)
	default:
		found.add(at, size, t.IsInt() && t.SizeInBits() == 8*size && !user.IsVolatile() && !found.whole.Has(user))
	}
}

func (found *sliced) visitMemIntrinsic(at address) {
	call := at.use.Instr()
	length, isConstant := ir.AsInt(call.Operand(2))
	size := found.size
	if isConstant && length.IsUint64() {
		size = length.Uint64()
	}
	if size == 0 || slices.Contains(found.deadUsers, call) {
		found.markDead(call)
		return
	}
	s := found.add(at, size, isConstant)
	other, isWithinAlloca := found.transfers[call]
	switch {
	case !isWithinAlloca:
		if found.transfers == nil {
			found.transfers = map[*ir.Instr]*slice{}
		}
		found.transfers[call] = s
	case other == nil:
	case s == nil:
		other.use = nil
	case s.begin == other.begin && !call.IsVolatile(): // it copies bytes onto themselves
		s.use, other.use = nil, nil
		found.markDead(call)
	default:
		s.splittable, other.splittable = false, false
	}
}

func (found *sliced) visitAddress(at address) (derived address, isAddress bool) {
	user := at.use.Instr()
	switch op := user.Op(); {
	case !user.HasUses():
		found.markDead(user)
	case !user.Type().IsPointer():
		found.block(at, "its address is used by %v", user)
	case op == ir.GetElementPtr:
		offset, isConstant := ir.ConstantOffset(user)
		unused := 64 - min(user.Type().IndexType().Bits(), 64)
		return address{offset: uint64((int64(at.offset) + offset) << unused >> unused), isKnown: at.isKnown && isConstant}, true
	case op != ir.Phi && op != ir.Select:
		return at, true
	case user.Block().FirstInsertionPoint() == nil:
		found.block(at, "its address is merged by %v, where no code can be added", user)
	case knownChoice(user) == at.use.Value():
		return at, true
	case knownChoice(user) != nil:
		found.deadOperands = append(found.deadOperands, at.use)
	default:
		size, stranger := widestAccess(user)
		switch {
		case stranger != nil:
			found.block(at, "its address is merged with others in %v, which is not only loaded and stored", user)
		case at.isKnown && at.offset >= found.size:
			found.deadOperands = append(found.deadOperands, at.use)
		default:
			found.add(at, size, false)
		}
	}
	return address{}, false
}

// knownChoice is the operand that a phi or a select always gives, or nil.
func knownChoice(merge *ir.Instr) ir.Value {
	switch {
	case merge.Op() == ir.Phi:
		return merge.SoleIncoming()
	case ir.IsOne(merge.Operand(0)) || merge.Operand(1) == merge.Operand(2):
		return merge.Operand(1)
	case ir.IsZero(merge.Operand(0)):
		return merge.Operand(2)
	}
	return nil
}

// widestAccess is the size of the largest load or store through a merged address. It also finds a
// user that does anything else with that address.
func widestAccess(merge *ir.Instr) (size uint64, stranger *ir.Instr) {
	for u := range usesThroughMerges(merge) {
		switch user := u.Instr(); {
		case user.Op() == ir.Load || user.Op() == ir.Store && u.Index() == 1:
			if user.AccessType().IsScalable() {
				return 0, user
			}
			size = max(size, user.AccessType().StoreSize())
		case !keepsAddress(user):
			return 0, user
		}
	}
	return size, nil
}

func keepsAddress(user *ir.Instr) bool {
	switch user.Op() {
	case ir.BitCast, ir.AddrSpaceCast, ir.Phi, ir.Select:
		return true
	}
	return user.Op() == ir.GetElementPtr && ir.HasAllZeroIndices(user)
}

// usesThroughMerges yields the uses of a pointer, and of the casts and merges that it flows into.
func usesThroughMerges(pointer *ir.Instr) func(yield func(*ir.Use) bool) {
	return func(yield func(*ir.Use) bool) {
		seen := map[*ir.Instr]bool{pointer: true}
		for work := []*ir.Instr{pointer}; len(work) > 0; work = work[1:] {
			for u := range work[0].Uses() {
				if !yield(u) {
					return
				}
				if user := u.Instr(); keepsAddress(user) && !seen[user] {
					seen[user], work = true, append(work, user)
				}
			}
		}
	}
}
