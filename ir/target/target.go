// Package target describes the machine that a module is for: its triple, its data layout, its library and its costs.
// A pass asks it what the target has or does, rather than which target it is.
package target

// Target is all that is known of one triple.
type Target struct {
	Triple
	Library Library

	machines    map[machineKey]*Machine // those that have been asked for
	lastOptions Options                 // passes ask about one function many times in a row
	lastMachine *Machine
}

// Of describes a triple. A module keeps the description of its own.
func Of(text string) *Target {
	triple := ParseTriple(text)
	return &Target{Triple: triple, Library: libraryOf(triple), machines: map[machineKey]*Machine{}}
}
