package split

// A value that is live where the coroutine resumes is stored in the frame when it is made, and loaded on resuming.
// Loading there, and not at each use, means that nothing reads the frame on the way out or after it has been freed.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

type spill struct {
	value  ir.Value
	needed []*point // where it is loaded
	field  *field
}

// home is the block that defines a value.
func (c *coroutine) home(v ir.Value) *ir.Block {
	if in := ir.AsInstr(v); in != nil {
		return in.Block()
	}
	return c.f.Entry()
}

// neededAt lists the points from which a use of a value can be reached without passing its definition or another point.
func (c *coroutine) neededAt(v ir.Value) []*point {
	home := c.home(v)
	var blocks []*ir.Block
	for u := range v.Uses() {
		if u.Block() != home {
			blocks = append(blocks, u.Block())
		}
	}
	return c.resumesBefore(blocks, func(b *ir.Block) bool { return b == home })
}

// findSpills meets users before their operands, since computing a value again makes its operands live instead.
func (c *coroutine) findSpills() {
	tooLate := c.afterSaves()
	for _, b := range c.f.PostOrder() {
		for in := range b.Backward() {
			if c.isKnownEverywhere(in) {
				continue
			}
			switch needed := c.neededAt(in); {
			case len(needed) == 0:
			case (isFixedOffset(in) || tooLate.Has(in) && isPure(in)) && canRecompute(in):
				recompute(in)
			case !in.Type().IsSized() || in.Type().IsScalable():
				c.fail("a value that has no fixed size, such as a token, is used across a suspend point")
			default:
				c.spills = append(c.spills, &spill{value: in, needed: needed})
			}
		}
	}
	for _, arg := range slices.Backward(c.f.Args()) {
		if needed := c.neededAt(arg); len(needed) > 0 && !arg.Attrs().Has(ir.AttrByVal) {
			if !arg.Type().IsSized() || arg.Type().IsScalable() {
				c.fail("an argument that has no fixed size is used after a suspend point")
			}
			c.spills = append(c.spills, &spill{value: arg, needed: needed})
		}
	}
	slices.Reverse(c.spills)
}

// isKnownEverywhere is true of what each part has without the frame's help.
func (c *coroutine) isKnownEverywhere(in *ir.Instr) bool {
	id := in.Intrinsic()
	return in == c.id || in == c.begin || id == intrinsic.CoroSize || id == intrinsic.CoroAlign || in.IsStaticAlloca()
}

func isFixedOffset(in *ir.Instr) bool {
	return in.Op() == ir.GetElementPtr && !slices.ContainsFunc(in.OperandValues()[1:], func(v ir.Value) bool { return !ir.IsConstant(v) })
}

// isPure reports whether an instruction gives the same result whenever, and on whichever thread, it runs again.
func isPure(in *ir.Instr) bool {
	switch op := in.Op(); op {
	case ir.GetElementPtr, ir.Select, ir.FNeg, ir.ExtractValue, ir.InsertValue, ir.ExtractElement, ir.InsertElement, ir.ShuffleVector:
		return true
	case ir.Call:
		return in.HasFnAttr(ir.AttrSpeculatable) && !in.MayAccessMemory() && in.Intrinsic() != intrinsic.ThreadLocalAddress
	default:
		return op.IsBinary() || op.IsCast() || op.IsCompare()
	}
}

func canRecompute(in *ir.Instr) bool {
	for u := range in.Uses() {
		if u.Instr().Op().IsEHPad() || u.Block().FirstInsertionPoint() == nil {
			return false
		}
	}
	return true
}

// recompute gives each other block that uses an instruction a copy of its own.
func recompute(in *ir.Instr) {
	copies := map[*ir.Block]*ir.Instr{in.Block(): in}
	for _, u := range slices.Collect(in.Uses()) {
		b := u.Block()
		if copies[b] == nil {
			copies[b] = in.Clone().Named(in.Name())
			b.InsertAtTop(copies[b])
		}
		u.Set(copies[b])
	}
	if !in.HasUses() {
		edit.Salvage(in)
		in.Erase()
	}
}

func (c *coroutine) insertSpills() {
	waysOut, tooLate := c.waysOut(), c.afterSaves()
	for _, s := range c.spills {
		if s.field == nil { // an alloca, which has moved to the frame itself
			continue
		}
		for _, place := range c.placesToStore(s.value, &waysOut, &tooLate) {
			b := edit.Before(place)
			b.Add(ir.NewStore(s.value, c.address(b, s.field, edit.Suffixed(s.value, ".spill.addr")), s.field.align), "")
		}
	}
	for _, s := range c.spills {
		if s.field != nil {
			c.reload(s)
		}
	}
}

func (c *coroutine) placesToStore(v ir.Value, waysOut *ir.BlockSet, tooLate *ir.InstrSet) (places []*ir.Instr) {
	in := ir.AsInstr(v)
	switch {
	case in == nil || !c.tree.AvailableAt(c.begin, in):
		return []*ir.Instr{c.begin.Next()}
	case !waysOut.Has(in.Block()) || tooLate.Has(in):
		if place := after(in, edit.CFG{Tree: c.tree}); place != nil {
			return []*ir.Instr{place}
		}
	}
	// The frame may be gone where the value is made, but it is there at the next save.
	for _, p := range c.points {
		if c.tree.AvailableAt(in, p.save) {
			places = append(places, p.save)
		}
	}
	return places
}

func (c *coroutine) reload(s *spill) {
	v, home := s.value, c.home(s.value)
	uses := slices.Collect(v.Uses())
	variable := edit.NewSSA(v.Type(), v.Name())
	variable.Define(home, v)
	for _, p := range c.points {
		variable.Define(p.resume, ir.Poison(v.Type()))
	}
	for _, p := range c.neededAt(v) {
		b := edit.Before(p.resume.First())
		address := c.address(b, s.field, edit.Suffixed(v, ".reload.addr"))
		load := b.Add(ir.NewLoad(v.Type(), address, s.field.align), edit.Suffixed(v, ".reload"))
		c.optional = append(c.optional, load)
		variable.Define(p.resume, load)
	}
	for _, u := range uses {
		if b := u.Block(); c.isResume(b) {
			u.Set(variable.Known(b))
		} else if b != home {
			variable.Rewrite(u)
		}
	}
	if in := ir.AsInstr(v); in != nil {
		variable.RewriteRecords(in)
	}
}
