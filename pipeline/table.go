// Package pipeline turns the strings of `opt -passes=` into trees of steps, and runs them.
//
// A [Table] lists the passes. [Table.Parse] reads a string against it, and [Pipeline.Run] drives the
// four pass managers over a module, telling [Hooks] about every step.
package pipeline

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline/internal/llvm"
	"github.com/optplay/optplay/rules"
)

// Level is the kind of unit that a pass is given. Outer levels are smaller.
type Level int

// The levels, outermost first.
const (
	ModuleLevel   Level = iota + 1
	SCCLevel            // a set of functions that call each other
	FunctionLevel       // a function with a body
	LoopLevel           // a natural loop
)

var levelNames = [...]string{"", "module", "cgscc", "function", "loop"}

// String gives the name of the level's manager in a pipeline string.
func (l Level) String() string { return levelNames[l] }

// levelNamed gives -1 for a level that we have no manager for.
func levelNamed(name string) Level { return Level(slices.Index(levelNames[:], name)) }

// Row describes one pass. A row for a pass that LLVM has can leave out Params, Class, Required and
// Outermost: [Table.With] takes them from what is known of LLVM's.
type Row struct {
	Name    string
	Level   Level
	Summary string // one sentence on what the pass does
	Weaker  string // sentences on where it does less than LLVM's pass, or otherwise differs

	// New makes the pass, which must be of the row's level and keep nothing from one call to the next. To stop
	// the run, a pass panics with an error. New is nil for a pass that LLVM has and the table lacks.
	New func(Args) passes.Pass

	Params    []Param
	Ignores   []string // names of parameters that are accepted but have no effect
	Class     string   // the name in opt's logs and dumps, such as PromotePass
	Required  bool     // runs even on optnone functions and past a bisection limit
	Outermost bool     // a loop pass that is given only outermost loops

	WeighsCosts bool // its choices depend on what the target's instructions cost
	Narrates    bool // it tells its steps to the Narrator of its context, so the page offers to walk through them
	IsOurs      bool // opt has no such pass, so a command that runs it names optplay

	reports        bool // it prints or saves something, though it is not required
	onlyTransforms bool // see findRepeats

	preset   bool
	oneParam bool // takes one parameter, not a list
}

// onlyOurs is the Row.Weaker of a row that IsOurs.
const onlyOurs = "LLVM has no such pass."

// OnModule is the Row.New of a module pass that reads no parameters.
func OnModule(pass passes.ModulePass) func(Args) passes.Pass { return always(pass) }

// OnSCC is the Row.New of an SCC pass that reads no parameters.
func OnSCC(pass passes.SCCPass) func(Args) passes.Pass { return always(pass) }

// OnFunction is the Row.New of a function pass that reads no parameters.
func OnFunction(pass passes.FunctionPass) func(Args) passes.Pass { return always(pass) }

// OnLoop is the Row.New of a loop pass that reads no parameters.
func OnLoop(pass passes.LoopPass) func(Args) passes.Pass { return always(pass) }

func always(pass passes.Pass) func(Args) passes.Pass {
	return func(Args) passes.Pass { return pass }
}

// IsPreset reports whether the row stands for a list of passes, as default<O2> does.
func (r *Row) IsPreset() bool { return r.preset }

// Implemented reports whether naming the row runs something, instead of being skipped.
func (r *Row) Implemented() bool { return r.New != nil || r.preset }

// namesAnalysis is true of require<...> and invalidate<...>, which get no manager put around them.
func (r *Row) namesAnalysis() bool {
	return strings.HasPrefix(r.Name, "require<") || strings.HasPrefix(r.Name, "invalidate<")
}

// Table is the list of passes that pipelines may name. It never changes: its methods return new tables.
type Table struct {
	byName map[string][]*Row // each outermost level first
	flags  Flags
}

// Builtin gives the passes of optplay, and knows the rest of LLVM 22's by name.
func Builtin() Table {
	t := llvmTable().With(slices.Concat(
		at(ModuleLevel, moduleRows()),
		at(SCCLevel, sccRows()),
		at(FunctionLevel, functionRows()),
		at(LoopLevel, loopRows()),
		analysisRows(),
		triggerRows(),
		dataflowRows(),
		[]Row{rulesRow(new(rules.Table))},
	)...)
	for _, row := range functionRows() {
		row := t.Lookup(row.Name, FunctionLevel)
		row.onlyTransforms = !row.Required && !row.reports
	}
	return t
}

func at(level Level, rows []Row) []Row {
	for i := range rows {
		rows[i].Level = level
	}
	return rows
}

func llvmTable() Table {
	t := Table{byName: make(map[string][]*Row, 600)}
	for fact := range llvm.Facts() {
		row := Row{Name: fact.Name, Level: levelNamed(fact.Level), Class: fact.Class}
		switch {
		case row.Level < 0:
			// The code generator's passes are refused, not skipped.
		case fact.Is(llvm.Analysis):
			t.put(Row{Name: "require<" + row.Name + ">", Level: row.Level, Required: true})
			t.put(Row{Name: "invalidate<" + row.Name + ">", Level: row.Level})
		default:
			row.Params = paramsOf(fact)
			row.Required, row.Outermost = fact.Is(llvm.Required), fact.Is(llvm.Nest)
			row.preset, row.oneParam = fact.Is(llvm.Preset), fact.Is(llvm.OneParam)
			row.Summary = presetSummary(row.Name)
			t.put(row)
		}
	}
	return t
}

// With gives a table that also has these rows. Each replaces the row of its name and level, if there is one.
func (t Table) With(rows ...Row) Table {
	extended := t
	extended.byName = make(map[string][]*Row, len(t.byName)+len(rows))
	maps.Copy(extended.byName, t.byName)
	for _, row := range rows {
		row.onlyTransforms = false // it may be a copy of a built-in row, with another pass
		if known := t.Lookup(row.Name, row.Level); known != nil {
			if row.Params == nil {
				row.Params, row.oneParam = known.Params, known.oneParam
			}
			row.Class = cmp.Or(row.Class, known.Class)
			row.Required = row.Required || known.Required
			row.Outermost = row.Outermost || known.Outermost
		}
		extended.put(row)
	}
	return extended
}

// put leaves the old slice as it was, since other tables share it.
func (t Table) put(row Row) {
	rows := slices.DeleteFunc(slices.Clone(t.byName[row.Name]), func(r *Row) bool { return r.Level == row.Level })
	rows = append(rows, &row)
	slices.SortFunc(rows, compareRows)
	t.byName[row.Name] = rows
}

func compareRows(a, b *Row) int {
	return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.Name, b.Name))
}

// Lookup gives the row of a name and level, or nil. Rows are shared, and must not be changed.
func (t Table) Lookup(name string, level Level) *Row {
	for _, row := range t.byName[name] {
		if row.Level == level {
			return row
		}
	}
	return nil
}

// HasPass reports whether a word, with any parameters, names a row.
func (t Table) HasPass(word string) bool {
	name, _ := t.split(word)
	return t.byName[name] != nil
}

// Rows yields every row, by level and then by name.
func (t Table) Rows() iter.Seq[*Row] {
	rows := slices.Concat(slices.Collect(maps.Values(t.byName))...)
	slices.SortFunc(rows, compareRows)
	return slices.Values(rows)
}

// split separates "gvn<pre>" or "print<da><normalized-results>" into a name and its parameters.
// A name that the table has whole, such as "print<loops>", has none.
func (t Table) split(text string) (name, params string) {
	if t.byName[text] != nil || !strings.HasSuffix(text, ">") {
		return text, ""
	}
	if i := strings.Index(text, "><"); i >= 0 && t.byName[text[:i+1]] != nil {
		return text[:i+1], text[i+2 : len(text)-1]
	}
	name, params, _ = strings.Cut(text[:len(text)-1], "<")
	if name == text[:len(text)-1] || isFamily(name) {
		return text, ""
	}
	return name, params
}

// isFamily is true of the words whose <...> is part of a name.
func isFamily(word string) bool {
	return word == "print" || word == "verify" || word == "require" || word == "invalidate"
}
