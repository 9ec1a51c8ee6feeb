package bridge

// Questions about what is under the pointer.

import "github.com/optplay/optplay/playground/engine"

// history takes either a spot or an instruction that an earlier history named.
func history(c call, r *engine.Result, p struct {
	Spot        *engine.Spot       `json:"spot,omitempty"`
	Instruction engine.Instruction `json:"instruction,omitempty"`
}) (_ engine.History, err error) {
	if p.Spot != nil {
		if p.Instruction, err = r.InstructionAt(c, *p.Spot, c.options()); err != nil {
			return engine.History{}, err
		}
	}
	if err := r.Explain(c, c.options()); err != nil {
		return engine.History{}, err
	}
	return r.History(p.Instruction), nil
}

// locate gives the lines of a text that show any of some instructions.
func locate(c call, r *engine.Result, p struct {
	Step         int
	Mode         engine.Mode `jsonschema:"enum="` // "" for the input
	Only         string      `json:"only,omitempty"`
	Instructions []engine.Instruction
}) ([]int, error) {
	return r.LinesOf(c, engine.Spot{Step: p.Step, Mode: p.Mode, Only: p.Only}, p.Instructions, c.options())
}

func hint(c call, r *engine.Result, spot engine.Spot) (engine.Hint, error) {
	return r.Hint(c, spot, c.options())
}

func passHint(c call, p struct {
	Passes string
	Cursor int
}) (engine.Hint, error) {
	return engine.PassHint(c.table, p.Passes, p.Cursor), nil
}

// clutter gives what the filters would hide, in order. A span from column 0 is a whole line.
func clutter(_ call, p struct {
	Text string
	Hide engine.Filters
}) ([]engine.Span, error) {
	return p.Hide.Find(p.Text), nil
}
