package cli

// -rules FILE: the user's own peephole rules.

import (
	"context"
	"errors"
	"fmt"

	"github.com/optplay/optplay/rules"
)

// loadRules puts the file's rules in the table. Unlike the page, it runs none unless all are right.
func (c *command) loadRules(path, input string) error {
	if path == "" {
		return nil
	}
	if path == "-" && input == "-" {
		return errors.New("the rules and the IR cannot both come from standard input")
	}
	name, text, err := readInput(path, c.stdin)
	if err != nil {
		return err
	}
	right, verdicts, err := new(rules.Judge).Admit(context.Background(), text, nil)
	if err != nil {
		return err
	}
	refused := 0
	for _, verdict := range verdicts {
		if verdict.Fault != nil {
			refused++
			fmt.Fprint(c.stderr, verdict.Fault.Render(name, text))
		}
	}
	if refused > 0 {
		return fmt.Errorf("nothing ran, as the checker refused %s", counted(refused, "rule"))
	}
	c.table, c.rulesText = c.table.WithRules(right), text
	return nil
}
