package bridge

// What the page can ask. After a change to a method or to a type that it takes or gives, run "go generate" here.

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/optplay/optplay/playground/engine"
)

//go:generate node ../../web/build/messages.mjs

var methods = map[string]method{
	"run":         plain(runPipeline),
	"check":       plain(runPipeline), // a run that questions about the last result need not wait for
	"explain":     aboutRun(explain),
	"rehearse":    aboutRun(rehearse),
	"allOn":       aboutRun(instructionsAllOn),
	"show":        aboutRun(show),
	"history":     aboutRun(history),
	"locate":      aboutRun(locate),
	"hint":        aboutRun(hint),
	"isAccess":    aboutRun(isAccess),
	"accesses":    aboutRun(accesses),
	"passHint":    plain(passHint),
	"clutter":     plain(clutter),
	"lineTable":   plain(lineTable),
	"inputLines":  aboutRun(inputLines),
	"viewLines":   aboutRun(viewLines),
	"lineHistory": aboutRun(lineHistory),
	"causes":      aboutRun(causes),
	"compare":     aboutRun(compareRuns),
	"share":       aboutRun(share),
	"graph":       aboutRun(graph),
	"narrate":     aboutRun(narrate),
	"narrators":   plain(narrators),
	"call":        aboutRun(interpret),
	"profile":     aboutRun(profile),
	"prove":       plain(prove),
	"cancel":      plain(cancelOlder),
	"reduce":      aboutRun(reduce),
	"paste":       plain(paste),
	"complete":    plain(complete),
	"checkRules":  plain(checkRules),
	"readLesson":  plain(readLesson),
	"checkSelect": aboutRun(checkSelect),
	"encodeLink":  plain(encodeLink),
	"decodeLink":  plain(decodeLink),
}

// call is a request that is being answered. It is also the context that a newer request cancels.
type call struct {
	context.Context
	*server
	*request
}

type method struct {
	Signature
	answer func(call) (any, error)
}

// Signature is what a method takes and gives.
type Signature struct {
	Params, Reply reflect.Type
	IsAboutRun    bool // it also takes the parameter "run"
}

// Signatures describes each method by its name. The page's types, in web/engine/messages.ts, are generated from it.
func Signatures() map[string]Signature {
	all := map[string]Signature{}
	for name, m := range methods {
		all[name] = m.Signature
	}
	return all
}

// plain makes a method of a function of the request's parameters.
func plain[P, R any](answer func(call, P) (R, error)) method {
	return method{Signature{Params: reflect.TypeFor[P](), Reply: reflect.TypeFor[R]()}, func(c call) (any, error) {
		var params P
		if err := json.Unmarshal(c.Params, &params); err != nil {
			return nil, err
		}
		return answer(c, params)
	}}
}

// aboutRun makes a method that asks about the result that the parameter "run" names.
// The reply is null if that is no longer kept.
func aboutRun[P, R any](answer func(call, *engine.Result, P) (R, error)) method {
	m := plain(func(c call, about struct{ Run int }) (any, error) {
		kept := c.keptRun()
		if kept.Result == nil || kept.ID != about.Run {
			return nil, nil
		}
		if c.Method != "reduce" { // which the user starts and stops
			c.about = about.Run
		}
		return plain(func(c call, params P) (R, error) { return answer(c, kept.Result, params) }).answer(c)
	})
	m.Signature = Signature{Params: reflect.TypeFor[P](), Reply: reflect.TypeFor[R](), IsAboutRun: true}
	return m
}

type viewQuery struct {
	Step int
	Mode engine.Mode
	Only string `json:"only,omitempty"` // the function, such as "@f", that the diff and the remarks are narrowed to
}

func show(c call, r *engine.Result, p viewQuery) (engine.View, error) {
	return r.ShowOnly(c, p.Step, p.Mode, p.Only, c.options())
}

func graph(c call, r *engine.Result, query engine.GraphQuery) (engine.Picture, error) {
	if err := r.PrepareLines(c, c.options()); err != nil {
		return engine.Picture{}, err
	}
	return r.Graph(c, query, c.options())
}

func causes(c call, r *engine.Result, _ struct{}) ([]engine.Cause, error) {
	return r.Causes(c, c.options())
}

func share(c call, r *engine.Result, at engine.Sharing) (engine.Shared, error) {
	return r.Share(c, at, c.options()), c.Err()
}

// paste leaves the IR out of its reply if that is as it was given.
func paste(c call, p struct{ IR string }) (engine.Pasted, error) {
	c.takeIR(&p.IR)
	found := engine.Paste(c.table, p.IR)
	if found.IR == p.IR {
		found.IR = ""
	}
	return found, nil
}

func checkRules(c call, p struct{ Rules string }) (engine.RuleVerdicts, error) {
	yield() // as before a run
	return engine.CheckRules(c, p.Rules, c.options())
}

func complete(c call, p struct {
	Passes string
	Cursor int
}) (engine.Completions, error) {
	return engine.Complete(c.table, p.Passes, p.Cursor), nil
}
