package rules

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/optplay/optplay/diag"
)

func mustParse(t testing.TB, rewrites string) *Table {
	t.Helper()
	source := "rule test: A test.\n" + rewrites
	table, err := Parse(source)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		t.Fatal(fault.Render("", source))
	}
	return table
}

func TestCheckAcceptsRightRules(t *testing.T) {
	for _, text := range []string{
		"mul %x, C => shl nuw[%root] nsw[%root, C != SMIN] %x, log2(C) if pow2(C)",
		"for $op $dual in and or, or and\n$op (not once %x), (not once %y) => not ($dual %x, %y)",
		"for $op $identity in add 0, mul 1, and -1, {or disjoint} 0\n$op %x, $identity => %x",
		"add %a=(add %x, K1), K2 => add nuw[%a, %root] nsw[%a, %root, sadd_fits(K1, K2)] %x, K1 + K2",
		"not (icmp once P %x, %y) => icmp inverse(P) %x, %y",
		"and (icmp P %x, %y), (icmp inverse(P) %x, %y) => false",
		"icmp P (zext %x), C => icmp tounsigned(P) %x, trunc(C) if activebits(C) <= width(%x)",
		"trunc (zext %x) => zresize %x",
		"zext %t=(trunc %x) => and %x, lowbits(width(%t))",
		"lshr (shl %x, C), C => and %x, -1 >>u C",
		"ashr %x, width(%x) - 1 => sext (icmp slt %x, 0)",
		"mul %x, 2 => add %x, %x if notundef(%x)",
		"mul %x, 2 => add %f=(freeze %x), %f",
		"land %a, %b => and %a, %b if notpoison(%b) || impliespoison(%b, %a)",
		"sdiv %x, %y => udiv exact[%root] %x, %y if nonneg(%x) && nonneg(%y)",
		"select (icmp slt %x, 0), %n=(neg %x), %x => abs %x, nsw(%n) ? true : false",
		"abs (abs %x, _), C => abs %x, C",
		"bswap (bswap %x) => %x",
		"or (shl %x:i16, 8), (lshr %x, 8) => bswap %x",
		"fadd nsz %x, 0.0 => %x",
		"fdiv %x, C => fmul flags[%root] %x, 1.0 / C if hasinverse(C)",
		"fmul reassoc nsz (fmul %x, C1), C2 => fmul flags[%root] %x, C1 * C2",
		"or (fcmp P %x, %y), (fcmp Q %x, %y) => fcmp either(P, Q) %x, %y",
		"fabs (fneg %x) => fabs %x",
		"bitcast (xor (bitcast %x:float), SMIN) => fneg %x",
		"sub (zext (icmp ugt %x, %y)), (zext (icmp ult %x, %y)) => ucmp %x, %y",
		"icmp eq (and %x, 255), 0 => icmp eq (trunc %x to i8), 0",
		"trunc (lshr %x, C) => trunc (lshr (trunc %x to int(width(%x) - 1)), trunc(C)) if u(C) + width(%root) < width(%x)",
	} {
		if faults, _ := mustParse(t, text).Check(t.Context()); len(faults) > 0 {
			t.Errorf("%s: %v", text, faults[0])
		}
	}
}

func TestCheckRejectsWrongRules(t *testing.T) {
	for text, want := range map[string]string{
		"add %x, 1 => add nsw %x, 1":                                     "i4 %x = 7 gives poison, was -8",
		"add %x:i4, 1 => add nsw %x, 1":                                  "i4 %x = 7 gives poison, was -8",
		"sdiv %x, C => ashr %x, log2(C) if pow2(C)":                      "is wrong",
		"land %a, %b => and %a, %b":                                      "i1 %a = false, i1 %b = poison gives poison, was false",
		"mul %x, 2 => add %x, %x":                                        "%x = undef",
		"mul %x, 5 => add (shl %x, 2), %x":                               "%x = undef",
		"mul %x, 2 => add %x, %x if nonneg(%x)":                          "%x = undef",
		"select (icmp eq %y, 0), 0, (udiv %x, (or %y, 1)) => udiv 0, %y": "gives undefined behaviour",
		"select (icmp eq %x, -1), 0, %a=(add %x, 1) => %a":               "%a with",
		"add %a=(add %x, C1), C2 => add nsw[%a, %root] %x, C1 + C2":      "gives poison",
		"sext %x => zext %x if !negative(%x)":                            "is wrong",
		"add %x, %y => add nuw[!nonzero(%y)] %x, %y":                     "gives poison",
		"sub %x, %y => %x if once(%y)":                                   "is wrong",
		"freeze %x => %x":                                                "gives poison",
		"icmp P (zext %x), (zext %y) => icmp P %x, %y":                   "P = s",
		"and %x, 255 => %x":                                              "is wrong",
		"fadd %x, 0.0 => %x":                                             "double %x = -0 gives -0, was 0",
		"fsub %x, %x => 0.0":                                             "was NaN",
		"fmul %x, 1.0 => fadd nsz %x, -0.0":                              "is wrong",
		"fmul reassoc (fmul %x, C1), C2 => fmul %x, C1 + C2":             "is wrong",
		"for $op in add, mul\n$op %x, 0 => %x":                           "is wrong",
		"add %x, C => %x if C == 0 && C == 1":                            "never matches",
		"zext %x => %x":                                                  "never matches",
	} {
		if faults, _ := mustParse(t, text).Check(t.Context()); len(faults) != 1 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("%s: got %v, want %q", text, faults, want)
		}
	}
}

func TestCheckStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := mustParse(t, "add %x, 0 => %x").Check(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
