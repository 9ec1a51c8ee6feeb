package scalar

import (
	"github.com/optplay/optplay/internal/passes/scalar/internal/slp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// SLPVectorizer turns like operations on neighbouring memory, within one block, into operations on vectors.
func SLPVectorizer(f *ir.Function, cx *passes.Context) { slp.Run(f, cx) }
