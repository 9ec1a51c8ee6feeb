package bridge

// Stepping through the inside of a pass.

import "github.com/optplay/optplay/playground/engine"

func narrators(c call, _ struct{}) ([]string, error) { return engine.Narrators(c.table), nil }

func narrate(c call, r *engine.Result, p struct {
	Step  int
	Order string `json:"order,omitempty"` // of visits
}) (engine.Narration, error) {
	return r.Narrate(c, p.Step, p.Order, c.options())
}
