package ir

// The budget for growth. Everything that the IR allocates is counted here, so a limit holds for the parser and for
// every pass, and none of them has to ask.
//
// The unit is a byte, of memory or of text. Text counts because constants and types are shared: a few of them, each
// made of the one before, take no memory and yet are gigabytes long when printed. The sizes are fixed numbers, close
// to those on a 64-bit machine, so that a run stops at the same place everywhere.

import (
	"math"
	"strconv"

	"github.com/optplay/optplay/ir/apint"
)

const (
	instrBytes    = 208
	operandBytes  = 56
	blockBytes    = 160
	globalBytes   = 400
	constantBytes = 224
	typeBytes     = 192
	recordBytes   = 160
	nodeBytes     = 96 // an argument, or a piece of metadata
	elementBytes  = 20 // of a constant, a type, a node, a mask or a set of attributes

	// shortText is how much text an operand's own bytes pay for.
	shortText = operandBytes
)

// BaseGrowthLimit is what may be created from any input, however small.
const BaseGrowthLimit = 128 << 20

// Budget is how many bytes some work may create.
type Budget struct{ Limit, Spent int64 }

// GrowthError says that a [Budget] has run out.
type GrowthError struct{ Limit int64 }

func (e *GrowthError) Error() string {
	return "the IR grew past the limit of " + strconv.FormatInt(e.Limit>>20, 10) + " MiB"
}

// Within does some work, and charges all that it creates to a budget. When that runs out, the work is abandoned by
// a panic with a *[GrowthError], which may leave the module invalid. Nothing else is limited, nor is work
// within a nil budget.
func (cx *Context) Within(budget *Budget, work func()) {
	outer := cx.budget
	cx.budget = budget
	defer func() { cx.budget = outer }()
	work()
}

// Spend counts bytes. The constructors call it; so may code that is about to take much memory or time outside the IR.
func (cx *Context) Spend(bytes int64) {
	cx.created += bytes
	if budget := cx.budget; budget != nil {
		if budget.Spent += bytes; budget.Spent > budget.Limit {
			cx.exhausted()
		}
	}
}

func (cx *Context) exhausted() {
	limit := cx.budget.Limit
	cx.budget = nil // deferred calls may still create things
	panic(&GrowthError{limit})
}

// Created is how many bytes have been counted since the module was made. Erasing gives none back.
func (cx *Context) Created() int64 { return cx.created }

// SetGrowthLimit says how many bytes a pipeline may create from the module, in place of the usual limit.
func (cx *Context) SetGrowthLimit(bytes int64) { cx.growthLimit = bytes }

// GrowthLimit is how many bytes a pipeline may create from the module. Unless it was set, it is in proportion to the module.
func (m *Module) GrowthLimit() int64 {
	if m.growthLimit > 0 {
		return m.growthLimit
	}
	const perInstruction = 16 << 10
	limit := BaseGrowthLimit + m.created
	for _, f := range m.Functions() {
		limit += int64(f.NumInstrs()) * perInstruction
	}
	return limit
}

// textSize estimates how long something is when printed. It saturates.
type textSize uint32

func textSizeOf(bytes int64) textSize { return textSize(min(bytes, math.MaxUint32)) }

// TextSize estimates how many bytes it takes to write the type out. A very wide integer type counts as much as a
// value of it, since every analysis of such a value computes with numbers of that width.
func (t *Type) TextSize() int64 {
	if t == nil { // constructors take invalid IR, for the verifier to find
		return 0
	}
	return int64(t.text)
}

func (t *Type) measureText() textSize {
	size := int64(4 + len(t.name) + 4*len(t.ints))
	if t.kind == IntType {
		size += numberSize(t.Bits()) / 2
	}
	size += t.elem.TextSize()
	for _, member := range t.members {
		size += member.TextSize()
	}
	return textSizeOf(size)
}

// numberSize grows faster than the width, as the time does that it takes to multiply, divide or print such a number.
func numberSize(bits int) int64 {
	bytes := int64(bits / 8)
	return bytes + bytes*int64(math.Sqrt(float64(bytes)))/16
}

func (c *Const) measureText() textSize {
	size := c.typ.TextSize() + int64(len(c.bytes))
	for _, operand := range c.operands {
		size += operandText(operand)
	}
	size += c.elemType.TextSize()
	switch c.kind {
	case IntConst:
		size += intText(c.bits)
	case AsmConst:
		size += int64(len(c.asm.Text) + len(c.asm.Constraints))
	case BlockAddressConst:
		size += int64(len(c.block.name))
	case SplatConst:
		hasShortForm := isKind(c.operands[0], IntConst) || isKind(c.operands[0], FloatConst) || c.typ.scalable
		if !hasShortForm {
			size = min(size, math.MaxInt32) * int64(c.typ.number)
		}
	}
	return textSizeOf(size)
}

func intText(n apint.Int) int64 {
	if n.Width() <= 64 {
		return 0
	}
	return int64(n.Width()/8) + numberSize(n.SignificantBits())
}

// spendOnOperand pays for the text of an operand, less that of the one whose place it takes.
func spendOnOperand(v Value, paid int64) {
	if more := operandText(v) - paid; more > shortText {
		v.Type().cx.Spend(more)
	}
}

// operandText estimates the text of a value with its type.
func operandText(v Value) int64 {
	switch v := v.(type) {
	case nil:
		return 0
	case *Const:
		return int64(v.text)
	case *MetadataValue:
		return metadataText(v.md)
	}
	core := v.core()
	return core.typ.TextSize() + int64(len(core.name))
}

// metadataText estimates the text of a mention of metadata. Most nodes are mentioned by number.
func metadataText(md Metadata) int64 {
	switch md := md.(type) {
	case MDString:
		return int64(len(md))
	case *ValueMD:
		return operandText(md.Value())
	case *MDNode:
		if md != nil && (md.class == "DIExpression" || md.class == "DIArgList") {
			return elementBytes * int64(len(md.operands))
		}
	}
	return 0
}

func nodeSize(operands []Metadata) int64 {
	size := int64(nodeBytes)
	for _, operand := range operands {
		size += elementBytes + metadataText(operand)
	}
	return size
}

// TextSize estimates how many bytes it takes to write the attributes out.
func (s *AttrSet) TextSize() (size int64) {
	for i := range s.All() {
		a := &s.list[i]
		size += int64(elementBytes + len(a.Key) + len(a.Value))
		size += a.Type.TextSize()
		for _, bound := range a.Bounds {
			size += elementBytes + intText(bound)
		}
	}
	return size
}

// detailText estimates what an instruction writes besides its operands and its type.
func (in *Instr) detailText() int64 {
	details := in.details()
	size := int64(elementBytes*len(details.indices) + len(details.atomic.Scope))
	size += in.elemType.TextSize() + details.attrs.Ret.TextSize()
	for _, set := range details.attrs.Params {
		size += set.TextSize()
	}
	for _, bundle := range details.bundles {
		size += int64(elementBytes + len(bundle.tag))
	}
	for _, attachment := range in.attachments {
		size += int64(len(in.typ.cx.mdKindNames[attachment.Kind]))
	}
	return size
}
