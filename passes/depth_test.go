package passes_test

import (
	"context"
	"runtime/debug"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
)

// A browser's worker has room for about 1,000 frames. With a stack as small, recursion that follows the
// input ends this test with a fatal error, whose trace names the function.
func TestNoPassRecursesAsDeepAsItsInput(t *testing.T) {
	const stackBytes, length = 64 << 10, 1500 // a frame takes 48 bytes or more
	defer debug.SetMaxStack(debug.SetMaxStack(stackBytes))
	for name, text := range map[string]string{
		"blocks":     irtest.BlockChain(length),
		"calls":      irtest.CallChain(length),
		"metadata":   irtest.MetadataChain(length),
		"switch":     irtest.Switch(length),
		"arithmetic": irtest.UseChain(length, "add i32 $, %n", "mul i32 $, 3", "xor i32 $, %x0"),
		"sum":        irtest.UseChain(length, "add i32 $, %n"),
		"bits":       irtest.UseChain(length/5, "or i32 $, %n", "call i32 @llvm.bswap.i32(i32 $)"),
		"selects":    irtest.UseChain(length, "select i1 %c, i32 $, i32 %n", "freeze i32 $"),
	} {
		t.Run(name, func(t *testing.T) { // on a new stack, since one that is large already is not checked
			m := irtest.Parse(t, text)
			for _, pass := range append(transformations(), "verify") {
				epoch := m.Epoch()
				if err := mustParse(t, pass).Run(context.Background(), m, nil); err != nil {
					t.Fatal(err)
				}
				if m.Epoch() != epoch {
					print.Module(m)
					m = irtest.Parse(t, text)
				}
			}
		})
	}
}

func mustParse(t irtest.T, text string) *pipeline.Pipeline {
	p, err := table.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}
