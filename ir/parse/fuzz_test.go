package parse_test

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
)

// FuzzModule checks that a text is either refused at a place in it, or printed as valid IR.
func FuzzModule(f *testing.F) {
	for _, s := range samples(f, "testdata/accepted.txt") {
		f.Add(s.text)
	}
	for _, fault := range faults {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(fault[0]))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parse.Module("a.ll", text, parse.Options{})
		if err != nil {
			irtest.CheckPlaced(t, err, text)
			return
		}
		if _, err := verify.Input(m); err != nil {
			return
		}
		printed := print.Module(m)
		again, err := parse.Module("a.ll", printed, parse.Options{})
		if err == nil {
			_, err = verify.Input(again)
		}
		if err != nil {
			t.Fatalf("%v in\n%s", err, printed)
		}
	})
}
