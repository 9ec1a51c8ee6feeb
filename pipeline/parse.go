package pipeline

// Parsing gives each name of a pipeline string its meaning. As in opt, the first name alone picks the level
// of the whole string, and a pass of a deeper level than its surroundings gets managers of its own.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline/internal/syntax"
)

// maxSteps bounds a pipeline after its presets are expanded. default<O3> has about 130 steps.
const maxSteps = 20000

// Parse reads a pipeline string. An error is a [*diag.Error], and its suggestion, if it has one,
// is a whole string that both optplay and opt accept.
func (t Table) Parse(text string) (*Pipeline, error) {
	p, err := t.parse(text)
	if err != nil {
		err.Suggestion = t.mendAll(err.Suggestion)
		return nil, err
	}
	p.table, p.text = t, text
	p.Warnings = t.warnings(p)
	p.giveKeys()
	return p, nil
}

// parse leaves only the warning about MemorySSA, and its suggestions mend just one fault.
func (t Table) parse(text string) (*Pipeline, *diag.Error) {
	elements, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	b := &builder{table: t, text: text, made: new(built)}
	first := elements[0]
	top := scope{level: t.levelPickedBy(first), elements: elements, memorySSA: t.needsMemorySSA(first)}
	steps, err := b.list(top)
	if err != nil {
		return nil, err
	}
	return &Pipeline{Steps: b.adapt(steps, top.level, ModuleLevel, top.memorySSA), Warnings: b.warnings}, nil
}

// builder makes steps from the elements of one text: the user's, or that of a preset inside it.
type builder struct {
	table    Table
	text     string
	preset   *Step // when the text is a preset's: where it was named, and with which level
	made     *built
	warnings []Warning
}

// built is what has been built so far, over all texts.
type built struct {
	steps             int
	last              string // the name of the latest pass
	hasProfileSummary bool   // a step has computed it, and opt's inliner then heeds the attribute cold
}

// scope is a list of elements that run at one level.
type scope struct {
	level     Level
	elements  []syntax.Element
	owner     *syntax.Element // the manager around them; nil at the top
	memorySSA bool            // inside loop-mssa
}

// manager is a name that takes a list in parentheses.
type manager struct {
	Row              // its Level is the outermost one at which it may stand
	innermost Level  // the innermost level at which it may stand
	holds     Level  // the level of its list
	groups    bool   // at the level that it holds, it is no more than parentheses
	example   string // parameters that it cannot do without
}

var managers = []manager{
	{Row: Row{Name: "module", Level: ModuleLevel, Summary: "Runs passes on the whole module."},
		innermost: ModuleLevel, holds: ModuleLevel, groups: true},
	{Row: Row{Name: "cgscc", Level: ModuleLevel, Summary: "Runs passes on each set of functions that call each other, callees first."},
		innermost: SCCLevel, holds: SCCLevel, groups: true},
	{Row: Row{Name: "function", Level: ModuleLevel, Summary: "Runs passes on each function in turn.",
		Params: []Param{{Name: "eager-inv"}, {Name: "no-rerun"}}},
		innermost: FunctionLevel, holds: FunctionLevel, groups: true},
	{Row: Row{Name: "loop", Level: FunctionLevel, Summary: "Runs passes on each loop, inner loops first, after loop-simplify and lcssa."},
		innermost: LoopLevel, holds: LoopLevel, groups: true},
	{Row: Row{Name: "loop-mssa", Level: FunctionLevel, Summary: "As loop, with the MemorySSA that opt's licm needs."},
		innermost: FunctionLevel, holds: LoopLevel},
	{Row: Row{Name: "devirt", Level: SCCLevel, Summary: "Runs passes again, up to N times, while they turn indirect calls into direct ones."},
		innermost: SCCLevel, holds: SCCLevel, example: "<4>"},
	{Row: Row{Name: "coro-cond", Level: ModuleLevel, Summary: "Runs passes only if the module has coroutines."},
		innermost: ModuleLevel, holds: ModuleLevel},
}

// managerNamed ignores any parameters in the name, and gives nil if it is no manager's.
func managerNamed(text string) *manager {
	name, _, _ := strings.Cut(text, "<")
	if i := slices.IndexFunc(managers, func(m manager) bool { return m.Name == name }); i >= 0 {
		return &managers[i]
	}
	return nil
}

// levelPickedBy gives the outermost level at which an element is at home.
func (t Table) levelPickedBy(first syntax.Element) Level {
	if m := managerNamed(first.Name); m != nil {
		return m.Level
	}
	if name, _ := t.split(first.Name); t.byName[name] != nil {
		return t.byName[name][0].Level
	}
	return ModuleLevel
}

// needsMemorySSA is true of the passes that opt can run only inside loop-mssa.
func (t Table) needsMemorySSA(e syntax.Element) bool {
	name, _ := t.split(e.Name)
	return needsMemorySSA(name)
}

func needsMemorySSA(name string) bool { return name == "licm" || name == "lnicm" }

func (b *builder) list(in scope) ([]*Step, *diag.Error) {
	var steps []*Step
	for i, e := range in.elements {
		build := b.pass
		if managerNamed(e.Name) != nil {
			build = b.manager
		} else if b.preset != nil && e.Name[0] == '@' {
			build = b.extension
		}
		more, err := build(in, i)
		if err != nil {
			return nil, err
		}
		if b.made.steps > maxSteps && b.preset == nil {
			return nil, faultAt(e, "the pipeline has more than "+strconv.Itoa(maxSteps)+" steps")
		}
		steps = append(steps, more...)
	}
	return steps, nil
}

// step places a new step at some bytes of the builder's text, or at the preset that the text came from.
func (b *builder) step(s Step) *Step {
	b.made.steps++
	if b.preset != nil {
		s.Start, s.End, s.Preset, s.Args.optLevel = b.preset.Start, b.preset.End, b.preset.Preset, b.preset.Args.optLevel
	}
	return &s
}

func (b *builder) manager(in scope, i int) ([]*Step, *diag.Error) {
	e := in.elements[i]
	m := managerNamed(e.Name)
	switch {
	case e.Inner == nil:
		return nil, b.emptyManager(in, i)
	case in.level > m.innermost:
		return nil, b.tooDeep(in, i, m.Name+"(...) belongs in a "+m.innermost.String()+" pipeline")
	case in.level < m.Level:
		return nil, b.tooShallow(in, i, m.Level)
	}
	onlyGroups := m.groups && in.level == m.holds
	args, err := b.managerArgs(m, e, in.level)
	if err != nil {
		return nil, err
	}
	memorySSA := m.Name == "loop-mssa" || onlyGroups && in.memorySSA
	steps, err := b.list(scope{level: m.holds, elements: e.Inner, owner: &e, memorySSA: memorySSA})
	if err != nil || onlyGroups || steps == nil { // a preset's manager may hold just an unused extension point
		return steps, err
	}
	return []*Step{b.managerStep(Step{Name: m.Name, Args: args, Level: in.level, Inner: m.holds, Steps: steps, Start: e.Start, End: e.End})}, nil
}

func (b *builder) managerStep(s Step) *Step {
	step := b.step(s)
	if step.Inner == LoopLevel {
		for _, name := range []string{"loop-simplify", "lcssa"} {
			if row := b.table.Lookup(name, FunctionLevel); row != nil {
				step.Setup = append(step.Setup, b.passStep(row, Step{Start: s.Start, End: s.End, Implicit: true}))
			}
		}
	}
	return step
}

func (b *builder) managerArgs(m *manager, e syntax.Element, level Level) (Args, *diag.Error) {
	if m.Name == "devirt" {
		count, ok := parseNumber(strings.TrimSuffix(strings.TrimPrefix(e.Name, "devirt<"), ">"))
		if !ok || count < 0 {
			return Args{}, b.rename(e, m.Name+m.example, "devirt takes the number of times that it may repeat")
		}
		return Args{words: []string{strconv.Itoa(count)}}, nil
	}
	if level == m.holds && e.Name != m.Name && m.Params != nil {
		return Args{}, b.rename(e, m.Name, m.Name+" takes no parameters inside a "+level.String()+" pipeline")
	}
	args, err := b.args(&m.Row, e)
	if err == nil && level == ModuleLevel && slices.Contains(args.words, "no-rerun") {
		others := slices.DeleteFunc(args.words, func(word string) bool { return word == "no-rerun" })
		return Args{}, b.rename(e, withParams(m.Name, others), "no-rerun has a meaning only inside cgscc(...)")
	}
	return args, err
}

func (b *builder) pass(in scope, i int) ([]*Step, *diag.Error) {
	e := in.elements[i]
	name, _ := b.table.split(e.Name)
	rows := b.table.byName[name]
	if rows == nil {
		return nil, b.unknownName(e, name)
	}
	if e.Inner != nil {
		return nil, b.notAManager(e, rows[0])
	}
	fit := slices.IndexFunc(rows, func(r *Row) bool { return r.Level >= in.level })
	if fit < 0 {
		return nil, b.tooDeep(in, i, e.Name+" is a "+rows[len(rows)-1].Level.String()+" pass")
	}
	row := rows[fit]
	if row.Level > in.level && row.namesAnalysis() {
		return nil, b.tooShallow(in, i, row.Level)
	}
	args, err := b.args(row, e)
	if err != nil {
		return nil, err
	}
	if b.table.needsMemorySSA(e) && !in.memorySSA {
		b.warnMemorySSA(in, i)
	}
	var steps []*Step
	if row.preset {
		steps, err = b.expand(row, args, e)
	} else {
		steps = []*Step{b.passStep(row, Step{Args: args, Start: e.Start, End: e.End})}
	}
	if err != nil {
		return nil, err
	}
	return b.adapt(steps, row.Level, in.level, false), nil
}

func (b *builder) passStep(row *Row, s Step) *Step {
	s.Name, s.Level, s.Row, s.Args.params = row.Name, row.Level, row, row.Params
	step := b.step(s)
	if row.Name == "require<profile-summary>" || row.Name == "pgo-icall-prom" {
		b.made.hasProfileSummary = true
	}
	step.Args.hasProfileSummary = b.made.hasProfileSummary
	if row.New != nil {
		args := b.table.flags.amend(row.Name, step.Args)
		// A preset sets these, though opt does not print them.
		if step.copiesNoFunctions() {
			args.words = []string{"no-func-spec"}
		} else if row.Name == "drop-unnecessary-assumes" && step.Preset != "" && b.made.last == "loop-vectorize" {
			args.words = []string{"drop-deref"}
		}
		step.pass = row.New(args)
	}
	b.made.last = row.Name
	return step
}

// adapt puts managers around steps of one level, until they can stand at another.
func (b *builder) adapt(steps []*Step, from, to Level, memorySSA bool) []*Step {
	for from > to {
		s := Step{Name: from.String(), Level: to, Inner: from, Steps: steps, Implicit: true}
		s.Start, s.End = steps[0].Start, steps[len(steps)-1].End
		if from == LoopLevel {
			s.Level = FunctionLevel
			if memorySSA {
				s.Name = "loop-mssa"
			}
		}
		steps, from = []*Step{b.managerStep(s)}, s.Level
	}
	return steps
}

// args checks the text between < and > in an element that names a row.
func (b *builder) args(row *Row, e syntax.Element) (Args, *diag.Error) {
	args := Args{params: row.Params}
	if e.Name == row.Name {
		return args, nil
	}
	start := e.Start + len(row.Name) + 1
	if row.Params == nil {
		return args, b.replace(start-1, e.NameEnd(), "", row.Name+" takes no parameters")
	}
	list, closed := strings.CutSuffix(b.text[start:e.NameEnd()], ">")
	if !closed {
		end := e.Start + strings.LastIndexByte(e.Name, '>') + 1
		return args, b.replace(end, end, ",", "expected ',' after '>'")
	}
	for list != "" {
		word, rest, more := strings.Cut(list, ";")
		end := start + len(word)
		i := slices.IndexFunc(row.Params, func(p Param) bool { return p.owns(word) })
		if i < 0 {
			return args, b.unknownParam(row, start, end)
		}
		if fault := row.Params[i].valueFault(word); fault != "" {
			return args, &diag.Error{Start: start + strings.IndexByte(word, '=') + 1, End: end, Message: fault}
		}
		if more && row.oneParam {
			return args, b.replace(end, e.NameEnd()-1, "", row.Name+" takes only one parameter")
		}
		args.words = append(args.words, word)
		list, start = rest, end+1
	}
	return args, nil
}
