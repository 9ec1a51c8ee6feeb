package alias_test

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

func TestEachAnswerNamesTheRuleThatDecided(t *testing.T) {
	const both = ";%x = load i32, ptr %a; %y = load i32, ptr %b"
	for body, want := range map[string]string{
		"%x = load i32, ptr %p; %y = load i32, ptr %p":   "Both pointers are %p.",
		"%x = load i32, ptr %p; %y = load i32, ptr %q":   "Nothing says that the argument %p and the argument %q lead to different objects.",
		"%x = load i32, ptr %p; %y = load i32, ptr %own": "While this function runs, the noalias argument %own is its own, so the argument %p cannot be used to reach it.",
		"%x = load i64, ptr %p; %y = load i32, ptr @g":   "One points into the global @g, which is too small to hold the other.",

		"%a = alloca i32; %b = getelementptr i32, ptr @h, i64 %i" + both:                "They point into distinct objects: the stack slot %a and the global @h.",
		"%a = alloca i32; %b = load ptr, ptr %p" + both:                                 "The address of the stack slot %a has not been captured, so the loaded pointer %b cannot be a copy of it.",
		"%a = alloca i32; %kept = ptrtoint ptr %a to i64; %b = load ptr, ptr %p" + both: "The address of %a escapes at %kept. Nothing says that the loaded pointer %b does not point into the stack slot %a.",

		"%a = getelementptr i8, ptr %p, i64 2; %b = getelementptr i8, ptr %p, i64 8" + both:     "Both are offsets from %p. They start 6 bytes apart, and the lower one spans 4 bytes.",
		"%a = getelementptr i32, ptr %p, i64 %i; %b = getelementptr i32, ptr %p, i64 %i" + both: "Both are at the same offset from %p.",
		"%a = getelementptr i32, ptr %p, i64 %i; %b = getelementptr i32, ptr %p, i64 %j" + both: "Both are offsets from %p, at a distance that depends on %i and %j. Nothing rules out a value at which they meet.",

		"%x = load i32, ptr %p, !tbaa !14; %y = load float, ptr %q, !tbaa !12":         `Their !tbaa tags say "int" at byte 4 of "pair" and "float", which a program may not keep in the same bytes.`,
		"%x = load i32, ptr %p, !alias.scope !22; %y = load i32, ptr %q, !noalias !22": "The !noalias of one names every scope in the !alias.scope of the other.",

		"%a = select i1 %c, ptr @g, ptr @constant; %b = alloca i32" + both: "%a is a select, so the answer must hold for both of its choices. " +
			"They point into distinct objects: the global @g and the stack slot %b. They point into distinct objects: the global @constant and the stack slot %b.",

		"%a = alloca i32; %x = load i32, ptr %a; %y = call ptr @source()": "The address of the stack slot %a has not been captured, so the call can reach it only through an argument.",
		"%x = load i32, ptr @g; %y = call ptr @source()":                  "Nothing keeps the call from the memory behind the global @g, which other code can reach too.",
	} {
		f, aa := analyze(t, body)
		ask := func() {
			if y := ir.AsInstr(f.Local("y")); y.IsCall() {
				aa.ModRef(y, locationOf(f, "x"))
			} else {
				aa.Alias(locationOf(f, "x"), alias.Of(y))
			}
		}
		ask() // an answer that is remembered must be explained all the same
		if got := strings.Join(aa.Explain(print.New(f.Module()).Ref, ask), " "); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", body, got, want)
		}
	}
}
