// Command optplay optimizes LLVM IR, and takes the flags of LLVM's opt.
package main

import (
	"os"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/cli"
)

func main() {
	cli.TuneRuntime()
	os.Exit(cli.Main(pipeline.Builtin(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
