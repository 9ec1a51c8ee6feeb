package repair

import (
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/verify"
)

var update = flag.Bool("update", false, "rewrite the expected results")

const pastedCases = "testdata/pasted.txtar"

func readCases(t testing.TB) *txtar.Archive {
	archive, err := txtar.ParseFile(pastedCases)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// describe gives the repairs and the IR, or the error.
func describe(t *testing.T, text string) string {
	r, err := Module("a.ll", text, parse.Options{})
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return fault.Render("a.ll", text)
	}
	if _, err := verify.Input(r.Module); err != nil {
		t.Errorf("the repaired IR is invalid: %v", err)
	}
	if again, err := Module("a.ll", r.Text, parse.Options{}); err != nil || again.Text != r.Text || again.Repairs != nil {
		t.Errorf("the repaired IR needs repair again: %v", err)
	}
	description := "* " + strings.Join(r.Repairs, "\n* ") + "\n" + r.Text
	for _, other := range Candidates("a.ll", text, parse.Options{}) {
		description += "* Or " + other.Label + ":\n" + other.Text
	}
	return description
}

func TestPastedTexts(t *testing.T) {
	archive := readCases(t)
	for i := 0; i < len(archive.Files); i += 2 {
		given, want := archive.Files[i], &archive.Files[i+1]
		t.Run(given.Name, func(t *testing.T) {
			got := describe(t, string(given.Data))
			if *update {
				want.Data = []byte(got)
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
			if windows := describe(t, strings.ReplaceAll(string(given.Data), "\n", "\r\n")); windows != got {
				t.Errorf("with CRLF:\n%s", windows)
			}
		})
	}
	if *update {
		if err := os.WriteFile(pastedCases, txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestValidTextIsNeverTouched(t *testing.T) {
	for _, text := range []string{
		"",
		"\uFEFF; $ cat “a”\u00A0```\r\n\r\n\r\n; *** IR Dump After X ***",
		"@s = constant [7 x i8] c\"\n> a\n+\n\"",
		"define i8 @f(i8* nocapture %p) readnone #0 {\n; <label>:0:\n  %5 = call i8 @llvm.ctpop.i8(i8 1)\n  ret i8 %5\n}",
	} {
		if r, err := Module("a.ll", text, parse.Options{}); err != nil || r.Text != text || r.Repairs != nil {
			t.Errorf("%q gave %+v, %v", text, r, err)
		}
	}
}

func TestLineEndsDoNotMatter(t *testing.T) {
	const report = "define i8 @f() {\n#0:\n  ret i8 1\n}\n=>\ndefine i8 @f() {\n#0:\n  ret i8 2\n}\n"
	for _, end := range []string{"\r", "  \n"} {
		if r, err := Module("a.ll", strings.ReplaceAll(report, "\n", end), parse.Options{}); err != nil || r.Module.Global("tgt") == nil {
			t.Errorf("with %q: %v", end, err)
		}
	}
}

func TestBitcodeIsNamed(t *testing.T) {
	const bitcode = "BC\xC0\xDE\x35\x14\x00\x00"
	for _, text := range []string{bitcode, strings.ToValidUTF8(bitcode, "\uFFFD"), "\xDE\xC0\x17\x0B\x00" + bitcode} {
		if got := describe(t, text); !strings.Contains(got, "llvm-dis") {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

// Half-typed and half-pasted text is the usual input.
func TestAnyMixOfTextGivesIROrAFaultInsideIt(t *testing.T) {
	var lines []string
	for _, file := range readCases(t).Files {
		lines = append(lines, strings.SplitAfter(string(file.Data), "\n")...)
	}
	piece := rapid.Custom(func(t *rapid.T) string {
		at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
		text := strings.Join(lines[at:min(at+rapid.IntRange(1, 6).Draw(t, "lines"), len(lines))], "")
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		return text[:from] + text[rapid.IntRange(from, len(text)).Draw(t, "to"):]
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 1, 3).Draw(t, "pieces"), "")
		r, err := Module("a.ll", text, parse.Options{})
		if fault, ok := errors.AsType[*diag.Error](err); ok {
			if fault.Start < 0 || fault.Start > fault.End || fault.End > len(text) {
				t.Fatalf("the fault at %d to %d is outside %q", fault.Start, fault.End, text)
			}
		} else if r.Text != text && r.Repairs == nil {
			t.Fatalf("%q became %q, and no repair is listed", text, r.Text)
		}
	})
}
