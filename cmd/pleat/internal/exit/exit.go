// Package exit has the exit statuses, and the rule that combines them.
package exit

import (
	"errors"
	"syscall"

	"github.com/pleat/pleat/internal/budget"
)

// A Status is what the process exits with.
type Status int

// The statuses of docs/commands.md.
const (
	Success   Status = 0
	Falsified Status = 1 // a claim is false, or a query has no answer
	BadInput  Status = 2
	Undecided Status = 3

	BrokenPipe Status = 141 // as a shell reports SIGPIPE
)

// And returns the status of a run with both outcomes.
func (s Status) And(t Status) Status {
	for _, first := range []Status{BadInput, Falsified, Undecided} {
		if s == first || t == first {
			return first
		}
	}
	return Success
}

// After returns the status of a run that an error ended.
func After(err error) Status {
	switch {
	case errors.Is(err, syscall.EPIPE):
		return BrokenPipe
	case budget.IsLimit(err):
		return Undecided
	}
	return BadInput
}
