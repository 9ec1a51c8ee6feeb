package combine

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/combine/aggressive"
)

// AggressiveInstCombine rewrites long idioms: an integer that is loaded or stored a piece at a time, and
// a count of bits that is written out in shifts and masks.
func AggressiveInstCombine(f *ir.Function, cx *passes.Context) { aggressive.Run(f, cx) }
