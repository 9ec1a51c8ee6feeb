package bridge

// Requests that may take long, and the one that ends them early.

import "github.com/optplay/optplay/playground/engine"

func interpret(c call, r *engine.Result, p struct {
	Step int
	Call string
}) (engine.Trial, error) {
	yield() // as before a run
	if err := r.PrepareLines(c, c.options()); err != nil {
		return engine.Trial{}, err
	}
	return r.Call(c, p.Step, p.Call, c.options())
}

func profile(c call, r *engine.Result, p struct{ Call string }) (engine.Profiled, error) {
	return r.Profile(c, p.Call, c.options())
}

func prove(c call, query engine.ProofQuery) (engine.Proofs, error) {
	yield() // as before a run
	return engine.Prove(c, query, c.options())
}

// cancelOlder ends the session's requests of some methods, as newer ones would.
func cancelOlder(c call, p struct{ Methods []string }) (*struct{}, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, method := range p.Methods {
		if older, ok := c.cancels[lane{c.Session, method}]; ok && older.id < c.ID {
			older.cancel()
		}
	}
	return nil, nil
}
