// Metadata: numbered and named nodes, tuples, attachments and debug records.

package parse

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
	"github.com/optplay/optplay/ir/parse/internal/upgrade"
)

// nodeDefinition reads !0 = ...
func (p *parser) nodeDefinition() {
	start := p.tok.Start
	p.next()
	number := p.uint32()
	at := p.since(start)
	p.expect('=')
	if p.isWord("metadata") {
		p.failWithNote(p.here(), "this is the syntax of LLVM 3.5 and before", "metadata is defined without a type")
	}
	distinct := p.acceptWord("distinct")
	entry := p.md.numbered[number]
	if entry.defined {
		p.failRedefined(at)
	}
	content := p.nodeContent(distinct)
	p.md.numbered[number] = numberedNode{node: p.makeNode(content, p.md.numbered[number].node), defined: true}
}

// namedMetadata reads !name = !{!0, !1}. A second definition adds to the first.
func (p *parser) namedMetadata() {
	name := p.take(lex.MDName)
	p.expect('=')
	p.expect('!')
	nodes := p.m.Named(name)
	p.list('{', '}', func() {
		if p.tok.Kind == lex.MDName && p.tok.Text == "DIExpression" {
			nodes = append(nodes, p.node())
		} else {
			nodes = append(nodes, p.numberedNode())
		}
	})
	p.m.SetNamed(name, nodes)
}

// nodeContent is a node as it is written.
type nodeContent struct {
	class    string
	operands []ir.Metadata
	distinct bool
}

func (p *parser) nodeContent(distinct bool) nodeContent {
	p.enter()
	defer p.leave()
	if p.tok.Kind == lex.MDName {
		return p.specializedNode(distinct)
	}
	content := nodeContent{distinct: distinct}
	p.expect('!')
	p.list('{', '}', func() { content.operands = append(content.operands, p.metadataOrNull()) })
	return content
}

// node reads a node's number, or a whole node.
func (p *parser) node() *ir.MDNode {
	if p.tok.Kind == '!' && p.peek().Kind != '{' {
		return p.numberedNode()
	}
	return p.makeNode(p.nodeContent(false), nil)
}

func (p *parser) numberedNode() *ir.MDNode {
	start := p.tok.Start
	p.expect('!')
	number := p.uint32()
	entry, known := p.md.numbered[number]
	if !known {
		entry = numberedNode{node: p.unsettledNode(), firstUse: p.since(start)}
		p.md.numbered[number] = entry
	}
	return entry.node
}

func (p *parser) metadataOrNull() ir.Metadata {
	if p.acceptWord("null") {
		return nil
	}
	return p.metadata()
}

func (p *parser) atMetadata() bool { return p.tok.Kind == '!' || p.tok.Kind == lex.MDName }

// metadata reads a string, a node or a typed constant.
func (p *parser) metadata() ir.Metadata {
	switch {
	case p.tok.Kind == '!' && p.peek().Kind == lex.String:
		p.next()
		return ir.MDString(p.string())
	case p.atMetadata():
		return p.node()
	}
	return ir.MDValue(p.constant(p.wrappedType()))
}

// wrappedType reads the type of a value in metadata.
func (p *parser) wrappedType() *ir.Type {
	t, at := p.typeAt()
	if t.Kind() == ir.MetadataType {
		p.fail(at, "inside metadata, the word 'metadata' is left out")
	}
	return t
}

// localMetadata reads metadata that an instruction or a record holds, which may mention local values.
func (p *parser) localMetadata() ir.Metadata {
	if p.tok.Kind == lex.MDName && p.tok.Text == "DIArgList" {
		p.next()
		var values []ir.Metadata
		p.list('(', ')', func() { values = append(values, ir.MDValue(p.value(p.wrappedType()))) })
		return p.m.Node("DIArgList", values)
	}
	if p.atMetadata() {
		return p.metadata()
	}
	return ir.MDValue(p.value(p.wrappedType()))
}

// attachment reads !kind !node.
func (p *parser) attachment() (ir.MDKind, *ir.MDNode) {
	if p.tok.Kind != lex.MDName {
		p.expected("metadata after the comma, such as !dbg !0")
	}
	return p.m.MDKind(p.take(lex.MDName)), p.node()
}

var recordKinds = keywordsOf(ir.ValueRecord, ir.DeclareValueRecord)

// debugRecord reads #dbg_value(...) and its like.
func (p *parser) debugRecord() *ir.DebugRecord {
	p.sawRecord = true
	p.refuseMixedDebugInfo(p.here())
	p.next()
	spec := ir.RecordSpec{Kind: expectKeyword(p, recordKinds, "a kind of debug record, such as dbg_value")}
	p.expect('(')
	field := func() *ir.MDNode {
		n := p.node()
		p.expect(',')
		return n
	}
	if spec.Kind == ir.LabelRecord {
		spec.Variable = field()
	} else {
		spec.Values, spec.ArgList = p.recordValues()
		spec.Variable, spec.Expr = field(), field()
	}
	if spec.Kind == ir.AssignRecord {
		spec.AssignID = field()
		if address, _ := p.recordValues(); len(address) > 0 {
			spec.Address = address[0]
		}
		spec.AddressExpr = field()
	}
	spec.Loc = p.node()
	p.expect(')')
	return spec.New()
}

func (p *parser) recordValues() (values []ir.Value, isList bool) {
	if p.atMetadata() {
		values, isList = upgrade.RecordValues(p.localMetadata())
	} else {
		values = []ir.Value{p.value(p.wrappedType())}
	}
	p.expect(',')
	return values, isList
}

func (p *parser) refuseMixedDebugInfo(at span) {
	if p.sawRecord && p.sawDebugIntrinsic {
		p.fail(at, "a module cannot have both #dbg records and calls of llvm.dbg intrinsics")
	}
}
