package alias

import (
	"math"

	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file describes the memory that an instruction touches.

// Size says how far an access reaches from its pointer. The zero Size is Anywhere.
type Size struct {
	bytes int64
	kind  sizeKind
}

type sizeKind uint8

const (
	anywhere sizeKind = iota
	onward
	atMost
	exactly
	scaled // exactly bytes times vscale
)

// Anywhere is the size of an access that may lie before or after its pointer, in the same object.
func Anywhere() Size { return Size{} }

// Onward is the size of an access that starts at its pointer and may be of any length.
func Onward() Size { return Size{kind: onward} }

// Exactly is the size of an access that touches each of so many bytes.
func Exactly(bytes uint64) Size { return newSize(bytes, exactly) }

// AtMost is the size of an access that touches some of so many bytes.
func AtMost(bytes uint64) Size { return newSize(bytes, atMost) }

// SizeOf is the size of a load or a store of a type.
func SizeOf(t *ir.Type) Size {
	if t.IsScalable() {
		return newSize(t.StoreSize(), scaled)
	}
	return Exactly(t.StoreSize())
}

// newSize gives up on huge sizes, so that sums of sizes cannot overflow.
func newSize(bytes uint64, kind sizeKind) Size {
	if bytes > math.MaxInt64/4 {
		return Onward()
	}
	return Size{int64(bytes), kind}
}

// Exact is the number of bytes, if the access is sure to touch them all and no others.
func (s Size) Exact() (bytes int64, ok bool) { return s.bytes, s.kind == exactly }

// Bound is the most bytes that the access can span, if that is known.
func (s Size) Bound() (bytes int64, ok bool) { return s.bytes, s.kind == exactly || s.kind == atMost }

// IsPrecise reports whether the size is Exact, or an exact multiple of vscale.
func (s Size) IsPrecise() bool { return s.kind >= exactly }

func (s Size) isZero() bool { return s.kind >= atMost && s.bytes == 0 }

// Location is a stretch of memory, with what the front end has promised about accesses to it.
type Location struct {
	Ptr  ir.Value
	Size Size
	Tags Tags
}

// Tags is the metadata that alias analysis reads from an access. Each may be nil.
type Tags struct{ TBAA, Scopes, NoAlias *ir.MDNode }

// TagsOf collects an instruction's tags.
func TagsOf(in *ir.Instr) Tags {
	return Tags{in.Metadata(ir.MDTBAA), in.Metadata(ir.MDAliasScope), in.Metadata(ir.MDNoAlias)}
}

// Common gives the tags that hold for both of two accesses.
func (t Tags) Common(other Tags) Tags {
	return Tags{CommonTBAA(t.TBAA, other.TBAA), CommonScopes(t.Scopes, other.Scopes), CommonNoAlias(t.NoAlias, other.NoAlias)}
}

// Attach replaces an instruction's tags.
func (t Tags) Attach(in *ir.Instr) {
	in.SetMetadata(ir.MDTBAA, t.TBAA)
	in.SetMetadata(ir.MDAliasScope, t.Scopes)
	in.SetMetadata(ir.MDNoAlias, t.NoAlias)
}

// Around is the location of the whole object that a pointer points into.
func Around(pointer ir.Value) Location { return Location{Ptr: pointer} }

// Of is the location of a load, store, cmpxchg, atomicrmw or va_arg. Its Ptr is nil for any other.
func Of(in *ir.Instr) Location {
	switch address := in.Address(); {
	case address == nil:
		return Location{}
	case in.Op() == ir.VAArg:
		return Location{address, Onward(), TagsOf(in)}
	default:
		return Location{address, SizeOf(in.AccessType()), TagsOf(in)}
	}
}

// OfArg is the location that a call may access through one pointer argument. For a memcpy,
// argument 0 is the destination and 1 the source.
func OfArg(call *ir.Instr, i int) Location {
	size := libraryArgSize(call, i)
	if call.Intrinsic() != intrinsic.None {
		size = intrinsicArgSize(call, i)
	}
	return Location{call.Operand(i), size, TagsOf(call)}
}

// Written is the one location that an instruction writes. Its Ptr is nil for a call that may write
// to more than one.
func Written(in *ir.Instr) Location {
	if !in.IsCall() {
		return Of(in)
	}
	if !(in.Memory() & ir.WritesMemory).OnlyTouches(ir.ArgMemory) || in.HasBundles() {
		return Location{}
	}
	var written Location
	for i := range in.NumArgs() {
		switch arg := in.Operand(i); {
		case !arg.Type().Scalar().IsPointer() || !in.ArgModRef(i).MayWrite():
		case arg.Type().IsVector() || written.Ptr != nil && written.Ptr != arg:
			return Location{}
		case written.Ptr == nil:
			written = OfArg(in, i)
		default:
			written.Size = Anywhere()
		}
	}
	return written
}

func intrinsicArgSize(call *ir.Instr, i int) Size {
	switch call.Intrinsic() {
	case intrinsic.Memcpy, intrinsic.MemcpyInline, intrinsic.Memmove, intrinsic.Memset, intrinsic.MemsetInline,
		intrinsic.MemcpyElementUnorderedAtomic, intrinsic.MemmoveElementUnorderedAtomic, intrinsic.MemsetElementUnorderedAtomic:
		return lengthIn(call.Operand(2), exactly)
	case intrinsic.ExperimentalMemsetPattern:
		if count, ok := ir.AsInt(call.Operand(2)); ok && count.ActiveBits() < 32 && !call.Operand(1).Type().IsScalable() {
			return Exactly(count.Uint64() * call.Operand(1).Type().AllocSize())
		}
		return Onward()
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		if alloca := ir.AsOp(call.Operand(i), ir.Alloca); alloca != nil {
			if bytes, ok := alloca.AllocatedSize(); ok {
				return Exactly(bytes)
			}
			return Onward()
		}
	case intrinsic.InvariantStart:
		return lengthIn(call.Operand(0), exactly)
	case intrinsic.InvariantEnd:
		if i == 0 {
			return Exactly(0) // a handle, which is never dereferenced
		}
		return lengthIn(call.Operand(1), exactly)
	case intrinsic.MaskedLoad:
		return someLanesOf(call.Type())
	case intrinsic.MaskedStore:
		return someLanesOf(call.Operand(0).Type())
	}
	return Anywhere()
}

func someLanesOf(vector *ir.Type) Size {
	if vector.IsScalable() {
		return Onward()
	}
	return AtMost(vector.StoreSize())
}

func libraryArgSize(call *ir.Instr, i int) Size {
	switch libcall.Name(call) {
	case "strcpy", "strcat", "strncat":
		return Onward()
	case "strncpy":
		if i == 0 {
			return lengthIn(call.Operand(2), exactly)
		}
		return lengthIn(call.Operand(2), atMost)
	case "memcmp", "bcmp":
		return lengthIn(call.Operand(2), exactly)
	case "memchr", "__memset_chk", "__memcpy_chk":
		return lengthIn(call.Operand(2), atMost)
	}
	return Anywhere()
}

func lengthIn(length ir.Value, kind sizeKind) Size {
	if n, ok := ir.AsInt(length); ok && n.IsUint64() {
		return newSize(n.Uint64(), kind)
	}
	return Onward()
}
