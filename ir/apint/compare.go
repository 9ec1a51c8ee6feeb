// Signed and unsigned order.

package apint

import (
	"cmp"
	"strings"
)

// UCmp returns -1, 0 or 1 as unsigned x is less than, equal to or greater than y.
func (x Int) UCmp(y Int) int {
	if x.rest != y.rest && x.high() != y.high() {
		return cmp.Or(cmp.Compare(len(x.high()), len(y.high())), strings.Compare(x.high(), y.high()))
	}
	return cmp.Compare(x.low, y.low)
}

// SCmp returns -1, 0 or 1 as signed x is less than, equal to or greater than y.
func (x Int) SCmp(y Int) int {
	if x.Width() <= 64 {
		return cmp.Compare(x.Int64(), y.Int64())
	}
	if x.IsNegative() != y.IsNegative() {
		return y.UCmp(x)
	}
	return x.UCmp(y)
}

// ULT reports whether x < y, unsigned.
func (x Int) ULT(y Int) bool { return x.UCmp(y) < 0 }

// ULE reports whether x <= y, unsigned.
func (x Int) ULE(y Int) bool { return x.UCmp(y) <= 0 }

// UGT reports whether x > y, unsigned.
func (x Int) UGT(y Int) bool { return x.UCmp(y) > 0 }

// UGE reports whether x >= y, unsigned.
func (x Int) UGE(y Int) bool { return x.UCmp(y) >= 0 }

// SLT reports whether x < y, signed.
func (x Int) SLT(y Int) bool { return x.SCmp(y) < 0 }

// SLE reports whether x <= y, signed.
func (x Int) SLE(y Int) bool { return x.SCmp(y) <= 0 }

// SGT reports whether x > y, signed.
func (x Int) SGT(y Int) bool { return x.SCmp(y) > 0 }

// SGE reports whether x >= y, signed.
func (x Int) SGE(y Int) bool { return x.SCmp(y) >= 0 }

func pick(first bool, x, y Int) Int {
	if first {
		return x
	}
	return y
}

// UMin returns the smaller unsigned value.
func (x Int) UMin(y Int) Int { return pick(x.ULT(y), x, y) }

// UMax returns the larger unsigned value.
func (x Int) UMax(y Int) Int { return pick(x.UGT(y), x, y) }

// SMin returns the smaller signed value.
func (x Int) SMin(y Int) Int { return pick(x.SLT(y), x, y) }

// SMax returns the larger signed value.
func (x Int) SMax(y Int) Int { return pick(x.SGT(y), x, y) }

// Pred is an integer comparison.
type Pred uint8

// The comparisons, in LLVM's order.
const (
	EQ Pred = iota
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

// Inverse returns the comparison that holds exactly when p does not.
func (p Pred) Inverse() Pred { return [...]Pred{NE, EQ, ULE, ULT, UGE, UGT, SLE, SLT, SGE, SGT}[p] }

// IsSigned reports whether p reads its operands as signed.
func (p Pred) IsSigned() bool { return p >= SGT }

// Holds reports whether "x p y" is true.
func (p Pred) Holds(x, y Int) bool {
	order := x.UCmp(y)
	if p.IsSigned() {
		order = x.SCmp(y)
	}
	switch p {
	case EQ:
		return order == 0
	case NE:
		return order != 0
	case UGT, SGT:
		return order > 0
	case UGE, SGE:
		return order >= 0
	case ULT, SLT:
		return order < 0
	}
	return order <= 0
}
