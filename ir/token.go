package ir

import "strings"

// IsTokenLike reports whether whoever uses a value of this type must see which instruction made it, so that no
// phi or select may hold it. That is so of tokens, and of DirectX's handles.
func (t *Type) IsTokenLike() bool {
	return t.kind == TokenType || (t.kind == TargetType && strings.HasPrefix(t.name, "dx.") && t.name != "dx.Padding")
}
