// Package stepper listens to an algorithm, and keeps a frame of each step: its words, its state, and the function
// as it then was. Frames share the parts that have not changed.
package stepper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
)

// Story is all that one pass told.
type Story struct {
	Frames []Frame `json:"frames,omitempty"`
	Cut    string  `json:"cut,omitempty"` // says that the pass went on after the last frame, and why that is not shown

	// The parts that frames name by their indices.
	Blocks   []FrameBlock  `json:"blocks,omitempty"`
	EdgeSets [][]FrameEdge `json:"edgeSets,omitempty"`
	Tables   []story.Table `json:"tables,omitempty"`

	Orders  []string `json:"orders,omitempty"` // of visits, that the reader may choose from; the first is the default
	Order   string   `json:"order,omitempty"`
	Summary string   `json:"summary,omitempty"`
}

// Frame is one step.
type Frame struct {
	Phase    string `json:"phase"`
	Sentence string `json:"sentence"`
	Function string `json:"function"`
	Tables   []int  `json:"tables,omitempty"`

	Blocks  []int   `json:"blocks,omitempty"` // none if the function is too large to draw
	EdgeSet int     `json:"edgeSet"`
	Shape   int     `json:"shape"`            // the same for a run of frames that have the same blocks and edges
	Follow  []ir.ID `json:"follow,omitempty"` // the blocks to keep in sight, the chief one first
}

// The limits of a story.
const (
	mostFrames = 2000
	mostBytes  = 4 << 20 // of text that is kept
	mostWork   = 500_000 // instructions, rows and set members that are looked at, over all frames

	mostRows    = 60 // of a table
	longestText = 400
)

// Recorder keeps what its Narrator hears.
type Recorder struct {
	Narrator *story.Narrator

	story       Story
	names       *names
	mayDraw     func(blocks, edges int) bool
	bytes, work int

	listings   map[*ir.Function]*listing // as last shown
	lastBlocks map[ir.ID]int
	lastTables map[string]int
}

// NewRecorder gives a recorder for the functions of a module. It asks for an order of visits, which may be empty.
func NewRecorder(m *ir.Module, order string, mayDraw func(blocks, edges int) bool) *Recorder {
	r := &Recorder{
		names: newNames(m), mayDraw: mayDraw,
		listings: map[*ir.Function]*listing{}, lastBlocks: map[ir.ID]int{}, lastTables: map[string]int{},
	}
	r.Narrator = &story.Narrator{Spell: r.names.spell, Hear: r.hear, Order: order}
	return r
}

// Story gives what has been told so far.
func (r *Recorder) Story() Story {
	told := r.story
	if told.Orders, told.Summary = r.Narrator.Orders, r.Narrator.Summary; told.Orders != nil {
		told.Order = r.Narrator.Order
	}
	return told
}

func (r *Recorder) hear(step story.Step) (wantsMore bool) {
	if count := len(r.story.Frames); count == mostFrames || r.bytes > mostBytes || r.work > mostWork {
		r.story.Cut = fmt.Sprintf("The pass goes on, but only its first %d steps are kept. Try a smaller function.", count)
		return false
	}
	frame := Frame{Phase: r.keep(step.Phase), Sentence: r.keep(capitalized(step.Sentence)), Function: r.keep(r.names.Ref(step.Function))}
	for _, table := range step.Tables {
		frame.Tables = append(frame.Tables, r.addTable(table))
	}
	r.work += step.Function.NumInstrs()
	for _, notes := range []map[*ir.Block][]string{step.Above, step.Below} {
		for _, lines := range notes {
			r.work += textSize(lines) / typicalMember
		}
	}
	r.draw(step, &frame)
	r.story.Frames = append(r.story.Frames, frame)
	return true
}

const typicalMember = 16 // bytes

func textSize(texts []string) (bytes int) {
	for _, text := range texts {
		bytes += len(text)
	}
	return bytes
}

// keep charges for a text.
func (r *Recorder) keep(text string) string {
	text = shortened(text, longestText)
	r.bytes += len(text)
	return text
}

// capitalized is for a sentence that starts with an instruction that has no name, such as "the store in %loop".
func capitalized(sentence string) string {
	if rest, isLower := strings.CutPrefix(sentence, "the "); isLower {
		return "The " + rest
	}
	return sentence
}

func shortened(text string, length int) string {
	if len(text) <= length {
		return text
	}
	if letters := []rune(text); len(letters) > length {
		return string(letters[:length-1]) + "…"
	}
	return text
}

func (r *Recorder) addTable(table story.Table) int {
	r.work += len(table.Rows)
	chief := slices.IndexFunc(table.Rows, func(row story.Row) bool { return row.IsConcerned })
	table.Rows = window(table.Rows, chief, mostRows, func(note string) story.Row { return story.Row{Cells: []string{note}} })
	for _, row := range table.Rows {
		for i, cell := range row.Cells {
			row.Cells[i] = shortened(cell, longestText)
		}
	}
	isSameRow := func(a, b story.Row) bool { return a.IsConcerned == b.IsConcerned && slices.Equal(a.Cells, b.Cells) }
	if last, isKnown := r.lastTables[table.Title]; isKnown {
		if old := r.story.Tables[last]; slices.Equal(old.Columns, table.Columns) && slices.EqualFunc(old.Rows, table.Rows, isSameRow) {
			return last
		}
	}
	for _, row := range table.Rows {
		r.bytes += perPart + textSize(row.Cells)
	}
	r.lastTables[table.Title] = len(r.story.Tables)
	r.story.Tables = append(r.story.Tables, table)
	return len(r.story.Tables) - 1
}

// perPart is about what a row, a line or an edge takes in a reply, besides its text.
const perPart = 24

// window keeps at most so many items, around the chief one, and puts a note where others are left out.
func window[T any](items []T, chief, most int, note func(string) T) (kept []T) {
	if len(items) <= most {
		return items
	}
	start := min(max(chief-most/2, 0), len(items)-most)
	if start > 0 {
		kept = append(kept, note(fmt.Sprintf("… %d more", start)))
	}
	kept = append(kept, items[start:start+most]...)
	if rest := len(items) - start - most; rest > 0 {
		kept = append(kept, note(fmt.Sprintf("… %d more", rest)))
	}
	return kept
}
