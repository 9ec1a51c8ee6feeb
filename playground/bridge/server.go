// Package bridge serves package engine to the page, from inside a Web Worker.
//
// Each message is a line of JSON; [Signatures] describes them. A run's IR and its output follow that line as they
// are, since to escape and scan them would cost a tenth of the run. A build for js/wasm also has
// Serve, which a plugin's main function calls with its own table of passes.
package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/engine"
)

type request struct {
	ID int `json:"id"`
	lane
	Params json.RawMessage `json:"params"`

	text   string // after the first line
	cancel context.CancelFunc
	about  int // the ID of the run that it asks about, if it gives way to a newer one
}

// lane holds one request at a time: a newer one cancels it.
type lane struct {
	Session int    `json:"session"`
	Method  string `json:"method"`
}

// running is the latest request of a lane.
type running struct {
	id     int
	cancel context.CancelFunc
}

type response struct {
	Type    string  `json:"type"`
	ID      int     `json:"id"`
	Reply   any     `json:"reply"`
	Message string  `json:"message,omitempty"`
	Done    float64 `json:"done,omitempty"`
}

type server struct {
	table pipeline.Table
	send  func(message []byte)

	mutex    sync.Mutex
	cancels  map[lane]running
	runs     map[int]run           // the last good run of each session
	underWay map[int]chan struct{} // of each session that awaits a run; it is closed after the reply
}

func newServer(table pipeline.Table, send func(message []byte)) *server {
	return &server{table: table, send: send, cancels: map[lane]running{}, runs: map[int]run{}, underWay: map[int]chan struct{}{}}
}

// receive starts on a request, which in time gets exactly one reply or error.
func (s *server) receive(message string) {
	var r request
	line, text, _ := strings.Cut(message, "\n")
	if err := json.Unmarshal([]byte(line), &r); err != nil {
		s.respond(response{Type: "error", ID: r.ID, Message: "The engine got a bad request: " + err.Error() + "."})
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.text, r.cancel = text, cancel
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.cancelLane(r.lane)
	s.cancels[r.lane] = running{r.ID, cancel}
	if r.Method != "run" {
		go func() { s.respond(s.answer(ctx, &r)) }()
		return
	}
	s.cancelLane(lane{r.Session, "causes"})
	s.cancelLane(lane{r.Session, "check"})
	done := make(chan struct{})
	s.underWay[r.Session] = done
	go func() {
		s.respond(s.answer(ctx, &r))
		s.mutex.Lock()
		defer s.mutex.Unlock()
		close(done)
		if s.underWay[r.Session] == done {
			delete(s.underWay, r.Session)
		}
	}()
}

func (s *server) cancelLane(l lane) {
	if older, ok := s.cancels[l]; ok {
		older.cancel()
	}
}

func (s *server) answer(ctx context.Context, r *request) (answer response) {
	answer = response{Type: "reply", ID: r.ID}
	fail := func(cause any) {
		answer.Type, answer.Message = "error", fmt.Sprintf("The engine failed: %v.", cause)
	}
	defer func() {
		if cause := recover(); cause != nil {
			fail(cause)
		}
	}()
	if reply, err := s.dispatch(ctx, r); err == nil {
		answer.Reply = reply
	} else if ctx.Err() == nil {
		fail(err)
	}
	return answer
}

func (s *server) dispatch(ctx context.Context, r *request) (any, error) {
	method, ok := methods[r.Method]
	if !ok {
		return nil, fmt.Errorf("there is no method %q", r.Method)
	}
	return method.answer(call{ctx, s, r})
}

// progressInterval is the time between reports that only say how far the work is.
const progressInterval = 250 * time.Millisecond

// options let other requests in during long work, and tell the page that it goes on, and how far it is.
func (c call) options() engine.Options {
	working, lastReport := response{Type: "working", ID: c.ID}, time.Now()
	return engine.Options{
		Progress: func(done float64) { working.Done = done },
		Yield: func() {
			if time.Since(lastReport) >= progressInterval {
				c.respond(working)
				lastReport = time.Now()
			}
			yield()
			if c.about != 0 {
				c.giveWay()
			}
		},
	}
}

func (s *server) respond(r response) {
	message, err := json.Marshal(r)
	if err != nil {
		panic(err) // every reply is plain data
	}
	if ran, ok := r.Reply.(*outcome); ok && ran != nil && ran.Result != nil {
		message = append(append(message, '\n'), ran.Result.Output()...)
	}
	s.send(message)
}
