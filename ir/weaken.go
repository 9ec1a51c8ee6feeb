package ir

// A flag, an attribute or a piece of metadata is a promise, from which analyses draw facts. A pass takes one
// back when it merges two instructions or moves one. Most edits leave such facts true, so a cache that
// outlives edits need only watch for this one, and the mutators note it so that no pass has to.

import "slices"

// WeakenedAt is the time when something in the module last lost a promise.
func (cx *Context) WeakenedAt() Epoch { return cx.weakenedAt }

func (cx *Context) noteWeakening() { cx.weakenedAt = cx.tick() }

// noteWeakening ignores an instruction that is still being built: nothing is known of it yet.
func (in *Instr) noteWeakening() {
	if in.block != nil {
		in.typ.cx.noteWeakening()
	}
}

// mayPromise is false of the metadata that cannot make a fact true.
func (kind MDKind) mayPromise() bool {
	return kind != MDProf && kind != MDLoop && kind != MDAssignID && kind != MDAnnotation && kind != MDUnpredictable
}

// keepsAllOf reports whether every one of some older attributes is still there, unchanged.
func (a Attrs) keepsAllOf(old Attrs) bool {
	for i, set := range old.Params {
		if !a.Param(i).keepsAllOf(set) {
			return false
		}
	}
	return a.Fn.keepsAllOf(old.Fn) && a.Ret.keepsAllOf(old.Ret)
}

func (s *AttrSet) keepsAllOf(old *AttrSet) bool {
	isLost := func(a Attr) bool { return !slices.ContainsFunc(s.All(), a.Equal) }
	return s == old || !slices.ContainsFunc(old.All(), isLost)
}
