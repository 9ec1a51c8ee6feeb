// Package target describes the machine that a module is for: its triple and its data layout.
package target

// Target is all that is known of one triple.
type Target struct {
	Triple
}

// Of describes a triple. A module keeps the description of its own.
func Of(triple string) *Target { return &Target{Triple: ParseTriple(triple)} }
