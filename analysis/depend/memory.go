package depend

// How the addresses of a loop move, for a pass that runs several iterations together. What cannot be known
// beforehand becomes a question to ask just before the loop.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

// MaxBytes bounds steps and offsets. Larger ones are taken for unknown, so that many iterations span less than 2^31 bytes.
const MaxBytes = 1 << 20

// Memory is what is known of the memory that an innermost loop in loop form accesses.
type Memory struct {
	// Backedges is how often the loop goes round. Its user sets it, before any address is looked at.
	Backedges *scev.Expr
	// MayAssume allows Assumptions to be made.
	MayAssume   bool
	Assumptions []Assumption

	Accesses []*Access // in the order of the body
	// SafeStride is the most iterations that may run together, or 0 if there is no limit.
	SafeStride int
	// ForwardingStride is the part of that limit which only keeps loads from waiting for stores, or 0.
	ForwardingStride int
	Overlaps         []Overlap

	loop          *analysis.Loop
	scev          *scev.Evolution
	aliases       *alias.Analysis
	isKnownBefore func(*scev.Expr) bool
	streams       []*Stream
}

// NewMemory starts on a loop. isKnownBefore says which expressions its user can compute in the preheader.
func NewMemory(l *analysis.Loop, cache *analysis.Cache, isKnownBefore func(*scev.Expr) bool) *Memory {
	return &Memory{
		loop: l, scev: scev.Analysis.Of(l.Function(), cache), isKnownBefore: isKnownBefore,
		aliases: acrossIterations(l.Info(), cache),
	}
}

// Stream is an address that moves by the same step in every iteration, which may be 0. Accesses
// at fixed distances from each other share one.
type Stream struct {
	Start, Step *scev.Expr
	Bytes       int64 // the step, if IsFixed
	IsFixed     bool
	Members     []*Access
}

// IsDense reports whether each iteration accesses the bytes next to those of the one before.
func (a *Access) IsDense() bool { return a.Stream != nil && a.Stream.Reach() == a.Size }

// IsStill reports whether the address is the same in every iteration.
func (a *Access) IsStill() bool { return a.Stream != nil && a.Stream.IsFixed && a.Stream.Bytes == 0 }

// Reach is the length of a fixed step, whichever way it goes.
func (s *Stream) Reach() int64 { return max(s.Bytes, -s.Bytes) }

// IsAlwaysUsed reports whether every iteration makes an access through the stream. All of those are to one
// object, and so the stream cannot wrap round the end of memory.
func (s *Stream) IsAlwaysUsed() bool {
	return slices.ContainsFunc(s.Members, func(a *Access) bool { return !a.MaySkip })
}

// Collect finds the loads and stores among all instructions of the loop, which come in the order that they run in.
func (d *Memory) Collect(body []*ir.Instr) {
	declaresScopes := slices.ContainsFunc(body, declaresScope)
	for _, in := range body {
		if in.Op() != ir.Load && in.Op() != ir.Store {
			continue
		}
		a := newAccess(in, declaresScopes)
		a.MaySkip = !d.loop.Info().DomTree().Dominates(in.Block(), d.loop.Latch())
		d.Accesses = append(d.Accesses, a)
		d.guessStride(in)
	}
	for _, a := range d.Accesses {
		d.joinStream(a)
	}
}

// CollectAll is Collect for the loop as it stands.
func (d *Memory) CollectAll() {
	var body []*ir.Instr
	for _, b := range d.loop.ReversePostOrder() {
		body = slices.AppendSeq(body, b.Instrs())
	}
	d.Collect(body)
}

// SmallNumber reads a constant of at most MaxBytes.
func SmallNumber(e *scev.Expr) (int64, bool) {
	if n, ok := e.Int(); ok && n.Int64() >= -MaxBytes && n.Int64() <= MaxBytes {
		return n.Int64(), true
	}
	return 0, false
}

func (d *Memory) joinStream(a *Access) {
	start := d.Assumed(d.scev.Of(a.In.Address()))
	if start.Width() < 32 || start.Width() > 64 {
		return // its offsets do not suit the arithmetic that is done here in int64
	}
	step := d.scev.Const(a.In.Address().Type().IndexType(), 0)
	if !d.isKnownBefore(start) {
		e := d.Evenly(start)
		if e == nil {
			return
		}
		start, step = e.Start(), e.Step()
	}
	for _, s := range d.streams {
		if s.Step != step || s.Start.Type() != start.Type() {
			continue
		}
		if offset, ok := SmallNumber(d.scev.Sub(start, s.Start)); ok {
			a.Stream, a.Offset, s.Members = s, offset, append(s.Members, a)
			return
		}
	}
	a.Stream = &Stream{Start: start, Step: step, Members: []*Access{a}}
	a.Stream.Bytes, a.Stream.IsFixed = SmallNumber(step)
	d.streams = append(d.streams, a.Stream)
}

// MayMeet reports whether two accesses may touch one object, in any two iterations.
func (d *Memory) MayMeet(a, b *Access) bool { return d.MayTouch(a, b.anywhere()) }

// MayTouch reports whether an access may reach a location in any iteration.
func (d *Memory) MayTouch(a *Access, where alias.Location) bool { return mayTouch(d.aliases, a, where) }
