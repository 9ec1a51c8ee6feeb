package loop

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// Simplify gives every loop a preheader, one backedge and dedicated exits.
func Simplify(f *ir.Function, cx *passes.Context) { edit.SimplifyLoops(f, cx) }
