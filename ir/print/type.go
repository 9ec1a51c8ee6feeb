// Types, and the search for the structs that a module mentions.

package print

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

var basicTypes = [ir.IntType]string{
	ir.VoidType: "void", ir.LabelType: "label", ir.MetadataType: "metadata", ir.TokenType: "token", ir.AMXType: "x86_amx",
	ir.HalfType: "half", ir.BFloatType: "bfloat", ir.FloatType: "float", ir.DoubleType: "double", ir.X87Type: "x86_fp80",
	ir.FP128Type: "fp128", ir.PPCFP128Type: "ppc_fp128",
}

func (p *Printer) typ(t *ir.Type) *Printer {
	if t == nil {
		return p.str("<null type>")
	}
	switch t.Kind() {
	case ir.IntType:
		return p.str("i").int(t.Bits())
	case ir.PointerType:
		return p.str("ptr").addrSpace(" ", t.AddrSpace(), false)
	case ir.ArrayType:
		return p.str("[").uint(t.Len()).str(" x ").typ(t.Elem()).str("]")
	case ir.VectorType:
		return p.str("<").strIf(!t.IsFixedVector(), "vscale x ").uint(t.Len()).str(" x ").typ(t.Elem()).str(">")
	case ir.FunctionType:
		return p.typ(t.Result()).str(" (").types(t.Params()).ellipsis(t).str(")")
	case ir.StructType:
		return p.structRef(t)
	case ir.TargetType:
		p.str("target(").quoted(t.Name()).comma(len(t.Params())).types(t.Params())
		for _, n := range t.IntParams() {
			p.str(", ").uint(n)
		}
		return p.str(")")
	}
	return p.str(basicTypes[t.Kind()])
}

func (p *Printer) types(types []*ir.Type) *Printer {
	for i, t := range types {
		p.comma(i).typ(t)
	}
	return p
}

func (p *Printer) ellipsis(function *ir.Type) *Printer {
	if function.IsVariadic() {
		p.comma(len(function.Params())).str("...")
	}
	return p
}

func (p *Printer) addrSpace(separator string, space int, evenIfZero bool) *Printer {
	if space != 0 || evenIfZero {
		p.str(separator).str("addrspace(").int(space).str(")")
	}
	return p
}

func (p *Printer) structRef(t *ir.Type) *Printer {
	switch {
	case !t.IsIdentified():
		return p.structBody(t)
	case t.Name() == "":
		return p.str("%").int(p.structNumber(t))
	}
	return p.str("%").name(t.Name())
}

func (p *Printer) structBody(t *ir.Type) *Printer {
	if t.IsOpaque() {
		return p.str("opaque")
	}
	p.strIf(t.IsPacked(), "<").str("{").strIf(t.Len() > 0, " ").types(t.Fields())
	return p.strIf(t.Len() > 0, " ").str("}").strIf(t.IsPacked(), ">")
}

// structFinder collects identified structs. The order of its walk is that of their definitions in the text.
type structFinder struct {
	found []*ir.Type
	seen  []bool // types, constants and nodes, by ID
	types []*ir.Type
	nodes []ir.Metadata
}

func findStructs(m *ir.Module) []*ir.Type {
	s := &structFinder{}
	for _, g := range m.Vars() {
		s.inType(g.ValueType())
		s.inValue(g.Initializer())
	}
	for _, a := range aliasesInOrder(m) {
		s.inType(a.ValueType())
		s.inValue(a.Target())
	}
	for _, f := range m.Functions() {
		s.inFunction(f)
	}
	for _, named := range m.NamedMetadata() {
		for _, n := range named.Nodes {
			s.inMetadata(n)
		}
	}
	return s.found
}

func (s *structFinder) isNew(id ir.ID) bool {
	if int(id) >= len(s.seen) {
		s.seen = append(s.seen, make([]bool, int(id)+1)...)
	}
	was := s.seen[id]
	s.seen[id] = true
	return !was
}

func (s *structFinder) inFunction(f *ir.Function) {
	s.inType(f.ValueType())
	s.inAttrs(f.Attrs())
	for _, extra := range [...]ir.FunctionExtra{ir.Personality, ir.PrefixData, ir.PrologueData} {
		s.inValue(f.Extra(extra))
	}
	for b := f.Entry(); b != nil; b = b.Next() {
		for in := b.First(); in != nil; in = in.Next() {
			s.inInstr(in)
		}
	}
}

func (s *structFinder) inInstr(in *ir.Instr) {
	s.inType(in.Type())
	for i := range in.NumOperands() {
		s.inValue(in.Operand(i))
	}
	if in.IsCall() {
		s.inAttrs(in.Attrs())
	} else {
		s.inType(in.ElemType())
	}
	for _, a := range in.Attachments() {
		s.inMetadata(a.Node)
	}
	for _, r := range in.Records() {
		spec := r.Spec()
		for _, v := range spec.Values {
			s.inValue(v)
		}
		s.inValue(spec.Address)
	}
}

func (s *structFinder) inAttrs(attrs ir.Attrs) {
	s.inAttrSet(attrs.Fn)
	s.inAttrSet(attrs.Ret)
	for _, set := range attrs.Params {
		s.inAttrSet(set)
	}
}

func (s *structFinder) inAttrSet(set *ir.AttrSet) {
	for i := range set.All() {
		s.inType(set.All()[i].Type)
	}
}

func (s *structFinder) inValue(v ir.Value) {
	switch v := v.(type) {
	case *ir.MetadataValue:
		s.inMetadata(v.Metadata())
	case *ir.Const:
		if v.Kind() != ir.AsmConst && s.isNew(v.ID()) {
			s.inType(v.Type())
			s.inType(v.ElemType())
			for _, operand := range v.Operands() {
				s.inValue(operand)
			}
		}
	}
}

func (s *structFinder) inMetadata(root ir.Metadata) {
	for s.nodes = append(s.nodes, root); len(s.nodes) > 0; {
		top := s.nodes[len(s.nodes)-1]
		s.nodes = s.nodes[:len(s.nodes)-1]
		switch md := top.(type) {
		case *ir.ValueMD:
			s.inValue(md.Value())
		case *ir.MDNode:
			if md != nil && s.isNew(md.ID()) {
				for _, operand := range slices.Backward(md.Operands()) {
					s.nodes = append(s.nodes, operand)
				}
			}
		}
	}
}

func (s *structFinder) inType(root *ir.Type) {
	for s.pend(root); len(s.types) > 0; {
		t := s.types[len(s.types)-1]
		s.types = s.types[:len(s.types)-1]
		if t.IsIdentified() {
			s.found = append(s.found, t)
		}
		for _, member := range slices.Backward(t.Fields()) {
			s.pend(member)
		}
		s.pend(t.Elem())
	}
}

func (s *structFinder) pend(t *ir.Type) {
	if t != nil && t.Kind() > ir.PointerType && s.isNew(t.ID()) {
		s.types = append(s.types, t)
	}
}
