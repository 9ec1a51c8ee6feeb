// Command gen asks opt-22 what operations cost and how processors are tuned, and prints one of the two tables.
//
//	gen prices >prices.txt
//	gen processors >processors.txt
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

func main() {
	tables := map[string]func() []string{"prices": priceLines, "processors": processorLines}
	if len(os.Args) != 2 || tables[os.Args[1]] == nil {
		log.Fatal("usage: gen prices|processors")
	}
	lines := tables[os.Args[1]]()
	slices.Sort(lines) // they are searched in place
	fmt.Println(strings.Join(lines, "\n"))
}

// opt runs opt-22 on a module, and returns what it reports.
func opt(module string, flags ...string) string {
	command := exec.Command("opt-22", append(flags, "-disable-output")...)
	command.Stdin = strings.NewReader(module)
	report, err := command.CombinedOutput()
	if err != nil {
		log.Fatalf("opt-22 %v: %v\n%.2000s", flags, err, report)
	}
	return string(report)
}
