// The header of a function.

package parse

import (
	"strconv"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

// parameter is one entry of a function's parameter list.
type parameter struct {
	t      *ir.Type
	attrs  *ir.AttrSet
	symbol symbol
	at     span
}

func (p *parser) parameters() (params []parameter, variadic bool) {
	next := uint32(0)
	p.list('(', ')', func() {
		if variadic {
			p.fail(p.here(), "nothing can follow '...'")
		}
		if variadic = p.accept(lex.Ellipsis); variadic {
			return
		}
		if p.isWord("void") && p.peek().Kind == ')' {
			p.failWithNote(p.here(), "a function without parameters is written ()", "a parameter cannot be void")
		}
		var param parameter
		param.t, param.at = p.typeAt()
		if kind := param.t.Kind(); kind == ir.FunctionType || kind == ir.LabelType || param.t.IsOpaque() {
			p.failUnfitType(param.t, param.at, "a parameter")
		}
		if param.attrs = p.valueAttrs(onParameter); p.tok.Kind == lex.Local {
			param.symbol, param.at = p.symbol(lex.Local)
		}
		if param.symbol = p.claim(param.symbol, param.at, next); param.symbol.numbered {
			next = param.symbol.number + 1
		}
		params = append(params, param)
	})
	return params, variadic
}

func (p *parser) failUnfitType(t *ir.Type, at span, what string) {
	note := ""
	if t.IsOpaque() {
		note = "no definition above gives the fields of this type"
	}
	p.failWithNote(at, note, "%s cannot have type %s", what, t)
}

func signature(result *ir.Type, params []parameter, variadic bool) *ir.Type {
	types := make([]*ir.Type, len(params))
	for i, param := range params {
		types[i] = param.t
	}
	return ir.FunctionOf(result, types, variadic)
}

func (p *parser) functionDeclaration() {
	p.next()
	var attachments []ir.Attachment
	for p.tok.Kind == lex.MDName {
		kind, node := p.attachment()
		attachments = append(attachments, ir.Attachment{Kind: kind, Node: node})
	}
	f, _, _ := p.functionHeader(false)
	for _, a := range attachments {
		f.AddMetadata(a.Kind, a.Node)
	}
	if p.tok.Kind == '{' {
		p.failWithNote(p.here(), "a function with a body starts with 'define'", "a declaration cannot have a body")
	}
}

func (p *parser) functionDefinition() {
	p.next()
	f, s, params := p.functionHeader(true)
	for p.tok.Kind == lex.MDName {
		f.AddMetadata(p.attachment())
	}
	p.functionBody(f, s, params)
}

func (p *parser) functionHeader(hasBody bool) (*ir.Function, symbol, []parameter) {
	linkageAt := p.here()
	props, _ := p.linkageProps()
	p.checkFunctionLinkage(props.Linkage, linkageAt, hasBody)
	conv := p.callConv()
	attrs := ir.Attrs{Ret: p.valueAttrs(onResult)}
	resultStart := p.tok.Start
	result := p.resultType()
	resultAt := p.since(resultStart)
	p.checkResultType(result, resultAt)

	s, at := p.symbol(lex.Global)
	s = p.claim(s, at, p.globals.numbered.next())
	params, variadic := p.parameters()
	for i, param := range params {
		attrs.Params = withSet(attrs.Params, i, param.attrs)
	}
	if attrs.Param(0).Has(ir.AttrSRet) && !result.IsVoid() {
		p.fail(resultAt, "a function with an sret parameter must return void")
	}
	props.UnnamedAddr, _ = acceptKeyword(p, unnamedAddrs)
	space := p.addrSpace(p.m.Layout().ProgramAddrSpace())
	f := p.defineGlobal(s, at, functionKind, signature(result, params, variadic), space).(*ir.Function)

	own := p.functionAttrs(false)
	if own.set.Has(ir.AttrBuiltin) {
		p.fail(at, "the attribute builtin belongs on a call, not on a function")
	}
	attrs.Fn, props.Align = own.set.Without(ir.AttrAlign), own.set.Int(ir.AttrAlign)
	f.SetCallConv(conv)
	f.SetAttrs(attrs)
	p.awaitGroups(f, own)
	p.functionTrailer(f, props)
	p.nameArguments(f, params)
	return f, s, params
}

// withSet sets entry i of a list that is only as long as it has to be.
func withSet(sets []*ir.AttrSet, i int, set *ir.AttrSet) []*ir.AttrSet {
	if set == nil {
		return sets
	}
	return append(append(sets, make([]*ir.AttrSet, i-len(sets))...), set)
}

func (p *parser) checkFunctionLinkage(linkage ir.Linkage, at span, hasBody bool) {
	switch {
	case linkage == ir.AppendingLinkage || linkage == ir.CommonLinkage:
		p.fail(at, "a function cannot be %s", linkage)
	case hasBody && linkage == ir.ExternWeakLinkage:
		p.fail(at, "a function with a body cannot be %s", linkage)
	case !hasBody && linkage != ir.ExternalLinkage && linkage != ir.ExternWeakLinkage:
		p.fail(at, "a function without a body cannot be %s", linkage)
	}
}

// functionTrailer reads what follows the attributes.
func (p *parser) functionTrailer(f *ir.Function, props ir.Props) {
	if p.acceptWord("section") {
		props.Section = p.string()
	}
	if p.acceptWord("partition") {
		props.Partition = p.string()
	}
	if p.isWord("comdat") {
		props.Comdat = p.comdatUse(f.Name())
	}
	if p.acceptWord("align") {
		props.Align = p.alignment()
	}
	f.SetProps(props)
	if p.acceptWord("gc") {
		f.SetGC(p.string())
	}
	if p.acceptWord("prefix") {
		f.SetExtra(ir.PrefixData, p.typedConstant().constant())
	}
	if p.acceptWord("prologue") {
		f.SetExtra(ir.PrologueData, p.typedConstant().constant())
	}
	if p.acceptWord("personality") {
		f.SetExtra(ir.Personality, p.typedConstant().constant())
	}
}

func (p *parser) nameArguments(f *ir.Function, params []parameter) {
	for i, arg := range f.Args() {
		arg.SetPos(params[i].at.start)
		arg.SetName(params[i].symbol.name)
		p.checkName(arg, params[i].symbol, params[i].at)
	}
}

func (p *parser) callConv() ir.CallConv {
	if p.acceptWord("cc") {
		return ir.CallConv(p.unsigned(uint64(ir.MaxCallConv)))
	}
	if p.acceptWord("riscv_vls_cc") {
		vlen := uint64(128)
		at := p.here()
		if p.tok.Kind == '(' {
			vlen = p.unsignedInParens(1 << 16)
		}
		conv, known := ir.CallConvNamed("riscv_vls_cc(" + strconv.FormatUint(vlen, 10) + ")")
		if !known {
			p.fail(at, "the vector length must be a power of two from 32 to 65536")
		}
		return conv
	}
	conv, known := ir.CallConvNamed(p.word())
	if known {
		p.next()
	}
	return conv
}
