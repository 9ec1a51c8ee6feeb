package unroll_test

// Loops of many shapes must compute what they did, for every count that an i8 can hold.

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/print"
)

// shape is a loop that hashes its counter, %i, until %next reaches a bound.
type shape struct {
	start, test string
	special     string // a condition that changes the hash
	sideExit    bool
	count       int // asked for by a hint, unless 0
}

func (s shape) text(name string) string {
	leave, hint := "br label %latch", ""
	if s.sideExit {
		leave = "%rare = icmp eq i8 %i, 77\n  br i1 %rare, label %done, label %latch"
	}
	result := "[ %sum, %latch ]" + map[bool]string{true: ", [ %before, %loop ]"}[s.sideExit]
	if s.count > 0 {
		hint = fmt.Sprintf(", !llvm.loop !%d", s.count)
	}
	return strings.NewReplacer("NAME", name, "START", s.start, "TEST", s.test, "SPECIAL", s.special,
		"LEAVE", leave, "HINT", hint, "RESULT", result).Replace(`
define i32 @NAME(i8 %from, i8 %n, i32 %seed) {
entry:
  %last = add i8 %n, -1
  %small = and i8 %n, 3
  br label %loop
loop:
  %i = phi i8 [ START, %entry ], [ %next, %latch ]
  %hash = phi i32 [ %seed, %entry ], [ %sum, %latch ]
  %before = phi i32 [ %seed, %entry ], [ %hash, %latch ]
  LEAVE
latch:
  %special = SPECIAL
  %factor = select i1 %special, i32 31, i32 37
  %scaled = mul i32 %before, %factor
  %wide = zext i8 %i to i32
  %mixed = xor i32 %scaled, %hash
  %sum = add i32 %mixed, %wide
  %next = add i8 %i, 1
  %more = TEST
  br i1 %more, label %loop, label %doneHINT
done:
  %result = phi i32 RESULT
  ret i32 %result
}`)
}

func shapes() (all []shape) {
	for _, start := range []string{"0", "%from"} {
		for _, test := range []string{"icmp ne i8 %next, %n", "icmp ult i8 %i, %small", "icmp ne i8 %next, 6", "icmp ne i8 %next, 100"} {
			for _, sideExit := range []bool{false, true} {
				for _, special := range []string{"icmp ult i8 %i, 2", "icmp eq i8 %i, %last"} {
					all = append(all, shape{start, test, special, sideExit, 0})
				}
				for _, count := range []int{2, 3, 4} {
					all = append(all, shape{start, test, "icmp ult i8 %i, 2", sideExit, count})
				}
			}
		}
	}
	return all
}

// program prints, for each shape, a hash of its results for every bound.
func program() string {
	var text, calls strings.Builder
	for i, s := range shapes() {
		text.WriteString(s.text(fmt.Sprint("f", i)))
		fmt.Fprintf(&calls, "  call void @try(ptr @f%d)\n", i)
	}
	for count := 2; count <= 4; count++ {
		fmt.Fprintf(&text, "\n!%d = distinct !{!%[1]d, !{!\"llvm.loop.unroll.count\", i32 %[1]d}}", count)
	}
	return text.String() + `
@format = constant [4 x i8] c"%x\0A\00"
declare i32 @printf(ptr, ...)
define void @try(ptr %f) noinline optnone {
entry:
  br label %loop
loop:
  %n = phi i8 [ 0, %entry ], [ %next, %loop ]
  %seed = phi i32 [ 1, %entry ], [ %hash, %loop ]
  %from = mul i8 %n, 6
  %result = call i32 %f(i8 %from, i8 %n, i32 %seed)
  %scaled = mul i32 %seed, 1000003
  %hash = add i32 %scaled, %result
  %next = add i8 %n, 1
  %more = icmp ne i8 %next, 0
  br i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i32 %hash)
  ret void
}
define i32 @main() {
` + calls.String() + "  ret i32 0\n}"
}

func TestUnrolledLoopsComputeTheSame(t *testing.T) {
	results := func(text string) []string { return strings.Fields(irtest.Tool(t, text, "lli-22", "-O0")) }
	m, remarks := optimized(t, program(), "function(loop-unroll<runtime;partial;upperbound>)")
	for _, kind := range []string{"stand in a row", "keeps its exit test", "in each turn\n", "a remainder does", "off its start", "last iteration"} {
		if !strings.Contains(remarks, kind) {
			t.Errorf("no shape gets the remark %q", kind)
		}
	}
	got, want := results(print.Module(m)), results(program())
	for i, s := range shapes() {
		if got[i] != want[i] {
			t.Errorf("%+v gives %s, want %s", s, got[i], want[i])
		}
	}
}
