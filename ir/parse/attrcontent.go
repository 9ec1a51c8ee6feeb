// What follows the keyword of an attribute.

package parse

import (
	"math"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

func (p *parser) attrContent(kind ir.AttrKind, inGroup bool) ir.Attr {
	attr := ir.Attr{Kind: kind}
	switch {
	case kind == ir.AttrAlign || kind == ir.AttrAlignStack:
		attr.Int = p.alignmentAttr(kind, inGroup)
	case kind == ir.AttrUWTable:
		if attr.Int = unwindTables["async"]; p.accept('(') {
			attr.Int = expectKeyword(p, unwindTables, "'sync' or 'async'")
			p.expect(')')
		}
	case kind >= ir.AttrByRef:
		if !p.accept('(') {
			p.expected("'(' and the content of " + kind.String())
		}
		attr = p.attrInParens(kind)
		p.expect(')')
	}
	return attr
}

var unwindTables = map[string]uint64{"sync": 1, "async": 2}

func (p *parser) alignmentAttr(kind ir.AttrKind, inGroup bool) uint64 {
	switch {
	case inGroup:
		p.expect('=')
	case kind == ir.AttrAlignStack || p.tok.Kind == '(':
		p.expect('(')
		align := p.alignment()
		p.expect(')')
		return align
	}
	return p.alignment()
}

func (p *parser) attrInParens(kind ir.AttrKind) ir.Attr {
	attr, start := ir.Attr{Kind: kind}, p.tok.Start
	switch kind {
	case ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
		if attr.Int = p.unsigned(math.MaxUint64); attr.Int == 0 {
			p.fail(p.since(start), "%s needs at least one byte", kind)
		}
	case ir.AttrAllocSize:
		size, count := p.uint32(), uint32(math.MaxUint32)
		if p.accept(',') {
			if count = p.uint32(); count == size {
				p.fail(p.since(start), "allocsize needs two different parameters")
			}
		}
		attr.Int = uint64(size)<<32 | uint64(count)
	case ir.AttrVScaleRange:
		least := p.uint32()
		most := least
		if p.accept(',') {
			most = p.uint32()
		}
		attr.Int = uint64(least)<<32 | uint64(most)
	case ir.AttrAllocKind:
		attr.Int = p.allocKind()
	case ir.AttrMemory:
		attr.Int = uint64(p.memoryEffects())
	case ir.AttrCaptures:
		attr = p.captures().Attr()
	case ir.AttrNoFPClass:
		attr.Int = p.floatClasses()
	case ir.AttrRange:
		attr.Bounds = p.valueRange()
	case ir.AttrInitializes:
		attr.Bounds = p.byteRanges()
	default:
		attr.Type = p.typ()
	}
	return attr
}

var allocKinds = []string{"alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"}

func (p *parser) allocKind() (kinds uint64) {
	at := p.here()
	for word := range strings.SplitSeq(p.string(), ",") {
		bit := slices.Index(allocKinds, word)
		if bit < 0 {
			p.fail(at, "allockind takes some of %s", strings.Join(allocKinds, ", "))
		}
		kinds |= 1 << bit
	}
	return kinds
}

// acceptLabel takes "name:", with or without a space before the colon.
func (p *parser) acceptLabel(name string) bool {
	if p.isWord(name) {
		p.next()
		p.expect(':')
		return true
	}
	return p.tok.Text == name && p.accept(lex.Label)
}

var accesses = keywordsOf(ir.NoModRef, ir.ModAndRef)

func (p *parser) memoryEffects() (effects ir.MemoryEffects) {
	const wanted = "none, read, write or readwrite"
	sawKind := false
	for more := true; more; more = p.accept(',') {
		kind := ir.ArgMemory
		for kind < ir.NumMemoryKinds && (kind == ir.OtherMemory || !p.acceptLabel(kind.String())) {
			kind++
		}
		at, access := p.here(), expectKeyword(p, accesses, wanted)
		switch {
		case kind < ir.NumMemoryKinds:
			effects, sawKind = effects.With(kind, access), true
		case sawKind:
			p.fail(at, "the access to all other memory must come first")
		default:
			effects = ir.ReadsMemory * ir.MemoryEffects(access)
		}
	}
	return effects
}

var captureComponents = map[string]ir.Capture{
	"none": ir.CapturesNothing, "address_is_null": ir.CapturesIsNull, "address": ir.CapturesAddress,
	"read_provenance": ir.CapturesReadProvenance, "provenance": ir.CapturesProvenance,
}

func (p *parser) captures() (info ir.CaptureInfo) {
	current, isFirst := &info.Other, true
	for more := true; more; more = p.accept(',') {
		if current == &info.Other && p.acceptLabel("ret") {
			current, isFirst = &info.Result, true
		}
		at, component := p.here(), expectKeyword(p, captureComponents, "what is captured, such as none or address")
		if !isFirst && (component == ir.CapturesNothing || *current == ir.CapturesNothing) {
			p.fail(at, "none cannot be listed with anything else")
		}
		*current, isFirst = *current|component, false
	}
	if current == &info.Other {
		info.Result = info.Other
	}
	return info
}

const allFloatClasses = 0x3ff

var floatClasses = map[string]uint64{
	"snan": 0x1, "qnan": 0x2, "ninf": 0x4, "nnorm": 0x8, "nsub": 0x10, "nzero": 0x20, "pzero": 0x40, "psub": 0x80,
	"pnorm": 0x100, "pinf": 0x200, "nan": 0x3, "inf": 0x204, "norm": 0x108, "sub": 0x90, "zero": 0x60, "all": allFloatClasses,
}

func (p *parser) floatClasses() (classes uint64) {
	if at := p.here(); p.tok.Kind == lex.Int {
		if classes = p.unsigned(allFloatClasses); classes == 0 {
			p.fail(at, "nofpclass must rule out something")
		}
		return classes
	}
	for classes == 0 || p.tok.Kind != ')' {
		classes |= expectKeyword(p, floatClasses, "a class of floats, such as nan or inf")
	}
	return classes
}

func (p *parser) valueRange() []apint.Int {
	t, at := p.typeAt()
	if !t.IsInt() {
		p.fail(at, "a range needs an integer type, not %s", t)
	}
	low := p.bound(t.Bits())
	p.expect(',')
	high := p.bound(t.Bits())
	if low.Eq(high) && !low.IsZero() {
		p.fail(p.since(at.start), "the two ends of a range can be equal only if they are 0")
	}
	return []apint.Int{low, high}
}

// bound reads an integer that fits a width, as a signed number or as an unsigned one.
func (p *parser) bound(width int) apint.Int {
	at, n := p.here(), p.bigInteger()
	bound := apint.FromBig(width, n)
	if bound.Big().Cmp(n) != 0 && bound.SignedBig().Cmp(n) != 0 {
		p.fail(at, "this number does not fit in %d bits", width)
	}
	return bound
}

func (p *parser) byteRanges() (bounds []apint.Int) {
	for more := true; more; more = p.accept(',') {
		start := p.tok.Start
		p.expect('(')
		low := p.bound(64)
		p.expect(',')
		high := p.bound(64)
		p.expect(')')
		if !low.SLT(high) || len(bounds) > 0 && !bounds[len(bounds)-1].SLT(low) {
			p.fail(p.since(start), "these ranges must be in order, apart from each other and not empty")
		}
		bounds = append(bounds, low, high)
	}
	return bounds
}
