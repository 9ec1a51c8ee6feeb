package coroabi

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
)

// UsersOfIntrinsics lists the functions that call an llvm.coro intrinsic, in the module's order.
func UsersOfIntrinsics(m *ir.Module) []*ir.Function {
	uses := map[*ir.Function]bool{}
	for _, f := range m.Functions() {
		if strings.HasPrefix(f.Name(), "llvm.coro.") {
			for call := range f.Users() {
				uses[call.Function()] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Functions()), func(f *ir.Function) bool { return !uses[f] })
}
