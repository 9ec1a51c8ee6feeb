package lines

import (
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
)

// The example of docs/links.md. Links hold such tables for good.
const (
	twice = `define i32 @twice(i32 %x) {
  %x.addr = alloca i32
  store i32 %x, ptr %x.addr
  %a = load i32, ptr %x.addr
  %sum = add i32 %a, %a
  ret i32 %sum
}
`
	twiceTable = "4bdd3377;1:1x2,2x3"
)

func mustParse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := parse.Module("", text, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func linesIn(l *Locator, f *ir.Function) []int {
	all := []int{l.Line(f)}
	for in := range f.Instrs() {
		all = append(all, l.Line(in))
	}
	return all
}

func TestAStoredTableMarksItsModuleUnseen(t *testing.T) {
	m := mustParse(t, twice)
	before, epoch := print.Module(m), m.Epoch()
	locator, err := Attach(m, twiceTable)
	if err != nil {
		t.Fatal(err)
	}
	if got := linesIn(locator, m.Functions()[0]); !slices.Equal(got, []int{1, 1, 1, 2, 2, 2}) {
		t.Errorf("the lines are %v", got)
	}
	if print.Module(m) != before || m.Epoch() != epoch {
		t.Errorf("the marks changed the module:\n%s", print.Module(m))
	}
}

func TestABadTableLinksNothing(t *testing.T) {
	sum, _, _ := strings.Cut(twiceTable, ";")
	tables := []string{" ", ";", "<b>", sum, "00000000;1:1x2,2x3", twiceTable + ";1:1", twiceTable + ",2"}
	for _, row := range []string{"", "1", "1:", "1:1x4", "1:1x6", "-1:1x5", "1:-1x5", "1:1x-5", "1:1x", "1:1x2147483647", "1:99999999999x5"} {
		tables = append(tables, sum+";"+row)
	}
	for _, table := range tables {
		m := mustParse(t, twice)
		if locator, err := Attach(m, table); locator != nil || err == nil || m.Functions()[0].Entry().First().Loc() != nil {
			t.Errorf("%q was taken", table)
		}
	}
	for _, edited := range []string{strings.Replace(twice, "= add", "= mul", 1), strings.Replace(twice, "@twice", "@f", 1), ""} {
		if _, err := Attach(mustParse(t, edited), twiceTable); err == nil || !strings.Contains(err.Error(), "other IR") {
			t.Errorf("the fault is %v for:\n%s", err, edited)
		}
	}
}

const withHeader = `# 1 "header.h" 1
static inline int apart(int x) { return x + 1; }
# 2 "<stdin>" 2
int f(int x) {
  int y = apart(x);
  return y - 2;
}
`

func TestATableHoldsOnlyLinesOfTheUsersFile(t *testing.T) {
	text := irtest.Compile(t, withHeader, "c", "O0")
	table, err := Table(text, irtest.Compile(t, withHeader, "c", "O0", "-gline-tables-only"))
	if err != nil {
		t.Fatal(err)
	}
	// In f: the variables x and y, the store of x, three instructions of line 3, and three of line 4.
	if _, rows, _ := strings.Cut(table, ";"); rows != "2:2,3,2,3x3,4x3;0:0x5" {
		t.Errorf("the table is %s for:\n%s", table, text)
	}
}

func TestCodeThatDiffersFromItsTwinGetsNoLine(t *testing.T) {
	const source = "int f(int x) {\n  x++;\n  return x;\n}\n"
	compile := func(source string, flags ...string) string {
		return irtest.Compile(t, source, "c", "O0", append(flags, "-fno-discard-value-names")...)
	}
	table, err := Table(compile(strings.Replace(source, "x++", "x *= x", 1)), compile(source, "-gline-tables-only"))
	if _, rows, _ := strings.Cut(table, ";"); err != nil || rows != "1:1x2,2,0x2,2,3x2" {
		t.Errorf("the table is %s, and the error %v", table, err)
	}
}
