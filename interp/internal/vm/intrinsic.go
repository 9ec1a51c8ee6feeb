// Decoding calls. An intrinsic becomes operations in the caller, like any other instruction.

package vm

import (
	"slices"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (d *decoder) callInstr(in *ir.Instr) {
	site := &callSite{in: in, result: d.value(in)}
	callee := in.CalledFunction()
	// A function with a body holds its arguments and result to its own attributes.
	var declared ir.Attrs
	if callee != nil && callee.IsDeclaration() {
		declared = callee.Attrs()
	}
	for i := range in.NumArgs() {
		arg := d.operand(i)
		p := promise{operand: operand{1 + site.cells, arg.cells, arg.t}, subject: argumentName(i), noUndef: in.HasArgAttr(i, ir.AttrNoUndef)}
		if callee != nil && callee.IsIntrinsic() && p.addAttrs(in.Attrs().Param(i)).appendTo(nil) != nil {
			p.operand = d.temporary(arg.t) // a broken promise must not poison the original
			d.move(p.at, arg.at, arg.cells)
			arg = p.operand
			d.promise(p.appendTo(nil))
		}
		site.promises = p.addAttrs(declared.Param(i)).addAttrs(in.Attrs().Param(i)).appendTo(site.promises)
		site.args, site.cells = append(site.args, arg), site.cells+arg.cells
	}
	asm := ir.AsConst(in.Callee())
	switch {
	case callee != nil && callee.IsIntrinsic():
		d.intrinsic(callee, site.result, site.args)
	case asm != nil && asm.Kind() == ir.AsmConst && asm.Asm().Text == "" && in.Type().IsVoid(): // a barrier to the optimizer
	default:
		d.emit(op{code: opCall, a: d.value(in.Callee()).at, detail: &detail{in: in, call: site}})
	}
	result := promise{operand: site.result, subject: "the result"}
	d.promise(result.addAttrs(declared.Ret).addAttrs(in.Attrs().Ret).appendTo(nil))
	d.promise((&promise{operand: site.result, subject: "the result", noUndef: result.noUndef && in.Attachments() != nil}).addMetadata(in).appendTo(nil))
	if in.HasFnAttr(ir.AttrNoReturn) {
		d.stop(monitor.Undefinedf("a call that is marked noreturn returns"))
	}
}

func (d *decoder) intrinsic(callee *ir.Function, result operand, args []operand) {
	id, flags := callee.Intrinsic(), d.in.Flags()&ir.FastMath
	if arithmetic, _, ok := fold.OverflowOp(id); ok {
		d.pair(result, args, operation{op: arithmetic}, callOf(id))
		return
	}
	s := callOf(id)
	s.flags = flags
	switch id {
	case intrinsic.FMulAdd:
		d.noteRounding(args[0], args[1])
		d.lanewise(s, result, args...)
	case intrinsic.Abs, intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax, intrinsic.SCmp, intrinsic.UCmp,
		intrinsic.Ctlz, intrinsic.Cttz, intrinsic.Ctpop, intrinsic.BSwap, intrinsic.BitReverse, intrinsic.FShl, intrinsic.FShr,
		intrinsic.SAddSat, intrinsic.UAddSat, intrinsic.SSubSat, intrinsic.USubSat, intrinsic.SShlSat, intrinsic.UShlSat,
		intrinsic.SMulFix, intrinsic.SMulFixSat, intrinsic.IsFPClass, intrinsic.FPToSISat, intrinsic.FPToUISat,
		intrinsic.Powi, intrinsic.Canonicalize:
		d.lanewise(s, result, args...)
	case intrinsic.Frexp:
		d.pair(result, args, s, s)
	case intrinsic.Sincos:
		d.pair(result, args, callOf(intrinsic.Sin), callOf(intrinsic.Cos))
	case intrinsic.Modf:
		d.pair(result, args, operation{op: ir.Call, math: "fraction"}, callOf(intrinsic.Trunc))
	case intrinsic.Expect, intrinsic.ExpectWithProbability, intrinsic.SSACopy, intrinsic.ArithmeticFence, intrinsic.Annotation,
		intrinsic.PtrAnnotation, intrinsic.LaunderInvariantGroup, intrinsic.StripInvariantGroup, intrinsic.ThreadLocalAddress:
		d.move(result.at, args[0].at, result.cells)
	case intrinsic.DoNothing, intrinsic.SideEffect, intrinsic.Prefetch, intrinsic.VAEnd, intrinsic.VarAnnotation, intrinsic.FakeUse,
		intrinsic.PseudoProbe, intrinsic.InvariantStart, intrinsic.InvariantEnd, intrinsic.ExperimentalNoAliasScopeDecl:
		d.move(result.at, 0, result.cells)
	case intrinsic.IsConstant, intrinsic.ObjectSize: // the answer is always "unknown"
		d.f.choices |= monitor.Unspecified
		answer := ir.Zero(result.t)
		if id == intrinsic.ObjectSize && ir.IsZero(d.in.Operand(1)) {
			answer = ir.AllOnes(result.t)
		}
		d.move(result.at, d.value(answer).at, result.cells)
	case intrinsic.Assume:
		d.assume(args[0])
	case intrinsic.Trap, intrinsic.Debugtrap, intrinsic.Ubsantrap:
		d.stop(monitor.Stopf(monitor.Aborted, "the program called @%s", callee.Name()))
	default:
		if s.math != "" {
			d.lanewise(s, result, args...)
		} else if !d.memoryIntrinsic(id, result, args) && !d.vectorIntrinsic(id, result, args) {
			panic(unsupported("@%s", callee.Name()))
		}
	}
}

// pair decodes an intrinsic that returns two results.
func (d *decoder) pair(result operand, args []operand, first, second operation) {
	at := result.at
	for i, s := range []operation{first, second} {
		t := result.t.Member(i)
		d.lanewise(s, operand{at, d.shapeOf(t).cells, t}, args...)
		at += d.shapeOf(t).cells
	}
}

func (d *decoder) assume(condition operand) {
	m := d.Machine
	d.rare(func(regs []Cell) {
		if m.Memory.Defined(regs[condition.at], "the condition of llvm.assume is %s") == 0 {
			panic(monitor.Undefinedf("the condition of llvm.assume is false"))
		}
	})
	for _, bundle := range d.in.Bundles() {
		p := promise{subject: "the subject of llvm.assume", noUndef: true}
		amount, isConstant := ir.AsInt(append(bundle.Operands, d.in)[min(1, len(bundle.Operands))])
		switch {
		case bundle.Tag == "nonnull" || bundle.Tag == "noundef":
			p.nonNull = bundle.Tag == "nonnull"
		case bundle.Tag == "align" && isConstant && amount.IsPowerOf2():
			p.align = amount.Uint64()
			if len(bundle.Operands) > 2 {
				offset, isKnown := ir.AsInt(bundle.Operands[2])
				if !isKnown {
					continue
				}
				p.pastAligned = offset.Uint64()
			}
		case bundle.Tag == "dereferenceable" && isConstant:
			p.dereferenceable = amount.Uint64()
		default:
			continue
		}
		if len(bundle.Operands) > 0 {
			p.operand = d.value(bundle.Operands[0]) // spoiling it does no harm, as the run then stops
			d.promise(p.appendTo(nil))
		}
	}
}

func (d *decoder) memoryIntrinsic(id intrinsic.ID, result operand, args []operand) bool {
	m, mem := d.Machine, d.Memory
	var at [3]register
	for i := range min(len(args), len(at)) {
		at[i] = args[i].at
	}
	a, b, c := at[0], at[1], at[2]
	length := func(regs []Cell) uint64 {
		if args[2].cells > 1 && regs[c+1].Bits != 0 {
			return ^uint64(0)
		}
		return mem.Defined(regs[c], "the length is %s")
	}
	switch id {
	case intrinsic.Memcpy, intrinsic.MemcpyInline:
		d.rare(func(regs []Cell) { mem.Memcpy(regs[a], regs[b], length(regs)) })
	case intrinsic.Memmove:
		d.rare(func(regs []Cell) { mem.Memmove(regs[a], regs[b], length(regs)) })
	case intrinsic.Memset, intrinsic.MemsetInline:
		d.rare(func(regs []Cell) { mem.Memset(regs[a], regs[b], length(regs)) })
	case intrinsic.ExperimentalMemsetPattern:
		pattern := args[1]
		d.rare(func(regs []Cell) {
			for i := range length(regs) {
				m.Charge(1)
				m.store(mem.Write(regs[a].Plus(i*pattern.t.AllocSize()), pattern.t.StoreSize(), 1), pattern.t, pattern.in(regs))
			}
		})
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		d.rare(func(regs []Cell) {
			if o := mem.Target(regs[a]); o != nil {
				mem.SetLifetime(o, id == intrinsic.LifetimeStart)
			}
		})
	case intrinsic.StackSave:
		d.rare(func(regs []Cell) { regs[result.at] = Cell{Bits: uint64(mem.StackHeight()) + 1} })
	case intrinsic.StackRestore:
		d.rare(func(regs []Cell) {
			height := mem.Defined(regs[a], "the stack is restored to %s") - 1
			if height < uint64(m.top().stackHeight) || height > uint64(mem.StackHeight()) {
				panic(monitor.Undefinedf("the stack is restored to a state that this call did not save, or has left"))
			}
			mem.PopStack(int(height))
		})
	case intrinsic.VAStart:
		d.rare(func(regs []Cell) { m.vaStart(regs[a]) })
	case intrinsic.VACopy:
		d.rare(func(regs []Cell) { m.vaCopy(regs[a], regs[b]) })
	case intrinsic.LoadRelative: // the distance to an object whose address its table has exposed
		field, distance, word := d.temporary(result.t), d.temporary(d.module.Int(32)), args[0].t.IntPtrType()
		o := offsetOp(result.t, 0, bitsOf(args[1].t), 1)
		o.dst, o.a, o.b = field.at, a, b
		d.emit(o)
		d.loadTo(distance, field.at, 1)
		d.rare(func(regs []Cell) {
			address := regs[a].Bits + uint64(signed(mem.Defined(regs[distance.at], "a relative pointer is %s"), 32))
			regs[result.at] = narrowed(Cell{Bits: address}, bitsOf(word))
		})
	case intrinsic.PtrMask:
		for i := range lanesOf(result.t) {
			to, pointer, mask := result.lane(i).at, args[0].lane(i).at, args[1].lane(i)
			d.rare(func(regs []Cell) {
				p, kept := regs[pointer], regs[mask.at]
				m.Choices |= monitor.Address
				regs[to] = Cell{Bits: p.Bits & (kept.Bits | ^uint64(0)<<bitsOf(mask.t)), Tag: p.Tag}
				if p.Undef|kept.Undef != 0 {
					spread(regs[to:to+1], worse(worse(Cell{}, p), kept))
				}
			})
		}
	default:
		return false
	}
	return true
}

var reductions = map[intrinsic.ID]operation{
	intrinsic.VectorReduceAdd: {op: ir.Add}, intrinsic.VectorReduceMul: {op: ir.Mul},
	intrinsic.VectorReduceAnd: {op: ir.And}, intrinsic.VectorReduceOr: {op: ir.Or}, intrinsic.VectorReduceXor: {op: ir.Xor},
	intrinsic.VectorReduceSMin: {id: intrinsic.SMin}, intrinsic.VectorReduceSMax: {id: intrinsic.SMax},
	intrinsic.VectorReduceUMin: {id: intrinsic.UMin}, intrinsic.VectorReduceUMax: {id: intrinsic.UMax},
	intrinsic.VectorReduceFAdd: {op: ir.FAdd}, intrinsic.VectorReduceFMul: {op: ir.FMul},
	intrinsic.VectorReduceFMin: {id: intrinsic.MinNum}, intrinsic.VectorReduceFMax: {id: intrinsic.MaxNum},
	intrinsic.VectorReduceFMinimum: {id: intrinsic.Minimum}, intrinsic.VectorReduceFMaximum: {id: intrinsic.Maximum},
}

func (d *decoder) vectorIntrinsic(id intrinsic.ID, result operand, args []operand) bool {
	if s, ok := reductions[id]; ok {
		d.reduce(s, result, args)
		return true
	}
	switch id {
	case intrinsic.VectorReverse:
		mask := make([]int, lanesOf(result.t))
		for i := range mask {
			mask[i] = i
		}
		slices.Reverse(mask)
		d.shuffle(result, args[0], args[0], mask)
	case intrinsic.MaskedLoad, intrinsic.MaskedGather:
		d.move(result.at, args[2].at, result.cells)
		d.masked(result, args[0], args[1], false)
	case intrinsic.MaskedStore, intrinsic.MaskedScatter:
		d.masked(args[0], args[1], args[2], true)
	default:
		return false
	}
	return true
}

// reduce combines the lanes of the last argument in order, after the first if there are two.
func (d *decoder) reduce(s operation, result operand, args []operand) {
	if s.id != intrinsic.None {
		s = callOf(s.id)
	}
	s.flags = d.in.Flags() & ir.FastMath
	vector := args[len(args)-1]
	d.move(result.at, args[0].at, result.cells)
	for i := int32(2 - len(args)); i < lanesOf(vector.t); i++ {
		d.lanewise(s, result, result, vector.lane(i))
	}
}

// masked loads or stores the lanes whose bit is set, at one address or at one each.
func (d *decoder) masked(vector, address, mask operand, stores bool) {
	if isPacked(vector.t) {
		panic(unsupported("a masked access to lanes that are not whole bytes"))
	}
	m, size := d.Machine, vector.t.Elem().StoreSize()
	d.rare(func(regs []Cell) {
		for i := range lanesOf(vector.t) {
			if m.Memory.Defined(regs[mask.at+i], "a lane of the mask is %s") == 0 {
				continue
			}
			p, lane := regs[address.lane(i).at], vector.lane(i)
			if !address.t.IsVector() {
				p = p.Plus(uint64(i) * size)
			}
			if stores {
				m.store(m.Memory.Write(p, size, 1), lane.t, lane.in(regs))
			} else {
				m.load(lane.in(regs), lane.t, m.Memory.Read(p, size, 1))
			}
		}
	})
}
