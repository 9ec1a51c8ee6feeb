// Blocks and instructions.

package print

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

const (
	// padding fills a label's line up to its comment.
	padding = "                                                  "
	// continued starts a further line of one instruction.
	continued = "\n          "
)

func (p *Printer) block(b *ir.Block) {
	if !b.IsEntry() {
		p.own(0)
	}
	if b.Name() != "" || !b.IsEntry() {
		p.str("\n").own(b.ID()).label(b)
	}
	if p.str("\n"); p.AtBlockStart != nil {
		p.own(b.ID()).str(p.AtBlockStart(b))
	}
	for in := b.First(); in != nil; in = in.Next() {
		p.own(in.ID())
		for _, r := range in.Records() {
			p.str("    ").record(r).str("\n")
		}
		if p.BeforeInstr != nil {
			p.str(p.BeforeInstr(in))
		}
		p.instr(in).str("\n")
	}
}

func (p *Printer) label(b *ir.Block) {
	start := len(p.out)
	if p.local("", b).str(":"); b.IsEntry() {
		return
	}
	p.str(padding[min(len(p.out)-start, len(padding)-1):])
	count := 0
	for use := b.FirstUse(); use != nil; use = use.Next() {
		if in := use.Instr(); in != nil && in.Block() != nil {
			p.strIf(count == 0, "; preds = ").comma(count).ref(in.Block())
			count++
		}
	}
	p.strIf(count == 0, "; No predecessors!")
}

func (p *Printer) instr(in *ir.Instr) *Printer {
	if p.str("  "); hasResult(in) {
		p.ref(in).str(" = ")
	}
	p.keywords(in)
	switch op := in.Op(); {
	case !in.HasShape():
		p.str(" ").operands(in.OperandValues())
	case op.IsCall():
		p.call(in)
	case op.IsBinary() || op.IsCompare():
		p.pair(in.Operand(0), in.Operand(1))
	case op.IsCast():
		p.str(" ").operand(in.Operand(0)).str(" to ").typ(in.Type())
	case op.IsTerminator():
		p.terminator(in)
	case op.IsEHPad():
		p.pad(in)
	default:
		p.otherOperands(in)
	}
	if loc := in.DebugLoc(); loc != nil {
		p.str(", !dbg ").node(loc)
	}
	return p.attachments(", ", in.Attachments()).relocationComment(in)
}

// keywords writes the opcode and the words around it.
func (p *Printer) keywords(in *ir.Instr) {
	const leading = ir.Tail | ir.MustTail | ir.NoTail
	op, flags := in.Op(), in.Flags()
	if flags&leading != 0 {
		p.keyword((flags & leading).String())
	}
	p.str(op.String()).strIf((op == ir.Load || op == ir.Store) && in.IsAtomic(), " atomic")
	p.flags(flags &^ (leading | ir.Cleanup))
	if op.IsCompare() {
		p.str(" ").str(in.Predicate().String())
	} else if op == ir.AtomicRMW {
		p.str(" ").str(in.Atomic().Op.String())
	}
}

func (p *Printer) operands(values []ir.Value) *Printer {
	for i, v := range values {
		p.comma(i).operand(v)
	}
	return p
}

// operandRange writes an instruction's operands from one index up to another.
func (p *Printer) operandRange(in *ir.Instr, from, to int) *Printer {
	for i := from; i < to; i++ {
		p.comma(i - from).operand(in.Operand(i))
	}
	return p
}

func (p *Printer) allOperands(in *ir.Instr) *Printer {
	return p.strIf(in.NumOperands() > 0, " ").operandRange(in, 0, in.NumOperands())
}

// pair writes the type of two operands once, unless they differ in it.
func (p *Printer) pair(x, y ir.Value) {
	if p.str(" ").operand(x).str(", "); x.Type() == y.Type() {
		p.ref(y)
	} else {
		p.operand(y)
	}
}

func (p *Printer) otherOperands(in *ir.Instr) {
	switch in.Op() {
	case ir.Alloca:
		if p.str(" ").typ(in.ElemType()); !ir.IsOne(in.Operand(0)) || in.Operand(0).Type().Bits() != 32 {
			p.str(",").allOperands(in)
		}
		p.str(", align ").uint(in.Align()).addrSpace(", ", in.Type().AddrSpace(), false)
	case ir.Load:
		p.str(" ").typ(in.Type()).str(",")
		fallthrough
	case ir.Store, ir.CmpXchg, ir.AtomicRMW:
		p.allOperands(in).atomicity(in).str(", align ").uint(in.Align())
	case ir.Fence:
		p.atomicity(in)
	case ir.GetElementPtr:
		p.str(" ").typ(in.ElemType()).str(",").allOperands(in)
	case ir.Phi:
		p.str(" ").typ(in.Type()).str(" ")
		for i, from := range in.IncomingBlocks() {
			p.comma(i).str("[ ").ref(in.Operand(i)).str(", ").ref(from).str(" ]")
		}
	case ir.VAArg:
		p.allOperands(in).str(", ").typ(in.Type())
	case ir.ShuffleVector:
		p.allOperands(in).mask(in.Indices(), in.Type())
	default:
		p.allOperands(in)
		for _, index := range in.Indices() {
			p.str(", ").int(index)
		}
	}
}

func (p *Printer) atomicity(in *ir.Instr) *Printer {
	if !in.IsAtomic() {
		return p
	}
	atomic := in.Atomic()
	p.quotedIfAny(" syncscope(", atomic.Scope).strIf(atomic.Scope != "", ")").str(" ").str(atomic.Ordering.String())
	if in.Op() == ir.CmpXchg {
		p.str(" ").str(atomic.Failure.String())
	}
	return p
}

func (p *Printer) mask(mask []int, result *ir.Type) {
	p.str(", <").strIf(!result.IsFixedVector(), "vscale x ").int(len(mask)).str(" x i32> ")
	switch {
	case !slices.ContainsFunc(mask, func(lane int) bool { return lane != 0 }):
		p.str("zeroinitializer")
	case slices.Max(mask) < 0:
		p.str("poison")
	default:
		p.str("<")
		for i, lane := range mask {
			if p.comma(i).str("i32 "); lane < 0 {
				p.str("poison")
			} else {
				p.int(lane)
			}
		}
		p.str(">")
	}
}

func (p *Printer) terminator(in *ir.Instr) {
	n := in.NumOperands()
	switch op := in.Op(); {
	case op == ir.Ret && n == 0:
		p.str(" void")
	case in.IsCondBr():
		p.str(" ").operand(in.Operand(0)).str(", ").operand(in.Operand(2)).str(", ").operand(in.Operand(1))
	case op == ir.Switch:
		p.str(" ").operandRange(in, 0, 2).str(" [")
		for i := 2; i < n; i += 2 {
			p.str("\n    ").operandRange(in, i, i+2)
		}
		p.str("\n  ]")
	case op == ir.IndirectBr:
		p.str(" ").operand(in.Operand(0)).str(", [").operandRange(in, 1, n).str("]")
	case op == ir.CatchRet:
		p.str(" from ").ref(in.Operand(0)).str(" to ").operand(in.Operand(1))
	case op == ir.CleanupRet:
		p.str(" from ").ref(in.Operand(0)).unwindEdge(in, n == 2)
	case op == ir.CatchSwitch:
		firstHandler := 1
		if in.Has(ir.HasUnwindDest) {
			firstHandler++
		}
		p.str(" within ").ref(in.Operand(0)).str(" [").operandRange(in, firstHandler, n).str("]")
		p.unwindEdge(in, in.Has(ir.HasUnwindDest))
	default:
		p.allOperands(in)
	}
}

func (p *Printer) unwindEdge(in *ir.Instr, toBlock bool) {
	if p.str(" unwind "); toBlock {
		p.operand(in.Operand(1))
	} else {
		p.str("to caller")
	}
}

func (p *Printer) pad(in *ir.Instr) {
	if last := in.NumOperands() - 1; in.Op() != ir.LandingPad {
		p.str(" within ").ref(in.Operand(last)).str(" [").operandRange(in, 0, last).str("]")
		return
	}
	p.str(" ").typ(in.Type()).strIf(in.Has(ir.Cleanup), continued+"cleanup")
	for _, clause := range in.Operands() {
		isFilter := clause.Type().IsArray()
		p.str(continued).strIf(isFilter, "filter ").strIf(!isFilter, "catch ").operand(clause)
	}
}

func (p *Printer) call(in *ir.Instr) {
	attrs, shownType := in.Attrs(), in.ElemType()
	if !shownType.IsVariadic() {
		shownType = shownType.Result()
	}
	if in.CallConv() != ir.CCallConv {
		p.str(" ").callConv(in.CallConv())
	}
	if p.spacedAttrs(attrs.Ret); in.Op() != ir.CallBr {
		p.codeAddrSpace(in.Callee().Type())
	}
	p.str(" ").typ(shownType).str(" ").ref(in.Callee()).str("(")
	for i := range in.NumArgs() {
		arg := in.Operand(i)
		p.comma(i).typ(arg.Type()).spacedAttrs(attrs.Param(i)).str(" ").ref(arg)
	}
	if in.Has(ir.MustTail) && in.Function() != nil && in.Function().ValueType().IsVariadic() {
		p.comma(in.NumArgs()).str("...")
	}
	p.str(")").group(attrs.Fn)
	for i, bundle := range in.Bundles() {
		p.strIf(i == 0, " [ ").comma(i).quoted(bundle.Tag).str("(").operands(bundle.Operands).str(")")
	}
	p.strIf(in.HasBundles(), " ]").callEdges(in)
}

func (p *Printer) callEdges(in *ir.Instr) {
	end := in.NumOperands() - 1
	first := end - in.NumSuccs()
	switch in.Op() {
	case ir.Invoke:
		p.str(continued + "to ").operand(in.Operand(first)).str(" unwind ").operand(in.Operand(first + 1))
	case ir.CallBr:
		p.str(continued+"to ").operand(in.Operand(first)).str(" [").operandRange(in, first+1, end).str("]")
	}
}

// relocationComment names the base and the derived pointer that a gc.relocate selects by number.
func (p *Printer) relocationComment(in *ir.Instr) *Printer {
	if in.Op() != ir.Call || !in.HasShape() || in.Intrinsic() != intrinsic.ExperimentalGCRelocate || in.NumArgs() != 3 {
		return p
	}
	live := in.LivePointers()
	p.str(" ; (")
	for i := range 2 {
		if index, ok := ir.AsInt(in.Operand(i + 1)); ok && index.Uint64() < uint64(len(live)) {
			p.comma(i).ref(live[index.Uint64()])
		} else {
			p.comma(i).str("undef")
		}
	}
	return p.str(")")
}
