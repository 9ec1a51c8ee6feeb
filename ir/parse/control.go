// Terminators, and the pads that exceptions unwind to.

package parse

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

func (p *parser) terminator(op ir.Opcode) *ir.Instr {
	switch op {
	case ir.Ret:
		return p.ret()
	case ir.Br:
		return p.branch()
	case ir.Switch:
		return p.switchCases()
	case ir.IndirectBr:
		operands := []ir.Value{p.address()}
		p.expect(',')
		p.list('[', ']', func() { operands = append(operands, p.label()) })
		return ir.NewInstr(op, p.m.Void(), operands...)
	case ir.Resume:
		return ir.NewInstr(op, p.m.Void(), p.typedValue().Value)
	case ir.CatchRet:
		pad := p.padAfter("from")
		p.expectWord("to")
		return ir.NewInstr(op, p.m.Void(), pad, p.label())
	case ir.CleanupRet:
		in := ir.NewInstr(op, p.m.Void(), p.padAfter("from"))
		if target := p.unwindTarget(); target != nil {
			in.AddOperand(target)
		}
		return in
	}
	return ir.NewUnreachable(p.m.Context)
}

func (p *parser) ret() *ir.Instr {
	start, want := p.tok.Start, p.body.f.ResultType()
	if p.tok.Kind == lex.Local {
		p.refuseBareLocal()
	}
	t := p.resultType()
	if t != want {
		p.fail(p.since(start), "the function returns %s, not %s", want, t)
	}
	if t.IsVoid() {
		return ir.NewRet(p.m.Context, nil)
	}
	return ir.NewRet(p.m.Context, p.value(t))
}

func (p *parser) branch() *ir.Instr {
	if p.isWord("label") {
		return ir.NewBr(p.label())
	}
	if p.tok.Kind == lex.Local && p.types.named[p.currentSymbol()] == nil {
		p.expected("'label' or 'i1'")
	}
	condition := p.typedValue()
	p.requireType(condition, p.m.Int(1))
	p.expect(',')
	ifTrue := p.label()
	p.expect(',')
	return ir.NewCondBr(condition.Value, ifTrue, p.label())
}

func (p *parser) switchCases() *ir.Instr {
	v := p.typedValue()
	p.require(v, v.Type().IsInt(), "an integer")
	p.expect(',')
	in := ir.NewSwitch(v.Value, p.label())
	seen := map[ir.Value]bool{}
	for p.expect('['); !p.accept(']'); {
		c := p.typedConstant()
		p.requireType(c, v.Type())
		if _, isNumber := ir.AsInt(c.Value); !isNumber {
			p.fail(c.at, "a case must be a plain number")
		}
		if seen[c.Value] {
			p.fail(c.at, "the switch already has this case")
		}
		seen[c.Value] = true
		p.expect(',')
		in.AddCase(ir.AsConst(c.Value), p.label())
	}
	return in
}

// padAfter reads a keyword, and the token of a pad.
func (p *parser) padAfter(keyword string) ir.Value {
	p.expectWord(keyword)
	if keyword == "within" && p.tok.Kind != lex.Local && !p.isWord("none") {
		p.expected("a pad's name or 'none'")
	}
	return p.value(p.m.Basic(ir.TokenType))
}

// unwindTarget returns nil for "unwind to caller".
func (p *parser) unwindTarget() *ir.Block {
	p.expectWord("unwind")
	if p.acceptWord("to") {
		p.expectWord("caller")
		return nil
	}
	return p.label()
}

func (p *parser) pad(op ir.Opcode) *ir.Instr {
	if op == ir.LandingPad {
		return p.landingPad()
	}
	if op == ir.CatchPad && p.peek().Kind != lex.Local {
		p.expectWord("within")
		p.expected("the name of a catchswitch")
	}
	parent := p.padAfter("within")
	if op == ir.CatchSwitch {
		return p.catchSwitch(parent)
	}
	var args []ir.Value
	p.list('[', ']', func() { args = append(args, p.argument(p.typ())) })
	return ir.NewInstr(op, parent.Type(), append(args, parent)...)
}

func (p *parser) catchSwitch(parent ir.Value) *ir.Instr {
	var handlers []*ir.Block
	start := p.tok.Start
	p.list('[', ']', func() { handlers = append(handlers, p.label()) })
	if len(handlers) == 0 {
		p.fail(p.since(start), "a catchswitch needs at least one handler")
	}
	in := ir.NewInstr(ir.CatchSwitch, parent.Type(), parent)
	if target := p.unwindTarget(); target != nil {
		in.AddFlags(ir.HasUnwindDest).AddOperand(target)
	}
	for _, handler := range handlers {
		in.AddOperand(handler)
	}
	return in
}

func (p *parser) landingPad() *ir.Instr {
	in := ir.NewInstr(ir.LandingPad, p.typ()).AddFlags(p.flagIf("cleanup"))
	for p.isWord("catch") || p.isWord("filter") {
		isFilter, clause := p.take(lex.Word) == "filter", p.typedConstant()
		if isFilter != clause.Type().IsArray() {
			p.fail(clause.at, "a filter takes an array, and a catch anything else")
		}
		in.AddOperand(clause.Value)
	}
	return in
}
