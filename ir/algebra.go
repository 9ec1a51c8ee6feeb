package ir

// The laws of algebra that hold for an instruction, given its flags and attributes.

// IsAssociative reports whether the instruction can be regrouped with others like it. A sum or a
// product of floats can if it allows another rounding and another sign of zero.
func (in *Instr) IsAssociative() bool {
	return in.op.IsAssociative() || (in.op.IsCommutative() && in.Has(Reassoc|NoSignedZeros))
}

// IsCommutativeCall reports whether the instruction is a call whose first two arguments can be swapped.
func (in *Instr) IsCommutativeCall() bool {
	// An attribute belongs to a position, and would not follow its argument.
	return in.Intrinsic().IsCommutative() && in.Attrs().Param(0).Equal(in.Attrs().Param(1))
}
