package pipeline

// The row of the pass that splits allocas.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar"
)

func sroaRows() []Row {
	return []Row{{
		Name: "sroa", Level: FunctionLevel,
		New:     func(a Args) passes.Pass { return scalar.SROA(a.Text("mode") == "preserve-cfg") },
		Summary: "Splits stack variables into the pieces that are accessed separately, and turns those into SSA values.",
		Weaker:  "Leaves scalable vectors to be promoted whole or not at all. Tracked assignments in debug information become plain declarations of the pieces.",
	}}
}
