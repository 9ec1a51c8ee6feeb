package cost

import "github.com/optplay/optplay/ir"

// AreBorrowed reports whether a module is for a machine that has no price list here, and so gets that of x86-64.
func AreBorrowed(m *ir.Module) bool {
	return m.Target().Machine(ir.NewAttrSet()).IsBorrowed
}
