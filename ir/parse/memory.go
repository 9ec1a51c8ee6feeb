// Instructions that allocate, address and access memory.

package parse

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/optplay/optplay/ir"
)

var (
	orderings = keywordsOf(ir.Unordered, ir.SeqCst)
	rmwOps    = keywordsOf(ir.RMWXchg, ir.NumRMWOps-1)
)

// flagIf takes a keyword if it is there, and returns the flag that it stands for.
func (p *parser) flagIf(word string) ir.Flags {
	if p.acceptWord(word) {
		return ir.FlagNamed(word)
	}
	return 0
}

func (p *parser) alloca() *ir.Instr {
	flags := p.flagIf("inalloca") | p.flagIf("swifterror")
	t, at := p.typeAt()
	if !canBeInMemory(t) {
		p.fail(at, "alloca cannot make room for type %s", t)
	}
	var count ir.Value = ir.ConstInt(p.m.Int(32), 1)
	more := p.acceptComma()
	if more && !p.isWord("align") && !p.isWord("addrspace") {
		written := p.typedValue()
		p.require(written, written.Type().IsInt(), "an integer")
		count, more = written.Value, p.acceptComma()
	}
	align, space := uint64(0), 0
	if more && p.acceptWord("align") {
		align, more = p.alignment(), p.acceptComma()
	}
	if more {
		if !p.isWord("addrspace") {
			p.expected("'align', 'addrspace' or metadata")
		}
		space = p.addrSpace(0)
	}
	if align == 0 {
		p.requireSized(t, at, ir.Alloca)
		align = t.PreferredAlign()
	}
	in := ir.NewInstr(ir.Alloca, p.m.Pointer(space), count)
	in.SetElemType(t)
	in.SetAlign(align)
	return in.AddFlags(flags)
}

func (p *parser) address() ir.Value {
	address := p.typedValue()
	p.requirePointer(address)
	return address.Value
}

func (p *parser) load() *ir.Instr {
	isAtomic, flags := p.acceptWord("atomic"), p.flagIf("volatile")
	t, at := p.accessedType(ir.Load)
	if !t.IsFirstClass() {
		p.failUnfitType(t, at, "what is loaded")
	}
	return p.finishAccess(ir.NewLoad(t, p.address(), 1).AddFlags(flags), at, isAtomic, ir.Release)
}

func (p *parser) store() *ir.Instr {
	isAtomic, flags := p.acceptWord("atomic"), p.flagIf("volatile")
	v := p.typedValue()
	p.expect(',')
	return p.finishAccess(ir.NewStore(v.Value, p.address(), 1).AddFlags(flags), v.at, isAtomic, ir.Acquire)
}

// finishAccess reads the ordering and the alignment of a load or a store.
func (p *parser) finishAccess(in *ir.Instr, typeAt span, isAtomic bool, senseless ir.Ordering) *ir.Instr {
	if isAtomic {
		in.SetAtomic(ir.Atomic{Scope: p.syncScope(), Ordering: p.ordering(in.Op(), senseless, ir.AcqRel)})
	}
	align := p.optionalAlignment()
	if align == 0 {
		if isAtomic {
			p.fail(typeAt, "an atomic %s must state its alignment", in.Op())
		}
		p.requireSized(in.AccessType(), typeAt, in.Op())
		align = in.AccessType().Align()
	}
	in.SetAlign(align)
	return in
}

// optionalAlignment reads ", align N", or returns 0.
func (p *parser) optionalAlignment() (align uint64) {
	for p.acceptComma() {
		p.expectWord("align")
		align = p.alignment()
	}
	return align
}

func (p *parser) syncScope() string {
	if !p.acceptWord("syncscope") {
		return ""
	}
	p.expect('(')
	scope := p.string()
	p.expect(')')
	return scope
}

func (p *parser) ordering(op ir.Opcode, refused ...ir.Ordering) ir.Ordering {
	at, ordering := p.here(), expectKeyword(p, orderings, "an ordering, such as seq_cst")
	if slices.Contains(refused, ordering) {
		p.fail(at, "%s cannot have the ordering %s here", op, ordering)
	}
	return ordering
}

func (p *parser) fence() *ir.Instr {
	in := ir.NewInstr(ir.Fence, p.m.Void())
	in.SetAtomic(ir.Atomic{Scope: p.syncScope(), Ordering: p.ordering(ir.Fence, ir.Unordered, ir.Monotonic)})
	return in
}

func (p *parser) cmpXchg() *ir.Instr {
	flags := p.flagIf("weak") | p.flagIf("volatile")
	address, old, replacement := p.address(), p.nextValue(), p.nextValue()
	p.requireType(replacement, old.Type())
	result := p.m.Struct([]*ir.Type{old.Type(), p.m.Int(1)}, false)
	in := ir.NewInstr(ir.CmpXchg, result, address, old.Value, replacement.Value).AddFlags(flags)
	in.SetAtomic(ir.Atomic{
		Scope: p.syncScope(), Ordering: p.ordering(ir.CmpXchg, ir.Unordered),
		Failure: p.ordering(ir.CmpXchg, ir.Unordered, ir.Release, ir.AcqRel),
	})
	return p.alignAtomic(in, old)
}

func (p *parser) atomicRMW() *ir.Instr {
	flags := p.flagIf("volatile")
	op := expectKeyword(p, rmwOps, "an operation, such as add or xchg")
	address, v := p.address(), p.nextValue()
	switch t := v.Type(); {
	case op == ir.RMWXchg:
		p.require(v, t.IsInt() || t.IsFloat() || t.IsPointer(), "an integer, a float or a pointer")
	case op.IsFloat():
		p.require(v, t.Scalar().IsFloat() && !t.IsScalable(), "a float or a fixed vector of floats")
	default:
		p.require(v, t.IsInt(), "an integer")
	}
	p.require(v, bits.OnesCount64(v.Type().StoreSize()) == 1, "a power of two bytes long")
	in := ir.NewInstr(ir.AtomicRMW, v.Type(), address, v.Value).AddFlags(flags)
	in.SetAtomic(ir.Atomic{Op: op, Scope: p.syncScope(), Ordering: p.ordering(ir.AtomicRMW, ir.Unordered)})
	return p.alignAtomic(in, v)
}

// alignAtomic reads the alignment of a cmpxchg or an atomicrmw, which is by default the value's size.
func (p *parser) alignAtomic(in *ir.Instr, v operand) *ir.Instr {
	p.requireSized(v.Type(), v.at, in.Op())
	in.SetAlign(cmp.Or(p.optionalAlignment(), v.Type().StoreSize(), 1))
	return in
}

func (p *parser) getElementPtr() *ir.Instr {
	elem, at := p.accessedType(ir.GetElementPtr)
	operands, values := p.body.operands[:0], p.body.values[:0]
	for more := true; more; more = p.acceptComma() {
		o := p.typedValue()
		operands, values = append(operands, o), append(values, o.Value)
	}
	p.body.operands, p.body.values = operands, values
	p.checkGEP(elem, at, operands)
	return ir.NewGEP(elem, values[0], values[1:]...)
}
