package lines

// A table is made from two compilations of one program: the IR itself, and the same with debug locations.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
)

// Table gives the line table of an IR text. located is the same program, compiled with -gline-tables-only too.
func Table(text, located string) (string, error) {
	m, err := parse.Module("", text, parse.Options{})
	if err != nil {
		return "", fmt.Errorf("the IR: %w", err)
	}
	guide, err := parse.Module("", located, parse.Options{})
	if err != nil {
		return "", fmt.Errorf("the IR with locations: %w", err)
	}
	functions := definitions(m)
	parts := []string{checksum(functions)}
	for _, f := range functions {
		twin, _ := guide.Global(f.Name()).(*ir.Function)
		parts = append(parts, rowOf(f, twin).String())
	}
	return strings.Join(parts, ";"), nil
}

// rowOf gives a function the lines of its twin, which may be nil.
func rowOf(f, twin *ir.Function) row {
	instrs := slices.Collect(f.Instrs())
	r := row{instrs: make([]int, len(instrs))}
	if twin == nil {
		return r
	}
	r.line = debugLine(twin.Metadata(ir.MDDbg))
	twins := slices.Collect(twin.Instrs())
	lines := linesOf(twins, r.line)

	// Should debug information change the code, only the ends that still agree get lines.
	agree := func(i, j int) bool { return instrs[i].Op() == twins[j].Op() && instrs[i].Name() == twins[j].Name() }
	start := 0
	for ; start < min(len(instrs), len(twins)) && agree(start, start); start++ {
		r.instrs[start] = lines[twins[start]]
	}
	for i, j := len(instrs)-1, len(twins)-1; min(i, j) >= start && agree(i, j); i, j = i-1, j-1 {
		r.instrs[i] = lines[twins[j]]
	}
	return r
}

// linesOf also places what clang gives no location. The store of a parameter is on the function's line,
// and a variable is where it is first used.
func linesOf(instrs []*ir.Instr, functionLine int) map[*ir.Instr]int {
	lines := map[*ir.Instr]int{}
	isPrologue := true
	for _, in := range instrs {
		isPrologue = isPrologue && in.Loc() == nil
		if lines[in] = debugLine(in.Loc()); isPrologue && in.Op() != ir.Alloca {
			lines[in] = functionLine
		}
		for _, operand := range in.Operands() {
			if variable, ok := operand.(*ir.Instr); ok && variable.Op() == ir.Alloca && lines[variable] == 0 {
				lines[variable] = lines[in]
			}
		}
	}
	return lines
}
