package main

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/playground/cli"
)

const before = `define i8 @f(i8 %x, i8 %y) {
  %d = sub nsw i8 %x, %y
  ret i8 %d
}`

const after = `define i8 @f(i8 %x, i8 %y) {
  %flipped = xor i8 %y, -1
  %negated = add i8 %flipped, 1
  %d = add i8 %x, %negated
  ret i8 %d
}`

func TestExpandSub(t *testing.T) {
	var output, log strings.Builder
	flags := []string{"-passes=expand-sub", "-verify-each", "-check-each"}
	if cli.Main(table(), flags, strings.NewReader(before), &output, &log) != 0 {
		t.Fatal(log.String())
	}
	if !strings.Contains(output.String(), after) {
		t.Errorf("got:\n%s\nwant:\n%s", output.String(), after)
	}
}
