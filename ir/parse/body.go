// The body of a function: its blocks, and the names of its values.

package parse

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

// body is the state of the function being read. The function itself knows its named values.
type body struct {
	f        *ir.Function
	numbered numbering[ir.Value]
	forward  map[symbol]forwardLocal
	records  []*ir.DebugRecord // waiting for the next instruction

	// Scratch space for one instruction at a time.
	operands []operand
	values   []ir.Value
}

// forwardLocal is a local that is used, and not defined yet: the real block, or a stand-in for a value.
type forwardLocal struct {
	value    ir.Value
	firstUse span
}

func (p *parser) functionBody(f *ir.Function, s symbol, params []parameter) {
	p.body = &body{f: f, forward: p.globals.awaitedBlocks[s]}
	delete(p.globals.awaitedBlocks, s)
	if p.body.forward == nil {
		p.body.forward = map[symbol]forwardLocal{}
	}
	for i, param := range params {
		if param.symbol.numbered {
			p.body.numbered.add(param.symbol.number, f.Args()[i])
		}
	}
	p.expect('{')
	for p.block(); p.tok.Kind != '}' && !p.isWord("uselistorder"); {
		if p.tok.Kind == lex.EOF || p.isWord("define") || p.isWord("declare") {
			p.expected("'}' to end the function")
		}
		p.block()
	}
	for p.isWord("uselistorder") {
		p.useListOrder()
	}
	p.expect('}')
	for _, early := range p.body.forward {
		kind := valueName
		if early.value.Type().Kind() == ir.LabelType {
			kind = blockName
		}
		p.undefined = append(p.undefined, undefinedName{kind, early.firstUse, func() []string { return localNames(f, kind) }})
	}
	p.body = nil
}

func localNames(f *ir.Function, kind nameKind) (names []string) {
	add := func(v ir.Value, its nameKind) {
		if its == kind && v.Name() != "" {
			names = append(names, "%"+v.Name())
		}
	}
	for _, arg := range f.Args() {
		add(arg, valueName)
	}
	for b := range f.Blocks() {
		add(b, blockName)
		for in := range b.Instrs() {
			add(in, valueName)
		}
	}
	return names
}

func (p *parser) block() {
	b := p.defineBlock()
	for b.Terminator() == nil {
		for p.tok.Kind == '#' {
			p.body.records = append(p.body.records, p.debugRecord())
		}
		if p.tok.Kind == '}' || p.tok.Kind == lex.Label {
			p.failWithNote(p.here(), "every block ends with a terminator, such as ret or br; none falls through to the next",
				"the block before '%s' has no terminator", p.text(p.here()))
		}
		p.statement(b)
	}
}

func (p *parser) defineBlock() *ir.Block {
	s, at := symbol{}, p.here()
	if p.tok.Kind == lex.Label {
		s, _ = p.symbol(lex.Label)
	}
	s = p.claimLocal(s, at)
	early := p.body.forward[s]
	delete(p.body.forward, s)
	b, isBlock := early.value.(*ir.Block)
	if early.value != nil && !isBlock {
		p.failWithNote(early.firstUse, numberingNote(s), "%s is a block, but a value of type %s is needed here", p.text(early.firstUse), early.value.Type())
	}
	if b == nil {
		b = p.m.NewBlock(s.name)
	}
	b.SetPos(at.start)
	p.body.f.InsertBlock(b, nil)
	p.checkName(b, s, at)
	if s.numbered {
		p.body.numbered.add(s.number, b)
	}
	return b
}

func numberingNote(s symbol) string {
	if !s.numbered {
		return ""
	}
	return "arguments, blocks and instructions without names share one series of numbers"
}

// checkName fails if a local did not get the name that it asked for.
func (p *parser) checkName(v ir.Value, s symbol, at span) {
	switch {
	case v.Name() == s.name:
	case len(v.Name()) <= len(s.name):
		p.fail(at, "this name is too long")
	default:
		p.failWithNote(at, "in SSA form each name is given once in its function", "%%%s is already defined", shorten(s.name))
	}
}

// statement reads an instruction with its name and its metadata.
func (p *parser) statement(b *ir.Block) {
	s, at := symbol{}, p.here()
	hasName := p.tok.Kind == lex.Local
	if hasName {
		s, _ = p.symbol(lex.Local)
		p.expect('=')
	}
	in := p.instruction()
	in.SetPos(at.start)
	for p.accept(',') {
		in.SetMetadata(p.attachment())
	}
	if in.Type().IsVoid() {
		if hasName {
			p.fail(at, "this %s gives no value, so it cannot have a name", in.Op())
		}
		b.Append(in)
	} else {
		in.SetName(s.name)
		b.Append(in)
		p.defineValue(in, p.claimLocal(s, at), at)
	}
	for _, record := range p.body.records {
		in.AppendRecord(record)
	}
	p.body.records = p.body.records[:0]
}

func (p *parser) defineValue(in *ir.Instr, s symbol, at span) {
	p.checkName(in, s, at)
	if s.numbered {
		p.body.numbered.add(s.number, in)
	}
	early, wasUsed := p.body.forward[s]
	if !wasUsed {
		return
	}
	if _, isBlock := early.value.(*ir.Block); isBlock || early.value.Type() != in.Type() {
		p.failLocalMismatch(s, early.firstUse, in.Type(), early.value.Type())
	}
	ir.AsInstr(early.value).ReplaceWith(in)
	delete(p.body.forward, s)
}

func (p *parser) definedLocal(s symbol) ir.Value {
	if s.numbered {
		return p.body.numbered.find(s.number)
	}
	return p.body.f.Local(s.name)
}

// local finds the argument, block or instruction that a name stands for. One of type label is a *ir.Block.
func (p *parser) local(s symbol, at span, t *ir.Type) ir.Value {
	v := p.definedLocal(s)
	if v == nil {
		v = p.body.forward[s].value
	}
	if v == nil {
		switch {
		case t.Kind() == ir.LabelType:
			v = p.m.NewBlock(s.name)
		case t.IsFirstClass():
			v = ir.NewInstr(ir.NoOp, t)
		default:
			p.failUnfitType(t, at, "a value")
		}
		p.body.forward[s] = forwardLocal{v, at}
	}
	if _, isBlock := v.(*ir.Block); v.Type() != t || isBlock != (t.Kind() == ir.LabelType) {
		p.failLocalMismatch(s, at, v.Type(), t)
	}
	return v
}

func (p *parser) failLocalMismatch(s symbol, at span, got, want *ir.Type) {
	switch {
	case want.Kind() == ir.LabelType:
		p.failWithNote(at, numberingNote(s), "%s is a value of type %s, but a block is needed here", p.text(at), got)
	case got.Kind() == ir.LabelType:
		p.failWithNote(at, numberingNote(s), "%s is a block, but a value of type %s is needed here", p.text(at), want)
	}
	p.failMismatch(at, got, want)
}

// refuseBareLocal explains a value that stands where its type should, and would be taken for one.
func (p *parser) refuseBareLocal() {
	s := p.currentSymbol()
	if p.types.named[s] != nil {
		return
	}
	if v, after := p.definedLocal(s), p.peek(); v != nil && (after.Kind == ',' || after.Kind == ')' || after.Kind == '}' || after.Kind == lex.Label) {
		p.fail(p.here(), "the type must come before the value: %s %s", v.Type(), p.text(p.here()))
	}
}

// label reads "label %name".
func (p *parser) label() *ir.Block {
	p.expectWord("label")
	return p.blockName()
}

func (p *parser) blockName() *ir.Block {
	if p.tok.Kind != lex.Local {
		p.expectedValue(p.m.Basic(ir.LabelType))
	}
	s, at := p.symbol(lex.Local)
	return p.local(s, at, p.m.Basic(ir.LabelType)).(*ir.Block)
}
