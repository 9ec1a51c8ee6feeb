package ir

// ModRef says whether memory may be read (referenced), written (modified), or both.
type ModRef uint8

// The four answers.
const (
	NoModRef ModRef = iota
	Ref
	Mod
	ModAndRef
)

// MayRead reports whether the memory may be read.
func (m ModRef) MayRead() bool { return m&Ref != 0 }

// MayWrite reports whether the memory may be written.
func (m ModRef) MayWrite() bool { return m&Mod != 0 }

// String is the word that the memory attribute uses.
func (m ModRef) String() string { return [...]string{"none", "read", "write", "readwrite"}[m] }

// MemoryKind is one of the parts that the memory attribute divides memory into.
type MemoryKind uint8

// The parts of memory.
const (
	ArgMemory MemoryKind = iota
	InaccessibleMemory
	ErrnoMemory
	OtherMemory
	TargetMemory0
	TargetMemory1

	// NumMemoryKinds is one more than the last kind.
	NumMemoryKinds
)

// String is the word that the memory attribute uses; OtherMemory has none.
func (k MemoryKind) String() string {
	return [NumMemoryKinds]string{"argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"}[k]
}

// MemoryEffects is a ModRef for each MemoryKind: the content of a memory attribute. Intersect two
// with &, and unite them with |.
type MemoryEffects uint16

// The effects that treat all memory alike.
const (
	NoMemory     MemoryEffects = 0
	AnyMemory    MemoryEffects = 1<<(2*NumMemoryKinds) - 1
	ReadsMemory                = AnyMemory / 3
	WritesMemory               = ReadsMemory << 1
)

// On is the effect on one part of memory.
func (e MemoryEffects) On(kind MemoryKind) ModRef { return ModRef(e>>(2*kind)) & ModAndRef }

// With returns the effects with that on one part of memory replaced.
func (e MemoryEffects) With(kind MemoryKind, m ModRef) MemoryEffects {
	return e&^(3<<(2*kind)) | MemoryEffects(m)<<(2*kind)
}

// Any is the effect on memory as a whole.
func (e MemoryEffects) Any() ModRef {
	return ModRef(boolByte(e&ReadsMemory != 0))*Ref | ModRef(boolByte(e&WritesMemory != 0))*Mod
}

// OnlyTouches reports whether all other parts of memory are left alone.
func (e MemoryEffects) OnlyTouches(kinds ...MemoryKind) bool {
	for _, kind := range kinds {
		e = e.With(kind, NoModRef)
	}
	return e == NoMemory
}

// Memory is what a function's attributes allow it to do to memory.
func (s *AttrSet) Memory() MemoryEffects {
	if !s.Has(AttrMemory) {
		return AnyMemory
	}
	return MemoryEffects(s.Int(AttrMemory))
}

// Capture is a set of the things about a pointer that may be kept or leaked.
type Capture uint8

// The components of a capture. Each of the two wider ones includes the one before it.
const (
	CapturesNothing        Capture = 0
	CapturesIsNull         Capture = 1
	CapturesAddress        Capture = 3
	CapturesReadProvenance Capture = 4
	CapturesProvenance     Capture = 12
	CapturesAll                    = CapturesAddress | CapturesProvenance
)

// CaptureInfo is the content of a captures attribute.
type CaptureInfo struct {
	Result Capture // through the returned value
	Other  Capture // in any other way
}

// Attr returns the captures attribute that says this.
func (c CaptureInfo) Attr() Attr {
	return Attr{Kind: AttrCaptures, Int: uint64(c.Other)<<4 | uint64(c.Result)}
}

// Captures is what a parameter's attributes allow to be captured.
func (s *AttrSet) Captures() CaptureInfo {
	if !s.Has(AttrCaptures) {
		return CaptureInfo{CapturesAll, CapturesAll}
	}
	n := s.Int(AttrCaptures)
	return CaptureInfo{Result: Capture(n & 15), Other: Capture(n >> 4)}
}
