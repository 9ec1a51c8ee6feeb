package ir

// InstrMap is a side table with a T for each instruction of one function. It is a slice that grows
// as needed, which under wasm is many times faster than a map. Its zero value is empty.
type InstrMap[T any] struct{ slots []T }

// Get returns the entry of an instruction, or the zero T.
func (m *InstrMap[T]) Get(in *Instr) T { return slotAt(m.slots, in.index) }

// Set stores the entry of an instruction.
func (m *InstrMap[T]) Set(in *Instr, v T) { *m.At(in) = v }

// At points at the entry of an instruction, until the table next grows.
func (m *InstrMap[T]) At(in *Instr) *T {
	if int(in.index) >= len(m.slots) {
		m.slots = grown(m.slots, in.index)
	}
	return &m.slots[in.index]
}

// BlockMap is a side table with a T for each block of one function. Its zero value is empty.
type BlockMap[T any] struct{ slots []T }

// Get returns the entry of a block, or the zero T.
func (m *BlockMap[T]) Get(b *Block) T { return slotAt(m.slots, b.index) }

// Set stores the entry of a block.
func (m *BlockMap[T]) Set(b *Block, v T) { *m.At(b) = v }

// At points at the entry of a block, until the table next grows.
func (m *BlockMap[T]) At(b *Block) *T {
	if int(b.index) >= len(m.slots) {
		m.slots = grown(m.slots, b.index)
	}
	return &m.slots[b.index]
}

func slotAt[T any](slots []T, index int32) (entry T) {
	if uint(index) < uint(len(slots)) {
		return slots[index]
	}
	return entry
}

func grown[T any](slots []T, index int32) []T {
	larger := make([]T, max(int(index)+16, 2*len(slots)))
	copy(larger, slots)
	return larger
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

type bitSet []uint64

func (s bitSet) has(i int32) bool { return slotAt(s, i>>6)>>(i&63)&1 != 0 }

func (s *bitSet) add(i int32) bool {
	if s.has(i) {
		return false
	}
	if int(i>>6) >= len(*s) {
		*s = grown(*s, i>>6)
	}
	(*s)[i>>6] |= 1 << (i & 63)
	return true
}

func (s bitSet) remove(i int32) {
	if s.has(i) {
		s[i>>6] &^= 1 << (i & 63)
	}
}
