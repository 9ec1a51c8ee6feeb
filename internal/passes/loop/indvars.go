package loop

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/internal/passes/loop/internal/idiom"
	"github.com/optplay/optplay/internal/passes/loop/internal/indvars"
	"github.com/optplay/optplay/passes"
)

// IndVars simplifies a loop's counters and what depends on them.
func IndVars(l *analysis.Loop, cx *passes.Context) { indvars.Run(l, cx) }

// Idiom replaces what a loop does bit by bit or element by element with one call that does it all.
func Idiom(l *analysis.Loop, cx *passes.Context) { idiom.Run(l, cx) }
