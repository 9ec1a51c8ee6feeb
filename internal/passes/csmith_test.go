package passes_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
)

func TestRandomPassOrdersKeepWhatProgramsPrint(t *testing.T) {
	steps := transformations()
	for _, seed := range []int{1, 2, 3, 4, 5, 6} { // programs that end at once
		t.Run("csmith"+strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			source := irtest.Csmith(t, seed)
			want := irtest.Tool(t, source, "lli-22", "-O0")
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			for range 3 {
				order := []string{"function(sroa)"}
				for range 16 {
					order = append(order, steps[random.IntN(len(steps))])
				}
				m, pipeline := irtest.Parse(t, source), strings.Join(order, ",")
				runChecked(t, m, pipeline, nil)
				if got := irtest.Tool(t, print.Module(m), "lli-22", "-O0"); got != want {
					t.Errorf("after %s it prints %q, not %q", pipeline, got, want)
				}
			}
		})
	}
}
