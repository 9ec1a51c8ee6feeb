package ir

import "testing"

func TestComdatSizeFollowsEdits(t *testing.T) {
	m, first, second := NewModule("test"), &Comdat{Name: "first"}, &Comdat{Name: "second"}
	expect := func(when string, inFirst, inSecond int) {
		if m.ComdatSize(first) != inFirst || m.ComdatSize(second) != inSecond {
			t.Errorf("%s the sizes are %d and %d, want %d and %d", when, m.ComdatSize(first), m.ComdatSize(second), inFirst, inSecond)
		}
	}
	a, b := m.NewGlobalVar("a", m.Int(8), 0), m.NewGlobalVar("b", m.Int(8), 0)
	a.SetProps(Props{Comdat: first})
	expect("with no global in the module", 0, 0)
	m.Add(a)
	m.Add(b)
	b.SetProps(Props{Comdat: first})
	expect("with both added", 2, 0)
	a.SetProps(Props{Comdat: second})
	expect("after a move", 1, 1)
	b.Erase()
	expect("after an erasure", 0, 1)
}
