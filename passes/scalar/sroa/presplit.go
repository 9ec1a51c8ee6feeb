package sroa

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// A front end often copies a small struct by loading and storing one wide integer. Cutting such a
// pair where the partitions meet lets each field keep its type, with no shifts and masks.

// presplitter holds, for each load and store to cut, the offsets at which its pieces begin, and its size.
type presplitter struct {
	*splitter
	alloca *ir.Instr
	cuts   map[*ir.Instr][]uint64
	pieces map[*ir.Instr][]*ir.Instr // of each load
	whole  ir.InstrSet
}

// presplit returns the alloca's slices as they are after the cuts.
func (s *splitter) presplit(found *sliced) *sliced {
	p := presplitter{splitter: s, alloca: found.alloca, cuts: map[*ir.Instr][]uint64{}, pieces: map[*ir.Instr][]*ir.Instr{}}
	accesses := p.findCopies(found)
	if len(accesses) == 0 {
		return found
	}
	for _, in := range accesses {
		if in.Op() == ir.Load {
			p.cutLoad(in, p.cuts[in])
			for _, store := range slices.Collect(in.Users()) {
				p.cutStore(store, p.cuts[in])
			}
		}
	}
	for _, in := range accesses {
		if in.Op() == ir.Store && !in.IsErased() {
			p.cutStore(in, p.cuts[in])
		}
	}
	s.eraseDead()
	found = findSlices(found.alloca, &p.whole)
	s.dropDeadUses(found)
	return found
}

// findCopies lists the loads that span partitions and are only stored, and the stores of loaded
// values that do, where both ends agree on the cuts.
func (p *presplitter) findCopies(found *sliced) []*ir.Instr {
	var accesses []*ir.Instr
	refused := map[*ir.Instr]bool{}
	for _, part := range found.partitions() {
		for _, s := range part.all() {
			switch user := s.user(); {
			case !s.isAccess():
			case s.begin < part.begin:
				p.cuts[user] = append(p.cuts[user], part.begin-s.begin)
			case s.end > part.end && s.size() == user.AccessType().StoreSize() && isCopy(user):
				accesses, p.cuts[user] = append(accesses, user), []uint64{0}
			default:
				refused[loadOf(user)] = true
			}
		}
	}
	for _, in := range accesses {
		if theirs := p.cuts[loadOf(in)]; theirs != nil && !slices.Equal(theirs, p.cuts[in]) {
			refused[loadOf(in)] = true
		}
	}
	return slices.DeleteFunc(accesses, func(in *ir.Instr) bool { return refused[loadOf(in)] })
}

// loadOf is a load itself, or the load whose value a store stores, or nil.
func loadOf(access *ir.Instr) *ir.Instr {
	if access.Op() == ir.Load {
		return access
	}
	return ir.AsOp(access.Operand(0), ir.Load)
}

func isCopy(access *ir.Instr) bool {
	if access.Op() == ir.Store {
		return access.IsSimple() && loadOf(access) != nil && loadOf(access).IsSimple()
	}
	for user := range access.Users() {
		if user.Op() != ir.Store || !user.IsSimple() {
			return false
		}
	}
	return access.IsSimple()
}

func (p *presplitter) cutLoad(load *ir.Instr, cuts []uint64) []*ir.Instr {
	e := emitter{Builder: edit.Before(load)}
	var pieces []*ir.Instr
	for i, begin := range cuts {
		end := load.Type().StoreSize()
		if i+1 < len(cuts) {
			end = cuts[i+1]
		}
		t := load.Type().Context().Int(int(8 * (end - begin)))
		address := e.offsetBy(load.Address(), begin, load.Address().Name()+".")
		pieces = append(pieces, p.adopt(e.Add(ir.NewLoad(t, address, ir.AlignAt(load.Align(), begin)), load.Name()), load))
	}
	if p.cuts[load] != nil {
		p.pieces[load] = pieces
	}
	p.eraseIfUnused(load)
	return pieces
}

func (p *presplitter) cutStore(store *ir.Instr, cuts []uint64) {
	load, address := loadOf(store), store.Address()
	pieces := p.pieces[load]
	if pieces == nil {
		pieces = p.cutLoad(load, cuts)
	}
	e := emitter{Builder: edit.Before(store)}
	for i, begin := range cuts {
		p.adopt(e.Add(ir.NewStore(pieces[i], e.offsetBy(address, begin, address.Name()+"."), ir.AlignAt(store.Align(), begin)), ""), store)
	}
	store.Erase()
	p.eraseIfUnused(load)
}

// adopt records a new piece of an access. If that is to another alloca, that one has new slices.
func (p *presplitter) adopt(piece, whole *ir.Instr) *ir.Instr {
	piece.CopyMetadata(whole, ir.MDAccessGroup, ir.MDParallelLoopAccess)
	p.whole.Add(piece)
	if allocaBehind(whole.Address()) != p.alloca {
		p.revisit(whole.Address())
	}
	return piece
}
