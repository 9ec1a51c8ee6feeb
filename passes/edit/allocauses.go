package edit

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// AllocaUses is everything that uses an alloca that can be promoted to SSA values.
type AllocaUses struct {
	Alloca        *ir.Instr
	Loads, Stores []*ir.Instr // of the alloca's own type
	ignorable     []*ir.Use   // by lifetime markers, and by instructions that only state facts
	aliases       []*ir.Instr // casts and GEPs that give the same address, each after its operand
}

// Blocker is the use that keeps an alloca in memory.
type Blocker struct {
	Use *ir.Use
	// Reason finishes "the alloca stays in memory: ". Its one %v stands for Culprit.
	Reason  string
	Culprit any
}

// ClassifyUses walks the uses of an alloca, through casts and GEPs that do not move the address.
// It either sorts them all for Promote, or finds one that forbids promotion. The test and the
// transformation share this walk, so they cannot disagree.
func ClassifyUses(alloca *ir.Instr) (AllocaUses, *Blocker) {
	loads, stores := 0, 0
	for u := range alloca.Uses() {
		switch u.Instr().Op() {
		case ir.Load:
			loads++
		case ir.Store:
			stores++
		}
	}
	room := make([]*ir.Instr, loads+stores)
	uses := AllocaUses{Alloca: alloca, Loads: room[:0:loads], Stores: room[loads:loads]}
	for address, walked := alloca, 0; ; walked++ {
		for u := range address.Uses() {
			if blocker := uses.add(u); blocker != nil {
				return AllocaUses{}, blocker
			}
		}
		if walked == len(uses.aliases) {
			return uses, nil
		}
		address = uses.aliases[walked]
	}
}

// add sorts one use of the alloca or of one of its aliases, or says why it forbids promotion.
func (uses *AllocaUses) add(u *ir.Use) *Blocker {
	user := u.Instr()
	switch op := user.Op(); {
	case op == ir.Store && u.Index() == 0:
		return &Blocker{u, "its address is stored to %v", user.Address()}
	case (op == ir.Load || op == ir.Store) && user.IsVolatile():
		return &Blocker{u, "a volatile %v must really access it", op}
	case (op == ir.Load || op == ir.Store) && user.AccessType() != uses.Alloca.ElemType():
		return &Blocker{u, "it is accessed as %v, which is not its own type; sroa can split it", user.AccessType()}
	case op == ir.Load:
		uses.Loads = append(uses.Loads, user)
	case op == ir.Store:
		uses.Stores = append(uses.Stores, user)
	case op == ir.GetElementPtr && !ir.HasAllZeroIndices(user) && uses.Alloca.ElemType().Kind() == ir.ArrayType:
		return &Blocker{u, "it is an array, and %v points into it; sroa can split it if the indices are constants", user}
	case op == ir.GetElementPtr && !ir.HasAllZeroIndices(user):
		return &Blocker{u, "%v points into it; sroa can split it if the indices are constants", user}
	case (op == ir.BitCast || op == ir.AddrSpaceCast || op == ir.GetElementPtr) && user.Type().IsPointer():
		uses.aliases = append(uses.aliases, user)
	case user.IsLifetimeMarker() || user.IsDroppable() || user.Intrinsic() == intrinsic.FakeUse:
		uses.ignorable = append(uses.ignorable, u)
	case user.IsCall():
		return &Blocker{u, "its address is passed to %v", user.Callee()}
	case user.Type().IsVoid():
		return &Blocker{u, "its address is used by a %v", op}
	default:
		return &Blocker{u, "its address is used by %v", user}
	}
	return nil
}

// DropUse gives up a use by a lifetime marker, or by an instruction that only states facts.
func DropUse(u *ir.Use) {
	switch user := u.Instr(); {
	case user.IsErased():
	case user.Intrinsic() != intrinsic.Assume:
		user.Erase()
	case u.Index() == 0:
		u.Set(ir.AllOnes(u.Value().Type()))
	default:
		u.Set(ir.Poison(u.Value().Type()))
		user.RetagBundle(u.Index(), "ignore")
	}
}
