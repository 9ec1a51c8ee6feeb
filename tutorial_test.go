package optplay_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The example is built and tested with everything else, so the page's code is too.
func TestTheTutorialShowsTheExamplePlugin(t *testing.T) {
	page, err := os.ReadFile("docs/writing-a-pass.md")
	if err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob("examples/plugin/*.go")
	if blocks := strings.Count(string(page), "```go\n"); blocks != len(files) {
		t.Errorf("the page has %d blocks of Go, and the example %d files", blocks, len(files))
	}
	for _, file := range files {
		code, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(page), "```go\n"+string(code)+"```\n") {
			t.Errorf("the page does not show %s as it is", file)
		}
	}
}
