package vectorize

// Loads and stores: how their addresses move, and how the vector loop can make them.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

const (
	maxAccesses = 200 // every two are compared
	// Steps and offsets above this are taken for unknown, so that a whole turn spans less than 2^31 bytes.
	maxBytes = 1 << 20
)

// memory is what a loop does to memory.
type memory struct {
	all     []*access // in the order of the body
	streams []*stream

	safeStride int       // the most iterations that may run together
	doubts     []test    // that the streams move as is assumed
	overlaps   []overlap // between streams
}

// stream is an address that moves by the same step in every iteration, which may be 0. Accesses
// at fixed distances from each other share one.
type stream struct {
	start, step *scev.Expr
	bytes       int64 // the step, if isFixed
	isFixed     bool
	members     []*access
}

type way uint8

const (
	perLane way = iota // a scalar access for each lane, behind a branch if it is conditional
	once               // the address never changes: one load, or a store of the last lane
	whole              // one vector access, perhaps for a whole group
	masked             // one vector access that skips some lanes
	sunk               // the store of a reduction's result, done after the loop
)

type access struct {
	*node
	stream       *stream // nil if the address follows no pattern
	offset, size int64
	align        uint64
	tags         alias.Tags
	way          way
	group        []*access // that share a vector access, by offset
}

func (a *access) isStore() bool { return a.Op() == ir.Store }

// fitsLanes reports whether a vector of the access's type is laid out like an array of it. One of i1 or of
// x86_fp80 is not, since an array pads its elements.
func (a *access) fitsLanes() bool { return a.AccessType().SizeInBits() == 8*a.AccessType().AllocSize() }

// isDense reports whether each iteration accesses the bytes next to those of the one before.
func (a *access) isDense() bool {
	return a.stream != nil && a.stream.isFixed && abs(a.stream.bytes) == a.size
}

func abs(n int64) int64 { return max(n, -n) }

func (c *candidate) findAccesses() *refusal {
	// A scope that is declared in the loop promises nothing about two iterations.
	declaresScopes := slices.ContainsFunc(c.body, func(n *node) bool { return n.Intrinsic() == intrinsic.ExperimentalNoAliasScopeDecl })
	for _, n := range c.body {
		if n.Op() != ir.Load && n.Op() != ir.Store {
			continue
		} else if len(c.all) == maxAccesses {
			return c.refuse("it has more than %v loads and stores", maxAccesses)
		}
		a := &access{node: n, size: int64(n.AccessType().StoreSize()), align: n.Align(), tags: alias.TagsOf(n.Instr)}
		if declaresScopes {
			a.tags.Scopes, a.tags.NoAlias = nil, nil
		}
		n.role, n.access, c.all = accesses, a, append(c.all, a)
		c.joinStream(a)
	}
	for _, a := range c.all {
		a.way = c.wayOf(a)
	}
	return nil
}

// addressOf is nil for a pointer whose offsets do not suit the arithmetic that is done here in int64.
func (c *candidate) addressOf(in *ir.Instr) *scev.Expr {
	if e := c.scev.Of(in.Address()); e.Width() >= 32 && e.Width() <= 64 {
		return e
	}
	return nil
}

// fixedAddress is the address of an access if that is the same in every iteration, or nil.
func (c *candidate) fixedAddress(in *ir.Instr) *scev.Expr {
	if e := c.addressOf(in); e != nil && c.isKnownBefore(e) {
		return e
	}
	return nil
}

func smallNumber(e *scev.Expr) (int64, bool) {
	if n, ok := e.Int(); ok && n.Int64() >= -maxBytes && n.Int64() <= maxBytes {
		return n.Int64(), true
	}
	return 0, false
}

func (c *candidate) joinStream(a *access) {
	start, step := c.fixedAddress(a.Instr), c.scev.Const(a.Address().Type().IndexType(), 0)
	if start == nil {
		e := c.evenly(c.addressOf(a.Instr))
		if e == nil {
			return
		}
		start, step = e.Start(), e.Step()
	}
	for _, s := range c.streams {
		if s.step != step || s.start.Type() != start.Type() {
			continue
		}
		if offset, ok := smallNumber(c.scev.Sub(start, s.start)); ok {
			a.stream, a.offset, s.members = s, offset, append(s.members, a)
			return
		}
	}
	a.stream = &stream{start: start, step: step, members: []*access{a}}
	a.stream.bytes, a.stream.isFixed = smallNumber(step)
	c.streams = append(c.streams, a.stream)
}

func (s *stream) isStill() bool { return s.isFixed && s.bytes == 0 }

// isAlwaysUsed reports whether every iteration makes an access through the stream. All of those are to one
// object, and so the stream cannot wrap round the end of memory.
func (s *stream) isAlwaysUsed() bool {
	return slices.ContainsFunc(s.members, func(a *access) bool { return !a.isConditional })
}

// extent is the bytes that one iteration may access, from the stream's address.
func (s *stream) extent() (from, to int64) {
	from, to = s.members[0].offset, s.members[0].offset
	for _, a := range s.members {
		from, to = min(from, a.offset), max(to, a.offset+a.size)
	}
	return from, to
}

func (c *candidate) wayOf(a *access) way {
	if a.reduction != nil {
		return sunk
	} else if a.stream == nil {
		return perLane
	}
	isEverywhere := !a.isConditional || !a.isStore() && c.canAlwaysLoad(a)
	switch {
	case isEverywhere && a.stream.isStill():
		return once
	case !a.isDense() || !a.fitsLanes():
		return perLane
	case isEverywhere:
		a.group = []*access{a}
		return whole
	case c.unit.HasMasks && (a.size == 4 || a.size == 8):
		a.group, a.align = []*access{a}, ir.AlignAt(a.align, uint64(a.size))
		return masked
	}
	return perLane
}

// canAlwaysLoad reports whether a conditional load would be harmless in the iterations that skip it.
func (c *candidate) canAlwaysLoad(a *access) bool {
	f, s := c.loop.Function(), a.stream
	if slices.ContainsFunc([]ir.AttrKind{ir.AttrSanitizeAddress, ir.AttrSanitizeHWAddress, ir.AttrSanitizeThread}, f.HasAttr) {
		return false
	}
	if slices.ContainsFunc(s.members, func(twin *access) bool {
		return !twin.isConditional && twin.offset == a.offset && twin.size >= a.size && twin.Align() >= a.align
	}) {
		return true
	}
	first, isKnown := smallNumber(c.scev.Offset(s.start))
	base := c.scev.Base(s.start).Value()
	if !isKnown || !s.isFixed || base == nil {
		return false
	}
	first += a.offset
	last := first + s.bytes*int64(c.maxTrips-1)
	isBounded := c.maxTrips < maxBytes || s.isStill()
	return isBounded && min(first, last) >= 0 && uint64(first|s.bytes)%a.align == 0 &&
		facts.For(f, &c.cx.Cache).At(c.preheader.Last()).IsDereferenceable(base, uint64(max(first, last)+a.size), a.align)
}
