package bridge

// Reducing an experiment. The page hears of each smaller one at once, so it has the best even if the worker dies.

import (
	"time"

	"github.com/optplay/optplay/playground/engine"
)

// reduce keeps the output matching a pattern or, if that is empty, keeps the run's failure.
func reduce(c call, r *engine.Result, p struct{ Pattern string }) (engine.Reduction, error) {
	var matches func(string) bool
	if p.Pattern != "" {
		matches = matcher(p.Pattern)
	}
	var sent engine.Reduction
	var sentAt time.Time
	return r.Reduce(c, matches, func(now engine.Reduction) {
		if now.IR != sent.IR || now.Passes != sent.Passes || time.Since(sentAt) >= progressInterval {
			c.respond(response{Type: "progress", ID: c.ID, Reply: now})
			sent, sentAt = now, time.Now()
		}
	}, c.options())
}
