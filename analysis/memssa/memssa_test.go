package memssa_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/parse"
)

// randomFunction has a random CFG, with no accesses yet, and three pointers that do not alias.
func randomFunction(t *testing.T, r *rand.Rand) *ir.Function {
	t.Helper()
	const blocks = 8
	text := "define void @f(i1 %c) {\nentry:\n %x = alloca i8\n %y = alloca i8\n %z = alloca i8\n br label %b0\n"
	for i := range blocks {
		text += fmt.Sprintf("b%d:\n br i1 %%c, label %%b%d, label %%b%d\n", i, min(i+1+r.IntN(2), blocks), r.IntN(blocks+1))
	}
	m, err := parse.Module("test", fmt.Sprintf("%sb%d:\n ret void\n}", text, blocks), parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m.Function("f")
}

// storesReaching finds by brute force the stores whose value a load may see.
func storesReaching(load *ir.Instr, tree *dom.Tree) (stores []*ir.Instr) {
	var seen ir.BlockSet
	var search func(b *ir.Block, last *ir.Instr)
	search = func(b *ir.Block, last *ir.Instr) {
		for in := last; in != nil; in = in.Prev() {
			if in.Op() == ir.Store && in.Address() == load.Address() {
				stores = append(stores, in)
				return
			}
		}
		for pred := range b.Preds() {
			if tree.Reachable(pred) && seen.Add(pred) {
				search(pred, pred.Last())
			}
		}
	}
	search(load.Block(), load)
	return stores
}

func checkClobber(t *testing.T, m *memssa.SSA, load *ir.Instr, tree *dom.Tree) {
	t.Helper()
	stores, clobber := storesReaching(load, tree), m.Clobber(m.Of(load))
	isRight := len(stores) > 0
	switch clobber.Kind() {
	case memssa.LiveOnEntry:
		isRight = len(stores) == 0
	case memssa.Def:
		isRight = isRight && !slices.ContainsFunc(stores, func(store *ir.Instr) bool { return store != clobber.Instr() })
	}
	if !isRight || !m.Dominates(clobber, m.Of(load)) {
		t.Fatalf("a load in %s has the wrong clobber:\n%s", load.Block().Name(), m.Text(true))
	}
}

func TestRandomUpdates(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		f := randomFunction(t, r)
		tree, i8 := dom.New(f), f.Module().Int(8)
		m := memssa.New(tree, alias.New(f, tree))
		var accesses []*ir.Instr
		for range 40 {
			places := slices.Collect(f.Instrs())[3:]
			place, pointer := places[r.IntN(len(places))], f.Local([]string{"x", "y", "z"}[r.IntN(3)])
			switch i := r.IntN(len(accesses) + 10); {
			case i >= len(accesses):
				var in *ir.Instr
				if i%2 == 0 {
					in = ir.NewLoad(i8, pointer, 1)
				} else {
					in = ir.NewStore(ir.Zero(i8), pointer, 1)
				}
				in.InsertBefore(place)
				m.Insert(in)
				accesses = append(accesses, in)
			case r.IntN(2) == 0:
				accesses[i].MoveBefore(place)
				m.Moved(accesses[i])
			default:
				m.Remove(accesses[i])
				accesses[i].Erase()
				accesses = slices.Delete(accesses, i, i+1)
			}
			for _, form := range []*memssa.SSA{m, memssa.New(tree, m.Alias())} {
				if err := form.Verify(); err != nil {
					t.Fatalf("seed %d: %v\n%s", seed, err, form.Text(false))
				}
				for _, in := range accesses {
					if in.Op() == ir.Load && tree.Reachable(in.Block()) {
						checkClobber(t, form, in, tree)
					}
				}
			}
		}
	}
}

func TestVerifyNoticesAnUnreportedStore(t *testing.T) {
	f := randomFunction(t, rand.New(rand.NewPCG(1, 0)))
	m := memssa.New(dom.New(f), alias.New(f, nil))
	ir.NewStore(ir.Zero(f.Module().Int(8)), f.Local("x"), 1).InsertBefore(f.Entry().Last())
	if m.Verify() == nil {
		t.Error("no error")
	}
}
