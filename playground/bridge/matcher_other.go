//go:build !js

package bridge

import "regexp"

// matcher panics on a bad pattern.
func matcher(pattern string) func(string) bool {
	return regexp.MustCompile("(?m)" + pattern).MatchString
}
