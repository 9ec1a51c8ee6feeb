package vectorize

// Accesses to the fields of an array's elements, such as red, green and blue, can share one vector access, whose
// lanes are then sorted by shuffles. A group of loads is made at the first of them, and one of stores at the last.
// Only its own stream can be in the way: any other never meets it, or a test has said so.

import "slices"

// maxFields is the most elements that a group may have in one step.
const maxFields = 8

func (c *candidate) formGroups() {
	for i, first := range c.all {
		if !first.canJoinGroup() {
			continue
		}
		group := gather(first, c.all[i+1:])
		leader := first
		if first.IsStore() {
			leader = group[len(group)-1]
		}
		slices.SortFunc(group, func(a, b *access) int { return int(a.Offset - b.Offset) })
		fields := int(first.Stream.Reach() / first.Size)
		if first.IsStore() && len(group) != fields {
			continue // a vector store would overwrite the gaps
		}
		if span := group[len(group)-1].Offset + first.Size - group[0].Offset; span < first.Stream.Reach() {
			// The load reads on to where the next iteration starts, so there must be one.
			if first.Stream.Bytes < 0 || c.thrift != "" || len(c.loop.Exiting()) > 1 {
				continue
			}
			c.keepsLast = true
		}
		for _, a := range group {
			a.group, a.leader = group, leader
		}
	}
}

func (a *access) canJoinGroup() bool {
	if a.group != nil || a.usual != perLane || a.isConditional || a.Stream == nil || !a.fitsLanes() {
		return false
	}
	step := a.Stream.Reach()
	return step > a.Size && step%a.Size == 0 && step <= maxFields*a.Size
}

// anchorOf is the member whose address a group is accessed from: the lowest, if that is known by then.
func (c *candidate) anchorOf(leader *access) *access {
	if lowest := leader.group[0]; slices.Index(c.body, c.nodeOf(lowest.Address())) < slices.Index(c.body, leader.node) {
		return lowest
	}
	return leader
}

// fields is the number of elements in one step, and field the place of an access among them.
func (a *access) fields() int { return int(a.Stream.Reach() / a.Size) }
func (a *access) field() int  { return int((a.Offset - a.group[0].Offset) / a.Size) }

// gather returns an access and those of the later ones that can share its vector.
func gather(first *access, later []*access) []*access {
	group := []*access{first}
	var stores []*access // that a load would have to move above
	for _, a := range later {
		if a.Stream != first.Stream {
			continue
		}
		meets := func(other *access) bool { return mayEverMeet(a, other) }
		isMisplaced := func(member *access) bool {
			distance := max(a.Offset-member.Offset, member.Offset-a.Offset)
			return distance == 0 || distance >= a.Stream.Reach() || distance%a.Size != 0
		}
		isAlike := a.canJoinGroup() && a.Op() == first.Op() && a.AccessType() == first.AccessType()
		switch {
		case isAlike && !slices.ContainsFunc(group, isMisplaced) && (a.IsStore() || !slices.ContainsFunc(stores, meets)):
			group = append(group, a)
		case first.IsStore() && slices.ContainsFunc(group, meets):
			return group // which cannot move below this
		case a.IsStore():
			stores = append(append(stores, a), a.group...) // the earlier members of its group may have moved here
		}
	}
	return group
}

// mayEverMeet reports whether two accesses of one moving stream can share a byte, in any two iterations.
func mayEverMeet(a, b *access) bool {
	step := a.Stream.Reach()
	ahead := ((b.Offset-a.Offset)%step + step) % step
	return ahead < a.Size || ahead+b.Size > step
}
