package pipeline_test

// These tests hold the parser against opt-22 itself.

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline"
)

var randomStrings = flag.Int("strings", 80, "how many random pipeline strings to compare with opt-22")

// opt runs opt-22 on some IR, and gives all that it wrote and whether it succeeded.
func opt(t *testing.T, input string, args ...string) (string, bool) {
	t.Helper()
	cmd := exec.Command("opt-22", append(args, "-disable-output", "-disable-verify", "-mtriple=x86_64-linux-gnu")...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatalf("%v: install LLVM 22, or run ./build.sh test", err)
	}
	return strings.TrimSpace(string(out)), err == nil
}

func optPrints(t *testing.T, text string) (string, bool) {
	t.Helper()
	return opt(t, "", "-print-pipeline-passes", "-passes="+text)
}

// agreeWithOpt checks that both refuse a string, or that opt reads our printed forms as it reads the string.
func agreeWithOpt(t *testing.T, text string) {
	t.Helper()
	want, accepted := optPrints(t, text)
	p, err := builtin.Parse(text)
	if accepted != (err == nil) {
		t.Errorf("%s: we say %v; opt says %.200s", text, err, want)
		return
	}
	var fault *diag.Error
	if errors.As(err, &fault) {
		if fault.Suggestion == "" {
			return
		}
		if out, ok := optPrints(t, fault.Suggestion); !ok {
			t.Errorf("%s: opt refuses the suggestion %s: %s", text, fault.Suggestion, out)
		}
		return
	}
	if got := p.FullString(); withoutParams(got) != withoutParams(want) {
		t.Errorf("%s: got\n%s\nwant\n%s", text, got, want)
	} else if got, _ := optPrints(t, got); got != want {
		t.Errorf("%s: opt reads our form as\n%s\nwant\n%s", text, got, want)
	}
}

var params = regexp.MustCompile(`<[^<>]*>`)

func withoutParams(text string) string { return params.ReplaceAllString(text, "") }

func TestTypedStringsAgreeWithOpt(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("testdata/pipelines.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(file)) {
		agreeWithOpt(t, strings.TrimSuffix(line, "\n"))
	}
}

func TestEveryPassAndParameterAgreesWithOpt(t *testing.T) {
	t.Parallel()
	// opt prints these back under another name.
	renamed := []string{"ctx-prof-flatten-prethinlink", "openmp-opt-postlink", "pgo-instr-gen", "structurizecfg"}
	byLevel := map[pipeline.Level][]string{}
	for row := range builtin.Rows() {
		if slices.Contains(renamed, row.Name) || row.IsOurs {
			continue
		}
		if row.IsPreset() && row.Params != nil {
			var all []string
			for _, level := range row.Params[0].Choices {
				all = append(all, row.Name+"<"+level+">")
			}
			agreeWithOpt(t, strings.Join(all, ","))
			continue
		}
		byLevel[row.Level] = append(byLevel[row.Level], row.Name)
		for _, param := range row.Params {
			for _, word := range param.Spellings() {
				word = strings.NewReplacer("mode=", "mode=random", "[indices]=", "[1]=2", "=", "=2").Replace(word)
				byLevel[row.Level] = append(byLevel[row.Level], row.Name+"<"+word+">")
			}
		}
	}
	for level, names := range byLevel {
		agreeWithOpt(t, level.String()+"("+strings.Join(names, ",")+")")
	}
}

func TestRandomStringsAgreeWithOpt(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(words string) string {
		all := strings.Fields(words)
		return all[rng.IntN(len(all))]
	}
	var list func(depth int) string
	list = func(depth int) string {
		elements := make([]string, 1+rng.IntN(2))
		for i := range elements {
			if depth < 3 && rng.IntN(5) < 2 {
				elements[i] = pick("module cgscc function function function<eager-inv> function<no-rerun> loop loop-mssa devirt<2> coro-cond") + "(" + list(depth+1) + ")"
			} else {
				elements[i] = pick(`globaldce default<O0> inline sroa dce gvn<no-pre> licm indvars loop-rotate<prepare-for-lto> loop-flatten
					verify print guard-widening invalidate<all> require<loops> require<ddg> require<callgraph> print<loops>`)
			}
		}
		return strings.Join(elements, ",")
	}
	for range *randomStrings {
		text := list(0)
		if at := rng.IntN(len(text)); rng.IntN(4) == 0 {
			text = text[:at] + strings.Trim(pick("_ , ( ) < > ; <>"), "_") + text[at+rng.IntN(2):]
		}
		agreeWithOpt(t, text)
	}
}
