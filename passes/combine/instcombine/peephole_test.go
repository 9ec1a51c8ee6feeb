package instcombine

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
)

func TestEveryPeepholeFiresInAFileTest(t *testing.T) {
	remarks := irtest.ReadAll(t, "testdata/*.out")
	for _, p := range allPeepholes() {
		if !strings.Contains(remarks, " by "+p.name+": "+p.sentence) {
			t.Errorf("%s fires in no file of testdata", p.name)
		}
	}
}
