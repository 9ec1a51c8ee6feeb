package attrs

// This file infers initializes: the bytes behind an argument that every path writes before it reads them.
// It is a backward dataflow problem, solved in one sweep by taking nothing to be written along a back edge.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// span is the bytes from offset low up to, but not including, high.
type span struct{ low, high int64 }

// spans is a set of bytes, as spans in order with gaps between them. Its methods leave it unchanged.
type spans []span

// The limits keep sums of offsets from overflowing, and the sets small.
const (
	maxOffset = 1 << 60
	maxSpans  = 256
)

func (s spans) with(added span) spans {
	first, _ := slices.BinarySearchFunc(s, added.low, func(x span, low int64) int { return cmp.Compare(x.high, low) })
	end := first
	for ; end < len(s) && s[end].low <= added.high; end++ {
		added = span{min(added.low, s[end].low), max(added.high, s[end].high)}
	}
	if first == end && len(s) >= maxSpans {
		return s
	}
	return slices.Concat(s[:first], spans{added}, s[end:])
}

func (s spans) without(removed span) spans {
	return s.intersect(spans{{-4 * maxOffset, removed.low}, {removed.high, 4 * maxOffset}})
}

func (s spans) intersect(other spans) (both spans) {
	for len(s) > 0 && len(other) > 0 {
		if common := (span{max(s[0].low, other[0].low), min(s[0].high, other[0].high)}); common.low < common.high {
			both = append(both, common)
		}
		if s[0].high < other[0].high {
			s = s[1:]
		} else {
			other = other[1:]
		}
	}
	return both
}

// spansOf reads an initializes attribute, moved by an offset.
func spansOf(attr ir.Attr, offset int64) (s spans) {
	for bounds := range slices.Chunk(attr.Bounds, 2) {
		if low, high := bounds[0].Int64(), bounds[1].Int64(); -maxOffset < low && high < maxOffset {
			s = append(s, span{low + offset, high + offset})
		}
	}
	return s
}

// touch is what one instruction does to the bytes behind an argument.
type touch struct {
	writes, reads spans
	opaque        bool // it may also read any other byte, or make a pointer that we do not follow
}

// before gives the bytes that are initialized from an instruction on, from those that are after it.
func (t touch) before(after spans) spans {
	if t.opaque {
		after = nil
	}
	for _, written := range t.writes {
		after = after.with(written)
	}
	for _, read := range t.reads {
		after = after.without(read)
	}
	return after
}

// position is a pointer into what an argument points to.
type position struct {
	pointer ir.Value
	offset  int64
	known   bool
}

func (g *group) inferInitializes(f *ir.Function) {
	var order []*ir.Block
	for _, arg := range f.Args() {
		if !arg.Type().IsPointer() || !arg.Attrs().Access().MayWrite() {
			continue
		}
		touches, anyWrite := findTouches(arg)
		if !anyWrite {
			continue
		}
		if order == nil {
			order = f.PostOrder()
		}
		g.setInitializes(arg, initializedOnEntry(order, touches))
	}
}

// findTouches follows an argument through getelementptrs to the instructions that use it.
func findTouches(arg *ir.Arg) (touches map[*ir.Instr]touch, anyWrite bool) {
	touches = map[*ir.Instr]touch{}
	for work := []position{{pointer: arg, known: true}}; len(work) > 0; {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		for use := at.pointer.FirstUse(); use != nil; use = use.Next() {
			in := use.Instr()
			if in.Op() == ir.GetElementPtr {
				step, isConstant := ir.ConstantOffset(in)
				work = append(work, position{in, at.offset + step, at.known && isConstant && isNear(step) && isNear(at.offset+step)})
			} else if _, twice := touches[in]; twice {
				touches[in] = touch{opaque: true}
			} else {
				t := touchOf(use, at)
				touches[in], anyWrite = t, anyWrite || len(t.writes) > 0
			}
		}
	}
	return touches, anyWrite
}

func isNear(offset int64) bool { return -maxOffset < offset && offset < maxOffset }

func touchOf(use *ir.Use, at position) touch {
	in, i := use.Instr(), use.Index()
	covered := func(loc alias.Location) spans {
		if size, exact := loc.Size.Exact(); at.known && exact && size > 0 && isNear(size) {
			return spans{{at.offset, at.offset + size}}
		}
		return nil
	}
	read := func(bytes spans) touch { return touch{reads: bytes, opaque: bytes == nil} }
	switch {
	case in.Op() == ir.Store && in.IsSimple() && i == 1:
		return touch{writes: covered(alias.Of(in))}
	case in.Op() == ir.Load && in.IsSimple():
		return read(covered(alias.Of(in)))
	case !in.IsCall() || in.IsVolatile() || i >= in.NumArgs() || isCopied(use):
	case in.IsMemIntrinsic() && i == 0:
		return touch{writes: covered(alias.OfArg(in, i))}
	case in.IsMemIntrinsic():
		return read(covered(alias.OfArg(in, i)))
	case at.known:
		if attr, ok := in.ArgAttr(i, ir.AttrInitializes); ok {
			return touch{writes: spansOf(attr, at.offset), opaque: in.ArgModRef(i).MayRead() || in.ArgCaptures(i) != ir.CaptureInfo{}}
		}
	}
	return touch{opaque: true}
}

// initializedOnEntry sweeps the blocks, given in post order.
func initializedOnEntry(order []*ir.Block, touches map[*ir.Instr]touch) (bytes spans) {
	var touched ir.BlockSet
	var touching ir.InstrSet
	for in := range touches {
		touched.Add(in.Block())
		touching.Add(in)
	}
	var atStart ir.BlockMap[spans]
	for _, b := range order {
		bytes = nil
		for i := range b.NumSuccs() {
			if next := atStart.Get(b.Succ(i)); i == 0 {
				bytes = next
			} else {
				bytes = bytes.intersect(next)
			}
		}
		if touched.Has(b) {
			for in := range b.Backward() {
				if !touching.Has(in) {
					continue
				}
				t := touches[in]
				if in.Op() == ir.Invoke && len(t.writes) > 0 && mayBeMissedFrom(in.UnwindDest(), &touched) {
					t.writes = t.writes.intersect(atStart.Get(in.UnwindDest())) // the callee may throw before it writes
				}
				bytes = t.before(bytes)
			}
		}
		atStart.Set(b, bytes)
	}
	return bytes
}

// mayBeMissedFrom reports whether a ret, or a use of the argument, may follow the start of a block. It gives up
// after a few blocks.
func mayBeMissedFrom(start *ir.Block, touched *ir.BlockSet) (may bool) {
	budget := 32
	ir.DepthFirst(start, func(b *ir.Block) bool {
		budget--
		may = may || budget < 0 || b.Terminator().Op() == ir.Ret || touched.Has(b)
		return !may
	}, func(*ir.Block) {})
	return may
}

func (g *group) setInitializes(arg *ir.Arg, found spans) {
	old, _ := arg.Attrs().Get(ir.AttrInitializes)
	known := spansOf(old, 0)
	all := touch{writes: found}.before(known)
	if slices.Equal(all, known) {
		return
	}
	attr, count := ir.Attr{Kind: ir.AttrInitializes}, int64(0)
	for _, s := range all {
		attr.Bounds = append(attr.Bounds, apint.NewSigned(64, s.low), apint.NewSigned(64, s.high))
		count += s.high - s.low
	}
	setArgAttrs(arg, arg.Attrs().With(attr))
	g.cx.Did(arg.Function(), "%v initializes %d of the bytes behind %v: every path writes them before it reads them", arg.Function(), count, arg)
}
