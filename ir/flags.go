package ir

import "strings"

// Flags is a set of the keywords that qualify an instruction.
type Flags uint32

// The flags, in the order in which they are printed.
const (
	InBounds Flags = 1 << iota // implies NUSW
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NonNeg
	SameSign
	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	AllowContract
	ApproxFunc
	Weak
	Volatile
	InAlloca
	SwiftError
	Tail
	MustTail
	NoTail
	Cleanup
	HasUnwindDest // a catchswitch unwinds to a block, not to the caller

	// FastMath is every fast-math flag: the keyword "fast".
	FastMath = Reassoc | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | AllowContract | ApproxFunc
	// PoisonFlags are the promises that make the result poison when they are broken.
	PoisonFlags = InBounds | NUSW | NUW | NSW | Exact | Disjoint | NonNeg | SameSign | NoNaNs | NoInfs
	// OptionalFlags can always be dropped.
	OptionalFlags = PoisonFlags | FastMath
)

var flagNames = [...]string{
	"inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
	"weak", "volatile", "inalloca", "swifterror", "tail", "musttail", "notail", "cleanup",
}

// Has reports whether all the given flags are set.
func (f Flags) Has(flags Flags) bool { return f&flags == flags }

func (f Flags) normalized() Flags {
	if f.Has(InBounds) {
		return f | NUSW
	}
	return f
}

// FlagNamed returns the flags that a keyword sets, or 0.
func FlagNamed(keyword string) Flags {
	if keyword == "fast" {
		return FastMath
	}
	for i, name := range flagNames {
		if name == keyword {
			return Flags(1 << i).normalized()
		}
	}
	return 0
}

// Append writes each flag's keyword after a space.
func (f Flags) Append(text []byte) []byte {
	if f.Has(InBounds) {
		f &^= NUSW
	}
	if f.Has(FastMath) {
		text, f = append(text, " fast"...), f&^FastMath
	}
	for i := 0; i < len(flagNames) && f>>i != 0; i++ {
		if f>>i&1 != 0 {
			text = append(append(text, ' '), flagNames[i]...)
		}
	}
	return text
}

// String returns the keywords, with spaces between them.
func (f Flags) String() string { return strings.TrimPrefix(string(f.Append(nil)), " ") }
