//go:build !js

package main

import (
	"os"

	"github.com/optplay/optplay/playground/cli"
)

func main() { os.Exit(cli.Main(table(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
