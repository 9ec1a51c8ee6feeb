// Why an operation on plain numbers gave poison.

package vm

import (
	"fmt"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// mostOverflowsSpelled bounds the origins that name their operands, since a loop may make a new one in each turn.
const mostOverflowsSpelled = 64

var arithmeticWords = map[ir.Opcode]struct{ noun, sign string }{
	ir.Add: {"addition", "+"},
	ir.Sub: {"subtraction", "-"},
	ir.Mul: {"multiplication", "*"},
	ir.Shl: {"shift", "<<"},
}

// poisonOf is the poison that the instruction in hand makes of its first two operands.
func (m *Machine) poisonOf(s *operation, x, y apint.Int) Cell {
	mistake, note := monitor.NoMistake, "this call gives poison for these arguments"
	switch {
	case s.op.IsShift() && y.Limit(y.Width()) == y.Width(), s.id == intrinsic.SShlSat, s.id == intrinsic.UShlSat:
		mistake, note = monitor.WideShift, "this shifts by the width or more, which gives poison"
	case s.op == ir.FPToSI || s.op == ir.FPToUI:
		mistake, note = monitor.FloatTooLarge, "this number does not fit the integer type, which gives poison"
	case overflowsSigned(s, x, y):
		mistake, note = monitor.SignedOverflow, m.overflowNote(s.op, x, y)
	case s.flags&ir.PoisonFlags != 0:
		note = "this breaks its promise (" + (s.flags & ir.PoisonFlags).String() + "), which gives poison"
	}
	return m.Memory.PoisonBy(mistake, m.Site(), note)
}

func overflowsSigned(s *operation, x, y apint.Int) bool {
	if _, isArithmetic := arithmeticWords[s.op]; !isArithmetic || !s.flags.Has(ir.NSW) {
		return false
	}
	_, outcome := fold.IntBinary(s.op, ir.NSW, x, y)
	return outcome != fold.Defined
}

func (m *Machine) overflowNote(op ir.Opcode, x, y apint.Int) string {
	words, numbers := arithmeticWords[op], ""
	if m.overflowsSpelled < mostOverflowsSpelled {
		m.overflowsSpelled++
		numbers = fmt.Sprintf(": %s %s %s does not fit in %d signed bits", x.AppendSigned(nil), words.sign, y.AppendSigned(nil), x.Width())
	}
	return "this " + words.noun + " breaks its promise (nsw), which gives poison" + numbers
}
