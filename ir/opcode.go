package ir

import "slices"

// Opcode says what an instruction does.
type Opcode uint8

// The opcodes, each with its operands where their order is not that of the text.
const (
	NoOp Opcode = iota // no instruction has this opcode

	Ret
	Br     // target; or condition, false target, true target
	Switch // value, default, then a constant and a target for each case
	IndirectBr
	Invoke // arguments, bundle operands, normal target, unwind target, callee
	Resume
	Unreachable
	CleanupRet  // pad, then the unwind target if there is one
	CatchRet    // pad, target
	CatchSwitch // parent pad, the unwind target if it has the flag HasUnwindDest, handlers
	CallBr      // arguments, bundle operands, default target, indirect targets, callee

	FNeg
	Add
	FAdd
	Sub
	FSub
	Mul
	FMul
	UDiv
	SDiv
	FDiv
	URem
	SRem
	FRem
	Shl
	LShr
	AShr
	And
	Or
	Xor

	Alloca // count
	Load
	Store
	GetElementPtr
	Fence
	CmpXchg
	AtomicRMW

	Trunc
	ZExt
	SExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	FPTrunc
	FPExt
	PtrToInt
	PtrToAddr
	IntToPtr
	BitCast
	AddrSpaceCast

	CleanupPad // arguments, parent pad
	CatchPad   // arguments, catchswitch
	ICmp
	FCmp
	Phi  // values; the blocks that they come from are not operands
	Call // arguments, bundle operands, callee
	Select
	VAArg
	ExtractElement
	InsertElement
	ShuffleVector // two vectors; the mask is in Indices
	ExtractValue
	InsertValue
	LandingPad // clauses: a filter if its type is an array, else a catch
	Freeze

	// NumOpcodes is one more than the last opcode.
	NumOpcodes
)

type opTrait uint8

const (
	terminator opTrait = 1 << iota
	binaryOp
	castOp
	commutative
	associative
	ehPad
	callOp
)

const wrapFlags = NUW | NSW

// opcodes is the one table of what each opcode is called, what it is, and which flags it can carry.
var opcodes = [NumOpcodes]struct {
	name   string
	traits opTrait
	flags  Flags
}{
	Ret:         {"ret", terminator, 0},
	Br:          {"br", terminator, 0},
	Switch:      {"switch", terminator, 0},
	IndirectBr:  {"indirectbr", terminator, 0},
	Invoke:      {"invoke", terminator | callOp, 0},
	Resume:      {"resume", terminator, 0},
	Unreachable: {"unreachable", terminator, 0},
	CleanupRet:  {"cleanupret", terminator, 0},
	CatchRet:    {"catchret", terminator, 0},
	CatchSwitch: {"catchswitch", terminator | ehPad, HasUnwindDest},
	CallBr:      {"callbr", terminator | callOp, 0},

	FNeg: {"fneg", 0, FastMath},
	Add:  {"add", binaryOp | commutative | associative, wrapFlags},
	FAdd: {"fadd", binaryOp | commutative, FastMath},
	Sub:  {"sub", binaryOp, wrapFlags},
	FSub: {"fsub", binaryOp, FastMath},
	Mul:  {"mul", binaryOp | commutative | associative, wrapFlags},
	FMul: {"fmul", binaryOp | commutative, FastMath},
	UDiv: {"udiv", binaryOp, Exact},
	SDiv: {"sdiv", binaryOp, Exact},
	FDiv: {"fdiv", binaryOp, FastMath},
	URem: {"urem", binaryOp, 0},
	SRem: {"srem", binaryOp, 0},
	FRem: {"frem", binaryOp, FastMath},
	Shl:  {"shl", binaryOp, wrapFlags},
	LShr: {"lshr", binaryOp, Exact},
	AShr: {"ashr", binaryOp, Exact},
	And:  {"and", binaryOp | commutative | associative, 0},
	Or:   {"or", binaryOp | commutative | associative, Disjoint},
	Xor:  {"xor", binaryOp | commutative | associative, 0},

	Alloca:        {"alloca", 0, InAlloca | SwiftError},
	Load:          {"load", 0, Volatile},
	Store:         {"store", 0, Volatile},
	GetElementPtr: {"getelementptr", 0, InBounds | NUSW | NUW},
	Fence:         {"fence", 0, 0},
	CmpXchg:       {"cmpxchg", 0, Weak | Volatile},
	AtomicRMW:     {"atomicrmw", 0, Volatile},

	Trunc:         {"trunc", castOp, wrapFlags},
	ZExt:          {"zext", castOp, NonNeg},
	SExt:          {"sext", castOp, 0},
	FPToUI:        {"fptoui", castOp, 0},
	FPToSI:        {"fptosi", castOp, 0},
	UIToFP:        {"uitofp", castOp, NonNeg},
	SIToFP:        {"sitofp", castOp, 0},
	FPTrunc:       {"fptrunc", castOp, FastMath},
	FPExt:         {"fpext", castOp, FastMath},
	PtrToInt:      {"ptrtoint", castOp, 0},
	PtrToAddr:     {"ptrtoaddr", castOp, 0},
	IntToPtr:      {"inttoptr", castOp, 0},
	BitCast:       {"bitcast", castOp, 0},
	AddrSpaceCast: {"addrspacecast", castOp, 0},

	CleanupPad:     {"cleanuppad", ehPad, 0},
	CatchPad:       {"catchpad", ehPad, 0},
	ICmp:           {"icmp", 0, SameSign},
	FCmp:           {"fcmp", 0, FastMath},
	Phi:            {"phi", 0, FastMath},
	Call:           {"call", callOp, FastMath | Tail | MustTail | NoTail},
	Select:         {"select", 0, FastMath},
	VAArg:          {"va_arg", 0, 0},
	ExtractElement: {"extractelement", 0, 0},
	InsertElement:  {"insertelement", 0, 0},
	ShuffleVector:  {"shufflevector", 0, 0},
	ExtractValue:   {"extractvalue", 0, 0},
	InsertValue:    {"insertvalue", 0, 0},
	LandingPad:     {"landingpad", ehPad, Cleanup},
	Freeze:         {"freeze", 0, 0},
}

// String is the opcode's keyword.
func (op Opcode) String() string { return opcodes[op].name }

// AllowedFlags are the flags that an instruction with this opcode can carry. A phi, a select or a
// call has fast-math flags only if it gives floats.
func (op Opcode) AllowedFlags() Flags { return opcodes[op].flags }

// IsTerminator reports whether the opcode ends a block.
func (op Opcode) IsTerminator() bool { return opcodes[op].traits&terminator != 0 }

// IsBinary reports whether the opcode is arithmetic or logic on two values of one type.
func (op Opcode) IsBinary() bool { return opcodes[op].traits&binaryOp != 0 }

// IsCast reports whether the opcode converts a value to another type.
func (op Opcode) IsCast() bool { return opcodes[op].traits&castOp != 0 }

// IsCommutative reports whether a binary opcode's operands can be swapped.
func (op Opcode) IsCommutative() bool { return opcodes[op].traits&commutative != 0 }

// IsAssociative reports whether a chain of this opcode can be regrouped, whatever its flags.
func (op Opcode) IsAssociative() bool { return opcodes[op].traits&associative != 0 }

// DistributesOver reports whether "x op (y inner z)" is "(x op y) inner (x op z)".
func (op Opcode) DistributesOver(inner Opcode) bool {
	return slices.Contains(distributesOver[op], inner)
}

var distributesOver = [NumOpcodes][]Opcode{Mul: {Add, Sub}, And: {Or, Xor}, Or: {And}}

// IsEHPad reports whether the opcode starts a block that exceptions unwind to.
func (op Opcode) IsEHPad() bool { return opcodes[op].traits&ehPad != 0 }

// IsCall reports whether the opcode is call, invoke or callbr.
func (op Opcode) IsCall() bool { return opcodes[op].traits&callOp != 0 }

// IsCompare reports whether the opcode is icmp or fcmp.
func (op Opcode) IsCompare() bool { return op == ICmp || op == FCmp }

// IsShift reports whether the opcode is shl, lshr or ashr.
func (op Opcode) IsShift() bool { return op == Shl || op == LShr || op == AShr }

// IsBitwise reports whether the opcode is and, or or xor.
func (op Opcode) IsBitwise() bool { return op == And || op == Or || op == Xor }

// IsIntDivRem reports whether the opcode divides integers, and so may trap.
func (op Opcode) IsIntDivRem() bool { return op == UDiv || op == SDiv || op == URem || op == SRem }
