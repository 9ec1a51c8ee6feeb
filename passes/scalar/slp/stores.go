package slp

// The first seeds: stores to one element after another.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

func isSeedStore(in *ir.Instr) bool { return in.Op() == ir.Store && hasVectorForm(in) }

func storesByObject(b *ir.Block) [][]*ir.Instr {
	return groupBy(instrsWhere(b, isSeedStore), objectOf)
}

func (v *vectorizer) startFromStores(b *ir.Block) {
	for _, stores := range storesByObject(b) {
		if len(stores) == 1 {
			continue
		}
		slices.Reverse(stores) // of two stores to one place, the later is the better seed
		byType := groupBy(stores, (*ir.Instr).AccessType)
		slices.SortStableFunc(byType, func(x, y []*ir.Instr) int { return compareTypes(x[0].AccessType(), y[0].AccessType()) })
		for _, stores := range byType {
			element := stores[0].AccessType()
			v.eachChain(stores, func(chain []*ir.Instr) { v.cover(chain, element) })
		}
	}
}

// compareTypes puts floats before integers, those before pointers, and the narrow before the wide.
func compareTypes(a, b *ir.Type) int {
	rank := func(t *ir.Type) int {
		return 1024*slices.Index([]bool{t.IsFloat(), t.IsInt(), true}, true) + int(min(t.SizeInBits(), 1023))
	}
	return rank(a) - rank(b)
}

// eachChain splits loads or stores into runs to one element after another. A visit may erase its run.
func (v *vectorizer) eachChain(accesses []*ir.Instr, visit func(chain []*ir.Instr)) {
	var sets [][]placed // each holds accesses at known distances, to different places
	for _, access := range accesses {
		at := 0
		i := slices.IndexFunc(sets, func(set []placed) (isKnown bool) {
			if v.effort -= 4; v.effort > 0 {
				at, isKnown = v.distance(set[0].access, access)
			}
			return isKnown
		})
		if i < 0 {
			sets = append(sets, []placed{{access, 0}})
			continue
		}
		at += sets[i][0].at
		if twin := slices.IndexFunc(sets[i], func(p placed) bool { return p.at == at }); twin >= 0 {
			v.effort -= len(sets[i])
			visitRuns(sets[i], visit)
			sets[i] = slices.DeleteFunc(sets[i][twin+1:], func(p placed) bool { return p.access.IsErased() })
		}
		sets[i] = append(sets[i], placed{access, at})
	}
	for _, set := range sets {
		visitRuns(set, visit)
	}
}

func visitRuns(set []placed, visit func(chain []*ir.Instr)) {
	set = slices.Clone(set)
	sortByPlace(set)
	var chain []*ir.Instr
	for i, p := range set {
		chain = append(chain, p.access)
		if i+1 == len(set) || set[i+1].at != p.at+1 {
			visit(chain)
			chain = nil
		}
	}
}

// cover tries the groups of a chain that fill a register, then ever shorter ones, and then, if what they store is
// computed, longer ones.
func (v *vectorizer) cover(chain []*ir.Instr, element *ir.Type) {
	fewest := v.prices.MinStoredLanes(element)
	most := min(floorPowerOf2(len(chain)), v.prices.VectorBits/int(element.SizeInBits()))
	for lanes := most; lanes >= fewest; lanes /= 2 {
		v.slide(chain, lanes)
	}
	isComputed := slices.ContainsFunc(live(chain), func(store *ir.Instr) bool { return isInstr(store.Operand(0)) })
	for lanes := 2 * most; isComputed && most >= fewest && lanes <= min(8*most, maxLanes/2); lanes *= 2 {
		v.slide(chain, lanes)
	}
}

func (v *vectorizer) slide(chain []*ir.Instr, lanes int) {
	for start := 0; start+lanes <= len(chain) && v.effort > 0; start++ {
		if group := chain[start : start+lanes]; !slices.ContainsFunc(group, (*ir.Instr).IsErased) {
			v.tryStores(group)
		}
	}
}

func (v *vectorizer) tryStores(stores []*ir.Instr) {
	t := v.newTree(someStores)
	values := distinct(mapped(stores, func(store *ir.Instr) ir.Value { return store.Operand(0) }))
	isMotley := all(values, isInstr) && len(values) > len(stores)/2 && operationOf(values...).main == nil && t.operationFor(values).main == nil
	if isMotley || all(values, isJoinedBytes) {
		return
	}
	last := slices.MaxFunc(stores, inBlockOrder)
	t.growFrom(asValues(stores), nil, nil)
	if t.root.source == nil {
		v.refuse(last, "neighbouring stores stay apart: what lies between them may use that memory, or may not finish")
	} else if t.pays(last, "neighbouring stores", 0) {
		t.vectorize(nil)
	}
}

// isJoinedBytes recognizes an integer that is put together from narrow loads, which a code generator makes one load.
func isJoinedBytes(v ir.Value) bool {
	hasOr := false
	for in := ir.AsInstr(v); in != nil; in = ir.AsInstr(in.Operand(0)) {
		switch {
		case in.Op() == ir.Or:
			hasOr = true
		case in.Op() == ir.ZExt:
			return hasOr && is(ir.Load)(in.Operand(0))
		case in.Op() != ir.Shl || !isWholeBytes(in.Operand(1)):
			return false
		}
	}
	return false
}

func isWholeBytes(amount ir.Value) bool {
	n, ok := ir.AsInt(amount)
	return ok && n.TrailingZeros() >= 3
}
