package slp

// The seeds other than stores and reductions: phis, pairs of operands, built vectors, comparisons and indices.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

func isLive(in *ir.Instr) bool { return !in.IsErased() }

func live(instrs []*ir.Instr) []*ir.Instr {
	return slices.DeleteFunc(slices.Clone(instrs), (*ir.Instr).IsErased)
}

// elementBits is the width of the data that a value is computed from: its widest load nearby, or else its own.
func elementBits(in *ir.Instr) int {
	widest, work := 0, append(make([]*ir.Instr, 0, 40), in)
	for i := 0; i < min(len(work), 32); i++ {
		switch next, op := work[i], work[i].Op(); {
		case next.Type().IsVector():
		case op == ir.Load, op == ir.ExtractElement, op == ir.ExtractValue:
			if isElement(next.Type()) {
				widest = max(widest, int(next.Type().SizeInBits()))
			}
		case op != ir.Call && hasVectorForm(next):
			for _, v := range next.Operands() {
				if operand := ir.AsInstr(v); operand != nil && (op == ir.Phi || operand.Block() == next.Block()) && !slices.Contains(work, operand) {
					work = append(work, operand)
				}
			}
		}
	}
	switch {
	case widest > 0:
		return widest
	case in.Op().IsCompare():
		return int(in.Operand(0).Type().SizeInBits())
	}
	return int(in.Type().SizeInBits())
}

// windows offers try each run of a list that is a power of two long, the longest first, and goes on after any
// that it takes. With onlyFull, a run must fill a register. The elements have so many bits.
func (v *vectorizer) windows(length, bits int, onlyFull bool, try func(start, end int) bool) (changed bool) {
	fewest := max(2, v.prices.MinVectorBits/bits)
	most, next := max(min(floorPowerOf2(length), maxLanes), fewest), 0
	for lanes := most; lanes >= fewest; lanes /= 2 {
		for start := next; start < length && v.effort > 0; start++ {
			taken := min(length-start, lanes)
			if !isPowerOf2(taken) {
				continue
			}
			if taken < 2 || (onlyFull && taken < most) || (lanes > fewest && taken < lanes) {
				break
			}
			if try(start, start+taken) {
				changed, next = true, start+taken
				start = next - 1
			}
		}
	}
	return changed
}

// tryList vectorizes some scalars, whose users will then extract them.
func (v *vectorizer) tryList(list []*ir.Instr, what string, onlyFull bool) bool {
	if len(list) < 2 || !isElement(list[0].Type()) || operationOf(asValues(list)...).main == nil {
		return false
	}
	return v.windows(len(list), elementBits(list[0]), onlyFull, func(start, end int) bool {
		lanes := asValues(list[start:end])
		if !all(list[start:end], isLive) || v.isRepeat(lanes, nil) {
			return false
		}
		t := v.newTree(someScalars).growFrom(lanes, nil, nil)
		if !t.pays(list[start], what, 0) {
			return false
		}
		t.vectorize(nil)
		return true
	})
}

// tryGroups tries groups of like instructions of one type: first each alone, and then the small ones together.
func (v *vectorizer) tryGroups(groups [][]*ir.Instr, what string) (changed bool) {
	var small [][]*ir.Instr
	for _, group := range groups {
		if group = live(group); len(group) == 0 {
			continue
		}
		if v.tryList(group, what, true) {
			changed = true
		} else if len(group) < max(2, v.prices.VectorBits/elementBits(group[0])) {
			small = append(small, group)
		}
	}
	if v.tryList(live(slices.Concat(small...)), what, false) {
		return true
	}
	for _, group := range small {
		if len(small) > 1 && v.tryList(live(group), what, false) {
			changed = true
		}
	}
	return changed
}

// kindOf sorts values roughly: reachable instructions by block and opcode, then constants, then the rest.
func (v *vectorizer) kindOf(value ir.Value) [2]int {
	tree := v.dominators()
	if in := ir.AsInstr(value); in != nil && tree.Reachable(in.Block()) {
		enter, _ := tree.Span(in.Block())
		return [2]int{enter, int(in.Op())}
	}
	if ir.IsConstant(value) {
		return [2]int{1 << 30, 0}
	}
	return [2]int{1 << 30, 1}
}

// sortIntoGroups sorts instructions by the kinds of some values that each has, and splits them where those differ.
func (v *vectorizer) sortIntoGroups(instrs []*ir.Instr, valuesOf func(*ir.Instr) []ir.Value) (groups [][]*ir.Instr) {
	values := map[*ir.Instr][]ir.Value{}
	for _, in := range instrs {
		values[in] = valuesOf(in)
	}
	slices.SortStableFunc(instrs, func(a, b *ir.Instr) int {
		if len(values[a]) != len(values[b]) {
			return len(values[a]) - len(values[b])
		}
		return slices.CompareFunc(values[a], values[b], func(x, y ir.Value) int {
			p, q := v.kindOf(x), v.kindOf(y)
			return slices.Compare(p[:], q[:])
		})
	})
	areAlike := func(x, y ir.Value) bool {
		if isInstr(x) && isInstr(y) {
			return areInOneBlock([]ir.Value{x, y}) && operationOf(x, y).main != nil
		}
		return ir.IsUndefOrPoison(x) || ir.IsUndefOrPoison(y) || v.kindOf(x) == v.kindOf(y)
	}
	for _, in := range instrs {
		if len(groups) == 0 || !slices.EqualFunc(values[groups[len(groups)-1][0]], values[in], areAlike) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], in)
	}
	return groups
}

// maxSources bounds the search for what flows into a phi.
const maxSources = 128

// sourcesOf lists the values that reach a phi, through other phis too.
func sourcesOf(phi *ir.Instr) (sources []ir.Value) {
	phis := []*ir.Instr{phi}
	for i := 0; i < len(phis) && len(phis)+len(sources) < maxSources; i++ {
		for _, v := range phis[i].Operands() {
			if other := ir.AsOp(v, ir.Phi); other == nil {
				sources = append(sources, v)
			} else if !slices.Contains(phis, other) {
				phis = append(phis, other)
			}
		}
	}
	return sources
}

func (v *vectorizer) startFromPhis(b *ir.Block) {
	if !b.HasPhis() || b.First().Next().Op() != ir.Phi {
		return
	}
	phis := slices.DeleteFunc(slices.Collect(b.Phis()), func(phi *ir.Instr) bool { return !isElement(phi.Type()) || phi.NumOperands() > maxSources })
	byType := groupBy(phis, (*ir.Instr).Type)
	slices.SortStableFunc(byType, func(x, y []*ir.Instr) int { return compareTypes(x[0].Type(), y[0].Type()) })
	for _, phis := range byType {
		if phis = live(phis); len(phis) > 1 {
			v.tryGroups(v.sortIntoGroups(phis, sourcesOf), "phis")
		}
	}
}

// startFromResults looks at what a block computes for its effects, its branch and the phis that follow.
func (v *vectorizer) startFromResults(b *ir.Block) {
	var inserts, compares []*ir.Instr
	isLoneStore := map[*ir.Instr]bool{}
	for _, stores := range storesByObject(b) {
		for _, store := range stores {
			isLoneStore[store] = len(stores) == 1
		}
	}
	for _, in := range slices.AppendSeq(make([]*ir.Instr, 0, b.Len()), b.Instrs()) {
		switch op := in.Op(); {
		case in.IsErased():
		case op == ir.Phi:
			for i := 0; isLive(in) && i < in.NumOperands(); i++ {
				if from := in.IncomingBlock(i); from != b || in.NumOperands() == 2 {
					v.searchBelow(in.Operand(i), from)
				}
			}
		case op == ir.InsertElement, op == ir.InsertValue:
			inserts = append(inserts, in)
		case op.IsCompare():
			compares = append(compares, in)
		case in.Type().IsVoid() || (in.IsCall() && !in.HasUses()):
			isLone, isSeed := isLoneStore[in]
			startsSearch := op != ir.Store || ((isLone || !isSeed) && in.Operand(0).HasOneUse())
			for i := 0; startsSearch && isLive(in) && i < in.NumOperands(); i++ {
				if operand := ir.AsInstr(in.Operand(i)); operand != nil && !isTriedLater(operand) {
					v.searchBelow(operand, b)
				}
			}
			v.startFromInserts(inserts, b)
			inserts = nil
		}
	}
	v.startFromInserts(inserts, b)
	v.startFromCompares(compares, b)
}

func isTriedLater(in *ir.Instr) bool {
	return in.Op().IsCompare() || in.Op() == ir.InsertElement || in.Op() == ir.InsertValue
}

// searchBelow looks for reductions among what a value of a block is computed from, and then for pairs.
func (v *vectorizer) searchBelow(value ir.Value, b *ir.Block) {
	for _, in := range v.reduceBelow(value, b) {
		v.tryOperands(in)
	}
}

// reduceBelow returns the binary operations that it has tried in vain as the roots of reductions.
func (v *vectorizer) reduceBelow(value ir.Value, b *ir.Block) (tried []*ir.Instr) {
	if !isNearby(value, b) || !v.dominators().Reachable(b) {
		return nil
	}
	type place struct {
		in    *ir.Instr
		depth int
	}
	work := append(make([]place, 0, 16), place{in: ir.AsInstr(value)})
	var seen ir.InstrSet
	for i := 0; i < len(work) && v.effort > 0; i++ {
		in, depth := work[i].in, work[i].depth
		v.effort--
		if in.IsErased() {
			continue
		}
		if result := v.tryReduction(in); result != nil {
			work = append(work, place{in: result})
			continue
		}
		if in.Op().IsBinary() {
			tried = append(tried, in)
		}
		for _, operand := range in.Operands() {
			next := ir.AsInstr(operand)
			if isNearby(operand, b) && !isTriedLater(next) && depth+1 < maxDepth && seen.Add(next) {
				work = append(work, place{next, depth + 1})
			}
		}
	}
	return tried
}

// tryOperands tries the two operands of an instruction as a vector, or one of them with an operand of the other.
func (v *vectorizer) tryOperands(in *ir.Instr) {
	if in.IsErased() || !(in.Op().IsBinary() || in.Op().IsCompare()) || in.Type().IsVector() {
		return
	}
	inBlock := func(value ir.Value) *ir.Instr {
		if operand := ir.AsInstr(value); operand != nil && operand.Block() == in.Block() {
			return operand
		}
		return nil
	}
	a, b := inBlock(in.Operand(0)), inBlock(in.Operand(1))
	if a == nil || b == nil {
		return
	}
	pairs := [][]*ir.Instr{{a, b}}
	for _, side := range []int{1, 0} {
		skipped := pairs[0][side]
		if !a.Op().IsBinary() || !b.Op().IsBinary() || !skipped.HasOneUse() {
			continue
		}
		for _, operand := range skipped.Operands() {
			if below := inBlock(operand); below != nil && below.Op().IsBinary() {
				pairs = append(pairs, []*ir.Instr{a, b})
				pairs[len(pairs)-1][side] = below
			}
		}
	}
	scorer := v.newTree(someScalars)
	score := func(pair []*ir.Instr) int { return scorer.pairScore(pair[0], pair[1]) }
	best := slices.MaxFunc(pairs, func(x, y []*ir.Instr) int { return score(x) - score(y) })
	if len(pairs) > 1 && score(best) == unrelated {
		return
	}
	v.tryList(best, "operands", false)
}

func (v *vectorizer) startFromInserts(inserts []*ir.Instr, b *ir.Block) {
	var tried []*ir.Instr
	for _, last := range slices.Backward(inserts) {
		v.tryBuilt(last, true)
		if isLive(last) {
			tried = append(tried, v.reduceBelow(last, b)...)
		}
		v.tryBuilt(last, false)
	}
	for _, in := range tried {
		v.tryOperands(in)
	}
}

// positionOf is the lane or the member that an insertelement or an insertvalue sets, or -1.
func positionOf(insert *ir.Instr) int {
	switch t := insert.Type(); {
	case !isElement(insert.Operand(1).Type()):
	case insert.Op() == ir.InsertValue:
		isHomogeneous := !t.IsStruct() || all(t.Fields(), func(field *ir.Type) bool { return field == t.Fields()[0] })
		if len(insert.Indices()) == 1 && isHomogeneous {
			return insert.Indices()[0]
		}
	case t.IsFixedVector() && cost.LaneOf(insert.Operand(2)) < int(t.Len()):
		return cost.LaneOf(insert.Operand(2))
	}
	return -1
}

// tryBuilt starts from a vector or an aggregate that a chain of inserts builds.
func (v *vectorizer) tryBuilt(last *ir.Instr, onlyFull bool) {
	var chain []*ir.Instr
	for in := last; in != nil && isLive(in) && (in == last || in.HasOneUse()); in = ir.AsOp(in.Operand(0), last.Op()) {
		v.effort -= len(chain)
		isOverwritten := slices.ContainsFunc(chain, func(later *ir.Instr) bool { return positionOf(later) == positionOf(in) })
		if positionOf(in) < 0 || isOverwritten || in.Block() != last.Block() || v.effort <= 0 {
			break
		}
		chain = append(chain, in)
	}
	slices.Reverse(chain)
	inserted := func(insert *ir.Instr) ir.Value { return insert.Operand(1) }
	if len(chain) < 2 || (onlyFull && len(chain) == 2) || all(mapped(chain, inserted), isLane) {
		return
	}
	if last.Op() == ir.InsertValue {
		slices.SortFunc(chain, func(a, b *ir.Instr) int { return positionOf(a) - positionOf(b) })
		if members := mapped(chain, inserted); all(members, isInstr) {
			v.tryList(mapped(members, ir.AsInstr), "members of an aggregate", onlyFull)
		}
		return
	}
	v.windows(len(chain), int(last.Type().Elem().SizeInBits()), onlyFull, func(start, end int) bool {
		return v.tryInserts(chain[start:end])
	})
}

// tryInserts replaces a chain of insertelements by one vector, shuffled into the one that they start from.
func (v *vectorizer) tryInserts(chain []*ir.Instr) bool {
	first, last := chain[0], chain[len(chain)-1]
	length := int(last.Type().Len())
	inOrder := slices.SortedFunc(slices.Values(chain), func(a, b *ir.Instr) int { return positionOf(a) - positionOf(b) })
	spread := slices.Repeat([]int{-1}, length)
	for i, insert := range inOrder {
		spread[positionOf(insert)] = i
	}
	isSet := mapped(spread, func(lane int) bool { return lane >= 0 })
	blend := blendOf(isSet)
	keepsBase := len(chain) < length && !ir.IsPoison(first.Operand(0))
	extra := -v.prices.InsertSome(last.Type(), isSet)
	extra += v.prices.ShuffleBy(spread, last.Type())
	if keepsBase {
		extra += v.prices.ShuffleBy(blend, last.Type())
	}
	uses := mapped(inOrder, func(insert *ir.Instr) *ir.Use { return insert.OperandUse(1) })
	t := v.newTree(builtVector).growFrom(mapped(uses, (*ir.Use).Value), last, uses)
	if !t.pays(last, "elements that are inserted one by one", extra) {
		return false
	}
	t.vectorize(func(vector ir.Value) {
		b := edit.Before(last)
		vector = t.shuffle(b, vector, nil, spread)
		if keepsBase {
			vector = t.shuffle(b, first.Operand(0), vector, blend)
		}
		ir.ReplaceAllUses(last, vector)
		for _, insert := range slices.Backward(chain) {
			insert.Erase()
		}
	})
	return true
}

func (v *vectorizer) startFromCompares(compares []*ir.Instr, b *ir.Block) {
	slices.Reverse(compares)
	for _, compare := range compares {
		for i := 0; i < 2 && isLive(compare); i++ {
			v.searchBelow(compare.Operand(i), b)
		}
	}
	for _, compare := range compares {
		v.tryOperands(compare)
	}
	if len(compares) < 2 {
		return
	}
	// One that steers a select elsewhere may be part of a reduction there.
	compares = slices.DeleteFunc(live(compares), func(compare *ir.Instr) bool {
		steersElsewhere := func(user *ir.Instr) bool { return user.Op() == ir.Select && user.Block() != b }
		return compare.Type().IsVector() || slices.ContainsFunc(slices.Collect(compare.Users()), steersElsewhere)
	})
	question := func(compare *ir.Instr) ir.Predicate { return min(compare.Predicate(), compare.Predicate().Swapped()) }
	operands := func(compare *ir.Instr) []ir.Value {
		if compare.Predicate() != question(compare) {
			return []ir.Value{compare.Operand(1), compare.Operand(0)}
		}
		return compare.OperandValues()
	}
	for _, ofOneType := range groupBy(compares, func(compare *ir.Instr) *ir.Type { return compare.Operand(0).Type() }) {
		var groups [][]*ir.Instr
		for _, alike := range groupBy(live(ofOneType), question) {
			groups = append(groups, v.sortIntoGroups(alike, operands)...)
		}
		v.tryGroups(groups, "comparisons")
	}
}

// startFromIndices tries the indices of lookups in one table.
func (v *vectorizer) startFromIndices(b *ir.Block) {
	geps := instrsWhere(b, func(in *ir.Instr) bool {
		return in.Op() == ir.GetElementPtr && in.NumOperands() == 2 && !in.Type().IsVector() && isInstr(in.Operand(1))
	})
	for _, lookups := range groupBy(geps, func(gep *ir.Instr) ir.Value { return gep.Operand(0) }) {
		size := max(1, v.prices.VectorBits/int(lookups[0].Operand(1).Type().SizeInBits()))
		for part := range slices.Chunk(lookups, size) {
			if !haveLikeIndices(part) {
				continue
			}
			var indices []*ir.Instr
			for _, gep := range part {
				// An address at a fixed distance from another is cheaper to compute from that.
				isNear := func(other *ir.Instr) bool { return other != gep && isLive(other) && v.gapBetween(gep, other).isKnown }
				if isLive(gep) && isInstr(gep.Operand(1)) && !slices.ContainsFunc(part, isNear) {
					indices = append(indices, ir.AsInstr(gep.Operand(1)))
				}
			}
			v.tryList(indices, "indices", false)
		}
	}
}

// haveLikeIndices reports whether any two of some lookups have indices that could be lanes of one vector.
func haveLikeIndices(geps []*ir.Instr) bool {
	for i, gep := range geps {
		isLike := func(other *ir.Instr) bool {
			return isLive(other) && operationOf(gep.Operand(1), other.Operand(1)).main != nil
		}
		if isLive(gep) && slices.ContainsFunc(geps[i+1:], isLike) {
			return true
		}
	}
	return false
}
