package engine

// What each step ran on. A run has a hundred steps for each function, so they share one description of it.

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
)

// Scope is the part of the module that a step is about.
type Scope struct {
	Unit string `json:"unit,omitempty"` // "@f", "%header in @f" or "@f, @g"; empty for the module
	// About lists, by index in Result.Functions, the functions of the unit, or those that a module pass changed.
	About []int `json:"about,omitempty"`

	functions []ir.ID // of the unit, unless that is the module
	index     int     // among those of the run
}

// scopes makes the scopes of a run.
type scopes struct {
	printer   *print.Printer
	all       []*Scope // the first is the module's
	functions []string // the names of all that were met
	known     map[*ir.Function]*knownFunction

	// The next step is likely to be about the same as the last.
	lastFunction *knownFunction
	lastLoop     struct {
		*Scope
		header *ir.Block
		epoch  ir.Epoch
	}
}

type knownFunction struct {
	function *ir.Function
	index    int
	name     string // that it had when scope was made
	scope    *Scope
}

func newScopes(m *ir.Module) *scopes {
	s := &scopes{printer: print.New(m), all: []*Scope{{}}, known: map[*ir.Function]*knownFunction{}}
	for _, f := range m.Functions() {
		if !f.IsDeclaration() {
			s.know(f)
		}
	}
	return s
}

func (s *scopes) add(scope Scope) *Scope {
	scope.index = len(s.all)
	s.all = append(s.all, &scope)
	return &scope
}

func (s *scopes) know(f *ir.Function) *knownFunction {
	if s.lastFunction != nil && s.lastFunction.function == f {
		return s.lastFunction
	}
	known := s.known[f]
	if known == nil {
		known = &knownFunction{function: f, index: len(s.functions)}
		s.known[f], s.functions = known, append(s.functions, s.printer.Ref(f))
	}
	s.lastFunction = known
	return known
}

func (s *scopes) of(unit *pipeline.Unit) *Scope {
	switch unit.Level {
	case pipeline.ModuleLevel:
		return s.all[0]
	case pipeline.SCCLevel:
		return s.ofComponent(unit.Functions())
	case pipeline.FunctionLevel:
		return s.ofFunction(unit.Function)
	}
	return s.ofLoop(unit.Loop.Header(), unit.Function)
}

func (s *scopes) ofFunction(f *ir.Function) *Scope {
	known := s.know(f)
	if known.scope == nil || known.name != f.Name() {
		known.name = f.Name()
		known.scope = s.add(Scope{Unit: s.printer.Ref(f), About: []int{known.index}, functions: []ir.ID{f.ID()}})
	}
	return known.scope
}

func (s *scopes) ofLoop(header *ir.Block, f *ir.Function) *Scope {
	last := &s.lastLoop
	if last.header == header && last.epoch == f.Epoch() {
		return last.Scope
	}
	scope := *s.ofFunction(f)
	scope.Unit = s.printer.Ref(header) + " in " + scope.Unit
	if last.header != header || last.Unit != scope.Unit {
		last.Scope = s.add(scope)
	}
	last.header, last.epoch = header, f.Epoch()
	return last.Scope
}

// mostNames bounds the label of a call-graph component, which can have thousands of functions.
const mostNames = 3

func (s *scopes) ofComponent(functions []*ir.Function) *Scope {
	if len(functions) == 1 {
		return s.ofFunction(functions[0])
	}
	var scope Scope
	var names []string
	for i, f := range functions {
		scope.About, scope.functions = append(scope.About, s.know(f).index), append(scope.functions, f.ID())
		if i < mostNames {
			names = append(names, s.printer.Ref(f))
		}
	}
	scope.Unit = strings.Join(names, ", ")
	if more := len(functions) - len(names); more > 0 {
		scope.Unit += " and " + strconv.Itoa(more) + " more"
	}
	return s.add(scope)
}

// ofChanges is the scope of a module pass.
func (s *scopes) ofChanges(changes []change) *Scope {
	var scope Scope
	for _, each := range changes {
		scope.About = append(scope.About, s.know(each.function).index)
	}
	return s.add(scope)
}
