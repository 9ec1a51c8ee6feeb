package analysis

// Which loop holds which is asked of every operand, so it must not cost a walk up a deep nest. A nest
// is numbered depth first when that is first needed: a loop's span holds the spans of those inside it.

// ContainsLoop reports whether another loop, which may be nil, is this one or inside it.
func (l *Loop) ContainsLoop(inner *Loop) bool {
	const shortWalk = 4
	for steps := 0; inner != nil && inner != l; steps++ {
		if steps == shortWalk && l.isNumbered() && inner.isNumbered() {
			return l.enter <= inner.enter && inner.leave <= l.leave && l.info == inner.info
		}
		inner = inner.parent
	}
	return inner != nil
}

// Depth is 1 for an outermost loop, and 0 for nil.
func (l *Loop) Depth() int {
	depth := 0
	for ; l != nil; l, depth = l.parent, depth+1 {
		if l.parent != nil && l.isNumbered() {
			return depth + l.depth
		}
	}
	return depth
}

// reshaped drops all numbers, after a loop has come, gone or moved.
func (info *LoopInfo) reshaped() {
	info.validFrom = info.clock + 1
	info.edits++
}

// isNumbered numbers the loop's nest if need be. It is false for a loop that is erased.
func (l *Loop) isNumbered() bool {
	if l.erased {
		return false
	}
	if l.enter < l.info.validFrom {
		loops := l.Outermost().PreOrder()
		for _, each := range loops {
			l.info.clock++
			if each.enter, each.leave, each.depth = l.info.clock, l.info.clock, 1; each.parent != nil {
				each.depth += each.parent.depth
			}
		}
		for i := len(loops) - 1; i > 0; i-- {
			loops[i].parent.leave = max(loops[i].parent.leave, loops[i].leave)
		}
	}
	return true
}
