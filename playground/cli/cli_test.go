package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/optplay/optplay/internal/planted"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/cli"
)

// testPasses are added as a plugin would add its own.
func testPasses() []pipeline.Row {
	row := func(name string, pass passes.FunctionPass) pipeline.Row {
		return pipeline.Row{Name: name, Level: pipeline.FunctionLevel, New: pipeline.OnFunction(pass)}
	}
	return []pipeline.Row{
		row("test-break", func(f *ir.Function, _ *passes.Context) { f.Entry().Terminator().Erase() }),
		row("test-crash", func(f *ir.Function, _ *passes.Context) { _ = f.Args()[99] }),
		row("test-crash-on-shift", func(f *ir.Function, _ *passes.Context) {
			for in := range f.Instrs() {
				if in.Op() == ir.Shl {
					panic("a shift")
				}
			}
		}),
		row("test-remark", func(f *ir.Function, cx *passes.Context) {
			first := f.Entry().First()
			cx.Did(first, "looked at %v", first)
			cx.Missed(first, "left %v alone", first)
		}),
	}
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"optplay": func() {
		cli.TuneRuntime()
		os.Exit(cli.Main(pipeline.Builtin().With(testPasses()...).With(planted.Rows()...), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			text, err := os.ReadFile("testdata/sum.ll")
			if err != nil {
				return err
			}
			return os.WriteFile(env.WorkDir+"/sum.ll", text, 0o666)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"withbom": withBOM, "keeplink": keepLink, "status": status},
	})
}

// withBOM is the script command "withbom 8|16 FROM TO", which copies a file into UTF-8 or UTF-16 with a byte-order mark.
func withBOM(ts *testscript.TestScript, _ bool, args []string) {
	encoding := unicode.UTF8BOM
	if args[0] == "16" {
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	text, err := encoding.NewEncoder().String(ts.ReadFile(args[1]))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(text), 0o666))
}

// keepLink is the script command that sets $LINK to the link that ended the last command's standard error.
func keepLink(ts *testscript.TestScript, _ bool, _ []string) {
	_, address, _ := strings.Cut(ts.ReadFile("stderr"), "optplay: link: ")
	ts.Setenv("LINK", strings.TrimSpace(address))
}

// status is the script command "status N PROGRAM ARGUMENT...", for a program that must fail with that exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}
