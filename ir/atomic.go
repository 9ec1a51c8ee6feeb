package ir

import "github.com/optplay/optplay/ir/intrinsic"

// Ordering says how a memory access is ordered among threads.
type Ordering uint8

// The orderings, from weak to strong; neither of Acquire and Release is stronger than the other.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

// String returns the keyword.
func (o Ordering) String() string {
	return [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}[o]
}

// RMWOp is the operation of an atomicrmw.
type RMWOp uint8

// The operations of atomicrmw.
const (
	RMWXchg RMWOp = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWFMaximum
	RMWFMinimum

	// NumRMWOps is one more than the last operation.
	NumRMWOps
)

// String returns the keyword.
func (op RMWOp) String() string {
	return [NumRMWOps]string{
		"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "uinc_wrap", "udec_wrap",
		"usub_cond", "usub_sat", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum",
	}[op]
}

// IsFloat reports whether the operation works on floats.
func (op RMWOp) IsFloat() bool { return op >= RMWFAdd }

// Atomic is what makes a load, store, fence, cmpxchg or atomicrmw atomic.
type Atomic struct {
	Ordering Ordering
	Failure  Ordering // of a cmpxchg that does not store
	Op       RMWOp
	Scope    string // the syncscope; "" is the whole system
}

// Atomic describes the instruction's atomicity. It is the zero value for an ordinary one.
func (in *Instr) Atomic() Atomic { return in.details().atomic }

// SetAtomic sets the instruction's atomicity.
func (in *Instr) SetAtomic(a Atomic) {
	if a != in.Atomic() {
		in.editDetails().atomic = a
	}
}

// Ordering is the instruction's ordering; of a cmpxchg, on success.
func (in *Instr) Ordering() Ordering { return in.details().atomic.Ordering }

// IsAtomic reports whether the instruction has an ordering.
func (in *Instr) IsAtomic() bool { return in.Ordering() != NotAtomic }

// IsVolatile reports whether the instruction is a volatile access, or calls an intrinsic that is told to make one.
func (in *Instr) IsVolatile() bool {
	return in.flags.Has(Volatile) || (in.op.IsCall() && in.isVolatileCall())
}

func (in *Instr) isVolatileCall() bool {
	switch id := in.Intrinsic(); {
	case id == intrinsic.None:
		return false
	case id == intrinsic.MatrixColumnMajorLoad:
		return !IsZero(in.Operand(2))
	case id == intrinsic.MatrixColumnMajorStore, id == intrinsic.ExperimentalMemsetPattern, in.IsMemIntrinsic():
		return !IsZero(in.Operand(3))
	}
	return false
}

// IsSimple reports whether an access is neither atomic nor volatile.
func (in *Instr) IsSimple() bool { return !in.IsAtomic() && !in.IsVolatile() }

// IsUnordered reports whether an access is not volatile and orders nothing.
func (in *Instr) IsUnordered() bool { return in.Ordering() <= Unordered && !in.IsVolatile() }
