package passes_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
)

// overlappingLoops writes a program whose loops read and write three arrays near their counter. It calls each with
// arrays that are the same, that overlap, and that lie apart.
func overlappingLoops(random *rand.Rand, count int) string {
	element := func() string { return fmt.Sprintf("%c[i+%d]", "aabc"[random.IntN(4)], random.IntN(3)) }
	var functions, names strings.Builder
	for n := range count {
		fmt.Fprintf(&functions, "void f%d(unsigned *a, unsigned *b, unsigned *c, long n) {\n", n)
		if n%2 == 1 {
			functions.WriteString("#pragma clang loop distribute(enable)\n")
		}
		functions.WriteString([]string{"for (long i = 0; i < n; i++) {\n", "for (long i = n; i > 0; i--) {\n"}[random.IntN(2)])
		for range 1 + random.IntN(3) {
			if random.IntN(8) == 0 {
				functions.WriteString("if (i & 1) ")
			}
			fmt.Fprintf(&functions, "%s = %s * 3 + i;\n", element(), element())
		}
		functions.WriteString("}}\n")
		fmt.Fprintf(&names, "f%d, ", n)
	}
	return functions.String() + `
int printf(const char *, ...);
void (*volatile all[])(unsigned *, unsigned *, unsigned *, long) = {` + names.String() + `0};
unsigned memory[100], offsets[] = {0, 1, 2, 21, 22, 23, 44, 70};
int main(void) {
  for (int n = 0; all[n]; n++) {
    unsigned hash = 0;
    for (int k = 0; k < 128; k++) {
      for (int i = 0; i < 100; i++) memory[i] = i * 7;
      all[n](memory + k / 64 * 21, memory + offsets[k % 8], memory + offsets[k / 8 % 8], 20);
      for (int i = 0; i < 100; i++) hash = hash * 31 + memory[i];
    }
    printf("%u\n", hash);
  }
}`
}

func TestLoopsKeepTheirDependences(t *testing.T) {
	t.Parallel()
	source := irtest.Compile(t, overlappingLoops(rand.New(rand.NewPCG(1, 0)), 120), "c", "O2")
	m := irtest.Parse(t, source)
	remarks := runChecked(t, m, "default<O2>", nil)
	for _, change := range []string{"goes round in a phi", "is split into"} {
		if !strings.Contains(remarks, change) {
			t.Errorf("no loop got the remark %q", change)
		}
	}
	if got, want := irtest.Tool(t, print.Module(m), "lli-22", "-O0"), irtest.Tool(t, source, "lli-22", "-O0"); got != want {
		t.Errorf("it prints\n%s\nand not\n%s", got, want)
	}
}
