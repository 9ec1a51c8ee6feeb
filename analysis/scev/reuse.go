package scev

// A function gets a new Evolution after nearly every change to a loop. This file lets each use the memory of an earlier one.

import (
	"sync"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

// stock hands out zeroed elements, many from one allocation.
type stock[T any] struct {
	chunk []T
	used  int
}

func (s *stock[T]) take(n int) []T {
	const least, most = 16, 512
	if s.used+n > len(s.chunk) {
		s.chunk, s.used = make([]T, max(n, least, min(2*len(s.chunk), most))), 0
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

func (s *stock[T]) emptied() stock[T] {
	clear(s.chunk[:s.used])
	return stock[T]{chunk: s.chunk}
}

// stocks are what an Evolution makes its parts from.
type stocks struct {
	exprs    stock[Expr]
	operands stock[*Expr]
	notes    stock[learned]
	guards   stock[guard]
}

// tableSize is how many places a hash table starts with.
const tableSize = 128

var released = sync.Pool{New: func() any {
	return &Evolution{
		exprs: exprTable{buckets: make([]*Expr, tableSize)}, values: valueTable{slots: make([]description, tableSize)},
		counts: map[*analysis.Loop]*Counts{}, guards: map[*ir.Block][]guard{},
		facts: facts.Query{Memo: new(facts.Memo)},
	}
}}

// Release gives the Evolution's memory to a later one. Neither it nor its expressions may be used afterwards.
func (s *Evolution) Release() {
	clear(s.exprs.buckets)
	s.values.clear()
	clear(s.log)
	clear(s.provisional[:cap(s.provisional)])
	clear(s.counts)
	clear(s.guards)
	*s = Evolution{
		stocks: stocks{s.stocks.exprs.emptied(), s.stocks.operands.emptied(), s.stocks.notes.emptied(), s.stocks.guards.emptied()},
		exprs:  exprTable{buckets: s.exprs.buckets[:tableSize]}, values: valueTable{slots: s.values.slots[:tableSize]},
		facts: facts.Query{Memo: s.facts.Memo}, log: s.log[:0], provisional: s.provisional[:0],
		counts: s.counts, guards: s.guards,
	}
	released.Put(s)
}
