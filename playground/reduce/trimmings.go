package reduce

// Edits that remove no instruction, but make the text easier to read: attributes, flags, metadata and names.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
)

// attributed is a function or a call.
type attributed interface {
	Attrs() ir.Attrs
	SetAttrs(ir.Attrs)
	CallConv() ir.CallConv
	SetCallConv(ir.CallConv)
}

func attributes(m *ir.Module) (list edits) {
	for _, f := range m.Functions() {
		if !f.IsIntrinsic() { // which gets its own back when it is read
			list.addAttributes(f)
		}
	}
	for in := range instrs(m) {
		if in.IsCall() {
			list.addAttributes(in)
		}
	}
	return list
}

func (e *edits) addAttributes(owner attributed) {
	sets := func(a *ir.Attrs) []**ir.AttrSet {
		a.Params = slices.Clone(a.Params)
		places := []**ir.AttrSet{&a.Fn, &a.Ret}
		for i := range a.Params {
			places = append(places, &a.Params[i])
		}
		return places
	}
	for i, set := range sets(new(owner.Attrs())) {
		for _, attr := range (*set).All() {
			e.add(func() {
				attrs := owner.Attrs()
				set := sets(&attrs)[i]
				*set = (*set).Filter(func(other ir.Attr) bool { return !other.Equal(attr) })
				owner.SetAttrs(attrs)
			})
		}
	}
	if owner.CallConv() != 0 {
		e.add(func() { owner.SetCallConv(0) })
	}
}

func flags(m *ir.Module) (list edits) {
	for in := range instrs(m) {
		for rest := in.Flags(); rest != 0; rest &= rest - 1 {
			list.add(func() { in.DropFlags(rest & -rest) })
		}
	}
	return list
}

// properties removes what the module and each global say about themselves.
func properties(m *ir.Module) (list edits) {
	for _, field := range []func(*ir.Header) *string{
		func(h *ir.Header) *string { return &h.SourceFile },
		func(h *ir.Header) *string { return &h.Asm },
		func(h *ir.Header) *string { return &h.Triple },
	} {
		if *field(new(m.Header())) != "" {
			list.add(func() {
				header := m.Header()
				*field(&header) = ""
				m.SetHeader(header)
			})
		}
	}
	if m.Layout().String() != "" {
		plain, _ := ir.ParseLayout("")
		list.add(func() { m.SetLayout(plain) })
	}
	for _, g := range m.Globals() {
		if linked := (ir.Props{Linkage: g.Linkage(), DSOLocal: g.Linkage().IsLocal()}); g.Props() != linked {
			list.add(func() { g.SetProps(linked) })
		}
		if g.Linkage() != ir.ExternalLinkage {
			list.add(func() { g.SetProps(ir.Props{}) })
		}
		if f, ok := g.(*ir.Function); ok && f.Extra(ir.Personality) != nil {
			list.add(func() { f.SetExtra(ir.Personality, nil) })
		}
	}
	return list
}

func attachments(m *ir.Module) (list edits) {
	for _, named := range m.NamedMetadata() {
		for _, node := range named.Nodes {
			list.add(func() {
				m.SetNamed(named.Name, slices.DeleteFunc(slices.Clone(m.Named(named.Name)), func(n *ir.MDNode) bool { return n == node }))
			})
		}
		list.add(func() { m.RemoveNamed(named.Name) })
	}
	for _, g := range m.Globals() {
		for _, a := range g.Attachments() {
			list.add(func() { g.SetMetadata(a.Kind, nil) })
		}
	}
	for in := range instrs(m) {
		for _, record := range in.Records() {
			list.add(record.Erase)
		}
		for _, a := range in.Attachments() {
			list.add(func() { in.SetMetadata(a.Kind, nil) })
		}
		if in.Loc() != nil {
			list.add(func() { in.SetLoc(nil) })
		}
	}
	return list
}

// nodeOperands cuts the links between nodes, for a case that needs some of its debug information. Interned
// nodes are changed in place, which does no harm to a module that is only going to be printed.
func nodeOperands(m *ir.Module) (list edits) {
	var nodes []*ir.MDNode
	seen := map[*ir.MDNode]bool{nil: true}
	reach := func(n *ir.MDNode) {
		if !seen[n] {
			seen[n], nodes = true, append(nodes, n)
		}
	}
	for _, named := range m.NamedMetadata() {
		for _, n := range named.Nodes {
			reach(n)
		}
	}
	for _, g := range m.Globals() {
		for _, a := range g.Attachments() {
			reach(a.Node)
		}
	}
	for in := range instrs(m) {
		reach(in.Loc())
		for _, a := range in.Attachments() {
			reach(a.Node)
		}
		for _, record := range in.Records() {
			reach(record.Spec().Variable)
		}
	}
	for next := 0; next < len(nodes); next++ {
		n := nodes[next]
		// The last goes first, so that the others keep their places in a tuple.
		for i, operand := range slices.Backward(n.Operands()) {
			target, isNode := operand.(*ir.MDNode)
			if !isNode || target == n {
				continue
			}
			reach(target)
			list.add(func() {
				operands := slices.Clone(n.Operands())
				if operands[i] = nil; n.Class() == "" {
					operands = slices.Delete(operands, i, i+1)
				}
				n.Define(n.Class(), operands)
			})
		}
	}
	return list
}

type named interface {
	Name() string
	SetName(string)
}

// plainNames replaces mangled names, and drops the suffixes that passes gave to locals.
func plainNames(m *ir.Module) (list edits) {
	for _, g := range m.Globals() {
		if name := g.Name(); strings.HasPrefix(name, "_Z") || strings.HasPrefix(name, "_R") || strings.HasPrefix(name, "?") {
			list.add(func() { g.SetName(freeName(m, g)) })
		}
	}
	shorten := func(v named) {
		if stem, _, _ := strings.Cut(v.Name(), "."); stem != v.Name() {
			list.add(func() { v.SetName(stem) })
		}
	}
	for _, f := range m.Functions() {
		for _, arg := range f.Args() {
			shorten(arg)
		}
		for b := range f.Blocks() {
			if !b.IsEntry() {
				shorten(b)
			} else if b.Name() != "entry" {
				list.add(func() { b.SetName("") }) // it has the name of some block that was merged into it
			}
			for in := range b.Instrs() {
				shorten(in)
			}
		}
	}
	return list
}

// freeName gives the first of a few letters that no global has, or else one for the module to number.
func freeName(m *ir.Module, g ir.Global) string {
	letters := "abcde"
	if _, isFunction := g.(*ir.Function); isFunction {
		letters = "fghk"
	}
	for letter := range strings.SplitSeq(letters, "") {
		if m.Global(letter) == nil {
			return letter
		}
	}
	return letters[:1]
}
