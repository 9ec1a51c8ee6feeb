package ir

// This file says when a name stands for the function of the target's library.

import "strings"

// HasBuiltin reports whether, in this function's body, a name means the library's function: the target has one,
// and neither "no-builtins" nor "no-builtin-NAME" says otherwise.
func (f *Function) HasBuiltin(name string) bool {
	if f.module == nil || !f.module.target.Library.Has(name) {
		return false
	}
	for _, attr := range f.attrs.Fn.All() {
		if rest, ok := strings.CutPrefix(attr.Key, "no-builtin"); ok && (rest == "s" || rest == "-"+name) {
			return false
		}
	}
	return true
}

// MayGainCallOf reports whether a pass may give this function a call of a library function, or of an intrinsic that
// becomes one. The function that implements it must not come to call itself.
func (f *Function) MayGainCallOf(name string) bool { return f.HasBuiltin(name) && f.Name() != name }

// IsNoBuiltin reports whether a call must be taken for what its callee does, whatever that is named.
func (in *Instr) IsNoBuiltin() bool { return in.HasFnAttr(AttrNoBuiltin) && !in.HasFnAttr(AttrBuiltin) }

// HasExactDefinition reports whether every call of the function does just what the body here does. That is not so
// of a replacement for a library function, which is nobuiltin: a call marked builtin may be taken to do what the
// library's would, and must keep the arguments that this needs.
func (f *Function) HasExactDefinition() bool {
	return f.global.HasExactDefinition() && !f.HasAttr(AttrNoBuiltin)
}
