package parse_test

import (
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
)

type sample struct{ name, text string }

func samples(t testing.TB, path string) (all []sample) {
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(file), "\n== ")[1:] {
		name, text, _ := strings.Cut(section, "\n")
		all = append(all, sample{name, text})
	}
	return all
}

// opt gives what opt-22 prints, errors included, and whether it succeeds.
func opt(t *testing.T, text string, flags ...string) (string, bool) {
	command := exec.Command("opt-22", append(flags, "-S")...)
	command.Stdin = strings.NewReader(text)
	out, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatalf("this test needs LLVM 22: %v", err)
	}
	return string(out), err == nil
}

func mustParse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := parse.Module("<stdin>", text, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestReadsAsOptDoes(t *testing.T) {
	for _, s := range samples(t, "testdata/accepted.txt") {
		t.Run(s.name, func(t *testing.T) {
			want, _ := opt(t, s.text)
			if got := print.Module(mustParse(t, s.text)); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestWindowsText(t *testing.T) {
	const text = "; a comment\ndefine void @f() {\nentry:\n  ret void\n}\n"
	windows := "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
	if got, want := print.Module(mustParse(t, windows)), print.Module(mustParse(t, text)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSummariesAreSkipped(t *testing.T) {
	m := mustParse(t, "^0 = module: (path: \"a\", hash: (0, 0, 0, 0, 0))\n^1 = flags: 8\n@g = global i8 0")
	if m.Global("g") == nil {
		t.Error("the global after the summary is missing")
	}
}

func TestOptionsReplaceTheTarget(t *testing.T) {
	const text = "target triple = \"x86_64-pc-linux-gnu\"\ndefine void @f() {\n%a = alloca ptr\nret void\n}"
	for flag, opts := range map[string]parse.Options{
		"-mtriple=wasm32-unknown-unknown": {Triple: "wasm32-unknown-unknown"},
		"-mtriple=aarch64-linux-gnu":      {Triple: "aarch64-linux-gnu"},
		"-mtriple=x86_64--":               {Triple: "x86_64--"},
		"-mtriple=i686-pc-win32":          {Triple: "i686-pc-win32"},
		"-mtriple=x86_64-w64-mingw32":     {Triple: "x86_64-w64-mingw32"},
		"-mtriple=arm-none-eabi":          {Triple: "arm-none-eabi"},
		"-mtriple=riscv64":                {Triple: "riscv64"},
		"-mtriple=riscv32-elf":            {Triple: "riscv32-elf"},
		"-data-layout=p:16:16":            {DataLayout: "p:16:16"},
	} {
		m, err := parse.Module("<stdin>", text, opts)
		if err != nil {
			t.Fatal(err)
		}
		if want, _ := opt(t, text, flag); print.Module(m) != want {
			t.Errorf("%s: got\n%s\nwant\n%s", flag, print.Module(m), want)
		}
	}
}

// Uses are listed newest first, but those before a definition arrive in reverse.
func TestUseOrderAroundADefinition(t *testing.T) {
	m := mustParse(t, `
		define void @early() {
		  %a = call i8 @g()
		  %b = call i8 @g()
		  ret void
		}
		declare i8 @g()
		define void @late() {
		  %a = add i8 %x, 1
		  %b = add i8 %x, 2
		  %x = call i8 @g()
		  %c = add i8 %x, 3
		  ret void
		}`)
	for v, want := range map[ir.Value][]string{m.Global("g"): {"x", "a", "b"}, m.Function("late").Local("x"): {"c", "a", "b"}} {
		var got []string
		for user := range v.Users() {
			got = append(got, user.Name())
		}
		if !slices.Equal(got, want) {
			t.Errorf("the users of %s are %v, want %v", v.Name(), got, want)
		}
	}
}

func TestPositions(t *testing.T) {
	const text = "@g = global i8 0\ndefine i8 @f() {\nentry:\n  %v = load i8, ptr @g\n  ret i8 %v\n}"
	m := mustParse(t, text)
	entry := m.Function("f").Entry()
	for start, got := range map[string]int{
		"@g =": m.Global("g").Pos(), "@f": m.Global("f").Pos(), "entry:": entry.Pos(), "%v =": entry.First().Pos(), "ret": entry.Last().Pos(),
	} {
		if want := strings.Index(text, start); got != want {
			t.Errorf("%s is at %d, want %d", start, got, want)
		}
	}
}

func TestLongChainOfMetadata(t *testing.T) {
	const length = 50_000
	var text strings.Builder
	for i := range length {
		text.WriteString("!" + strconv.Itoa(i) + " = !{!" + strconv.Itoa(i+1) + "}\n")
	}
	text.WriteString("!" + strconv.Itoa(length) + " = !{}\n!head = !{!0}")
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	links := 0
	for n := mustParse(t, text.String()).Named("head")[0]; n.NumOperands() > 0 && !n.IsDistinct(); n = n.NodeAt(0) {
		links++
	}
	if links != length {
		t.Errorf("the chain has %d interned links, want %d", links, length)
	}
}

func BenchmarkModule(b *testing.B) {
	const function = `define i32 @fN(ptr noundef %p, i32 noundef %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %0 = load i32, ptr %at, align 4, !note !0
  %1 = call i32 @f0(ptr noundef nonnull %at, i32 noundef %0) #0
  %next = add nsw i32 %i, %1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}
`
	var text strings.Builder
	for i := range 2000 {
		text.WriteString(strings.Replace(function, "N", strconv.Itoa(i), 1))
	}
	text.WriteString("attributes #0 = { nounwind }\n!0 = !{}\n")
	b.SetBytes(int64(text.Len()))
	b.ReportAllocs()
	for b.Loop() {
		mustParse(b, text.String())
	}
}
