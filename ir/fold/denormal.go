// Functions whose "denormal-fp-math" attribute says that the hardware takes tiny numbers for zero.

package fold

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Flushing says what becomes of a subnormal number.
type Flushing uint8

// The ways of flushing.
const (
	NoFlushing   Flushing = iota // it is kept, as IEEE 754 says
	PreserveSign                 // it becomes the zero of its sign
	PositiveZero                 // it becomes +0.0
	Dynamic                      // any of these, as decided at run time
)

// Apply flushes a number. Dynamic keeps it, as a program does when it starts.
func (f Flushing) Apply(x apfloat.Float) apfloat.Float {
	if !x.IsSubnormal() || f == NoFlushing || f == Dynamic {
		return x
	}
	return apfloat.Zero(x.Format(), f == PreserveSign && x.IsNegative())
}

// DenormalMode says how arithmetic treats the subnormal numbers of one type. It must flush its
// inputs so, and may or may not flush its output.
type DenormalMode struct{ Input, Output Flushing }

// Denormals are the modes of a function. In the zero value nothing is flushed.
type Denormals struct{ Float, Others DenormalMode }

// DenormalsIn returns the modes of a function. If that is nil, they may be any.
func DenormalsIn(f *ir.Function) Denormals {
	if f == nil {
		unknown := DenormalMode{Dynamic, Dynamic}
		return Denormals{unknown, unknown}
	}
	general, _ := f.Attrs().Fn.Lookup("denormal-fp-math")
	forFloat, found := f.Attrs().Fn.Lookup("denormal-fp-math-f32")
	if !found {
		forFloat = general
	}
	return Denormals{Float: parseDenormalMode(forFloat), Others: parseDenormalMode(general)}
}

func parseDenormalMode(text string) DenormalMode {
	output, input, _ := strings.Cut(text, ",")
	if input == "" {
		input = output
	}
	return DenormalMode{Input: parseFlushing(input), Output: parseFlushing(output)}
}

func parseFlushing(name string) Flushing {
	switch name {
	case "", "ieee":
		return NoFlushing
	case "preserve-sign":
		return PreserveSign
	case "positive-zero":
		return PositiveZero
	}
	return Dynamic
}

// For returns the mode of a float type, or of a vector of it.
func (d Denormals) For(t *ir.Type) DenormalMode {
	if t.Scalar().Kind() == ir.FloatType {
		return d.Float
	}
	return d.Others
}

// MayFlush reports whether any subnormal number may be taken for zero.
func (d Denormals) MayFlush() bool { return d != Denormals{} }

// KeepsSigns reports whether a negative number stays negative, even if it is flushed.
func (m DenormalMode) KeepsSigns() bool { return m.Input <= PreserveSign && m.Output <= PreserveSign }

// HeedsDenormalMode reports whether an operation on floats is arithmetic. The others only move or test bits.
func HeedsDenormalMode(op ir.Opcode, id intrinsic.ID) bool {
	if op == ir.Call {
		return id != intrinsic.FAbs && id != intrinsic.CopySign && id != intrinsic.IsFPClass
	}
	return op != ir.FNeg && op != ir.BitCast && op != ir.Select && op != ir.Freeze
}

// flushInput returns c as an instruction would read it, or nil if that is decided at run time.
func flushInput(in *ir.Instr, c ir.Constant) ir.Constant {
	return flush(DenormalsIn(in.Function()).For(c.Type()).Input, c)
}

// flushOutput is flushInput for a result, which may be nil.
func flushOutput(in *ir.Instr, c ir.Constant) ir.Constant {
	if c == nil {
		return nil
	}
	return flush(DenormalsIn(in.Function()).For(c.Type()).Output, c)
}

func flush(how Flushing, c ir.Constant) ir.Constant {
	if how == NoFlushing || !hasSubnormal(c) {
		return c
	}
	if c.Type().IsVector() {
		return lanewise(c.Type(), func(lane []ir.Constant) ir.Constant { return flush(how, lane[0]) }, c)
	}
	x, _ := asFloat(c)
	return keepIf(how != Dynamic, ir.ConstFloat(c.Type(), how.Apply(x)))
}

// hasSubnormal reports whether c is a subnormal number, or a vector with one in it.
func hasSubnormal(c ir.Constant) bool {
	if x, ok := ir.AsFloatOrSplat(c); ok {
		return x.IsSubnormal()
	}
	lanes := ir.AsConst(c)
	return lanes != nil && c.Type().Scalar().IsFloat() && slices.ContainsFunc(lanes.Operands(), hasSubnormal)
}
