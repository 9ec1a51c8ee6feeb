package check

// One input: arguments, and the memory that the caller sets up.

import (
	"fmt"
	"hash/maphash"
	"strings"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

type input struct {
	args      []interp.Value
	regions   []region
	variables []*ir.GlobalVar // that it sets or points to
	aliased   bool            // two ways lead to one object
}

// region is a buffer, or the content that a global variable is given.
type region struct {
	name     interp.Object
	content  image
	isGlobal bool
	isUnseen bool // the caller will not look at it again
}

// isOpenToCallers reports whether another module may have stored anything in a variable, and may pass its address.
func isOpenToCallers(g *ir.GlobalVar) bool {
	return g.Module() != nil && !g.Linkage().IsLocal() && (g.IsDeclaration() || !g.IsReadOnly())
}

// needsOwnBuffer reports whether a parameter's memory must be out of reach of all else.
func needsOwnBuffer(attrs *ir.AttrSet) bool {
	return attrs.Has(ir.AttrNoAlias) || attrs.Has(ir.AttrSRet) || isDeadAfter(attrs)
}

func isDeadAfter(attrs *ir.AttrSet) bool {
	return attrs.Has(ir.AttrDeadOnReturn) || attrs.Has(ir.AttrInAlloca) || attrs.Has(ir.AttrPreallocated)
}

// fingerprint is the same for equal inputs.
func (in *input) fingerprint(seed maphash.Seed) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	for _, arg := range in.args {
		for _, s := range arg.Scalars {
			maphash.WriteComparable(&h, s)
		}
	}
	for _, r := range in.regions {
		h.WriteString(string(r.name))
		for _, c := range r.content.cells {
			h.WriteByte(c.bits)
		}
	}
	return h.Sum64()
}

// shownBytes bounds the text of a region.
const shownBytes = 256

func (in *input) describe(function string, signature *ir.Type) string {
	var args []string
	for _, arg := range in.args {
		args = append(args, print.Type(arg.Type)+" "+arg.String())
	}
	text := function + "(" + strings.Join(args, ", ") + ")"
	for _, r := range in.regions {
		text += fmt.Sprintf("\n%s holds %s", r.name, r.content.text(0, shownBytes, signature.Context().Layout()))
		if more := len(r.content.cells) - shownBytes; more > 0 {
			text += fmt.Sprintf(" and %d bytes more", more)
		}
	}
	return text
}
