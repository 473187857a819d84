package verify

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A subject is a function, or a theorem of a theory.
type subject struct {
	function *golang.Function
	theory   *statement.File
	theorem  string
}

// A task is the work on a subject. Others may read its outcome once it is done.
type task struct {
	done chan struct{}
	Result
	premises []string // those that its claim assumed
	err      error

	awaits *task
}

type tasks struct {
	mu      sync.Mutex
	started map[subject]*task
}

// start returns the task for a subject. Only the first call has work do it, in a goroutine of its own.
func (ts *tasks) start(s subject, work func(*task) error) *task {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.started == nil {
		ts.started = map[subject]*task{}
	}
	if ts.started[s] != nil {
		return ts.started[s]
	}
	t := &task{done: make(chan struct{}), Result: Result{Function: s.function}}
	ts.started[s] = t
	go func() {
		defer close(t.done)
		defer func(start time.Time) {
			if fault := recover(); fault != nil {
				t.err = fmt.Errorf("pleat: internal error: %v\nThis is a fault in pleat. Please report it, with the input", fault)
			}
			t.Elapsed = time.Since(start)
		}(time.Now())
		t.err = work(t)
	}()
	return t
}

// proved waits for a lemma of t. It does not if the lemma is waiting for t, so no proof can rest on itself.
func (ts *tasks) proved(ctx context.Context, t, lemma *task) bool {
	await := func(other *task) bool {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		for u := other; u != nil; u = u.awaits {
			if u == t {
				return false
			}
		}
		t.awaits = other
		return true
	}
	if await(lemma) {
		select {
		case <-lemma.done:
		case <-ctx.Done():
		}
		await(nil)
	}
	select {
	case <-lemma.done:
		return lemma.err == nil && lemma.Verdict == trace.Proved
	default:
		return false
	}
}
