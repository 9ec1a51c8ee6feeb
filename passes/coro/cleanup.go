package coro

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/coroabi"
)

// Cleanup lowers the intrinsics that are left once no more frames will be elided.
func Cleanup(m *ir.Module, cx *passes.Context) {
	for _, f := range coroabi.UsersOfIntrinsics(m) {
		before := f.Epoch()
		for _, call := range coroabi.Calls(f, intrinsic.CoroID, intrinsic.CoroSubfnAddr) {
			switch {
			case call.Intrinsic() == intrinsic.CoroSubfnAddr:
				cx.Did(call, "%v becomes a load from the frame: which coroutine %v belongs to is not known here", call, call.Operand(0))
				call.ReplaceWith(coroabi.LoadPart(edit.Before(call), call.Operand(0), coroabi.Part(coroabi.Number(call, 1))))
			case coroabi.IsUnsplit(call):
				cx.Missed(call, "%v keeps its intrinsics: coro-split has not split it", f)
			default:
				cx.Did(call, "the frame of %v comes from its allocator", call.Operand(coroabi.IDCoroutine))
				coroabi.SettleOnHeap(call)
			}
		}
		if f.Epoch() != before {
			coroabi.Tidy(f)
		}
	}
}
