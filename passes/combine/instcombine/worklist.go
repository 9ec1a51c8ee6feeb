// The order of visits, which decides the result wherever two rewrites compete.

package instcombine

import (
	"github.com/optplay/optplay/ir"
)

// worklist is a stack of instructions to visit. Those that are postponed during one visit go onto it
// afterwards, so that they come off in the order in which they were postponed.
type worklist struct {
	stack, postponed instrStack
}

func (w *worklist) push(in *ir.Instr)       { w.stack.push(in) }
func (w *worklist) pop() *ir.Instr          { return w.stack.pop() }
func (w *worklist) postpone(in *ir.Instr)   { w.postponed.push(in) }
func (w *worklist) popPostponed() *ir.Instr { return w.postponed.pop() }

func (w *worklist) pushUsers(in *ir.Instr) {
	for u := in.FirstUse(); u != nil; u = u.Next() {
		w.push(u.Instr())
	}
}

// instrStack holds an instruction at most once, and passes over those that have been erased.
type instrStack struct {
	entries []*ir.Instr
	holds   ir.InstrSet
}

func (s *instrStack) push(in *ir.Instr) {
	if in.Block() != nil && s.holds.Add(in) {
		s.entries = append(s.entries, in)
	}
}

func (s *instrStack) pop() *ir.Instr {
	for len(s.entries) > 0 {
		top := s.entries[len(s.entries)-1]
		s.entries = s.entries[:len(s.entries)-1]
		s.holds.Remove(top)
		if !top.IsErased() {
			return top
		}
	}
	return nil
}
