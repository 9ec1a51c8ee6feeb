package passes_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
)

// Random straight-line code does the same to neighbouring elements of buffers that may overlap, with stray
// accesses in between. The buffers must end up the same once the accesses are merged.
func TestMergedNeighboursKeepMemory(t *testing.T) {
	t.Parallel()
	const functions = 300
	random := rand.New(rand.NewPCG(5, 6))
	var text, calls strings.Builder
	text.WriteString(sweepHarness)
	for i := range functions {
		(&neighbours{text: &text, random: random}).write(fmt.Sprint("@f", i))
		fmt.Fprintf(&calls, "call void @reset()\ncall void @f%d(ptr getelementptr (i8, ptr @a, i32 %d))\ncall void @report()\n", i, random.IntN(8))
	}
	fmt.Fprintf(&text, "define i32 @main() {\n%sret i32 0\n}\n", &calls)
	source := "target triple = \"x86_64-unknown-linux-gnu\"\n" + text.String()

	m := irtest.Parse(t, source)
	remarks := runChecked(t, m, "aggressive-instcombine,slp-vectorizer", nil)
	for _, deed := range []string{"become the one load", "become one", "neighbouring stores become one vector", "terms of a reduction become"} {
		if strings.Count(remarks, deed) < 5 {
			t.Errorf("too few remarks say %q", deed)
		}
	}
	// Without its triple, the module runs on any machine.
	header := m.Header()
	header.Triple = ""
	m.SetHeader(header)
	run := func(text string) []string { return strings.Fields(irtest.Tool(t, text, "lli-22", "-O0")) }
	want, got := run(text.String()), run(print.Module(m))
	for i := range functions {
		if got[i] != want[i] {
			t.Fatalf("this leaves other bytes than it did:\n%s", print.Function(m.Function(fmt.Sprint("f", i))))
		}
	}
}

// neighbours writes one function.
type neighbours struct {
	text   *strings.Builder
	random *rand.Rand
	names  int
}

func (n *neighbours) pick(choices ...string) string { return choices[n.random.IntN(len(choices))] }

func (n *neighbours) value(format string, args ...any) string {
	n.names++
	fmt.Fprintf(n.text, "%%v%d = %s\n", n.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", n.names)
}

// buffer picks a place, and gives the addresses of the elements from there on.
func (n *neighbours) buffer(element string) func(int) string {
	base, start := n.pick("@a", "@b", "%p"), n.random.IntN(3)
	return func(i int) string { return n.value("getelementptr %s, ptr %s, i64 %d", element, base, start+i) }
}

func (n *neighbours) load(t, address string) string {
	return n.value("load %s, ptr %s, align 1", t, address)
}

func (n *neighbours) store(t, v, address string) {
	fmt.Fprintf(n.text, "store %s %s, ptr %s, align 1\n", t, v, address)
}

func (n *neighbours) write(name string) {
	fmt.Fprintf(n.text, "define void %s(ptr %%p) {\n", name)
	t, op := n.pick("i8", "i16", "i32"), n.pick("add", "sub", "xor", "mul")
	x, y, to, bytes := n.buffer(t), n.buffer(t), n.buffer(t), n.buffer("i8")
	whole, sum, kind := n.load("i64", n.buffer("i64")(0)), "1", n.random.IntN(4)
	for _, i := range n.random.Perm(2 + n.random.IntN(7)) {
		switch kind {
		case 0:
			n.store(t, n.value("%s %s %s, %s", op, t, n.load(t, x(i)), n.load(t, y(i))), to(i))
		case 1:
			sum = n.value("add %s %s, %s", t, sum, n.value("%s %s %s, %d", op, t, n.load(t, x(i)), i+1))
		case 2:
			whole = n.value("or i64 %s, %s", whole, n.value("shl i64 %s, %d", n.value("zext i8 %s to i64", n.load("i8", bytes(i))), 8*i))
		case 3:
			n.store("i8", n.value("trunc i64 %s to i8", n.value("lshr i64 %s, %d", whole, 8*i)), bytes(i))
		}
		if n.random.IntN(6) == 0 {
			n.store("i8", n.load("i8", n.buffer("i8")(i)), n.buffer("i8")(n.random.IntN(8)))
		}
	}
	n.store(t, sum, n.buffer(t)(100))
	n.store("i64", whole, n.buffer("i64")(60))
	n.text.WriteString("ret void\n}\n")
}
