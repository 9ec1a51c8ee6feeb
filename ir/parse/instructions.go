// Instructions that compute a value from their operands.

package parse

import (
	"math"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

var opcodes = keywordsOf(ir.Ret, ir.NumOpcodes-1)

// instruction reads an instruction from its opcode to just before its metadata.
func (p *parser) instruction() *ir.Instr {
	at := p.here()
	var flags ir.Flags
	switch p.word() {
	case "tail", "musttail", "notail":
		flags = ir.FlagNamed(p.take(lex.Word))
		if !p.isWord("call") {
			p.expected("'call'")
		}
	}
	op, isOpcode := acceptKeyword(p, opcodes)
	if !isOpcode {
		p.expectedInstruction()
	}
	if allowed := op.AllowedFlags() & ir.OptionalFlags; allowed != 0 {
		flags |= p.flags(allowed)
	}
	in := p.operation(op, flags)
	if flags != 0 {
		if !in.AllowedFlags().Has(flags) {
			p.fail(at, "fast-math flags need a result that holds floats, not %s", in.Type())
		}
		in.AddFlags(flags)
	}
	return in
}

func (p *parser) expectedInstruction() {
	if p.tok.Kind != lex.Word && p.source[p.tok.PrevEnd-1] == '=' || isIntType(p.word()) {
		p.expectedWithNote("an instruction", "IR has no plain assignment: use the value itself where it is needed")
	}
	p.expectedOneOf("an instruction", sortedKeys(opcodes)...)
}

func (p *parser) operation(op ir.Opcode, flags ir.Flags) *ir.Instr {
	switch {
	case op.IsBinary():
		x, y := p.operandPair(op)
		return ir.NewBinary(op, x, y)
	case op.IsCast():
		x := p.typedValue()
		return ir.NewCast(op, x.Value, p.castTarget(op, x))
	case op.IsCompare():
		return p.compare(op)
	case op.IsCall():
		return p.call(op, flags)
	case op.IsEHPad():
		return p.pad(op)
	case op.IsTerminator():
		return p.terminator(op)
	}
	switch op {
	case ir.Alloca:
		return p.alloca()
	case ir.Load:
		return p.load()
	case ir.Store:
		return p.store()
	case ir.GetElementPtr:
		return p.getElementPtr()
	case ir.Fence:
		return p.fence()
	case ir.CmpXchg:
		return p.cmpXchg()
	case ir.AtomicRMW:
		return p.atomicRMW()
	case ir.Phi:
		return p.phi()
	}
	return p.operationOn(op, p.typedValue())
}

// operationOn reads the rest of an instruction whose first operand is x.
func (p *parser) operationOn(op ir.Opcode, x operand) *ir.Instr {
	switch op {
	case ir.FNeg:
		p.checkArithmetic(op, x)
	case ir.Select:
		return p.selectBy(x)
	case ir.VAArg:
		p.expect(',')
		return ir.NewInstr(op, p.valueType("an argument"), x.Value)
	case ir.ExtractElement:
		index := p.nextValue()
		p.checkLane(x, index)
		return ir.NewExtractElement(x.Value, index.Value)
	case ir.InsertElement:
		element, index := p.nextValue(), p.nextValue()
		p.checkLane(x, index)
		p.requireType(element, x.Type().Elem())
		return ir.NewInsertElement(x.Value, element.Value, index.Value)
	case ir.ShuffleVector:
		y, mask := p.nextValue(), p.nextValue()
		return ir.NewShuffle(x.Value, y.Value, p.shuffleMask(x, y, mask))
	case ir.ExtractValue:
		return ir.NewExtractValue(x.Value, p.memberPath(x)...)
	case ir.InsertValue:
		member, path := p.nextValue(), p.memberPath(x)
		p.requireType(member, ir.MemberType(x.Type(), path))
		return ir.NewInsertValue(x.Value, member.Value, path...)
	}
	return ir.NewUnary(op, x.Value)
}

// nextValue reads a comma and a typed value.
func (p *parser) nextValue() operand {
	p.expect(',')
	return p.typedValue()
}

// valueType reads a type that a value can have.
func (p *parser) valueType(what string) *ir.Type {
	t, at := p.typeAt()
	if !t.IsFirstClass() {
		p.failUnfitType(t, at, what)
	}
	return t
}

func (p *parser) operandPair(op ir.Opcode) (ir.Value, ir.Value) {
	x := p.typedValue()
	p.checkArithmetic(op, x)
	p.expect(',')
	return x.Value, p.value(x.Type())
}

func (p *parser) compare(op ir.Opcode) *ir.Instr {
	predicate, known := ir.PredicateNamed(op, p.word())
	switch {
	case known:
	case op == ir.ICmp:
		p.expectedWithNote("a predicate", "icmp has eq and ne, the signed slt, sle, sgt and sge, and the unsigned ult, ule, ugt and uge")
	default:
		p.expectedWithNote("a predicate", "fcmp has oeq, one, olt, ole, ogt, oge and ord, which are false for NaN, and the same with u, which are true")
	}
	p.next()
	x, y := p.operandPair(op)
	return ir.NewCompare(predicate, x, y)
}

func (p *parser) selectBy(condition operand) *ir.Instr {
	x, y := p.nextValue(), p.nextValue()
	p.requireType(y, x.Type())
	p.require(x, !x.Type().IsToken(), "something other than a token")
	if !condition.Type().IsBool() {
		p.requireType(condition, ir.CompareType(x.Type()))
	}
	return ir.NewSelect(condition.Value, x.Value, y.Value)
}

func (p *parser) phi() *ir.Instr {
	in := ir.NewPhi(p.valueType("a phi"), 2)
	for more := p.tok.Kind == '['; more; more = p.acceptComma() {
		p.expect('[')
		v := p.value(in.Type())
		p.expect(',')
		in.AddIncoming(v, p.blockName())
		p.expect(']')
	}
	return in
}

// memberPath reads the indices of an extractvalue or an insertvalue.
func (p *parser) memberPath(aggregate operand) (path []int) {
	t := aggregate.Type()
	p.require(aggregate, t.IsAggregate(), "a struct or an array")
	p.expect(',')
	for more := true; more; more = p.acceptComma() {
		at, index := p.here(), int(p.unsigned(math.MaxUint32))
		member := ir.MemberType(t, []int{index})
		if member == nil {
			p.fail(at, "%s has no member %d", t, index)
		}
		t, path = member, append(path, index)
	}
	return path
}
