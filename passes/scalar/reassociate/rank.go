package reassociate

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

// This file decides the order of operands: by rank, except that a pair which several trees share goes
// first, so that it can be computed once.

// rank holds a block's place in its high half, and a depth within the block in its low half.
type rank uint64

// rankPinned ranks the blocks, and in each the instructions that cannot move, in their order.
func (p *pass) rankPinned(blocks []*ir.Block) {
	for i, b := range blocks {
		r := rank(i+1) << 32
		p.blockRanks.Set(b, r)
		for in := range b.Instrs() {
			if in.Op() == ir.Phi || in.MayAccessMemory() || !(facts.Query{}).SafeToSpeculate(in) || !in.AlwaysContinues() {
				r++
				p.ranks.Set(in, r)
			}
		}
	}
}

// rankOf is one more than the highest rank of a value's operands. A negation or a complement adds
// nothing, so that it sorts beside the value that it may cancel.
func (p *pass) rankOf(v ir.Value) rank {
	if arg, ok := v.(*ir.Arg); ok {
		return rank(arg.Index() + 3)
	}
	wanted := ir.AsInstr(v)
	if wanted == nil {
		return 0
	}
	for work := append(make([]*ir.Instr, 0, 8), wanted); p.ranks.Get(wanted) == 0; {
		in, waiting := work[len(work)-1], len(work)
		var highest rank
		for _, operand := range in.Operands() {
			if other := ir.AsInstr(operand); other != nil && p.ranks.Get(other) == 0 {
				work = append(work, other)
			} else {
				highest = max(highest, p.rankOf(operand))
			}
		}
		if len(work) == waiting {
			if highest == 0 || negated(in) == nil && facts.Not(in) == nil {
				highest++
			}
			p.ranks.Set(in, highest)
			work = work[:waiting-1]
		}
	}
	return p.ranks.Get(wanted)
}

// maxPairedTerms bounds the trees whose pairs are counted, which is quadratic work.
const maxPairedTerms = 10

type pair struct {
	op        ir.Opcode
	low, high ir.ID
}

func pairOf(op ir.Opcode, x, y ir.Value) pair {
	return pair{op, min(x.ID(), y.ID()), max(x.ID(), y.ID())}
}

func (p pair) hash() uint64 { return analysis.Pair(p.low, p.high) }

func (p *pass) countPairs(blocks []*ir.Block) {
	for _, b := range blocks {
		for root := range b.Instrs() {
			if user := onlyUser(root); !root.IsAssociative() || user != nil && user.Op() == root.Op() {
				continue
			}
			leaves := leavesOf(root, maxPairedTerms+1)
			if len(leaves) > maxPairedTerms {
				continue
			}
			seen := make([]pair, 0, 8)
			for i, x := range leaves {
				for _, y := range leaves[:i] {
					if both := pairOf(root.Op(), x, y); !slices.Contains(seen, both) {
						seen = append(seen, both)
						*p.pairs.Value(p.pairs.Place(both, both.hash()))++
					}
				}
			}
		}
	}
}

// leavesOf lists up to limit leaves of a tree, from right to left, and changes nothing.
func leavesOf(root *ir.Instr, limit int) (leaves []ir.Value) {
	for work := append(make([]ir.Value, 0, 8), root.Operand(0), root.Operand(1)); len(work) > 0 && len(leaves) < limit; {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; inner(v, root.Op()) != nil {
			work = append(work, v.(*ir.Instr).Operand(0), v.(*ir.Instr).Operand(1))
		} else {
			leaves = append(leaves, v)
		}
	}
	return leaves
}

// favourCommonPair moves to the innermost node the two terms that most trees share.
func (p *pass) favourCommonPair(t *tree) {
	terms := t.terms
	if len(terms) <= 2 || len(terms) > maxPairedTerms {
		return
	}
	// A term from a later block would keep the others from being combined early, as outside a loop.
	first := len(terms) - 2
	for first > 0 && p.homeOf(terms[first-1].value) == p.homeOf(terms[first].value) {
		first--
	}
	bestCount, bestRank, bestI, bestJ := 1, rank(0), 0, 0
	for j := len(terms) - 1; j > first; j-- {
		for i := j - 1; i >= first; i-- {
			both := pairOf(t.root.Op(), terms[i].value, terms[j].value)
			count, r := p.pairs.Get(both, both.hash()), max(terms[i].rank, terms[j].rank)
			if count > bestCount || count == bestCount && r < bestRank {
				bestCount, bestRank, bestI, bestJ = count, r, i, j
			}
		}
	}
	if bestCount > 1 {
		x, y := terms[bestI], terms[bestJ]
		t.terms = append(without(terms, bestI, bestJ), x, y)
	}
}

func (p *pass) homeOf(v ir.Value) *ir.Block {
	if in := ir.AsInstr(v); in != nil {
		return in.Block()
	}
	return p.f.Entry()
}
