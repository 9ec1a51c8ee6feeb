// Calls, invokes and callbrs, and inline assembly.

package parse

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
	"github.com/optplay/optplay/ir/parse/internal/upgrade"
)

func (p *parser) call(op ir.Opcode, flags ir.Flags) *ir.Instr {
	spec := ir.CallSpec{Op: op, Conv: p.callConv()}
	spec.Attrs.Ret = p.valueAttrs(onResult)
	space := p.addrSpace(p.m.Layout().ProgramAddrSpace())
	start := p.tok.Start
	written := p.resultType()
	typeAt, calleeAt := p.since(start), p.here()

	// Inline assembly is made last, since it holds the function's type.
	var asm *ir.InlineAsm
	if p.isWord("asm") {
		asm = p.inlineAsm()
	} else {
		spec.Callee = p.value(p.m.Pointer(space))
	}
	args := p.arguments(&spec, flags.Has(ir.MustTail))
	spec.Type = p.callType(written, typeAt, args)
	if asm != nil {
		asm.FunctionType = spec.Type
		if fault := checkConstraints(asm.Constraints, spec.Type); fault != "" {
			p.fail(calleeAt, "the constraints of this inline assembly are wrong: %s", fault)
		}
		spec.Callee = ir.Asm(*asm)
	} else if _, isGlobal := spec.Callee.(ir.Global); isGlobal && upgrade.IsDebugIntrinsic(spec.Callee.Name()) {
		p.sawDebugIntrinsic = true
		p.refuseMixedDebugInfo(calleeAt)
	}

	own := p.functionAttrs(false)
	spec.Attrs.Fn, spec.Bundles, spec.Targets = own.set, p.bundles(), p.callTargets(op)
	in := spec.New()
	p.awaitGroups(in, own)
	return in
}

func (p *parser) argument(t *ir.Type) ir.Value {
	if t.Kind() == ir.MetadataType {
		return p.m.AsValue(p.localMetadata())
	}
	return p.value(t)
}

// arguments reads a call's arguments and their attributes into its spec.
func (p *parser) arguments(spec *ir.CallSpec, mustTail bool) []operand {
	args, values := p.body.operands[:0], p.body.values[:0]
	mustForward, forwards := mustTail && p.body.f.ValueType().IsVariadic(), false
	p.list('(', ')', func() {
		if forwards || p.tok.Kind == lex.Ellipsis && !mustForward {
			p.fail(p.here(), "'...' can only end the arguments of a musttail call in a variadic function")
		}
		if forwards = p.accept(lex.Ellipsis); forwards {
			return
		}
		if p.tok.Kind == lex.Local {
			p.refuseBareLocal()
		}
		t, at := p.typeAt()
		if t.Kind() == ir.LabelType {
			p.failUnfitType(t, at, "an argument")
		}
		if t.Kind() != ir.MetadataType {
			spec.Attrs.Params = withSet(spec.Attrs.Params, len(args), p.valueAttrs(onParameter))
		}
		v := p.argument(t)
		args, values = append(args, operand{v, p.since(at.start)}), append(values, v)
	})
	if mustForward && !forwards {
		p.fail(p.since(p.tok.PrevEnd-1), "a musttail call in a variadic function must end its arguments with '...'")
	}
	p.body.operands, p.body.values, spec.Args = args, values, values
	return args
}

// callType checks the arguments against a function type, or makes one from them and a result type.
func (p *parser) callType(written *ir.Type, at span, args []operand) *ir.Type {
	if written.Kind() != ir.FunctionType {
		p.checkResultType(written, at)
		params := make([]*ir.Type, len(args))
		for i, arg := range args {
			params[i] = arg.Type()
		}
		return ir.FunctionOf(written, params, false)
	}
	params := written.Params()
	if len(args) < len(params) || len(args) > len(params) && !written.IsVariadic() {
		p.fail(at, "this function type takes %d arguments, but the call passes %d", len(params), len(args))
	}
	for i, t := range params {
		p.requireType(args[i], t)
	}
	return written
}

func (p *parser) bundles() (bundles []ir.Bundle) {
	if p.tok.Kind != '[' {
		return nil
	}
	start := p.tok.Start
	p.list('[', ']', func() {
		bundle := ir.Bundle{Tag: p.string()}
		p.list('(', ')', func() { bundle.Operands = append(bundle.Operands, p.argument(p.typ())) })
		bundles = append(bundles, bundle)
	})
	if len(bundles) == 0 {
		p.fail(p.since(start), "a list of operand bundles cannot be empty")
	}
	return bundles
}

func (p *parser) callTargets(op ir.Opcode) []*ir.Block {
	if op == ir.Call {
		return nil
	}
	p.expectWord("to")
	targets := []*ir.Block{p.label()}
	if op == ir.Invoke {
		p.expectWord("unwind")
		return append(targets, p.label())
	}
	p.list('[', ']', func() { targets = append(targets, p.label()) })
	return targets
}

func (p *parser) inlineAsm() *ir.InlineAsm {
	p.next()
	asm := &ir.InlineAsm{
		SideEffects: p.acceptWord("sideeffect"), AlignStack: p.acceptWord("alignstack"),
		Intel: p.acceptWord("inteldialect"), MayThrow: p.acceptWord("unwind"), Text: p.string(),
	}
	p.expect(',')
	asm.Constraints = p.string()
	return asm
}
