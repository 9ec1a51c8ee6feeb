package main

// This file finds how each processor is tuned from what opt's loop passes do for it.

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// loop is a function with a loop of unknown count around some code, which computes %next from %sum and %x.
func loop(name, options, code string) string {
	return fmt.Sprintf(`define i32 @%s(ptr %%p, i64 %%n) %s {
entry:
  br label %%loop
loop:
  %%i = phi i64 [0, %%entry], [%%step, %%loop]
  %%sum = phi i32 [0, %%entry], [%%next, %%loop]
  %%at = getelementptr i32, ptr %%p, i64 %%i
  %%x = load i32, ptr %%at
%s
  %%step = add i64 %%i, 1
  %%done = icmp eq i64 %%step, %%n
  br i1 %%done, label %%exit, label %%loop
exit:
  ret i32 %%next
}
`, name, options, code)
}

// bareLoop is the code size of a loop with one instruction for its code. Two of those units are not repeated in a copy.
const bareLoop = 5

// loopBuffer unrolls ever larger loops, and works back from the largest that is doubled.
func loopBuffer(triple, options string) int {
	const most = 80
	var module strings.Builder
	for size := bareLoop; size <= most; size++ {
		code := "  %t0 = sub i32 %x, %sum\n"
		for i := range size - bareLoop {
			code += fmt.Sprintf("  %%t%d = xor i32 %%t%d, %%x\n", i+1, i)
		}
		code = strings.ReplaceAll(code, fmt.Sprintf("%%t%d =", size-bareLoop), "%next =")
		// With a count that is known and even, only the budget decides.
		module.WriteString(strings.Replace(loop("f"+strconv.Itoa(size), options, code), "%step, %n", "%step, 2000006", 1))
	}
	doubled := strings.Count(opt(module.String(), "-mtriple="+triple, "-passes=loop-unroll", "-pass-remarks=loop-unroll"), "unrolled loop")
	if doubled == 0 {
		return 0
	}
	return 2*(bareLoop+doubled-1) - 2
}

var (
	processorName = regexp.MustCompile(`(?m)^  (\S+) +- Select the`)
	vectorized    = regexp.MustCompile(`width: (\d+), interleaved count: (\d+)`)
)

// processorLines gives, for each processor that code may be tuned for: the bits in the vectors that it prefers
// if it has all widths, its most interleaving, and its loop buffer.
func processorLines() (lines []string) {
	for arch, ablest := range map[string]string{"x86_64": "x86-64-v4", "aarch64": "generic"} {
		names := map[string]bool{}
		for _, match := range processorName.FindAllStringSubmatch(opt("", "-mtriple="+arch, "-mcpu=help"), -1) {
			names[match[1]] = true
		}
		for name := range names {
			options := fmt.Sprintf(`"target-cpu"="%s" "tune-cpu"="%s"`, ablest, name)
			report := opt(loop("f", options, "  %next = add i32 %sum, %x"), "-mtriple="+arch, "-passes=loop-vectorize", "-pass-remarks=loop-vectorize")
			choice := vectorized.FindStringSubmatch(report)
			lanes, _ := strconv.Atoi(choice[1])
			lines = append(lines, fmt.Sprintf("%s/%s %d %s %d", arch, name, 32*lanes, choice[2], loopBuffer(arch, options)))
		}
	}
	return lines
}
