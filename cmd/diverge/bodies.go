package main

// Functions as text in which only what they compute can differ.

import (
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const namePattern = `(?:[-\w.$]+|"[^"]*")`

var (
	noise      = regexp.MustCompile(`,? ![\w.]+ !\d+| !\d+|, align \d+| #\d+| +; .*| +#dbg_.*\n`)
	argument   = regexp.MustCompile(` (%` + namePattern + `)[,)]`)
	local      = regexp.MustCompile(`%` + namePattern)
	definition = regexp.MustCompile(`^(?:  (%` + namePattern + `) = |(` + namePattern + `):)`)
)

// functionsIn gives the text of each function in a dump.
func functionsIn(text string) map[string]string {
	functions := map[string]string{}
	for _, rest := range strings.Split("\n"+text, "\ndefine ")[1:] {
		function, _, _ := strings.Cut(rest, "\n}\n")
		_, name, _ := strings.Cut(function, "@")
		name, _, _ = strings.Cut(name, "(")
		functions["@"+name] = function + "\n"
	}
	return functions
}

// normalize gives a function's body, less its metadata, alignment and order of phi entries. It names each local
// after the text that defines it, so that one more instruction renames few others.
func normalize(function string) string {
	header, rest, _ := strings.Cut(function, "\n")
	lines := slices.Collect(strings.Lines(noise.ReplaceAllString(rest, "")))
	names, uses := map[string]string{}, map[string]int{}
	rename := func(old, kind string) {
		uses[kind]++
		names[old] = "%" + kind + "." + strconv.Itoa(uses[kind])
	}
	unnamed := 0
	for _, arg := range argument.FindAllStringSubmatch(header, -1) {
		rename(arg[1], "arg")
		if arg[1] == "%"+strconv.Itoa(unnamed) {
			unnamed++
		}
	}
	if found := definition.FindStringSubmatch(lines[0]); found == nil || found[2] == "" {
		lines = slices.Insert(lines, 0, strconv.Itoa(unnamed)+":\n")
	}
	for _, line := range lines {
		if found := definition.FindStringSubmatch(line); found != nil && found[2] != "" {
			rename("%"+found[2], "block")
		} else if found != nil {
			shape := local.ReplaceAllString(line[len(found[0]):], "")
			opcode, _, _ := strings.Cut(shape, " ")
			if opcode == "phi" {
				shape = ""
			}
			rename(found[1], opcode+strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(shape))%36), 36))
		}
	}
	var body strings.Builder
	for _, line := range lines {
		if found := definition.FindStringSubmatch(line); found != nil && found[2] != "" {
			line = "%" + line
		}
		line = local.ReplaceAllStringFunc(line, func(old string) string {
			if name, isLocal := names[old]; isLocal {
				return name
			}
			return old
		})
		body.WriteString(sortEntries(line))
	}
	return body.String()
}

func sortEntries(line string) string {
	start, rest, _ := strings.Cut(line, " [ ")
	if !strings.Contains(start, "= phi ") {
		return line
	}
	entries := strings.Split(strings.TrimSuffix(rest, " ]\n"), " ], [ ")
	slices.Sort(entries)
	return start + " [ " + strings.Join(entries, " ], [ ") + " ]\n"
}
