// Old forms of TBAA tags, module flags and section names.

package upgrade

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
)

// upgradeAccessTags turns each !tbaa that names just a type into an access of that type at offset 0.
func upgradeAccessTags(m *ir.Module) {
	for _, f := range m.Functions() {
		for in := range f.Instrs() {
			tag := in.Metadata(ir.MDTBAA)
			if tag == nil || tag.NumOperands() == 0 || tag.NodeAt(0) != nil && tag.NumOperands() >= 3 {
				continue
			}
			offset := ir.MDValue(ir.Zero(m.Int(64)))
			if tag.NumOperands() == 3 { // the third says whether the memory is constant
				scalar := m.Tuple(tag.Operand(0), tag.Operand(1))
				in.SetMetadata(ir.MDTBAA, m.Tuple(scalar, scalar, offset, tag.Operand(2)))
			} else {
				in.SetMetadata(ir.MDTBAA, m.Tuple(tag, tag, offset))
			}
		}
	}
}

// What the linker does when two modules have one flag.
const (
	mustAgree = 1
	overrides = 4
	takesMax  = 7
	takesMin  = 8
)

const moduleFlags = "llvm.module.flags"

func upgradeModuleFlags(m *ir.Module) {
	flags := slices.Clone(m.Named(moduleFlags))
	if len(flags) == 0 {
		return
	}
	var added []*ir.MDNode
	if m.Flag("Objective-C Image Info Version") != nil && m.Flag("Objective-C Class Properties") == nil {
		added = append(added, newFlag(m, overrides, "Objective-C Class Properties", number(m, 32, 0)))
	}
	for i, flag := range flags {
		key, hasKey := flag.Operand(1).(ir.MDString)
		behavior, hasBehavior := ir.MDAsInt(flag.Operand(0))
		if flag.NumOperands() == 3 && hasKey && hasBehavior {
			replacement, more := upgradeFlag(m, behavior.Uint64(), string(key), flag.Operand(2))
			flags[i], added = cmp.Or(replacement, flag), append(added, more...)
		}
	}
	m.SetNamed(moduleFlags, append(flags, added...))
}

// upgradeFlag returns nil for a flag that is up to date.
func upgradeFlag(m *ir.Module, behavior uint64, key string, value ir.Metadata) (flag *ir.MDNode, added []*ir.MDNode) {
	isProtection := key == "branch-target-enforcement" || strings.HasPrefix(key, "sign-return-address")
	text, isText := value.(ir.MDString)
	n, isNumber := ir.MDAsInt(value)
	switch {
	case key == "PIC Level" && (behavior == mustAgree || behavior == takesMax), isProtection && behavior == mustAgree:
		return newFlag(m, takesMin, key, value), nil
	case key == "PIE Level" && behavior == mustAgree:
		return newFlag(m, takesMax, key, value), nil
	case key == "amdgpu_code_object_version":
		return newFlag(m, behavior, "amdhsa_code_object_version", value), nil
	case key == "Objective-C Image Info Section" && isText && strings.Contains(string(text), " "):
		return newFlag(m, behavior, key, ir.MDString(strings.ReplaceAll(string(text), " ", ""))), nil
	case key == "Objective-C Garbage Collection" && isNumber && n.Width() != 8:
		// The upper three bytes once held Swift's version.
		packed := n.Uint64()
		if packed > 0xff {
			added = []*ir.MDNode{
				newFlag(m, mustAgree, "Swift ABI Version", number(m, 32, packed>>8&0xff)),
				newFlag(m, mustAgree, "Swift Major Version", number(m, 8, packed>>24)),
				newFlag(m, mustAgree, "Swift Minor Version", number(m, 8, packed>>16)),
			}
		}
		return newFlag(m, mustAgree, key, number(m, 8, packed)), added
	}
	return nil, nil
}

func newFlag(m *ir.Module, behavior uint64, key string, value ir.Metadata) *ir.MDNode {
	return m.Tuple(number(m, 32, behavior), ir.MDString(key), value)
}

func number(m *ir.Module, width int, n uint64) ir.Metadata {
	return ir.MDValue(ir.ConstInt(m.Int(width), int64(n)))
}

// upgradeSections takes the spaces out of the section of Objective-C's categories.
func upgradeSections(m *ir.Module) {
	for _, g := range m.Vars() {
		if props := g.Props(); strings.HasPrefix(props.Section, "__DATA, __objc_catlist") {
			props.Section = strings.ReplaceAll(props.Section, " ", "")
			g.SetProps(props)
		}
	}
}
