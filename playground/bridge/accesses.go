package bridge

// Questions about two accesses to memory.

import "github.com/optplay/optplay/playground/engine"

func isAccess(c call, r *engine.Result, spot engine.Spot) (bool, error) {
	return r.IsAccessAt(c, spot, c.options())
}

func accesses(c call, r *engine.Result, p struct {
	Spot     engine.Spot
	AlsoLine int
}) (engine.Accesses, error) {
	return r.Accesses(c, p.Spot, p.AlsoLine, c.options())
}
