package embeds

// The "; RUN:" line that names a block's pipeline.

import (
	"regexp"
	"strings"
)

var (
	withPasses = regexp.MustCompile(`(?m)^[ \t]*;[ \t]*RUN:.*?\s--?passes=(?:'([^'\n]*)'|"([^"\n]*)"|(\S+)).*\n?`)
	// Other programs have levels too, so this one must be opt's.
	withLevel = regexp.MustCompile(`(?m)^[ \t]*;[ \t]*RUN:[^|\n]*\bopt(?:play|-\d+)?(?:[ \t][^|\n]*)?[ \t]--?(?:O[0-3sz]|p|passes)\b.*\n?`)

	anyFlag   = regexp.MustCompile(`\s-`)
	usualFlag = regexp.MustCompile(`\s--?(?:passes=|(?:S|disable-output)\b)`)
)

// runLineIn gives the line, or nothing, and the value of its -passes= if it has that.
func runLineIn(text string) (line, passes string) {
	if match := withPasses.FindStringSubmatch(text); match != nil {
		return match[0], match[1] + match[2] + match[3]
	}
	return withLevel.FindString(text), ""
}

// splitRunLine takes the pipeline out of the IR, and reports whether there was one.
func splitRunLine(text string) (Example, bool) {
	line, passes := runLineIn(text)
	_, command, _ := strings.Cut(line, "RUN:")
	if command, _, _ = strings.Cut(command, "|"); anyFlag.MatchString(usualFlag.ReplaceAllString(command, " ")) {
		passes = strings.TrimSpace(command) // the engine reads a whole command too, and then its other flags count
	}
	return Example{IR: dedent(strings.Replace(text, line, "", 1)), Passes: passes}, line != ""
}
