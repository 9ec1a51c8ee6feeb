// Package vectorize makes an innermost loop do several iterations at once, one in each lane of a vector
// (Allen and Kennedy, "Automatic Translation of Fortran Programs to Vector Form", 1987).
//
// The vector loop runs the body one instruction at a time, each for all lanes, and so the first instruction
// of a later iteration comes before the last of an earlier one. The first half of the work finds out whether
// that can be noticed, through a phi or through memory, and changes nothing. The second half puts the
// vector loop in front of the scalar one, which stays to do the iterations that are left over.
package vectorize

import (
	"fmt"
	"math"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
	"github.com/optplay/optplay/passes/edit/hint"
)

// Options are the parameters of the pass. Each leaves a job undone unless a loop's hints ask for it.
type Options struct {
	VectorizeForcedOnly  bool
	InterleaveForcedOnly bool
}

// Run puts a function's loops in loop form, and vectorizes the innermost ones.
func Run(f *ir.Function, cx *passes.Context, options Options) {
	loops := cx.Loops(f)
	cfg := edit.CFG{Tree: loops.DomTree(), Loops: loops}
	for _, l := range slices.Clone(loops.TopLevel()) {
		cfg.SimplifyLoop(l, nil)
	}
	cx.KeepLoops(loops)
	all := loops.PreOrder()
	for _, l := range all {
		if len(l.Children()) == 0 {
			edit.FormLCSSA(l, nil)
		}
	}
	// Frequencies come only now, since loop form adds blocks, and for all loops at once, since vectorizing does too.
	isCold := make([]bool, len(all))
	for i, l := range all {
		isCold[i] = hint.IsCold(l.Header(), &cx.Cache)
	}
	rarities := &rarities{cache: &cx.Cache}
	for i, l := range all {
		rarities.loops = all[i:]
		c := &candidate{loop: l, header: l.Header(), cx: cx, options: options, isCold: isCold[i], rarities: rarities}
		if no := c.examine(); no != nil {
			cx.Missed(no.subject, "the loop at %v is not vectorized: "+no.reason, append([]any{c.header}, no.args...)...)
			continue
		}
		c.announce()
		rarities.find()
		edit.AddBeside(l, cx, c.build)
		cx.DropStale(f)
	}
}

// rarities says in one of how many iterations each block of an innermost loop runs.
type rarities struct {
	loops   []*analysis.Loop // those that have not had their turn
	cache   *analysis.Cache
	isFound bool
	blocks  ir.BlockMap[int]
}

// find must come before the first loop is vectorized. Most functions never need it.
func (r *rarities) find() {
	if r.isFound {
		return
	}
	r.isFound = true
	for _, l := range r.loops {
		if len(l.Children()) == 0 && len(l.Blocks()) > 1 {
			frequencies := profile.FrequencyAnalysis.Of(l.Function(), r.cache)
			for _, b := range l.Blocks() {
				r.blocks.Set(b, max(1, int(math.Round(min(frequencies.Of(l.Header())/frequencies.Of(b), prohibitive)))))
			}
		}
	}
}

func (r *rarities) of(b *ir.Block) int {
	r.find()
	return r.blocks.Get(b)
}

// candidate is a loop, and what has been found out about it so far.
type candidate struct {
	loop                     *analysis.Loop
	preheader, header, latch *ir.Block
	cx                       *passes.Context
	options                  Options
	isCold                   bool
	rarities                 *rarities
	hints                    hints
	model                    cost.Model
	scev                     *scev.Evolution
	expander                 *expand.Expander

	body  []*node // in the order in which the vector loop does them
	nodes ir.InstrMap[*node]

	// keepsLast says that the last iteration is always left to the scalar loop. No exit is taken before that
	// one, so the vector loop can ignore them all.
	keepsLast bool
	foldsTail bool       // the vector loop does all iterations, and masks off the lanes that are too many
	trips     *scev.Expr // how often the loop runs; 0 for the largest count, since it wraps
	maxTrips  int
	thrift    string // why no code may be spent on tests before the loop or on a remainder, if so

	memory *depend.Memory
	all    []*access // in the order of the body

	width, parts  int         // each turn does so many vectors of so many lanes
	epilogueWidth int         // of a second vector loop, for what the first leaves over; 0 if there is none
	turnCosts     map[int]int // by width, with one part
}

// refusal is why a loop stays as it is.
type refusal struct {
	subject ir.Value
	reason  string // as for a remark
	args    []any
}

func (c *candidate) refuse(reason string, args ...any) *refusal {
	return &refusal{c.header, reason, args}
}

func blame(in *ir.Instr, reason string, args ...any) *refusal { return &refusal{in, reason, args} }

// examine decides all about the loop, and changes nothing.
func (c *candidate) examine() *refusal {
	for _, step := range []func() *refusal{
		c.checkWanted, c.checkShape, c.checkInstructions, c.countTrips, c.checkBudget, c.classifyPhis, c.schedule,
		c.findAccesses, c.checkDependences, c.chooseWidth,
	} {
		if no := step(); no != nil {
			return no
		}
	}
	return nil
}

func (c *candidate) announce() {
	if !c.cx.Listening() {
		return
	}
	how := fmt.Sprintf("vectorized: each turn does %d iterations, in vectors of %d lanes", c.stride(), c.width)
	if c.width == 1 {
		how = fmt.Sprintf("interleaved: each turn does %d iterations side by side", c.parts)
	}
	if len(c.memory.Overlaps) > 0 {
		how += ", if a test before it finds that its pointers do not overlap"
	} else if len(c.memory.Assumptions) > 0 {
		how += ", if a test before it finds that its counters and addresses move evenly"
	}
	c.cx.Did(c.header, "the loop at %v is %v", c.header, how)
	if c.epilogueWidth > 0 {
		c.cx.Did(c.header, "a second vector loop, of %v lanes, does most of the iterations that are left over", c.epilogueWidth)
	} else if c.foldsTail {
		c.cx.Did(c.header, "the last turn masks off the lanes that are too many, since %v", c.thrift)
	}
	for _, n := range c.body {
		if n.role == reduces && n.reduction.isOrdered {
			c.cx.Did(n.Instr, "%v is a sum of floats, so the lanes are added to it in order", n.Instr)
		} else if n.role == reduces {
			c.cx.Did(n.Instr, "%v is a reduction: each lane keeps a result of its own, and they are combined after the loop", n.Instr)
		}
	}
}

// stride is the number of iterations in one turn of the vector loop.
func (c *candidate) stride() int { return c.width * c.parts }
