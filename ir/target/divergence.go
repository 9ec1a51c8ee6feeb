package target

// BranchesDiverge reports whether many threads run each instruction in step, as on a GPU. Where they disagree
// at a branch, both of its sides are run, so copying code to save a test makes it slower.
func (t Triple) BranchesDiverge() bool {
	switch t.Arch {
	case "amdgcn", "r600", "nvptx", "nvptx64":
		return true
	}
	return false
}
