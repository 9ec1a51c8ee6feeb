// Subnormal numbers, in a function whose "denormal-fp-math" attribute takes them for zero.

package vm

import (
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/fold"
)

// modeFor is how an operation of the running function treats a number.
func (m *Machine) modeFor(s *operation, x apfloat.Float, t *ir.Type) fold.DenormalMode {
	if !x.IsSubnormal() || !fold.HeedsDenormalMode(s.op, s.id) || s.math == "fabs" || s.math == "copysign" {
		return fold.DenormalMode{}
	}
	if in := ir.AsInstr(m.Site()); in != nil {
		return fold.DenormalsIn(in.Function()).For(t)
	}
	return fold.DenormalMode{}
}

func (m *Machine) flushInput(s *operation, x apfloat.Float, t *ir.Type) apfloat.Float {
	flushing := m.modeFor(s, x, t).Input
	if flushing == fold.Dynamic {
		m.Choices |= monitor.Unspecified
	}
	return flushing.Apply(x)
}

// flushOutput does as hardware does, though the result may as well be kept.
func (m *Machine) flushOutput(s *operation, result apfloat.Float) apfloat.Float {
	flushing := m.modeFor(s, result, s.result).Output
	if flushing != fold.NoFlushing {
		m.Choices |= monitor.Unspecified
	}
	return flushing.Apply(result)
}
