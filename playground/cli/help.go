package cli

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/optplay/optplay/pipeline"
)

const helpIntroduction = `optplay is an independent implementation of LLVM 22's optimizer, used as opt is.

Usage:
  optplay [flags] [FILE]            read FILE, or standard input, and write the optimized IR
  optplay why FILE -passes=PIPELINE [-in-output] (@FUNCTION %VALUE | LINE)
                                    tell what each pass did to one instruction
  optplay run [flags] FILE [-entry @FUNCTION] [ARGUMENT...]
                                    interpret main or one function, after any passes; also takes
                                    -count, -profile OUT.ll, -max-steps, -max-memory, -max-depth
                                    and -max-output
  optplay compare FILE -passes=A -with=B
                                    print how the results of two pipelines differ
  optplay prove [FILE] [-repair] [-effort=N]
                                    decide whether each @tgtNAME may replace @srcNAME, with N times
                                    the usual work; exits with 0 if all are proved, 1 if one is
                                    wrong or the input is bad, and otherwise 2
  optplay reduce [flags] FILE [-match REGEX | -test SCRIPT]
                                    shrink the pipeline and the IR while they fail in the same way,
                                    or match, or SCRIPT succeeds; also takes -test-timeout and -base
  optplay check [-update] PATH...   run the embeds, links and lessons in Markdown and HTML
  optplay serve [-port N] [DIR]     serve the playground's page on 127.0.0.1
  optplay link [FILE] [-passes=PIPELINE] [-base URL]
                                    print a link that opens FILE (IR, C, C++ or a lesson) in the page
  optplay link -d URL               print a link's IR, with its pipeline as a RUN line

Examples:
  optplay -passes=mem2reg sum.ll
  optplay -mem2reg -O2 -gvn sum.ll     (passes and levels run in the order written)
  clang -S -emit-llvm -Xclang -disable-O0-optnone -o - sum.c | optplay -O2 -print-changed=diff-quiet

A flag takes one dash or two.
`

type helpSection struct{ heading, flags string }

// helpSections gives the headings of the command's own flags. Those that it shares with the page name their own.
var helpSections = []helpSection{
	{"What to run", "passes p O0 O1 O2 O3 Os Oz rules strict max-growth"},
	{"Classic flags, beside -PASS for any pass", "std-link-opts disable-opt analyze enable-coroutines debug-pass"},
	{"Input and output", "o S repair disable-output"},
	{"Watching the passes", "debug-pass-manager print-before print-after print-before-all print-after-all print-changed " +
		"filter-print-funcs print-module-scope pass-remarks pass-remarks-missed pass-remarks-analysis hints time-passes"},
	{"Checking", "check-each disable-verify"},
	{"Print and exit", "print-pipeline-tree print-pipeline-passes print-passes version help"},
}

func writeHelp(out io.Writer) {
	f := declareFlags(&options{})
	fmt.Fprint(out, helpIntroduction)
	sections := slices.Clone(helpSections)
	for _, info := range pipeline.KnownFlags() {
		i := slices.IndexFunc(sections, func(s helpSection) bool { return s.heading == info.Group })
		if i >= 0 {
			sections[i].flags += " " + info.Name
		} else if info.Group != "" {
			sections = append(sections, helpSection{info.Group, info.Name})
		}
	}
	for _, section := range sections {
		fmt.Fprintf(out, "\n%s:\n", section.heading)
		for name := range strings.FieldsSeq(section.flags) {
			value, usage := flag.UnquoteUsage(f.Lookup(name))
			if value != "" {
				name += "=" + value
			}
			fmt.Fprintf(out, "  -%-30s %s\n", name, usage)
		}
	}
	fmt.Fprintf(out, "\n-passes-ep-POINT=PIPELINE adds passes to the presets. POINT is one of:\n")
	for points := range slices.Chunk(pipeline.ExtensionPoints(), 3) {
		fmt.Fprintf(out, "  %s\n", strings.Join(points, ", "))
	}
}
