package rules_test

import (
	"context"
	"testing"
	"time"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/rules"
)

// FuzzAdmit checks that any text of rules gets its verdicts, each fault at a place in the text.
func FuzzAdmit(f *testing.F) {
	for _, seed := range []string{
		"sub (add %x, %y), %y => %x",
		"mul %x, C => shl nuw[%root] nsw[%root, C != SMIN] %x, log2(C) if pow2(C)",
		"for $op $dual in and or, or and\n  $op (not once %x), (not once %y) => not ($dual %x, %y)",
		"icmp P:eq|ne %a=(zext %x), K => icmp inverse(P) %x, 0 if K == width(%x) - 1",
		"select %c:i1, %x, poison => %t=(freeze %x)",
		"shl|lshr %x, C1 => zext (trunc %x to int(width(%x) / 2)) to %x",
		"fadd nsz %x:float, -0.0 => fmul flags[%root] (fabs %x), inf",
		"ctlz (fshl %x, _, ~C), true => umin (zresize %x), C << 1",
	} {
		f.Add("rule a: One sentence.\n  " + seed + "\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := rules.Parse(text); err != nil {
			irtest.CheckPlaced(t, err, text)
		}
		// Checking a rule of many operands to the end would starve the fuzzer.
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		_, verdicts, _ := new(rules.Judge).Admit(ctx, text, nil)
		for _, verdict := range verdicts {
			if verdict.Fault != nil {
				irtest.CheckPlaced(t, verdict.Fault, text)
			}
		}
	})
}
