// Where a stop, or a result without a value, came from, and what a C programmer would call it.

package interp

import (
	"strings"

	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// Cause traces poison, undef or a bad pointer back. Any field may be empty.
type Cause struct {
	Origin     ir.Value  // the instruction, argument or global that it came from
	OriginNote string    // says how
	Reader     *ir.Instr // the instruction that read the origin's memory before anything was stored there
	Plain      string    // sentences on the mistake, for a reader who knows C and no IR
}

var plainWords = [...]string{
	monitor.WrittenUndef:     "A variable is used before it is given a value. The passes have written undef in its place, which stands for any bits.",
	monitor.WrittenPoison:    "The IR has poison here. Passes write that where they can tell that a computation is undefined, as an overflow is.",
	monitor.SignedOverflow:   "A signed integer overflows. C leaves that undefined, so the optimizer assumes that it never happens. Unsigned integers wrap round.",
	monitor.WideShift:        "A number is shifted by a negative amount, or by as many bits as it has or more. C leaves that undefined.",
	monitor.FloatTooLarge:    "A floating-point number is converted to an integer type that cannot hold it. C leaves that undefined.",
	monitor.DivisionByZero:   "An integer is divided by zero, with / or %. C leaves that undefined.",
	monitor.NullPointer:      "The pointer is NULL, so there is nothing behind it.",
	monitor.OutOfBounds:      "An index or a pointer is outside its array. An array of n elements has the indices 0 to n - 1.",
	monitor.UseAfterFree:     "The memory has been given back with free or delete, and may not be used after that.",
	monitor.UseAfterScope:    "The pointer is to a local variable, which ceased to exist when its block or its function ended.",
	monitor.DoubleFree:       "The same memory is freed twice.",
	monitor.ForeignFree:      "free takes only the very pointer that malloc, calloc or realloc returned.",
	monitor.WriteToConstant:  "A string literal or a const variable cannot be changed. To get a copy that can, write char s[] = \"…\".",
	monitor.Overlap:          "memcpy needs two places that do not overlap. memmove does not.",
	monitor.MissingArgument:  "Each conversion in a format, such as %d, needs an argument of its own.",
	monitor.Unreachable:      "The optimizer was told, or worked out, that no defined program gets here. In C++, look for a missing return.",
	monitor.EndlessRecursion: "A function may be calling itself without end. Check the case that stops it.",
	monitor.EndlessLoop:      "A loop may be running without end. Check its condition.",
}

func causeOf(origin monitor.Origin) Cause {
	c := Cause{Origin: origin.Value, OriginNote: origin.Note, Reader: ir.AsInstr(origin.Reader), Plain: plainWords[origin.Mistake]}
	if origin.Mistake == monitor.Uninitialized {
		c.Plain = uninitializedWords(origin.Value)
	}
	return c
}

func uninitializedWords(site ir.Value) string {
	slot := ir.AsOp(site, ir.Alloca)
	if slot == nil {
		return "Memory is read before anything is stored in it. What malloc and new give does not start as zero; what calloc gives does."
	}
	// clang names a slot after its variable, and inlining adds a suffix.
	name, _, _ := strings.Cut(slot.Name(), ".")
	switch name {
	case "retval":
		return "The function reaches its end without a return, so it has no result."
	case "":
		name = "A local variable"
	default:
		name = "The variable " + name
	}
	return name + " is read before it is given a value. A local variable does not start as zero."
}

// flawIn gives the cause of the first cell that has no value, or nil.
func (m *Machine) flawIn(cells []memory.Cell) *Cause {
	for _, c := range cells {
		if c.Undef != 0 {
			cause := causeOf(m.vm.Memory.Origin(c))
			return &cause
		}
	}
	return nil
}

// PoisonIn gives the cause of the first poison in a buffer, a global or a heap block, or nil if it holds none.
func (m *Machine) PoisonIn(name Object) (cause *Cause) {
	_ = try(func() { // an object that is gone holds none
		start := m.vm.Memory.Whole(m.find(name))
		for i := uint64(0); i < start.Size && cause == nil; i++ {
			if c := start.At(i).Byte(); c.IsPoison() {
				cause = m.flawIn([]memory.Cell{c})
			}
		}
	})
	return cause
}

// Explain is the cause in lines. If place is not nil, it gives the position of a value, such as "sum.ll:3:5".
func (c *Cause) Explain(m *ir.Module, place func(ir.Value) string) string {
	text := ""
	if c.OriginNote != "" {
		text += "note: " + c.OriginNote + "\n"
	}
	printer := print.New(m)
	if c.Origin != nil {
		text += quote(printer, "in", c.Origin, place)
	}
	if c.Reader != nil {
		text += quote(printer, "read in", c.Reader, place)
	}
	if c.Plain != "" {
		text += "note: " + c.Plain + "\n"
	}
	return text
}

// quote is a line that shows a value, and says where it is.
func quote(printer *print.Printer, lead string, v ir.Value, place func(ir.Value) string) string {
	line := printer.Ref(v)
	if in := ir.AsInstr(v); in != nil {
		line, _, _ = strings.Cut(strings.TrimSpace(printer.Instr(in)), "\n")
		lead += " " + printer.Ref(in.Function())
	} else if arg, ok := v.(*ir.Arg); ok {
		lead += " " + printer.Ref(arg.Function())
	} else {
		lead += " the module"
	}
	if place != nil {
		lead += " (" + place(v) + ")"
	}
	return "  " + lead + ": " + line + "\n"
}
