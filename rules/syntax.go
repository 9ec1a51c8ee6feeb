// The compiled form of a rewrite.

package rules

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// The limits on one rewrite, which let a match live on the stack.
const (
	maxNodes    = 28 // in the pattern, and again in the result
	maxTypes    = 12
	maxOperands = 3
)

// rewrite is one "pattern => result if guard", with every family expanded.
type rewrite struct {
	rule       *Rule
	start, end int    // of its text
	variant    string // the choices that its families made
	path       string // the same by number: see [variant]

	pattern []*node // in preorder, so the root is first and a name is bound before it repeats
	result  *node
	fresh   []*node // the result's nodes, operands first
	guard   *expr   // may be nil
	types   []typeVar
	derived []derivation
	byLane  bool // the pattern has a constant that may differ from lane to lane

	hasBitCast bool // in the pattern: the one operation that may be valid IR, and yet not of types that a rule can mean
}

type nodeKind uint8

const (
	anyValue  nodeKind = iota // %x or _
	repeated                  // a name that is already bound
	symbol                    // C, K, or a constant that the guard compares with an expression
	computed                  // a constant expression; in a pattern, one without variables
	poison                    // the constant
	undef                     // the constant
	operation                 // an instruction
)

// node is an operand or an operation, in a pattern or a result.
type node struct {
	// What the matcher reads comes first, so that it lies close together.
	kind        nodeKind
	once        bool
	ordered     bool
	byLane      bool         // a K constant, or an expression of one
	bindsType   bool         // the first node of its type in the pattern
	poisonLanes bool         // a constant that may have poison lanes
	reachesRoot bool         // if it is poison, so is the root
	reused      bool         // the result depends on it
	flags       ir.Flags     // required in a pattern, set in a result
	preds       predicateSet // what a comparison in a pattern may ask
	slot        int          // its place in pattern or in fresh
	typ         int          // index of its typeVar
	op          *operator
	operands    []*node
	same        *node // what a repeated name stands for
	value       *expr // of a computed node, or what a nameless symbol must equal

	pred     *expr // what a comparison in a result asks
	flagsIf  []conditionalFlags
	settling *node // the operand that is the false of a land, or the true of a lor
	name     string
	predName string
	inResult bool
	whole    bool     // its C constants have no poison lanes
	asked    ir.Flags // flags that an expression looks at
}

// isExposed reports whether poison that the pattern would have hidden can show in the result.
func (n *node) isExposed() bool { return n.reused && !n.reachesRoot }

type predicateSet uint32

func (s predicateSet) has(p ir.Predicate) bool { return s>>p&1 != 0 }

// conditionalFlags sets those of some flags that all the sources have, if all the conditions hold.
type conditionalFlags struct {
	flags      ir.Flags
	sources    []*node
	conditions []*expr
}

// sort says what an expression gives.
type sort uint8

const (
	number sort = iota // a signed 64-bit integer that must not overflow
	constant
	condition
	predicate
	value // a value of the pattern, which only functions take
)

var sortNames = [...]string{"a number", "a constant", "a condition", "a predicate", "a value"}

type exprKind uint8

const (
	literal      exprKind = iota
	floatLiteral          // in real
	variable              // a node of the pattern, or its predicate
	hasFlag
	call
	conjunction
	disjunction
	negation
	choice
)

// expr is a constant expression or a guard. Operators are calls of functions.
type expr struct {
	kind       exprKind
	sort       sort
	typ        int // of a constant or a value
	start, end int

	bits apint.Int
	real float64
	node *node
	flag ir.Flags
	fn   *function
	args []*expr
}

// has reports whether the expression or any part of it passes a test.
func (e *expr) has(test func(*expr) bool) bool {
	for _, arg := range e.args {
		if arg.has(test) {
			return true
		}
	}
	return test(e)
}

// isUncertain reports whether the expression is a call whose answer depends on more than numbers.
func (e *expr) isUncertain() bool {
	if e.kind != call || e.fn.prove == nil {
		return false
	}
	for _, arg := range e.args {
		if arg.sort == value {
			return true
		}
	}
	return e.fn.holds == nil
}
