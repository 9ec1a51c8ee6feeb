package pipeline_test

import (
	"os"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
)

// FuzzParse checks that a string is either refused at a place in it, or printed as one that means the same.
func FuzzParse(f *testing.F) {
	file, err := os.ReadFile("testdata/pipelines.txt")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(file)) {
		f.Add(strings.TrimSuffix(line, "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		builtin.Complete(text, len(text)/2)
		p, err := builtin.Parse(text)
		if err != nil {
			irtest.CheckPlaced(t, err, text)
			return
		}
		again, err := builtin.Parse(p.String())
		if err != nil {
			t.Fatalf("%s: %v", p, err)
		}
		if again.String() != p.String() {
			t.Fatalf("%s reads back as %s", p, again)
		}
	})
}
