package analysis

// Slab hands out short slices from a few long ones, and after Clear hands out the same room again. Its zero value works.
type Slab[T any] struct {
	chunks [][]T
	opened int // how many of the chunks are in use
	rest   []T // of the last of those
}

// Take returns n zero values.
func (s *Slab[T]) Take(n int) []T {
	if n > len(s.rest) {
		s.open(n)
	}
	piece := s.rest[:n:n]
	s.rest = s.rest[n:]
	return piece
}

// New returns one zero value.
func (s *Slab[T]) New() *T { return &s.Take(1)[0] }

// Append is the built-in append, with room from the slab.
func (s *Slab[T]) Append(list []T, v T) []T {
	if len(list) == cap(list) {
		list = append(s.Take(3*len(list) + 1)[:0], list...)
	}
	return append(list, v)
}

// Clear takes back all that was handed out, which must not be used any more.
func (s *Slab[T]) Clear() { s.opened, s.rest = 0, nil }

func (s *Slab[T]) open(n int) {
	const least, doublings = 8, 6
	if s.opened == len(s.chunks) {
		s.chunks = append(s.chunks, nil)
	}
	size := max(n, least<<min(s.opened, doublings))
	s.rest = append(s.chunks[s.opened][:0], make([]T, size)...)
	s.chunks[s.opened] = s.rest
	s.opened++
}
