// sin, cos and tan of large angles, for which package math keeps too few bits of the remainder.

package libc

import (
	"math"
	"math/big"
	"sync"
)

// angleBits is enough for the largest double and a full remainder.
const angleBits = 1280

// halfPi comes from Machin's formula: π/4 = 4 atan(1/5) - atan(1/239).
var halfPi = sync.OnceValue(func() *big.Float {
	sum := new(big.Int).Lsh(atanOfInverse(5), 2)
	pi := new(big.Float).SetInt(sum.Sub(sum, atanOfInverse(239)))
	return pi.SetMantExp(pi, 1-angleBits)
})

// atanOfInverse is atan(1/n) times 2^angleBits.
func atanOfInverse(n int64) *big.Int {
	sum, power := new(big.Int), new(big.Int).Lsh(big.NewInt(1), angleBits)
	power.Quo(power, big.NewInt(n))
	for k := int64(1); power.Sign() != 0; k += 2 {
		sum.Add(sum, new(big.Int).Quo(power, big.NewInt(k)))
		power.Quo(power, big.NewInt(-n*n))
	}
	return sum
}

func sinAndCos(x float64) (sin, cos float64) {
	if isLarge := math.Abs(x) > 1<<20 && !math.IsInf(x, 0); !isLarge {
		return math.Sincos(x)
	}
	quarters := new(big.Float).SetPrec(angleBits).Quo(big.NewFloat(x), halfPi())
	nearest, _ := new(big.Float).Add(quarters, big.NewFloat(math.Copysign(0.5, x))).Int(nil)
	quarters.Sub(quarters, new(big.Float).SetInt(nearest))
	rest, _ := quarters.Mul(quarters, halfPi()).Float64()
	sin, cos = math.Sincos(rest)
	for range nearest.Mod(nearest, big.NewInt(4)).Int64() {
		sin, cos = cos, -sin
	}
	return sin, cos
}

func sine(x float64) float64 {
	sin, _ := sinAndCos(x)
	return sin
}

func cosine(x float64) float64 {
	_, cos := sinAndCos(x)
	return cos
}

func tangent(x float64) float64 {
	sin, cos := sinAndCos(x)
	return sin / cos
}
