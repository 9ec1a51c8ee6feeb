// The constraint string of inline assembly, such as "=r,r,~{memory}", checked against the call's type.

package parse

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
)

// constraintRole is what one constraint describes. The roles must come in this order, but for
// outputs through memory, which may stand among the results, and labels, which may stand among the inputs.
type constraintRole uint8

const (
	resultRole constraintRole = iota
	memoryOutputRole
	inputRole
	labelRole
	clobberRole
)

// checkConstraints says what is wrong, or returns "".
func checkConstraints(text string, t *ir.Type) string {
	if t.IsVariadic() {
		return "it cannot be variadic"
	}
	var roles []constraintRole
	var count [clobberRole + 1]int
	for constraint := range strings.SplitSeq(text, ",") {
		if text == "" {
			break
		}
		role, ok := readConstraint(constraint, roles)
		switch {
		case !ok:
			return strconv.Quote(shorten(constraint)) + " is not a constraint"
		case role <= memoryOutputRole && count[inputRole]+count[labelRole]+count[clobberRole] > 0:
			return "the outputs must come first"
		case role != clobberRole && count[clobberRole] > 0:
			return "the clobbers must come last"
		}
		roles = append(roles, role)
		count[role]++
	}
	results, result := count[resultRole], t.Result()
	switch {
	case results == 0 && !result.IsVoid():
		return "with no outputs, it must return void"
	case results == 1 && result.IsStruct():
		return "with one output, it cannot return a struct"
	case results > 1 && (!result.IsStruct() || result.Len() != uint64(results)):
		return "it must return a struct with one field for each output"
	case len(t.Params()) != count[inputRole]+count[memoryOutputRole]:
		return "there must be one input for each argument"
	}
	return ""
}

func readConstraint(text string, earlier []constraintRole) (role constraintRole, ok bool) {
	role = inputRole
	switch {
	case strings.HasPrefix(text, "~"):
		return clobberRole, strings.HasPrefix(text, "~{") && strings.Contains(text, "}")
	case strings.HasPrefix(text, "=*"):
		role, text = memoryOutputRole, text[2:]
	case strings.HasPrefix(text, "="):
		role, text = resultRole, text[1:]
	case strings.HasPrefix(text, "!"):
		role, text = labelRole, text[1:]
	default:
		text = strings.TrimPrefix(text, "*")
	}
	codes := strings.TrimLeft(text, "&%")
	isEarlyClobber := strings.Contains(text[:len(text)-len(codes)], "&")
	if codes == "" || isEarlyClobber && role > memoryOutputRole || codes[0] == '#' || codes[0] == '*' {
		return role, false
	}
	if codes[0] == '{' {
		return role, strings.Contains(codes, "}")
	}
	if tied, err := strconv.ParseUint(codes, 10, 31); err == nil {
		ok = role == inputRole && int(tied) < len(earlier) && earlier[tied] <= memoryOutputRole
		if ok {
			earlier[tied] = inputRole // only one input can be tied to it
		}
		return role, ok
	}
	return role, true
}
