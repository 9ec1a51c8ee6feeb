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
	entries []stackEntry
	holds   []*ir.Instr // by Index
}

type stackEntry struct {
	in    *ir.Instr
	index int
}

func (s *instrStack) push(in *ir.Instr) {
	if in.Block() == nil {
		return
	}
	index := in.Index()
	if index >= len(s.holds) {
		s.holds = append(s.holds, make([]*ir.Instr, in.Function().InstrIndexBound()-len(s.holds))...)
	}
	if s.holds[index] != in {
		s.holds[index] = in
		s.entries = append(s.entries, stackEntry{in, index})
	}
}

func (s *instrStack) pop() *ir.Instr {
	for len(s.entries) > 0 {
		top := s.entries[len(s.entries)-1]
		s.entries = s.entries[:len(s.entries)-1]
		if s.holds[top.index] == top.in {
			s.holds[top.index] = nil
		}
		if !top.in.IsErased() {
			return top.in
		}
	}
	return nil
}
