package ir

import (
	"slices"

	"github.com/optplay/optplay/ir/target"
)

// Module is one file of IR.
type Module struct {
	*Context
	header    Header
	target    *target.Target // of the header's triple
	functions globalList[*Function]
	vars      globalList[*GlobalVar]
	aliases   globalList[*Alias]
	namedMD   []NamedMD
	names     symbols
	comdats   map[*Comdat]int // how many globals each holds
	epoch     Epoch
	validAt   Epoch
}

// Header is what a module says about itself, but for its data layout.
type Header struct {
	Name       string // the ModuleID
	SourceFile string
	Triple     string
	Asm        string // module-level assembly, each line with its newline
}

// NamedMD is a named list of metadata, such as !llvm.module.flags.
type NamedMD struct {
	Name  string
	Nodes []*MDNode
}

// NewModule returns an empty module with a context of its own.
func NewModule(name string) *Module {
	header := Header{Name: name, SourceFile: name}
	return &Module{Context: newContext(), header: header, target: target.Of(""), names: symbols{global: true}}
}

func (m *Module) touch() Epoch {
	m.epoch = m.tick()
	return m.epoch
}

// GlobalsEpoch is the time of the last change outside function bodies: to the header, the set of
// globals, a signature, an attribute or an initializer.
func (m *Module) GlobalsEpoch() Epoch { return m.epoch }

// Header returns a copy of the module's header.
func (m *Module) Header() Header { return m.header }

// SetHeader replaces the module's header.
func (m *Module) SetHeader(h Header) {
	m.header, m.target = h, target.Of(h.Triple)
	m.touch()
}

// Target describes the machine that the module's triple names.
func (m *Module) Target() *target.Target { return m.target }

// SetLayout replaces the data layout.
func (m *Module) SetLayout(l *Layout) {
	m.layout = l
	m.touch()
}

// Functions lists the functions, declarations included. Later changes leave the list as it is, so
// a loop over it may add and erase functions; an erased one has no Module.
func (m *Module) Functions() []*Function { return m.functions.all() }

// Vars lists the global variables, as Functions does.
func (m *Module) Vars() []*GlobalVar { return m.vars.all() }

// Aliases lists the aliases and ifuncs, as Functions does.
func (m *Module) Aliases() []*Alias { return m.aliases.all() }

// Globals lists the variables, then the aliases and ifuncs, then the functions.
func (m *Module) Globals() []Global {
	return appendGlobals(appendGlobals(appendGlobals(nil, m.Vars()), m.Aliases()), m.Functions())
}

func appendGlobals[G Global](all []Global, some []G) []Global {
	for _, g := range some {
		all = append(all, g)
	}
	return all
}

// Global finds the global of this name, or returns nil.
func (m *Module) Global(name string) Global {
	g, _ := m.names.values[name].(Global)
	return g
}

// Function finds the function of this name, or returns nil.
func (m *Module) Function(name string) *Function {
	f, _ := m.names.values[name].(*Function)
	return f
}

// Add puts a new global at the end of its list. A name that is taken gets a number.
func (m *Module) Add(g Global) { m.AddBefore(g, nil) }

// AddBefore puts a new global before another of its kind, or at the end if that is nil.
func (m *Module) AddBefore(g, before Global) {
	switch g := g.(type) {
	case *Function:
		m.functions.insert(g, before)
	case *GlobalVar:
		m.vars.insert(g, before)
	case *Alias:
		m.aliases.insert(g, before)
	}
	core := g.globalCore()
	core.module = m
	m.countInComdat(core.props.Comdat, +1)
	m.names.add(&core.value, g)
	core.touch()
}

func (m *Module) remove(g Global) {
	core := g.globalCore()
	core.touch()
	core.module = nil
	m.countInComdat(core.props.Comdat, -1)
	m.names.remove(&core.value)
	switch g.(type) {
	case *Function:
		m.functions.stale = true
	case *GlobalVar:
		m.vars.stale = true
	case *Alias:
		m.aliases.stale = true
	}
}

// ComdatSize is how many of the module's globals are in a comdat.
func (m *Module) ComdatSize(c *Comdat) int { return m.comdats[c] }

func (m *Module) countInComdat(c *Comdat, change int) {
	if c == nil {
		return
	}
	if m.comdats == nil {
		m.comdats = map[*Comdat]int{}
	}
	m.comdats[c] += change
}

// globalList drops erased globals lazily, so that erasing many takes linear time. It never changes
// a slice that it has handed out.
type globalList[G Global] struct {
	items []G
	ahead map[Global][]G // those that wait to be put in front of each item
	stale bool
}

func (l *globalList[G]) all() []G {
	switch {
	case !l.stale:
	case l.ahead == nil: // callers may still be going through the old slice
		l.items, l.stale = slices.DeleteFunc(slices.Clone(l.items), func(g G) bool { return g.Module() == nil }), false
	default:
		var reversed []G
		for work := slices.Clone(l.items); len(work) > 0; {
			g := work[len(work)-1]
			if work = append(work[:len(work)-1], l.ahead[g]...); g.Module() != nil {
				reversed = append(reversed, g)
			}
		}
		slices.Reverse(reversed)
		l.items, l.ahead, l.stale = reversed, nil, false
	}
	return slices.Clip(l.items)
}

func (l *globalList[G]) insert(g G, before Global) {
	if before == nil {
		l.items = append(l.items, g)
		return
	}
	if l.ahead == nil {
		l.ahead = map[Global][]G{}
	}
	l.ahead[before], l.stale = append(l.ahead[before], g), true
}

// NamedMetadata lists the module's named metadata.
func (m *Module) NamedMetadata() []NamedMD { return m.namedMD }

// Named returns the nodes of one piece of named metadata.
func (m *Module) Named(name string) []*MDNode {
	for _, named := range m.namedMD {
		if named.Name == name {
			return slices.Clip(named.Nodes)
		}
	}
	return nil
}

// SetNamed adds or replaces a piece of named metadata.
func (m *Module) SetNamed(name string, nodes []*MDNode) {
	m.touch()
	for i := range m.namedMD {
		if m.namedMD[i].Name == name {
			m.namedMD[i].Nodes = nodes
			return
		}
	}
	m.namedMD = append(m.namedMD, NamedMD{name, nodes})
}

// RemoveNamed deletes a piece of named metadata.
func (m *Module) RemoveNamed(name string) {
	if i := slices.IndexFunc(m.namedMD, func(named NamedMD) bool { return named.Name == name }); i >= 0 {
		m.namedMD = slices.Delete(slices.Clone(m.namedMD), i, i+1)
		m.touch()
	}
}

// Flag is the value of an entry of !llvm.module.flags, or nil.
func (m *Module) Flag(key string) Metadata {
	for _, flag := range m.Named("llvm.module.flags") {
		if flag.NumOperands() == 3 && flag.Operand(1) == MDString(key) {
			return flag.Operand(2)
		}
	}
	return nil
}

// StripTypeNames makes every named struct print as a number.
func (m *Module) StripTypeNames() {
	for name, t := range m.namedStructs {
		t.name = ""
		delete(m.namedStructs, name)
		m.touch()
	}
}

// MayHaveStrays reports whether some instruction that has not been erased is in none of the module's functions.
func (m *Module) MayHaveStrays() bool {
	placed := 0
	for _, f := range m.Functions() {
		placed += f.NumInstrs()
	}
	return placed != m.liveInstrs
}

// NoteValid is how the verifier marks the module as it is now.
func (m *Module) NoteValid() { m.validAt = m.clock + 1 }

// IsKnownValid reports whether nothing has changed since NoteValid.
func (m *Module) IsKnownValid() bool { return m.validAt == m.clock+1 }
