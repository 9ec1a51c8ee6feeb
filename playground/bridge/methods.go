package bridge

// What the page can ask.

import (
	"context"
	"encoding/json"

	"github.com/optplay/optplay/playground/engine"
)

var methods = map[string]method{
	"run":        plain(runPipeline),
	"show":       aboutRun(show),
	"history":    aboutRun(history),
	"locate":     aboutRun(locate),
	"hint":       aboutRun(hint),
	"passHint":   plain(passHint),
	"clutter":    plain(clutter),
	"causes":     aboutRun(causes),
	"compare":    aboutRun(compareRuns),
	"share":      aboutRun(share),
	"graph":      aboutRun(graph),
	"call":       aboutRun(interpret),
	"profile":    aboutRun(profile),
	"cancel":     plain(cancelOlder),
	"reduce":     aboutRun(reduce),
	"paste":      plain(paste),
	"complete":   plain(complete),
	"checkRules": plain(checkRules),
	"readLesson": plain(readLesson),
	"encodeLink": plain(encodeLink),
	"decodeLink": plain(decodeLink),
}

// call is a request that is being answered. It is also the context that a newer request cancels.
type call struct {
	context.Context
	*server
	*request
}

type method func(call) (any, error)

// plain makes a method of a function of the request's parameters.
func plain[P any](answer func(call, P) (any, error)) method {
	return func(c call) (any, error) {
		var params P
		if err := json.Unmarshal(c.Params, &params); err != nil {
			return nil, err
		}
		return answer(c, params)
	}
}

// aboutRun makes a method that asks about the result that the parameter "run" names.
// The reply is null if that is no longer kept.
func aboutRun[P any](answer func(call, *engine.Result, P) (any, error)) method {
	return plain(func(c call, about struct{ Run int }) (any, error) {
		c.mutex.Lock()
		kept := c.runs[c.Session]
		c.mutex.Unlock()
		if kept == nil || kept.ID != about.Run {
			return nil, nil
		}
		return plain(func(c call, params P) (any, error) { return answer(c, kept.Result, params) })(c)
	})
}

// runPipeline does nothing without an input: such a request only cancels the one before it.
func runPipeline(c call, input *engine.Input) (any, error) {
	if input == nil {
		return nil, nil
	}
	// Keystrokes that queued up while the worker was busy get to cancel this run before it starts.
	yield()
	outcome, err := engine.Run(c, c.table, *input, c.options())
	if err != nil || outcome.Result == nil {
		return outcome, err
	}
	kept := &run{c.ID, outcome.Result}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.Err() != nil {
		return nil, c.Err() // a newer run may have finished first
	}
	c.runs[c.Session] = kept
	return struct {
		Result  *run           `json:"result"`
		Repairs engine.Repairs `json:"repairs,omitzero"`
	}{kept, outcome.Repairs}, nil
}

func show(c call, r *engine.Result, p struct {
	Step int
	Mode engine.Mode
	Only string
}) (any, error) {
	return r.ShowOnly(c, p.Step, p.Mode, p.Only, c.options())
}

func graph(c call, r *engine.Result, query engine.GraphQuery) (any, error) {
	return r.Graph(c, query, c.options())
}

func causes(c call, r *engine.Result, _ struct{}) (any, error) {
	return r.Causes(c, c.options())
}

func share(_ call, r *engine.Result, at engine.Sharing) (any, error) {
	return r.Share(at), nil
}

func paste(c call, p struct{ IR string }) (any, error) {
	return engine.Paste(c.table, p.IR), nil
}

func checkRules(c call, p struct{ Rules string }) (any, error) {
	yield() // as before a run
	return engine.CheckRules(c, p.Rules, c.options())
}

func complete(c call, p struct {
	Passes string
	Cursor int
}) (any, error) {
	return engine.Complete(c.table, p.Passes, p.Cursor), nil
}
