package trace

// Two listings are aligned by identity, not by text. Of the entries that are in both, a heaviest
// increasing subsequence stays in place (Jacobson and Vo, 1992), and the others have moved.

import "slices"

// fate is what became of an entry.
type fate uint8

const (
	kept fate = iota
	modified
	moved // told where it is now
	left  // the same move, told where it was
	added
	removed
)

// edit pairs an entry's two versions. An added entry has no before, and a removed one no after.
type edit struct {
	fate          fate
	before, after *entry
}

// align lists the edits in the order of the new listing, each entry that has gone near where it was.
func align(before, after listing) []edit {
	olds, news := before.entries(), after.entries()
	origins, destinations := match(olds, news)
	stays := steadiest(origins, news, len(olds))
	isGone := func(old int) bool { return destinations[old] < 0 || !stays[destinations[old]] }

	edits := make([]edit, 0, len(news))
	nextOld := 0
	removeUpTo := func(end int) {
		for ; nextOld < end; nextOld++ {
			if to := destinations[nextOld]; to < 0 {
				edits = append(edits, edit{removed, olds[nextOld], nil})
			} else if !stays[to] {
				edits = append(edits, edit{left, olds[nextOld], news[to]})
			}
		}
	}
	for i, e := range news {
		if stays[i] {
			removeUpTo(origins[i] + 1)
		} else {
			// What was taken out reads best before what was put in.
			for nextOld < len(olds) && isGone(nextOld) {
				removeUpTo(nextOld + 1)
			}
		}
		switch {
		case origins[i] < 0:
			edits = append(edits, edit{added, nil, e})
		case !stays[i]:
			edits = append(edits, edit{moved, olds[origins[i]], e})
		case olds[origins[i]].content != e.content:
			edits = append(edits, edit{modified, olds[origins[i]], e})
		default:
			edits = append(edits, edit{kept, olds[origins[i]], e})
		}
	}
	removeUpTo(len(olds))
	return edits
}

// match finds where each new entry was among the old ones, and where each old one is now, or -1.
func match(olds, news []*entry) (origins, destinations []int) {
	places := make(map[identity]int, len(olds))
	for i, e := range olds {
		places[e.identity] = i
	}
	origins, destinations = slices.Repeat([]int{-1}, len(news)), slices.Repeat([]int{-1}, len(olds))
	for i, e := range news {
		if place, ok := places[e.identity]; ok {
			origins[i], destinations[place] = place, i
		}
	}
	return origins, destinations
}

// steadiest chooses the entries that stay in place: the heaviest set whose origins increase.
func steadiest(origins []int, news []*entry, numOlds int) []bool {
	type chain struct {
		weight int
		last   int // one more than the index of its last entry, so that the empty chain is zero
	}
	tree := make([]chain, numOlds+1) // a Fenwick tree of the heaviest chain to end below each origin
	heaviestBelow := func(origin int) (best chain) {
		for at := origin; at > 0; at -= at & -at {
			if tree[at].weight > best.weight {
				best = tree[at]
			}
		}
		return best
	}
	previous := make([]int, len(news))
	for i, origin := range origins {
		if origin < 0 {
			continue
		}
		best := heaviestBelow(origin)
		previous[i] = best.last
		longer := chain{best.weight + news[i].weight(), i + 1}
		for at := origin + 1; at <= numOlds; at += at & -at {
			if longer.weight > tree[at].weight {
				tree[at] = longer
			}
		}
	}
	stays := make([]bool, len(news))
	for last := heaviestBelow(numOlds).last; last > 0; last = previous[last-1] {
		stays[last-1] = true
	}
	return stays
}

// weight is how unwilling an entry is to be the one that moved. When instructions are hoisted past a
// branch and a label, a reader sees them move, not the branch.
func (e *entry) weight() int {
	switch e.kind {
	case frame, terminator:
		return 1 << 20
	case instruction:
		return 1 << 6
	default:
		return 1
	}
}
