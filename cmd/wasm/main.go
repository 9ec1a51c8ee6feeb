//go:build js && wasm

// Command wasm is the engine of the page. It runs in a Web Worker.
package main

import (
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/bridge"
)

func main() { bridge.Serve(pipeline.Builtin()) }
