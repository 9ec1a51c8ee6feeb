package profile

import "github.com/optplay/optplay/ir"

// ColdCount is the most that code can have run and be cold: by the module's profile summary, all such
// code together is a millionth of what ran. Without a summary it is 0.
func ColdCount(m *ir.Module) uint64 {
	const hotPerMillion = 999_999
	summary, _ := m.Flag("ProfileSummary").(*ir.MDNode)
	if summary == nil {
		return 0
	}
	for i := range summary.NumOperands() {
		field := summary.NodeAt(i)
		if field == nil || field.Operand(0) != ir.MDString("DetailedSummary") || field.NodeAt(1) == nil {
			continue
		}
		// Each row says that the counts from some least one up make so many millionths of the total.
		for j := range field.NodeAt(1).NumOperands() {
			if row := field.NodeAt(1).NodeAt(j); row != nil {
				share, hasShare := ir.MDAsInt(row.Operand(0))
				if least, ok := ir.MDAsInt(row.Operand(1)); ok && hasShare && share.Uint64() >= hotPerMillion {
					return least.Uint64()
				}
			}
		}
	}
	return 0
}
