package globalopt

// This file is the memory of a constructor that is run at compile time.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
)

// maxMembers is the length of the longest array that is taken apart for a store.
const maxMembers = 1 << 16

// memory holds what has been stored so far. An alloca is a variable that is in no module.
type memory struct {
	content map[*ir.GlobalVar]*cell
	written []*ir.GlobalVar // those of the module, in the order of their first stores
}

// A cell is a value, or once a store has gone into that, its members.
type cell struct {
	t       *ir.Type
	value   ir.Constant
	members []cell
}

func (c *cell) constant() ir.Constant {
	if c.members == nil {
		return c.value
	}
	members := make([]ir.Constant, len(c.members))
	for i := range c.members {
		members[i] = c.members[i].constant()
	}
	return ir.Aggregate(c.t, members)
}

// open takes an aggregate apart, and reports whether it could.
func (c *cell) open() bool {
	if c.members != nil {
		return true
	}
	whole := ir.AsConst(c.value)
	if !c.t.IsAggregate() || whole == nil || whole.Element(0) == nil || c.t.IsArray() && c.t.Len() > maxMembers {
		return false
	}
	for i := 0; whole.Element(i) != nil; i++ {
		c.members = append(c.members, cell{t: c.t.Member(i), value: whole.Element(i)})
	}
	return true
}

// memberAt finds the member of an open cell that holds all of some bytes, and their offset in it.
func (c *cell) memberAt(offset, size uint64) (*cell, uint64) {
	if size == 0 || offset+size > c.t.StoreSize() {
		return nil, 0
	}
	var i int
	if c.t.IsArray() {
		stride := c.t.Elem().AllocSize()
		i, offset = int(offset/stride), offset%stride
	} else {
		i = c.t.FieldAt(offset)
		offset -= c.t.FieldOffset(i)
	}
	if offset+size > c.members[i].t.StoreSize() {
		return nil, 0
	}
	return &c.members[i], offset
}

func (m *memory) allocate(alloca *ir.Instr) ir.Constant {
	t := alloca.ElemType()
	if !ir.IsOne(alloca.Operand(0)) || t.IsScalable() {
		return nil
	}
	g := t.Context().NewGlobalVar(alloca.Name(), t, alloca.Type().AddrSpace())
	g.SetProps(ir.Props{Linkage: ir.InternalLinkage, Align: alloca.Align()})
	m.content[g] = &cell{t: t, value: ir.Undef(t)}
	return g
}

// locate finds the variable that a pointer is in, what that holds now, and the pointer's offset.
// The cell is nil if one of them is not known.
func (m *memory) locate(pointer ir.Constant) (*ir.GlobalVar, *cell, uint64) {
	base, offset, _ := fold.SplitAddress(pointer)
	g, ok := base.(*ir.GlobalVar)
	if !ok || offset.IsNegative() || offset.Width() > 64 || differsByThread(g) {
		return nil, nil, 0
	}
	c := m.content[g]
	if c == nil && g.HasDefinitiveInitializer() {
		c = &cell{t: g.ValueType(), value: g.Initializer()}
	}
	return g, c, offset.Uint64()
}

// load is nil if the value is not known.
func (m *memory) load(t *ir.Type, pointer ir.Constant) ir.Constant {
	g, c, offset := m.locate(pointer)
	// Another module's copy of the variable may be the one that counts, and have been changed already.
	if c == nil || t.IsScalable() || g.Module() != nil && !g.IsReadOnly() && !isOurs(g) {
		return nil
	}
	return c.read(t, offset)
}

func (c *cell) read(t *ir.Type, offset uint64) ir.Constant {
	for c.members != nil {
		member, inner := c.memberAt(offset, t.StoreSize())
		if member == nil {
			break
		}
		c, offset = member, inner
	}
	return fold.LoadAt(t, c.constant(), int64(offset))
}

// isFilled reports whether some bytes are known to be all one value, so that a memset would change nothing.
func (m *memory) isFilled(pointer, value, size ir.Constant) bool {
	g, c, offset := m.locate(pointer)
	length, isInt := ir.AsInt(size)
	if c == nil || !isInt || length.Width() > 64 || !isOurs(g) {
		return false
	}
	n := length.Uint64()
	if n > c.t.StoreSize() || offset > c.t.StoreSize()-n {
		return false
	}
	if c.members == nil && ir.IsZero(c.value) {
		return ir.IsZero(value)
	}
	for i := range n {
		if i == maxMembers || c.read(value.Type(), offset+i) != value {
			return false
		}
	}
	return true
}

// store reports whether the value could be stored: it must fill one member, at any depth.
func (m *memory) store(pointer, value ir.Constant) bool {
	g, whole, offset := m.locate(pointer)
	t := value.Type()
	if whole == nil || t.IsScalable() || g.Module() != nil && (!isOurs(g) || !isRelocatable(value)) {
		return false
	}
	c := whole
	for offset != 0 || !isSameBits(t, c.t) {
		if !c.open() {
			return false
		}
		if c, offset = c.memberAt(offset, t.StoreSize()); c == nil {
			return false
		}
	}
	if t != c.t {
		if value = fold.LoadAt(c.t, value, 0); value == nil {
			return false
		}
	}
	c.value, c.members = value, nil
	if m.content[g] == nil {
		m.content[g], m.written = whole, append(m.written, g)
	}
	return true
}

// isSameBits reports whether a value of one type can be kept as one of another, and read back unchanged.
func isSameBits(a, b *ir.Type) bool {
	isScalar := func(t *ir.Type) bool { return t.IsInt() || t.IsFloat() || t.IsPointer() }
	return a == b || isScalar(a) && isScalar(b) && a.SizeInBits() == b.SizeInBits()
}

// isOurs reports whether the initializer in this module is the only one that a variable has.
func isOurs(g *ir.GlobalVar) bool {
	return g.HasDefinitiveInitializer() && (g.Linkage() == ir.ExternalLinkage || g.Linkage().IsLocal())
}

// isRelocatable reports whether a constant can be part of an initializer. A linker can add a number
// to a fixed address, and no more.
func isRelocatable(c ir.Constant) bool {
	return !hasPart(c, func(part ir.Value) bool {
		if g, ok := part.(ir.Global); ok {
			return g.Module() == nil || g.Props().DLLStorage == ir.DLLImport || differsByThread(g)
		}
		expr := ir.AsConst(part)
		if expr.Kind() != ir.ExprConst {
			return false
		}
		switch expr.Op() {
		case ir.PtrToInt, ir.IntToPtr:
			return !isSameBits(expr.Type(), expr.Operand(0).Type())
		case ir.GetElementPtr, ir.Add:
			return slices.ContainsFunc(expr.Operands()[1:], func(n ir.Constant) bool {
				_, isInt := ir.AsInt(n)
				return !isInt
			})
		}
		return true
	})
}
