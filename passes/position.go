package passes

// Where a remark's subject is in the source that the IR was compiled from.

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

// Position gives "file:line:column" from the debug information of the remark's subject, or "" if it has none.
// Call it from OnRemark.
func (r Remark) Position() string {
	node := sourceNode(r.Subject)
	if node == nil || debuginfo.Int(node, "line") == 0 {
		return ""
	}
	scope, column := node, uint64(0)
	if node.Class() == "DILocation" {
		scope, column = debuginfo.Node(node, "scope"), debuginfo.Int(node, "column")
	}
	file := debuginfo.Node(scope, "file")
	if file == nil {
		return ""
	}
	name := strings.Map(printable, debuginfo.Text(file, "filename"))
	return fmt.Sprintf("%s:%d:%d", name, debuginfo.Int(node, "line"), column)
}

// printable keeps a file's name from sending control sequences to a terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// sourceNode is a location, a subprogram or a variable, or nil.
func sourceNode(subject ir.Value) *ir.MDNode {
	switch subject := subject.(type) {
	case *ir.Instr:
		if records := ir.RecordsOf(subject); subject.Loc() == nil && len(records) > 0 {
			return records[0].Spec().Loc // an alloca is where its variable is declared
		}
		return subject.Loc()
	case *ir.Block:
		return blockLocation(subject)
	case *ir.Arg:
		return subject.Function().Metadata(ir.MDDbg)
	case *ir.Function:
		return subject.Metadata(ir.MDDbg)
	case *ir.GlobalVar:
		if expression := subject.Metadata(ir.MDDbg); expression != nil {
			return debuginfo.Node(expression, "var")
		}
	}
	return nil
}

// blockLocation is where a loop starts, if the block is its header and the loop says so, or else where the block does.
func blockLocation(b *ir.Block) *ir.MDNode {
	for branch := range b.Users() {
		loop := branch.Metadata(ir.MDLoop)
		if loop == nil {
			continue
		}
		for _, entry := range loop.Operands() {
			if debuginfo.Is(entry, "DILocation") {
				return entry.(*ir.MDNode)
			}
		}
	}
	for in := range b.Instrs() {
		if in.Loc() != nil && debuginfo.Int(in.Loc(), "line") != 0 {
			return in.Loc()
		}
	}
	return nil
}
