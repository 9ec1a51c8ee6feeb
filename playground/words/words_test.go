package words

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
)

func TestSplit(t *testing.T) {
	const line = `  %"a b" = call i8 @f.1(i8 -1), !dbg !7 "open`
	var texts []string
	for _, w := range Split(line) {
		texts = append(texts, line[w.From:w.To()])
	}
	if got, want := strings.Join(texts, "|"), `%"a b"|=|call|i8|@f.1|(|i8|-1|)|,|!dbg|!7|"open`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func meaningOfLast(line string) string { return Meaning(Split(line), len(Split(line))-1) }

func TestEveryOpcodeAndFlagHasASentence(t *testing.T) {
	keywords := []string{"fast"}
	for op := ir.NoOp + 1; op < ir.NumOpcodes; op++ {
		keywords = append(keywords, op.String())
	}
	for flag := ir.Flags(1); flag < ir.HasUnwindDest; flag <<= 1 {
		keywords = append(keywords, flag.String())
	}
	for _, keyword := range keywords {
		if sentence := meaningOfLast(keyword); !strings.HasSuffix(strings.TrimSuffix(sentence, `"`), ".") {
			t.Errorf("%s: %q", keyword, sentence)
		}
	}
}

func TestMeaningDependsOnTheLine(t *testing.T) {
	if !strings.Contains(meaningOfLast("fcmp ult"), "NaN") || !strings.Contains(meaningOfLast("icmp ult"), "unsigned") || meaningOfLast("; this and") != "" {
		t.Error("ult is one thing to fcmp and another to icmp, and a comment has no keywords")
	}
}
