package bridge

// Comparing two runs. Each pipeline has a session of its own.

import "github.com/optplay/optplay/playground/engine"

// compareRuns gives the diff from another session's run to this one, or null if that is no longer kept.
func compareRuns(c call, r *engine.Result, p struct{ From int }) (*engine.View, error) {
	var from *engine.Result
	c.mutex.Lock()
	for _, kept := range c.runs {
		if kept.ID == p.From {
			from = kept.Result
		}
	}
	c.mutex.Unlock()
	if from == nil {
		return nil, nil
	}
	view, err := from.Compare(c, r, c.options())
	return &view, err
}
