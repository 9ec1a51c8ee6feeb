// Package bridge serves package engine to the page, from inside a Web Worker.
//
// Each message is JSON text; [Signatures] describes them. A build for js/wasm also has
// Serve, which a plugin's main function calls with its own table of passes.
package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/engine"
)

type request struct {
	ID int `json:"id"`
	lane
	Params json.RawMessage `json:"params"`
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

// run is a result that the page can ask about by the ID of the request that made it.
type run struct {
	ID int `json:"run"`
	*engine.Result
}

type server struct {
	table pipeline.Table
	send  func(message []byte)

	mutex   sync.Mutex
	cancels map[lane]running
	runs    map[int]*run // the last good run of each session
}

func newServer(table pipeline.Table, send func(message []byte)) *server {
	return &server{table: table, send: send, cancels: map[lane]running{}, runs: map[int]*run{}}
}

// receive starts on a request, which in time gets exactly one reply or error.
func (s *server) receive(message []byte) {
	var r request
	if err := json.Unmarshal(message, &r); err != nil {
		s.respond(response{Type: "error", ID: r.ID, Message: "The engine got a bad request: " + err.Error() + "."})
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if older, ok := s.cancels[r.lane]; ok {
		older.cancel()
	}
	// The search for causes runs the last pipeline again and again, and would hold up the next.
	if search, ok := s.cancels[lane{r.Session, "causes"}]; ok && r.Method == "run" {
		search.cancel()
	}
	s.cancels[r.lane] = running{r.ID, cancel}
	go func() { s.respond(s.answer(ctx, &r)) }()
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

// options let other requests in during long work, and tell the page that it goes on, and how far it is.
func (c call) options() engine.Options {
	working := response{Type: "working", ID: c.ID}
	return engine.Options{
		Progress: func(done float64) { working.Done = done },
		Yield: func() {
			c.respond(working)
			yield()
		},
	}
}

func (s *server) respond(r response) {
	message, err := json.Marshal(r)
	if err != nil {
		panic(err) // every reply is plain data
	}
	s.send(message)
}
