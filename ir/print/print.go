// Package print writes IR as text, byte for byte as "opt -S" does. It also prints invalid IR, with
// <badref> or <null> for what cannot be named.
package print

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
)

// Module returns the text of a module.
func Module(m *ir.Module) string { return New(m).Module() }

// Function returns the text of a function, with metadata numbered as in its module's text. That
// takes a walk over the module: to print many functions, keep one [Printer].
func Function(f *ir.Function) string {
	p := New(f.Module())
	if f.Module() != nil {
		for _, each := range f.Module().Functions() {
			p.numberMetadataIn(each)
		}
	}
	return p.Function(f)
}

// Type returns the text of a type. A struct that has no name gets its number only from [Printer.Type].
func Type(t *ir.Type) string { return New(nil).Type(t) }

// Printer prints parts of one module, which may change between calls.
//
// Local values are always numbered afresh. But a number that it has given to metadata, a group of
// attributes, a global or a type stays, and new ones follow the old. So after its first call the
// cost of printing a function depends on that function alone, and text that it gave earlier remains
// true: Head, each Function and Tail make a module. Only a new Printer numbers exactly as opt does.
type Printer struct {
	// AtBlockStart and BeforeInstr, if set, give whole lines to put after a block's label and before
	// an instruction, when a block or more is printed. They may call Ref, Operand, Instr and Type.
	AtBlockStart func(*ir.Block) string
	BeforeInstr  func(*ir.Instr) string
	// LocalNumber, if set, numbers the unnamed arguments, blocks and instructions. It gives -1 for one that it cannot.
	LocalNumber func(ir.Value) int

	module *ir.Module
	out    []byte
	numbers

	last   string // the last text that has owners
	owners []owner
}

// owner says whose text starts at an offset.
type owner struct {
	offset int
	id     ir.ID
}

// New returns a printer for a module. Making one costs nothing: all numbering waits until it is needed.
func New(m *ir.Module) *Printer { return &Printer{module: m} }

// Module returns the whole text: Head, each function after an empty line, and Tail.
func (p *Printer) Module() string {
	const typicalLine = 64 // growing the buffers step by step would take a sixth of the time
	lines := 0
	for _, f := range p.module.Functions() {
		lines += f.NumInstrs() + 2*f.NumBlocks()
	}
	p.out, p.owners = slices.Grow(p.out, lines*typicalLine), slices.Grow(p.owners[:0], lines)
	return p.lines(func() {
		p.head()
		for _, f := range p.module.Functions() {
			p.own(0).str("\n").function(f)
		}
		p.own(0).tail()
	})
}

// Function returns a definition or a declaration, with its last newline.
func (p *Printer) Function(f *ir.Function) string { return p.lines(func() { p.function(f) }) }

// Global returns the definition or declaration of any global, with its last newline.
func (p *Printer) Global(g ir.Global) string { return p.lines(func() { p.global(g) }) }

// Block returns a block as it stands in its function: after a newline, and with its last newline.
func (p *Printer) Block(b *ir.Block) string {
	p.numberAttachmentsIn(b.Function())
	return p.lines(func() { p.block(b) })
}

// Lines says whose each line of the last Module, Head, Tail, Function, Global or Block is: the ID of
// an instruction (with its debug records), a block's label or a global, or else 0.
func (p *Printer) Lines() []ir.ID {
	ids := make([]ir.ID, 0, len(p.owners))
	rest, offset, id := p.owners, 0, ir.ID(0)
	for line := range strings.Lines(p.last) {
		for len(rest) > 0 && rest[0].offset <= offset {
			id, rest = rest[0].id, rest[1:]
		}
		ids, offset = append(ids, id), offset+len(line)
	}
	return ids
}

// Instr returns an instruction after two spaces, without its debug records or a last newline.
func (p *Printer) Instr(in *ir.Instr) string {
	p.numberAttachmentsIn(in.Function())
	return p.text(func() { p.instr(in) })
}

// Record returns a debug record, such as "#dbg_value(i32 %x, !7, !DIExpression(), !8)".
func (p *Printer) Record(r *ir.DebugRecord) string { return p.text(func() { p.record(r) }) }

// Ref returns a value without its type: "%x", "@g", "42".
func (p *Printer) Ref(v ir.Value) string { return p.text(func() { p.ref(v) }) }

// Operand returns a value after its type: "i32 %x".
func (p *Printer) Operand(v ir.Value) string { return p.text(func() { p.operand(v) }) }

// Type returns a type.
func (p *Printer) Type(t *ir.Type) string { return p.text(func() { p.typ(t) }) }

// Attr returns an attribute as it is written on a parameter.
func (p *Printer) Attr(a ir.Attr) string { return p.text(func() { p.attr(a, false) }) }

// Node returns the content of a metadata node, such as "!{i32 1, !4}".
func (p *Printer) Node(n *ir.MDNode) string { return p.text(func() { p.nodeBody(n) }) }

// text takes back what write adds to the output, so it may be called in the midst of printing.
func (p *Printer) text(write func()) string {
	start := len(p.out)
	write()
	text := string(p.out[start:])
	p.out = p.out[:start]
	return text
}

func (p *Printer) lines(write func()) string {
	p.owners = p.owners[:0]
	p.last = p.text(write)
	return p.last
}

func (p *Printer) own(id ir.ID) *Printer {
	p.owners = append(p.owners, owner{len(p.out), id})
	return p
}

// The writers below return the printer, so that a line of code reads like the line that it prints.

func (p *Printer) str(s string) *Printer {
	p.out = append(p.out, s...)
	return p
}

func (p *Printer) strIf(condition bool, s string) *Printer {
	if condition {
		p.str(s)
	}
	return p
}

// comma separates item i of a list from the one before.
func (p *Printer) comma(i int) *Printer { return p.strIf(i > 0, ", ") }

func (p *Printer) uint(n uint64) *Printer {
	p.out = strconv.AppendUint(p.out, n, 10)
	return p
}

func (p *Printer) int(n int) *Printer {
	p.out = strconv.AppendInt(p.out, int64(n), 10)
	return p
}

const hexDigits = "0123456789ABCDEF"

func (p *Printer) hex(n uint64, digits int) *Printer {
	for i := digits - 1; i >= 0; i-- {
		p.out = append(p.out, hexDigits[n>>(4*i)&15])
	}
	return p
}

func (p *Printer) quoted(s string) *Printer {
	p.str(`"`)
	for i := range len(s) {
		switch c := s[i]; {
		case c == '\\':
			p.str(`\\`)
		case c < ' ' || c > '~' || c == '"':
			p.str(`\`).hex(uint64(c), 2)
		default:
			p.out = append(p.out, c)
		}
	}
	return p.str(`"`)
}

// quotedIfAny writes a keyword and a string, unless the string is empty.
func (p *Printer) quotedIfAny(keyword, s string) *Printer {
	if s != "" {
		p.str(keyword).quoted(s)
	}
	return p
}

// name writes an identifier without its sigil, in quotes if it needs them.
func (p *Printer) name(name string) *Printer {
	for i := range len(name) {
		if !isPlain(name[i], i) {
			return p.quoted(name)
		}
	}
	return p.str(name)
}

// isPlain reports whether a byte may stand at an index of a name that has no quotes.
func isPlain(c byte, index int) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '.' || c == '_' || c == '-' || '0' <= c && c <= '9' && index > 0
}
