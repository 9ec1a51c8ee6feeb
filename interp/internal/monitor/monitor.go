// Package monitor holds what every part of the interpreter reports: why a run stops, which choices it made,
// and how much work it did.
package monitor

import (
	"fmt"

	"github.com/optplay/optplay/ir"
)

// Kind says why a run stops. The public package explains each.
type Kind uint8

// The kinds of stop.
const (
	Exited Kind = iota
	UndefinedBehaviour
	Aborted
	UnknownExternal
	Unsupported
	StepLimit
	MemoryLimit
	DepthLimit
	OutputLimit
	Cancelled
)

// Stop ends a run. It travels as a panic, so that no instruction pays for checking an error.
type Stop struct {
	Kind    Kind
	Message string
	Name    string // of an unknown external
	Status  int    // given to exit
	Origin
}

// Origin says where a bad value or a pointer came from.
type Origin struct {
	Value   ir.Value // may be nil
	Note    string
	Reader  ir.Value // of memory that held nothing; may be nil
	Mistake Mistake
}

// Stopf describes a stop, for the caller to panic with.
func Stopf(kind Kind, format string, args ...any) *Stop {
	return &Stop{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Undefinedf describes undefined behaviour.
func Undefinedf(format string, args ...any) *Stop { return Stopf(UndefinedBehaviour, format, args...) }

// From adds an origin.
func (s *Stop) From(origin Origin) *Stop {
	s.Origin = origin
	return s
}

// Choices is a set of the ways in which a run picked one of several allowed behaviours.
type Choices uint8

// The choices. The public package explains each.
const (
	Freeze Choices = 1 << iota
	Undef
	NaN
	Rounding
	Address
	Unspecified
)

// Monitor is the running account.
type Monitor struct {
	Choices   Choices
	Fuel      int64 // steps until the machine next looks at its limits
	Surcharge int64 // steps that were charged for work, not for instructions
}

// Charge accounts for an instruction that is worth many steps, so that a loop of such ends in time too.
func (m *Monitor) Charge(steps uint64) {
	m.Fuel -= int64(steps)
	m.Surcharge += int64(steps)
}

// ChargeBytes accounts for filling, copying or searching memory.
func (m *Monitor) ChargeBytes(n uint64) { m.Charge(n / 16) }
