// Decoding the instructions that are neither terminators nor calls.

package vm

import (
	"slices"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (d *decoder) instr(in *ir.Instr) {
	m, result := d.Machine, d.value(in)
	if in.Flags()&licences != 0 {
		d.f.choices |= monitor.Rounding
	}
	switch code := in.Op(); {
	case in.IsTerminator():
		d.terminator(in)
		return
	case code == ir.Call:
		d.callInstr(in)
		return
	case code == ir.Phi || code == ir.Fence:
	case code == ir.BitCast || code == ir.AddrSpaceCast:
		d.bitcast(result, d.operand(0))
	case code.IsBinary() || code.IsCompare():
		d.lanewise(operation{op: code, predicate: in.Predicate(), flags: in.Flags()}, result, d.operand(0), d.operand(1))
	case code.IsCast() || code == ir.FNeg:
		d.lanewise(operation{op: code, flags: in.Flags()}, result, d.operand(0))
	case code == ir.Select:
		d.choose(result, d.operand(0), d.operand(1), d.operand(2))
	case code == ir.Freeze:
		x := d.operand(0)
		d.rare(func(regs []Cell) { m.freeze(in, result.in(regs), x.in(regs)) })
	case code == ir.GetElementPtr:
		d.gep(in, result)
	case code == ir.Alloca:
		d.alloca(in, result)
	case code == ir.Load:
		d.loadTo(result, d.operand(0).at, in.Align())
	case code == ir.Store:
		d.storeFrom(d.operand(0), d.operand(1).at, in.Align())
	case code == ir.CmpXchg:
		d.compareExchange(in, result)
	case code == ir.AtomicRMW:
		d.readModifyWrite(in, result)
	case code == ir.VAArg:
		list := d.operand(0)
		d.rare(func(regs []Cell) { m.vaArg(result.in(regs), result.t, regs[list.at]) })
	case code == ir.ExtractValue:
		whole := d.operand(0)
		d.move(result.at, whole.at+d.memberCell(whole.t, in.Indices()), result.cells)
	case code == ir.InsertValue:
		member := d.operand(1)
		d.move(result.at, d.operand(0).at, result.cells)
		d.move(result.at+d.memberCell(result.t, in.Indices()), member.at, member.cells)
	case code == ir.ExtractElement || code == ir.InsertElement:
		d.element(in, result)
	case code == ir.ShuffleVector:
		d.shuffle(result, d.operand(0), d.operand(1), in.Indices())
	default:
		panic(unsupported("%s", code))
	}
	d.promise((&promise{operand: result, subject: "the value"}).addMetadata(in).appendTo(nil))
}

// lane finds one lane of a vector. A scalar stands for every lane.
func (o operand) lane(i int32) operand {
	if !o.t.IsVector() {
		return o
	}
	cells := cellsPerLane(o.t)
	return operand{o.at + i*cells, cells, o.t.Elem()}
}

// lanewise emits an operation for each lane.
func (d *decoder) lanewise(s operation, result operand, args ...operand) {
	s.result = result.t.Scalar()
	for _, arg := range args {
		s.operands = append(s.operands, arg.t.Scalar())
	}
	o := quickOp(&s)
	if s.operands[0].IsFloat() && fold.DenormalsIn(d.f.source).MayFlush() {
		o = op{code: opCompute}
	}
	o.detail = &detail{in: d.in, meaning: &s}
	for i := range lanesOf(result.t) {
		var at [3]register
		for k, arg := range args {
			at[k] = arg.lane(i).at
		}
		o.dst, o.a, o.b, o.c = result.lane(i).at, at[0], at[1], at[2]
		d.emit(o)
	}
}

// apply is lanewise into fresh cells. A comparison gives bits, and all else the type of its first operand.
func (d *decoder) apply(s operation, args ...operand) operand {
	t := args[0].t
	if s.op.IsCompare() {
		t = t.WithScalar(d.module.Int(1))
	}
	result := d.temporary(t)
	d.lanewise(s, result, args...)
	return result
}

func callOf(id intrinsic.ID) operation { return operation{op: ir.Call, id: id, math: mathName(id)} }

func (d *decoder) choose(result, condition, x, y operand) {
	perLane := result.cells / lanesOf(condition.t)
	for i := range result.cells {
		d.emit(op{code: opSelect, dst: result.at + i, a: condition.lane(i / perLane).at, b: x.at + i, c: y.at + i})
	}
}

func (d *decoder) bitcast(result, x operand) {
	m, to, from := d.Machine, packingOf(result.t), packingOf(x.t)
	switch {
	case to == from:
		d.move(result.at, x.at, x.cells)
	case x.t.Scalar().IsPointer():
		panic(unsupported("a cast between pointers of different sizes"))
	default:
		d.rare(func(regs []Cell) { m.repack(result.in(regs), to, x.in(regs), from) })
	}
}

func (d *decoder) gep(in *ir.Instr, result operand) {
	for i := range lanesOf(result.t) {
		from, to := d.operand(0).lane(i).at, result.lane(i).at
		for k, step := range ir.IndexSteps(in) {
			if step.Elem.IsScalable() {
				panic(unsupported("scalable vectors"))
			}
			if ir.IsZero(step.Index) {
				continue
			}
			index := d.operand(k).lane(i)
			o := offsetOp(result.t.Scalar(), in.Flags(), bitsOf(index.t), step.Elem.AllocSize())
			if o.dst, o.a, o.b = to, from, index.at; step.Struct != nil {
				o.b, o.imm = d.number(1), step.Offset
			}
			if m := d.Machine; index.cells > 1 {
				d.rare(func(regs []Cell) { regs[o.dst] = m.wideOffset(&o, regs[o.a], index.in(regs), bitsOf(index.t)) })
			} else {
				d.emit(o)
			}
			from = to
		}
		if from != to {
			d.move(to, from, 1)
		}
	}
}

func (d *decoder) alloca(in *ir.Instr, result operand) {
	if in.ElemType().IsScalable() {
		panic(unsupported("scalable vectors"))
	}
	o := op{code: opAlloca, dst: result.at, a: d.operand(0).at, imm: in.ElemType().AllocSize()}
	for user := range in.Users() {
		o.dormant = o.dormant || user.Intrinsic() == intrinsic.LifetimeStart
	}
	d.emit(o)
}

func (o operand) isOneScalarCell() bool { return o.cells == 1 && !o.t.IsAggregate() && !o.t.IsVector() }

func (d *decoder) loadTo(value operand, address register, align uint64) {
	if m, size := d.Machine, value.t.StoreSize(); value.isOneScalarCell() {
		d.emit(op{code: opLoad, width: uint8(bitsOf(value.t)), pointer: value.t.IsPointer(), dst: value.at, a: address, imm: align})
	} else if size > 0 {
		d.rare(func(regs []Cell) { m.load(value.in(regs), value.t, m.Memory.Read(regs[address], size, align)) })
	}
}

func (d *decoder) storeFrom(value operand, address register, align uint64) {
	if m, size := d.Machine, value.t.StoreSize(); value.isOneScalarCell() {
		d.emit(op{code: opStore, width: uint8(bitsOf(value.t)), a: address, b: value.at, imm: align})
	} else if size > 0 {
		d.rare(func(regs []Cell) { m.store(m.Memory.Write(regs[address], size, align), value.t, value.in(regs)) })
	}
}

// compareExchange, like readModifyWrite, is a plain load and store: there is only one thread.
func (d *decoder) compareExchange(in *ir.Instr, result operand) {
	address, expected, fresh := d.operand(0).at, d.operand(1), d.operand(2)
	old, same := operand{result.at, fresh.cells, fresh.t}, operand{result.at + fresh.cells, 1, d.module.Int(1)}
	stored := d.temporary(fresh.t)
	d.loadTo(old, address, in.Align())
	d.lanewise(operation{op: ir.ICmp, predicate: ir.EQ}, same, old, expected)
	d.choose(stored, same, fresh, old)
	d.storeFrom(stored, address, in.Align())
}

var readModifyWrites = [ir.NumRMWOps]operation{
	ir.RMWAdd: {op: ir.Add}, ir.RMWSub: {op: ir.Sub}, ir.RMWAnd: {op: ir.And}, ir.RMWNand: {op: ir.And}, ir.RMWOr: {op: ir.Or}, ir.RMWXor: {op: ir.Xor},
	ir.RMWMax: {id: intrinsic.SMax}, ir.RMWMin: {id: intrinsic.SMin}, ir.RMWUMax: {id: intrinsic.UMax}, ir.RMWUMin: {id: intrinsic.UMin},
	ir.RMWUSubSat: {id: intrinsic.USubSat}, ir.RMWFAdd: {op: ir.FAdd}, ir.RMWFSub: {op: ir.FSub}, ir.RMWFMax: {id: intrinsic.MaxNum},
	ir.RMWFMin: {id: intrinsic.MinNum}, ir.RMWFMaximum: {id: intrinsic.Maximum}, ir.RMWFMinimum: {id: intrinsic.Minimum},
}

func (d *decoder) readModifyWrite(in *ir.Instr, old operand) {
	kind, address, stored := in.Atomic().Op, d.operand(0).at, d.operand(1)
	d.loadTo(old, address, in.Align())
	switch s := readModifyWrites[kind]; {
	case s.id != intrinsic.None:
		stored = d.apply(callOf(s.id), old, stored)
	case s.op != ir.NoOp:
		stored = d.apply(s, old, stored)
	case kind != ir.RMWXchg:
		panic(unsupported("atomicrmw %s", kind))
	}
	if kind == ir.RMWNand {
		stored = d.apply(operation{op: ir.Xor}, stored, d.value(ir.AllOnes(old.t)))
	}
	d.storeFrom(stored, address, in.Align())
}

// element decodes extractelement and insertelement.
func (d *decoder) element(in *ir.Instr, result operand) {
	m, vector, last := d.Machine, d.operand(0), in.NumOperands()-1
	index, inserted, lanes := d.operand(last), d.operand(1), int(lanesOf(vector.t))
	ends := func(lane int) (to, from operand) {
		if in.Op() == ir.InsertElement {
			return result.lane(int32(lane)), inserted
		}
		return result, vector.lane(int32(lane))
	}
	if in.Op() == ir.InsertElement {
		d.move(result.at, vector.at, vector.cells)
	}
	if n, ok := ir.AsInt(in.Operand(last)); ok && n.Limit(lanes) < lanes {
		to, from := ends(n.Limit(lanes))
		d.move(to.at, from.at, to.cells)
		return
	}
	d.rare(func(regs []Cell) {
		n := NumberIn(index.in(regs), bitsOf(index.t))
		if lane := n.Bits.Limit(lanes); n.Flaw.Undef != 0 {
			if spread(result.in(regs), n.Flaw); !n.Flaw.IsPoison() {
				m.Choices |= monitor.Undef // it might be no lane at all
			}
		} else if lane == lanes {
			spread(result.in(regs), m.Memory.Poison(in, "this vector has no such lane, which gives poison"))
		} else {
			to, from := ends(lane)
			copy(to.in(regs), from.in(regs))
		}
	})
}

func (d *decoder) shuffle(result, x, y operand, mask []int) {
	var poison operand
	if slices.Contains(mask, -1) {
		poison = d.value(ir.Poison(result.t.Elem()))
	}
	for i, picked := range mask {
		from := poison
		if lane := int32(picked); lane >= lanesOf(x.t) {
			from = y.lane(lane - lanesOf(x.t))
		} else if lane >= 0 {
			from = x.lane(lane)
		}
		d.move(result.lane(int32(i)).at, from.at, from.cells)
	}
}
