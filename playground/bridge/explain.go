package bridge

// Questions about what is under the pointer.

import "github.com/optplay/optplay/playground/engine"

// history takes either a spot or an instruction that an earlier history named.
func history(c call, r *engine.Result, p struct {
	Spot        *engine.Spot
	Instruction engine.Instruction
}) (_ any, err error) {
	if p.Spot != nil {
		if p.Instruction, err = r.InstructionAt(c, *p.Spot, c.options()); err != nil {
			return nil, err
		}
	}
	return r.History(p.Instruction), nil
}

func locate(c call, r *engine.Result, p struct {
	engine.Spot
	Instructions []engine.Instruction
}) (any, error) {
	return r.LinesOf(c, p.Spot, p.Instructions, c.options())
}

func hint(c call, r *engine.Result, spot engine.Spot) (any, error) {
	return r.Hint(c, spot, c.options())
}

func passHint(c call, p struct {
	Passes string
	Cursor int
}) (any, error) {
	return engine.PassHint(c.table, p.Passes, p.Cursor), nil
}

func clutter(_ call, p struct {
	Text string
	Hide engine.Filters
}) (any, error) {
	return p.Hide.Find(p.Text), nil
}
