package engine

// What keeps a run within a browser's memory. docs/limits.md states these.

import (
	"fmt"

	"github.com/optplay/optplay/diag"
)

const (
	mostInputBytes = 32 << 20
	mostGrowth     = 1 << 30 // however large the input

	mostModuleBytes          = 32 << 20 // in the texts of the whole module that are kept
	mostStandingInstructions = 100_000  // in the inputs of all replays that are left standing
)

// Tests lower these.
var (
	mostTreeSteps    = 500_000
	mostPrintedBytes = 256 << 20
	mostTraceBytes   = 512 << 20

	// A run on more instructions is explained a window at a time. That begins so many visits before the step that is
	// asked about, and moves on once it holds so many bytes.
	mostExplainedInstructions = 50_000
	windowReach               = int32(5_000)
	mostWindowBytes           = 64 << 20
)

func checkInputSize(text string) error {
	if len(text) <= mostInputBytes {
		return nil
	}
	return &diag.Error{
		Message: fmt.Sprintf("the IR is over the limit of %d MiB", mostInputBytes>>20),
		Note:    "the optplay command has no such limit",
	}
}

// runLimit is the error of a run that was stopped between two passes, so that its module is sound.
type runLimit string

func (limit runLimit) Error() string {
	return "the run was stopped at the limit of " + string(limit) + "; the optplay command has no such limit"
}

func (b *treeBuilder) checkSize() error {
	switch {
	case len(b.Steps) > mostTreeSteps:
		return runLimit(fmt.Sprintf("%d steps", mostTreeSteps))
	case b.log.Len() > mostPrintedBytes:
		return runLimit(fmt.Sprintf("%d MiB of printed text", mostPrintedBytes>>20))
	}
	return nil
}

func errTraceLimit() error {
	return fmt.Errorf("the texts and remarks of these steps are over the limit of %d MiB", mostTraceBytes>>20)
}
