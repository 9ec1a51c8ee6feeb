package cli_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/cli"
	"github.com/optplay/optplay/playground/link"
)

func TestALongLinkToACrashGoesIntoAFile(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var input, report strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&input, "@g%d = global i32 %d\n", i, i*i)
	}
	cli.Main(pipeline.Builtin(), []string{"-passes=trigger-crash-module"}, strings.NewReader(input.String()), io.Discard, &report)
	_, path, _ := strings.Cut(report.String(), "the link is long, and is in ")
	address, err := os.ReadFile(strings.TrimSpace(path))
	if err != nil {
		t.Fatalf("%v, after\n%s", err, &report)
	}
	if e, err := link.Decode(string(address)); err != nil || e.IR != input.String() || e.Passes != "trigger-crash-module" {
		t.Errorf("the link holds %q and %d bytes of IR: %v", e.Passes, len(e.IR), err)
	}
}
