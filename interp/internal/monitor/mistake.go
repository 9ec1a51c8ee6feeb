package monitor

// Mistake is a kind of fault that a C programmer knows by its own name. The public package has the words for each.
type Mistake uint8

// The mistakes.
const (
	NoMistake Mistake = iota
	Uninitialized
	WrittenUndef
	WrittenPoison
	SignedOverflow
	WideShift
	FloatTooLarge
	DivisionByZero
	NullPointer
	OutOfBounds
	UseAfterFree
	UseAfterScope
	DoubleFree
	ForeignFree
	WriteToConstant
	Overlap
	MissingArgument
	Unreachable
	EndlessRecursion
	EndlessLoop
)

// As names the mistake behind a stop.
func (s *Stop) As(mistake Mistake) *Stop {
	s.Mistake = mistake
	return s
}
