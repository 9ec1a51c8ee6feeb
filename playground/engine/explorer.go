package engine

// A link that has Compiler Explorer run LLVM's own opt. It is only text until someone follows it.

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// longestExplorerSource keeps the link shorter than the 2 MiB that browsers take.
const longestExplorerSource = 1 << 20

// explorerLink gives "" for a source that no address can hold. The options are as for a shell.
func explorerLink(source, options string) string {
	if len(source) > longestExplorerSource {
		return ""
	}
	state := `{"sessions":[{"id":1,"language":"llvm","source":` + asciiJSON(source) +
		`,"compilers":[{"id":"opttrunk","options":` + asciiJSON(options) + `}]}]}`
	return "https://godbolt.org/clientstate/" + base64.StdEncoding.EncodeToString([]byte(state))
}

// asciiJSON writes a JSON string with each character past ASCII as \uXXXX.
func asciiJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(string(quoted))) {
		if unit < utf8.RuneSelf {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
