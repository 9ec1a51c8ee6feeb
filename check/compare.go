package check

// Refinement: whether all that a function did after a pass is something that it could have done before.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir/apint"
)

// finding is a difference, or a reason why nothing can be said, or neither.
type finding struct {
	difference *Difference
	doubt      string
}

// openings name the choices after which the original could as well have done something else.
var openings = []struct {
	choice interp.Choices
	name   string
}{
	{interp.ChoseFrozen, "what freeze gives"},
	{interp.ChoseUndef, "the value of undef"},
	{interp.ChoseNaN, "the bits of a NaN"},
	{interp.ChoseRounding, "how floats are rounded"},
	{interp.ChoseAddress, "where objects lie"},
	{interp.ChoseUnspecified, "a result that is not specified"},
}

func mayDependOn(what string) string { return "the outcomes differ, but may depend on " + what }

func (r *runner) compare(before trial, after *outcome, fromOutside bool) finding {
	c := comparison{runner: r, input: before.input, before: before.outcome, after: after, ignoresLocals: fromOutside}
	found := c.find()
	if found.difference != nil && before.outcome.mayBreakPromise {
		return finding{doubt: "the outcomes differ, but the input may break a promise, such as noalias, readonly or !tbaa"}
	}
	for _, open := range openings {
		if found.difference != nil && before.outcome.Choices&open.choice != 0 {
			return finding{doubt: mayDependOn(open.name)}
		}
	}
	return found
}

type comparison struct {
	*runner
	input         *input
	before, after *outcome
	ignoresLocals bool

	// Heap blocks are paired as they are met, since a pass may remove an allocation and so renumber the rest.
	partners, taken map[interp.Object]interp.Object
	pending         []interp.Object
	doubt           string
}

func differs(what, before, after string) finding {
	return finding{difference: &Difference{What: what, Before: before, After: after}}
}

func (c *comparison) find() finding {
	before, after := c.before, c.after
	endings := func(what string) finding { return differs(what, c.ending(before), c.ending(after)) }
	switch {
	case after.flaw != "":
		return finding{doubt: after.flaw}
	case after.Stop == nil || after.Stop.Kind == interp.Aborted:
	case after.Stop.Kind == interp.UndefinedBehaviour:
		return endings("has undefined behaviour that it did not have")
	case after.Stop.Kind == interp.StepLimit && before.Steps <= c.steps/patience:
		return endings("no longer comes to an end")
	case after.Stop.Kind != interp.OutputLimit:
		return finding{doubt: "after the pass, " + c.whyNothing(after)}
	}
	switch {
	case after.breach != "" && !before.mayBreakPromise:
		return differs("breaks a promise that it kept, or did not make", c.ending(before), after.breach)
	case before.Output != after.Output:
		return differentOutput(before.Output, after.Output)
	case (before.Stop == nil) != (after.Stop == nil) || before.Exited != after.Exited || before.Exited && before.Status != after.Status:
		return endings("ends in another way")
	case !before.returned():
		return finding{}
	case !slices.EqualFunc(before.Value.Scalars, after.Value.Scalars, c.scalarRefines):
		return endings("returns another value")
	}
	return c.compareMemory()
}

func (c *comparison) ending(o *outcome) string {
	switch {
	case o.Exited:
		return "exits with status " + strconv.Itoa(o.Status)
	case o.Stop == nil && len(o.Value.Scalars) == 0:
		return "returns"
	case o.Stop == nil:
		return "returns " + o.Value.String()
	case o == c.after: // the instructions of the other may be gone
		return strings.TrimSpace(o.Stop.Explain(c.function.Module(), nil))
	}
	return o.Stop.Error()
}

func differentOutput(before, after string) finding {
	const context = 40
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	excerpt := func(output string) string {
		from, to := max(same-context, 0), min(same+context, len(output))
		if to-from == len(output) {
			return "prints " + strconv.Quote(output)
		}
		return fmt.Sprintf("prints %q as bytes %d to %d of %d", output[from:to], from, to, len(output))
	}
	return differs("prints something else", excerpt(before), excerpt(after))
}

func (c *comparison) scalarRefines(x, y interp.Scalar) bool {
	undefOf := func(s interp.Scalar) apint.Int { return cmp.Or(s.Undef, apint.Zero(s.Bits.Width())) }
	switch {
	case x.Poison || isGone(x.Object):
		return true
	case y.Poison || !undefOf(y).IsSubsetOf(undefOf(x)):
		return false
	case undefOf(x).IsAllOnes():
		return true
	case (x.Object == "") != (y.Object == ""):
		number := x
		if y.Object == "" {
			number = y
		}
		return c.mayBeAddress(number.Bits)
	case c.isReplaceable(x.Object):
		return isGlobal(y.Object)
	}
	return x.Bits == y.Bits.AndNot(undefOf(x)) && c.sameObject(x.Object, y.Object)
}

func (c *comparison) byteRefines(before, after image, i int) bool {
	x, y := before.at(i), after.at(i)
	switch {
	case x.Poison || isGone(x.Object):
		return true
	case y.Poison || y.Undef&^x.Undef != 0:
		return false
	case x.Undef == 0xff:
		return true
	case (x.Object == "") != (y.Object == ""):
		number := before
		if y.Object == "" {
			number = after
		}
		layout := c.function.Module().Layout()
		return c.mayBeAddress(number.wordAt(i-i%pointerSize(layout), layout))
	case c.isReplaceable(x.Object):
		return isGlobal(y.Object)
	}
	return x.Bits == y.Bits&^x.Undef && c.sameObject(x.Object, y.Object)
}

func isGone(name interp.Object) bool { return name == "a dead object" || name == "a stack slot" }

// mayBeAddress lets a number pass for a pointer, in doubt, if it could be that pointer's address. The interpreter
// puts every object in the lowest 47 bits, but not in the first sixteenth of those.
func (c *comparison) mayBeAddress(number apint.Int) bool {
	bits := min(c.function.Module().Layout().PointerBits(0), 47)
	could := number.ActiveBits() > bits-4 && number.ActiveBits() <= bits
	if could {
		c.doubt = mayDependOn("where objects lie")
	}
	return could
}

// isReplaceable reports whether a pass may put another global in the place of one.
func (c *comparison) isReplaceable(name interp.Object) bool {
	facts := c.before.globals[name]
	return facts.isAnonymous || facts.isLocal && c.ignoresLocals
}

func (c *comparison) sameObject(x, y interp.Object) bool {
	if !isHeap(x) || !isHeap(y) {
		return x == y
	}
	if c.partners[x] == "" && c.taken[y] == "" {
		if c.partners == nil {
			c.partners, c.taken = map[interp.Object]interp.Object{}, map[interp.Object]interp.Object{}
		}
		c.partners[x], c.taken[y], c.pending = y, x, append(c.pending, x)
	}
	return c.partners[x] == y
}

func (c *comparison) compareMemory() finding {
	roots := slices.Clone(c.before.roots)
	for _, name := range c.after.roots {
		if _, known := c.before.globals[name]; isGlobal(name) && (!known || !slices.Contains(c.before.roots, name)) {
			roots = append(roots, name)
		}
	}
	for _, name := range roots {
		if c.ignoresLocals && (c.before.globals[name].isLocal || c.after.globals[name].isLocal) {
			continue
		}
		before, existed := c.content(c.before, name)
		if after, exists := c.content(c.after, name); existed && exists {
			if found := c.compareImages(name, before, after); found.difference != nil {
				return found
			}
		}
	}
	for i := 0; i < len(c.pending); i++ {
		name := c.pending[i]
		if found := c.compareImages(name, c.before.memory[name], c.after.memory[c.partners[name]]); found.difference != nil {
			return found
		}
	}
	return finding{doubt: c.doubt}
}

// content gives what an object held after a run. A global that the run did not write is as it began.
func (c *comparison) content(o *outcome, name interp.Object) (image, bool) {
	if content, ok := o.memory[name]; ok {
		return content, true
	}
	if c.load(c.input) != nil {
		return image{}, false
	}
	content, err := c.machine.Bytes(name)
	return imageOf(content), err == nil
}

func (c *comparison) compareImages(name interp.Object, before, after image) finding {
	const what, shown = "leaves other content in memory", 16
	if len(after.cells) < len(before.cells) {
		return differs(what, fmt.Sprintf("%s has %d bytes", name, len(before.cells)), fmt.Sprintf("it has %d", len(after.cells)))
	}
	for i, x := range before.cells {
		if x.object == 0 && x == after.cells[i] || c.byteRefines(before, after, i) {
			continue
		}
		from, place := i&^7, string(name)
		if from > 0 {
			place += " + " + strconv.Itoa(from)
		}
		layout := c.function.Module().Layout()
		return differs(what, place+" holds "+before.text(from, from+shown, layout), place+" holds "+after.text(from, from+shown, layout))
	}
	return finding{}
}
