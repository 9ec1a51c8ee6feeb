package circuit_test

import (
	"context"
	"errors"
	"math/bits"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/apint"
)

func plenty(ctx context.Context) *circuit.Budget { return &circuit.Budget{Context: ctx, Slices: 1000} }

// Sharing makes each result depend on all that was built before it, so operations are tried in random company.
func TestSharedWordsKeepTheirValues(t *testing.T) {
	type term struct {
		word  circuit.Word
		value apint.Int
	}
	irtest.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 6).Draw(t, "width")
		number := func() apint.Int { return apint.New(width, rapid.Uint64Range(0, 1<<width-1).Draw(t, "number")) }
		err := circuit.Build(func(c *circuit.Circuit) {
			var terms []term
			given := circuit.True
			for range 2 {
				input, constant := term{c.UnknownWord(width), number()}, number()
				given = c.And(given, c.Equal(input.word, circuit.Constant(input.value)))
				terms = append(terms, input, term{circuit.Constant(constant), constant})
			}
			for range 60 {
				x, y := rapid.SampledFrom(terms).Draw(t, "x"), rapid.SampledFrom(terms).Draw(t, "y")
				results := []term{
					{c.Add(x.word, y.word), x.value.Add(y.value)}, {c.Sub(x.word, y.word), x.value.Sub(y.value)},
					{c.Mul(x.word, y.word), x.value.Mul(y.value)}, {x.word.Not(), x.value.Not()},
					{c.Shl(x.word, y.word), x.value.Shl(y.value.Limit(width))}, {c.BitAnd(x.word, y.word), x.value.And(y.value)},
				}
				quotient, remainder := c.Divide(x.word, y.word)
				signedQuotient, signedRemainder := c.DivideSigned(x.word, y.word)
				if y.value.IsZero() {
					results = append(results, term{remainder, x.value}, term{signedRemainder, x.value})
				} else {
					results = append(results, term{quotient, x.value.UDiv(y.value)}, term{remainder, x.value.URem(y.value)},
						term{signedQuotient, x.value.SDiv(y.value)}, term{signedRemainder, x.value.SRem(y.value)})
				}
				terms = append(terms, rapid.SampledFrom(results).Draw(t, "result"))
			}
			model, err := c.Solve(given, plenty(t.Context()))
			if model == nil {
				t.Fatalf("the inputs cannot be given: %v", err)
			}
			for i, each := range terms {
				if got := model.Value(each.word); !got.Eq(each.value) {
					t.Fatalf("term %d is %v, not %v", i, got, each.value)
				}
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}

// factors is true where two numbers, neither of them 1, have a product.
func factors(c *circuit.Circuit, product uint64) (goal circuit.Bit, x, y circuit.Word) {
	width := bits.Len64(product)
	x, y = c.UnknownWord(width), c.UnknownWord(width)
	one := circuit.Number(width, 1)
	return c.And(c.Equal(c.Mul(x.ZExt(2*width), y.ZExt(2*width)), circuit.Constant(apint.New(2*width, product))), c.Below(one, x), c.Below(one, y)), x, y
}

func TestSolving(t *testing.T) {
	_ = circuit.Build(func(c *circuit.Circuit) {
		goal, x, y := factors(c, 251*241)
		if model, err := c.Solve(goal, plenty(t.Context())); model == nil || model.Value(x).Uint64()*model.Value(y).Uint64() != 251*241 {
			t.Errorf("no factors: %v", err)
		}
		goal, _, _ = factors(c, 251)
		if model, err := c.Solve(goal, plenty(t.Context())); model != nil || err != nil {
			t.Errorf("a prime gives %v and %v", model, err)
		}
	})
}

func TestASearchIsBoundedAndCanBeCancelled(t *testing.T) {
	_ = circuit.Build(func(c *circuit.Circuit) {
		goal, _, _ := factors(c, 1<<61-1)
		yields := 0
		if _, err := c.Solve(goal, &circuit.Budget{Context: t.Context(), Slices: 3, Yield: func() { yields++ }}); err != circuit.ErrGaveUp || yields < 3 {
			t.Errorf("got %v after %d yields", err, yields)
		}
		ctx, cancel := context.WithCancel(t.Context())
		budget := plenty(ctx)
		budget.Yield = cancel
		if _, err := c.Solve(goal, budget); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAHugeCircuitIsRefused(t *testing.T) {
	if err := circuit.Build(func(c *circuit.Circuit) { c.Mul(c.UnknownWord(4096), c.UnknownWord(4096)) }); err != circuit.ErrTooLarge {
		t.Errorf("got %v", err)
	}
}
