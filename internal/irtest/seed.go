package irtest

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check tests a property on the same inputs each time, unless -rapid.seed picks others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
