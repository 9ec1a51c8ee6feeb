package trace

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/optplay/optplay/ir/parse"
)

func TestOnlyWhatChangedIsStored(t *testing.T) {
	m, err := parse.Module("", `
define void @f(i8 %x) {
one:
  %dead = add i8 %x, 1
  br label %two
two:
  ret void
}
define void @g() { ret void }`, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r := NewRecorder(m)
	start := r.Trace.Now()
	m.Function("f").Entry().First().Erase()
	r.Record(nil)

	revisions := r.Trace.between(start, r.Trace.Now())
	if len(revisions) != 1 {
		t.Fatalf("got %d revisions, want only that of @f", len(revisions))
	}
	before, after := withoutSharedEnds(revisions[0].before, revisions[0].after)
	if len(before) != 1 || len(after) != 1 || after[0].text != "one:\n  br label %two\n" {
		t.Errorf("only the first block should be new: %+v", after)
	}
}

// Whatever is shuffled, added or dropped, the edits hold both listings in order.
func TestAlignAccountsForEverything(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() (listing, []identity) {
		var b block
		var ids []identity
		for _, n := range random.Perm(12)[:random.IntN(12)] {
			b.entries = append(b.entries, entry{identity: identity(n), content: random.Uint64N(2), kind: kind(n % 4)})
			ids = append(ids, identity(n))
		}
		return listing{&b}, ids
	}
	for range 2000 {
		before, wantOld := some()
		after, wantNew := some()
		var gotOld, gotNew []identity
		for _, e := range align(before, after) {
			if e.after != nil && e.fate != left {
				gotNew = append(gotNew, e.after.identity)
			}
			if e.before != nil && e.fate != moved {
				gotOld = append(gotOld, e.before.identity)
			}
		}
		if !slices.Equal(gotOld, wantOld) || !slices.Equal(gotNew, wantNew) {
			t.Fatalf("old: got %v, want %v; new: got %v, want %v", gotOld, wantOld, gotNew, wantNew)
		}
	}
}
