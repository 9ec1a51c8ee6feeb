package ir

// Global is a value with a name in the module: a *Function, *GlobalVar or *Alias. As an operand it
// is an address; ValueType is the type of what is there.
type Global interface {
	Constant
	Module() *Module
	ValueType() *Type
	Epoch() Epoch
	Pos() int
	SetName(name string)

	Props() Props
	SetProps(Props)
	Linkage() Linkage
	SetLinkage(Linkage)
	IsDeclaration() bool
	IsInterposable() bool
	HasExactDefinition() bool

	Attachments() []Attachment
	Metadata(MDKind) *MDNode
	SetMetadata(MDKind, *MDNode)
	AddMetadata(MDKind, *MDNode)

	Erase()

	globalCore() *global
}

// Props are the properties that all globals have.
type Props struct {
	Linkage     Linkage
	Visibility  Visibility
	DLLStorage  DLLStorage
	ThreadLocal TLSModel
	UnnamedAddr UnnamedAddr
	DSOLocal    bool   // always so for a local linkage, and for a hidden or protected definition
	Align       uint64 // 0 if none is written
	Section     string
	Partition   string
	Comdat      *Comdat
}

// IsImplicitlyDSOLocal reports whether the other properties already say that the global cannot
// be in another shared object.
func (p Props) IsImplicitlyDSOLocal() bool {
	return p.Linkage.IsLocal() || p.Visibility != DefaultVisibility && p.Linkage != ExternWeakLinkage
}

type global struct {
	value
	self        Global
	module      *Module
	valueType   *Type
	props       Props
	attachments []Attachment // by increasing kind; a kind may repeat
	epoch       Epoch
}

func (g *global) init(self Global, name string, pointer, valueType *Type) {
	g.value = value{typ: pointer, name: name, id: pointer.cx.newID(globalBytes)}
	g.self, g.valueType = self, valueType
}

func (g *global) isConstant()            {}
func (g *global) globalCore() *global    { return g }
func (g *global) operandChanged(_ Value) { g.touch() }

func (g *global) touch() {
	if g.module != nil {
		g.epoch = g.module.touch()
	}
}

// Module is the module that holds the global, or nil.
func (g *global) Module() *Module { return g.module }

// ValueType is the type of a variable's content, or a function's type.
func (g *global) ValueType() *Type { return g.valueType }

// Epoch is the time of the last change to the global.
func (g *global) Epoch() Epoch { return g.epoch }

// SetName renames the global. A name that is taken gets a number.
func (g *global) SetName(name string) {
	if g.module != nil {
		g.module.names.remove(&g.value)
	}
	g.name = name
	if g.module != nil {
		g.module.names.add(&g.value, g.self)
	}
	if f, ok := g.self.(*Function); ok {
		f.renamed()
	}
	g.touch()
}

// Props returns a copy of the global's properties.
func (g *global) Props() Props { return g.props }

// SetProps replaces the global's properties.
func (g *global) SetProps(p Props) {
	if p.DSOLocal = p.DSOLocal || p.IsImplicitlyDSOLocal(); p != g.props {
		if g.module != nil && p.Comdat != g.props.Comdat {
			g.module.countInComdat(g.props.Comdat, -1)
			g.module.countInComdat(p.Comdat, +1)
		}
		g.props = p
		g.touch()
	}
}

// Linkage says how the linker treats the global.
func (g *global) Linkage() Linkage { return g.props.Linkage }

// SetLinkage changes the linkage, and drops the properties that a local one rules out.
func (g *global) SetLinkage(l Linkage) {
	p := g.props
	if p.Linkage = l; l.IsLocal() {
		p.Visibility, p.DLLStorage = DefaultVisibility, DefaultStorage
	}
	g.SetProps(p)
}

// IsInterposable reports whether the linker or the loader may put something quite different in
// this definition's place.
func (g *global) IsInterposable() bool {
	if g.props.Linkage.IsInterposable() {
		return true
	}
	if g.props.DSOLocal || g.module == nil {
		return false
	}
	flag, ok := MDAsInt(g.module.Flag("SemanticInterposition"))
	return ok && !flag.IsZero()
}

// HasExactDefinition reports whether the definition here is the one that will run. Another copy
// of an ODR function means the same, but may have been optimized differently.
func (g *global) HasExactDefinition() bool {
	switch g.props.Linkage {
	case LinkOnceODRLinkage, WeakODRLinkage, AvailableExternallyLinkage:
		return false
	}
	return !g.self.IsDeclaration() && !g.IsInterposable()
}

func (g *global) erase() {
	RemoveDeadConstantUsers(g.self)
	g.release()
	if g.module != nil {
		g.module.remove(g.self)
	}
}

func constantIn(u *Use) Constant {
	c, _ := u.val.(Constant)
	return c
}

// GlobalVar is a global variable.
type GlobalVar struct {
	global
	initializer Use
	varProps    VarProps
}

// VarProps are the properties that only variables have.
type VarProps struct {
	Constant              bool
	ExternallyInitialized bool
	CodeModel             string
	Attrs                 *AttrSet

	NoSanitizeAddress, NoSanitizeHWAddress, SanitizeMemtag, SanitizeAddressDynInit bool
}

// NewGlobalVar returns a declaration that is not in the module yet: see [Module.Add].
func (cx *Context) NewGlobalVar(name string, t *Type, addrSpace int) *GlobalVar {
	g := &GlobalVar{}
	g.init(g, name, cx.Pointer(addrSpace), t)
	g.initializer.user = g
	return g
}

// IsDeclaration reports whether the variable has no initializer.
func (g *GlobalVar) IsDeclaration() bool { return g.initializer.val == nil }

// Initializer is the variable's first content, or nil.
func (g *GlobalVar) Initializer() Constant { return constantIn(&g.initializer) }

// SetInitializer sets the variable's first content, and its type with it; nil removes it.
func (g *GlobalVar) SetInitializer(c Constant) {
	if g.initializer.Set(c); c != nil {
		g.valueType = c.Type()
	}
}

// HasDefinitiveInitializer reports whether the variable is sure to start with the content given here.
func (g *GlobalVar) HasDefinitiveInitializer() bool {
	return !g.IsDeclaration() && !g.IsInterposable() && !g.varProps.ExternallyInitialized &&
		g.props.Linkage != AppendingLinkage
}

// IsReadOnly reports whether the variable is declared "constant".
func (g *GlobalVar) IsReadOnly() bool { return g.varProps.Constant }

// VarProps returns a copy of the variable's own properties.
func (g *GlobalVar) VarProps() VarProps { return g.varProps }

// SetVarProps replaces the variable's own properties.
func (g *GlobalVar) SetVarProps(p VarProps) {
	if p != g.varProps {
		g.varProps = p
		g.touch()
	}
}

// Erase deletes the variable from its module. Whatever still uses it gets poison.
func (g *GlobalVar) Erase() {
	g.initializer.Set(nil)
	g.erase()
}

// Alias is another name for an address or, as an ifunc, for the address that a resolver returns.
type Alias struct {
	global
	target  Use
	isIFunc bool
}

// NewAlias returns an alias or an ifunc that has no target and is not in the module yet.
func (cx *Context) NewAlias(name string, t *Type, addrSpace int, isIFunc bool) *Alias {
	a := &Alias{isIFunc: isIFunc}
	a.init(a, name, cx.Pointer(addrSpace), t)
	a.target.user = a
	return a
}

// IsDeclaration is false: an alias always defines its name.
func (a *Alias) IsDeclaration() bool { return false }

// IsIFunc reports whether the target is a resolver.
func (a *Alias) IsIFunc() bool { return a.isIFunc }

// Target is the aliasee, or the resolver.
func (a *Alias) Target() Constant { return constantIn(&a.target) }

// SetTarget sets the aliasee, or the resolver.
func (a *Alias) SetTarget(c Constant) { a.target.Set(c) }

// Erase deletes the alias from its module. Whatever still uses it gets poison.
func (a *Alias) Erase() {
	a.target.Set(nil)
	a.erase()
}

// SetValueType gives its type to a global that was made before that was known, as one that is
// mentioned before its definition is. A function gets new arguments: the uses of the old ones, and
// its calls, are left for the caller to change.
func SetValueType(g Global, t *Type) {
	g.globalCore().valueType = t
	if f, ok := g.(*Function); ok {
		f.makeArgs()
	}
	g.globalCore().touch()
}
