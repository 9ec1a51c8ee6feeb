package rules_test

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/rules"
)

func TestCharactersThatCannotBeSeenAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"rule a: So.\n  add\u00A0%x, 0 => %x\n":           "no-break",
		"rule\u00A0a: So.\n  add %x, 0 => %x\n":           "no-break",
		"rule a: So.\r  add %x, 0 => %x\r":                "carriage return",
		"rule a: So.\n  add %x, 0 => %x\u200B\n":          "invisible",
		"\x1b[1mrule\x1b[0m a: So.\n  add %x, 0 => %x\n":  "colour code",
		"rule a: So.\n  add %x, 0 => \x1b[32m%x\x1b[0m\n": "colour code",
		"rule a: So\u00A0it is.\n  add %x => %x # \u00A0": "expected",
	} {
		if _, err := rules.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
