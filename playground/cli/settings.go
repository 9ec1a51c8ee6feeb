package cli

// The flags that the command shares with the page, and those of opt's that it only accepts.

import (
	"errors"
	"fmt"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/repair"
)

// declare makes a flag whose value, or "true", goes to a function.
func (f *flagList) declare(name, usage string, takesValue bool, given func(value string)) {
	set := func(value string) error {
		given(value)
		return nil
	}
	if takesValue {
		f.Func(name, usage, set)
	} else {
		f.BoolFunc(name, usage, set)
	}
}

func (f *flagList) declareShared() {
	for _, info := range pipeline.KnownFlags() {
		f.declare(info.Name, info.Usage, info.TakesValue(), func(value string) { f.shared = append(f.shared, [2]string{info.Name, value}) })
	}
}

func (f *flagList) readShared(table pipeline.Table) (flags pipeline.Flags, err error) {
	for _, given := range f.shared {
		name, value := given[0], given[1]
		flag, err := table.ReadFlag(name, value)
		if errors.As(err, new(*diag.Error)) {
			return nil, within("-"+name, value, err)
		} else if err != nil {
			return nil, fmt.Errorf("invalid value %q for flag -%s: %w", value, name, err)
		}
		flags = flags.With(flag)
	}
	return flags, nil
}

// declareIdle declares those of opt's other flags that the arguments name.
func (f *flagList) declareIdle(o *options, args []string) {
	for _, name := range f.undeclared(args) {
		if takesValue, exists := pipeline.OptFlag(name); exists && f.Lookup(name) == nil {
			f.declare(name, "", takesValue, func(string) { o.idle = append(o.idle, "-"+name) })
		}
	}
}

// undeclared names the flags among the arguments that are not declared yet.
func (f *flagList) undeclared(args []string) (names []string) {
	for _, arg := range args {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if strings.HasPrefix(arg, "-") && f.Lookup(name) == nil {
			names = append(names, name)
		}
	}
	return names
}

// admitIdle warns of flags that have no effect, or under -strict refuses them.
func (c *command) admitIdle(flags []string) error {
	switch {
	case flags == nil:
	case c.strict:
		return errors.New(repair.NoEffect(flags))
	default:
		c.warn(repair.NoEffect(flags))
	}
	return nil
}

// shellFlags writes flags for a shell, each after a space.
func shellFlags(flags pipeline.Flags) (text string) {
	for _, flag := range flags {
		text += " " + repair.QuoteFlag(flag.String())
	}
	return text
}
