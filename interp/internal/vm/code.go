// The decoded form of a function: a row of small operations on numbered cells.

package vm

import (
	"github.com/optplay/optplay/interp/internal/libc"
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// register numbers a cell of a frame. Register 0 holds zero, and stands for an operand that is not there.
type register = int32

type opcode uint8

const (
	// These compute one scalar. Each but the first has a fast path in quick; compute does the rest.
	opCompute opcode = iota
	opAdd
	opSub
	opMul
	opUDiv
	opSDiv
	opURem
	opSRem
	opAnd
	opOr
	opXor
	opShl
	opLShr
	opAShr
	opFunnel
	opICmp
	opMinMax
	opZExt // and trunc
	opSExt
	opFAdd
	opFSub
	opFMul
	opFDiv
	opFMulAdd
	opFCmp
	opFloatCast
	opIntToFloat
	opFloatToInt

	opMove
	opSelect // a ? b : c
	opPointerCompare
	opOffset // a + b*imm, for one step of a getelementptr
	opLoad   // of one cell from a, with alignment imm
	opStore  // of b to a, likewise
	opAlloca
	opPromise
	opJump   // along edge imm
	opBranch // along edge imm if a, and else along the next
	opSwitch // edge imm is the default
	opCall
	opReturn // of imm cells at a
	opRare   // runs detail.run
)

// op is one operation. An instruction may take none or many: one on vectors takes one for each lane.
type op struct {
	code         opcode
	width        uint8 // of the first operand, or of what is loaded or stored
	to           uint8 // the width of the result
	orders       uint8 // the outcomes of a comparison for which it holds, as in an fcmp's predicate
	signed       bool
	pointer      bool // a load gives one
	dormant      bool // an alloca waits for llvm.lifetime.start
	flags        ir.Flags
	dst, a, b, c register
	imm          uint64
	*detail
}

// detail is what the fast paths have no need of.
type detail struct {
	in       *ir.Instr
	meaning  *operation
	call     *callSite
	cases    []switchCase // by ascending value
	promises []promise
	run      func(regs []Cell)
}

// operation is a function of up to three scalars: an instruction, an intrinsic, or one of math.h.
type operation struct {
	op        ir.Opcode // Call for the last two
	id        intrinsic.ID
	math      string
	predicate ir.Predicate
	flags     ir.Flags
	operands  []*ir.Type
	result    *ir.Type
}

type switchCase struct {
	value uint64
	edge  int
}

// edge is a way into a block. Taking it sets the block's phis, and pays for all its instructions.
type edge struct {
	target *ir.Block
	pc     int
	steps  int64
	moves  []move
	count  uint64
}

type move struct{ to, from register }

// operand is where a whole value lies.
type operand struct {
	at, cells register
	t         *ir.Type
}

func (o operand) in(regs []Cell) []Cell { return regs[o.at:][:o.cells] }

// function is a function of the module, decoded when it is first called.
type function struct {
	source *ir.Function
	// One of these may stand in for a declaration.
	native *libc.Function
	math   *operation

	ops       []op
	edges     []edge
	firstEdge ir.BlockMap[int]
	edgesInto ir.BlockMap[[]int]
	// A frame is register 0, the arguments, the results of instructions, and a copy of constants.
	size      int
	constants []Cell
	exposes   []memory.Tag // the objects whose addresses those constants hold as numbers
	params    []operand
	returned  operand         // the parameter that is marked so, if any
	byValue   bool            // some parameter is byval
	onEntry   []promise       // of the parameters
	onReturn  []promise       // of the result, at register 0
	choices   monitor.Choices // that any call of it is taken to make
	calls     uint64
}
