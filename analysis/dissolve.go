package analysis

import "slices"

// Dissolve erases a loop that no longer goes round. Its parent gets its blocks and its inner loops.
func (l *Loop) Dissolve() {
	heirs := slices.Clone(l.children)
	if l.parent == nil {
		slices.Reverse(heirs)
	}
	for _, child := range heirs {
		child.parent = l.parent
	}
	siblings := *l.siblings()
	i := slices.Index(siblings, l)
	*l.siblings() = slices.Concat(siblings[:i], heirs, siblings[i+1:])
	for _, b := range l.blocks {
		if l.info.Of(b) == l {
			l.info.innermost.Set(b, l.parent)
		}
	}
	l.children, l.erased = nil, true
	l.info.reshaped()
}
