package main

// WebAssembly has no goto, and a goroutine must be able to resume after any call. So Go writes a function as
//
//	block $unwind
//	  loop $dispatch
//	    block $2  block $1  block $0
//	      local.get $pc  br_table $0 $0 $1 $2 ...
//	    end  (first piece)  end  (second piece)  end  (third piece)
//	  end
//	  unreachable
//	end
//	i32.const 1
//
// and every jump sets $pc and goes through the table. This file takes that apart; nesting.go puts it together again.

import "slices"

// pcLocal is the index of $pc.
const pcLocal = 0

// opJump stands for a jump until the pieces are nested. Its label is the index of a piece.
const opJump = 0xff

var getPC, setPC = with(opLocalGet, pcLocal), with(opLocalSet, pcLocal)

// piece is code that is entered only at its top. It ends in a jump, a return or a trap.
type piece struct {
	code      []instr
	isResumed bool // a call ends just before it
	succs     []int
	preds     []int
}

// unwindByReturning turns the "br_if $unwind" after each call into "if, i32.const 1, return, end". That is longer,
// but always the same bytes, where the depth of $unwind differs from call to call.
func (f *function) unwindByReturning() {
	n := len(f.code)
	if n < 5 || f.code[n-3].op != opEnd || f.code[n-2] != one {
		return
	}
	unwind := f.code[n-3].label
	out := make([]instr, 0, n+n/4)
	for _, in := range f.code[:n-3] {
		switch in {
		case instr{op: opBlock, label: unwind}:
		case instr{op: opBrIf, label: unwind}:
			then := f.newLabel()
			out = append(out, instr{op: opIf, label: then}, one, ret, instr{op: opEnd, label: then})
		default:
			out = append(out, in)
		}
	}
	f.code = append(out, f.code[n-1])
}

// cut gives the pieces of a function that has a table, and for each $pc the index of its piece.
func (f *function) cut() (pieces []piece, pieceAt []int) {
	table := slices.IndexFunc(f.code, func(in instr) bool { return in.op == opBrTable })
	index, dispatch := map[label]int{}, label(-1)
	for _, opener := range slices.Backward(f.code[:table]) {
		switch opener.op {
		case opBlock:
			index[opener.label] = len(index)
		case opLoop:
			dispatch = opener.label
		}
	}
	pieces = make([]piece, len(index))
	for _, target := range f.tables[0] {
		pieceAt = append(pieceAt, index[target])
	}

	at := 0
	for _, in := range f.code[table+2 : len(f.code)-1] {
		p := &pieces[at]
		next, endsPiece := index[in.label]
		switch n := len(p.code); {
		case in.op == opEnd && endsPiece:
			pieces[next].isResumed = n > 3 && slices.Equal(p.code[n-3:n-1], []instr{one, ret})
			p.jumpUnlessEnded(next)
			at = next
		case in.op == opBr && in.label == dispatch:
			if p.code[n-1] != setPC {
				panic("a jump does not set $pc")
			}
			target := pieceAt[min(p.code[n-2].number(), len(pieceAt)-1)]
			p.code = p.code[:n-2]
			p.jump(target)
		case in.label != dispatch && in.op != opNop:
			p.code = append(p.code, in)
		}
	}
	pieces = shareNilPanic(pieces)
	for from, p := range pieces {
		for _, to := range p.succs {
			pieces[to].preds = append(pieces[to].preds, from)
		}
	}
	return pieces, pieceAt
}

func (p *piece) jump(to int) {
	p.code, p.succs = append(p.code, instr{op: opJump, label: label(to)}), append(p.succs, to)
}

func (p *piece) jumpUnlessEnded(to int) {
	if n := len(p.code); n == 0 || !slices.Contains([]byte{opJump, opReturn, opUnreachable}, p.code[n-1].op) {
		p.jump(to)
	}
}

// arrange orders the pieces so that only the jump that closes a loop goes backwards. Go moves unlikely pieces to the
// end, and the test of a loop below its body. Otherwise its order stays.
func arrange(pieces []piece) (order []int) {
	type edge struct{ from, to int }
	closesLoop := map[edge]bool{}
	isOpen, isSeen := make([]bool, len(pieces)), make([]bool, len(pieces))
	var search func(int)
	search = func(from int) {
		isOpen[from], isSeen[from] = true, true
		for _, to := range pieces[from].succs {
			if isOpen[to] {
				closesLoop[edge{from, to}] = true
			} else if !isSeen[to] {
				search(to)
			}
		}
		isOpen[from] = false
	}
	isPlaced := make([]bool, len(pieces))
	var place func(int)
	place = func(to int) {
		isPlaced[to] = true
		for _, from := range pieces[to].preds {
			if !isPlaced[from] && !closesLoop[edge{from, to}] && to != 0 {
				place(from)
			}
		}
		order = append(order, to)
	}
	for i := range pieces {
		if !isSeen[i] {
			search(i)
		}
	}
	for i := range pieces {
		if !isPlaced[i] {
			place(i)
		}
	}
	return order
}

// shareNilPanic gives all of a function's tests for nil one call of the panic, in a new piece. Which test failed would
// show only as a line in a trace: the frame has one size throughout, and the runtime scans it as at its deferred calls,
// or not at all.
func shareNilPanic(pieces []piece) []piece {
	var call []instr
	for i := range pieces {
		p := &pieces[i]
		rest := p.code
		for p.code = make([]instr, 0, len(rest)); len(rest) > 0; rest = rest[1:] {
			p.code = append(p.code, rest[0])
			found := nilPanicAt(rest)
			if found != nil && (call == nil || found[calleeOfPanic] == call[calleeOfPanic]) {
				call, rest = found, rest[len(found):]
				p.jump(len(pieces))
			}
		}
	}
	if call == nil {
		return pieces
	}
	return append(pieces, piece{code: append(slices.Clone(call), instr{op: opUnreachable})})
}

const calleeOfPanic, lengthOfPanic = 9, 16

// nilPanicAt gives the body of an if that holds only a call which may unwind, but has no piece to resume in.
// The one other such call is that for more stack, which has the counter 0.
func nilPanicAt(code []instr) []instr {
	if code[0].op != opIf || len(code) < lengthOfPanic+2 || code[lengthOfPanic+1] != (instr{op: opEnd, label: code[0].label}) {
		return nil
	}
	body := code[1:][:lengthOfPanic]
	isCall := startsWith(body, pushesReturnAddress...) && endsWith(body[:lengthOfPanic-1], one, ret)
	if !isCall || body[len(pushesReturnAddress)].number()%(1<<pcBits) == 0 {
		return nil
	}
	return body
}
