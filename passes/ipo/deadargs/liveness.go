package deadargs

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
)

// slot is one argument of a function, or one member of its result.
type slot struct {
	f        *ir.Function
	index    int
	isResult bool
}

type liveness struct {
	open  map[*ir.Function]bool // those whose signatures may change
	live  map[slot]bool
	feeds map[slot][]slot // the slots that are needed if the key is
}

// narrowSignatures removes what is dead from the functions whose signatures can change.
func narrowSignatures(m *ir.Module, cx *passes.Context) {
	l := liveness{open: map[*ir.Function]bool{}, live: map[slot]bool{}, feeds: map[slot][]slot{}}
	var functions []*ir.Function
	for _, f := range m.Functions() {
		hasFixedLayout := slices.ContainsFunc(f.Args(), func(arg *ir.Arg) bool {
			return arg.Attrs().Has(ir.AttrInAlloca) || arg.Attrs().Has(ir.AttrPreallocated)
		})
		if !hasFixedLayout && canChange(f) {
			functions, l.open[f] = append(functions, f), true
		}
	}
	for _, f := range functions {
		l.survey(f)
	}
	var signatures []signature
	for _, f := range functions {
		signatures = append(signatures, l.signatureOf(f))
	}
	for _, s := range signatures {
		s.apply(cx)
	}
}

func resultMembers(f *ir.Function) int {
	const maxTracked = 64
	switch t := f.ResultType(); {
	case t.IsVoid():
		return 0
	case t.IsAggregate() && t.Len() <= maxTracked:
		return int(t.Len())
	}
	return 1
}

func readsVarargs(f *ir.Function) bool {
	return slices.ContainsFunc(slices.Collect(f.Instrs()), func(in *ir.Instr) bool { return in.Intrinsic() == intrinsic.VAStart })
}

func (l *liveness) survey(f *ir.Function) {
	// Where the variable arguments are may depend on how many fixed ones there are.
	keepsArgs := f.ValueType().IsVariadic() && readsVarargs(f)
	for i, arg := range f.Args() {
		if l.follow(arg, slot{f, i, false}); keepsArgs {
			l.need(slot{f, i, false})
		}
	}
	members := resultMembers(f)
	for call := range f.Users() {
		for u := range call.Uses() {
			if extract := u.Instr(); extract.Op() == ir.ExtractValue && members == int(call.Type().Len()) {
				l.follow(extract, slot{f, extract.Indices()[0], true})
				continue
			}
			for i := range members {
				l.followUse(u, slot{f, i, true}, wholeValue, 0)
			}
		}
		for i := range members {
			if call.HasBundles() {
				l.need(slot{f, i, true})
			}
		}
	}
}

const wholeValue = -1

func (l *liveness) follow(v ir.Value, source slot) {
	for u := range v.Uses() {
		l.followUse(u, source, wholeValue, 0)
	}
}

// followUse notes what one use needs a slot for. The value may be just one member of what is used.
func (l *liveness) followUse(u *ir.Use, source slot, member, depth int) {
	user := u.Instr()
	switch callee := user.CalledFunction(); {
	case user.Op() == ir.Ret && l.open[user.Function()]:
		for i, members := 0, resultMembers(user.Function()); i < members; i++ {
			if member == wholeValue || member == i || members == 1 {
				l.dependOn(slot{user.Function(), i, true}, source)
			}
		}
	case user.Op() == ir.InsertValue && depth < 64:
		if u.Index() == 1 {
			member = user.Indices()[0]
		}
		for onward := range user.Uses() {
			l.followUse(onward, source, member, depth+1)
		}
	case l.open[callee] && u.Index() < len(callee.Args()):
		l.dependOn(slot{callee, u.Index(), false}, source)
	default:
		l.need(source)
	}
}

func (l *liveness) dependOn(target, source slot) {
	if l.live[target] {
		l.need(source)
	} else {
		l.feeds[target] = append(l.feeds[target], source)
	}
}

func (l *liveness) need(s slot) {
	for work := []slot{s}; len(work) > 0; work = work[1:] {
		if !l.live[work[0]] {
			l.live[work[0]], work = true, append(work, l.feeds[work[0]]...)
		}
	}
}

func (l *liveness) signatureOf(f *ir.Function) signature {
	s := signature{f: f, variadic: f.ValueType().IsVariadic() && readsVarargs(f)}
	returnsArgument := false
	for i, arg := range f.Args() {
		if l.live[slot{f, i, false}] {
			s.args, returnsArgument = append(s.args, i), returnsArgument || arg.Attrs().Has(ir.AttrReturned)
		}
	}
	for i := range resultMembers(f) {
		if l.live[slot{f, i, true}] || returnsArgument {
			s.members = append(s.members, i)
		}
	}
	return s
}
