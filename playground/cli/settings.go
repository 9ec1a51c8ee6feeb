package cli

// The flags that tune a pass with a number. Passes read them from their context, by name.

import (
	"errors"
	"flag"
	"strconv"
)

var settingFlags = []struct{ name, usage string }{
	{"force-vector-interleave", "put `N` vectors of iterations into each turn of a vectorized loop"},
	{"force-vector-width", "vectorize loops with `N` lanes, whatever the target and the cost"},
	{"inline-threshold", "inline a call that costs less than `N`"},
	{"unroll-count", "unroll loops by `N` copies, where those fit the threshold"},
	{"unroll-threshold", "unroll a loop in full if its size stays under `N`"},
}

// declareSettings returns a map that will hold the flags that are given.
func declareSettings(f *flag.FlagSet) map[string]int {
	settings := map[string]int{}
	for _, setting := range settingFlags {
		f.Func(setting.name, setting.usage, func(text string) error {
			n, err := strconv.ParseInt(text, 10, 32)
			if err != nil {
				return errors.New("it takes a whole number that fits in 32 bits")
			}
			settings[setting.name] = int(n)
			return nil
		})
	}
	return settings
}
