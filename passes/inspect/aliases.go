package inspect

// aa-eval puts every question that a function's accesses allow to alias analysis, and counts the answers.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// answerKind is one of the answers that are counted.
type answerKind struct {
	label   string // beside a pair
	counted string // in the report
	flag    string // that asks for the pairs
}

var (
	aliasKinds = [4]answerKind{
		alias.No:      {"NoAlias", "no alias", "print-no-aliases"},
		alias.May:     {"MayAlias", "may alias", "print-may-aliases"},
		alias.Partial: {"PartialAlias", "partial alias", "print-partial-aliases"},
		alias.Must:    {"MustAlias", "must alias", "print-must-aliases"},
	}
	effectKinds = [4]answerKind{
		{"NoModRef", "no mod/ref", "print-no-modref"},
		{"Just Mod", "mod", "print-mod"},
		{"Just Ref", "ref", "print-ref"},
		{"Both ModRef", "mod & ref", "print-modref"},
	}
	effectOrder = [4]int{ir.NoModRef: 0, ir.Mod: 1, ir.Ref: 2, ir.ModAndRef: 3}
)

// aliasTally counts answers, in the order of aliasKinds and of effectKinds.
type aliasTally struct{ aliases, effects [4]int }

// EvaluateAliases returns the pass aa-eval. Its report covers all the functions that this one pass was given.
func EvaluateAliases() passes.FunctionPass {
	identity := new(byte)
	return func(f *ir.Function, cx *passes.Context) {
		e := &evaluator{
			aliasTally: cx.Tally(identity, new(aliasTally)).(*aliasTally),
			cx:         cx, aa: alias.For(f, cx.DomTree(f), &cx.Cache), names: print.New(f.Module()),
		}
		e.evaluate(f)
	}
}

type evaluator struct {
	*aliasTally
	cx    *passes.Context
	aa    *alias.Analysis
	names *print.Printer
}

// typedPointer is an address, with the type that is loaded or stored there.
type typedPointer struct {
	address  ir.Value
	accessed *ir.Type
}

func (p typedPointer) location() alias.Location {
	return alias.Location{Ptr: p.address, Size: alias.SizeOf(p.accessed)}
}

func (e *evaluator) shows(kind answerKind) bool {
	return e.cx.Setting("print-all-alias-modref-info", 0) != 0 || e.cx.Setting(kind.flag, 0) != 0
}

func (e *evaluator) evaluate(f *ir.Function) {
	var pointers []typedPointer
	seen := map[typedPointer]bool{}
	var loads, stores, calls []*ir.Instr
	for in := range f.Instrs() {
		switch {
		case in.IsCall():
			calls = append(calls, in)
			continue
		case in.Op() == ir.Load:
			loads = append(loads, in)
		case in.Op() == ir.Store:
			stores = append(stores, in)
		default:
			continue
		}
		if p := (typedPointer{in.Address(), in.AccessType()}); !seen[p] {
			seen[p], pointers = true, append(pointers, p)
		}
	}
	if slices.ContainsFunc(slices.Concat(aliasKinds[:], effectKinds[:]), e.shows) {
		e.cx.Print(fmt.Sprintf("Function: %s: %d pointers, %d call sites\n", f.Name(), len(pointers), len(calls)))
	}
	e.comparePointers(pointers)
	if e.cx.Setting("evaluate-aa-metadata", 0) != 0 {
		for _, load := range loads {
			e.compareAccesses(load, stores)
		}
		for i, store := range stores {
			e.compareAccesses(store, stores[:i])
		}
	}
	e.compareCalls(calls, pointers)
}

// relate counts how two locations alias, and reports whether that answer is to be printed.
func (e *evaluator) relate(x, y alias.Location) bool {
	result := e.aa.Alias(x, y)
	e.aliases[result]++
	return e.shows(aliasKinds[result])
}

// label names an answer. If one location lies inside the other, it says how far y starts after x.
func (e *evaluator) label(x, y alias.Location) string {
	result := e.aa.Alias(x, y)
	distance, known := e.aa.Distance(x, y)
	xBytes, _ := x.Size.Exact()
	yBytes, _ := y.Size.Exact()
	isNested := (distance > 0 && distance+yBytes <= xBytes) || (distance < 0 && xBytes-distance <= yBytes)
	if result == alias.Partial && known && isNested {
		return fmt.Sprintf("%v (off %d)", result, distance)
	}
	return result.String()
}

func (e *evaluator) comparePointers(pointers []typedPointer) {
	for i, later := range pointers {
		for _, earlier := range pointers[:i] {
			x, y := later, earlier
			if !e.relate(x.location(), y.location()) {
				continue
			}
			if e.names.Ref(y.address) < e.names.Ref(x.address) {
				x, y = y, x
			}
			e.cx.Print("  " + e.label(x.location(), y.location()) + ":\t" + e.spell(x) + ", " + e.spell(y) + "\n")
		}
	}
}

func (e *evaluator) spell(p typedPointer) string {
	space := ""
	if n := p.address.Type().AddrSpace(); n != 0 {
		space = fmt.Sprintf(" addrspace(%d)", n)
	}
	return e.names.Type(p.accessed) + space + "* " + e.names.Ref(p.address)
}

// compareAccesses asks about instructions, which unlike pointers have metadata.
func (e *evaluator) compareAccesses(access *ir.Instr, stores []*ir.Instr) {
	for _, store := range stores {
		if x, y := alias.Of(access), alias.Of(store); e.relate(x, y) {
			e.printPair(e.label(x, y), access, store)
		}
	}
}

func (e *evaluator) printPair(label string, x, y *ir.Instr) {
	e.cx.Print("  " + label + ": " + e.names.Instr(x) + " <-> " + e.names.Instr(y) + "\n")
}

func (e *evaluator) count(effect ir.ModRef) answerKind {
	e.effects[effectOrder[effect]]++
	return effectKinds[effectOrder[effect]]
}

func (e *evaluator) compareCalls(calls []*ir.Instr, pointers []typedPointer) {
	for _, call := range calls {
		for _, p := range pointers {
			if kind := e.count(e.aa.ModRef(call, p.location())); e.shows(kind) {
				e.cx.Print("  " + kind.label + ":  Ptr: " + e.names.Type(p.accessed) + "* " + e.names.Ref(p.address) + "\t<->" + e.names.Instr(call) + "\n")
			}
		}
	}
	for _, call := range calls {
		for _, other := range calls {
			if other == call {
				continue
			}
			if kind := e.count(e.aa.ModRefOnCall(call, other)); e.shows(kind) {
				e.printPair(kind.label, call, other)
			}
		}
	}
}

// String is the report.
func (t *aliasTally) String() string {
	return "===== Alias Analysis Evaluator Report =====\n" +
		summarize(t.aliases, aliasKinds, "Alias", "Pointer Alias", "Evaluator Summary: No pointers!") +
		summarize(t.effects, effectKinds, "ModRef", "Mod/Ref", "Mod/Ref Evaluator Summary: no mod/ref!")
}

func summarize(counts [4]int, kinds [4]answerKind, queries, title, ifNone string) string {
	total := counts[0] + counts[1] + counts[2] + counts[3]
	if total == 0 {
		return "  Alias Analysis " + ifNone + "\n"
	}
	text := fmt.Sprintf("  %d Total %s Queries Performed\n", total, queries)
	var shares []string
	for i, n := range counts {
		perMille := n * 1000 / total
		text += fmt.Sprintf("  %d %s responses (%d.%d%%)\n", n, kinds[i].counted, perMille/10, perMille%10)
		shares = append(shares, fmt.Sprintf("%d%%", perMille/10))
	}
	return text + "  Alias Analysis Evaluator " + title + " Summary: " + strings.Join(shares, "/") + "\n"
}
