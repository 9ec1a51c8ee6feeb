// Lists of attributes, and the numbered groups that functions and calls share.

package parse

import (
	"cmp"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

type attrTable struct {
	byText  map[string]*ir.AttrSet // most lists are written many times, and can share a set
	groups  map[uint32]*ir.AttrSet
	waiting []groupUse
	scratch []ir.Attr
}

// groupUse is a function, a call or a variable that names groups, which may be defined later.
type groupUse struct {
	owner  ir.Value
	groups []uint32
}

func newAttrTable() attrTable {
	return attrTable{byText: map[string]*ir.AttrSet{}, groups: map[uint32]*ir.AttrSet{}}
}

var attrKinds = keywordsOf(ir.AttrAllocAlign, ir.AttrString-1)

// place is what an attribute is written on.
type place string

const (
	onFunction  place = "a function"
	onParameter place = "a parameter"
	onResult    place = "a result"
)

func (where place) allows(kind ir.AttrKind) bool {
	switch kind {
	case ir.AttrAlign, ir.AttrAlignStack:
		return true
	case ir.AttrNoFree, ir.AttrPreallocated:
		return where != onResult
	case ir.AttrInReg, ir.AttrNoAlias, ir.AttrNoExt, ir.AttrNoUndef, ir.AttrNonNull, ir.AttrSignExt, ir.AttrZeroExt,
		ir.AttrDereferenceable, ir.AttrDereferenceableOrNull, ir.AttrNoFPClass, ir.AttrRange:
		return where != onFunction
	case ir.AttrAllocAlign, ir.AttrAllocPtr, ir.AttrDeadOnReturn, ir.AttrDeadOnUnwind, ir.AttrImmArg, ir.AttrNest,
		ir.AttrReadNone, ir.AttrReadOnly, ir.AttrReturned, ir.AttrSwiftAsync, ir.AttrSwiftError, ir.AttrSwiftSelf,
		ir.AttrWritable, ir.AttrWriteOnly, ir.AttrByRef, ir.AttrByVal, ir.AttrElementType, ir.AttrInAlloca,
		ir.AttrSRet, ir.AttrCaptures, ir.AttrInitializes:
		return where == onParameter
	}
	return where == onFunction
}

// acceptAttr reads one attribute, if one is there.
func (p *parser) acceptAttr(where place, inGroup bool) (ir.Attr, bool) {
	if p.tok.Kind == lex.String {
		attr := ir.Attr{Kind: ir.AttrString, Key: p.string()}
		if p.accept('=') {
			attr.Value = p.string()
		}
		return attr, true
	}
	if where == onParameter && p.acceptWord("nocapture") {
		return ir.CaptureInfo{}.Attr(), true
	}
	at := p.here()
	kind, ok := acceptKeyword(p, attrKinds)
	if !ok {
		return ir.Attr{}, false
	}
	if !where.allows(kind) {
		p.fail(at, "the attribute %s does not belong on %s", kind, where)
	}
	return p.attrContent(kind, inGroup), true
}

// valueAttrs reads the attributes of a parameter or of a result.
func (p *parser) valueAttrs(where place) *ir.AttrSet {
	if p.tok.Kind != lex.Word && p.tok.Kind != lex.String {
		return nil
	}
	// An attribute can hold a type that holds more attributes, so the scratch space is taken, not shared.
	start, attrs := p.tok.Start, p.attrs.scratch[:0]
	p.attrs.scratch = nil
	for attr, ok := p.acceptAttr(where, false); ok; attr, ok = p.acceptAttr(where, false) {
		if !saysNothing(attr) {
			attrs = append(attrs, attr)
		}
	}
	p.attrs.scratch = attrs
	if len(attrs) == 0 {
		return nil
	}
	text := p.source[start:p.tok.PrevEnd]
	set := p.attrs.byText[text]
	if set == nil {
		set = ir.NewAttrSet(attrs...)
		p.attrs.byText[text] = set
	}
	return set
}

// saysNothing reports whether an attribute is one that LLVM drops on reading.
func saysNothing(attr ir.Attr) bool { return attr.Kind == ir.AttrVScaleRange && attr.Int == 0 }

func memoryOnly(kinds ...ir.MemoryKind) (effects ir.MemoryEffects) {
	for _, kind := range kinds {
		effects = effects.With(kind, ir.ModAndRef)
	}
	return effects
}

// oldMemoryAttrs are the function attributes that the memory attribute replaced.
var oldMemoryAttrs = map[string]ir.MemoryEffects{
	"readnone": ir.NoMemory, "readonly": ir.ReadsMemory, "writeonly": ir.WritesMemory,
	"argmemonly":                    memoryOnly(ir.ArgMemory),
	"inaccessiblememonly":           memoryOnly(ir.InaccessibleMemory),
	"inaccessiblemem_or_argmemonly": memoryOnly(ir.ArgMemory, ir.InaccessibleMemory),
}

// attrList is the attributes of a function or a call, as they are written.
type attrList struct {
	set    *ir.AttrSet
	groups []uint32
}

func (p *parser) functionAttrs(inGroup bool) (list attrList) {
	var attrs []ir.Attr
	memory := ir.AnyMemory
	for {
		if p.tok.Kind == lex.Group && !inGroup {
			list.groups = append(list.groups, p.tok.Number)
			p.next()
		} else if effects, ok := acceptKeyword(p, oldMemoryAttrs); ok {
			memory &= effects
		} else if attr, ok := p.acceptAttr(onFunction, inGroup); !ok {
			break
		} else if !saysNothing(attr) {
			attrs = append(attrs, attr)
		}
	}
	if memory != ir.AnyMemory {
		attrs = append(attrs, ir.Attr{Kind: ir.AttrMemory, Int: uint64(memory)})
	}
	list.set = ir.NewAttrSet(attrs...)
	return list
}

// attributeGroup reads attributes #0 = { ... }. A second definition replaces the first.
func (p *parser) attributeGroup() {
	p.next()
	s, at := p.symbol(lex.Group)
	p.expect('=')
	p.expect('{')
	set := p.functionAttrs(true).set
	if !p.accept('}') {
		p.expectedOneOf("an attribute or '}'", sortedKeys(attrKinds)...)
	}
	if set == nil {
		p.fail(at, "the group %s has no attributes", p.text(at))
	}
	p.attrs.groups[s.number] = set
}

func union(set, more *ir.AttrSet) *ir.AttrSet {
	if set == nil {
		return more
	}
	return set.With(more.All()...)
}

func (p *parser) awaitGroups(owner ir.Value, list attrList) {
	if len(list.groups) > 0 {
		p.attrs.waiting = append(p.attrs.waiting, groupUse{owner, list.groups})
	}
}

// applyAttributeGroups hands out the groups. One that is never defined counts as empty.
func (p *parser) applyAttributeGroups() {
	for _, use := range p.attrs.waiting {
		var set *ir.AttrSet
		for _, group := range use.groups {
			set = union(set, p.attrs.groups[group])
			p.m.Spend(set.TextSize())
		}
		switch owner := use.owner.(type) {
		case *ir.Instr:
			attrs := owner.Attrs()
			attrs.Fn = union(attrs.Fn, set)
			owner.SetAttrs(attrs)
		case *ir.Function:
			attrs, props := owner.Attrs(), owner.Props()
			attrs.Fn, props.Align = union(attrs.Fn, set).Without(ir.AttrAlign), cmp.Or(set.Int(ir.AttrAlign), props.Align)
			owner.SetAttrs(attrs)
			owner.SetProps(props)
		case *ir.GlobalVar:
			props := owner.VarProps()
			props.Attrs = union(props.Attrs, set)
			owner.SetVarProps(props)
		}
	}
}
