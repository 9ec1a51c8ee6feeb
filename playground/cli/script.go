package cli

// The user's own test of a candidate, for optplay reduce -test.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/optplay/optplay/playground/reduce"
)

type script struct {
	path    string
	timeout time.Duration
	folder  string // for the candidate, and for what the script prints
	last    string // how the latest run that failed ended, and what it printed
}

// succeeds runs the script on a file and a pipeline. One that is out of time has not succeeded.
func (s *script) succeeds(ctx context.Context, c reduce.Case) (bool, error) {
	file := filepath.Join(s.folder, "candidate.ll")
	if err := os.WriteFile(file, []byte(c.IR), 0o666); err != nil {
		return false, err
	}
	path, err := filepath.Abs(s.path)
	if err != nil {
		return false, err
	}
	// A file, since a pipe would have to be waited on for as long as any child of the script held it.
	printed, err := os.Create(filepath.Join(s.folder, "printed"))
	if err != nil {
		return false, err
	}
	defer printed.Close()
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	run := exec.CommandContext(ctx, path, file, c.Passes)
	run.Stdout, run.Stderr = printed, printed
	killWithChildren(run)

	switch err := run.Run(); {
	case err == nil:
		return true, nil
	case ctx.Err() != nil:
		s.last = fmt.Sprintf("  it took more than %v\n  try: -test-timeout=%v", s.timeout, 10*s.timeout)
	case errors.As(err, new(*exec.ExitError)):
		start := make([]byte, 2000)
		n, _ := printed.ReadAt(start, 0)
		s.last = strings.TrimRight(fmt.Sprintf("  %v\n%s", err, start[:n]), "\n")
	default:
		return false, fmt.Errorf("cannot run the script: %w", err)
	}
	return false, nil
}
