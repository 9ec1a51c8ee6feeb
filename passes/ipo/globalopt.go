package ipo

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/ipo/globalopt"
)

// GlobalOpt simplifies the globals whose uses are all known, and erases those that have none.
func GlobalOpt(m *ir.Module, cx *passes.Context) { globalopt.Run(m, cx) }
