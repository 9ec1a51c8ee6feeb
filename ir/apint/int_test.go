package apint

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// samples returns the edge values of a width and a few seeded random ones.
func samples(width int) []Int {
	random := rand.New(rand.NewPCG(1, uint64(width)))
	values := []Int{Zero(width), One(width), AllOnes(width), SignedMin(width), SignedMax(width)}
	for range 8 {
		bytes := make([]byte, width/8+1)
		for i := range bytes {
			bytes[i] = byte(random.Uint32())
		}
		values = append(values, FromBytes(width, bytes).AShr(random.IntN(width)))
	}
	return values
}

var testWidths = []int{1, 2, 7, 8, 32, 63, 64, 65, 72, 128, 200}

func TestArithmeticMatchesUnboundedIntegers(t *testing.T) {
	ops := []struct {
		name     string
		exact    func(z, x, y *big.Int) *big.Int
		signed   bool
		checked  func(x, y Int) (Int, bool)
		saturate func(x, y Int) Int
	}{
		{"uadd", (*big.Int).Add, false, Int.UAddOverflow, Int.UAddSat},
		{"sadd", (*big.Int).Add, true, Int.SAddOverflow, Int.SAddSat},
		{"usub", (*big.Int).Sub, false, Int.USubOverflow, Int.USubSat},
		{"ssub", (*big.Int).Sub, true, Int.SSubOverflow, Int.SSubSat},
		{"umul", (*big.Int).Mul, false, Int.UMulOverflow, Int.UMulSat},
		{"smul", (*big.Int).Mul, true, Int.SMulOverflow, Int.SMulSat},
	}
	for _, width := range testWidths {
		for _, op := range ops {
			read, least, most := Int.Big, Zero(width), AllOnes(width)
			if op.signed {
				read, least, most = Int.SignedBig, SignedMin(width), SignedMax(width)
			}
			for _, x := range samples(width) {
				for _, y := range samples(width) {
					exact := op.exact(new(big.Int), read(x), read(y))
					under, over := exact.Cmp(read(least)) < 0, exact.Cmp(read(most)) > 0
					want := FromBig(width, exact)
					if got, overflow := op.checked(x, y); got != want || overflow != (under || over) {
						t.Fatalf("%s i%d %v, %v = %v, %v", op.name, width, x, y, got, overflow)
					}
					if got := op.saturate(x, y); got != pick(under, least, pick(over, most, want)) {
						t.Fatalf("%s.sat i%d %v, %v = %v", op.name, width, x, y, got)
					}
				}
			}
		}
	}
}

func TestIdentities(t *testing.T) {
	for _, width := range testWidths {
		for _, x := range samples(width) {
			for _, y := range samples(width) {
				holds := func(name string, ok bool) {
					if !ok {
						t.Fatalf("%s fails for i%d %v, %v", name, width, x, y)
					}
				}
				holds("ucmp", x.UCmp(y) == x.Big().Cmp(y.Big()))
				holds("scmp", x.SCmp(y) == x.SignedBig().Cmp(y.SignedBig()))
				holds("logic", x.And(y).Add(x.Or(y)) == x.Add(y) && x.Or(y).AndNot(x.And(y)) == x.Xor(y))
				holds("concat", x.Concat(y) == y.SExt(2*width).Insert(x, width) && x.Concat(y).Extract(width, width) == x)
				holds("inverse", x.SetBit(0).Inverse().Mul(x.SetBit(0)).IsOne())
				if !y.IsZero() {
					holds("udiv", x.UDiv(y).Mul(y).Add(x.URem(y)) == x && x.URem(y).ULT(y))
					holds("sdiv", x.SDiv(y).Mul(y).Add(x.SRem(y)) == x && x.SRem(y).Abs() == x.Abs().URem(y.Abs()))
				}
			}
		}
	}
}

func inBinary(x Int) string {
	digits := x.Big().Text(2)
	return strings.Repeat("0", x.Width()-len(digits)) + digits
}

func TestBitsMatchBinaryText(t *testing.T) {
	for _, width := range testWidths {
		for _, x := range samples(width) {
			text, n := inBinary(x), width/3
			reversed := []byte(text)
			slices.Reverse(reversed)
			for name, ok := range map[string]bool{
				"shl":     inBinary(x.Shl(n)) == text[n:]+strings.Repeat("0", n),
				"lshr":    inBinary(x.LShr(n)) == strings.Repeat("0", n)+text[:width-n],
				"ashr":    inBinary(x.AShr(n)) == strings.Repeat(text[:1], n)+text[:width-n],
				"rotl":    inBinary(x.RotL(n)) == text[n:]+text[:n],
				"sext":    inBinary(x.SExt(width+40)) == strings.Repeat(text[:1], 40)+text,
				"reverse": inBinary(x.BitReverse()) == string(reversed),
				"bswap":   width%8 != 0 || inBinary(x.ByteSwap())[:8] == text[width-8:],
				"ctlz":    x.LeadingZeros() == width-len(strings.TrimLeft(text, "0")),
				"cttz":    x.TrailingZeros() == width-len(strings.TrimRight(text, "0")),
				"ctpop":   x.PopCount() == strings.Count(text, "1"),
				"string":  x.String() == x.SignedBig().String(),
			} {
				if !ok {
					t.Errorf("%s is wrong for i%d %v", name, width, x)
				}
			}
		}
	}
}

func TestNarrowIntegersDoNotAllocate(t *testing.T) {
	x, y := NewSigned(64, -12345), New(64, 77)
	allocations := testing.AllocsPerRun(10, func() {
		x = x.SMulSat(y).SDiv(y).RotL(3).Not().Trunc(32).SExt(64).Or(HighBits(64, 3))
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
