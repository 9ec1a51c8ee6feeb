// Command diverge finds where a pipeline of ours and opt-22's part ways. For each function that they end with
// differently, it names the step that follows the last form that both gave it, and then counts those by pass.
//
//	go run ./cmd/diverge [-passes PIPELINE] [-show REGEXP [-before]] FILE.ll...
package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

var (
	passesFlag = flag.String("passes", "default<O2>", "the pipeline")
	showFlag   = flag.String("show", "^$", "print the difference at each parting whose line matches this")
	beforeFlag = flag.Bool("before", false, "with -show, also print the last version that both had")
)

// version is a function after a pass that changed it.
type version struct {
	pass, text string
	body       func() string // normalized, which is slow
}

func newVersion(pass, text string) version {
	return version{pass, text, sync.OnceValue(func() string { return normalize(text) })}
}

// history holds the versions of each function, by name.
type history map[string][]version

func (h history) note(pass, text string) {
	for name, function := range functionsIn(text) {
		if versions := h[name]; len(versions) == 0 || versions[len(versions)-1].text != function {
			h[name] = append(versions, newVersion(pass, function))
		}
	}
}

func must[T any](result T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return result
}

func ours(path string) history {
	m := must(parse.Module(path, string(must(os.ReadFile(path))), parse.Options{}))
	h := history{}
	h.note("input", print.Module(m))
	note := func(v *pipeline.Visit) error {
		if v.Kind == pipeline.PassVisit && v.Changed {
			for _, f := range v.Unit.Functions() {
				h.note(v.Step.Name, print.Function(f))
			}
		}
		return nil
	}
	p := must(pipeline.Builtin().Parse(*passesFlag))
	if err := p.Run(context.Background(), m, new(passes.Context), pipeline.Hooks{Leave: note}); err != nil {
		log.Fatal(err)
	}
	return h
}

// theirs also gives the functions that are left at the end.
func theirs(path string) (history, map[string]string) {
	h := history{}
	h.note("input", opt(path, "-S"))
	// opt prints the IR around every pass to see whether it changed, which takes it a long time.
	dumps := cached(path, func() string {
		return opt(path, "-disable-output", "-passes="+*passesFlag, "-print-changed=quiet", "-print-loop-func-scope")
	})
	for _, dump := range strings.Split(dumps, "*** IR Dump After ")[1:] {
		pass, text, _ := strings.Cut(dump, " ")
		h.note(pass, text)
	}
	return h, functionsIn(opt(path, "-S", "-passes="+*passesFlag))
}

func opt(args ...string) string {
	return string(must(exec.Command("opt-22", args...).CombinedOutput()))
}

// cached keeps a text about a file and the pipeline in the temporary folder.
func cached(path string, compute func() string) string {
	key := sha256.Sum256(append(must(os.ReadFile(path)), *passesFlag...))
	file := filepath.Join(os.TempDir(), fmt.Sprintf("optplay-diverge-%x", key[:12]))
	if text, err := os.ReadFile(file); err == nil {
		return string(text)
	}
	text := compute()
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		log.Fatal(err)
	}
	return text
}

// parting gives the last version that two sides share, and what each made of it next.
func parting(ours, theirs []version) (shared, our, their version) {
	next := func(later []version) version {
		if i := slices.IndexFunc(later, func(v version) bool { return v.body() != shared.body() }); i >= 0 {
			return later[i]
		}
		return version{"nothing", shared.text, shared.body}
	}
	lines := func(v version) int { return strings.Count(v.text, "\n") - strings.Count(v.text, "#dbg_") }
	for i, v := range slices.Backward(theirs) {
		for j, w := range slices.Backward(ours) {
			if lines(v) == lines(w) && v.body() == w.body() {
				shared = v
				return shared, next(ours[j:]), next(theirs[i:])
			}
		}
	}
	return version{body: func() string { return "" }}, ours[0], theirs[0]
}

func last(versions []version) version { return versions[len(versions)-1] }

func main() {
	flag.Parse()
	show := must(regexp.Compile(*showFlag))
	counts, left, same := map[string]int{}, 0, 0
	for _, path := range flag.Args() {
		ourHistory := ours(path)
		theirHistory, final := theirs(path)
		left += len(final)
		// A function that was inlined and deleted may be why its callers differ.
		for _, name := range slices.Sorted(maps.Keys(theirHistory)) {
			ours, theirs := ourHistory[name], theirHistory[name]
			if ours == nil {
				continue
			}
			if last(ours).body() == last(theirs).body() {
				if final[name] != "" {
					same++
				}
				continue
			}
			shared, our, their := parting(ours, theirs)
			steps := fmt.Sprintf("opt runs %s, we run %s", their.pass, our.pass)
			counts[steps]++
			line := fmt.Sprintf("%s %s: %s", path, name, steps)
			fmt.Println(line)
			if show.MatchString(line) {
				fmt.Print(udiff.Unified("opt", "ours", their.body(), our.body()))
				if *beforeFlag {
					fmt.Print("Both had:\n", shared.body())
				}
			}
		}
	}
	fmt.Printf("\nOf the %d functions that opt leaves, %d are the same.\n", left, same)
	byCount := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, steps := range slices.SortedFunc(maps.Keys(counts), byCount) {
		fmt.Printf("%4d %s\n", counts[steps], steps)
	}
}
