package engine

// What keeps a run within a browser's memory. docs/limits.md states these.

import (
	"fmt"

	"github.com/optplay/optplay/diag"
)

const (
	mostInputBytes = 32 << 20
	mostGrowth     = 1 << 30 // however large the input
)

// Tests lower these.
var (
	mostTraceSteps = 500_000
	mostTraceBytes = 512 << 20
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

// traceLimit is the error of a run that was stopped between two passes, so that its module is sound.
type traceLimit string

func (limit traceLimit) Error() string {
	return "the run was stopped at the limit of " + string(limit) + "; the optplay command keeps no trace, and has no such limit"
}

func (b *treeBuilder) checkSize() error {
	switch {
	case len(b.Steps) > mostTraceSteps:
		return traceLimit(fmt.Sprintf("%d steps", mostTraceSteps))
	case b.trace.Bytes()+b.log.Len()+b.remarkBytes > mostTraceBytes:
		return traceLimit(fmt.Sprintf("%d MiB of trace", mostTraceBytes>>20))
	}
	return nil
}
