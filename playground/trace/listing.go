package trace

// A listing is a printed global, cut into entries that can each be followed from step to step.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
)

type listing []*block

// block is a basic block, a function's header or closing brace, or the whole of any other global.
// It never changes, so listings share it.
type block struct {
	text    string
	entries []entry
}

// entry is the whole lines that one thing is printed as.
type entry struct {
	identity identity
	content  uint64 // a hash of what it says, blind to how values are numbered
	kind     kind
	text     string
}

const entryBytes, pointerBytes = 40, 8

// identity is the ir.ID of a value, or else one of the numbers below. It is unique in a listing.
type identity uint64

const (
	closingBrace identity = 0
	firstRecord  identity = 1 << 32
)

type kind uint8

const (
	frame kind = iota // a header, a label or a brace
	instruction
	terminator
	debugRecord
)

func (e *entry) isInstruction() bool {
	return e != nil && (e.kind == instruction || e.kind == terminator)
}

// instruction gives the ID of an entry that is one, and otherwise 0.
func (e *entry) instruction() ir.ID {
	if !e.isInstruction() {
		return 0
	}
	return ir.ID(e.identity)
}

// body is the text without the blank line that comes before a label.
func (e *entry) body() string { return strings.TrimPrefix(e.text, "\n") }

func (l listing) entries() []*entry {
	var all []*entry
	for _, b := range l {
		for i := range b.entries {
			all = append(all, &b.entries[i])
		}
	}
	return all
}

// lister builds a listing from printed text, taking over the blocks of an older one that are the same.
type lister struct {
	rest    string  // the text that is in no entry yet
	owners  []ir.ID // whose each line of rest is
	older   map[identity]*block
	pending []entry
	listing listing
	bytes   int // in the blocks that are new
}

func newLister(text string, owners []ir.ID, older listing) *lister {
	l := &lister{rest: text, owners: owners, older: make(map[identity]*block, len(older))}
	for _, b := range older {
		l.older[b.entries[0].identity] = b
	}
	return l
}

// takeOwned takes the next lines that are blank or belong to a value.
func (l *lister) takeOwned(owner ir.ID) string {
	count := 0
	for count < len(l.owners) && (l.owners[count] == owner || count == 0 && l.rest[0] == '\n') {
		count++
	}
	return l.take(count)
}

func (l *lister) take(lines int) string {
	end := 0
	for range lines {
		end += strings.IndexByte(l.rest[end:], '\n') + 1
	}
	taken := l.rest[:end]
	l.rest, l.owners = l.rest[end:], l.owners[lines:]
	return taken
}

// reuse takes over an older block if the next lines are its text, which renumbering may have changed.
func (l *lister) reuse(label identity) bool {
	b := l.older[label]
	if b == nil || !strings.HasPrefix(l.rest, b.text) {
		return false
	}
	l.rest, l.owners = l.rest[len(b.text):], l.owners[strings.Count(b.text, "\n"):]
	l.listing = append(l.listing, b)
	return true
}

func (l *lister) add(e entry) { l.pending = append(l.pending, e) }

// endBlock makes a block of the entries added since the last one.
func (l *lister) endBlock() {
	b := l.older[l.pending[0].identity]
	if b == nil || !slices.Equal(b.entries, l.pending) {
		b = newBlock(l.pending)
		l.bytes += len(b.text) + len(b.entries)*entryBytes
	}
	l.listing, l.pending = append(l.listing, b), l.pending[:0]
}

// newBlock copies the text, so that it does not keep that of the whole function alive.
func newBlock(entries []entry) *block {
	texts := make([]string, len(entries))
	for i, e := range entries {
		texts[i] = e.text
	}
	b := &block{text: strings.Join(texts, ""), entries: slices.Clone(entries)}
	if len(entries) == 1 {
		b.text = strings.Clone(b.text) // Join returns a lone string as it is
	}
	rest := b.text
	for i, text := range texts {
		b.entries[i].text, rest = rest[:len(text)], rest[len(text):]
	}
	return b
}
