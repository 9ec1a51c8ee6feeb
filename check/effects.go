package check

// What a call promises of its accesses: memory(...), readonly and its kind, noalias, captures and initializes; and of
// its course: willreturn, nofree and norecurse. The interpreter holds no program to these, and passes rely on them.
//
// The promises of a parameter bind the pointers that are based on it. That is read off the IR where the address can
// be traced. Where it cannot, an access counts as going through any parameter that points into its object.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// effects is an [interp.Observer].
type effects struct {
	mayBreak bool
	breach   string // a promise that was broken for certain, in words

	calls   []openCall
	objects map[ir.Value][]ir.Value // a cache of facts.UnderlyingObjects
}

type openCall struct {
	site     *ir.Instr // nil unless an instruction calls the function by name
	function *ir.Function
	args     []interp.Pointer
	began    uint64
	memory   ir.MemoryEffects

	restricts bool                                // it promises something of its accesses or its pointers
	chunks    map[paramChunk]*[chunkBytes]byteUse // for noalias and initializes
}

// paramChunk is a stretch of the object that a parameter points into.
type paramChunk struct {
	param int
	index uint64
}

const chunkBytes = 32

// byteUse says how a byte has been accessed: surely through a parameter, surely not, or in a way that is not known.
type byteUse struct{ through, otherwise, either ir.ModRef }

// route is the ways by which an access may have come to its object, as one call sees it.
type route struct {
	params []int
	other  bool // by no parameter
}

// Work on each access is bounded: calls further out are not looked at, and a longer access is judged as a whole.
const (
	mostOpenCalls    = 64
	mostTrackedBytes = 1 << 12
)

func (e *effects) begin() { e.mayBreak, e.breach, e.calls = false, "", e.calls[:0] }

// end is told how the run ended.
func (e *effects) end(r *interp.Result) {
	if r.Exited || r.Stop != nil {
		e.doubtIfAny(func(c *openCall) bool { return c.has(ir.AttrWillReturn) })
	}
}

func (e *effects) doubtIfAny(promises func(*openCall) bool) {
	for i := len(e.calls) - 1; i >= max(len(e.calls)-mostOpenCalls, 0) && !e.mayBreak; i-- {
		e.mayBreak = promises(&e.calls[i])
	}
}

func (e *effects) Enter(site *ir.Instr, f *ir.Function, args []interp.Pointer, now uint64) {
	call := openCall{function: f, args: args, began: now, memory: f.Attrs().Fn.Memory()}
	if site != nil && site.IsCall() && (site.CalledFunction() == f || site.CalledFunction() == nil) && site.NumArgs() >= len(args) {
		call.site, call.memory = site, call.memory&site.Attrs().Fn.Memory()
	}
	if f.HasAttr(ir.AttrNoRecurse) {
		e.doubtIfAny(func(c *openCall) bool { return c.function == f })
	}
	call.restricts = call.memory != ir.AnyMemory
	for i := 0; i < len(args) && !call.restricts; i++ {
		if f.Args()[i].Type().IsPointer() {
			call.restricts = slices.ContainsFunc(restrictions, func(kind ir.AttrKind) bool { return call.paramHas(i, kind) })
		}
	}
	e.calls = append(e.calls, call)
}

var restrictions = []ir.AttrKind{ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly, ir.AttrNoAlias, ir.AttrInitializes, ir.AttrCaptures}

// concerned lists the open calls that are younger than an object, from the outermost one that promises anything.
func (e *effects) concerned(at interp.Pointer) []openCall {
	first := len(e.calls)
	for i := len(e.calls) - 1; i >= max(len(e.calls)-mostOpenCalls, 0) && e.calls[i].began >= at.Birth; i-- {
		if e.calls[i].restricts {
			first = i
		}
	}
	return e.calls[first:]
}

func (e *effects) Leave() { e.calls = e.calls[:len(e.calls)-1] }

func (c *openCall) has(kind ir.AttrKind) bool {
	return c.function.HasAttr(kind) || (c.site != nil && c.site.HasFnAttr(kind))
}

// paramAttrs are those of the function, and those of the call.
func (c *openCall) paramAttrs(i int) [2]*ir.AttrSet {
	sets := [2]*ir.AttrSet{c.function.Attrs().Param(i)}
	if c.site != nil {
		sets[1] = c.site.Attrs().Param(i)
	}
	return sets
}

func (c *openCall) paramHas(i int, kind ir.AttrKind) bool {
	sets := c.paramAttrs(i)
	return sets[0].Has(kind) || sets[1].Has(kind)
}

func (c *openCall) paramAllows(i int, mode ir.ModRef) bool {
	opposite := ir.AttrWriteOnly
	if mode == ir.Mod {
		opposite = ir.AttrReadOnly
	}
	return c.memory.On(ir.ArgMemory)&mode != 0 && !c.paramHas(i, opposite) && !c.paramHas(i, ir.AttrReadNone)
}

func (e *effects) Access(site *ir.Instr, at interp.Pointer, size uint64, writes bool) {
	if site == nil || len(e.concerned(at)) == 0 {
		return
	}
	mode := ir.Ref
	if writes {
		mode = ir.Mod
	}
	e.trace(addressesOf(site, mode), at, func(c *openCall, r route) {
		e.checkAllowed(c, r, mode)
		for i, arg := range c.args {
			if arg.Allocation != at.Allocation || e.mayBreak {
				continue
			}
			if c.paramHas(i, ir.AttrNoAlias) || c.paramHas(i, ir.AttrInitializes) {
				e.mayBreak = !c.track(i, r, at.Offset, size, mode)
			}
		}
	})
}

// addressesOf lists the operands through which an instruction may make an access. It is nil if they are not known.
func addressesOf(in *ir.Instr, mode ir.ModRef) (addresses []ir.Value) {
	if in.Address() != nil && in.Op() != ir.VAArg {
		return []ir.Value{in.Address()}
	}
	if !in.IsCall() || !in.Memory().OnlyTouches(ir.ArgMemory) {
		return nil
	}
	for i, arg := range in.Args() {
		if arg.Type().IsPointer() && in.ArgModRef(i)&mode != 0 {
			addresses = append(addresses, arg)
		}
	}
	return addresses
}

// trace follows pointers out through the open calls that are younger than their object.
func (e *effects) trace(pointers []ir.Value, at interp.Pointer, visit func(*openCall, route)) {
	isKnown, other := pointers != nil, false
	calls := e.concerned(at)
	for i := len(calls) - 1; i >= 0; i-- {
		c := &calls[i]
		r, isTraced := e.routeIn(c, pointers, at)
		if r.other = r.other || other; !isKnown || !isTraced || (r.params == nil && !r.other) {
			isKnown, r = false, route{params: c.paramsInto(at), other: true}
		}
		visit(c, r)

		isKnown, other, pointers = isKnown && c.site != nil && i > 0, r.other, nil
		if isKnown {
			for _, param := range r.params {
				pointers = append(pointers, c.site.Operand(param))
			}
		}
	}
}

func (c *openCall) paramsInto(at interp.Pointer) (params []int) {
	for i, arg := range c.args {
		if arg.Allocation == at.Allocation {
			params = append(params, i)
		}
	}
	return params
}

func (e *effects) routeIn(c *openCall, pointers []ir.Value, at interp.Pointer) (r route, isTraced bool) {
	for _, pointer := range pointers {
		for _, object := range e.underlying(pointer) {
			switch object := object.(type) {
			case *ir.Arg:
				if object.Function() != c.function {
					return r, false
				}
				if c.args[object.Index()].Allocation == at.Allocation {
					r.params = append(r.params, object.Index())
				}
			case *ir.Instr:
				if object.Op() != ir.Alloca { // which is younger than the call
					return r, false
				}
			default:
				r.other = true
			}
		}
	}
	return r, true
}

func (e *effects) underlying(pointer ir.Value) []ir.Value {
	if e.objects[pointer] == nil {
		if e.objects == nil {
			e.objects = map[ir.Value][]ir.Value{}
		}
		e.objects[pointer] = facts.UnderlyingObjects(pointer)
	}
	return e.objects[pointer]
}

func (e *effects) checkAllowed(c *openCall, r route, mode ir.ModRef) {
	allowed, forbidden := false, false
	for _, param := range r.params {
		allowed, forbidden = allowed || c.paramAllows(param, mode), forbidden || !c.paramAllows(param, mode)
	}
	if r.other {
		allowsOther := c.memory.On(ir.OtherMemory)&mode != 0
		allowed, forbidden = allowed || allowsOther, forbidden || !allowsOther
	}
	e.mayBreak = e.mayBreak || forbidden
	if !allowed && mode == ir.Mod && e.breach == "" { // a read may be one that nothing observes
		e.breach = "@" + c.function.Name() + " writes to memory that its attributes say it does not write to"
	}
}

// track notes an access to the object of a parameter, and reports whether it surely keeps to noalias and initializes.
func (c *openCall) track(param int, r route, offset, size uint64, mode ir.ModRef) bool {
	if size > mostTrackedBytes {
		return !r.other && len(r.params) == 1 && !c.paramHas(param, ir.AttrInitializes) && len(c.chunks) == 0
	}
	isExclusive, isInitialized := c.paramHas(param, ir.AttrNoAlias), c.paramHas(param, ir.AttrInitializes)
	var chunk *[chunkBytes]byteUse
	for at := offset; at < offset+size; at++ {
		if chunk == nil || at%chunkBytes == 0 {
			chunk = c.chunk(paramChunk{param, at / chunkBytes})
		}
		use := &chunk[at%chunkBytes]
		isFirstRead := mode == ir.Ref && !(use.through | use.either | use.otherwise).MayWrite()
		switch {
		case !slices.Contains(r.params, param):
			use.otherwise |= mode
		case r.other || len(r.params) > 1:
			use.either |= mode
		default:
			use.through |= mode
		}
		conflicts := clash(use.through, use.otherwise|use.either) || clash(use.either, use.otherwise)
		if conflicts && isExclusive {
			return false
		}
		if isFirstRead && isInitialized && c.initializes(param, int64(at-c.args[param].Offset)) {
			return false
		}
	}
	return true
}

func (c *openCall) chunk(key paramChunk) *[chunkBytes]byteUse {
	chunk := c.chunks[key]
	if chunk == nil {
		if c.chunks == nil {
			c.chunks = map[paramChunk]*[chunkBytes]byteUse{}
		}
		chunk = new([chunkBytes]byteUse)
		c.chunks[key] = chunk
	}
	return chunk
}

func clash(x, y ir.ModRef) bool { return x != ir.NoModRef && y != ir.NoModRef && (x | y).MayWrite() }

func (c *openCall) initializes(param int, offset int64) bool {
	for _, set := range c.paramAttrs(param) {
		attr, _ := set.Get(ir.AttrInitializes)
		for bounds := range slices.Chunk(attr.Bounds, 2) {
			if bounds[0].Int64() <= offset && offset < bounds[1].Int64() {
				return true
			}
		}
	}
	return false
}

// watch sees to the instructions that matter for more than their accesses.
func (e *effects) watch(in *ir.Instr) func([]interp.Pointer) {
	switch {
	case in.Op() == ir.Store && in.Operand(0).Type().IsPointer():
		return func(operands []interp.Pointer) { e.stored(in.Operand(0), operands[0], operands[1]) }
	case in.Op() == ir.Ret && in.NumOperands() == 1 && in.Operand(0).Type().IsPointer():
		return func(operands []interp.Pointer) { e.returned(in.Operand(0), operands[0]) }
	case in.IsCall() && in.Intrinsic() == intrinsic.None && in.CalledFunction() != nil && in.CalledFunction().IsDeclaration():
		return e.watchLibrary(in)
	}
	return nil
}

func (e *effects) stored(pointer ir.Value, value, place interp.Pointer) {
	if value.Allocation == 0 {
		return
	}
	e.trace([]ir.Value{pointer}, value, func(c *openCall, r route) {
		if place.Birth <= c.began {
			e.doubtCapture(c, r, func(info ir.CaptureInfo) ir.Capture { return info.Other })
		}
	})
}

func (e *effects) returned(pointer ir.Value, value interp.Pointer) {
	if value.Allocation == 0 {
		return
	}
	returning := &e.calls[len(e.calls)-1]
	isFresh := returning.function.Attrs().Ret.Has(ir.AttrNoAlias)
	e.mayBreak = e.mayBreak || (isFresh && returning.paramsInto(value) != nil)
	e.trace([]ir.Value{pointer}, value, func(c *openCall, r route) {
		if c == returning {
			e.doubtCapture(c, r, func(info ir.CaptureInfo) ir.Capture { return info.Result })
		}
	})
}

func (e *effects) doubtCapture(c *openCall, r route, allowed func(ir.CaptureInfo) ir.Capture) {
	for _, param := range r.params {
		for _, set := range c.paramAttrs(param) {
			e.mayBreak = e.mayBreak || allowed(set.Captures()) != ir.CapturesAll
		}
	}
}

// watchLibrary doubts a call of the C library that may print, allocate or free, within a function that says it does not.
func (e *effects) watchLibrary(call *ir.Instr) func([]interp.Pointer) {
	name := call.CalledFunction().Name()
	frees := name == "free" || name == "realloc" || strings.HasPrefix(name, "_Zd")
	hasState := call.Memory().On(ir.InaccessibleMemory).MayWrite()
	return func([]interp.Pointer) {
		e.doubtIfAny(func(c *openCall) bool {
			return (frees && c.has(ir.AttrNoFree)) || (hasState && !c.memory.On(ir.InaccessibleMemory).MayWrite())
		})
	}
}
