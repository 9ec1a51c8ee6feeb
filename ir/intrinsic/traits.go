// The algebra of intrinsics, which LLVM's tables do not state.

package intrinsic

type trait uint8

const (
	lanewise trait = 1 << iota
	oneType
	commutative

	// arithmetic is the usual case: numbers of one type give another, lane by lane.
	arithmetic = lanewise | oneType
)

var traits = [len(names)]trait{
	SMin: arithmetic | commutative, SMax: arithmetic | commutative,
	UMin: arithmetic | commutative, UMax: arithmetic | commutative,
	SAddSat: arithmetic | commutative, UAddSat: arithmetic | commutative,
	SSubSat: arithmetic, USubSat: arithmetic, SShlSat: arithmetic, UShlSat: arithmetic,
	Ctpop: arithmetic, BSwap: arithmetic, BitReverse: arithmetic, FShl: arithmetic, FShr: arithmetic,
	Abs: lanewise, Ctlz: lanewise, Cttz: lanewise, SCmp: lanewise, UCmp: lanewise,

	SAddWithOverflow: commutative, UAddWithOverflow: commutative,
	SMulWithOverflow: commutative, UMulWithOverflow: commutative,
	SMulFix: lanewise | commutative, SMulFixSat: lanewise | commutative,
	UMulFix: lanewise | commutative, UMulFixSat: lanewise | commutative,

	MinNum: arithmetic | commutative, MaxNum: arithmetic | commutative,
	Minimum: arithmetic | commutative, Maximum: arithmetic | commutative,
	MinimumNum: arithmetic | commutative, MaximumNum: arithmetic | commutative,
	FMA: arithmetic | commutative, FMulAdd: arithmetic | commutative,
	FAbs: arithmetic, CopySign: arithmetic, Canonicalize: arithmetic, Sqrt: arithmetic,
	Floor: arithmetic, Ceil: arithmetic, Trunc: arithmetic, Rint: arithmetic, NearbyInt: arithmetic,
	Round: arithmetic, RoundEven: arithmetic,
	Pow: arithmetic, Exp: arithmetic, Exp2: arithmetic, Exp10: arithmetic, Log: arithmetic, Log2: arithmetic, Log10: arithmetic,
	Sin: arithmetic, Cos: arithmetic, Tan: arithmetic, Asin: arithmetic, Acos: arithmetic, Atan: arithmetic,
	Sinh: arithmetic, Cosh: arithmetic, Tanh: arithmetic,
	IsFPClass: lanewise, FPToSISat: lanewise, FPToUISat: lanewise, Ldexp: lanewise, Powi: lanewise,
}

// IsLanewise reports whether the intrinsic is a function of numbers that never traps, and does to
// each lane of a vector what it does to a scalar.
func (id ID) IsLanewise() bool { return traits[id]&lanewise != 0 }

// IsLanewiseInOneType reports whether the intrinsic is lanewise and all its arguments have the type
// of its result, so that a call on scalars becomes one on vectors by changing that type alone.
func (id ID) IsLanewiseInOneType() bool { return traits[id]&arithmetic == arithmetic }

// IsCommutative reports whether the first two arguments can be swapped.
func (id ID) IsCommutative() bool { return traits[id]&commutative != 0 }
