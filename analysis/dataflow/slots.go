package dataflow

import "github.com/optplay/optplay/ir"

// slots are the allocas that behave as a textbook's variables: only their own loads read them, and only their
// own stores write them, whole.
type slots struct{ ir.InstrSet }

func slotsOf(f *ir.Function) *slots {
	found := new(slots)
	for in := range f.Entry().Instrs() {
		if in.Op() == ir.Alloca && isPlainVariable(in) {
			found.Add(in)
		}
	}
	return found
}

func isPlainVariable(alloca *ir.Instr) bool {
	for u := range alloca.Uses() {
		user := u.Instr()
		isAddress := user.Op() == ir.Load || (user.Op() == ir.Store && u.Index() == 1)
		isWholeAccess := isAddress && !user.IsVolatile() && user.AccessType() == alloca.ElemType()
		if !isWholeAccess && !user.IsLifetimeMarker() {
			return false
		}
	}
	return true
}

// accessedBy gives the slot that an instruction reads, if op is Load, or writes, if it is Store. Otherwise it gives nil.
func (s *slots) accessedBy(in *ir.Instr, op ir.Opcode) *ir.Instr {
	if in.Op() != op {
		return nil
	}
	if slot := ir.AsInstr(in.Address()); slot != nil && s.Has(slot) {
		return slot
	}
	return nil
}
