// Command schema prints, as a JSON Schema, what the page can ask the engine and what it answers.
// web/build/messages.mjs runs it in the repository's root, and turns the schema into TypeScript.
package main

import (
	"encoding/json"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/optplay/optplay/analysis/graph"
	"github.com/optplay/optplay/playground/bridge"
	"github.com/optplay/optplay/playground/engine"
)

// renamed holds the types whose own names clash or say too little, as TypeScript has no package before them.
var renamed = map[string]string{
	"bridge.outcome":    "SentOutcome", // web/engine/results.ts unpacks it
	"engine.Result":     "BareResult",  // the page sees it only as a part of bridge.sentRun
	"engine.Event":      "HistoryEvent",
	"engine.GraphQuery": "GraphChoice", // the page's GraphQuery also names the run
	"graph.Edge":        "GraphEdge",
	"graph.Node":        "GraphNode",
	"lesson.Fault":      "LessonFault",
	"lesson.Step":       "LessonStep",
	"link.Experiment":   "Linked",
	"link.Step":         "StepName",
	"story.Row":         "StateRow",
	"story.Table":       "StateTable",
}

// choices holds the constants of named types, which reflection cannot list. A field of plain text lists its own
// in a tag.
var choices = map[reflect.Type][]any{
	reflect.TypeFor[engine.Mode]():        {engine.UnitMode, engine.ModuleMode, engine.DiffMode},
	reflect.TypeFor[engine.FailureKind](): {engine.PassFailure, engine.CheckFailure, engine.LimitFailure},
	reflect.TypeFor[graph.Change]():       {graph.Added, graph.Removed},
}

func main() {
	reflector := jsonschema.Reflector{Anonymous: true, Namer: uniqueNames(), KeyNamer: keyOf, Mapper: choicesOf}
	for _, folder := range []string{"analysis/graph", "analysis/story", "check", "playground"} {
		if err := reflector.AddGoComments("github.com/optplay/optplay", folder, jsonschema.WithFullComment()); err != nil {
			log.Fatal(err)
		}
	}
	methods := object()
	methods.Definitions = jsonschema.Definitions{}
	describe := func(t reflect.Type) *jsonschema.Schema {
		schema := reflector.ReflectFromType(t)
		maps.Copy(methods.Definitions, schema.Definitions)
		schema.Definitions, schema.Version = nil, ""
		return schema
	}
	signatures := bridge.Signatures()
	for _, name := range slices.Sorted(maps.Keys(signatures)) {
		signature := signatures[name]
		params := describe(signature.Params)
		if signature.IsAboutRun {
			params = &jsonschema.Schema{AllOf: []*jsonschema.Schema{describe(reflect.TypeFor[struct{ Run int }]()), params}}
		} else if signature.Params.Kind() == reflect.Pointer {
			params = &jsonschema.Schema{OneOf: []*jsonschema.Schema{params, {Type: "null"}}}
		}
		method := object()
		require(method, "params", params)
		require(method, "reply", describe(signature.Reply))
		require(methods, name, method)
	}
	if err := json.NewEncoder(os.Stdout).Encode(methods); err != nil {
		log.Fatal(err)
	}
}

func object() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.FalseSchema}
}

func require(object *jsonschema.Schema, key string, value *jsonschema.Schema) {
	object.Properties.Set(key, value)
	object.Required = append(object.Required, key)
}

// uniqueNames gives a function that names types, and stops at two that would share a name.
func uniqueNames() func(reflect.Type) string {
	owners := map[string]reflect.Type{}
	return func(t reflect.Type) string {
		if t.Kind() != reflect.Struct || t.Name() == "" {
			return ""
		}
		name, isRenamed := renamed[t.String()]
		if !isRenamed {
			name = strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
		}
		if owner := owners[name]; owner != nil && owner != t {
			log.Fatalf("%v and %v are both called %s: rename one in cmd/schema", owner, t, name)
		}
		owners[name] = t
		return name
	}
}

// keyOf spells a field without a tag as the page does: "step" for Step, and "url" for URL. Go reads either.
func keyOf(name string) string {
	if name == strings.ToUpper(name) {
		return strings.ToLower(name)
	}
	return strings.ToLower(name[:1]) + name[1:]
}

func choicesOf(t reflect.Type) *jsonschema.Schema {
	if choices[t] == nil {
		return nil
	}
	return &jsonschema.Schema{Type: "string", Enum: slices.Clone(choices[t])}
}
