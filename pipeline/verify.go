package pipeline

import (
	"cmp"
	"fmt"

	"github.com/optplay/optplay/ir/verify"
)

// VerifyEach gives hooks that verify what each pass changed, and stop the run at one that made invalid IR.
func VerifyEach() Hooks {
	return Hooks{Leave: func(v *Visit) error {
		if v.Kind != PassVisit || !v.Changed {
			return nil
		}
		var err error
		if v.Unit.Level == ModuleLevel {
			err = verify.Module(v.Unit.Module)
		} else {
			for _, f := range v.Unit.Functions() {
				err = cmp.Or(err, verify.Function(f))
			}
		}
		if err != nil {
			return fmt.Errorf("it made invalid IR: %v", err)
		}
		return nil
	}}
}
