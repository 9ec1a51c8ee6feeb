package irtest

// Modules that grow in one direction, for finding what is quadratic and what recurses.

import (
	"fmt"
	"strconv"
	"strings"
)

const shapeHeader = `target triple = "x86_64-pc-linux-gnu"
@table = global [65536 x i32] zeroinitializer
declare void @use(i32)
`

// repeat writes a text n times, with # for a number from 1, #- for the one before, and #+ for the one after.
func repeat(n int, text string) string {
	var all strings.Builder
	for i := 1; i <= n; i++ {
		all.WriteString(strings.NewReplacer("#-", strconv.Itoa(i-1), "#+", strconv.Itoa(i+1), "#", strconv.Itoa(i)).Replace(text))
	}
	return all.String()
}

// summing is a function as a front end writes it: n variables and %sum in memory, and a body
// that goes from %b1 to the block after %bn.
func summing(n int, body string) string {
	return shapeHeader + "define i32 @f(ptr %p, i32 %n) {\nentry:\n  %sum = alloca i32\n" +
		repeat(n, "  %v# = alloca i32\n") + "  store i32 %n, ptr %sum\n  br label %b1\n" + body +
		fmt.Sprintf("b%d:\n  %%result = load i32, ptr %%sum\n  ret i32 %%result\n}\n", n+1)
}

// Functions is n pairs of a function and the local one that it calls, each pair with a global.
func Functions(n int) string {
	return shapeHeader + repeat(n, `
@g# = internal global i32 #
define internal i32 @helper#(i32 %x, i32 %k, i32 %unused) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %g = load i32, ptr @g#
  %small = icmp slt i32 %x, %g
  br i1 %small, label %call, label %done
call:
  %product = mul i32 %x, %k
  call void @use(i32 %product)
  store i32 %product, ptr %slot
  br label %done
done:
  %result = load i32, ptr %slot
  ret i32 %result
}
define i32 @f#(i32 %x) {
  %r = call i32 @helper#(i32 %x, i32 #, i32 0)
  ret i32 %r
}
`)
}

// CallChain is n functions, each of which calls the next.
func CallChain(n int) string {
	return repeat(n, "define internal i32 @f#(i32 %x) noinline {\n  %r = call i32 @f#+(i32 %x)\n  ret i32 %r\n}\n") +
		fmt.Sprintf("define i32 @f%d(i32 %%x) noinline {\n  ret i32 %%x\n}\n", n+1) +
		"define i32 @f(i32 %x) {\n  %r = call i32 @f1(i32 %x)\n  ret i32 %r\n}\n"
}

// Statements is one block of n statements, which load, compute, store and call.
func Statements(n int) string {
	return summing(n, "b1:\n"+repeat(n, `  %from# = getelementptr inbounds i32, ptr %p, i64 #
  %x# = load i32, ptr %from#
  store i32 %x#, ptr %v#
  %old# = load i32, ptr %sum
  %y# = load i32, ptr %v#
  %scaled# = mul nsw i32 %y#, #
  %new# = add nsw i32 %old#, %scaled#
  store i32 %new#, ptr %sum
  %to# = getelementptr inbounds [65536 x i32], ptr @table, i64 0, i64 #
  store i32 %new#, ptr %to#
  %twice# = call i32 @twice(i32 %y#)
  store i32 %twice#, ptr %from#
`)+fmt.Sprintf("  br label %%b%d\n", n+1)) + "define internal i32 @twice(i32 %x) {\n  %r = add i32 %x, %x\n  ret i32 %r\n}\n"
}

// Diamonds is n if-else statements in a row.
func Diamonds(n int) string {
	return summing(n, repeat(n, `b#:
  %at# = getelementptr inbounds i32, ptr %p, i64 #
  %x# = load i32, ptr %at#
  %old# = load i32, ptr %sum
  %less# = icmp slt i32 %x#, %old#
  br i1 %less#, label %then#, label %else#
then#:
  call void @use(i32 %x#)
  store i32 %x#, ptr %v#
  br label %join#
else#:
  store i32 #, ptr %v#
  br label %join#
join#:
  %y# = load i32, ptr %v#
  %new# = add nsw i32 %old#, %y#
  store i32 %new#, ptr %sum
  br label %b#+
`))
}

// DiamondsInLoop is a loop around n if-else statements.
func DiamondsInLoop(n int) string { return inLoop(Diamonds(n)) }

// LoopsInLoop is a loop around n loops in a row.
func LoopsInLoop(n int) string { return inLoop(Loops(n)) }

// inLoop makes a summing function repeat its body until the sum is zero.
func inLoop(text string) string {
	return strings.Replace(text, "  ret i32 %result\n", "  %again = icmp ne i32 %result, 0\n  br i1 %again, label %b1, label %done\ndone:\n  ret i32 %result\n", 1)
}

// counting is the loop `for (v# = 0; v# < bound; v#++)`, entered at %b#. Its body goes from %body# to %step#.
func counting(bound, body, exit string) string {
	return `b#:
  store i32 0, ptr %v#
  br label %test#
test#:
  %i# = load i32, ptr %v#
  %more# = icmp slt i32 %i#, ` + bound + `
  br i1 %more#, label %body#, label %` + exit + `
step#:
  %next# = add nsw i32 %i#, 1
  store i32 %next#, ptr %v#
  br label %test#
body#:
  %wide# = sext i32 %i# to i64
  %at# = getelementptr inbounds i32, ptr %p, i64 %wide#
  %x# = load i32, ptr %at#
  %same# = mul i32 %n, #
  %y# = xor i32 %x#, %same#
  %old# = load i32, ptr %sum
  %new# = add i32 %old#, %y#
  store i32 %new#, ptr %sum
` + body
}

// Loops is n loops in a row, of an unknown number of iterations.
func Loops(n int) string { return summing(n, repeat(n, counting("%n", "  br label %step#\n", "b#+"))) }

// ShortLoops is n loops in a row that can be unrolled fully, each with a test that can be unswitched.
func ShortLoops(n int) string {
	return summing(n, repeat(n, counting("3", `  %stop# = icmp eq i32 %n, #
  br i1 %stop#, label %b#+, label %call#
call#:
  call void @use(i32 %new#)
  br label %step#
`, "b#+")))
}

// Nest is n loops, each inside the one before.
func Nest(n int) string {
	text := summing(n, repeat(n, counting("%n", "  br label %b#+\n", "step#-"))+fmt.Sprintf("b%d:\n  br label %%step%d\n", n+1, n))
	last := strings.LastIndex(text, fmt.Sprintf("b%d:", n+1))
	return text[:last] + "step0:\n  %result = load i32, ptr %sum\n  ret i32 %result\n}\n"
}

// BlockChain is n blocks, each of which jumps to the next.
func BlockChain(n int) string {
	return shapeHeader + "define i32 @f(ptr %p, i32 %n) {\nentry:\n  %slot = alloca i32\n  store i32 %n, ptr %slot\n  br label %b1\n" +
		repeat(n, "b#:\n  call void @use(i32 #)\n  br label %b#+\n") +
		fmt.Sprintf("b%d:\n  %%result = load i32, ptr %%slot\n  ret i32 %%result\n}\n", n+1)
}

// UseChain is n instructions in a loop, each of which uses the one before. They take turns at the
// given operations, in which $ stands for that operand.
func UseChain(n int, operations ...string) string {
	var chain strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&chain, "  %%x%d = %s\n", i, strings.ReplaceAll(operations[i%len(operations)], "$", "%x"+strconv.Itoa(i-1)))
	}
	return shapeHeader + fmt.Sprintf(`define i32 @f(ptr %%p, i32 %%n, i1 %%c) {
entry:
  br label %%loop
loop:
  %%x0 = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
%s  %%at = getelementptr i32, ptr %%p, i32 %%x0
  %%byte = trunc i32 %%x%[2]d to i8
  store i8 %%byte, ptr %%at
  %%next = add nsw i32 %%x0, 1
  %%more = icmp slt i32 %%next, %%n
  br i1 %%more, label %%loop, label %%exit
exit:
  ret i32 %%x%[2]d
}
`, &chain, n)
}

// MetadataChain is n nodes that each mention the next, and n that each mention the one before. The
// function that they hang from is inlined.
func MetadataChain(n int) string {
	return fmt.Sprintf(`define internal i32 @load(ptr %%p) {
  %%x = load i32, ptr %%p, !forward !1, !backward !%d
  ret i32 %%x
}
define i32 @f(ptr %%p) {
  %%x = call i32 @load(ptr %%p)
  ret i32 %%x
}
!%d = !{}
!10000000 = !{}
`, 10000000+n, n+1) + repeat(n, "!# = !{!#+, i32 #}\n") + backwardNodes(n)
}

func backwardNodes(n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "!%d = distinct !{!%d}\n", 10000000+i, 10000000+i-1)
	}
	return text.String()
}

// Switch has n cases, which each set a variable, and every other of which calls a function.
func Switch(n int) string {
	return shapeHeader + "define i32 @f(i32 %n) {\nentry:\n  %slot = alloca i32\n  store i32 0, ptr %slot\n  switch i32 %n, label %done [\n" +
		repeat(n/2, "    i32 #0, label %plain#\n    i32 #1, label %call#\n") + "  ]\n" + repeat(n/2, `plain#:
  store i32 #, ptr %slot
  br label %done
call#:
  call void @use(i32 #)
  store i32 %n, ptr %slot
  br label %done
`) + "done:\n  %result = load i32, ptr %slot\n  ret i32 %result\n}\n"
}
