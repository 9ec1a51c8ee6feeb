package ipo

import (
	"github.com/optplay/optplay/internal/passes/ipo/internal/globalopt"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// GlobalOpt simplifies the globals whose uses are all known, and erases those that have none.
func GlobalOpt(m *ir.Module, cx *passes.Context) { globalopt.Run(m, cx) }
