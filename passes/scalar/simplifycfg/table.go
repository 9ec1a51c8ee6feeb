package simplifycfg

// A switch that chooses among many constants becomes a range check and a lookup: in a formula, in the
// bits of one number, or in an array.

import (
	"math/bits"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit"
)

// A lookup is the plan for a switch's tables, one for each phi. Entry 0 is for the value base.
type lookup struct {
	choice
	base         apint.Int
	size         uint64
	checksRange  bool // values outside the tables can occur, and go to the default
	checksHoles  bool // so do those inside that have no case
	defaultLives bool
}

func (s *simplifier) switchToLookup(sw *ir.Instr) bool {
	if sw.NumCases() < 3 {
		return false
	}
	plan, ok := s.planLookup(sw)
	if !ok {
		return false
	}
	var tables []table
	for i := range plan.results[0] {
		t := s.newTable(plan.entries(i))
		noJumpTables, _ := s.f.Attrs().Fn.Lookup("no-jump-tables")
		if !s.SwitchToTable && (t.form >= inBits || plan.checksHoles) || t.form == inArray && noJumpTables == "true" {
			return false
		}
		tables = append(tables, t)
	}
	s.cx.Did(sw, "replaced the switch on %v with a lookup: it only chooses constants for the phis of %v", sw.Operand(0), plan.join)
	s.emitLookup(sw, &plan, tables)
	return true
}

func (s *simplifier) planLookup(sw *ir.Instr) (p lookup, ok bool) {
	if p.choice, ok = choiceOf(sw); !ok {
		return p, false
	}
	allFit := func(size uint64) bool {
		return !slices.ContainsFunc(p.results[0], func(c ir.Constant) bool { return !s.fitsInBits(c.Type(), size) })
	}
	const tooMany = 1 << 30
	low, high := p.bounds()
	if p.base = low; !low.IsNegative() && p.defaults != nil && allFit(uint64(high.Limit(tooMany))+1) {
		p.base = apint.Zero(low.Width()) // a few more entries save a subtraction
	}
	p.size, p.defaultLives = uint64(high.Sub(p.base).Limit(tooMany))+1, !isDeadEnd(sw.Succ(0))
	p.checksHoles = uint64(len(p.arms)) < p.size && p.defaults == nil && p.defaultLives
	if p.checksHoles && (len(p.arms) < minTableCases || !s.fitsRegister(p.size)) {
		return p, false
	}
	isOdd := func(c ir.Constant) bool { return !s.isLoadable(c.Type()) }
	if !allFit(p.size) && (slices.ContainsFunc(p.results[0], isOdd) || !isDense(len(p.arms), p.size)) {
		return p, false
	}
	if r := (facts.Query{}).Range(sw.Operand(0), false); p.base.IsZero() && p.defaults != nil && r.Lower().ULT(r.Upper()) {
		if all := uint64(r.Upper().Limit(tooMany)); allFit(all) {
			p.size, p.defaultLives = max(p.size, all), false // a few more entries save the range check
		}
	}
	p.checksRange = p.defaultLives && (low.Width() > 30 || p.size < 1<<low.Width())
	return p, true
}

func (s *simplifier) fitsInBits(t *ir.Type, entries uint64) bool {
	return t.IsInt() && s.fitsRegister(entries*uint64(t.Bits()))
}

func (s *simplifier) isLoadable(t *ir.Type) bool {
	return s.costs.HoldsInRegister(t) || t.IsInt() && t.Bits() >= 8 && bits.OnesCount(uint(t.Bits())) == 1 && s.fitsRegister(uint64(t.Bits()))
}

func (p *lookup) position(a arm) int { return int(a.value.Int().Sub(p.base).Uint64()) }

// entries lists what one phi gets for each index. Those that are never read are poison.
func (p *lookup) entries(phi int) []ir.Constant {
	var filler ir.Constant = ir.Poison(p.results[0][phi].Type())
	if p.defaults != nil {
		filler = p.defaults[phi]
	}
	entries := slices.Repeat([]ir.Constant{filler}, int(p.size))
	for i, a := range p.arms {
		entries[p.position(a)] = p.results[i][phi]
	}
	return entries
}

func (s *simplifier) emitLookup(sw *ir.Instr, p *lookup, tables []table) {
	at, index, otherwise := edit.Before(sw), sw.Operand(0), sw.Succ(0)
	if !p.base.IsZero() {
		var flags ir.Flags
		_, high := p.bounds()
		if _, wraps := high.SSubOverflow(p.base); !wraps && !p.defaultLives {
			flags = ir.NSW
		}
		index = at.Binary(ir.Sub, flags, index, ir.ConstAP(index.Type(), p.base), "switch.tableidx")
	}
	body := s.f.NewBlock("switch.lookup", p.join)
	fresh := ir.NewBr(body)
	if p.checksRange {
		fresh.Erase()
		inside := arm{target: body}
		for _, a := range p.arms {
			inside.weight += a.weight
		}
		fresh = p.branchBetween(at.Compare(ir.ULT, index, ir.ConstInt(index.Type(), int64(p.size)), ""), inside, p.fallback)
		edit.CopyPhiEntries(otherwise, sw.Block(), sw.Block())
	}
	if p.checksHoles {
		check := body
		check.SetName("switch.hole_check")
		body = s.f.NewBlock("switch.lookup", p.join)
		at := builderAt(check, sw)
		at.Add(ir.NewCondBr(p.hasCase(at, index), body, otherwise), "")
		edit.CopyPhiEntries(otherwise, check, sw.Block())
	}
	at = builderAt(body, sw)
	for i, phi := range slices.Collect(p.join.Phis()) {
		phi.AddIncoming(tables[i].read(at, index, s.f), body)
	}
	at.Add(ir.NewBr(p.join), "")
	dropEdgesOf(sw, fresh)
}

func builderAt(b *ir.Block, locatedAs *ir.Instr) edit.Builder {
	at := edit.AtEnd(b)
	at.Loc = locatedAs.Loc()
	return at
}

// hasCase tests an index against a mask of those that have a case.
func (p *lookup) hasCase(at edit.Builder, index ir.Value) ir.Value {
	cx := index.Type().Context()
	mask := apint.Zero(1 << bits.Len64(max(7, p.size-1)))
	for _, a := range p.arms {
		mask = mask.SetBit(p.position(a))
	}
	t := cx.Int(mask.Width())
	shifted := at.Binary(ir.LShr, 0, ir.ConstAP(t, mask), at.Resize(ir.ZExt, index, t, "switch.maskindex"), "switch.shifted")
	return at.Cast(ir.Trunc, shifted, cx.Int(1), "switch.lobit")
}

// A tableForm is how a table is kept, from the cheapest way up.
type tableForm int

const (
	asConstant tableForm = iota
	asLine               // start + index*step
	inBits
	inArray
)

type table struct {
	form        tableForm
	entries     []ir.Constant
	start, step apint.Int
	flags       ir.Flags // of the line's arithmetic
}

func (s *simplifier) newTable(entries []ir.Constant) table {
	t := table{entries: entries, form: inArray}
	read := slices.DeleteFunc(slices.Clone(entries), func(c ir.Constant) bool { return ir.IsPoison(c) })
	isAddress := func(c ir.Constant) bool { return caseConstant(c) == nil && !ir.IsUndefOrPoison(c) }
	switch read = slices.Compact(read); {
	case len(read) <= 1:
		t.form, t.entries = asConstant, append(read, entries[0])
	case !entries[0].Type().IsInt() || slices.ContainsFunc(read, isAddress):
	case t.fitLine():
		t.form = asLine
	case s.fitsInBits(entries[0].Type(), uint64(len(entries))):
		t.form = inBits
	}
	return t
}

// fitLine reports whether the entries are evenly spaced, and notes how.
func (t *table) fitLine() bool {
	var previous apint.Int
	wraps := false
	for i, c := range t.entries {
		n, ok := ir.AsInt(c)
		switch {
		case !ok, i > 1 && n.Sub(previous) != t.step:
			return false
		case i == 0:
			t.start = n
		default:
			t.step = n.Sub(previous)
			wraps = wraps || n.SGT(previous) != t.step.IsPositive()
		}
		previous = n
	}
	last := apint.New(t.step.Width(), uint64(len(t.entries)-1))
	if _, overflows := t.step.SMulOverflow(last); !wraps && !overflows && bits.Len(uint(len(t.entries)-1)) < t.step.Width() {
		t.flags = ir.NSW
	}
	return true
}

func (t *table) read(at edit.Builder, index ir.Value, f *ir.Function) ir.Value {
	elem := t.entries[0].Type()
	switch t.form {
	case asConstant:
		return t.entries[0]
	case asLine:
		v := at.Resize(ir.ZExt, index, elem, "switch.idx.cast")
		if !t.step.IsOne() {
			v = at.Binary(ir.Mul, t.flags, v, ir.ConstAP(elem, t.step), "switch.idx.mult")
		}
		if !t.start.IsZero() {
			v = at.Binary(ir.Add, t.flags, v, ir.ConstAP(elem, t.start), "switch.offset")
		}
		return v
	case inBits:
		packed := apint.Zero(len(t.entries) * elem.Bits())
		for i, c := range t.entries {
			if n, ok := ir.AsInt(c); ok {
				packed = packed.Insert(n, i*elem.Bits())
			}
		}
		wide := elem.Context().Int(packed.Width())
		shift := at.Binary(ir.Mul, ir.NUW|ir.NSW, at.Resize(ir.ZExt, index, wide, "switch.cast"), ir.ConstInt(wide, int64(elem.Bits())), "switch.shiftamt")
		return at.Cast(ir.Trunc, at.Binary(ir.LShr, 0, ir.ConstAP(wide, packed), shift, "switch.downshift"), elem, "switch.masked")
	}
	array := t.addArray(f)
	offset := at.Resize(ir.ZExt, index, array.Type().IndexType(), "")
	if zext := ir.AsOp(offset, ir.ZExt); zext != nil && offset != index && bits.Len(uint(len(t.entries)-1)) < index.Type().Bits() {
		zext.AddFlags(ir.NonNeg)
	}
	address := at.Add(ir.NewGEP(array.ValueType(), array, ir.Zero(offset.Type()), offset).AddFlags(ir.InBounds), "switch.gep")
	return at.Add(ir.NewLoad(elem, address, elem.Align()), "switch.load")
}

func (t *table) addArray(f *ir.Function) *ir.GlobalVar {
	array := edit.ConstantTable(f.Module(), "switch.table."+f.Name(), t.entries)
	props := array.Props()
	props.UnnamedAddr, props.Align = ir.GlobalUnnamedAddr, t.entries[0].Type().PreferredAlign()
	array.SetProps(props)
	return array
}
