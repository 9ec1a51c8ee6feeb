package lines

// The line of a value in live IR, from a line mark or from debug information.

import (
	"fmt"
	"path"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

// Locator finds the source lines of one module's values.
type Locator struct {
	functions map[string]int // by name, which outlasts a pass that makes the function anew
}

// Attach marks each instruction of a module with its line in a table. A module with debug information is left as
// it is, since its own locations serve. The locator is nil if there are no lines, as when the table is bad.
func Attach(m *ir.Module, table string) (*Locator, error) {
	functions := definitions(m)
	if slices.ContainsFunc(functions, hasDebugInfo) {
		return &Locator{}, nil
	}
	if table == "" {
		return nil, nil
	}
	rows, err := rowsToAttach(table, functions)
	if err != nil {
		return nil, err
	}
	locator := &Locator{functions: map[string]int{}}
	marks := map[int]*ir.MDNode{0: nil}
	for i, f := range functions {
		locator.functions[f.Name()] = rows[i].line
		for j, in := range slices.Collect(f.Instrs()) {
			line := rows[i].instrs[j]
			if _, exists := marks[line]; !exists {
				marks[line] = m.NewLineMark(line)
			}
			if in.Loc() == nil {
				in.SetLoc(marks[line])
			}
		}
	}
	return locator, nil
}

// CanAttach reports whether [Attach] would give a locator, and its error, but changes nothing.
func CanAttach(m *ir.Module, table string) (bool, error) {
	functions := definitions(m)
	if hasOwn := slices.ContainsFunc(functions, hasDebugInfo); hasOwn || table == "" {
		return hasOwn, nil
	}
	_, err := rowsToAttach(table, functions)
	return err == nil, err
}

func rowsToAttach(table string, functions []*ir.Function) ([]row, error) {
	rows, err := readTable(table, functions)
	if err != nil {
		return nil, fmt.Errorf("the lines of the source are not linked to the IR: %w", err)
	}
	return rows, nil
}

func hasDebugInfo(f *ir.Function) bool { return f.Metadata(ir.MDDbg) != nil }

// Line is the line that a function, an argument or an instruction itself names, or 0.
func (l *Locator) Line(v ir.Value) int {
	switch v := v.(type) {
	case *ir.Arg:
		return l.Line(v.Function())
	case *ir.Function:
		return max(l.functions[v.Name()], debugLine(v.Metadata(ir.MDDbg)))
	case *ir.Instr:
		if records := ir.RecordsOf(v); v.Op() == ir.Alloca && len(records) > 0 {
			return debugLine(records[0].Spec().Loc) // where its variable is declared
		}
		return max(v.Loc().MarkedLine(), debugLine(v.DebugLoc()))
	}
	return 0
}

// mostFrames ends a chain of inlined calls that broken input has made a circle.
const mostFrames = 1000

// debugLine is the line of a location or a subprogram in the file that was compiled. Code of a header is on the
// line that it was inlined at, or on none.
func debugLine(node *ir.MDNode) int {
	for frames := 0; node != nil && frames < mostFrames; frames++ {
		scope := node
		if node.Class() == "DILocation" {
			scope = debuginfo.Node(node, "scope")
		}
		unit := debuginfo.Node(debuginfo.Subprogram(scope), "unit")
		if fileOf(scope) == fileOf(unit) {
			return int(min(debuginfo.Int(node, "line"), 1<<31-1))
		}
		node = debuginfo.Node(node, "inlinedAt")
	}
	return 0
}

// fileOf gives one spelling of a scope's file. clang has others for the same file in its compile unit.
func fileOf(scope *ir.MDNode) string {
	file := debuginfo.Node(scope, "file")
	name := debuginfo.Text(file, "filename")
	if name == "-" {
		name = "<stdin>"
	}
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join("/", debuginfo.Text(file, "directory"), name)
}
