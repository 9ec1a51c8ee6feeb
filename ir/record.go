package ir

import "slices"

// RecordKind says what a debug record tells the debugger.
type RecordKind uint8

// The kinds of debug record.
const (
	ValueRecord        RecordKind = iota // from here on the variable has this value
	DeclareRecord                        // the variable lives at this address
	AssignRecord                         // both, tied to a store by an assignment ID
	LabelRecord                          // a source label is here
	DeclareValueRecord                   // the variable has this value throughout
)

// String is the record's keyword, without its "#".
func (k RecordKind) String() string {
	return [...]string{"dbg_value", "dbg_declare", "dbg_assign", "dbg_label", "dbg_declare_value"}[k]
}

// RecordSpec is the content of a debug record.
type RecordSpec struct {
	Kind     RecordKind
	Values   []Value // one; none for !{}; any number in an argument list
	ArgList  bool    // the values are written !DIArgList(...)
	Variable *MDNode // or the label
	Expr     *MDNode
	Loc      *MDNode

	// Only an AssignRecord has these. Its Address is nil for !{}.
	AssignID    *MDNode
	Address     Value
	AddressExpr *MDNode
}

// DebugRecord ties a source variable to values, at the point just before an instruction. Its
// mentions are not uses, so it never changes what a pass does. A value that is erased turns into
// poison here.
type DebugRecord struct {
	spec  RecordSpec // without the values, which are in slots
	slots []Use      // the values, then the address
	next  *Instr
	block *Block // only while it waits at the end of a block that has no terminator
}

// New returns a record that is in no block yet.
func (s RecordSpec) New() *DebugRecord {
	r := new(DebugRecord)
	r.SetSpec(s)
	return r
}

// Spec returns a copy of the record's content.
func (r *DebugRecord) Spec() RecordSpec {
	s, n := r.spec, len(r.slots)-1
	s.Values, s.Address = valuesOf(r.slots[:n]), r.slots[n].val
	return s
}

// SetSpec replaces the record's content.
func (r *DebugRecord) SetSpec(s RecordSpec) {
	if s.Variable != nil {
		s.Variable.cx.Spend(recordBytes + operandBytes*int64(len(s.Values)+1) + metadataText(s.Expr) + metadataText(s.AddressExpr))
	}
	r.unlinkSlots()
	r.slots = make([]Use, len(s.Values)+1)
	for i := range r.slots {
		r.slots[i] = Use{user: r, weak: true}
		if i < len(s.Values) {
			r.slots[i].link(s.Values[i])
		} else {
			r.slots[i].link(s.Address)
		}
	}
	r.spec, r.spec.Values, r.spec.Address = s, nil, nil
	r.operandChanged(nil)
}

func (r *DebugRecord) unlinkSlots() {
	for i := range r.slots {
		r.slots[i].unlink()
	}
}

func (r *DebugRecord) operandChanged(_ Value) {
	if r.next != nil {
		r.next.touch()
	}
}

// Kind says what the record tells the debugger.
func (r *DebugRecord) Kind() RecordKind { return r.spec.Kind }

// Instr is the instruction that the record stands before, or nil.
func (r *DebugRecord) Instr() *Instr { return r.next }

// Replace makes the record mention one value in place of another.
func (r *DebugRecord) Replace(old, replacement Value) {
	for i := range r.slots {
		if r.slots[i].val == old {
			r.slots[i].Set(replacement)
		}
	}
}

// Erase deletes the record.
func (r *DebugRecord) Erase() {
	r.operandChanged(nil)
	r.unlinkSlots()
	isThis := func(each *DebugRecord) bool { return each == r }
	if r.next != nil {
		r.next.records = slices.DeleteFunc(slices.Clone(r.next.records), isThis)
	} else if r.block != nil {
		r.block.trailing = slices.DeleteFunc(r.block.trailing, isThis)
	}
	r.next, r.block = nil, nil
}

// Records are the debug records just before the instruction. A loop over them may erase them.
func (in *Instr) Records() []*DebugRecord { return in.records }

// AppendRecord puts a record just before the instruction, after those that are there.
func (in *Instr) AppendRecord(r *DebugRecord) {
	r.next, in.records = in, append(in.records, r)
	in.touch()
}

// PrependRecord puts a record before the instruction and before those that are there.
func (in *Instr) PrependRecord(r *DebugRecord) {
	in.adoptRecords(&[]*DebugRecord{r})
	in.touch()
}

// RecordsOf lists the debug records that mention a value, oldest first.
func RecordsOf(v Value) []*DebugRecord {
	var records []*DebugRecord
	for u := v.core().weak; u != nil; u = u.next {
		if r, ok := u.user.(*DebugRecord); ok && r.firstSlotOf(v) == u {
			records = append(records, r)
		}
	}
	slices.Reverse(records)
	return records
}

func (r *DebugRecord) firstSlotOf(v Value) *Use {
	return &r.slots[slices.IndexFunc(r.slots, func(u Use) bool { return u.val == v })]
}
