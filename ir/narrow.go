package ir

// This file narrows what attributes allow, and drops those that would then contradict it.

// Access is what a parameter's readnone, readonly or writeonly attribute allows through it.
func (s *AttrSet) Access() ModRef {
	switch {
	case s.Has(AttrReadNone):
		return NoModRef
	case s.Has(AttrReadOnly):
		return Ref
	case s.Has(AttrWriteOnly):
		return Mod
	}
	return ModAndRef
}

// WithAccess returns a parameter's attributes, allowing no more than this access through it.
func (s *AttrSet) WithAccess(access ModRef) *AttrSet {
	if access &= s.Access(); access == s.Access() {
		return s
	}
	if !access.MayWrite() {
		s = s.Without(AttrWritable)
	}
	kind := [...]AttrKind{NoModRef: AttrReadNone, Ref: AttrReadOnly, Mod: AttrWriteOnly}[access]
	return s.Without(AttrReadOnly, AttrWriteOnly).With(Attr{Kind: kind})
}

// WithMemory returns a function's attributes, allowing no more than these effects.
func (a Attrs) WithMemory(effects MemoryEffects) Attrs {
	if effects &= a.Fn.Memory(); effects == a.Fn.Memory() {
		return a
	}
	a.Fn = a.Fn.With(Attr{Kind: AttrMemory, Int: uint64(effects)})
	for i, param := range a.Params {
		if param.Has(AttrWritable) && !effects.On(ArgMemory).MayWrite() {
			a = a.WithParam(i, param.Without(AttrWritable))
		}
	}
	return a
}
