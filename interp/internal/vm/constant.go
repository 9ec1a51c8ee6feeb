// Constants, and the objects of globals. A global gets its address when it is first mentioned, and its content when it is first accessed.

package vm

import (
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// Constant writes the value of a constant to a row of cells. Any poison or undef in it comes from user.
func (m *Machine) Constant(value []Cell, c ir.Constant, user ir.Value) {
	k, t := ir.AsConst(c), c.Type()
	value = value[:m.shapeOf(t).cells]
	if k == nil {
		value[0] = m.addressOf(c.(ir.Global))
		return
	}
	switch k.Kind() {
	case ir.IntConst, ir.FloatConst:
		SetBits(value, k.Int())
	case ir.ZeroConst:
		clear(value)
	case ir.UndefConst, ir.PoisonConst:
		spread(value, m.flawOf(k, user))
	case ir.AggregateConst, ir.BytesConst, ir.SplatConst:
		for i := range int(t.Len()) {
			m.Constant(value, k.Element(i), user)
			value = value[m.shapeOf(t.Member(i)).cells:]
		}
	case ir.BlockAddressConst:
		value[0] = m.objectOf(k.Block()).Pointer()
	case ir.DSOLocalEquivalentConst, ir.NoCFIConst:
		m.Constant(value, k.Operands()[0], user)
	case ir.ExprConst:
		m.expression(value, k, user)
	default:
		panic(unsupported("inline assembly or signed pointers"))
	}
}

func (m *Machine) flawOf(k *ir.Const, user ir.Value) Cell {
	if ir.IsPoison(k) {
		return m.Memory.PoisonBy(monitor.WrittenPoison, user, "this has the constant poison")
	}
	return m.Memory.UndefBy(monitor.WrittenUndef, user, "this has the constant undef")
}

func (m *Machine) expression(value []Cell, k *ir.Const, user ir.Value) {
	t, types := k.Type(), make([]*ir.Type, k.NumOperands())
	operands := make([][]Cell, len(types))
	for i, operand := range k.Operands() {
		types[i], operands[i] = operand.Type(), m.NewValue(operand.Type())
		m.Constant(operands[i], operand, user)
	}
	switch op := k.Op(); {
	case op == ir.BitCast && !t.Scalar().IsPointer():
		m.repack(value, packingOf(t), operands[0], packingOf(types[0]))
	case op == ir.BitCast || op == ir.AddrSpaceCast:
		copy(value, operands[0])
	case t.IsVector() || types[0].IsVector():
		panic(unsupported("constant expressions on vectors"))
	case op == ir.GetElementPtr:
		value[0] = operands[0][0]
		for i, step := range ir.IndexSteps(k) {
			index, o := operands[i][0], offsetOp(t, k.Flags(), bitsOf(types[i]), step.Elem.AllocSize())
			if step.Struct != nil {
				index, o.imm = Cell{Bits: 1}, step.Offset
			}
			if len(operands[i]) > 1 {
				value[0] = m.wideOffset(&o, value[0], operands[i], bitsOf(types[i]))
			} else {
				value[0] = m.offset(&o, value[0], index)
			}
		}
	default:
		if (op == ir.PtrToInt || op == ir.PtrToAddr) && operands[0][0].Undef == 0 {
			m.exposed = append(m.exposed, operands[0][0].Tag)
		}
		m.compute(&operation{op: op, flags: k.Flags(), operands: types, result: t}, value, operands...)
	}
}

func (m *Machine) addressOf(g ir.Global) Cell {
	if alias, ok := g.(*ir.Alias); ok {
		if alias.IsIFunc() {
			panic(unsupported("the ifunc @%s", g.Name()))
		}
		var address [1]Cell
		if m.aliasDepth++; m.aliasDepth > maxNesting {
			panic(unsupported("aliases that nest more than %d deep", maxNesting))
		}
		m.Constant(address[:], alias.Target(), alias)
		m.aliasDepth--
		return address[0]
	}
	if f, ok := g.(*ir.Function); g.Linkage() == ir.ExternWeakLinkage && !(ok && m.function(f).isProvided()) {
		return Cell{}
	}
	return m.objectOf(g).Pointer()
}

// objectOf returns the object of a variable, or the empty one of a function or a block.
func (m *Machine) objectOf(v ir.Value) *memory.Object {
	o := m.globals[v]
	if o != nil {
		return o
	}
	switch g := v.(type) {
	case *ir.GlobalVar:
		size, align := uint64(0), max(g.Props().Align, 1)
		if t := g.ValueType(); t.IsSized() {
			size, align = t.AllocSize(), max(align, t.PreferredAlign())
		}
		o = m.Memory.Declare(g, size, align)
		o.ReadOnly, o.Unsized = g.IsReadOnly(), g.IsDeclaration()
	case *ir.Function:
		o = m.Memory.Declare(g, 0, g.Props().Align)
	default:
		o = m.Memory.Declare(v, 0, 1)
	}
	m.globals[v] = o
	return o
}

// ObjectOf returns the object that a global stands for, or nil.
func (m *Machine) ObjectOf(g ir.Global) *memory.Object { return m.Memory.Target(m.addressOf(g)) }

func (m *Machine) initialize(o *memory.Object) {
	g, ok := o.Site.(*ir.GlobalVar)
	if !ok {
		panic(monitor.Undefinedf("access to code as if it were data").From(monitor.Origin{Value: o.Site, Note: "the pointer is the address of this"}))
	}
	if g.IsDeclaration() {
		stream, known := m.library.Stream(g.Name())
		if !known || !g.ValueType().IsPointer() {
			panic(m.unknown(g))
		}
		m.Memory.Provide(o)
		m.Memory.Store(memory.Span{Object: o}, int(m.Memory.PointerSize), stream)
		return
	}
	m.Memory.Provide(o)
	m.exposed = m.exposed[:0]
	m.WriteConstant(memory.Span{Object: o}, g.Initializer(), g)
	o.Transient = len(m.exposed) > 0
}

func (m *Machine) unknown(g ir.Global) *monitor.Stop {
	stop := monitor.Stopf(monitor.UnknownExternal, "%s is not defined in this module, and is not in the interpreter's C library", print.New(m.module).Ref(g))
	stop.Name = g.Name()
	return stop
}

// WriteConstant writes a constant of any size to memory that is all zero.
func (m *Machine) WriteConstant(to memory.Span, c ir.Constant, user ir.Value) {
	type item struct {
		c      ir.Constant
		offset uint64
	}
	for work := []item{{c, 0}}; len(work) > 0; {
		next := work[len(work)-1]
		work = work[:len(work)-1]
		k, t, at := ir.AsConst(next.c), next.c.Type(), to.At(next.offset)
		switch {
		case ir.IsZero(next.c):
		case ir.IsUndefOrPoison(next.c):
			m.Memory.Fill(at, t.StoreSize(), m.flawOf(k, user))
		case k != nil && k.Kind() == ir.BytesConst:
			m.Memory.SetText(at, k.Bytes())
		case t.IsAggregate():
			for i, member := range k.Operands() {
				work = append(work, item{member, next.offset + memberOffset(t, i)})
			}
		default:
			value := m.NewValue(t)
			m.Constant(value, next.c, user)
			m.store(at, t, value)
		}
	}
}
