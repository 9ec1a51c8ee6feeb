package passes_test

import (
	"regexp"
	"strings"
	"testing"
)

var triples = []string{
	"arm64-apple-macosx14.0.0",
	"x86_64-pc-windows-msvc",
	"i686-unknown-linux-gnu",      // 32 bits
	"powerpc64-unknown-linux-gnu", // big-endian
	"nvptx64-nvidia-cuda",         // a GPU
}

var (
	namesTarget = regexp.MustCompile(`(?m)^target |-mtriple`)
	weighsCosts = regexp.MustCompile(`(^|[,(])(inline|loop-unroll)\b`)
)

// A file test that names no target is run on each of these too, and must give what opt-22 gives there.
func TestFilesOnOtherTargets(t *testing.T) {
	eachFile(t, func(t *testing.T, file fileTest) {
		if namesTarget.MatchString(file.source) {
			return
		}
		for _, triple := range triples {
			t.Run(strings.Split(triple, "-")[0], func(t *testing.T) {
				file := file
				file.source = "target triple = \"" + triple + "\"\n" + file.source
				m, _ := file.ours(t)
				// We have no costs for a GPU, so there those passes need only be right.
				if !m.Target().BranchesDiverge() || !weighsCosts.MatchString(file.pipeline) {
					file.compare(t, list(file.theirs(t)), list(m))
				}
			})
		}
	})
}
