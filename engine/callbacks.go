package engine

import (
	"io"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
)

// takingTurns returns options whose writers and functions share a lock, since they may share a terminal.
func (o Options) takingTurns() Options {
	mu := new(sync.Mutex)
	for _, w := range []*io.Writer{&o.Output, &o.ErrorOutput} {
		if *w != nil && *w != io.Discard {
			*w = &sharedWriter{mu, *w}
		}
	}
	if warn := o.Warn; warn != nil {
		o.Warn = func(pos syntax.Pos, message string) {
			mu.Lock()
			defer mu.Unlock()
			warn(pos, message)
		}
	}
	if progress := o.Progress; progress != nil {
		o.Progress = func(largest []Table) {
			mu.Lock()
			defer mu.Unlock()
			progress(largest)
		}
	}
	return o
}

type sharedWriter struct {
	mu *sync.Mutex
	to io.Writer
}

func (s *sharedWriter) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.to.Write(data)
}
