package loop

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop/idiom"
	"github.com/optplay/optplay/passes/loop/indvars"
)

// IndVars simplifies a loop's counters and what depends on them.
func IndVars(l *analysis.Loop, cx *passes.Context) { indvars.Run(l, cx) }

// Idiom replaces what a loop does bit by bit or element by element with one call that does it all.
func Idiom(l *analysis.Loop, cx *passes.Context) { idiom.Run(l, cx) }
