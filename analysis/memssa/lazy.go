package memssa

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
)

// Lazy is the form of a function for a pass that may never ask for it. Until it does, updates cost nothing. Each must come
// straight after or, for Remove, before its edit, with no call of Form in between.
type Lazy struct {
	tree *dom.Tree
	aa   *alias.Analysis
	form *SSA
}

// Later returns a form that is built when first needed.
func Later(tree *dom.Tree, aa *alias.Analysis) *Lazy { return &Lazy{tree: tree, aa: aa} }

// Form builds the form, the first time.
func (l *Lazy) Form() *SSA {
	if l.form == nil {
		l.form = New(l.tree, l.aa)
	}
	return l.form
}

// Remove is [SSA.Remove].
func (l *Lazy) Remove(in *ir.Instr) {
	if l.form != nil {
		l.form.Remove(in)
	}
}

// Insert is [SSA.Insert].
func (l *Lazy) Insert(in *ir.Instr) {
	if l.form != nil {
		l.form.Insert(in)
	}
}

// Moved is [SSA.Moved].
func (l *Lazy) Moved(in *ir.Instr) {
	l.Remove(in)
	l.Insert(in)
}

// HasAccess reports whether an instruction gets an access in the form.
func HasAccess(in *ir.Instr) bool {
	_, needed := kindOf(in)
	return needed
}
