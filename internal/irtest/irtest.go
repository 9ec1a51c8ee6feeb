// Package irtest is what the tests of several packages share: parsing, running a pipeline under
// every check, asking LLVM's tools, and making random modules.
package irtest

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/verify"
)

// T is what is needed of a *testing.T or a *rapid.T.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Parse reads a module that must be valid.
func Parse(t T, text string) *ir.Module {
	t.Helper()
	m, err := parse.Module("<stdin>", text, parse.Options{})
	if err == nil {
		err = verify.Module(m)
	}
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		t.Fatalf("%s", fault.Render("<stdin>", text))
	} else if err != nil {
		t.Fatalf("%v", err)
	}
	return m
}

// Tool runs a program, such as opt-22, on some input and returns its output. It must succeed.
func Tool(t T, input, program string, args ...string) string {
	t.Helper()
	output, err := TryTool(time.Minute, input, program, args...)
	if err != nil {
		t.Fatalf("%s %s: %v", program, strings.Join(args, " "), err)
	}
	return output
}

// TryTool is Tool for a program that may fail, or not finish in time.
func TryTool(limit time.Duration, input, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.Join(err, ctx.Err(), errors.New(string(exit.Stderr)))
	}
	return string(output), err
}
