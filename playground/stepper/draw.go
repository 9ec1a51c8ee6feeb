package stepper

// The graph of a frame: the function as it is, with the step's labels, and with what has changed since it was last shown.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/graph"
	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
)

// Mark is what a step says about a block, a line or an edge.
type Mark struct {
	Tag         string `json:"tag,omitempty"`
	IsFaded     bool   `json:"isFaded,omitempty"`
	IsConcerned bool   `json:"isConcerned,omitempty"`
}

// FrameBlock is a block at one step.
type FrameBlock struct {
	ID   ir.ID  `json:"id"`
	Name string `json:"name"`
	Mark
	Lines []FrameLine `json:"lines"`
}

// FrameLine is a line of an instruction, of the algorithm's state, or a note that lines are left out.
type FrameLine struct {
	Text   string       `json:"text"`
	Kind   string       `json:"kind,omitempty" jsonschema:"enum=state,enum=gap"`
	Change graph.Change `json:"change,omitempty"`
	Mark
}

// FrameEdge is an edge at one step.
type FrameEdge struct {
	graph.Edge
	Mark
}

const (
	mostLines      = 24 // of a block's instructions
	longestTag     = 28
	stateWidth     = 48
	mostStateLines = 6 // for one line of state, once it is wrapped
)

// listing is a function's text and edges at one epoch.
type listing struct {
	epoch  ir.Epoch
	blocks map[ir.ID][]listed
	edges  []graph.Edge
}

type listed struct {
	id     ir.ID
	text   string
	change graph.Change
}

// list gives nil for a function that is too large to draw.
func (r *Recorder) list(f *ir.Function) *listing {
	if last := r.listings[f]; last != nil && last.epoch == f.Epoch() {
		return last
	}
	if !r.mayDraw(f.NumBlocks(), 0) {
		return nil
	}
	l := &listing{epoch: f.Epoch(), blocks: map[ir.ID][]listed{}, edges: graph.CFG(f, false).Edges}
	if !r.mayDraw(f.NumBlocks(), len(l.edges)) {
		return nil
	}
	for in := range f.Instrs() {
		r.names.remember(in)
		l.blocks[in.Block().ID()] = append(l.blocks[in.Block().ID()], listed{id: in.ID(), text: r.names.Instr(in)})
	}
	return l
}

// marks are those of a step, by identity, which an erased instruction still has.
type marks map[ir.ID]Mark

func marksOf(step story.Step) marks {
	all := marks{}
	for v, label := range step.Labels {
		all[v.ID()] = markOf(label)
	}
	for _, v := range step.About {
		mark := all[v.ID()]
		mark.IsConcerned = true
		all[v.ID()] = mark
	}
	return all
}

func markOf(label story.Label) Mark {
	return Mark{Tag: shortened(label.Text, longestTag), IsFaded: label.IsFaded}
}

func (r *Recorder) draw(step story.Step, frame *Frame) {
	f := step.Function
	before, now := r.listings[f], r.list(f)
	if r.listings[f] = now; now == nil {
		return
	}
	marks, homes := marksOf(step), map[ir.ID]ir.ID{}
	var changed []ir.ID
	for b := range f.Blocks() {
		instrs := now.blocks[b.ID()]
		if before != nil && before != now {
			instrs = diff(before.blocks[b.ID()], instrs)
		}
		homes[b.ID()] = b.ID()
		for _, in := range instrs {
			if in.change != graph.Removed || homes[in.id] == 0 {
				homes[in.id] = b.ID()
			}
		}
		if slices.ContainsFunc(instrs, func(in listed) bool { return in.change != "" }) {
			changed = append(changed, b.ID())
		}
		lines := slices.Concat(stateLines(step.Above[b]), instrLines(instrs, marks), stateLines(step.Below[b]))
		frame.Blocks = append(frame.Blocks, r.addBlock(FrameBlock{b.ID(), r.names.Ref(b), marks[b.ID()], lines}))
	}
	for _, v := range step.About {
		if home := homes[v.ID()]; home != 0 && !slices.Contains(frame.Follow, home) {
			frame.Follow = append(frame.Follow, home)
		}
	}
	if frame.Follow == nil {
		frame.Follow = changed
	}
	frame.EdgeSet = r.addEdges(markedEdges(now.edges, step))
	frame.Shape = r.shapeOf(frame)
}

// diff gives a block's instructions, with the new and changed ones marked, and with the old ones where they were.
func diff(before, now []listed) (both []listed) {
	isOld, remains := map[listed]bool{}, map[listed]bool{}
	for _, in := range before {
		isOld[in] = true
	}
	for _, in := range now {
		remains[in] = true
	}
	passRemoved := func() {
		for ; len(before) > 0 && !remains[before[0]]; before = before[1:] {
			both = append(both, listed{before[0].id, before[0].text, graph.Removed})
		}
	}
	for _, in := range now {
		if passRemoved(); isOld[in] {
			before = before[1:]
		} else {
			in.change = graph.Added
		}
		both = append(both, in)
	}
	passRemoved()
	return both
}

func instrLines(instrs []listed, marks marks) (lines []FrameLine) {
	for _, in := range instrs {
		mark := marks[in.id]
		if in.change == graph.Removed {
			mark.Tag = ""
		}
		for text := range strings.SplitSeq(in.text, "\n") {
			lines = append(lines, FrameLine{Text: shortened(strings.TrimPrefix(text, "  "), longestText), Change: in.change, Mark: mark})
			mark.Tag = ""
		}
	}
	chief := slices.IndexFunc(lines, func(line FrameLine) bool { return line.IsConcerned })
	if chief < 0 {
		chief = slices.IndexFunc(lines, func(line FrameLine) bool { return line.Change != "" })
	}
	return window(lines, chief, mostLines, func(note string) FrameLine { return FrameLine{Text: note, Kind: "gap"} })
}

// stateLines wraps each text after its commas.
func stateLines(texts []string) (lines []FrameLine) {
	const indent = "      "
	for _, text := range texts {
		wrapped := []string{""}
		for member := range strings.SplitAfterSeq(text, ", ") {
			if last := wrapped[len(wrapped)-1]; last != "" && len(last)+len(member) > stateWidth {
				wrapped = append(wrapped, indent)
			}
			if len(wrapped) > mostStateLines {
				wrapped[mostStateLines] += "… and more"
				break
			}
			wrapped[len(wrapped)-1] += member
		}
		for _, line := range wrapped {
			lines = append(lines, FrameLine{Text: shortened(strings.TrimRight(line, " "), longestText), Kind: "state"})
		}
	}
	return lines
}

func markedEdges(edges []graph.Edge, step story.Step) (marked []FrameEdge) {
	labels := map[[2]ir.ID]story.Label{}
	for e, label := range step.EdgeLabels {
		labels[[2]ir.ID{e.From.ID(), e.To.ID()}] = label
	}
	marked = []FrameEdge{} // a function of one block has an empty list, and not null
	for _, e := range edges {
		mark := markOf(labels[[2]ir.ID{e.From, e.To}])
		mark.IsConcerned = step.Along.From != nil && step.Along.From.ID() == e.From && step.Along.To.ID() == e.To
		marked = append(marked, FrameEdge{e, mark})
	}
	return marked
}

func (r *Recorder) addBlock(b FrameBlock) int {
	if last, isKnown := r.lastBlocks[b.ID]; isKnown {
		if old := r.story.Blocks[last]; old.Name == b.Name && old.Mark == b.Mark && slices.Equal(old.Lines, b.Lines) {
			return last
		}
	}
	for _, line := range b.Lines {
		r.bytes += perPart + len(line.Text) + len(line.Tag)
	}
	r.bytes += perPart + len(b.Name)
	r.lastBlocks[b.ID] = len(r.story.Blocks)
	r.story.Blocks = append(r.story.Blocks, b)
	return len(r.story.Blocks) - 1
}

func (r *Recorder) addEdges(edges []FrameEdge) int {
	if sets := r.story.EdgeSets; len(sets) == 0 || !slices.Equal(sets[len(sets)-1], edges) {
		r.story.EdgeSets = append(sets, edges)
		r.bytes += 2 * perPart * len(edges)
	}
	return len(r.story.EdgeSets) - 1
}

// shapeOf numbers a shape by the first frame that has it.
func (r *Recorder) shapeOf(frame *Frame) int {
	s := &r.story
	if len(s.Frames) == 0 {
		return 0
	}
	last := s.Frames[len(s.Frames)-1]
	isSameBlock := func(i, j int) bool { return s.Blocks[i].ID == s.Blocks[j].ID }
	isSameEdge := func(a, b FrameEdge) bool { return a.Edge == b.Edge }
	if slices.EqualFunc(last.Blocks, frame.Blocks, isSameBlock) && slices.EqualFunc(s.EdgeSets[last.EdgeSet], s.EdgeSets[frame.EdgeSet], isSameEdge) {
		return last.Shape
	}
	return len(s.Frames)
}
