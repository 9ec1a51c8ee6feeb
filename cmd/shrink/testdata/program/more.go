package main

import (
	"runtime"
	"syscall/js"
)

// tangle has a loop with two entrances, and is switched away from inside it.
func tangle(n int) (sum int) {
	if n%2 == 1 {
		goto odd
	}
even:
	runtime.Gosched()
	sum, n = sum+n, n-1
odd:
	sum, n = 2*sum+1, n-1
	if n > 0 {
		goto even
	}
	return sum
}

// nest is resumed at every depth, with other pointers alive at each, while its nodes are collected.
func nest() (sum int) {
rows:
	for i := range 4 {
		outer := chain(i)
		for j := 0; ; j++ {
			inner := chain(j)
			for k := range j {
				if runtime.Gosched(); k == 2 {
					continue rows
				}
				sum += outer.value*inner.value + k
			}
		}
	}
	return sum
}

//go:noinline
func third(first, second *node, list []int) int { return first.value + second.next.value + list[2] }

func fault(first, second *node, list []int) (message string) {
	defer func() {
		runtime.GC()
		message = recover().(error).Error()
	}()
	third(first, second, list)
	return "none"
}

// calledBack has its stack moved while JavaScript is running.
func calledBack() int {
	kept := node{value: 7}
	callback := js.FuncOf(func(js.Value, []js.Value) any { return chain(5000).value })
	defer callback.Release()
	return callback.Invoke().Int() + *indirect(&kept.value)
}

//go:noinline
func indirect(p *int) *int { return p }

func printMore() {
	println(tangle(10), tangle(11), nest(), calledBack())
	two := chain(1)
	println(fault(nil, two, nil), fault(two, two.next, nil), fault(two, two, []int{1}))
}
