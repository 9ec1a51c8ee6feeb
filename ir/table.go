package ir

// InstrMap is a side table with a T for each instruction of one function. It is a slice that grows
// as needed, which under wasm is many times faster than a map. Its zero value is empty.
type InstrMap[T any] struct{ window[T] }

// Get returns the entry of an instruction, or the zero T.
func (m *InstrMap[T]) Get(in *Instr) T { return m.get(in.index) }

// Set stores the entry of an instruction.
func (m *InstrMap[T]) Set(in *Instr, v T) { *m.At(in) = v }

// At points at the entry of an instruction, until the table next grows.
func (m *InstrMap[T]) At(in *Instr) *T {
	if !m.covers(in.index) {
		m.widen(in.index, in.home.instrIndexes())
	}
	return &m.slots[in.index-m.first]
}

// Reset empties the table and makes it cover a function, in the room that it has if that is enough.
func (m *InstrMap[T]) Reset(f *Function) { m.reset(f.numInstrIndexes) }

// BlockMap is a side table with a T for each block of one function. Its zero value is empty.
type BlockMap[T any] struct{ window[T] }

// Get returns the entry of a block, or the zero T.
func (m *BlockMap[T]) Get(b *Block) T { return m.get(b.index) }

// Set stores the entry of a block.
func (m *BlockMap[T]) Set(b *Block, v T) { *m.At(b) = v }

// At points at the entry of a block, until the table next grows.
func (m *BlockMap[T]) At(b *Block) *T {
	if !m.covers(b.index) {
		m.widen(b.index, b.function.blockIndexes())
	}
	return &m.slots[b.index-m.first]
}

// Reset empties the table and makes it cover a function, in the room that it has if that is enough.
func (m *BlockMap[T]) Reset(f *Function) { m.reset(f.numBlockIndexes) }

// window is a slice that covers only the stretch of indexes in use, so that a table about one loop
// is small however long its function is.
type window[T any] struct {
	first int32
	slots []T
}

func (w *window[T]) get(index int32) (entry T) {
	if i := uint(index - w.first); i < uint(len(w.slots)) {
		return w.slots[i]
	}
	return entry
}

func (w *window[T]) covers(index int32) bool { return uint(index-w.first) < uint(len(w.slots)) }

func (w *window[T]) reset(all int32) { w.first, w.slots = 0, append(w.slots[:0], make([]T, all)...) }

// widen makes the window cover an index. Once it would hold a good part of all the indexes that there
// are so far, it takes them all, which saves the steps between.
func (w *window[T]) widen(index, all int32) {
	first, size := widened(w.first, int32(len(w.slots)), index)
	if first+size <= all && all <= 4*size {
		first, size = 0, all
	}
	larger := make([]T, size)
	if w.slots != nil {
		copy(larger[w.first-first:], w.slots)
	}
	w.first, w.slots = first, larger
}

// CompactIndexes numbers the instructions afresh if most indexes belong to erased ones, so that side tables stay short.
// That counts as a change, since it spoils every such table.
func (f *Function) CompactIndexes() {
	const slack = 64
	if int(f.numInstrIndexes) <= 2*f.NumInstrs()+slack {
		return
	}
	f.numInstrIndexes = 0
	for in := range f.Instrs() {
		in.index = f.numInstrIndexes
		f.numInstrIndexes++
	}
	f.touch()
}

// instrIndexes is how many indexes a function, which may be nil, has given to instructions.
func (f *Function) instrIndexes() int32 {
	if f == nil {
		return 0
	}
	return f.numInstrIndexes
}

func (f *Function) blockIndexes() int32 {
	if f == nil {
		return 0
	}
	return f.numBlockIndexes
}

// widened is a stretch that holds an old one and an index, and is about twice as long or more.
func widened(first, size, index int32) (newFirst, newSize int32) {
	const least = 16
	switch {
	case size == 0:
		return max(index-least/2, 0), least
	case index < first:
		newFirst = max(min(index-least, first-size), 0)
		return newFirst, first + size - newFirst
	}
	return first, max(index-first+least, 2*size)
}

// BlockSet is a set of blocks of one function. Its zero value is empty.
type BlockSet struct{ bits bitSet }

// Has reports whether the block is in the set.
func (s *BlockSet) Has(b *Block) bool { return s.bits.has(b.index) }

// Add puts the block in the set, and reports whether it is new there.
func (s *BlockSet) Add(b *Block) bool { return s.bits.add(b.index) }

// Remove takes the block out of the set.
func (s *BlockSet) Remove(b *Block) { s.bits.remove(b.index) }

// InstrSet is a set of instructions of one function. Its zero value is empty.
type InstrSet struct{ bits bitSet }

// Has reports whether the instruction is in the set.
func (s *InstrSet) Has(in *Instr) bool { return s.bits.has(in.index) }

// Add puts the instruction in the set, and reports whether it is new there.
func (s *InstrSet) Add(in *Instr) bool { return s.bits.add(in.index) }

// Remove takes the instruction out of the set.
func (s *InstrSet) Remove(in *Instr) { s.bits.remove(in.index) }

// bitSet holds the first indexes in itself, so that a set about a small function allocates nothing.
type bitSet struct {
	first [wordsInside]uint64
	later window[uint64]
}

const wordsInside = 8

func (s *bitSet) has(i int32) bool {
	if n := uint32(i) >> 6; n < wordsInside {
		return s.first[n]>>(i&63)&1 != 0
	}
	return s.later.get(i>>6)>>(i&63)&1 != 0
}

func (s *bitSet) word(i int32) *uint64 {
	if n := uint32(i) >> 6; n < wordsInside {
		return &s.first[n]
	}
	if !s.later.covers(i >> 6) {
		s.later.widen(i>>6, 0)
	}
	return &s.later.slots[i>>6-s.later.first]
}

func (s *bitSet) add(i int32) bool {
	word, bit := s.word(i), uint64(1)<<(i&63)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}

func (s *bitSet) remove(i int32) {
	if s.has(i) {
		*s.word(i) &^= 1 << (i & 63)
	}
}
