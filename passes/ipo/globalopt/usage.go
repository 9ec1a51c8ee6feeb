package globalopt

// This file surveys what a module does with the address of a global.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// variety is how many different values a variable may hold.
type variety uint8

const (
	onlyInitial variety = iota // what is stored, if anything, is what it held at the start
	oneOther                   // the initial value, or that of usage.other
	anyValue
)

// usage sums up the uses of a global. If escape is set, the rest is incomplete.
type usage struct {
	escape   *ir.Use // a use whose effect cannot be followed
	compared bool
	read     bool
	stores   int
	values   variety
	other    *ir.Instr   // a store of the one other value
	ordering ir.Ordering // the strongest of any load or store
}

func survey(g ir.Global) *usage {
	use := &usage{}
	if v, ok := g.(*ir.GlobalVar); ok && v.VarProps().ExternallyInitialized {
		use.values = anyValue
	}
	var merges map[ir.Value]bool // the instructions met so far that pass the address on
	for work := []ir.Value{g}; len(work) > 0; {
		address := work[len(work)-1]
		work = work[:len(work)-1]
		for u := range address.Uses() {
			switch user := u.User(); {
			case isBlockAddress(user):
			case !carriesAddress(u):
				if !use.add(g, u) {
					use.escape = u
					return use
				}
			case !merges[user]:
				if merges == nil {
					merges = map[ir.Value]bool{}
				}
				merges[user], work = true, append(work, user)
			}
		}
	}
	return use
}

func isBlockAddress(v ir.Value) bool {
	c := ir.AsConst(v)
	return c != nil && c.Kind() == ir.BlockAddressConst
}

// carriesAddress reports whether a user may give an address in the same object as its operand.
func carriesAddress(u *ir.Use) bool {
	in := u.Instr()
	return staysInside(u.User()) || in != nil && (in.Op() == ir.Phi || in.Op() == ir.Select)
}

// staysInside reports whether v is sure to point into the same object as its first operand.
func staysInside(v ir.Value) bool {
	op := ir.AsOperator(v)
	if op == nil {
		return false
	}
	switch op.Op() {
	case ir.GetElementPtr, ir.BitCast, ir.AddrSpaceCast:
		return v.Type().IsPointer()
	case ir.Call:
		return ir.AsInstr(v).Intrinsic() == intrinsic.ThreadLocalAddress
	}
	return false
}

// add records a use of an address in g, and reports whether its effect is known.
func (use *usage) add(g ir.Global, u *ir.Use) bool {
	in := u.Instr()
	switch {
	case in == nil || in.IsVolatile():
		return false
	case in.Op() == ir.Load:
		use.read, use.ordering = true, max(use.ordering, in.Ordering())
	case in.Op() == ir.Store && u.Index() == 1:
		use.stores, use.ordering = use.stores+1, max(use.ordering, in.Ordering())
		use.addStore(g, in)
	case in.Op() == ir.ICmp:
		use.compared = true
	case in.IsMemIntrinsic() && u.Index() == 0:
		use.stores, use.values = use.stores+1, anyValue
	case in.IsMemIntrinsic() && u.Index() == 1, u.IsCallee():
		use.read = true
	default:
		return false
	}
	return true
}

func (use *usage) addStore(g ir.Global, store *ir.Instr) {
	v, _ := g.(*ir.GlobalVar)
	switch stored := store.Operand(0); {
	case v == nil || ir.StripPointerCasts(store.Address()) != g || differsByThread(stored):
		use.values = anyValue
	case stored == v.Initializer() || isCopyOf(stored, v):
	case use.values == onlyInitial:
		use.values, use.other = oneOther, store
	case use.values == oneOther && use.other.Operand(0) != stored:
		use.values = anyValue
	}
}

// isCopyOf reports whether v is all that g held at some time.
func isCopyOf(v ir.Value, g *ir.GlobalVar) bool {
	load := ir.AsOp(v, ir.Load)
	return load != nil && load.Address() == g && load.Type() == g.ValueType()
}

// differsByThread reports whether v is a constant made from the address of a thread-local variable.
func differsByThread(v ir.Value) bool {
	return hasPart(v, func(part ir.Value) bool {
		g, ok := part.(ir.Global)
		return ok && g.Props().ThreadLocal != ir.NotThreadLocal
	})
}

// hasPart reports whether v, or a constant inside it that depends on an address, passes a test.
func hasPart(v ir.Value, test func(ir.Value) bool) bool {
	for work := []ir.Value{v}; len(work) > 0; {
		part := work[len(work)-1]
		if work = work[:len(work)-1]; test(part) {
			return true
		}
		if c := ir.AsConst(part); c != nil && c.MentionsGlobal() {
			for _, operand := range c.Operands() {
				work = append(work, operand)
			}
		}
	}
	return false
}

// accessesOf lists the addresses that are sure to be in g, each after the one that it is computed
// from, and their other uses.
func accessesOf(g *ir.GlobalVar) (addresses []ir.Value, uses []*ir.Use) {
	addresses = []ir.Value{g}
	for i := 0; i < len(addresses); i++ {
		for u := range addresses[i].Uses() {
			if staysInside(u.User()) {
				addresses = append(addresses, u.User())
			} else {
				uses = append(uses, u)
			}
		}
	}
	return addresses, uses
}

// accessorsOf lists the instructions that do something with an address that is sure to be in g.
func accessorsOf(g *ir.GlobalVar) (users []*ir.Instr) {
	_, uses := accessesOf(g)
	for _, u := range uses {
		if in := u.Instr(); in != nil {
			users = append(users, in)
		}
	}
	return users
}

// directAccesses lists the loads and stores of g's own address, and reports whether nothing else uses it.
func directAccesses(g *ir.GlobalVar) (loads, stores []*ir.Instr, only bool) {
	only = true
	for u := range g.Uses() {
		if load := ir.AsOp(u.User(), ir.Load); load != nil {
			loads = append(loads, load)
		} else if store := ir.AsOp(u.User(), ir.Store); store != nil {
			stores = append(stores, store)
		} else {
			only = false
		}
	}
	return loads, stores, only
}
