package diag

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestSlip is the length above which a word is no slip of the finger.
const longestSlip = 60

// Closest gives the first candidate among those nearest to a word, if it is near enough to have been meant.
func Closest(word string, candidates []string) string {
	if len(word) > longestSlip {
		return ""
	}
	best, least := "", len(word)/3+1
	for _, candidate := range candidates {
		if d := distance(strings.ToLower(word), strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	return best
}

// distance counts edits, but takes the right letters in the wrong order for a single slip.
func distance(a, b string) int {
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return edits
}
