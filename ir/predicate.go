package ir

// Predicate is the question that an icmp or an fcmp asks.
type Predicate uint8

// The predicates. The four bits of one for floats say whether it holds when the left side is equal
// (1), greater (2), less (4) or unordered (8).
const (
	FFalse Predicate = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue

	EQ
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE

	// NumPredicates is one more than the last predicate.
	NumPredicates
)

var predicateNames = [NumPredicates]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

// String returns the keyword.
func (p Predicate) String() string { return predicateNames[p] }

// PredicateNamed finds the predicate that a keyword means after icmp or fcmp.
func PredicateNamed(op Opcode, keyword string) (Predicate, bool) {
	for p := range NumPredicates {
		if predicateNames[p] == keyword && p.Op() == op {
			return p, true
		}
	}
	return 0, false
}

// Op is the opcode that takes this predicate.
func (p Predicate) Op() Opcode {
	if p <= FTrue {
		return FCmp
	}
	return ICmp
}

// IsEquality reports whether p is eq or ne.
func (p Predicate) IsEquality() bool { return p == EQ || p == NE }

// IsSigned reports whether p orders integers as signed.
func (p Predicate) IsSigned() bool { return p >= SGT }

// IsUnsigned reports whether p orders integers as unsigned.
func (p Predicate) IsUnsigned() bool { return UGT <= p && p <= ULE }

// IsGreater reports whether p is one of the integer forms of > and >=.
func (p Predicate) IsGreater() bool { return p == UGT || p == UGE || p == SGT || p == SGE }

// IsLess reports whether p is one of the integer forms of < and <=.
func (p Predicate) IsLess() bool { return p == ULT || p == ULE || p == SLT || p == SLE }

// IsStrict reports whether p is one of the integer forms of < and >.
func (p Predicate) IsStrict() bool { return p == UGT || p == ULT || p == SGT || p == SLT }

// HoldsWhenEqual reports whether p is true of any value and itself, even of a NaN.
func (p Predicate) HoldsWhenEqual() bool {
	if p <= FTrue {
		return p&FUEQ == FUEQ
	}
	return p != NE && !p.IsStrict()
}

// Inverse is the predicate that holds exactly when p does not.
func (p Predicate) Inverse() Predicate {
	switch {
	case p <= FTrue:
		return p ^ FTrue
	case p.IsEquality():
		return EQ + NE - p
	case p.IsUnsigned():
		return UGT + ULE - p
	}
	return SGT + SLE - p
}

// Swapped is the predicate that asks the same with the operands exchanged.
func (p Predicate) Swapped() Predicate {
	switch {
	case p <= FTrue:
		return p&FUEQ | p&FOGT<<1 | p&FOLT>>1
	case p.IsGreater():
		return p + (ULT - UGT)
	case p.IsLess():
		return p - (ULT - UGT)
	}
	return p
}

// Signed is the signed form of an integer predicate.
func (p Predicate) Signed() Predicate {
	if p.IsUnsigned() {
		return p + (SGT - UGT)
	}
	return p
}

// Unsigned is the unsigned form of an integer predicate.
func (p Predicate) Unsigned() Predicate {
	if p.IsSigned() {
		return p - (SGT - UGT)
	}
	return p
}

// Strict turns an integer <= into < and >= into >.
func (p Predicate) Strict() Predicate {
	if p >= UGT && !p.IsStrict() {
		return p - 1
	}
	return p
}

// NonStrict turns an integer < into <= and > into >=.
func (p Predicate) NonStrict() Predicate {
	if p.IsStrict() {
		return p + 1
	}
	return p
}
