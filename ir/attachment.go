package ir

import (
	"math"
	"slices"
)

// Attachment is metadata attached to an instruction or a global.
type Attachment struct {
	Kind MDKind
	Node *MDNode
}

func findAttachment(list []Attachment, kind MDKind) *MDNode {
	for _, a := range list {
		if a.Kind == kind {
			return a.Node
		}
	}
	return nil
}

// Lists of attachments are shared between clones, so these two copy.

func withoutKind(list []Attachment, kind MDKind) []Attachment {
	return slices.DeleteFunc(slices.Clone(list), func(a Attachment) bool { return a.Kind == kind })
}

func withAttachment(list []Attachment, kind MDKind, node *MDNode) []Attachment {
	if node == nil {
		return list
	}
	if len(list) == 0 {
		return []Attachment{{kind, node}}
	}
	i := 0
	for i < len(list) && list[i].Kind <= kind {
		i++
	}
	return slices.Insert(slices.Clip(list), i, Attachment{kind, node})
}

// Loc is the instruction's source location, which is its !dbg or a line mark, or nil.
func (in *Instr) Loc() *MDNode { return in.loc }

// SetLoc sets the instruction's source location; nil removes it.
func (in *Instr) SetLoc(loc *MDNode) {
	printed := in.DebugLoc()
	if in.loc = loc; in.DebugLoc() != printed {
		in.touch()
	}
}

// Attachments are the instruction's metadata other than !dbg.
func (in *Instr) Attachments() []Attachment { return in.attachments }

// Metadata is the node attached under a kind, or nil.
func (in *Instr) Metadata(kind MDKind) *MDNode {
	if kind == MDDbg {
		return in.loc
	}
	return findAttachment(in.attachments, kind)
}

// SetMetadata attaches a node under a kind; nil removes what is there.
func (in *Instr) SetMetadata(kind MDKind, node *MDNode) {
	if kind == MDDbg {
		in.SetLoc(node)
	} else if old := in.Metadata(kind); node != old {
		if old != nil && kind.mayPromise() {
			in.noteWeakening()
		}
		in.attachments = withAttachment(withoutKind(in.attachments, kind), kind, node)
		in.touch()
	}
}

// CopyMetadata attaches what another instruction has under these kinds, or under any if none is given.
func (in *Instr) CopyMetadata(from *Instr, kinds ...MDKind) {
	if from.loc != nil && (len(kinds) == 0 || slices.Contains(kinds, MDDbg)) {
		in.SetLoc(from.loc)
	}
	for _, a := range from.attachments {
		if len(kinds) == 0 || slices.Contains(kinds, a.Kind) {
			in.SetMetadata(a.Kind, a.Node)
		}
	}
}

// KeepMetadata removes all metadata but debug information and these kinds.
func (in *Instr) KeepMetadata(kinds ...MDKind) {
	for _, a := range in.attachments {
		if a.Kind != MDAssignID && !slices.Contains(kinds, a.Kind) {
			in.SetMetadata(a.Kind, nil)
		}
	}
}

// Attachments are the global's metadata, !dbg included.
func (g *global) Attachments() []Attachment { return g.attachments }

// Metadata is the first node attached under a kind, or nil.
func (g *global) Metadata(kind MDKind) *MDNode { return findAttachment(g.attachments, kind) }

// SetMetadata replaces all nodes of a kind with one; nil removes them.
func (g *global) SetMetadata(kind MDKind, node *MDNode) {
	if node != nil || g.Metadata(kind) != nil {
		g.attachments = withoutKind(g.attachments, kind)
		g.AddMetadata(kind, node)
	}
}

// AddMetadata attaches one more node of a kind.
func (g *global) AddMetadata(kind MDKind, node *MDNode) {
	g.attachments = withAttachment(g.attachments, kind, node)
	g.touch()
}

// weightsStart finds the first weight in !{!"branch_weights", [!"expected",] weights...}, or gives 0.
func weightsStart(prof *MDNode) int {
	switch {
	case prof == nil || prof.Operand(0) != MDString("branch_weights"):
		return 0
	case prof.Operand(1) == MDString("expected"):
		return 2
	}
	return 1
}

// BranchWeights returns, in a new slice, the profile's weight for each edge of a terminator or each
// arm of a select; nil if there is no profile.
func (in *Instr) BranchWeights() []uint64 {
	prof := in.Metadata(MDProf)
	start := weightsStart(prof)
	if start == 0 {
		return nil
	}
	weights := make([]uint64, len(prof.operands)-start)
	for i := range weights {
		weight, ok := MDAsInt(prof.operands[start+i])
		if !ok {
			return nil
		}
		weights[i] = weight.Uint64()
	}
	return weights
}

// SetBranchWeights sets the profile, scaled down to fit in 32 bits; with no weights it removes it.
// Weights that came from llvm.expect stay marked so.
func (in *Instr) SetBranchWeights(weights []uint64) {
	if len(weights) == 0 {
		in.SetMetadata(MDProf, nil)
		return
	}
	operands := []Metadata{MDString("branch_weights")}
	if weightsStart(in.Metadata(MDProf)) == 2 {
		operands = append(operands, MDString("expected"))
	}
	shift := 0
	for largest := slices.Max(weights); largest>>shift > math.MaxUint32; {
		shift++
	}
	for _, weight := range weights {
		operands = append(operands, MDValue(ConstInt(in.typ.cx.Int(32), int64(weight>>shift))))
	}
	in.SetMetadata(MDProf, in.typ.cx.Tuple(operands...))
}

// SwapBranchWeights exchanges the weights of a two-way branch or of a select.
func (in *Instr) SwapBranchWeights() {
	if weights := in.BranchWeights(); len(weights) == 2 {
		in.SetBranchWeights([]uint64{weights[1], weights[0]})
	}
}
