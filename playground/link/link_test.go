package link

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Add to this file, and never change or remove a line: people have stored links like these.
func TestLinksThatMustOpenForEver(t *testing.T) {
	lines, err := os.ReadFile("testdata/forever.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var golden struct {
			Link  string
			Holds Experiment
		}
		if err := json.Unmarshal(line, &golden); err != nil {
			t.Fatal(err)
		}
		if got, err := Decode(golden.Link); err != nil || got != golden.Holds {
			t.Errorf("%s gave %+v, %v", golden.Link, got, err)
		}
	}
}

func TestDecodeUndoesEncode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := rapid.Make[Experiment]().Draw(t, "experiment")
		fragment, err := Encode(e)
		if got, decodeErr := Decode("https://example.org/" + fragment); err != nil || decodeErr != nil || got != e {
			t.Fatalf("got %+v, %v, %v", got, err, decodeErr)
		}
	})
}

func TestNoCutOrChangeGivesAnotherExperiment(t *testing.T) {
	e := Experiment{IR: strings.Repeat("%y = add i32 %x, 1\n", 9), Passes: "gvn"}
	fragment, _ := Encode(e)
	for i := len("#v1="); i < len(fragment); i++ {
		if _, err := Decode(fragment[:i]); !errors.Is(err, ErrTruncated) {
			t.Errorf("cut at %d: %v", i, err)
		}
		for _, other := range []string{"A", "*", ""} {
			if got, err := Decode(fragment[:i] + other + fragment[i+1:]); err == nil && got != e {
				t.Errorf("%q at %d gave %+v", other, i, got)
			}
		}
	}
}

func TestEscapedSignsOpen(t *testing.T) {
	want := Experiment{IR: "%x = a&b", Passes: "loop-unroll<max=2>"}
	fragment, _ := Encode(want)
	plain := "ir=" + url.QueryEscape(want.IR) + "&passes=" + url.QueryEscape(want.Passes)
	for _, address := range []string{
		strings.Replace(fragment, "=", "%3D", 1),
		strings.Replace(fragment, "=", "%3d", 1) + "%3D",
		"#" + strings.ReplaceAll(plain, "=", "%3D"),
		"#" + url.QueryEscape(plain),
	} {
		if got, err := Decode(address); err != nil || got != want {
			t.Errorf("%s gave %+v, %v", address, got, err)
		}
	}
}

func TestSourceOpensFromPlainFields(t *testing.T) {
	for address, want := range map[string]Source{
		"#source=int+x%3B":                    {Text: "int x;", Language: C, Stale: true},
		"#language=c++&source=x":              {Text: "x", Language: CXX, Stale: true},
		"#source=x&language=C%2B%2B":          {Text: "x", Language: CXX, Stale: true},
		"#source%3Dx%26language%3Dcpp":        {Text: "x", Language: CXX, Stale: true},
		"#source=x&ir=y&level=-O2":            {Text: "x", Language: C, Level: "O2"},
		"#source=&target=t&flags=-g+-DN%3D10": {Language: C, Target: "t", Flags: "-g -DN=10", Stale: true},
	} {
		if got, err := Decode(address); err != nil || got.Source != want {
			t.Errorf("%s gave %+v, %v", address, got.Source, err)
		}
	}
}

func packed(plain string) string {
	var out bytes.Buffer
	packer := zlib.NewWriter(&out)
	packer.Write([]byte(plain))
	packer.Close()
	return "#v1=" + base64.RawURLEncoding.EncodeToString(out.Bytes())
}

func TestRefusals(t *testing.T) {
	bomb := packed(strings.Repeat(" ", 2*MaxBytes))
	for address, want := range map[string]error{
		"https://example.org/": ErrNone,
		"#v2":                  ErrNone,
		"#v2=abc":              ErrNewer,
		packed(`{"ir": 7}`):    ErrMangled,
		bomb[:len(bomb)-100]:   ErrTooLarge, // and not ErrTruncated, as it is not read to its end
	} {
		if _, err := Decode(address); !errors.Is(err, want) {
			t.Errorf("%.40s gave %v, want %v", address, err, want)
		}
	}
	if _, err := Encode(Experiment{IR: strings.Repeat(" ", MaxBytes)}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a link was made that cannot be read: %v", err)
	}
	if _, err := Encode(Experiment{IR: "\xE9"}); err == nil {
		t.Error("a byte that is not UTF-8 was silently replaced")
	}
}
