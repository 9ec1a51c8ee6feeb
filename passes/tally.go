package passes

import "fmt"

// tally is what one pass has added up over its units so far.
type tally struct {
	pass any
	sum  fmt.Stringer
}

// Tally gives the sum that a pass keeps over all its units, which starts as empty. Any comparable value
// will do to tell the pass from others.
func (cx *Context) Tally(pass any, empty fmt.Stringer) fmt.Stringer {
	for _, t := range cx.tallies {
		if t.pass == pass {
			return t.sum
		}
	}
	cx.tallies = append(cx.tallies, tally{pass, empty})
	return empty
}

// PrintTallies writes the sums to the log and forgets them. A manager calls it once it has been through the module.
func (cx *Context) PrintTallies() {
	for _, t := range cx.tallies {
		cx.Print(t.sum.String())
	}
	cx.tallies = nil
}
