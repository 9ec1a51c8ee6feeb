package passes_test

// Random code whose lanes are nearly alike must do what it did, also when vectors are made whatever they cost.

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/playground/checkeach"
)

// laneWriter writes a loop whose body works on rows of i32, with one scalar for each lane.
type laneWriter struct {
	*rapid.T
	body  strings.Builder
	names int
	rows  [][]string
}

func (w *laneWriter) below(n int) int { return rapid.IntRange(0, n-1).Draw(w.T, "") }

func (w *laneWriter) pick(words string) string {
	return rapid.SampledFrom(strings.Split(words, "|")).Draw(w.T, "")
}

func (w *laneWriter) define(format string, args ...any) string {
	w.names++
	name := fmt.Sprintf("%%v%d", w.names)
	fmt.Fprintf(&w.body, "  %s = %s\n", name, fmt.Sprintf(format, args...))
	return name
}

// operand draws a row, and gives for each lane its own value of that row, or now and then another.
func (w *laneWriter) operand() func(lane int) string {
	row, twist := w.rows[len(w.rows)-1-w.below(len(w.rows))], max(0, w.below(8)-4)
	return func(lane int) string {
		if w.below(12) == 11 {
			return w.rows[w.below(len(w.rows))][w.below(len(row))]
		}
		return row[(lane^twist)%len(row)]
	}
}

func (w *laneWriter) step(lanes int) {
	const operations = "add|sub|mul|xor|and|or|add nsw"
	x, y, op, kind := w.operand(), w.operand(), w.pick(operations), w.below(11)
	element, base, start, twist := w.pick("i32|i8|i16"), w.pick("@a|@b|%p"), w.below(4), max(0, w.below(6)-2)
	shift, extend, call, predicate := w.pick("shl|lshr|ashr|shl nuw|udiv"), w.pick("zext|sext"), w.pick("smin|umax"), w.pick("slt|ugt|eq")
	row, total := make([]string, lanes), ""
	for i := range row {
		address := func() string { return w.define("getelementptr %s, ptr %s, i64 %d", element, base, start+(i^twist)) }
		if w.below(8) == 7 {
			op = w.pick(operations)
		}
		switch row[i] = x(i); {
		case kind <= 1:
			if row[i] = w.define("load %s, ptr %s", element, address()); element != "i32" {
				row[i] = w.define("%s %s %s to i32", extend, element, row[i])
			}
		case kind <= 3:
			stored := row[i]
			if element != "i32" {
				stored = w.define("trunc i32 %s to %s", stored, element)
			}
			fmt.Fprintf(&w.body, "  store %s %s, ptr %s\n", element, stored, address())
		case w.below(12) == 11: // the lane is left as it is
		case kind <= 5:
			row[i] = w.define("%s i32 %s, %s", op, row[i], y(i))
		case kind == 6:
			row[i] = w.define("%s i32 %s, %d", w.pick(shift+"|"+shift+"|"+op), row[i], 1+w.below(9))
		case kind == 7:
			row[i] = w.define("call i32 @llvm.%s.i32(i32 %s, i32 %s)", call, row[i], y(i))
		case kind == 8:
			row[i] = w.define("select i1 %s, i32 %s, i32 %s", w.define("icmp %s i32 %s, %s", predicate, row[i], y(i)), y(i), x(i))
		case kind == 9 && total != "":
			total = w.define("%s i32 %s, %s", op, total, row[i])
			row[i] = total
		case kind == 9:
			total = row[i]
		default:
			total = w.define("insertelement <8 x i32> %s, i32 %s, i32 %d", map[bool]string{true: "zeroinitializer", false: total}[total == ""], row[i], i^twist)
		}
	}
	if kind == 9 && total != "" {
		row = append(row[:0], w.rows[len(w.rows)-1]...)
		row[0] = total
	} else if kind == 10 && total != "" {
		fmt.Fprintf(&w.body, "  store <8 x i32> %s, ptr @b\n", total)
	}
	w.rows = append(w.rows, row)
}

func anyTriple(w *laneWriter) string {
	return w.pick(`target triple = "x86_64-unknown-linux-gnu"|target triple = "aarch64-unknown-linux-gnu"`)
}

func randomLanes(t *rapid.T) string {
	w := &laneWriter{T: t}
	lanes := 2 << w.below(3)
	phis := make([]string, lanes)
	for i := range phis {
		phis[i] = fmt.Sprintf("%%phi%d", i)
	}
	w.rows = [][]string{phis}
	for range 3 + w.below(8) {
		w.step(lanes)
	}
	var head, tail strings.Builder
	next, last := w.operand(), w.operand()
	for i, phi := range phis {
		fmt.Fprintf(&head, "  %s = phi i32 [ %s, %%entry ], [ %s, %%loop ]\n", phi, w.pick("%x|%y|300|-7"), next(i))
		fmt.Fprintf(&tail, "  store i32 %s, ptr getelementptr (i32, ptr @out, i64 %d)\n", last(i), i)
	}
	return anyTriple(w) + `
@a = global [48 x i8] c"The quick\80\FF brown fox\90\A0 jumps over the\C3 lazy dog"
@b = global [48 x i8] c"Pack my\F0 box with\81\82 five dozen\EE liquor jugs\D0 now"
@out = global [8 x i32] zeroinitializer
define i32 @f(i32 noundef %x, i32 noundef %y, i1 noundef %same) {
entry:
  %p = select i1 %same, ptr @a, ptr getelementptr (i8, ptr @b, i64 4)
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
` + head.String() + w.body.String() + "  br i1 %again, label %loop, label %done\ndone:\n" + tail.String() + "  ret i32 " + w.operand()(0) + "\n}\n"
}

func TestVectorsDoWhatTheScalarsDid(t *testing.T) {
	vectorized := 0
	irtest.Check(t, func(t *rapid.T) {
		source := randomLanes(t)
		t.Log(source)
		settings := map[string]int{"slp-threshold": rapid.SampledFrom([]int{-100, -4, 0}).Draw(t, "threshold")}
		remarks := runChecked(t, irtest.Parse(t, source), "slp-vectorizer,vector-combine", settings, checkeach.Hooks(t.Context(), checkeach.Options{}))
		vectorized += strings.Count(remarks, "become one vector")
	})
	if vectorized == 0 {
		t.Error("nothing is vectorized")
	}
}

// randomShuffles writes a function that shuffles, picks apart and computes with two vectors of four bytes.
func randomShuffles(t *rapid.T) string {
	w := &laneWriter{T: t}
	vectors, scalars := []string{"<i8 3, i8 -1, i8 0, i8 9>", "%x", "%y"}, []string{"7"}
	recent := func(list []string) string { return list[max(0, len(list)-1-w.below(3))] }
	for range 3 + w.below(7) {
		x, y, op := recent(vectors), recent(vectors), w.pick("add|add nsw|mul|and|sub nuw|udiv|shl")
		switch kind := w.below(9); kind {
		case 0, 1, 2:
			mask := w.pick("3 2 1 0|1 0 3 2|0 5 2 7|0 0 0 0|4 5 0 1|2 poison 1 6|0 1 2 3")
			second := w.pick("poison|undef|" + y)
			vectors = append(vectors, w.define("shufflevector <4 x i8> %s, <4 x i8> %s, <4 x i32> <i32 %s>", x, second, strings.ReplaceAll(mask, " ", ", i32 ")))
		case 3, 4:
			vectors = append(vectors, w.define("%s <4 x i8> %s, %s", op, x, y))
		case 5, 6:
			scalars = append(scalars, w.define("extractelement <4 x i8> %s, i32 %d", x, w.below(4)))
		case 7:
			scalars = append(scalars, w.define("%s i8 %s, %s", op, recent(scalars), recent(scalars)))
		default:
			vectors = append(vectors, w.define("insertelement <4 x i8> %s, i8 %s, i32 %d", w.pick(x+"|poison|splat (i8 2)"), recent(scalars), w.below(4)))
		}
	}
	return anyTriple(w) + "\ndefine <4 x i8> @f(<4 x i8> noundef %x, <4 x i8> noundef %y, ptr %p) {\n" + w.body.String() +
		"  store i8 " + scalars[len(scalars)-1] + ", ptr %p\n  ret <4 x i8> " + vectors[len(vectors)-1] + "\n}\n"
}

func TestCombinedShufflesGiveTheSameLanes(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		source := randomShuffles(t)
		t.Log(source)
		runChecked(t, irtest.Parse(t, source), "vector-combine", nil, checkeach.Hooks(t.Context(), checkeach.Options{}))
	})
}
