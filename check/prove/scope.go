package prove

// Which functions have a circuit.

import (
	"errors"
	"fmt"

	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/ir/print"
)

const (
	mostInstrs = 2000
	mostCalls  = 1<<turnBits - 1
)

// InScope says why a function is beyond the prover, in words such as "it has a loop". It gives nil if it is not.
func InScope(f *ir.Function) error {
	if f.IsDeclaration() {
		return errors.New("it has no body")
	}
	if f.NumInstrs() > mostInstrs {
		return fmt.Errorf("it has more than %d instructions", mostInstrs)
	}
	if err := checkType(f.ResultType()); err != nil {
		return err
	}
	var seen ir.BlockSet
	calls := 0
	for _, b := range f.ReversePostOrder() {
		seen.Add(b)
		for in := range b.Instrs() {
			if err := checkInstr(in); err != nil {
				return err
			}
			if isUnknownCall(in) {
				calls++
			}
		}
		for next := range b.Succs() {
			if seen.Has(next) {
				return errors.New("it has a loop")
			}
		}
	}
	if calls > mostCalls {
		return fmt.Errorf("it makes more than %d calls", mostCalls)
	}
	return nil
}

func checkType(t *ir.Type) error {
	if _, ok := widthsOf(t); ok {
		return nil
	}
	switch {
	case t.Scalar().IsFloat():
		return errors.New("it uses floating point")
	case t.Scalar().IsPointer():
		return errors.New("it uses pointers")
	}
	return errors.New("it uses the type " + print.Type(t))
}

func checkInstr(in *ir.Instr) error {
	if in.MayAccessMemory() && in.Op() != ir.Call {
		return errors.New("it uses memory")
	}
	if err := checkType(in.Type()); err != nil {
		return err
	}
	for _, operand := range inputsOf(in) {
		if err := checkType(operand.Type()); err != nil {
			return err
		}
		if c := ir.AsConst(operand); c != nil && hasLeaf(c, isExpression) {
			return errors.New("it uses the address of a global")
		}
	}
	switch in.Op() {
	case ir.Call:
		return checkCall(in)
	case ir.Ret, ir.Br, ir.Switch, ir.Unreachable:
		return nil
	}
	if in.IsTerminator() || in.Op().IsEHPad() {
		return errors.New("it uses " + in.Op().String())
	}
	return nil
}

func checkCall(call *ir.Instr) error {
	callee := call.CalledFunction()
	switch {
	case callee == nil || callee.CallConv() != call.CallConv():
		return errors.New("it makes a call that does not plainly name its function")
	case call.HasBundles():
		return errors.New("it makes a call with operand bundles")
	case callee.IsIntrinsic():
		if !isKnownIntrinsic(call.Intrinsic()) {
			return errors.New("it calls @" + callee.Name())
		}
	case !callee.IsDeclaration() || libcall.Name(call) != "":
		// A change may rest on what these do.
		return errors.New("it calls @" + callee.Name() + ", whose meaning is known")
	}
	return nil
}

func isKnownIntrinsic(id intrinsic.ID) bool {
	switch id {
	case intrinsic.Assume, intrinsic.DoNothing, intrinsic.Expect, intrinsic.VectorReverse:
		return true
	}
	_, _, reportsOverflow := fold.OverflowOp(id)
	return reportsOverflow || lanewiseIntrinsics[id] != nil || reductions[id] != nil
}

func isUnknownCall(in *ir.Instr) bool { return in.IsCall() && !in.CalledFunction().IsIntrinsic() }

// inputsOf gives the operands that are data: no block, and no callee.
func inputsOf(in *ir.Instr) []ir.Value {
	if in.IsCall() {
		return in.Args()
	}
	var inputs []ir.Value
	for _, operand := range in.Operands() {
		if _, isBlock := operand.(*ir.Block); !isBlock {
			inputs = append(inputs, operand)
		}
	}
	return inputs
}

func isExpression(c *ir.Const) bool { return c.Kind() == ir.ExprConst }

func hasLeaf(c *ir.Const, test func(*ir.Const) bool) bool {
	for _, leaf := range leavesOf(c) {
		if test(leaf) {
			return true
		}
	}
	return false
}

// leavesOf gives the constant of each lane. An expression is not taken apart.
func leavesOf(c *ir.Const) []*ir.Const {
	t := c.Type()
	if t.IsInt() || isExpression(c) {
		return []*ir.Const{c}
	}
	members := len(t.Fields())
	if !t.IsStruct() {
		members = int(t.Len())
	}
	var leaves []*ir.Const
	for i := range members {
		leaves = append(leaves, leavesOf(ir.AsConst(c.Element(i)))...)
	}
	return leaves
}
