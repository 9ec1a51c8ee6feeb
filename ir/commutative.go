package ir

// The intrinsics whose operands commute.

import "github.com/optplay/optplay/ir/intrinsic"

// IsCommutativeCall reports whether the instruction is a call whose first two arguments can be swapped.
func (in *Instr) IsCommutativeCall() bool {
	switch in.Intrinsic() {
	case intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax, intrinsic.SAddSat, intrinsic.UAddSat,
		intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow, intrinsic.SMulWithOverflow, intrinsic.UMulWithOverflow,
		intrinsic.SMulFix, intrinsic.UMulFix, intrinsic.SMulFixSat, intrinsic.UMulFixSat, intrinsic.FMA, intrinsic.FMulAdd,
		intrinsic.MinNum, intrinsic.MaxNum, intrinsic.Minimum, intrinsic.Maximum, intrinsic.MinimumNum, intrinsic.MaximumNum:
		// An attribute belongs to a position, and would not follow its argument.
		return in.Attrs().Param(0).Equal(in.Attrs().Param(1))
	}
	return false
}
