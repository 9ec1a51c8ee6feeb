// Package parse reads the text of LLVM IR into a module.
//
// It takes the language of LLVM 22 and the older spellings that LLVM 22 still reads, and builds what
// LLVM would, down to the order of each value's uses. It checks what can be seen in one instruction,
// such as the types of its operands; package verify checks the rest.
//
// The parser descends recursively, and stops at the first fault.
package parse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
	"github.com/optplay/optplay/ir/parse/internal/upgrade"
	"github.com/optplay/optplay/ir/target"
)

// Options replace what a module says about its target, and the limit on its growth. An empty one replaces nothing.
type Options struct {
	Triple     string // as opt's -mtriple
	DataLayout string // as opt's -data-layout
	CPU        string // as opt's -mcpu
	Features   string // as opt's -mattr

	AllowIncomplete bool // as opt's -allow-incomplete-ir

	GrowthLimit int64 // how many bytes the parser may create, and then a pipeline: see [ir.Budget]
}

// growthPerByte is how much the parser may create for each byte of text. What compilers write takes up to 7.
const growthPerByte = 64

// Module reads a module and calls it name. An error is a *[diag.Error] with offsets into text.
func Module(name, text string, opts Options) (m *ir.Module, err error) {
	p := newParser(name, text)
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *diag.Error:
			m, err = nil, fault
		case *ir.GrowthError:
			m, err = nil, &diag.Error{Start: max(p.tok.PrevEnd-1, 0), End: p.tok.PrevEnd, Message: fault.Error(), Note: GrowthNote}
		default:
			panic(fault)
		}
	}()
	p.m.SetGrowthLimit(opts.GrowthLimit)
	budget := ir.Budget{Limit: cmp.Or(opts.GrowthLimit, ir.BaseGrowthLimit+growthPerByte*int64(len(text)))}
	p.m.Within(&budget, func() {
		p.targetDefinitions(opts)
		for p.tok.Kind != lex.EOF {
			p.topLevel()
		}
		if opts.AllowIncomplete {
			p.complete()
		}
		p.finish()
		setProcessor(p.m, opts.CPU, opts.Features)
	})
	return p.m, nil
}

// GrowthNote is the note of the fault that a text makes too much IR.
const GrowthNote = "the optplay command raises the limit with -max-growth=MiB"

type parser struct {
	source string
	tok    lex.Lexer
	m      *ir.Module
	depth  int // of nested types, constants and metadata

	types   typeTable
	globals globalTable
	attrs   attrTable
	md      metadataTable
	body    *body // nil outside a function's body

	undefined []undefinedName

	sawRecord, sawDebugIntrinsic bool
}

func newParser(name, text string) *parser {
	start := len(text) - len(strings.TrimPrefix(text, "\uFEFF"))
	return &parser{
		source: text, tok: lex.At(text, start), m: ir.NewModule(name),
		types: newTypeTable(), globals: newGlobalTable(), attrs: newAttrTable(), md: newMetadataTable(),
	}
}

// targetDefinitions reads the lines that must come first, because everything else depends on the layout.
func (p *parser) targetDefinitions(opts Options) {
	header, layoutText, layoutAt := p.m.Header(), "", span{}
	for p.isWord("target") || p.isWord("source_filename") {
		switch {
		case p.acceptWord("source_filename"):
			header.SourceFile = p.assignedString()
		case p.acceptWord("target") && p.acceptWord("triple"):
			header.Triple = p.assignedString()
		case p.acceptWord("datalayout"):
			p.expect('=')
			layoutAt, layoutText = p.here(), p.string()
		default:
			p.expected("'triple' or 'datalayout'")
		}
	}
	if opts.Triple != "" {
		header.Triple = target.Normalize(opts.Triple)
	}
	if opts.DataLayout != "" {
		layoutAt, layoutText = span{}, opts.DataLayout
	}
	if layoutText == "" {
		layoutText = target.ParseTriple(header.Triple).DataLayout()
	}
	layout, err := ir.ParseLayout(layoutText)
	if err != nil {
		p.fail(layoutAt, "%s", err.Error())
	}
	p.m.SetHeader(header)
	p.m.SetLayout(layout)
}

func (p *parser) assignedString() string {
	p.expect('=')
	return p.string()
}

func (p *parser) topLevel() {
	switch p.tok.Kind {
	case lex.Local:
		p.typeDefinition()
	case lex.Global:
		p.globalDefinition()
	case lex.Comdat:
		p.comdatDefinition()
	case '!':
		p.nodeDefinition()
	case lex.MDName:
		p.namedMetadata()
	case lex.Summary:
		p.skipSummary()
	default:
		p.topLevelKeyword()
	}
}

func (p *parser) topLevelKeyword() {
	switch p.word() {
	case "define":
		p.functionDefinition()
	case "declare":
		p.functionDeclaration()
	case "attributes":
		p.attributeGroup()
	case "module":
		p.moduleAsm()
	case "uselistorder":
		p.useListOrder()
	case "uselistorder_bb":
		p.blockUseListOrder()
	case "target", "source_filename":
		p.failWithNote(p.here(), "move this line to the top", "'%s' must come before everything else in the module", p.tok.Text)
	default:
		if _, isOpcode := opcodes[p.word()]; isOpcode {
			p.failOutsideFunction(p.here())
		}
		p.expectedOneOf("a function, a global, a type or metadata", "define", "declare", "attributes", "target", "source_filename")
	}
}

func (p *parser) failOutsideFunction(at span) {
	p.failWithNote(at, "put it in a function: define void @f() { ... }", "this instruction is outside any function")
}

// moduleAsm reads a run of "module asm" lines.
func (p *parser) moduleAsm() {
	header := p.m.Header()
	text := []byte(header.Asm)
	for p.acceptWord("module") {
		p.expectWord("asm")
		if text = append(text, p.string()...); len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, '\n')
		}
	}
	header.Asm = string(text)
	p.m.SetHeader(header)
}

var summaryKinds = []string{"gv", "module", "typeid", "typeidCompatibleVTable", "flags", "blockcount"}

// skipSummary passes over an entry of a ThinLTO summary: ^0 = kind: (...), or ^0 = kind: 1.
func (p *parser) skipSummary() {
	p.next()
	p.expect('=')
	if !slices.ContainsFunc(summaryKinds, p.acceptLabel) {
		p.expected("the kind of a summary's entry, such as 'gv:'")
	}
	if p.accept(lex.Int) {
		return
	}
	p.expect('(')
	for open := 1; open > 0; p.next() {
		switch p.tok.Kind {
		case '(':
			open++
		case ')':
			open--
		case lex.EOF, lex.Bad:
			p.expect(')')
		}
	}
}

// finish does what has to wait until every name has been defined.
func (p *parser) finish() {
	p.reportUndefined()
	p.applyAttributeGroups()
	p.resolveMetadata()
	p.checkFunctionWrappers()
	p.declareIntrinsics()
	upgrade.Module(p.m)
}
