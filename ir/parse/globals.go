// Global variables, aliases and comdats, and the properties that they share with functions.

package parse

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

var (
	linkages     = keywordsOf(ir.ExternalLinkage, ir.CommonLinkage)
	visibilities = keywordsOf(ir.DefaultVisibility, ir.ProtectedVisibility)
	dllStorages  = keywordsOf(ir.DLLImport, ir.DLLExport)
	tlsModels    = keywordsOf(ir.LocalDynamic, ir.LocalExec)
	unnamedAddrs = keywordsOf(ir.LocalUnnamedAddr, ir.GlobalUnnamedAddr)
)

// linkageProps reads the keywords that start every global, and reports whether a linkage is among them.
func (p *parser) linkageProps() (props ir.Props, hasLinkage bool) {
	start := p.tok.Start
	props.Linkage, hasLinkage = acceptKeyword(p, linkages)
	if props.DSOLocal = p.acceptWord("dso_local"); !props.DSOLocal {
		p.acceptWord("dso_preemptable")
	}
	props.Visibility, _ = acceptKeyword(p, visibilities)
	props.DLLStorage, _ = acceptKeyword(p, dllStorages)
	switch {
	case props.DSOLocal && props.DLLStorage == ir.DLLImport:
		p.fail(p.since(start), "what is imported from a DLL cannot be dso_local")
	case props.Linkage.IsLocal() && props.Visibility != ir.DefaultVisibility:
		p.fail(p.since(start), "what is %s cannot also be %s", props.Linkage, props.Visibility)
	case props.Linkage.IsLocal() && props.DLLStorage != ir.DefaultStorage:
		p.fail(p.since(start), "what is %s cannot also be %s", props.Linkage, props.DLLStorage)
	}
	return props, hasLinkage
}

// globalDefinition reads @name = ...
func (p *parser) globalDefinition() {
	s, at := p.symbol(lex.Global)
	p.expect('=')
	props, hasLinkage := p.linkageProps()
	if p.acceptWord("thread_local") {
		if props.ThreadLocal = ir.GeneralDynamic; p.accept('(') {
			props.ThreadLocal = expectKeyword(p, tlsModels, "localdynamic, initialexec or localexec")
			p.expect(')')
		}
	}
	props.UnnamedAddr, _ = acceptKeyword(p, unnamedAddrs)
	if p.isWord("alias") || p.isWord("ifunc") {
		p.alias(s, at, props)
		return
	}
	isDeclaration := hasLinkage && (props.Linkage == ir.ExternalLinkage || props.Linkage == ir.ExternWeakLinkage)
	p.variable(s, at, props, isDeclaration)
}

func (p *parser) variable(s symbol, at span, props ir.Props, isDeclaration bool) {
	space := p.addrSpace(0)
	own := ir.VarProps{ExternallyInitialized: p.acceptWord("externally_initialized")}
	if own.Constant = p.acceptWord("constant"); !own.Constant && !p.acceptWord("global") {
		p.expectedOneOf("'global' or 'constant'", "global", "constant")
	}
	t, typeAt := p.typeAt()
	if !canBeInMemory(t) {
		p.fail(typeAt, "a global variable cannot have type %s", t)
	}
	g := p.defineGlobal(s, at, variableKind, t, space).(*ir.GlobalVar)
	if !isDeclaration {
		g.SetInitializer(p.constant(t))
	}
	for p.accept(',') {
		p.variableProperty(g, &props, &own)
	}
	g.SetProps(props)
	attrs := p.functionAttrs(false)
	own.Attrs = attrs.set
	g.SetVarProps(own)
	p.awaitGroups(g, attrs)
}

var codeModels = []string{"tiny", "small", "kernel", "medium", "large"}

func (p *parser) variableProperty(g *ir.GlobalVar, props *ir.Props, own *ir.VarProps) {
	switch {
	case p.tok.Kind == lex.MDName:
		g.AddMetadata(p.attachment())
	case p.acceptWord("align"):
		props.Align = p.alignment()
	case p.acceptWord("section"):
		props.Section = p.string()
	case p.acceptWord("partition"):
		props.Partition = p.string()
	case p.isWord("comdat"):
		props.Comdat = p.comdatUse(g.Name())
	case p.acceptWord("code_model"):
		if p.tok.Kind != lex.String || !slices.Contains(codeModels, p.tok.Text) {
			p.expected(`"tiny", "small", "kernel", "medium" or "large"`)
		}
		own.CodeModel = p.string()
	case p.acceptWord("no_sanitize_address"):
		own.NoSanitizeAddress = true
	case p.acceptWord("no_sanitize_hwaddress"):
		own.NoSanitizeHWAddress = true
	case p.acceptWord("sanitize_memtag"):
		own.SanitizeMemtag = true
	case p.acceptWord("sanitize_address_dyninit"):
		own.SanitizeAddressDynInit = true
	default:
		p.expectedOneOf("a property of the variable, such as align or section", "align", "section", "comdat", "partition")
	}
}

func (p *parser) alias(s symbol, at span, props ir.Props) {
	kind := globalKinds[p.tok.Text]
	switch props.Linkage {
	case ir.AppendingLinkage, ir.ExternWeakLinkage, ir.CommonLinkage:
		if kind == aliasKind {
			p.fail(at, "an alias cannot be %s", props.Linkage)
		}
	}
	p.next()
	t := p.typ()
	p.expect(',')
	var aliasee operand
	switch p.word() {
	case "bitcast", "getelementptr", "addrspacecast", "inttoptr": // these alone come without a type
		start := p.tok.Start
		aliasee.Value = p.constantExpr(nil)
		aliasee.at = p.since(start)
	default:
		aliasee = p.typedConstant()
	}
	p.requirePointer(aliasee)
	// The definition may replace a stand-in that the aliasee mentions.
	followed := ir.MDValue(aliasee.Value)
	a := p.defineGlobal(s, at, kind, t, aliasee.Type().AddrSpace()).(*ir.Alias)
	a.SetTarget(followed.Value().(ir.Constant))
	for p.accept(',') {
		if kind == ifuncKind && p.tok.Kind == lex.MDName {
			a.AddMetadata(p.attachment())
			continue
		}
		p.expectWord("partition")
		props.Partition = p.string()
	}
	a.SetProps(props)
}

// comdat is a comdat that has been mentioned; it is defined once it has a Selection.
type comdat struct {
	ir.Comdat
	firstUse span
}

func (p *parser) comdatNamed(name string, at span) *ir.Comdat {
	c := p.globals.comdats[name]
	if c == nil {
		c = &comdat{ir.Comdat{Name: name}, at}
		p.globals.comdats[name] = c
	}
	return &c.Comdat
}

// comdatUse reads comdat($name), or a bare comdat, which has the name of its owner.
func (p *parser) comdatUse(owner string) *ir.Comdat {
	at := p.here()
	p.next()
	if p.accept('(') {
		s, at := p.symbol(lex.Comdat)
		p.expect(')')
		return p.comdatNamed(s.name, at)
	}
	if owner == "" {
		p.fail(at, "a global without a name must name its comdat")
	}
	return p.comdatNamed(owner, at)
}

var selections = []string{"any", "exactmatch", "largest", "nodeduplicate", "samesize"}

func (p *parser) comdatDefinition() {
	s, at := p.symbol(lex.Comdat)
	p.expect('=')
	p.expectWord("comdat")
	if !slices.Contains(selections, p.word()) {
		p.expectedOneOf("a way to select a comdat, such as 'any'", selections...)
	}
	c := p.comdatNamed(s.name, at)
	if c.Selection != "" {
		p.failRedefined(at)
	}
	c.Selection = p.take(lex.Word)
}
