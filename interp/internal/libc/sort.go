// qsort and bsearch. They call the program, so each is a state machine that goes on when a comparison returns.

package libc

import "github.com/optplay/optplay/interp/internal/memory"

func (l *Library) order(c cell) int {
	l.Defined(c, "a comparison function returns %s")
	return asInt(c)
}

func (l *Library) bsearch(key, base cell, count, size uint64, compare cell) cell {
	if count > 0 {
		middle := base.Plus(count / 2 * size)
		l.host.CallBack(compare, key, middle, func(result cell) cell {
			if order := l.order(result); order < 0 {
				return l.bsearch(key, base, count/2, size, compare)
			} else if order > 0 {
				return l.bsearch(key, middle.Plus(size), count-count/2-1, size, compare)
			}
			return middle
		})
	}
	return cell{}
}

// mergeSort sorts the numbers of the elements, bottom-up, and moves the elements at the end. It is stable.
type mergeSort struct {
	*Library
	base, compare    cell
	size             uint64
	runs, merged     []uint64
	left, right      []uint64 // what is left of the two runs in hand
	runLength, taken int
}

func (l *Library) qsort(a []cell) {
	count := a[1].Bits
	if count < 2 || a[2].Bits == 0 {
		return
	}
	l.Memory.Write(a[0], memory.Product(count, a[2].Bits), 1)
	s := &mergeSort{Library: l, base: a[0], size: a[2].Bits, compare: a[3], runs: make([]uint64, count), runLength: 1}
	for i := range s.runs {
		s.runs[i] = uint64(i)
	}
	s.advance()
}

func (s *mergeSort) element(i uint64) cell { return s.base.Plus(i * s.size) }

// advance goes on until it needs a comparison, or is done.
func (s *mergeSort) advance() {
	for len(s.left) == 0 || len(s.right) == 0 {
		s.merged = append(append(s.merged, s.left...), s.right...)
		if s.taken == len(s.runs) {
			s.runs, s.merged, s.taken, s.runLength = s.merged, s.runs[:0], 0, 2*s.runLength
		}
		if s.runLength >= len(s.runs) {
			s.permute()
			return
		}
		middle, end := min(s.taken+s.runLength, len(s.runs)), min(s.taken+2*s.runLength, len(s.runs))
		s.left, s.right, s.taken = s.runs[s.taken:middle], s.runs[middle:end], end
	}
	s.host.CallBack(s.compare, s.element(s.left[0]), s.element(s.right[0]), s.compared)
}

func (s *mergeSort) compared(result cell) cell {
	first := &s.left
	if s.order(result) > 0 {
		first = &s.right
	}
	s.merged, *first = append(s.merged, (*first)[0]), (*first)[1:]
	s.advance()
	return cell{}
}

func (s *mergeSort) permute() {
	height, total := s.StackHeight(), uint64(len(s.runs))*s.size
	sorted := s.Allocate(memory.Stack, s.host.Site(), total, 1).Pointer()
	for to, from := range s.runs {
		s.Memmove(sorted.Plus(uint64(to)*s.size), s.element(from), s.size)
	}
	s.Memmove(s.base, sorted, total)
	s.PopStack(height)
}
