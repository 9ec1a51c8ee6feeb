// The module's outline, and its globals.

package print

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (p *Printer) head() {
	p.header()
	p.structDefinitions()
	p.comdats()
	for i, g := range p.module.Vars() {
		p.own(0).strIf(i == 0, "\n").global(g)
	}
	aliases := aliasesInOrder(p.module)
	for i, a := range aliases {
		p.own(0).strIf(i == 0 || a.IsIFunc() != aliases[i-1].IsIFunc(), "\n").global(a)
	}
}

// aliasesInOrder puts ifuncs after true aliases.
func aliasesInOrder(m *ir.Module) []*ir.Alias {
	var aliases, ifuncs []*ir.Alias
	for _, a := range m.Aliases() {
		if a.IsIFunc() {
			ifuncs = append(ifuncs, a)
		} else {
			aliases = append(aliases, a)
		}
	}
	return append(aliases, ifuncs...)
}

func (p *Printer) globalsInOrder() []ir.Global {
	all := p.module.Globals()
	for i, a := range aliasesInOrder(p.module) {
		all[len(p.module.Vars())+i] = a
	}
	return all
}

func (p *Printer) header() {
	h := p.module.Header()
	if h.Name != "" && !strings.Contains(h.Name, "\n") {
		p.str("; ModuleID = '").str(h.Name).str("'\n")
	}
	line := func(keyword, text string) { p.quotedIfAny(keyword, text).strIf(text != "", "\n") }
	line("source_filename = ", h.SourceFile)
	line("target datalayout = ", p.module.Layout().String())
	line("target triple = ", h.Triple)
	p.strIf(h.Asm != "", "\n")
	for text := range strings.Lines(h.Asm) {
		p.str("module asm ").quoted(strings.TrimSuffix(text, "\n")).str("\n")
	}
}

func (p *Printer) structDefinitions() {
	named := p.namedStructs()
	for i, t := range slices.Concat(p.structs.all, named) {
		p.strIf(i == 0, "\n").typ(t).str(" = type ").structBody(t).str("\n")
	}
}

func (p *Printer) comdats() {
	var used numbering[*ir.Comdat]
	write := func(c *ir.Comdat) {
		if c == nil {
			return
		}
		if _, isNew := used.add(c); isNew {
			p.str("\n$").name(c.Name).str(" = comdat ").str(c.Selection).str("\n")
		}
	}
	for _, f := range p.module.Functions() {
		write(f.Props().Comdat)
	}
	for _, g := range p.module.Vars() {
		write(g.Props().Comdat)
	}
}

func (p *Printer) tail() {
	p.groupNumber(nil)
	for i, text := range p.groups.all {
		p.strIf(i == 0, "\n").str("attributes #").int(i).str(" = { ").str(text).str(" }\n")
	}
	for i, named := range p.module.NamedMetadata() {
		p.strIf(i == 0, "\n").metadataName(named.Name).str(" = !{")
		for i, n := range named.Nodes {
			p.comma(i).node(n)
		}
		p.str("}\n")
	}
	// The list can grow meanwhile, if a distinct node has had an operand set since it was numbered.
	for i := 0; i < len(p.nodes.all); i++ {
		p.strIf(i == 0, "\n").str("!").int(i).str(" = ").nodeBody(p.nodes.all[i]).str("\n")
	}
}

func (p *Printer) global(g ir.Global) {
	switch g := g.(type) {
	case *ir.Function:
		p.function(g)
	case *ir.GlobalVar:
		p.own(g.ID()).variable(g)
	case *ir.Alias:
		p.own(g.ID()).alias(g)
	}
}

// keyword writes a word and a space, unless the word is empty.
func (p *Printer) keyword(word string) *Printer { return p.str(word).strIf(word != "", " ") }

func (p *Printer) linkage(props ir.Props) *Printer {
	if props.Linkage != ir.ExternalLinkage {
		p.keyword(props.Linkage.String())
	}
	p.strIf(props.DSOLocal && !props.IsImplicitlyDSOLocal(), "dso_local ")
	if props.Visibility != ir.DefaultVisibility {
		p.keyword(props.Visibility.String())
	}
	return p.keyword(props.DLLStorage.String())
}

func (p *Printer) addressing(props ir.Props) *Printer {
	if model := props.ThreadLocal.String(); model != "" {
		p.str("thread_local(").str(model).str(") ")
	}
	return p.strIf(props.ThreadLocal == ir.GeneralDynamic, "thread_local ").keyword(props.UnnamedAddr.String())
}

func (p *Printer) comdatAndAlign(separator string, g ir.Global) *Printer {
	props := g.Props()
	if c := props.Comdat; c != nil {
		if p.str(separator).str("comdat"); c.Name != g.Name() {
			p.str("($").name(c.Name).str(")")
		}
	}
	if props.Align != 0 {
		p.str(separator).str("align ").uint(props.Align)
	}
	return p
}

func (p *Printer) variable(g *ir.GlobalVar) {
	props, own, space := g.Props(), g.VarProps(), g.Type().AddrSpace()
	p.ref(g).str(" = ").strIf(g.IsDeclaration() && props.Linkage == ir.ExternalLinkage, "external ")
	p.linkage(props).addressing(props).addrSpace("", space, false).strIf(space != 0, " ")
	p.strIf(own.ExternallyInitialized, "externally_initialized ")
	p.strIf(own.Constant, "constant ").strIf(!own.Constant, "global ").typ(g.ValueType())
	if !g.IsDeclaration() {
		p.str(" ").ref(g.Initializer())
	}
	p.quotedIfAny(", section ", props.Section).quotedIfAny(", partition ", props.Partition)
	p.quotedIfAny(", code_model ", own.CodeModel)
	p.strIf(own.NoSanitizeAddress, ", no_sanitize_address").strIf(own.NoSanitizeHWAddress, ", no_sanitize_hwaddress")
	p.strIf(own.SanitizeMemtag, ", sanitize_memtag").strIf(own.SanitizeAddressDynInit, ", sanitize_address_dyninit")
	p.comdatAndAlign(", ", g).attachments(", ", g.Attachments()).group(own.Attrs).str("\n")
}

func (p *Printer) alias(a *ir.Alias) {
	props := a.Props()
	if p.ref(a).str(" = ").linkage(props); a.IsIFunc() {
		p.str("ifunc ")
	} else {
		p.addressing(props).str("alias ")
	}
	if p.typ(a.ValueType()).str(", "); ir.AsOperator(a.Target()) != nil {
		p.ref(a.Target())
	} else {
		p.operand(a.Target())
	}
	p.quotedIfAny(", partition ", props.Partition).attachments(", ", a.Attachments()).str("\n")
}

func (p *Printer) function(f *ir.Function) {
	p.own(f.ID()).functionComments(f)
	if f.IsDeclaration() {
		p.str("declare").attachments(" ", f.Attachments()).str(" ").signature(f).str("\n")
		return
	}
	p.str("define ").signature(f).attachments(" ", f.Attachments()).str(" {")
	for b := f.Entry(); b != nil; b = b.Next() {
		p.block(b)
	}
	p.own(f.ID()).str("}\n")
}

func (p *Printer) functionComments(f *ir.Function) {
	if attrs := f.Attrs().Fn.All(); len(attrs) > 0 && attrs[0].Kind != ir.AttrString {
		p.str("; Function Attrs:")
		for _, a := range attrs {
			if a.Kind != ir.AttrString {
				p.str(" ").attr(a, false)
			}
		}
		p.str("\n")
	}
	p.strIf(f.IsIntrinsic() && f.Intrinsic() == intrinsic.None && !mayBeTargetIntrinsic(f.Name()), "; Unknown intrinsic\n")
}

// mayBeTargetIntrinsic gives the benefit of the doubt to targets whose intrinsics are not in our table.
func mayBeTargetIntrinsic(name string) bool {
	target, _, _ := strings.Cut(strings.TrimPrefix(name, "llvm."), ".")
	switch target {
	case "amdgcn", "bpf", "dx", "hexagon", "loongarch", "mips", "nvvm", "ppc", "r600", "riscv", "s390", "spv", "ve", "xcore":
		return true
	}
	_, known := intrinsic.Find(name)
	return known
}

func (p *Printer) signature(f *ir.Function) *Printer {
	props, attrs := f.Props(), f.Attrs()
	if p.linkage(props); f.CallConv() != ir.CCallConv {
		p.callConv(f.CallConv()).str(" ")
	}
	p.attrs(attrs.Ret, false).strIf(attrs.Ret != nil, " ").typ(f.ResultType()).str(" ").ref(f).str("(")
	for i, arg := range f.Args() {
		if p.comma(i).typ(arg.Type()).spacedAttrs(attrs.Param(i)); !f.IsDeclaration() {
			p.str(" ").ref(arg)
		}
	}
	p.ellipsis(f.ValueType()).str(")").strIf(props.UnnamedAddr != ir.SignificantAddr, " ").str(props.UnnamedAddr.String())
	p.codeAddrSpace(f.Type()).group(attrs.Fn)
	p.quotedIfAny(" section ", props.Section).quotedIfAny(" partition ", props.Partition)
	p.comdatAndAlign(" ", f).quotedIfAny(" gc ", f.GC())
	extra := func(keyword string, which ir.FunctionExtra) {
		if c := f.Extra(which); c != nil {
			p.str(keyword).operand(c)
		}
	}
	extra(" prefix ", ir.PrefixData)
	extra(" prologue ", ir.PrologueData)
	extra(" personality ", ir.Personality)
	return p
}

// callConv keeps the stray space that opt writes after AVR's conventions.
func (p *Printer) callConv(conv ir.CallConv) *Printer {
	return p.str(conv.String()).strIf(strings.HasPrefix(conv.String(), "avr_"), " ")
}

// codeAddrSpace writes the address space of a function or a callee, if it or the default is not 0.
func (p *Printer) codeAddrSpace(pointer *ir.Type) *Printer {
	if !pointer.IsPointer() {
		return p
	}
	return p.addrSpace(" ", pointer.AddrSpace(), pointer.Context().Layout().ProgramAddrSpace() != 0)
}
