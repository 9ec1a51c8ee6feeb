package check

// Making an input. A pointer's type says nothing of what is behind it, so a first run finds out: each part of a
// buffer gets its value when it is first loaded, to suit the type of the load. That builds lists, trees and
// structs of arrays, and gives each buffer just the size that the function uses.

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/print"
)

const (
	room          = 2048 // the bytes of a buffer in the first run, unless its parameter or its type asks for more
	slack         = 64   // the bytes that the C library is expected to use of one
	largestBuffer = 1 << 16
	mostBuffers   = 24
	mostVariables = 8
	mostScalars   = 1024 // in one argument or variable
)

// maker makes the candidates for one function.
type maker struct {
	*runner
	explorer  *interp.Machine
	constants []int64
	widest    uint64 // of the structs that may be behind a pointer
	variables []*ir.GlobalVar
	current   *draft
}

func newMaker(r *runner, reaches []ir.Global) *maker {
	m := &maker{runner: r, constants: constantsOf(r.function)}
	for _, g := range reaches {
		m.widest = max(m.widest, r.mentions[g].widest)
		v, ok := g.(*ir.GlobalVar)
		// A constructor would store over what is given, and the streams are the library's.
		if ok && !r.asProgram && isOpenToCallers(v) && len(m.variables) < mostVariables && v.Linkage() != ir.ExternWeakLinkage &&
			countScalars(v.ValueType()) <= mostScalars && !v.ValueType().IsPointer() && r.global(nameOf(v)) == g {
			m.variables = append(m.variables, v)
		}
	}
	m.explorer = r.newMachine(r.memory+mostBuffers*room+4*largestBuffer, nil, m.watch)
	return m
}

// widestOffset is the size of the largest type that a function indexes, or the greatest offset that it adds.
func widestOffset(g ir.Global) (widest uint64) {
	if f, ok := g.(*ir.Function); ok {
		for in := range f.Instrs() {
			if in.Op() != ir.GetElementPtr || ir.AsOp(in.Operand(0), ir.Alloca) != nil {
				continue
			}
			if t := in.ElemType(); t.IsAggregate() && !t.IsScalable() && t.AllocSize() <= largestBuffer {
				widest = max(widest, t.AllocSize())
			} else if offset, ok := ir.ConstantOffset(in); ok && uint64(offset) <= largestBuffer {
				widest = max(widest, uint64(offset))
			}
		}
	}
	return widest
}

func nameOf(g *ir.GlobalVar) interp.Object { return interp.Object(print.New(g.Module()).Ref(g)) }

func (m *maker) hasChoices() bool { return len(m.function.Args())+len(m.variables) > 0 }

// draft is an input that is being made.
type draft struct {
	*maker
	*numbers
	input
	buffers []*buffer
	shared  []interp.Object // that a further argument may point to
	failure *outcome        // of the first run, if that showed nothing
	effort  int
}

type buffer struct {
	name     interp.Object
	content  []interp.Byte
	settled  []bool // loaded or stored
	capacity uint64
	extent   uint64 // of what is used
	depth    int    // the number of pointers that lead to it
	isUnseen bool
}

// draft makes the nth candidate.
func (m *maker) draft(n int) *draft {
	d := &draft{maker: m, numbers: newNumbers(n, m.constants)}
	m.current = d
	m.explorer.Reset()
	for _, g := range m.variables {
		d.setVariable(g)
	}
	for _, arg := range m.function.Args() {
		d.args = append(d.args, d.argument(arg))
	}
	if len(d.buffers) > 0 {
		result := m.call(m.explorer, d.args)
		d.effort = 2 * (runEffort + effortOf(result, m.steps))
		if o := (&outcome{Result: result}); !o.showsSomething() {
			d.failure = o
		}
	}
	return d
}

// finish gives the input, with some bytes to spare in each buffer.
func (d *draft) finish(spare uint64) *input {
	in := d.input
	in.regions = slices.Clone(in.regions)
	for _, b := range d.buffers {
		size := max(b.extent+spare, 1)
		d.grow(b, size)
		in.regions = append(in.regions, region{name: b.name, content: imageOf(b.content[:size]), isUnseen: b.isUnseen})
	}
	return &in
}

// setVariable leaves a variable that has an initializer as it is in every third input.
func (d *draft) setVariable(g *ir.GlobalVar) {
	name, t := nameOf(g), g.ValueType()
	d.input.variables, d.shared = append(d.input.variables, g), append(d.shared, name)
	if !g.IsDeclaration() && (d.serial%3 == 0 || hasPointers(t)) {
		return
	}
	content := make([]interp.Byte, t.AllocSize())
	eachScalar(t, 0, func(t *ir.Type, offset uint64) {
		if !t.IsPointer() {
			encode(content[offset:], t, interp.Scalar{Bits: d.number(t)})
		}
	})
	if d.explorer.SetBytes(name, content) == nil {
		d.regions = append(d.regions, region{name: name, content: imageOf(content), isGlobal: true})
	}
}

func (d *draft) argument(arg *ir.Arg) interp.Value {
	v, attrs := interp.Value{Type: arg.Type()}, arg.Attrs()
	eachScalar(arg.Type(), 0, func(t *ir.Type, _ uint64) {
		var s interp.Scalar
		switch {
		case !attrs.Has(ir.AttrNoUndef) && !t.IsPointer() && d.wantsPoison():
			s = interp.Scalar{Bits: apint.Zero(int(t.SizeInBits())), Poison: true}
		case t.IsPointer():
			s = d.pointerArgument(t, attrs)
		default:
			s.Bits = d.numberWithin(t, attrs)
		}
		v.Scalars = append(v.Scalars, s)
	})
	return v
}

func (d *draft) pointerArgument(t *ir.Type, attrs *ir.AttrSet) interp.Scalar {
	needed := attrs.Int(ir.AttrDereferenceable)
	for _, a := range attrs.All() {
		if a.Kind.HasType() && a.Type.IsSized() && !a.Type.IsScalable() {
			needed = max(needed, a.Type.AllocSize())
		}
	}
	s := interp.Scalar{Bits: apint.Zero(int(t.SizeInBits()))}
	if isNarrow := int(t.StoreSize()) < pointerSize(t.Context().Layout()); isNarrow || needed == 0 && !attrs.Has(ir.AttrNonNull) && d.serial > 0 && d.oneIn(12) {
		return s // a narrow pointer could not hold a buffer's address
	}
	needed = min(max(needed, attrs.Int(ir.AttrDereferenceableOrNull)), largestBuffer)
	offset := uint64(0)
	if !needsOwnBuffer(attrs) && len(d.shared) > 0 && d.serial%3 == 2 && !d.oneIn(4) {
		s.Object, d.aliased = d.shared[max(len(d.shared)-1-d.rand.IntN(2)*d.rand.IntN(len(d.shared)), 0)], true
		offset = ir.AlignUp([]uint64{0, 0, 0, 0, 1, 4, 8, 16}[d.rand.IntN(8)], max(attrs.Int(ir.AttrAlign), 1))
	} else if b := d.newBuffer(1, needed); b != nil {
		s.Object, b.isUnseen = b.name, isDeadAfter(attrs)
		if !needsOwnBuffer(attrs) {
			d.shared = append(d.shared, b.name)
		}
		if d.oneIn(8) { // so that it is not always well aligned, and has something before it
			offset = ir.AlignUp(8, max(attrs.Int(ir.AttrAlign), 1))
		}
	}
	if b := d.find(s.Object); b != nil && offset < room {
		b.extent, s.Bits = max(b.extent, offset+needed), apint.New(s.Bits.Width(), offset)
	}
	return s
}

func (d *draft) newBuffer(depth int, needed uint64) *buffer {
	if depth <= 2 && len(d.buffers) < 4 {
		needed = max(needed, d.widest)
	}
	b := &buffer{name: interp.Object("buffer " + strconv.Itoa(len(d.buffers)+1)), capacity: room + needed, depth: depth}
	if len(d.buffers) == mostBuffers || d.explorer.Alloc(b.name, b.capacity) != nil {
		return nil
	}
	d.buffers = append(d.buffers, b)
	return b
}

func (d *draft) find(name interp.Object) *buffer {
	for _, b := range d.buffers {
		if b.name == name {
			return b
		}
	}
	return nil
}

// grow gives a buffer filler up to a size.
func (d *draft) grow(b *buffer, size uint64) {
	for uint64(len(b.content)) < size {
		b.content, b.settled = append(b.content, interp.Byte{Bits: d.filler(len(b.content))}), append(b.settled, false)
	}
}

func (m *maker) watch(in *ir.Instr) func([]interp.Pointer) {
	if address, ok := addressOperand(in); ok && ir.AsOp(in.Address(), ir.Alloca) == nil {
		return func(operands []interp.Pointer) { m.current.access(in, operands[address]) }
	}
	if !in.IsCall() || in.IsLifetimeMarker() {
		return nil
	}
	// What a body does is seen when it runs. The rest may use any of the next bytes, or as many as it is told.
	callee := in.CalledFunction()
	sizes := make([]uint64, in.NumArgs())
	for i := range sizes {
		if attr, ok := in.ArgAttr(i, ir.AttrByVal); ok {
			sizes[i] = attr.Type.AllocSize()
		} else if attr, ok := in.ArgAttr(i, ir.AttrDereferenceable); ok {
			sizes[i] = attr.Int
		}
		if callee != nil && callee.IsDeclaration() {
			length := uint64(slack)
			if n, ok := ir.AsInt(in.Operand(min(2, len(sizes)-1))); ok && callee.IsIntrinsic() {
				length = uint64(n.Limit(room))
			}
			sizes[i] = max(sizes[i], length)
		}
	}
	return func(operands []interp.Pointer) {
		for i, size := range sizes {
			m.current.use(operands[i], size, nil)
		}
	}
}

func (d *draft) access(in *ir.Instr, at interp.Pointer) {
	t := in.AccessType()
	d.use(at, t.StoreSize(), func(b *buffer) {
		if in.Op() == ir.Store || t.StoreSize() == 1 && in.Metadata(ir.MDRange) == nil || countScalars(t) > mostScalars {
			return // the filler will do
		}
		eachScalar(t, at.Offset, func(t *ir.Type, offset uint64) { encode(b.content[offset:], t, d.loaded(in, t, b.depth)) })
	})
}

// use settles some bytes, if they are in a buffer. If all are new, choose may first give them a value.
func (d *draft) use(at interp.Pointer, size uint64, choose func(*buffer)) {
	b := d.find(at.Buffer)
	if b == nil || at.Offset > b.capacity || size > b.capacity-at.Offset {
		return
	}
	end := at.Offset + size
	d.grow(b, end)
	b.extent = max(b.extent, end)
	if choose != nil && !slices.Contains(b.settled[at.Offset:end], true) {
		choose(b)
	}
	for from := at.Offset; from < end; from++ {
		to := from
		for ; to < end && !b.settled[to]; to++ {
			b.settled[to] = true
		}
		if to > from {
			_ = d.explorer.SetBytesAt(b.name, from, b.content[from:to]) // the buffer, and all that it points to, exist
			from = to
		}
	}
}

// loaded picks what a load finds. Chains of pointers end ever more often in null.
func (d *draft) loaded(load *ir.Instr, t *ir.Type, depth int) interp.Scalar {
	if !t.IsPointer() {
		n := d.number(t)
		if bounds := load.Metadata(ir.MDRange); bounds != nil {
			low, _ := ir.MDAsInt(bounds.Operand(0))
			high, _ := ir.MDAsInt(bounds.Operand(1))
			n = within(n, low, high)
		}
		return interp.Scalar{Bits: n}
	}
	s := interp.Scalar{Bits: apint.Zero(int(t.SizeInBits()))}
	fits := int(t.StoreSize()) == pointerSize(t.Context().Layout())
	if fits && (load.Metadata(ir.MDNonNull) != nil || d.rand.IntN(8) >= 2*depth-2+d.serial%2) {
		if b := d.newBuffer(depth+1, 0); b != nil {
			s.Object = b.name
		}
	}
	return s
}

// encode writes a scalar as memory holds it.
func encode(to []interp.Byte, t *ir.Type, s interp.Scalar) {
	bytes := s.Bits.ZExt(8 * int(t.StoreSize())).Bytes()
	if t.Context().Layout().BigEndian() {
		slices.Reverse(bytes)
	}
	for i, b := range bytes[:min(len(bytes), len(to))] {
		to[i] = interp.Byte{Bits: b, Object: s.Object}
	}
}

// countScalars is above mostScalars for a type whose values cannot be made.
func countScalars(t *ir.Type) (count uint64) {
	switch {
	case t.IsInt() && t.Bits() <= 4096 || t.IsFloat() || t.IsPointer() && t.SizeInBits() <= 64:
		return 1
	case t.IsArray() || t.IsFixedVector():
		return min(t.Len(), mostScalars+1) * min(max(countScalars(t.Elem()), 1), mostScalars+1)
	case t.IsStruct() && !t.IsOpaque():
		for _, field := range t.Fields() {
			if count += max(countScalars(field), 1); count > mostScalars {
				break
			}
		}
		return count
	}
	return mostScalars + 1
}

// eachScalar visits the scalars of a type in order. The lanes of a vector that share a byte get its offset.
func eachScalar(t *ir.Type, offset uint64, visit func(t *ir.Type, offset uint64)) {
	switch {
	case t.IsStruct():
		for i, field := range t.Fields() {
			eachScalar(field, offset+t.FieldOffset(i), visit)
		}
	case t.IsArray():
		for i := range t.Len() {
			eachScalar(t.Elem(), offset+i*t.Elem().AllocSize(), visit)
		}
	case t.IsVector():
		for i := range t.Len() {
			visit(t.Elem(), offset+i*t.Elem().SizeInBits()/8)
		}
	default:
		visit(t, offset)
	}
}

func hasPointers(t *ir.Type) (found bool) {
	eachScalar(t, 0, func(t *ir.Type, _ uint64) { found = found || t.IsPointer() })
	return found
}
