// Decoding a function: its frame, its constants, and the edges between its blocks.

package vm

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
)

// maxDecoded bounds the cells, operations and moves of one function, which huge vectors could multiply.
const maxDecoded = 1 << 22

type decoder struct {
	*Machine
	f         *function
	results   ir.InstrMap[register]
	pooled    map[ir.Value]register
	in        *ir.Instr
	plain     *detail // of the operations of in that need no more
	phiMoves  map[[2]*ir.Block][]move
	totalCost int
}

func (m *Machine) decode(target *function) {
	f := &function{source: target.source, size: 1} // target stays as it is if decoding stops the run
	f.ops = make([]op, 0, 2*f.source.NumInstrs())
	d := &decoder{Machine: m, f: f, pooled: map[ir.Value]register{}, phiMoves: map[[2]*ir.Block][]move{}}
	m.exposed = m.exposed[:0]
	choices := m.Choices
	d.signature()
	for in := range f.source.Instrs() {
		if s := m.findShape(in.Type(), 0); s != nil {
			d.results.Set(in, d.reserve(s.cells))
		}
	}
	for b := range f.source.Blocks() {
		d.phis(b)
	}
	var starts ir.BlockMap[int]
	for b := range f.source.Blocks() {
		starts.Set(b, len(f.ops))
		f.firstEdge.Set(b, len(f.edges))
		for succ := range b.Succs() {
			f.edgesInto.Set(succ, append(f.edgesInto.Get(succ), len(f.edges)))
			f.edges = append(f.edges, edge{target: succ, steps: int64(succ.Len()), moves: d.phiMoves[[2]*ir.Block{b, succ}]})
		}
		for in := range b.Instrs() {
			d.instrOrStop(in)
		}
	}
	for i := range f.edges {
		f.edges[i].pc = starts.Get(f.edges[i].target)
	}
	f.exposes, m.decoding, m.Choices = slices.Clone(m.exposed), nil, choices
	*target = *f
}

func (d *decoder) signature() {
	f := d.f
	for i, arg := range f.source.Args() {
		cells := d.shapeOf(arg.Type()).cells
		f.params = append(f.params, operand{d.reserve(cells), cells, arg.Type()})
		f.onEntry = (&promise{operand: f.params[i], subject: argumentName(i)}).addAttrs(arg.Attrs()).appendTo(f.onEntry)
		if arg.Attrs().Has(ir.AttrReturned) && arg.Type() == f.source.ResultType() {
			f.returned = f.params[i]
		}
		f.byValue = f.byValue || arg.Attrs().Has(ir.AttrByVal)
	}
	t := f.source.ResultType()
	result := promise{operand: operand{0, d.shapeOf(t).cells, t}, subject: "the result"}
	f.onReturn = result.addAttrs(f.source.Attrs().Ret).appendTo(nil)
}

func argumentName(i int) string { return "argument " + strconv.Itoa(i+1) }

// instrOrStop puts off the stop for an instruction that cannot be run until control gets to it.
func (d *decoder) instrOrStop(in *ir.Instr) {
	d.in, d.decoding, d.plain = in, in, &detail{in: in}
	start := len(d.f.ops)
	if stop := Catch(func() { d.watch(in); d.tracedInstr(in) }); stop != nil {
		if stop.Kind == monitor.MemoryLimit {
			panic(stop)
		}
		d.f.ops, d.aliasDepth = d.f.ops[:start], 0
		d.stop(stop)
	} else {
		d.chargeForSize(in, start)
	}
}

func (d *decoder) watch(in *ir.Instr) {
	if d.config.Watch == nil || in.Op() == ir.Phi {
		return
	}
	watcher := d.config.Watch(in)
	if watcher == nil {
		return
	}
	at, operands := make([]register, in.NumOperands()), make([]Cell, in.NumOperands())
	for i, v := range in.Operands() {
		if v.Type().IsPointer() { // the rest read register 0, which is zero
			at[i] = d.value(v).at
		}
	}
	d.rare(func(regs []Cell) {
		for i, r := range at {
			operands[i] = regs[r]
		}
		watcher(operands)
	})
}

func (d *decoder) tracedInstr(in *ir.Instr) {
	switch trace := d.config.Trace; {
	case trace == nil:
		d.instr(in)
	case in.IsTerminator():
		d.rare(func([]Cell) { trace(in, nil) })
		d.instr(in)
	default:
		d.instr(in)
		result := d.value(in)
		d.rare(func(regs []Cell) { trace(in, result.in(regs)) })
	}
}

// chargeForSize makes an instruction on a huge value cost steps in proportion, before its operations from start on.
func (d *decoder) chargeForSize(in *ir.Instr, start int) {
	const ordinary = 64
	cells := d.shapeOf(in.Type()).cells
	for _, v := range in.Operands() {
		if s := d.findShape(v.Type(), 0); s != nil {
			cells = max(cells, s.cells)
		}
	}
	if account := d.Monitor; cells > ordinary {
		charge := op{code: opRare, detail: &detail{in: in, run: func([]Cell) { account.Charge(uint64(cells)) }}}
		d.f.ops = slices.Insert(d.f.ops, start, charge)
	}
}

func (d *decoder) spend(cost int) {
	if d.totalCost += cost; d.totalCost > maxDecoded {
		panic(monitor.Stopf(monitor.MemoryLimit, "@%s is too large to run", d.f.source.Name()))
	}
}

func (d *decoder) reserve(cells int32) register {
	if cells == 0 {
		return 0 // the next free register may lie past the frame's end
	}
	d.spend(int(cells))
	d.f.size += int(cells)
	return register(d.f.size) - cells
}

// temporary returns fresh cells, among the constants.
func (d *decoder) temporary(t *ir.Type) operand {
	cells := d.shapeOf(t).cells
	at := d.reserve(cells)
	d.f.constants = append(d.f.constants, make([]Cell, cells)...)
	return operand{at, cells, t}
}

// number returns a cell that holds a constant.
func (d *decoder) number(bits uint64) register {
	return d.value(ir.ConstInt(d.module.Int(64), int64(bits))).at
}

// value finds where a value lies in the frame.
func (d *decoder) value(v ir.Value) operand {
	t := v.Type()
	where := operand{cells: d.shapeOf(t).cells, t: t}
	switch v := v.(type) {
	case *ir.Instr:
		where.at = d.results.Get(v)
	case *ir.Arg:
		where = d.f.params[v.Index()]
	case ir.Constant:
		if where.at = d.pooled[v]; where.at == 0 {
			where = d.temporary(t)
			d.Constant(d.f.constants[len(d.f.constants)-int(where.cells):], v, d.in)
			if !ir.IsUndefOrPoison(v) { // each use of those is an origin of its own
				d.pooled[v] = where.at
			}
		}
	}
	return where
}

func (d *decoder) operand(i int) operand { return d.value(d.in.Operand(i)) }

func (d *decoder) emit(o op) {
	d.spend(1)
	o.detail = cmp.Or(o.detail, d.plain)
	d.f.ops = append(d.f.ops, o)
}

// rare emits an operation that is not worth an opcode.
func (d *decoder) rare(run func(regs []Cell)) {
	d.emit(op{code: opRare, detail: &detail{in: d.in, run: run}})
}

func (d *decoder) stop(stop *monitor.Stop) { d.rare(func([]Cell) { panic(stop) }) }

func (d *decoder) move(to, from register, cells int32) {
	for i := range cells {
		d.emit(op{code: opMove, dst: to + i, a: from + i})
	}
}

func (d *decoder) promise(promises []promise) {
	if promises != nil {
		d.emit(op{code: opPromise, detail: &detail{in: d.in, promises: promises}})
	}
}

// phis turns the phis of a block into moves on its incoming edges.
// All take their values at once, so one that another reads is saved first.
func (d *decoder) phis(b *ir.Block) {
	saves := map[*ir.Block][]move{}
	lastPhi := map[*ir.Block]*ir.Instr{}
	for phi := range b.Phis() {
		if d.findShape(phi.Type(), 0) == nil {
			continue
		}
		d.in, d.decoding = phi, phi
		to := d.value(phi)
		for v, pred := range phi.Incoming() {
			if lastPhi[pred] == phi { // one entry serves all edges from a block
				continue
			}
			lastPhi[pred] = phi
			from, key := d.value(v), [2]*ir.Block{pred, b}
			if other := ir.AsOp(v, ir.Phi); other != nil && other.Block() == b && from.at < to.at {
				saved := d.temporary(phi.Type())
				saves[pred], from = d.appendMoves(saves[pred], saved, from), saved
			}
			d.phiMoves[key] = d.appendMoves(d.phiMoves[key], to, from)
		}
	}
	for pred, first := range saves {
		key := [2]*ir.Block{pred, b}
		d.phiMoves[key] = append(first, d.phiMoves[key]...)
	}
}

func (d *decoder) appendMoves(moves []move, to, from operand) []move {
	d.spend(int(to.cells))
	for i := range to.cells {
		moves = append(moves, move{to.at + i, from.at + i})
	}
	return moves
}

func (d *decoder) terminator(in *ir.Instr) {
	first := uint64(d.f.firstEdge.Get(in.Block()))
	switch {
	case in.Op() == ir.Ret:
		d.ret(in)
	case in.IsCondBr():
		d.emit(op{code: opBranch, a: d.operand(0).at, imm: first})
	case in.Op() == ir.Br:
		d.emit(op{code: opJump, imm: first})
	case in.Op() == ir.Invoke:
		d.callInstr(in)
		d.emit(op{code: opJump, imm: first})
	case in.Op() == ir.Switch && d.operand(0).cells == 1:
		cases := make([]switchCase, in.NumCases())
		for i := range cases {
			value, _ := in.Case(i)
			cases[i] = switchCase{value.Int().Uint64(), i + 1}
		}
		slices.SortFunc(cases, func(a, b switchCase) int { return cmp.Compare(a.value, b.value) })
		d.emit(op{code: opSwitch, a: d.operand(0).at, imm: first, detail: &detail{in: in, cases: cases}})
	case in.Op() == ir.Switch || in.Op() == ir.IndirectBr:
		d.computedBranch(in, first)
	case in.Op() == ir.Unreachable:
		d.stop(monitor.Undefinedf("control reached unreachable").As(monitor.Unreachable))
	default:
		panic(unsupported("%s", in.Op()))
	}
}

func (d *decoder) ret(in *ir.Instr) {
	var value operand
	if d.f.source.HasAttr(ir.AttrNoReturn) {
		d.stop(monitor.Undefinedf("a function that is marked noreturn returns"))
	} else if in.NumOperands() > 0 {
		value = d.operand(0)
	}
	d.emit(op{code: opReturn, a: value.at, imm: uint64(value.cells)})
}

// computedBranch finds the number of an edge the slow way, and switches on that.
func (d *decoder) computedBranch(in *ir.Instr, first uint64) {
	m, x, chosen := d.Machine, d.operand(0), d.temporary(d.module.Int(64))
	d.rare(func(regs []Cell) { regs[chosen.at] = Cell{Bits: uint64(m.findEdge(in, x.in(regs)))} })
	cases := make([]switchCase, in.NumSuccs())
	for i := range cases {
		cases[i] = switchCase{uint64(i), i}
	}
	d.emit(op{code: opSwitch, a: chosen.at, imm: first, detail: &detail{in: in, cases: cases}})
}

func (m *Machine) findEdge(in *ir.Instr, value []Cell) int {
	n := NumberIn(value, bitsOf(in.Operand(0).Type()))
	m.Memory.Defined(n.Flaw, "branch on %s")
	m.Charge(uint64(in.NumSuccs() / 8))
	if in.Op() == ir.Switch {
		for i := range in.NumCases() {
			if c, _ := in.Case(i); c.Int() == n.Bits {
				return i + 1
			}
		}
		return 0
	}
	for i := range in.NumSuccs() {
		if label := m.globals[in.Succ(i)]; label != nil && label.Base == value[0].Bits {
			return i
		}
	}
	panic(monitor.Undefinedf("indirectbr to an address that is not among its targets"))
}
