// This program leans on what shrink touches: jumps, resumption, and the tables that the runtime reads.
package main

import (
	"runtime"
	"strings"
)

type node struct {
	next  *node
	value int
}

// chain makes the stack grow and move, with a collection at the bottom that must find each frame's node.
func chain(depth int) *node {
	n := &node{value: depth}
	if depth == 0 {
		runtime.GC()
		return n
	}
	n.next = chain(depth - 1)
	return n
}

func collatz(n int, steps chan<- int) {
	for n != 1 {
		switch n % 2 {
		case 0:
			n /= 2
		default:
			n = 3*n + 1
		}
		steps <- n
	}
	close(steps)
}

type catcher struct{ caught *bool }

func (c catcher) directly()   { *c.caught = recover() != nil }
func (c catcher) indirectly() { c.directly() }

// catches defers a method through a wrapper, into which indirectly is inlined.
func catches(direct bool) (caught bool) {
	defer func() { recover() }()
	if direct {
		defer catcher{&caught}.directly()
	} else {
		defer catcher{&caught}.indirectly()
	}
	var missing *node
	return missing.value > 0
}

func main() {
	sum := 0
	for n := chain(1000); n != nil; n = n.next {
		sum += n.value
	}
	steps, count := make(chan int), 0
	go collatz(27, steps)
	for range steps {
		count++
	}
	printMore()
	trace := make([]byte, 1000)
	println(sum, count, catches(true), catches(false), strings.Contains(string(trace[:runtime.Stack(trace, false)]), "main.main()"))
}
