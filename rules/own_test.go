package rules

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestEachOwnRuleIsJudgedAlone(t *testing.T) {
	const source = `stray words
rule wrong: Claims too much.
  add %x, 1 => add nsw %x, 1
rule right: Adding nothing.
  add %x, 0 => %x
rule half-right: One wrong rewrite spoils a rule.
  sub %x, 0 => %x
  sub 0, %x => %x
rule misspelt: No such opcode.
  ad %x, 0 => %x
`
	var judge Judge
	for _, text := range []string{source, "# Remembered verdicts move with their rules.\n" + source} {
		right, verdicts, err := judge.Admit(t.Context(), text, nil)
		if err != nil || len(right.Rules()) != 1 || right.Rules()[0].Name != "right" {
			t.Fatal(right.Rules(), err)
		}
		var got []string
		for _, v := range verdicts {
			if v.Fault != nil {
				got = append(got, v.Name+": "+text[v.Fault.Start:v.Fault.End])
			}
		}
		if want := ": stray words|wrong: add %x, 1 => add nsw %x, 1|half-right: sub 0, %x => %x|misspelt: ad"; strings.Join(got, "|") != want {
			t.Errorf("got %q", got)
		}
	}
}

const costly = "rule costly%d: Many inputs.\n  add|mul|and|or|xor (select %%c, %%x, %%y), poison => poison\n"

func TestACancelledCheckLeavesNoVerdict(t *testing.T) {
	var judge Judge
	text := fmt.Sprintf(costly, 0)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := judge.Admit(ctx, text, nil); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, verdicts, _ := judge.Admit(t.Context(), text, nil); verdicts[0].Fault != nil {
		t.Error(verdicts[0].Fault)
	}
}

func TestRulesPastTheLimitsDoNotRun(t *testing.T) {
	var judge Judge
	right, verdicts, _ := judge.Admit(t.Context(), strings.Repeat(fmt.Sprintf(costly, 0), 300), nil)
	if admitted := len(right.Rules()); admitted == 0 || admitted == 300 || !strings.Contains(verdicts[admitted].Fault.Note, "million trials") {
		t.Errorf("admitted %d", admitted)
	}
	right, verdicts, _ = judge.Admit(t.Context(), strings.Repeat(fmt.Sprintf(costly, 0), 1000), nil)
	if len(right.Rules()) != 0 || !strings.Contains(verdicts[0].Fault.Message, "32 KiB") {
		t.Error(verdicts)
	}
}

func TestAFaultNamesACharacterThatDoesNotShow(t *testing.T) {
	for text, want := range map[string]string{
		"rule\u00a0r: Nothing.\n  add %x, 0 => %x":    "no-break space",
		"\x1b[32mrule r: Nothing.\n  add %x, 0 => %x": "colour codes",
		"rule r: Nothing.\r  add %x, 0 => %x":         "CR alone",
	} {
		_, verdicts, _ := new(Judge).Admit(t.Context(), text, nil)
		if fault := verdicts[0].Fault; fault == nil || !strings.Contains(fault.Note, want) {
			t.Errorf("%q: got %+v", text, fault)
		}
	}
}
