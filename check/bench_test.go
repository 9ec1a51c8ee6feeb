package check_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/checkeach"
)

// BenchmarkExamples runs default<O2> on all of the page's examples, without the checks and with them.
func BenchmarkExamples(b *testing.B) {
	paths, _ := filepath.Glob("../web/examples/*.ll")
	p, err := pipeline.Builtin().Parse("default<O2>")
	if err != nil || len(paths) == 0 {
		b.Fatal(paths, err)
	}
	for _, name := range []string{"plain", "checked"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, path := range paths {
					text, err := os.ReadFile(path)
					if err != nil {
						b.Fatal(err)
					}
					var hooks pipeline.Hooks
					if name == "checked" {
						hooks = checkeach.Hooks(b.Context(), checkeach.Options{})
					}
					if err := p.Run(b.Context(), irtest.Parse(b, string(text)), nil, hooks); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
