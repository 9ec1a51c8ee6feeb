package lines

// Tests a table that was stored beside two texts, either of which may have been edited since.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir/parse"
)

// Check gives an error if a table cannot be that of an IR text and its source. No table fits any texts.
func Check(table, text, source string) error {
	if table == "" {
		return nil
	}
	m, err := parse.Module("", text, parse.Options{})
	if err != nil {
		return unlinked(errUnfit)
	}
	rows, err := readTable(table, definitions(m))
	if err != nil {
		return unlinked(err)
	}
	last := strings.Count(strings.TrimRight(source, "\n"), "\n") + 1
	for _, r := range rows {
		if line := slices.Max(append(r.instrs, r.line)); line > last {
			return unlinked(fmt.Errorf("their table names line %d, and the source has only %d", line, last))
		}
	}
	return nil
}

func unlinked(reason error) error {
	return fmt.Errorf("the lines of the source do not fit the IR: %w\n  try: compile the source in the playground, and copy it anew from Share", reason)
}
