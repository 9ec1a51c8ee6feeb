package analysis

import "slices"

// Dissolve erases an innermost loop that no longer goes round. Its blocks stay in the loop around it.
func (l *Loop) Dissolve() {
	for _, b := range l.blocks {
		l.info.innermost.Set(b, l.parent)
	}
	*l.siblings() = slices.DeleteFunc(slices.Clone(*l.siblings()), func(sibling *Loop) bool { return sibling == l })
	l.erased = true
}
