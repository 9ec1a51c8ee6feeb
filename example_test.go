package optplay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

const twice = `
define i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %again = load i32, ptr %slot
  %sum = add i32 %x, %again
  ret i32 %sum
}`

func Example() {
	m, err := parse.Module("twice.ll", twice, parse.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := verify.Input(m); err != nil { // passes trust what they are given
		log.Fatal(err)
	}
	p, err := pipeline.Builtin().Parse("sroa,instcombine")
	if err != nil {
		log.Fatal(err)
	}
	if err := p.Run(context.Background(), m, new(passes.Context)); err != nil {
		log.Fatal(err)
	}
	fmt.Print(print.Function(m.Function("twice")))
	// Output:
	// define i32 @twice(i32 %x) {
	//   %sum = shl i32 %x, 1
	//   ret i32 %sum
	// }
}
