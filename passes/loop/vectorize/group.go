package vectorize

// Accesses to the fields of an array's elements, such as red, green and blue, can share one vector access, whose
// lanes are then sorted by shuffles. A group of loads is made at the first of them, and one of stores at the last.
// Only its own stream can be in the way: any other never meets it, or a test has said so.

import "slices"

// maxFields is the most elements that a group may have in one step.
const maxFields = 8

func (c *candidate) formGroups() {
	for i, first := range c.all {
		s := first.stream
		if first.way != perLane || first.isConditional || s == nil || !s.isFixed || !first.fitsLanes() ||
			s.bytes == 0 || s.bytes%first.size != 0 || abs(s.bytes) > maxFields*first.size {
			continue
		}
		group := gather(first, c.all[i+1:])
		if first.isStore() && int64(len(group))*first.size != abs(s.bytes) {
			continue // a vector store would overwrite the gaps
		}
		slices.SortFunc(group, func(a, b *access) int { return int(a.offset - b.offset) })
		for _, a := range group {
			a.way, a.group = whole, group
		}
	}
}

// gather returns an access and those of the later ones that can share its vector.
func gather(first *access, later []*access) []*access {
	group := []*access{first}
	var stores []*access // that a load would have to move above
	for _, a := range later {
		if a.stream != first.stream {
			continue
		}
		meets := func(other *access) bool { return mayEverMeet(a, other) }
		isMisplaced := func(member *access) bool {
			distance := abs(a.offset - member.offset)
			return distance == 0 || distance >= abs(a.stream.bytes) || distance%a.size != 0
		}
		isAlike := a.way == perLane && !a.isConditional && a.Op() == first.Op() && a.AccessType() == first.AccessType()
		switch {
		case isAlike && !slices.ContainsFunc(group, isMisplaced) && (a.isStore() || !slices.ContainsFunc(stores, meets)):
			group = append(group, a)
		case first.isStore() && slices.ContainsFunc(group, meets):
			return group // which cannot move below this
		case a.isStore():
			stores = append(append(stores, a), a.group...) // the earlier members of its group may have moved here
		}
	}
	return group
}

// mayEverMeet reports whether two accesses of one moving stream can share a byte, in any two iterations.
func mayEverMeet(a, b *access) bool {
	step := abs(a.stream.bytes)
	ahead := ((b.offset-a.offset)%step + step) % step
	return ahead < a.size || ahead+b.size > step
}
