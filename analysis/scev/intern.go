package scev

// This file makes each expression once, so that equal ones compare equal with ==.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// exprTable is a hash table whose chains run through the expressions.
type exprTable struct {
	buckets []*Expr // a power of two of them
	count   int
}

func (t *exprTable) bucket(hash uint32) **Expr { return &t.buckets[int(hash)&(len(t.buckets)-1)] }

// newExpr makes an expression without operands.
func (s *Evolution) newExpr(kind Kind, typ *ir.Type, hash uint32) *Expr {
	e := &s.stocks.exprs.take(1)[0]
	e.kind, e.typ, e.hash, e.size, e.width = kind, typ, hash, 1, int32(intType(typ).Bits())
	return s.exprs.add(e)
}

func (t *exprTable) add(e *Expr) *Expr {
	if t.count++; t.count > len(t.buckets) {
		old := t.buckets
		t.buckets = make([]*Expr, 4*len(old))
		for _, chain := range old {
			for chain != nil {
				next := chain.sameHash
				t.link(chain)
				chain = next
			}
		}
	}
	t.link(e)
	return e
}

func (t *exprTable) link(e *Expr) {
	head := t.bucket(e.hash)
	e.sameHash, *head = *head, e
}

func scramble(n uint64) uint32 { return uint32((n ^ n>>32) * 0x9e3779b97f4a7c15 >> 33) }

// Number returns a constant.
func (s *Evolution) Number(n apint.Int) *Expr {
	hash := scramble(n.Uint64()*131 + uint64(n.Width()))
	for e := *s.exprs.bucket(hash); e != nil; e = e.sameHash {
		if e.number == n {
			return e
		}
	}
	e := s.newExpr(Constant, s.module.Int(n.Width()), hash)
	e.number = n
	return e
}

// Const returns a constant as wide as a type.
func (s *Evolution) Const(t *ir.Type, n int64) *Expr {
	return s.Number(apint.NewSigned(intType(t).Bits(), n))
}

// Opaque returns a value as an Unknown, without looking at how it is computed.
func (s *Evolution) Opaque(v ir.Value) *Expr {
	hash := scramble(uint64(v.ID()))
	for e := *s.exprs.bucket(hash); e != nil; e = e.sameHash {
		if e.hash == hash && e.value == v {
			return e
		}
	}
	e := s.newExpr(Unknown, v.Type(), hash)
	e.value, e.leaves = v, leafOf(v.ID())
	return e
}

// intern returns an operation as it is given, and notes its flags. Only a recurrence has a loop.
func (s *Evolution) intern(kind Kind, t *ir.Type, l *analysis.Loop, flags Flags, ops ...*Expr) *Expr {
	sum, size, leaves := uint64(kind)<<40+uint64(t.ID())<<20, int32(0), leafSet(0)
	if l != nil {
		sum, leaves = sum+uint64(l.Header().ID()), leafOf(l.Header().ID())
	}
	for _, op := range ops {
		sum, size, leaves = sum+uint64(op.hash), min(size+op.size, 1<<20), leaves|op.leaves
	}
	hash, commutes := scramble(sum), kind != UDiv && kind != AddRec && kind != SeqUMin
	e := *s.exprs.bucket(hash)
	for e != nil && !(e.hash == hash && e.kind == kind && e.typ == t && e.loop == l && (slices.Equal(e.ops, ops) || commutes && isPermutation(e.ops, ops))) {
		e = e.sameHash
	}
	if e == nil {
		e = s.newExpr(kind, t, hash)
		e.size, e.leaves, e.loop, e.ops = size+1, leaves, l, s.stocks.operands.take(len(ops))
		copy(e.ops, ops)
	}
	e.learn(flags)
	return e
}

// isPermutation is needed because sorting leaves some operands in the order in which they came.
func isPermutation(a, b []*Expr) bool {
	var few [8]*Expr
	left := append(few[:0], b...)
	for _, op := range a {
		i := slices.Index(left, op)
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return len(left) == 0
}
