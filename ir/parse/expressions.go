// Constant expressions, which are folded as they are read, and the constants that wrap a global.

package parse

import (
	"math/big"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

// constantExpr reads an expression. The type that is wanted, which may be nil, serves only the error message.
func (p *parser) constantExpr(wanted *ir.Type) ir.Constant {
	at := p.here()
	op, isOpcode := opcodes[p.word()]
	if !isOpcode || !p.atConstantExpr() {
		p.expectedValue(wanted)
	}
	p.next()
	switch op {
	case ir.Trunc, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.BitCast, ir.AddrSpaceCast:
		p.expect('(')
		c := p.typedConstant()
		to := p.castTarget(op, c)
		p.expect(')')
		return fold.CastExpr(op, c.constant(), to)
	case ir.Add, ir.Sub, ir.Xor:
		flags := p.flags(op.AllowedFlags())
		args := p.constantOperands(2, 2)
		p.checkArithmetic(op, args[0])
		p.requireType(args[1], args[0].Type())
		return fold.BinaryExpr(op, flags, args[0].constant(), args[1].constant())
	case ir.GetElementPtr:
		return p.constantGEP()
	case ir.ExtractElement:
		args := p.constantOperands(2, 2)
		p.checkLane(args[0], args[1])
		return fold.ExtractElementExpr(args[0].constant(), args[1].constant())
	case ir.InsertElement:
		args := p.constantOperands(3, 3)
		p.checkLane(args[0], args[2])
		p.requireType(args[1], args[0].Type().Elem())
		return fold.InsertElementExpr(args[0].constant(), args[1].constant(), args[2].constant())
	case ir.ShuffleVector:
		args := p.constantOperands(3, 3)
		p.shuffleMask(args[0], args[1], args[2])
		return fold.ShuffleExpr(args[0].constant(), args[1].constant(), args[2].constant())
	}
	p.failWithNote(at, "compute it with an instruction of its own", "%s cannot be a constant expression in LLVM 22", op)
	return nil
}

// atConstantExpr tells an expression from the next instruction, which is what follows a missing operand.
func (p *parser) atConstantExpr() bool {
	ahead := p.tok
	for ahead.Next(); ahead.Kind == lex.Word && !isIntType(ahead.Text) && ahead.Text != "ptr"; {
		ahead.Next()
	}
	return ahead.Kind == '('
}

func (p *parser) expectedValue(t *ir.Type) {
	word := p.word()
	_, isBasic := basicTypes[word]
	switch {
	case isBasic || isIntType(word) || word == "ptr":
		p.expectedWithNote("a value", "the type is already known here, and is not repeated")
	case p.body != nil && p.body.f.Local(word) != nil:
		p.expectedWithNote("a value", "did you mean '%"+word+"'?")
	case t != nil && t.Kind() == ir.LabelType:
		p.expected("a block's name, such as %exit")
	}
	p.expectedOneOf("a value", "true", "false", "null", "undef", "poison", "zeroinitializer")
}

func (p *parser) constantOperands(least, most int) (operands []operand) {
	start := p.tok.Start
	p.list('(', ')', func() { operands = append(operands, p.typedConstant()) })
	if len(operands) < least {
		p.fail(p.since(start), "this needs %d operands, but has %d", least, len(operands))
	}
	if len(operands) > most {
		p.fail(operands[most].at, "this is one operand too many")
	}
	return operands
}

func (p *parser) constantGEP() ir.Constant {
	flags := p.flags(ir.GetElementPtr.AllowedFlags())
	rangeAt := p.here()
	var bounds []*big.Int
	if p.acceptWord("inrange") {
		p.expect('(')
		bounds = append(bounds, p.bigInteger())
		p.expect(',')
		bounds = append(bounds, p.bigInteger())
		p.expect(')')
	}
	p.expect('(')
	elem, elemAt := p.accessedType(ir.GetElementPtr)
	var operands []operand
	for more := true; more; more = p.accept(',') {
		operands = append(operands, p.typedConstant())
	}
	p.expect(')')
	p.checkGEP(elem, elemAt, operands)

	var inRange []apint.Int
	for _, bound := range bounds {
		inRange = append(inRange, apint.FromBig(p.m.Layout().IndexBits(operands[0].Type().AddrSpace()), bound))
	}
	if inRange != nil && !inRange[0].SLT(inRange[1]) {
		p.fail(rangeAt, "the end of inrange must be above its start")
	}
	return fold.GEPExpr(elem, flags, inRange, constantsOf(operands)...)
}

func constantsOf(operands []operand) []ir.Constant {
	constants := make([]ir.Constant, len(operands))
	for i, o := range operands {
		constants[i] = o.constant()
	}
	return constants
}

// pointerAuth reads ptrauth(pointer, key[, discriminator[, address[, deactivation symbol]]]).
func (p *parser) pointerAuth() ir.Constant {
	p.next()
	written := p.constantOperands(2, 5)
	null := ir.Zero(p.m.Pointer(0))
	operands := []ir.Constant{null, ir.Zero(p.m.Int(32)), ir.Zero(p.m.Int(64)), null, null}
	for i, o := range written {
		if t := operands[i].Type(); t.IsPointer() {
			p.requirePointer(o)
		} else if _, isNumber := ir.AsInt(o.Value); !isNumber || o.Type() != t {
			p.fail(o.at, "this operand of ptrauth must be a number of type %s", t)
		}
		operands[i] = o.constant()
	}
	return ir.Wrapper(ir.PtrAuthConst, operands...)
}

func (p *parser) functionWrapper(t *ir.Type) ir.Constant {
	p.next()
	at, g := p.here(), p.global(t)
	p.globals.mustBeFunctions = append(p.globals.mustBeFunctions, mention{ir.MDValue(g), at})
	return ir.Wrapper(ir.DSOLocalEquivalentConst, g)
}

// mention follows a global that may yet be replaced by its definition.
type mention struct {
	global *ir.ValueMD
	at     span
}

func (p *parser) checkFunctionWrappers() {
	for _, m := range p.globals.mustBeFunctions {
		if m.global.Value().(ir.Global).ValueType().Kind() != ir.FunctionType {
			p.fail(m.at, "dso_local_equivalent needs a function, and %s is not one", p.text(m.at))
		}
	}
}

// blockAddress reads blockaddress(@function, %block).
func (p *parser) blockAddress(t *ir.Type) ir.Constant {
	p.next()
	p.expect('(')
	owner, ownerAt := p.currentSymbol(), p.here()
	f, isFunction := p.global(t).(*ir.Function)
	if !isFunction {
		p.fail(ownerAt, "blockaddress needs a function, and %s is not one", p.text(ownerAt))
	}
	p.expect(',')
	s, at := p.symbol(lex.Local)
	p.expect(')')
	switch {
	case p.body != nil && p.body.f == f:
		return p.addressOf(f, p.local(s, at, p.m.Basic(ir.LabelType)).(*ir.Block))
	case !f.IsDeclaration():
		return p.addressOf(f, p.finishedBlock(f, s, at))
	}
	if p.globals.awaitedBlocks[owner] == nil {
		p.globals.awaitedBlocks[owner] = map[symbol]forwardLocal{}
	}
	awaited := p.globals.awaitedBlocks[owner]
	if awaited[s].value == nil {
		awaited[s] = forwardLocal{p.m.NewBlock(s.name), at}
	}
	return p.addressOf(f, awaited[s].value.(*ir.Block))
}

func (p *parser) addressOf(f *ir.Function, b *ir.Block) ir.Constant {
	if b.Address() == nil {
		p.globals.usesBeforeAddress[b] = b.NumUses()
	}
	return ir.BlockAddress(f, b)
}

// finishedBlock finds a block of a function whose body has been read.
func (p *parser) finishedBlock(f *ir.Function, s symbol, at span) *ir.Block {
	if s.numbered {
		p.failWithNote(at, "give the block a name", "a numbered block cannot be mentioned after the end of its function")
	}
	b, isBlock := f.Local(s.name).(*ir.Block)
	if !isBlock {
		p.fail(at, "the function has no block %s", p.text(at))
	}
	return b
}
