package target

// What a processor likes in a vectorized loop.

// ReducesInOrder reports whether it pays to add up the lanes of a vector of floats one after the other.
func (m *Machine) ReducesInOrder() bool { return m.list >= neon }

// FillsWithNarrowest reports whether it pays to fill a register with a loop's narrowest values, although
// the wider ones then take several.
func (m *Machine) FillsWithNarrowest() bool { return m.list >= neon }

// InterleavesScalars reports whether it pays to do iterations side by side without vectors.
func (m *Machine) InterleavesScalars() bool { return m.list >= neon }

// AddressPrice is what the address of a scalar access costs, beyond the access.
func (m *Machine) AddressPrice() int {
	if m.list >= neon {
		return 1
	}
	return 0
}

// LaneAddressPrice is AddressPrice for one of the scalar accesses that stand for a vector. The address may move
// evenly, and by a known number of bytes, which is 0 otherwise.
func (m *Machine) LaneAddressPrice(isEven bool, bytes int64) int {
	const irregular, near = 10, 64
	switch {
	case m.list >= neon && (bytes == 0 || max(bytes, -bytes) > near):
		return irregular
	case m.list >= avx2, m.list == noTarget, bytes != 0:
		return m.AddressPrice()
	case isEven:
		return 1
	}
	return irregular
}

// HasDotProducts reports whether one instruction can widen narrow lanes, multiply them, and add neighbours to a sum.
func (m *Machine) HasDotProducts() bool { return m.list == appleNeon }
