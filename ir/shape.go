package ir

import "slices"

// HasShape reports whether the instruction has a type and as many operands as its opcode takes,
// none of them nil. Constructors check nothing, so code that must survive invalid IR asks this
// before it uses the other accessors.
func (in *Instr) HasShape() bool {
	for i := range in.operands {
		if in.operands[i].val == nil {
			return false
		}
	}
	return in.typ != nil && in.hasOperandCount(len(in.operands))
}

func (in *Instr) hasOperandCount(n int) bool {
	switch in.op {
	case NoOp:
		return false
	case Unreachable, Fence:
		return n == 0
	case Ret:
		return n <= 1
	case Br:
		return n == 1 || n == 3
	case Switch:
		return n >= 2 && n%2 == 0
	case CleanupRet:
		return n == 1 || n == 2
	case CatchSwitch:
		return n >= 2 || n == 1 && !in.Has(HasUnwindDest)
	case IndirectBr, CleanupPad, CatchPad:
		return n >= 1
	case GetElementPtr:
		return n >= 1 && in.elemType != nil
	case Alloca:
		return n == 1 && in.elemType != nil
	case Call, Invoke, CallBr:
		targets := in.details().targets
		return in.extra != nil && in.elemType != nil && in.elemType.kind == FunctionType && n > targets &&
			(in.op == Call && targets == 0 || in.op == Invoke && targets == 2 || in.op == CallBr && targets >= 1)
	case Phi:
		return n == len(in.incoming) && !slices.Contains(in.incoming, nil)
	case LandingPad:
		return true
	case Select, CmpXchg, InsertElement:
		return n == 3
	case Resume, FNeg, Load, VAArg, ExtractValue, Freeze:
		return n == 1
	}
	return n == 2 && !in.op.IsCast() || n == 1 && in.op.IsCast()
}

// Statepoint is the call whose token a gc.relocate or a gc.result takes, or nil.
func (in *Instr) Statepoint() *Instr {
	token := AsInstr(in.Operand(0))
	if token != nil && token.op == LandingPad && token.block != nil && token.block.UniquePred() != nil {
		token = token.block.UniquePred().Terminator()
	}
	if token == nil || !token.IsCall() {
		return nil
	}
	return token
}

// LivePointers are the values among which a gc.relocate selects: its statepoint's "gc-live" bundle,
// or else that call's arguments.
func (in *Instr) LivePointers() []Value {
	statepoint := in.Statepoint()
	if statepoint == nil {
		return nil
	}
	for _, bundle := range statepoint.Bundles() {
		if bundle.Tag == "gc-live" {
			return bundle.Operands
		}
	}
	return statepoint.Args()
}
