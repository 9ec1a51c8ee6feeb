// Metadata and debug records.

package print

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
	"github.com/optplay/optplay/ir/debuginfo/schema"
)

// isInline reports whether a node is written out wherever it is used, and so has no number.
func isInline(n *ir.MDNode) bool { return n.Class() == "DIExpression" || n.Class() == "DIArgList" }

func (p *Printer) metadata(md ir.Metadata) *Printer {
	switch md := md.(type) {
	case ir.MDString:
		return p.str("!").quoted(string(md))
	case ir.MDInt:
		return p.uint(uint64(md))
	case *ir.ValueMD:
		if md.Value() != nil {
			return p.operand(md.Value())
		}
	case *ir.MDNode:
		return p.node(md)
	}
	return p.str("null")
}

func (p *Printer) metadataList(list []ir.Metadata) *Printer {
	for i, md := range list {
		p.comma(i).metadata(md)
	}
	return p
}

func (p *Printer) node(n *ir.MDNode) *Printer {
	switch {
	case n == nil:
		return p.str("null")
	case isInline(n):
		return p.nodeBody(n)
	}
	return p.str("!").int(p.nodeNumber(n))
}

func (p *Printer) attachments(separator string, list []ir.Attachment) *Printer {
	for _, a := range list {
		p.str(separator).metadataName(a.Node.Context().MDKindName(a.Kind)).str(" ").node(a.Node)
	}
	return p
}

func (p *Printer) metadataName(name string) *Printer {
	p.str("!")
	for i := range len(name) {
		if c := name[i]; isPlain(c, i) || c == '$' {
			p.out = append(p.out, c)
		} else {
			p.str(`\`).hex(uint64(c), 2)
		}
	}
	return p
}

func (p *Printer) nodeBody(n *ir.MDNode) *Printer {
	p.strIf(n.IsDistinct() && !isInline(n), "distinct ").str("!").str(n.Class())
	if n.Class() == "" {
		return p.str("{").metadataList(n.Operands()).str("}")
	}
	p.str("(")
	if class := schema.Lookup(n.Class()); class != nil {
		p.fields(class, n)
	} else if n.Class() == "DIExpression" {
		p.dwarfOps(n)
	} else {
		p.metadataList(n.Operands())
	}
	return p.str(")")
}

func (p *Printer) fields(class *schema.Class, n *ir.MDNode) {
	written := 0
	for i, md := range n.Operands()[:min(n.NumOperands(), class.Stored)] {
		field := &class.Fields[i]
		if wrapped, ok := md.(*ir.ValueMD); ok && wrapped.Value() == nil || field.Kind == schema.UnsignedOrRef && md == ir.MDInt(0) {
			md = nil
		}
		if field.Kind == schema.List {
			p.str(", ").str(field.Name).str(": {").metadataList(n.Operands()[i:]).str("}")
		} else if field.Always || md != field.Default {
			p.comma(written).str(field.Name).str(": ").field(field, plainBound(class, md))
			written++
		}
	}
}

// plainBound gives the number itself for a generic subrange's bound that is a constant expression.
func plainBound(class *schema.Class, md ir.Metadata) ir.Metadata {
	if class.Name == "DIGenericSubrange" && debuginfo.Is(md, "DIExpression") {
		expr := md.(*ir.MDNode)
		ends := expr.NumOperands() == 2 || expr.Operand(2) == ir.MDInt(debuginfo.OpStackValue) && expr.NumOperands() == 3
		if expr.Operand(0) == ir.MDInt(debuginfo.OpConstS) && ends {
			return expr.Operand(1)
		}
	}
	return md
}

func (p *Printer) field(field *schema.Field, md ir.Metadata) *Printer {
	text, _ := md.(ir.MDString)
	number, isNumber := md.(ir.MDInt)
	switch kind := field.Kind; {
	case kind == schema.String:
		return p.quoted(string(text))
	case kind == schema.BigInt:
		return p.str(string(text))
	case !isNumber:
		return p.metadata(md)
	case kind == schema.Bool:
		return p.boolean(number != 0)
	case kind == schema.Signed || kind == schema.SignedOrRef:
		return p.int(int(number))
	case kind == schema.Flags:
		p.out = field.Words.AppendFlags(p.out, uint64(number))
		return p
	case kind == schema.Enum:
		return p.word(field.Words, uint64(number))
	}
	return p.uint(uint64(number))
}

func (p *Printer) word(words *schema.Words, n uint64) *Printer {
	if name := words.Name(n); name != "" {
		return p.str(name)
	}
	return p.uint(n)
}

// dwarfOps names the operations of a DIExpression, unless they make no sense.
func (p *Printer) dwarfOps(expr *ir.MDNode) {
	elements := debuginfo.Elements(expr)
	if !debuginfo.IsValidExpr(elements) {
		p.metadataList(expr.Operands())
		return
	}
	written := 0
	for op, args := range debuginfo.Ops(elements) {
		p.comma(written).word(schema.Ops, op)
		for i, arg := range args {
			if p.str(", "); op == debuginfo.OpConvert && i == 1 {
				p.word(schema.Encodings, arg)
			} else {
				p.uint(arg)
			}
		}
		written++
	}
}

func (p *Printer) record(r *ir.DebugRecord) *Printer {
	spec := r.Spec()
	p.str("#").str(spec.Kind.String()).str("(")
	if spec.Kind == ir.LabelRecord {
		return p.node(spec.Variable).str(", ").node(spec.Loc).str(")")
	}
	if spec.ArgList {
		p.str("!DIArgList(").operands(spec.Values).str(")")
	} else if len(spec.Values) == 0 {
		p.operandOrEmpty(nil)
	} else {
		p.operandOrEmpty(spec.Values[0])
	}
	p.str(", ").node(spec.Variable).str(", ").node(spec.Expr).str(", ")
	if spec.Kind == ir.AssignRecord {
		p.node(spec.AssignID).str(", ").operandOrEmpty(spec.Address).str(", ").node(spec.AddressExpr).str(", ")
	}
	return p.node(spec.Loc).str(")")
}

func (p *Printer) operandOrEmpty(v ir.Value) *Printer {
	if wrapped, ok := v.(*ir.MetadataValue); ok {
		return p.metadata(wrapped.Metadata())
	}
	if v == nil && p.module != nil {
		return p.node(p.module.Tuple())
	}
	return p.operand(v)
}
