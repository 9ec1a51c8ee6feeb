// Why a run stopped, and the words for it.

package interp

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// StopKind says why a run stopped.
type StopKind uint8

// The kinds of stop.
const (
	UndefinedBehaviour = StopKind(monitor.UndefinedBehaviour)
	Aborted            = StopKind(monitor.Aborted)         // by abort, a failed assert or llvm.trap
	UnknownExternal    = StopKind(monitor.UnknownExternal) // a function or a variable that is only declared
	Unsupported        = StopKind(monitor.Unsupported)     // an instruction, an intrinsic or a type
	StepLimit          = StopKind(monitor.StepLimit)
	MemoryLimit        = StopKind(monitor.MemoryLimit)
	DepthLimit         = StopKind(monitor.DepthLimit)
	OutputLimit        = StopKind(monitor.OutputLimit)
	Cancelled          = StopKind(monitor.Cancelled)
)

// Stop is the reason why a run did not come to its end.
type Stop struct {
	Kind    StopKind
	Message string
	Name    string      // of an unknown external
	Stack   []*ir.Instr // the instruction in hand, then the calls that led to it; empty outside any function
	Cause
}

func newStop(s *monitor.Stop, stack []*ir.Instr) *Stop {
	return &Stop{Kind: StopKind(s.Kind), Message: s.Message, Name: s.Name, Stack: stack, Cause: causeOf(s.Origin)}
}

// Error is the stop in one line.
func (s *Stop) Error() string {
	if s.Kind == UndefinedBehaviour {
		return "undefined behaviour: " + s.Message
	}
	return s.Message
}

// shownCalls is how much of a deep stack is explained.
const shownCalls = 10

// Explain is the stop in full, in lines. If place is not nil, it gives the position of a value, such as "sum.ll:3:5".
func (s *Stop) Explain(m *ir.Module, place func(ir.Value) string) string {
	var text strings.Builder
	printer := print.New(m)
	text.WriteString(s.Error() + "\n")
	lead := "in"
	for _, in := range s.Stack[:min(len(s.Stack), shownCalls)] {
		text.WriteString(quote(printer, lead, in, place))
		lead = "called from"
	}
	if hidden := len(s.Stack) - shownCalls; hidden > 0 {
		text.WriteString("  and from " + strconv.Itoa(hidden) + " more\n")
	}
	return text.String() + s.Cause.Explain(m, place)
}
