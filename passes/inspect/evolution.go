package inspect

import (
	"fmt"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// ScalarEvolution prints the closed form of each integer and pointer, and the count of each loop.
func ScalarEvolution(f *ir.Function, cx *passes.Context) {
	w := evolutionWriter{Evolution: scev.Analysis.Of(f, &cx.Cache), names: print.New(f.Module())}
	w.printf("Printing analysis 'Scalar Evolution Analysis' for function '%s':\n", f.Name())
	w.printf("Classifying expressions for: %s\n", w.names.Ref(f))
	for in := range f.Instrs() {
		if scev.Describes(in.Type()) && !in.Op().IsCompare() {
			w.value(in)
		}
	}
	w.printf("Determining loop execution counts for: %s\n", w.names.Ref(f))
	for _, outermost := range w.Loops().TopLevel() {
		for _, l := range outermost.PostOrder() {
			w.counts(l)
		}
	}
	cx.Print(w.text.String())
}

type evolutionWriter struct {
	*scev.Evolution
	names *print.Printer
	text  strings.Builder
}

func (w *evolutionWriter) printf(format string, args ...any) { fmt.Fprintf(&w.text, format, args...) }

func (w *evolutionWriter) expr(e *scev.Expr) {
	w.printf("  -->  %s U: %v S: %v", e.Text(w.names), w.Range(e), w.SignedRange(e))
}

func (w *evolutionWriter) value(in *ir.Instr) {
	e, l := w.Of(in), w.Loops().Of(in.Block())
	w.printf("  %s\n", strings.TrimSpace(w.names.Instr(in)))
	w.expr(e)
	if here := w.AtScope(e, l); here != e {
		w.expr(here)
	}
	if l != nil {
		exits := "<<Unknown>>"
		if last := w.AtScope(e, l.Parent()); w.IsInvariant(last, l) {
			exits = last.Text(w.names)
		}
		w.printf("\t\tExits: %s\t\tLoopDispositions: { %s }", exits, strings.Join(w.dispositions(e, l), ", "))
	}
	w.printf("\n")
}

// dispositions says how a value behaves in its loop, in those around that, and in those inside it.
func (w *evolutionWriter) dispositions(e *scev.Expr, home *analysis.Loop) (words []string) {
	var loops []*analysis.Loop
	for l := home; l != nil; l = l.Parent() {
		loops = append(loops, l)
	}
	for _, l := range append(loops, home.PreOrder()[1:]...) {
		word := "Variant"
		if w.IsInvariant(e, l) {
			word = "Invariant"
		} else if w.IsComputable(e, l) {
			word = "Computable"
		}
		words = append(words, w.names.Ref(l.Header())+": "+word)
	}
	return words
}

func (w *evolutionWriter) counts(l *analysis.Loop) {
	counts, exiting, prefix := w.Counts(l), l.Exiting(), "Loop "+w.names.Ref(l.Header())+": "
	line := func(prefix, kind, end string, count *scev.Expr) {
		if count == nil {
			w.printf("%sUnpredictable %sbackedge-taken count.%s\n", prefix, kind, end)
		} else {
			w.printf("%s%sbackedge-taken count is %s\n", prefix, kind, w.count(count))
		}
	}
	perExit := func(kind string, of func(scev.Count) *scev.Expr) {
		for _, b := range exiting {
			if len(exiting) > 1 {
				w.printf("  %sexit count for %s: %s\n", kind, b.Name(), w.count(of(counts.Exit(b))))
			}
		}
	}
	if len(exiting) == 1 {
		line(prefix, "", "", counts.Exact)
	} else {
		line(prefix+"<multiple exits> ", "", "", counts.Exact)
	}
	perExit("", func(c scev.Count) *scev.Expr { return c.Exact })
	line(prefix, "constant max ", " ", counts.ConstantMax)
	line(prefix, "symbolic max ", " ", counts.SymbolicMax)
	perExit("symbolic max ", func(c scev.Count) *scev.Expr { return c.SymbolicMax })
	if counts.Exact != nil {
		multiple := w.TripMultiple(counts.Exact)
		if len(exiting) > 1 {
			multiple = 1
		}
		w.printf("%sTrip multiple is %d\n", prefix, multiple)
	}
}

func (w *evolutionWriter) count(e *scev.Expr) string {
	switch {
	case e == nil:
		return "***COULDNOTCOMPUTE***"
	case e.Kind() == scev.Constant:
		return w.names.Type(e.Type()) + " " + e.Text(w.names)
	}
	return e.Text(w.names)
}
