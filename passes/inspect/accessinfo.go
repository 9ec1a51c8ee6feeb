package inspect

// What the vectorizer knows of a loop's memory, in the words of LLVM's loop access analysis.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// AccessInfo prints, for each loop, whether its accesses let iterations run together, and what must be tested first.
func AccessInfo(f *ir.Function, cx *passes.Context) {
	text, names := &strings.Builder{}, print.New(f.Module())
	text.WriteString("Printing analysis 'Loop Access Analysis' for function '" + f.Name() + "':\n")
	s := scev.Analysis.Of(f, &cx.Cache)
	for _, nest := range slices.Backward(s.Loops().TopLevel()) {
		for _, l := range nest.PostOrder() {
			w := accessWriter{text: text, names: names, scev: s, loop: l}
			w.memory = depend.NewMemory(l, &cx.Cache, func(e *scev.Expr) bool { return s.IsAvailableAtEntry(e, l) })
			w.write()
		}
	}
	cx.Print(text.String())
}

type accessWriter struct {
	text   *strings.Builder
	names  *print.Printer
	scev   *scev.Evolution
	loop   *analysis.Loop
	memory *depend.Memory

	dependences   []depend.Pair
	sharesOneCell bool
}

func (w *accessWriter) line(format string, args ...any) { fmt.Fprintf(w.text, format+"\n", args...) }

// value writes an instruction with its indentation, and anything else with its type.
func (w *accessWriter) value(v ir.Value) string {
	if in := ir.AsInstr(v); in != nil {
		return "  " + strings.TrimSpace(w.names.Instr(in))
	}
	return w.names.Type(v.Type()) + " " + w.names.Ref(v)
}

func (w *accessWriter) write() {
	w.line("  %s:", w.loop.Header().Name())
	if report := w.analyze(); report != "" {
		w.line("    Report: %s", report)
		w.memory.Overlaps = nil
	} else {
		w.line("    Memory dependences are safe%s", w.limits())
	}
	w.line("    Dependences:")
	for _, d := range w.dependences {
		w.line("      %s:\n        %s -> \n        %s\n", d.Hazard, w.value(d.Early.In), w.value(d.Late.In))
	}
	w.writeTests()
	found := "not found"
	if w.sharesOneCell {
		found = "found"
	}
	w.line("\n    Non vectorizable stores to invariant address were %s in loop.", found)
	w.writeAssumptions()
}

// analyze returns why iterations cannot run together, or "".
func (w *accessWriter) analyze() string {
	const mostAccesses = 200
	count := w.scev.Counts(w.loop).SymbolicMax
	accesses, other := depend.PlainAccesses(w.loop.Blocks())
	switch {
	case len(w.loop.Children()) > 0:
		return "loop is not the innermost loop"
	case w.loop.Latch() == nil:
		return "loop control flow is not understood by analyzer"
	case count == nil || !count.Type().IsInt():
		return "could not determine number of loop iterations"
	case other != nil && other.Op() == ir.Load:
		return "read with atomic ordering or volatile read"
	case other != nil:
		return "instruction cannot be vectorized"
	case len(accesses) > mostAccesses:
		return "too many loads and stores to compare"
	case !slices.ContainsFunc(accesses, (*ir.Instr).MayWriteMemory):
		return ""
	}
	w.memory.Backedges, w.memory.MayAssume = count, true
	w.memory.CollectAll()
	pairs, canTest := w.memory.ListPairs()
	has := func(h depend.Hazard) bool {
		return slices.ContainsFunc(pairs, func(p depend.Pair) bool { return p.Hazard == h })
	}
	w.sharesOneCell = has(depend.OnePlace)
	if has(depend.NoBounds) || (!canTest && !has(depend.UnknownReach)) {
		return "cannot identify array bounds"
	}
	w.dependences = slices.DeleteFunc(pairs, func(p depend.Pair) bool { return !isListed(p, canTest) })
	for _, d := range w.dependences {
		if danger := dangers[d.Hazard]; danger != "" {
			return "unsafe dependent memory operations in loop. Use #pragma clang loop distribute(enable) to allow loop " +
				"distribution to attempt to isolate the offending operations into a separate loop\n" + danger
		}
	}
	return ""
}

var dangers = map[depend.Hazard]string{
	depend.Backward:                    "Backward loop carried data dependence.",
	depend.Forward + depend.Stalls:     "Forward loop carried data dependence that prevents store-to-load forwarding.",
	depend.FarBackward + depend.Stalls: "Backward loop carried data dependence that prevents store-to-load forwarding.",
	depend.Indirect:                    "Unsafe indirect dependence.",
	depend.UnknownReach:                "Unknown data dependence.",
}

func isListed(p depend.Pair, canTest bool) bool {
	switch p.Hazard {
	case depend.OnePlace, depend.MayOverlap:
		return false
	case depend.UnknownReach:
		return !canTest
	case depend.Forward: // not for a lone a[i] += x
		return slices.ContainsFunc(p.Early.Stream.Members, func(a *depend.Access) bool { return a.In.Address() != p.Early.In.Address() })
	}
	return true
}

func (w *accessWriter) limits() (text string) {
	var bits int64
	for _, d := range w.dependences {
		bits = max(bits, 8*d.Early.Size)
	}
	if slices.ContainsFunc(w.dependences, func(d depend.Pair) bool { return d.Hazard == depend.FarBackward }) {
		text += fmt.Sprintf(" with a maximum safe vector width of %d bits", bits*int64(w.memory.SafeStride))
	}
	if lanes := w.memory.ForwardingStride; lanes > 0 && bits > 0 {
		text += fmt.Sprintf(", with a maximum safe store-load forward width of %d bits", bits*int64(lanes))
	}
	if len(w.memory.Overlaps) > 0 {
		text += " with run-time checks"
	}
	return text
}

func (w *accessWriter) writeTests() {
	var groups []depend.Range
	group := func(verb string, r depend.Range) {
		number := slices.IndexFunc(groups, func(known depend.Range) bool { return known[0] == r[0] })
		if number < 0 {
			number, groups = len(groups), append(groups, r)
		}
		w.line("      %s group GRP%d:", verb, number)
		for _, a := range r {
			w.line("      %s", w.value(a.In.Address()))
		}
	}
	w.line("    Run-time memory checks:")
	for i, o := range w.memory.Overlaps {
		w.line("    Check %d:", i)
		group("Comparing", o.X)
		group("Against", o.Y)
	}
	w.line("    Grouped accesses:")
	for number, r := range groups {
		low, high := w.memory.Reached(r)
		w.line("      Group GRP%d:\n        (Low: %s High: %s)", number, low.Text(w.names), high.Text(w.names))
		for _, a := range r {
			w.line("          Member: %s", w.assumed(a).Text(w.names))
		}
	}
}

// assumed is an address as it moves if the assumptions hold.
func (w *accessWriter) assumed(a *depend.Access) *scev.Expr {
	e := w.memory.Assumed(w.scev.Of(a.In.Address()))
	if a.Stream == nil || a.IsStill() {
		return e
	}
	return w.memory.Evenly(e)
}

func (w *accessWriter) writeAssumptions() {
	w.line("    SCEV assumptions:")
	for _, a := range w.memory.Assumptions {
		switch {
		case a.Stride != nil:
			w.line("    Equal predicate: %s == 1", w.names.Ref(a.Stride))
		case a.IsSigned:
			w.line("    %s Added Flags: <nssw>", a.Counter.Text(w.names))
		default:
			w.line("    %s Added Flags: <nusw>", a.Counter.Text(w.names))
		}
	}
	w.line("\n    Expressions re-written:")
	var written ir.InstrSet
	for _, a := range w.memory.Accesses {
		address := ir.AsInstr(a.In.Address())
		if old := w.scev.Of(a.In.Address()); address != nil && w.assumed(a) != old && written.Add(address) {
			w.line("    [PSE]%s:\n      %s\n      --> %s", w.value(address), old.Text(w.names), w.assumed(a).Text(w.names))
		}
	}
}
