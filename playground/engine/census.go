package engine

// Counting instructions while passes run, from the IR alone. Epochs say which blocks to look at, and IDs only grow,
// so an instruction is new since some moment if its ID is above all that there were then.

import "github.com/optplay/optplay/ir"

type census struct {
	module *ir.Module
	tally
	bodies  map[*ir.Function]*body
	all     []*body
	changes []change // in order of time
	walks   int      // how often since has gone through the changes
}

// tally is the state of a census at some moment.
type tally struct {
	epoch        ir.Epoch
	newest       ir.ID // of any instruction so far
	instructions int
	changeCount  int
}

// body is a function that has had instructions.
type body struct {
	function *ir.Function
	size     int
	born     int // its first place in census.changes
	walk     int // the last that met it
}

// change says that a pass changed a function, and how many instructions that gained.
type change struct {
	*body
	added int
}

func newCensus(m *ir.Module) *census {
	c := &census{module: m, bodies: map[*ir.Function]*body{}}
	for _, f := range m.Functions() {
		c.recount(f, tally{})
	}
	c.epoch = m.Epoch()
	return c
}

// update takes in what a step did. If it was given a function, it can have changed no other's body.
func (c *census) update(only *ir.Function) {
	if c.module.Epoch() == c.epoch {
		return
	}
	before := c.tally
	c.epoch = c.module.Epoch()
	hasGlobalChanged := c.module.GlobalsEpoch() > before.epoch
	if only != nil && !hasGlobalChanged {
		c.recount(only, before)
		return
	}
	for _, f := range c.module.Functions() {
		if f.Epoch() > before.epoch {
			c.recount(f, before)
		}
	}
	for i := 0; hasGlobalChanged && i < len(c.all); i++ {
		if b := c.all[i]; b.size > 0 && b.function.Module() == nil {
			c.note(b, 0, 0)
		}
	}
}

func (c *census) recount(f *ir.Function, before tally) {
	b := c.bodies[f]
	if b == nil && f.IsDeclaration() {
		return
	}
	size, added := 0, 0
	for block := f.Entry(); block != nil; block = block.Next() {
		size += block.Len()
		if block.Epoch() < before.epoch {
			continue
		}
		for in := block.First(); in != nil; in = in.Next() {
			if in.ID() > before.newest {
				added++
				c.newest = max(c.newest, in.ID())
			}
		}
	}
	if b == nil {
		// It may have taken over the blocks of another function, which a diff shows as removed there and added here.
		b, added = &body{function: f, born: len(c.changes)}, size
		c.bodies[f], c.all = b, append(c.all, b)
	}
	c.note(b, size, added)
}

func (c *census) note(b *body, size, added int) {
	c.instructions += size - b.size
	b.size = size
	c.changes = append(c.changes, change{b, added})
	c.changeCount++
}

// since gives the net change from an earlier moment. What came and went in between does not count.
func (c *census) since(then tally) (added, removed int) {
	changes := c.changes[then.changeCount:]
	c.walks++
	for _, each := range changes {
		switch {
		case each.added == 0 || each.size == 0 || each.walk == c.walks:
			continue
		case len(changes) == 1:
			added += each.added
		case each.born >= then.changeCount:
			added += each.size
		default:
			added += c.addedTo(each.function, then)
		}
		each.walk = c.walks
	}
	return added, max(then.instructions+added-c.instructions, 0)
}

func (c *census) addedTo(f *ir.Function, then tally) (count int) {
	for block := f.Entry(); block != nil; block = block.Next() {
		if block.Epoch() < then.epoch {
			continue
		}
		for in := block.First(); in != nil; in = in.Next() {
			if then.newest < in.ID() && in.ID() <= c.newest { // a newer one is of a pass that failed
				count++
			}
		}
	}
	return count
}
