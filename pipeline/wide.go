package pipeline

// Integers so wide that optimizing them would take minutes. Known bits and ranges are computed at full width, and
// create no IR, so the budget for growth does not see that work.

import (
	"fmt"
	"slices"

	"github.com/optplay/optplay/ir"
)

const widestOptimized = 1 << 13

func hasWideInteger(f *ir.Function) bool {
	for in := range f.Instrs() {
		if in.Type().Bits() > widestOptimized {
			return true
		}
		for i := range in.NumOperands() {
			if operand := in.Operand(i); operand != nil && operand.Type().Bits() > widestOptimized {
				return true
			}
		}
	}
	return false
}

// declinesWide reports whether a function is to be left as it is, and tells the user.
func (r *runner) declinesWide(f *ir.Function) bool {
	if !r.hasWideIntegers || !hasWideInteger(f) {
		return false
	}
	r.cx.Warn(fmt.Sprintf("function passes skip @%s: it computes with an integer of more than %d bits", f.Name(), widestOptimized))
	return true
}

func anyWideInteger(m *ir.Module) bool {
	return m.WidestInt() > widestOptimized && slices.ContainsFunc(m.Functions(), hasWideInteger)
}
