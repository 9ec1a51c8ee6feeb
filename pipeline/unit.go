package pipeline

// The pieces of IR that steps are given.

import (
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes/inspect"
)

// Unit is the piece of IR that a step is given. The fields of outer levels are set too, except SCC.
type Unit struct {
	Level    Level
	Module   *ir.Module
	SCC      []*ir.Function
	Function *ir.Function
	Loop     *analysis.Loop
}

// Functions lists the functions with bodies that the unit has, or is in.
func (u Unit) Functions() []*ir.Function {
	switch u.Level {
	case ModuleLevel:
		return withBodies(u.Module.Functions())
	case SCCLevel:
		return withBodies(u.SCC)
	}
	return []*ir.Function{u.Function}
}

// withBodies leaves out declarations, which an erased function also is.
func withBodies(functions []*ir.Function) []*ir.Function {
	kept := make([]*ir.Function, 0, len(functions))
	for _, f := range functions {
		if !f.IsDeclaration() {
			kept = append(kept, f)
		}
	}
	return kept
}

// Name gives "module", "(@f, @g)", "@f", or a loop's header, such as "%for.cond".
func (u Unit) Name() string {
	p := print.New(u.Module)
	switch u.Level {
	case ModuleLevel:
		return "module"
	case SCCLevel:
		var names []string
		for _, f := range u.SCC {
			names = append(names, p.Ref(f))
		}
		return "(" + strings.Join(names, ", ") + ")"
	case FunctionLevel:
		return p.Ref(u.Function)
	}
	return p.Ref(u.Loop.Header())
}

// Text gives the unit's IR as opt's dumps show it. A loop comes with its preheader and its exits.
func (u Unit) Text(p *print.Printer) string {
	switch u.Level {
	case ModuleLevel:
		return p.Module()
	case LoopLevel:
		return inspect.LoopText(u.Loop, p)
	}
	var texts []string
	for _, f := range u.Functions() {
		texts = append(texts, p.Function(f))
	}
	return strings.Join(texts, "\n")
}
