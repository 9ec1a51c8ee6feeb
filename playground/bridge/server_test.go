package bridge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

type client struct {
	t       *testing.T
	server  *server
	answers chan string
}

func newClient(t *testing.T, table pipeline.Table) *client {
	c := &client{t: t, answers: make(chan string)}
	c.server = newServer(table, func(message []byte) {
		if !strings.Contains(string(message), `"type":"working"`) {
			c.answers <- string(message)
		}
	})
	return c
}

func (c *client) send(id, session int, method, params string) {
	c.server.receive(fmt.Sprintf(`{"id":%d,"session":%d,"method":%q,"params":%s}`, id, session, method, params))
}

func (c *client) expect(part string) {
	c.t.Helper()
	if got := <-c.answers; !strings.Contains(got, part) {
		c.t.Errorf("%s\nshould hold %s", got, part)
	}
}

func TestEachSessionKeepsItsLastGoodRun(t *testing.T) {
	c := newClient(t, pipeline.Builtin())
	for i, exchange := range []struct {
		session              int
		method, params, want string
	}{
		{1, "run", `{"ir":"declare void @one()"}`, `"run":1,`},
		{2, "run", `{"ir":"declare void @two()"}`, `"run":2,`},
		{1, "run", `{"ir":"broken"}`, `"irFault"`},
		{1, "show", `{"run":1,"mode":"module"}`, "@one"},
		{2, "show", `{"run":2,"mode":"module"}`, "@two"},
		{2, "show", `{"run":1,"mode":"module"}`, `"reply":null`},
		{1, "show", `{"run":1,"mode":"module","step":9}`, "there is no step 9"},
		{1, "complete", `{"passes":"instna","cursor":6}`, "instnamer"},
		{1, "dance", `{}`, `"type":"error"`},
	} {
		c.send(i+1, exchange.session, exchange.method, exchange.params)
		c.expect(exchange.want)
	}
}

func TestANewerRunCancelsAnOlder(t *testing.T) {
	started, resume := make(chan bool), make(chan bool)
	wait := pipeline.OnModule(func(*ir.Module, *passes.Context) { started <- true; <-resume })
	c := newClient(t, pipeline.Builtin().With(pipeline.Row{Name: "wait", Level: pipeline.ModuleLevel, New: wait}))
	c.send(1, 1, "run", `{"passes":"wait"}`)
	<-started
	c.send(2, 1, "run", `{"ir":"declare void @newer()"}`)
	c.expect(`"run":2,`)
	close(resume)
	c.expect(`"id":1,"reply":null`)
	c.send(3, 1, "show", `{"run":2,"mode":"module"}`)
	c.expect("@newer")
}

func TestCancelEndsACall(t *testing.T) {
	started, resume := make(chan bool), make(chan bool)
	wait := pipeline.OnModule(func(*ir.Module, *passes.Context) { started <- true; <-resume })
	c := newClient(t, pipeline.Builtin().With(pipeline.Row{Name: "wait", Level: pipeline.ModuleLevel, New: wait}))
	c.send(1, 1, "run", `{"ir":"define void @f() { %dead = add i8 1, 1 ret void }","passes":"wait,function(dce)"}`)
	resume <- <-started
	c.expect(`"run":1,`)
	c.send(2, 1, "call", `{"run":1}`)
	<-started // in the replay that gives the IR after the pipeline
	c.send(3, 1, "cancel", `{"methods":["call"]}`)
	c.expect(`"id":3,`)
	close(resume)
	c.expect(`"id":2,"reply":null`)
}

func TestARunCancelsTheSearchForCauses(t *testing.T) {
	started, resume := make(chan bool), make(chan bool)
	wait := pipeline.OnModule(func(*ir.Module, *passes.Context) { started <- true; <-resume })
	c := newClient(t, pipeline.Builtin().With(pipeline.Row{Name: "wait", Level: pipeline.ModuleLevel, New: wait}))
	c.send(1, 1, "run", `{"ir":"define void @f() noinline { ret void } define void @g() { call void @f() ret void }","passes":"wait,cgscc(inline)"}`)
	resume <- <-started
	c.expect(`"run":1,`)
	c.send(2, 1, "causes", `{"run":1}`)
	<-started // in the run that tries the fix
	c.send(3, 1, "run", `{}`)
	c.expect(`"run":3,`)
	close(resume)
	c.expect(`"id":2,"reply":null`)
}

func TestARunSendsItsOutputAndOnlyANewPlan(t *testing.T) {
	c := newClient(t, pipeline.Builtin())
	for i, exchange := range []struct {
		passes  string
		hasPlan bool
	}{{"dce", true}, {"dce", false}, {"adce", true}} {
		c.server.receive(fmt.Sprintf(`{"id":%d,"method":"run","params":{"passes":%q}}`+"\ndeclare\nvoid @f()", i+1, exchange.passes))
		reply, output, _ := strings.Cut(<-c.answers, "\n")
		if strings.Contains(reply, `"plan"`) != exchange.hasPlan || !strings.HasSuffix(output, "\ndeclare void @f()\n") {
			t.Errorf("run %d gives %s\nand the output %s", i+1, reply, output)
		}
	}
}

func TestAnExplanationWaitsForARunAndEndsWithItsResult(t *testing.T) {
	started, resume := make(chan bool), make(chan bool)
	wait := pipeline.OnModule(func(*ir.Module, *passes.Context) { started <- true; <-resume })
	c := newClient(t, pipeline.Builtin().With(pipeline.Row{Name: "wait", Level: pipeline.ModuleLevel, New: wait}))
	c.send(1, 1, "run", `{"ir":"define void @f() { %dead = add i8 1, 1 ret void }","passes":"dce"}`)
	c.expect(`"run":1,`)
	c.send(2, 1, "explain", `{"run":1}`)
	c.expect(`%dead`)
	c.send(3, 1, "run", `{"passes":"wait"}`)
	<-started
	c.send(4, 1, "explain", `{"run":1}`)
	c.send(5, 1, "complete", `{}`)
	c.expect(`"id":5,`)
	close(resume)
	if both := <-c.answers + <-c.answers; !strings.Contains(both, `"run":3,`) || !strings.Contains(both, `"id":4,"reply":null`) {
		t.Errorf("got %s", both)
	}
}
