// Package story lets an analysis or a pass tell its own steps, for a reader to walk through.
//
// An algorithm asks [Narrator.Listening] before it builds a [Step], so it does no work while nobody listens.
// It must not change the IR, or make a constant, in order to tell a step.
package story

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
)

// Step is something that an algorithm has just done, and its state afterwards.
type Step struct {
	Function *ir.Function
	Phase    string // names a run of steps, such as "Renaming"
	Sentence string
	About    []ir.Value // the blocks and instructions concerned, the chief one first; some may be erased
	Along    Edge       // the edge concerned, if any

	Labels       map[ir.Value]Label // of blocks and instructions
	EdgeLabels   map[Edge]Label
	Above, Below map[*ir.Block][]string // lines to show around a block's instructions
	Tables       []Table
}

// Edge stands for all the ways from one block to another.
type Edge struct{ From, To *ir.Block }

// Label is what an algorithm holds about a value, a block or an edge, in a word or two.
type Label struct {
	Text    string
	IsFaded bool // the algorithm has not reached it, or takes it for dead
}

// Table is a part of an algorithm's state. Without columns it is a list, and each row has one cell.
type Table struct {
	Title   string   `json:"title"`
	Columns []string `json:"columns,omitempty"`
	Rows    []Row    `json:"rows,omitempty"`
}

// Row is a line of a table.
type Row struct {
	Cells       []string `json:"cells"`
	IsConcerned bool     `json:"isConcerned,omitempty"`
}

// Add appends a row.
func (t *Table) Add(isConcerned bool, cells ...string) {
	t.Rows = append(t.Rows, Row{cells, isConcerned})
}

// Narrator carries steps from an algorithm to a listener. A nil Narrator has no listener.
type Narrator struct {
	// Spell names a value as the reader sees it.
	Spell func(ir.Value) string
	// Hear takes a step while the IR is still as the step left it.
	Hear func(Step) (wantsMore bool)

	// Order is the order of visits that the listener asks for. After ChooseOrder it is the one in use, and
	// Orders holds all that are on offer.
	Order  string
	Orders []string
	// Summary is the algorithm's last word, which even a listener who has had enough gets.
	Summary string

	hasHadEnough bool
}

// Listening reports whether anyone would hear a step.
func (n *Narrator) Listening() bool { return n != nil && !n.hasHadEnough }

// Tell hands a step to the listener.
func (n *Narrator) Tell(step Step) {
	if n.Listening() {
		n.hasHadEnough = !n.Hear(step)
	}
}

// ChooseOrder lets the listener pick among orders of visits that all give the same result. The first is the default.
func (n *Narrator) ChooseOrder(offered ...string) string {
	if n.Orders = offered; !slices.Contains(offered, n.Order) {
		n.Order = offered[0]
	}
	return n.Order
}

// Say is fmt.Sprintf, with %v for each value and for each slice of blocks or instructions.
func (n *Narrator) Say(format string, args ...any) string {
	spelled := slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case ir.Value:
			spelled[i] = n.Spell(arg)
		case []*ir.Block:
			spelled[i] = enumerate(n, arg)
		case []*ir.Instr:
			spelled[i] = enumerate(n, arg)
		}
	}
	return fmt.Sprintf(format, spelled...)
}

func enumerate[V ir.Value](n *Narrator, values []V) string {
	const most = 6
	var names []string
	for _, v := range values[:min(len(values), most)] {
		names = append(names, n.Spell(v))
	}
	if len(values) > most {
		names = append(names, fmt.Sprint(len(values)-most, " more"))
	}
	return Enumerate(names)
}

// Enumerate gives "a, b and c", or "none".
func Enumerate(words []string) string {
	switch last := len(words) - 1; last {
	case -1:
		return "none"
	case 0:
		return words[0]
	default:
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
}

// Count gives "1 block" or "2 blocks".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Values converts blocks or instructions for [Step.About].
func Values[V ir.Value](some []V) (values []ir.Value) {
	for _, v := range some {
		values = append(values, v)
	}
	return values
}

// Stack lists a worklist whose last entry is taken first, from that entry down.
func Stack[V ir.Value](n *Narrator, title string, entries []V) Table {
	list := Table{Title: title}
	for _, v := range slices.Backward(entries) {
		list.Add(false, n.Spell(v))
	}
	return list
}
