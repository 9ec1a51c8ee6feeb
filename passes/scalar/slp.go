package scalar

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar/slp"
)

// SLPVectorizer turns like operations on neighbouring memory, within one block, into operations on vectors.
func SLPVectorizer(f *ir.Function, cx *passes.Context) { slp.Run(f, cx) }
