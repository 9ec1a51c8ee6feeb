package main

// This file runs the probes on each machine, and packs the answers as ../../prices.go reads them.

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// machines are in the order of target's price lists.
var machines = []struct{ triple, options string }{
	{"", ""},
	{"x86_64-unknown-linux-gnu", `"target-cpu"="x86-64" "tune-cpu"="generic"`},
	{"x86_64-unknown-linux-gnu", `"target-cpu"="x86-64-v2"`},
	{"x86_64-unknown-linux-gnu", `"target-cpu"="x86-64-v2" "target-features"="+avx" "tune-cpu"="generic"`},
	{"x86_64-unknown-linux-gnu", `"target-cpu"="x86-64-v3"`},
	{"x86_64-unknown-linux-gnu", `"target-cpu"="x86-64-v4" "min-legal-vector-width"="0"`},
	{"x86_64-unknown-linux-gnu", `"target-cpu"="x86-64-v4"`},
	{"aarch64-unknown-linux-gnu", `"target-cpu"="generic" "target-features"="+neon,+v8a"`},
	{"arm64-apple-macosx14.0.0", `"target-cpu"="apple-m1"`},
}

const kinds = 4

var costLine = regexp.MustCompile(`costs of (?:RThru:(\w+) CodeSize:(\w+) Lat:(\w+) SizeLat:(\w+)|(\w+)) for: +(.*)`)

// measure returns the four prices of each piece of code on one machine, with "x" for an invalid one. The
// instruction that counts is %r, or else the one before the last.
func measure(triple, options string, bodies []string) (prices [][kinds]string) {
	for chunk := range slices.Chunk(bodies, 1000) { // opt's printer is quadratic in the size of a module
		var module strings.Builder
		for i, body := range chunk {
			fmt.Fprintf(&module, "define void @f%d%s\n", i, strings.Replace(body, "{", options+" {", 1))
		}
		report := opt(module.String(), "-mtriple="+triple, "-passes=print<cost-model>", "-cost-kind=all")
		for _, function := range strings.Split(report, "Printing analysis")[1:] {
			lines := costLine.FindAllStringSubmatch(strings.ReplaceAll(function, "Invalid", "x"), -1)
			at := slices.IndexFunc(lines, func(line []string) bool { return strings.HasPrefix(line[6], "%r =") })
			if at < 0 {
				at = len(lines) - 2
			}
			line := lines[at]
			prices = append(prices, [kinds]string{line[4] + line[5], line[1] + line[5], line[2] + line[5], line[3] + line[5]})
		}
	}
	if len(prices) != len(bodies) {
		log.Fatalf("%d answers to %d probes", len(prices), len(bodies))
	}
	return prices
}

// curvesOf returns, by the key of each probe, its prices by number of lanes for each machine and each kind.
func curvesOf(all []probe) map[string][]string {
	var bodies []string
	for _, p := range all {
		bodies = append(bodies, p.bodies...)
	}
	curves := map[string][]string{}
	for _, machine := range machines {
		prices := measure(machine.triple, machine.options, bodies)
		for _, p := range all {
			for kind := range kinds {
				var curve []string
				for _, price := range prices[:len(p.bodies)] {
					curve = append(curve, price[kind])
				}
				curves[p.key()] = append(curves[p.key()], strings.Join(curve, " "))
			}
			prices = prices[len(p.bodies):]
		}
	}
	return curves
}

func priceLines() (lines []string) {
	all := probes()
	curves := curvesOf(all)
	uses := map[string]int{}
	for _, p := range all {
		plain := probe{name: p.name, from: p.from, element: p.element}
		if p.variant != "" && slices.Equal(curves[p.key()], curves[plain.key()]) {
			delete(curves, p.key())
		}
		for _, curve := range curves[p.key()] {
			uses[curve]++
		}
	}
	// The commonest curves get the shortest names.
	names := map[string]string{}
	byUse := func(a, b string) int { return cmp.Or(uses[b]-uses[a], strings.Compare(a, b)) }
	for i, curve := range slices.SortedFunc(maps.Keys(uses), byUse) {
		names[curve] = strconv.FormatInt(int64(i), 36)
		lines = append(lines, "="+names[curve]+" "+curve)
	}
	for key, row := range curves {
		for _, curve := range row {
			key += " " + names[curve]
		}
		lines = append(lines, key)
	}
	return append(lines, fourLaneShuffles()...)
}

// fourLaneShuffles has a line for each price list, with a digit for each mask of four floats, in the order of the
// masks as octal numbers.
func fourLaneShuffles() (lines []string) {
	var bodies []string
	for n := range 8 * 8 * 8 * 8 {
		code := "%r = shufflevector $T %a, $T %b, " + maskOf(4, func(i int) int { return n >> (9 - 3*i) & 7 })
		bodies = append(bodies, function(code, "", "float", 4))
	}
	for i, machine := range machines {
		line := fmt.Sprintf("four-lanes/%d ", i)
		for _, price := range measure(machine.triple, machine.options, bodies) {
			line += price[1]
		}
		lines = append(lines, line)
	}
	return lines
}
