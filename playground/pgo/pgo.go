// Package pgo writes the counts of a run into IR, as the profile that profile-guided optimization reads:
// an entry count on each function, weights on each branch that ran, and a summary that tells hot from cold.
package pgo

import (
	"slices"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
)

const flagsName, summaryKey = "llvm.module.flags", ir.MDString("ProfileSummary")

// Write puts a machine's counts into its module, in place of any profile, and gives the module's text.
// If source is what the module was parsed from, that is edited, so that comments and layout stay.
func Write(source string, m *ir.Module, machine *interp.Machine) string {
	annotate(m, machine)
	printed := print.Module(m)
	if source == "" {
		return printed
	}
	// The edit knows only a part of the grammar, so it stands only if it means the same.
	edited := editText(source, m)
	if reread, err := parse.Module("", edited, parse.Options{}); err == nil {
		if reread.SetHeader(m.Header()); print.Module(reread) == printed {
			return edited
		}
	}
	return withComments(source, printed)
}

func takesWeights(b *ir.Block) bool {
	op := b.Terminator().Op()
	return b.NumSuccs() > 1 && (op == ir.Br || op == ir.Switch || op == ir.IndirectBr)
}

func annotate(m *ir.Module, machine *interp.Machine) {
	var entries, inner []uint64
	for _, f := range m.Functions() {
		for b := range f.Blocks() {
			count := machine.BlockCount(b)
			if b.IsEntry() {
				entries = append(entries, count)
				f.SetMetadata(ir.MDProf, field(m, "function_entry_count", count))
			} else {
				inner = append(inner, count)
			}
			if !takesWeights(b) {
				continue
			}
			weights := make([]uint64, b.NumSuccs())
			for i := range weights {
				weights[i] = machine.EdgeCount(b, i)
			}
			if b.Terminator().SetBranchWeights(nil); slices.Max(weights) > 0 {
				b.Terminator().SetBranchWeights(weights)
			}
		}
	}
	flags := slices.DeleteFunc(slices.Clone(m.Named(flagsName)), func(flag *ir.MDNode) bool { return flag.Operand(1) == summaryKey })
	const mustAgree = 1 // how the flag merges when modules are linked
	m.SetNamed(flagsName, append(flags, m.Tuple(number(m, 32, mustAgree), summaryKey, summary(m, entries, inner))))
}

func number(m *ir.Module, bits int, n uint64) ir.Metadata {
	return ir.MDValue(ir.ConstInt(m.Int(bits), int64(n)))
}

func field(m *ir.Module, name ir.MDString, n uint64) *ir.MDNode {
	return m.Tuple(name, number(m, 64, n))
}

// summary describes the counts of entry blocks and of other blocks.
func summary(m *ir.Module, entries, inner []uint64) *ir.MDNode {
	counts := slices.Concat(entries, inner)
	slices.Sort(counts)
	slices.Reverse(counts)
	var total uint64
	for _, count := range counts {
		total += count
	}
	// A row says that the blocks which ran at least so often make up so many millionths of the total.
	// These are the shares at which LLVM draws its lines between hot, lukewarm and cold.
	var rows []ir.Metadata
	taken, sum := 1, counts[0]
	for _, share := range []uint64{950_000, 990_000, 999_999} {
		for taken < len(counts) && (float64(sum)*1e6 < float64(total)*float64(share) || counts[taken] == counts[taken-1]) {
			sum += counts[taken]
			taken++
		}
		rows = append(rows, m.Tuple(number(m, 32, share), number(m, 64, counts[taken-1]), number(m, 32, uint64(taken))))
	}
	return m.Tuple(
		m.Tuple(ir.MDString("ProfileFormat"), ir.MDString("InstrProf")),
		field(m, "TotalCount", total),
		field(m, "MaxCount", counts[0]),
		field(m, "MaxInternalCount", slices.Max(append(inner, 0))),
		field(m, "MaxFunctionCount", slices.Max(entries)),
		field(m, "NumCounts", uint64(len(counts))),
		field(m, "NumFunctions", uint64(len(entries))),
		m.Tuple(ir.MDString("DetailedSummary"), m.Tuple(rows...)),
	)
}
