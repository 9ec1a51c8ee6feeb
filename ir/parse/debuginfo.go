// Specialized nodes, such as !DILocation(line: 3, scope: !7). Package schema says which fields each has.

package parse

import (
	"math"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo/schema"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

func (p *parser) specializedNode(distinct bool) nodeContent {
	at, name := p.here(), p.take(lex.MDName)
	if name == "DIExpression" {
		return nodeContent{name, p.expression(), distinct}
	}
	if name == "DIArgList" {
		p.fail(at, "a !DIArgList can only be an operand of a debug record or of a call")
	}
	class := schema.Lookup(name)
	if class == nil {
		p.fail(at, "%s is not a kind of metadata node", p.text(at))
	}
	operands, err := class.Finish(p.m.Context, p.nodeFields(class, at), distinct)
	if err != nil {
		p.fail(at, "%s", err.Error())
	}
	return nodeContent{class.Name, operands, distinct}
}

func (p *parser) nodeFields(class *schema.Class, classAt span) []ir.Metadata {
	values, written := make([]ir.Metadata, len(class.Fields)), uint64(0)
	p.list('(', ')', func() {
		at, name := p.here(), p.take(lex.Label)
		i := class.Index(name)
		if i < 0 {
			p.failUnknownField(class, name, at)
		}
		if written>>i&1 != 0 {
			p.fail(at, "the field %s is given twice", name)
		}
		written |= 1 << i
		if field := &class.Fields[i]; field.Kind == schema.List {
			values = values[:i]
			p.list('{', '}', func() { values = append(values, p.metadataOrNull()) })
		} else {
			values[i] = p.fieldValue(field)
		}
	})
	for i := range class.Fields {
		switch field := &class.Fields[i]; {
		case written>>i&1 != 0:
		case field.Required:
			p.fail(classAt, "a !%s needs the field %s", class.Name, field.Name)
		case field.Kind == schema.List:
			values = values[:i]
		}
	}
	return values
}

func (p *parser) failUnknownField(class *schema.Class, name string, at span) {
	var names []string
	for _, field := range class.Fields {
		names = append(names, field.Name)
	}
	p.failWithNote(at, didYouMean(name, names), "a !%s has no field %s", class.Name, strings.TrimSuffix(p.text(at), ":"))
}

var truthValues = map[string]ir.MDInt{"false": 0, "true": 1}

func (p *parser) fieldValue(field *schema.Field) ir.Metadata {
	isNumber := p.tok.Kind == lex.Int
	if field.NonNull && (p.isWord("null") || p.tok.Kind == lex.String && p.tok.Text == "") {
		p.fail(p.here(), "the field %s cannot be empty", field.Name)
	}
	switch kind := field.Kind; {
	case kind == schema.String:
		return ir.MDString(p.string())
	case kind == schema.Bool:
		return expectKeyword(p, truthValues, "true or false")
	case kind == schema.BigInt:
		return ir.MDString(p.bigInteger().String())
	case kind == schema.Enum:
		return p.enumerator(field)
	case kind == schema.Flags:
		flags := p.enumerator(field)
		for p.accept('|') {
			flags |= p.enumerator(field)
		}
		return flags
	case kind == schema.Unsigned, kind == schema.UnsignedOrRef && isNumber:
		return ir.MDInt(p.unsigned(field.Max))
	case kind == schema.Signed, kind == schema.SignedOrRef && isNumber:
		at, n, limit := p.here(), p.bigInteger(), int64(field.Max)
		if !n.IsInt64() || n.Int64() > limit || n.Int64() < -limit-1 {
			p.fail(at, "this number must be between %d and %d", -limit-1, limit)
		}
		return ir.MDInt(n.Int64())
	}
	return p.metadataOrNull()
}

func (p *parser) enumerator(field *schema.Field) ir.MDInt {
	if p.tok.Kind == lex.Int {
		return ir.MDInt(p.unsigned(field.Max))
	}
	n, known := field.Words.Value(p.word())
	if !known {
		p.expected("a known value for the field " + field.Name)
	}
	p.next()
	return ir.MDInt(n)
}

func (p *parser) expression() (elements []ir.Metadata) {
	p.list('(', ')', func() {
		n, known := schema.Ops.Value(p.word())
		if !known {
			n, known = schema.Encodings.Value(p.word())
		}
		switch {
		case known:
			p.next()
		case p.tok.Kind == lex.Int:
			n = p.unsigned(math.MaxUint64)
		default:
			p.expected("a number or a DWARF operation, such as DW_OP_deref")
		}
		elements = append(elements, ir.MDInt(n))
	})
	return elements
}
