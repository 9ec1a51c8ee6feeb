// Package lines links instructions to the lines of the C or C++ that they were compiled from.
//
// A line table, as docs/links.md gives its form, holds the line of each function and instruction of one module.
// [Table] writes one, and [Attach] puts it on the module, after which passes carry the lines along.
package lines

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
)

// row is a function's part of a table. A line of 0 is none.
type row struct {
	line   int
	instrs []int
}

var (
	errUnreadable = errors.New("their table cannot be read")
	errUnfit      = errors.New("their table was made for other IR")
)

func definitions(m *ir.Module) []*ir.Function {
	return slices.DeleteFunc(slices.Clone(m.Functions()), (*ir.Function).IsDeclaration)
}

// checksum tells whether a table fits a module. It leaves out what can be edited without moving a line.
func checksum(functions []*ir.Function) string {
	sum := crc32.NewIEEE()
	for _, f := range functions {
		io.WriteString(sum, f.Name())
		for in := range f.Instrs() {
			io.WriteString(sum, " "+in.Op().String())
		}
		io.WriteString(sum, "\n")
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

func (r row) String() string {
	var runs []string
	for rest := r.instrs; len(rest) > 0; {
		length := 1
		for length < len(rest) && rest[length] == rest[0] {
			length++
		}
		run := strconv.Itoa(rest[0])
		if length > 1 {
			run += "x" + strconv.Itoa(length)
		}
		runs, rest = append(runs, run), rest[length:]
	}
	return strconv.Itoa(r.line) + ":" + strings.Join(runs, ",")
}

// readTable gives a row for each function, with a line for each of its instructions.
func readTable(table string, functions []*ir.Function) ([]row, error) {
	parts := strings.SplitN(strings.TrimSpace(table), ";", len(functions)+2)
	sum, parts := parts[0], parts[1:]
	if _, err := strconv.ParseUint(sum, 16, 32); err != nil {
		return nil, errUnreadable
	}
	if sum != checksum(functions) {
		return nil, errUnfit
	}
	if len(parts) != len(functions) {
		return nil, errUnreadable
	}
	rows := make([]row, len(functions))
	for i, f := range functions {
		var ok bool
		if rows[i], ok = readRow(parts[i], f.NumInstrs()); !ok {
			return nil, errUnreadable
		}
	}
	return rows, nil
}

func readRow(text string, instrs int) (r row, ok bool) {
	head, runs, _ := strings.Cut(text, ":")
	if r.line, ok = readNumber(head); !ok {
		return row{}, false
	}
	for run := range strings.SplitSeq(runs, ",") {
		lineText, lengthText, isRepeated := strings.Cut(run, "x")
		if !isRepeated {
			lengthText = "1"
		}
		line, isLine := readNumber(lineText)
		length, isLength := readNumber(lengthText)
		if !isLine || !isLength || length > instrs-len(r.instrs) {
			return row{}, false
		}
		r.instrs = append(r.instrs, slices.Repeat([]int{line}, length)...)
	}
	return r, len(r.instrs) == instrs
}

func readNumber(text string) (int, bool) {
	n, err := strconv.ParseUint(text, 10, 31)
	return int(n), err == nil
}
