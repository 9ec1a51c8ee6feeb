// The index of a table: for each rewrite, what an operation needs to match it and where it is written. A run matches
// few of the rewrites, so each is parsed only when an operation has all that it needs. The built-in indexes are made
// ahead of time, and so an index is a string of bytes:
//
//	index   = { root:text group:text }
//	group   = { rule clause path:text need need need preds flags shape shape commutes }
//	text    = length bytes
//
// All else is a varint. A rule is counted from that of the rewrite before, and a clause within its rule.

package rules

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"sync"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
)

// maxRewrites bounds the work that a user's text can ask of the checker.
const maxRewrites = 5000

// entry is a rewrite that may not have been parsed yet.
type entry struct {
	passage *passage
	clause  int
	path    string // see variant
	parsing sync.Once
	parsed  *rewrite
}

func (e *entry) rewrite() *rewrite {
	e.parsing.Do(func() {
		c := e.passage.read().clauses[e.clause]
		var err *diag.Error
		if e.parsed, err = c.parse(follow(e.path, c.tokens(), c.families)); err != nil {
			panic(err.Render("indexed rules", c.source)) // it was parsed to make the index
		}
	})
	return e.parsed
}

// makeIndex parses every rewrite, of which there may be at most so many.
func (t *Table) makeIndex(most int) (string, *diag.Error) {
	groups, lastRule := map[string][]byte{}, map[string]int{}
	for ruleNumber, p := range t.passages {
		for clauseNumber, c := range p.read().clauses {
			rewrites, err := c.compile()
			if err != nil {
				return "", err
			}
			if most -= len(rewrites); most < 0 {
				return "", &diag.Error{Start: c.start, End: c.end, Message: "there are too many rewrites"}
			}
			for _, r := range rewrites {
				root := r.pattern[0].op.name
				group := appendNumbers(groups[root], uint64(ruleNumber-lastRule[root]), uint64(clauseNumber))
				groups[root], lastRule[root] = r.appendNeeds(appendText(group, r.path)), ruleNumber
			}
		}
	}
	var index []byte
	for _, root := range slices.Sorted(maps.Keys(groups)) {
		index = appendText(appendText(index, root), string(groups[root]))
	}
	return string(index), nil
}

func (r *rewrite) appendNeeds(to []byte) []byte {
	root, needs, second := r.pattern[0], r.needs(), anyShape
	if len(root.operands) > 1 {
		second = root.operands[1].shape()
	}
	return appendNumbers(to, uint64(needs[0]), uint64(needs[1]), uint64(needs[2]), uint64(root.preds), uint64(root.flags),
		uint64(root.operands[0].shape()), uint64(second), uint64(boolToInt(root.commutes())))
}

// useIndex makes the table ready to match.
func (t *Table) useIndex(index string) {
	t.shelves = new(shelves)
	for d := (decoder{index}); d.rest != ""; {
		k := int(operators()[d.text()].key())
		if k >= len(t.groups) {
			t.groups = append(t.groups, make([]*group, k+1-len(t.groups))...)
		}
		t.groups[k] = &group{encoded: d.text()}
	}
}

func (t *Table) decodeGroup(encoded string) (all []candidate) {
	rule := 0
	for d := (decoder{encoded}); d.rest != ""; {
		rule += int(d.number())
		var c candidate
		c.entry = &entry{passage: t.passages[rule], clause: int(d.number()), path: d.text()}
		c.needs = [maxOperands]traits{traits(d.number()), traits(d.number()), traits(d.number())}
		c.preds, c.flags = cmp.Or(predicateSet(d.number()), anyPredicate), ir.Flags(d.number())
		c.shapes = [2]shape{shape(d.number()), shape(d.number())}
		all = append(all, c)
		if commutes := d.number() != 0; commutes && c.swapped() != c {
			all = append(all, c.swapped())
		}
	}
	return all
}

func appendNumbers(to []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		to = binary.AppendUvarint(to, n)
	}
	return to
}

func appendText(to []byte, text string) []byte {
	return append(appendNumbers(to, uint64(len(text))), text...)
}

type decoder struct{ rest string }

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint([]byte(d.rest[:min(len(d.rest), binary.MaxVarintLen64)]))
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) text() string {
	size := d.number()
	text := d.rest[:size]
	d.rest = d.rest[size:]
	return text
}
