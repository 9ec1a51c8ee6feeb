// The processor and its features, as opt's -mcpu and -mattr give them to every function.

package parse

import (
	"strings"

	"github.com/optplay/optplay/ir"
)

// setProcessor does nothing to a module whose architecture is unknown.
func setProcessor(m *ir.Module, cpu, features string) {
	features = signed(features)
	if cpu+features == "" || m.Target().Arch == "" {
		return
	}
	for _, f := range m.Functions() {
		attrs := f.Attrs()
		if _, hasCPU := attrs.Fn.Lookup("target-cpu"); !hasCPU && cpu != "" {
			attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrString, Key: "target-cpu", Value: cpu})
		}
		if own, _ := attrs.Fn.Lookup("target-features"); features != "" {
			attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrString, Key: "target-features", Value: strings.TrimPrefix(own+","+features, ",")})
		}
		f.SetAttrs(attrs)
	}
}

// signed writes each feature in lower case, and with a plus if it has no sign.
func signed(list string) string {
	features := strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' })
	for i, feature := range features {
		if feature[0] != '+' && feature[0] != '-' {
			features[i] = "+" + feature
		}
	}
	return strings.Join(features, ",")
}
