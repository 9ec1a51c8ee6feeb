package analysis

// Hash tables for the inner loops of passes. Unlike a Go map they are emptied at once, and keep their room, so one that is
// held in [Scratch] soon stops allocating. Under wasm they are also several times faster. No entry is ever deleted: set it to
// the zero value, which is what a missing key has.

import "github.com/optplay/optplay/ir"

// Table maps keys, whose hashes the caller works out, to values. Its zero value is empty.
type Table[K comparable, V any] struct {
	keys   keySet[K]
	values []V
}

// Get returns the value of a key, or the zero V.
func (t *Table[K, V]) Get(key K, hash uint64) (v V) {
	if place := t.keys.find(key, hash); place >= 0 {
		return t.values[place]
	}
	return v
}

// Place enters a key if it is new, and returns how many keys were entered before it.
func (t *Table[K, V]) Place(key K, hash uint64) int {
	place := t.keys.enter(key, hash)
	if place == len(t.values) {
		var zero V
		t.values = append(t.values, zero)
	}
	return place
}

// Value points at the value in a place, until the table next grows.
func (t *Table[K, V]) Value(place int) *V { return &t.values[place] }

// Len is the number of keys.
func (t *Table[K, V]) Len() int { return len(t.values) }

// Clear empties the table.
func (t *Table[K, V]) Clear() {
	t.keys.entries, t.keys.slots, t.values = t.keys.entries[:0], t.keys.slots[:0], t.values[:0]
}

// PairMap is a Table whose keys are two IDs.
type PairMap[V any] struct{ Table[uint64, V] }

// Pair joins two IDs into one number.
func Pair(x, y ir.ID) uint64 { return uint64(x)<<32 | uint64(y) }

// Get returns the value of a pair, or the zero V.
func (m *PairMap[V]) Get(x, y ir.ID) V { return m.Table.Get(Pair(x, y), Pair(x, y)) }

// Place is [Table.Place].
func (m *PairMap[V]) Place(x, y ir.ID) int { return m.Table.Place(Pair(x, y), Pair(x, y)) }

// At points at the value of a pair, until the table next grows.
func (m *PairMap[V]) At(x, y ir.ID) *V { return m.Value(m.Place(x, y)) }

// ValueMap is a Table whose keys are values of one module.
type ValueMap[V any] struct{ Table[uint64, V] }

// Get returns what is kept for v, or the zero V.
func (m *ValueMap[V]) Get(v ir.Value) V {
	id := uint64(v.ID())
	return m.Table.Get(id, id)
}

// At points at what is kept for v, until the table next grows.
func (m *ValueMap[V]) At(v ir.Value) *V {
	id := uint64(v.ID())
	return m.Value(m.Place(id, id))
}

// Set keeps something for v.
func (m *ValueMap[V]) Set(v ir.Value, kept V) { *m.At(v) = kept }

// Hash hashes a short text and some numbers.
func Hash(text string, numbers ...uint64) (hash uint64) {
	for i := range len(text) {
		hash = hash*257 + uint64(text[i])
	}
	for _, n := range numbers {
		hash = (hash ^ n) * golden
		hash ^= hash >> 32
	}
	return hash
}

// golden is 2⁶⁴ divided by the golden ratio. Multiplying by it scatters numbers that are near each other.
const golden = 0x9e3779b97f4a7c15

// keySet numbers keys in the order that they come. It probes linearly.
type keySet[K comparable] struct {
	entries []keyEntry[K]
	slots   []int32 // a place in entries plus one, or zero; a power of two of them, and at most half are taken
}

type keyEntry[K any] struct {
	key       K
	scattered uint32
}

func scatter(hash uint64) uint32 { return uint32(hash * golden >> 32) }

// find returns the place of a key, or -1.
func (s *keySet[K]) find(key K, hash uint64) int {
	if len(s.slots) == 0 {
		return -1
	}
	return int(*s.slotFor(key, scatter(hash))) - 1
}

func (s *keySet[K]) enter(key K, hash uint64) int {
	if 2*len(s.entries) >= len(s.slots) {
		s.grow()
	}
	slot := s.slotFor(key, scatter(hash))
	if *slot == 0 {
		s.entries = append(s.entries, keyEntry[K]{key, scatter(hash)})
		*slot = int32(len(s.entries))
	}
	return int(*slot) - 1
}

// slotFor finds the slot that a key has, or else the free one that it would get.
func (s *keySet[K]) slotFor(key K, scattered uint32) *int32 {
	for i := scattered; ; i++ {
		slot := &s.slots[i&uint32(len(s.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if e := &s.entries[*slot-1]; e.scattered == scattered && e.key == key {
			return slot
		}
	}
}

func (s *keySet[K]) grow() {
	size := uint32(max(4*len(s.slots), 64))
	s.slots = append(s.slots[:0], make([]int32, size)...)
	for place := range s.entries {
		i := s.entries[place].scattered
		for s.slots[i&(size-1)] != 0 {
			i++
		}
		s.slots[i&(size-1)] = int32(place + 1)
	}
}
