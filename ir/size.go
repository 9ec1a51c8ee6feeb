package ir

import (
	"math/bits"
	"sort"
	"strings"
)

// shape is how a type lies in memory under one data layout.
type shape struct {
	layout          *Layout // nil until computed
	sized, scalable bool
	bits            uint64
	abi, preferred  uint64
	offsets         []uint64 // of a struct's fields
}

// IsSized reports whether a value of this type can be in memory.
func (t *Type) IsSized() bool { return t.measured().sized }

// IsScalable reports whether the type is, or holds, a scalable vector. Its sizes are then
// minimums, to be multiplied by vscale.
func (t *Type) IsScalable() bool { return t.scalable || t.measured().scalable }

// SizeInBits counts the bits that hold a value: 1 for i1, 80 for x86_fp80.
func (t *Type) SizeInBits() uint64 { return t.measured().bits }

// StoreSize counts the bytes that a store may overwrite: 1 for i1, 10 for x86_fp80.
func (t *Type) StoreSize() uint64 { return (t.SizeInBits() + 7) / 8 }

// AllocSize is the distance in bytes between neighbours in an array: 16 for x86_fp80 on x86-64.
func (t *Type) AllocSize() uint64 { return AlignUp(t.StoreSize(), t.Align()) }

// Align is the alignment that the ABI requires.
func (t *Type) Align() uint64 { return t.measured().abi }

// PreferredAlign is the alignment to give a new object of this type.
func (t *Type) PreferredAlign() uint64 { return t.measured().preferred }

// FieldOffset is where a struct's field starts, in bytes.
func (t *Type) FieldOffset(i int) uint64 { return t.measured().offsets[i] }

// FieldAt finds the last field of a struct that starts at or before a byte offset.
func (t *Type) FieldAt(offset uint64) int {
	offsets := t.measured().offsets
	return sort.Search(len(offsets), func(i int) bool { return offsets[i] > offset }) - 1
}

// IndexType is the integer type of offsets from a pointer, or from a vector of them.
func (t *Type) IndexType() *Type {
	return t.WithScalar(t.cx.Int(t.cx.layout.IndexBits(t.AddrSpace())))
}

// IntPtrType is the integer type as wide as a pointer, or as a vector of them.
func (t *Type) IntPtrType() *Type {
	return t.WithScalar(t.cx.Int(t.cx.layout.PointerBits(t.AddrSpace())))
}

// AlignUp rounds n up to a multiple of align, a power of two.
func AlignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

// AlignAt is the alignment of an address at an offset from one with the given alignment.
func AlignAt(align, offset uint64) uint64 {
	both := align | offset
	return both & -both
}

func (t *Type) measured() *shape {
	if t.shape.layout != t.cx.layout {
		t.measure()
	}
	return &t.shape
}

// measure works members first, with its own stack, since named structs can nest to any depth.
// A struct that holds itself finds itself unsized. Unsized types are measured again each time,
// because an opaque struct may yet get a body.
func (t *Type) measure() {
	layout := t.cx.layout
	type visit struct {
		t       *Type
		entered bool
	}
	var unsized []*Type
	for stack := []visit{{t: t}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch {
		case top.entered:
			top.t.shape = top.t.shapeFromMembers(layout)
			top.t.shape.layout = layout
			if !top.t.shape.sized {
				top.t.shape.abi, top.t.shape.preferred = 1, 1
				unsized = append(unsized, top.t)
			}
		case top.t.shape.layout != layout:
			top.t.shape = shape{layout: layout, abi: 1, preferred: 1}
			stack = append(stack, visit{top.t, true})
			if top.t.kind == ArrayType || top.t.kind == VectorType {
				stack = append(stack, visit{t: top.t.elem})
			} else if top.t.kind == StructType {
				for _, field := range top.t.members {
					stack = append(stack, visit{t: field})
				}
			}
		}
	}
	for _, u := range unsized {
		u.shape.layout = nil
	}
}

func (t *Type) shapeFromMembers(l *Layout) shape {
	switch {
	case t.kind == IntType:
		i, _ := findRule(l.ints, t.Bits())
		return shapeOf(t.number, l.ints[min(i, len(l.ints)-1)])
	case t.IsFloat():
		return naturalShape(uint64(t.Bits()), l.floats)
	case t.kind == PointerType:
		rule := l.pointer(t.AddrSpace())
		return shapeOf(uint64(rule.bits), rule.alignRule)
	case t.kind == AMXType:
		return shapeOf(8192, alignRule{abi: 64, preferred: 64})
	case t.kind == VectorType:
		s := naturalShape(t.number*t.elem.shape.bits, l.vectors)
		s.scalable = t.scalable
		return s
	case t.kind == ArrayType:
		s := t.elem.shape
		s.bits, s.offsets = t.number*t.elem.AllocSize()*8, nil
		return s
	case t.kind == StructType && !t.opaque:
		return t.structShape(l)
	case t.kind == TargetType:
		return *t.representation().measured()
	}
	return shape{}
}

func shapeOf(bits uint64, rule alignRule) shape {
	return shape{sized: true, bits: bits, abi: rule.abi, preferred: rule.preferred}
}

// naturalShape aligns to the size, rounded up to a power of two, unless a rule says otherwise.
func naturalShape(size uint64, rules []alignRule) shape {
	if i, found := findRule(rules, int(size)); found {
		return shapeOf(size, rules[i])
	}
	natural := uint64(1) << bits.Len64(max((size+7)/8, 1)-1)
	return shapeOf(size, alignRule{abi: natural, preferred: natural})
}

func (t *Type) structShape(l *Layout) shape {
	s := shape{sized: true, offsets: make([]uint64, len(t.members))}
	end, align := uint64(0), uint64(1)
	for i, field := range t.members {
		s.scalable = s.scalable || field.shape.scalable
		s.sized = s.sized && field.shape.sized
		if !t.packed {
			end, align = AlignUp(end, field.shape.abi), max(align, field.shape.abi)
		}
		s.offsets[i] = end
		end += field.AllocSize()
	}
	for _, field := range t.members {
		// Offsets could not be multiples of vscale if other fields stood among scalable ones.
		s.sized = s.sized && (!s.scalable || field == t.members[0] && field.scalable)
	}
	s.bits, s.abi, s.preferred = AlignUp(end, align)*8, max(align, l.aggregate.abi), max(align, l.aggregate.preferred)
	if t.packed {
		s.abi = 1
	}
	return s
}

// representation is the ordinary type that a target type occupies memory as, or void.
func (t *Type) representation() *Type {
	cx := t.cx
	switch {
	case strings.HasPrefix(t.name, "spirv."), strings.HasPrefix(t.name, "dx."):
		return cx.Pointer(0)
	case t.name == "aarch64.svcount":
		return VectorOf(16, cx.Int(1), true)
	case t.name == "riscv.vector.tuple" && len(t.members) == 1 && len(t.ints) == 1:
		return VectorOf(int(max(t.members[0].number, 8)*t.ints[0]), cx.Int(8), true)
	case t.name == "amdgcn.named.barrier":
		return VectorOf(4, cx.Int(32), false)
	case t.name == "llvm.test.vectorelement":
		return cx.Int(32)
	}
	return cx.Void()
}
