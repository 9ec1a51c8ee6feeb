package pipeline

// The rows of the passes that infer attributes.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/ipo"
)

func attrsRows() []Row {
	return []Row{{
		Name: "function-attrs", Level: SCCLevel,
		New:     func(a Args) passes.Pass { return ipo.FunctionAttrs(a.Bool("skip-non-recursive-function-attrs")) },
		Summary: "Works out from a function's body what it may do to memory and to its arguments, and how it may end.",
		Weaker:  "Leaves convergent on a function that the linker may replace. Takes an atomic access that synchronizes to touch all memory.",
	}, {
		Name: "rpo-function-attrs", Level: ModuleLevel, New: OnModule(ipo.RPOFunctionAttrs),
		Summary: "Marks an internal function norecurse if all its callers are.",
	}, {
		Name: "inferattrs", Level: ModuleLevel, New: OnModule(ipo.InferAttrs),
		Summary: "Gives the declarations of library functions, such as malloc and strlen, the attributes that their standards imply.",
		Weaker:  "Knows only the common functions of C and POSIX.",
	}}
}
