package simplify

import (
	"regexp"
	"strings"
	"testing"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
)

// namedFold finds a name and its sentence, which stand side by side wherever a fold gives its result.
var namedFold = regexp.MustCompile(`"([a-z]+(?:-[a-z]+)+)", "[A-Z]`)

func TestEveryFoldFiresInAFileTest(t *testing.T) {
	remarks := irtest.ReadAll(t, "../../combine/testdata/instsimplify/*.out")
	folds := namedFold.FindAllStringSubmatch(irtest.ReadAll(t, "*.go"), -1)
	if len(folds) == 0 {
		t.Fatal("found no named fold")
	}
	for _, fold := range folds {
		if name := fold[1]; name != inUnreachableCode && !strings.Contains(remarks, "("+name+"): ") {
			t.Errorf("%s fires in no file of testdata/instsimplify", name)
		}
	}
}

// inUnreachableCode is the one fold that instsimplify never meets, since it skips such code.
const inUnreachableCode = "defined-by-itself"

func TestAValueThatIsDefinedByItselfIsPoison(t *testing.T) {
	f := irtest.Parse(t, "define i8 @f() {\nret i8 0\ndead:\n%x = add i8 %x, 0\nret i8 %x\n}").Function("f")
	if got := Explain(f.Entry().Next().First(), facts.Query{}); got.Name != inUnreachableCode || !ir.IsPoison(got.Value) {
		t.Errorf("got %v by %q", got.Value, got.Name)
	}
}
