package debuginfo

import (
	"iter"

	"github.com/optplay/optplay/ir"
)

// The operations of a DIExpression, a small stack program that computes a variable from a value.
const (
	OpDeref             = 0x06
	OpConstU            = 0x10
	OpConstS            = 0x11
	OpDup               = 0x12
	OpOver              = 0x14
	OpSwap              = 0x16
	OpRot               = 0x17
	OpXDeref            = 0x18
	OpAbs               = 0x19
	OpAnd               = 0x1a
	OpDiv               = 0x1b
	OpMinus             = 0x1c
	OpMod               = 0x1d
	OpMul               = 0x1e
	OpNeg               = 0x1f
	OpNot               = 0x20
	OpOr                = 0x21
	OpPlus              = 0x22
	OpPlusUConst        = 0x23
	OpShl               = 0x24
	OpShr               = 0x25
	OpShrA              = 0x26
	OpXor               = 0x27
	OpEq                = 0x29
	OpGe                = 0x2a
	OpGt                = 0x2b
	OpLe                = 0x2c
	OpLt                = 0x2d
	OpNe                = 0x2e
	OpLit0              = 0x30
	OpReg0              = 0x50
	OpBReg0             = 0x70
	OpRegX              = 0x90
	OpBRegX             = 0x92
	OpDerefSize         = 0x94
	OpPushObjectAddress = 0x97
	OpStackValue        = 0x9f
	OpFragment          = 0x1000
	OpConvert           = 0x1001
	OpTagOffset         = 0x1002
	OpEntryValue        = 0x1003
	OpImplicitPointer   = 0x1004
	OpArg               = 0x1005
	OpExtractBitsSExt   = 0x1006
	OpExtractBitsZExt   = 0x1007
)

// NewExpr returns the DIExpression of these operations, each followed by its arguments.
func NewExpr(cx *ir.Context, elements ...uint64) *ir.MDNode {
	operands := make([]ir.Metadata, len(elements))
	for i, element := range elements {
		operands[i] = ir.MDInt(element)
	}
	return cx.Node("DIExpression", operands)
}

// Elements returns the numbers of a DIExpression in a new slice.
func Elements(expr *ir.MDNode) []uint64 {
	elements := make([]uint64, expr.NumOperands())
	for i, operand := range expr.Operands() {
		number, _ := operand.(ir.MDInt)
		elements[i] = uint64(number)
	}
	return elements
}

// Ops yields each operation with its arguments, of which the last operation may have too few.
func Ops(elements []uint64) iter.Seq2[uint64, []uint64] {
	return func(yield func(uint64, []uint64) bool) {
		for rest := elements; len(rest) > 0; {
			end := min(1+numArgs(rest[0]), len(rest))
			if !yield(rest[0], rest[1:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func numArgs(op uint64) int {
	switch op {
	case OpConvert, OpFragment, OpExtractBitsSExt, OpExtractBitsZExt, OpBRegX:
		return 2
	case OpConstU, OpConstS, OpDerefSize, OpPlusUConst, OpTagOffset, OpEntryValue, OpArg, OpRegX:
		return 1
	}
	if OpBReg0 <= op && op < OpRegX {
		return 1
	}
	return 0
}

// Fragment is the part of its variable that an expression describes, in bits, if that is not the whole.
func Fragment(expr *ir.MDNode) (offset, size uint64, ok bool) {
	for op, args := range Ops(Elements(expr)) {
		if op == OpFragment && len(args) == 2 {
			return args[0], args[1], true
		}
	}
	return 0, 0, false
}

// IsValidExpr reports whether the operations are all allowed, complete and in their places.
func IsValidExpr(elements []uint64) bool {
	end := 0
	for op, args := range Ops(elements) {
		start := end
		end += 1 + len(args)
		rest := elements[end:]
		switch {
		case len(args) < numArgs(op):
			return false
		case OpReg0 <= op && op < OpRegX:
			return true // opt looks no further than a register
		case op == OpFragment:
			return len(rest) == 0
		case op == OpEntryValue:
			return args[0] == 1 && (start == 0 || start == 2 && elements[0] == OpArg && elements[1] == 0)
		case op == OpStackValue && len(rest) > 0 && rest[0] != OpFragment, op == OpSwap && len(elements) == 1, !isAllowed(op):
			return false
		}
	}
	return true
}

func isAllowed(op uint64) bool {
	switch op {
	case OpDeref, OpConstU, OpConstS, OpDup, OpOver, OpRegX, OpBRegX, OpDerefSize, OpPushObjectAddress, OpStackValue, OpLit0:
		return true
	}
	return OpSwap <= op && op <= OpXor || OpEq <= op && op <= OpNe || OpFragment <= op && op <= OpExtractBitsZExt
}

// VariableBits is the size of a variable's type, if that is known.
func VariableBits(variable *ir.MDNode) (bits uint64, known bool) {
	sized := follow(Node(variable, "type"), "baseType", func(t *ir.MDNode) bool {
		return Int(t, "size") != 0 || t.Class() != "DIDerivedType"
	})
	return Int(sized, "size"), Int(sized, "size") != 0
}
