// Package ir is the data model of LLVM IR, and holds its only mutators.
//
// A [Module] has globals, a [Function] has blocks, and a [Block] has instructions. Everything that
// can be an operand is a [Value], which knows its uses. Types, constants and metadata are interned
// in the module's [Context], so equal ones compare equal with ==.
//
// Every mutator advances an [Epoch], so nothing has to say by hand that it changed the IR.
// Slices returned by accessors belong to the IR: read them, never write them.
package ir

// ID identifies a value within its module. It is never reused, so it follows an instruction from
// pass to pass.
type ID uint32

// Epoch is a time on a module's clock, which every mutation advances.
type Epoch uint64

// Observer hears where instructions come from and what becomes of them.
type Observer interface {
	Cloned(original, clone *Instr)
	Replaced(old, replacement Value)
}

// Context owns what a module interns, its data layout and its clock. It is not safe for
// concurrent use.
type Context struct {
	clock      Epoch
	weakenedAt Epoch
	lastID     ID
	observer   Observer
	layout     *Layout

	widestInt  int // of the types so far
	liveInstrs int // that have been made and not erased

	created     int64
	budget      *Budget // nil while nothing is limited
	growthLimit int64   // 0 for the usual one

	basicTypes   [numTypeKinds]*Type
	smallInts    [129]*Type
	types        map[string]*Type
	namedStructs map[string]*Type
	wordConsts   map[wordKey]*Const
	consts       map[string]*Const
	nodes        map[string]*MDNode
	valueMDs     map[Value]*ValueMD
	mdValues     map[Metadata]*MetadataValue
	mdKinds      map[string]MDKind
	mdKindNames  []string
	key          []byte // scratch space for the keys of those maps
}

func newContext() *Context {
	cx := &Context{
		layout:       defaultLayout(),
		types:        map[string]*Type{},
		namedStructs: map[string]*Type{},
		wordConsts:   map[wordKey]*Const{},
		consts:       map[string]*Const{},
		nodes:        map[string]*MDNode{},
		valueMDs:     map[Value]*ValueMD{},
		mdValues:     map[Metadata]*MetadataValue{},
		mdKinds:      map[string]MDKind{},
	}
	for _, name := range fixedMDKinds {
		cx.MDKind(name)
	}
	return cx
}

// Epoch is the time of the last change to anything in the module.
func (cx *Context) Epoch() Epoch { return cx.clock }

// WidestInt bounds the bits of every integer in the module.
func (cx *Context) WidestInt() int { return max(cx.widestInt, len(cx.smallInts)-1) }

// SetObserver installs the module's observer. It may be nil.
func (cx *Context) SetObserver(o Observer) { cx.observer = o }

// Layout is the module's data layout.
func (cx *Context) Layout() *Layout { return cx.layout }

func (cx *Context) tick() Epoch {
	cx.clock++
	return cx.clock
}

// newID numbers something new, of about so many bytes.
func (cx *Context) newID(bytes int64) ID {
	cx.Spend(bytes)
	cx.lastID++
	return cx.lastID
}
