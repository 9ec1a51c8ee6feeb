// A literal matches wherever its bits fit, so 255 is also the -1 of an i8, and 8 the -8 of an i4. Whoever writes
// "icmp slt %x, 8" does not mean that, and is not blamed for it: the check of each application covers such types.

package rules

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// typedLiteral is a number that a rewrite gives an integer type of no fixed width.
type typedLiteral struct {
	typ  int
	bits int // that hold it, with its sign
}

func (r *rewrite) literals() (all []typedLiteral) {
	note := func(typ int, e *expr) {
		if e.kind == literal && e.sort == number && r.types[typ].scalar == (scalar{}) {
			all = append(all, typedLiteral{typ, e.bits.SignificantBits()})
		}
	}
	conversion := functions()["constant of"]
	noteAllIn := func(e *expr) {
		if e == nil {
			return
		}
		e.has(func(part *expr) bool {
			if part.fn == conversion {
				note(part.typ, part.args[0])
			}
			return false
		})
	}
	noteAllIn(r.guard)
	for _, n := range slices.Concat(r.pattern, r.fresh) {
		if n.kind == computed {
			note(n.typ, n.value)
			noteAllIn(n.value)
		}
	}
	return all
}

// widthOfLiterals is the narrowest in which each means what it says.
func (r *rewrite) widthOfLiterals() (width int) {
	for _, l := range r.literals() {
		width = max(width, l.bits)
	}
	return width
}

// changesLiteral reports whether, with these types of the pattern, some literal stands for another number.
func (c *checker) changesLiteral(types []*ir.Type) bool {
	return slices.ContainsFunc(c.literals, func(l typedLiteral) bool {
		return l.typ < len(types) && types[l.typ].IsInt() && types[l.typ].Bits() < l.bits
	})
}
