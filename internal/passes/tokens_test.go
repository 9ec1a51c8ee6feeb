package passes_test

import (
	"testing"

	"github.com/optplay/optplay/internal/irtest"
)

// This is no file test, because opt-22 makes invalid IR of it.
func TestAnExitThatUsesATokenOfItsLoopStaysAfterIt(t *testing.T) {
	m := irtest.Parse(t, `
declare void @barrier() convergent

define void @waits(i1 %leave) convergent {
entry:
  br label %loop
loop:
  %group = call token @llvm.experimental.convergence.anchor()
  br i1 %leave, label %exit, label %loop
exit:
  call void @barrier() [ "convergencectrl"(token %group) ]
  ret void
}`)
	if remarks := runChecked(t, m, "simple-loop-unswitch", nil); m.Function("waits").Entry().Last().IsCondBr() {
		t.Errorf("the test was hoisted:\n%s", remarks)
	}
}
