package target

// This file works out which features of the processor a function may use.

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
)

//go:generate sh -c "./features.sh >features.txt"

// featureLines has lines of an architecture, a processor or a +feature, and the features that come with that.
//
//go:embed features.txt
var featureLines string

type featureKey struct{ arch, name string }

var featureTable = sync.OnceValue(func() map[featureKey][]string {
	table := map[featureKey][]string{}
	for line := range strings.Lines(featureLines) {
		words := strings.Fields(line)
		table[featureKey{words[0], words[1]}] = words[2:]
	}
	return table
})

// Options are the string attributes of a function, such as "target-cpu". An *ir.AttrSet is one.
type Options interface {
	Lookup(key string) (value string, ok bool)
}

func option(o Options, key string) string {
	value, _ := o.Lookup(key)
	return value
}

func agreeOn(a, b Options, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return option(a, key) != option(b, key) })
}

func isSameProcessor(a, b Options) bool { return agreeOn(a, b, "target-cpu", "target-features") }

// features is what one function may use.
type features struct {
	has map[string]bool
	// If the table lacks the processor, the function has all of that one's features too, less those removed.
	unknownCPU string
	removed    map[string]bool
}

func (t Triple) featuresOf(o Options) features {
	arch, table := t.Arch, featureTable()
	if t.IsAArch64() {
		arch = "aarch64"
	}
	comesWith := func(name string) []string {
		if implied, isListed := table[featureKey{arch, "+" + name}]; isListed {
			return implied
		}
		return []string{name}
	}
	f := features{has: map[string]bool{"thumb-mode": t.IsThumb()}, removed: map[string]bool{}}
	cpu := option(o, "target-cpu")
	if cpu == "" {
		cpu = "generic"
	}
	own, isKnown := table[featureKey{arch, cpu}]
	for _, name := range own {
		f.has[name] = true
	}
	for item := range strings.SplitSeq(option(o, "target-features"), ",") {
		if name, isRemoved := strings.CutPrefix(item, "-"); isRemoved {
			maps.DeleteFunc(f.has, func(other string, _ bool) bool { return slices.Contains(comesWith(other), name) })
			f.removed[name] = true
		} else if name = strings.TrimPrefix(item, "+"); name != "" {
			for _, implied := range comesWith(name) {
				f.has[implied] = true
			}
			delete(f.removed, name)
		}
	}
	if isKnown {
		clear(f.removed)
	} else {
		f.unknownCPU = cpu
	}
	return f
}

// includes reports whether f has all that other has, some features aside.
func (f features) includes(other features, ignored []string) bool {
	for name, isThere := range other.has {
		if isThere && !f.has[name] && !slices.Contains(ignored, name) {
			return false
		}
	}
	for name := range f.removed {
		if !other.removed[name] && !slices.Contains(ignored, name) {
			return false
		}
	}
	return f.unknownCPU == other.unknownCPU
}

func (f features) agreesOn(other features, names ...string) bool {
	differs := func(name string) bool {
		return f.has[name] != other.has[name] || f.removed[name] != other.removed[name]
	}
	return !slices.ContainsFunc(names, differs)
}

// HasScalableVectors reports whether a function can compute with vectors whose length is a multiple of vscale.
// With no target, anything goes.
func (t Triple) HasScalableVectors(o Options) bool {
	if t.Arch == "" {
		return true
	}
	has := t.featuresOf(o).has
	return has["sve"] || has["sme"] || has["v"] || has["zve32x"] || has["zve64x"]
}

// LogicIsDear reports whether an "and" or an "or" of two conditions takes more code than the branch that it saves.
func (t Triple) LogicIsDear() bool { return t.IsThumb() }
