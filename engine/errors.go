package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// An Exception is a Prolog exception that nothing caught.
type Exception struct {
	Ball term.Term
	// Pos is that of the innermost clause that was running, if it is known.
	Pos syntax.Pos
	// Cause is the error of the [Predicate] that threw it, if one did.
	Cause error
}

func (e *Exception) Unwrap() error { return e.Cause }

func (e *Exception) Error() string { return located(e.Pos, describeBall(e.Ball)) }

func located(pos syntax.Pos, message string) string {
	if pos.Line == 0 {
		return message
	}
	return pos.String() + ": " + message
}

// ErrMemory is the cause of a [LimitError] when [Options.Memory] runs out.
var ErrMemory = budget.ErrMemory

// A LimitError reports work that was stopped before it had a result.
type LimitError struct {
	// Cause is [ErrMemory] or the context's error.
	Cause error
	// Pos is that of the innermost clause that was running, if it is known.
	Pos syntax.Pos
	// Tables are the largest tables at that moment, largest first.
	Tables []Table

	stacks int64 // the size of the query's own stacks, in bytes
}

func (e *LimitError) Unwrap() error { return e.Cause }

func (e *LimitError) Error() string {
	var b strings.Builder
	switch {
	case errors.Is(e.Cause, ErrMemory):
		b.WriteString("memory limit reached")
	case errors.Is(e.Cause, context.DeadlineExceeded):
		b.WriteString("time limit reached")
	default:
		b.WriteString("interrupted")
	}
	if e.Pos.Line != 0 {
		fmt.Fprintf(&b, " in the clause at %s", e.Pos)
	}
	if e.stacks >= 8<<20 {
		fmt.Fprintf(&b, "; the stacks hold %d MB", e.stacks>>20)
	}
	separator := "; largest tables: "
	for _, t := range e.Tables {
		fmt.Fprintf(&b, "%s%s (%d subgoals, %d answers)", separator, syntax.Format(t.Predicate.Indicator()), t.Subgoals, t.Answers)
		separator = ", "
	}
	return b.String()
}

// A HaltError reports that the program called halt/0 or halt/1. That ends the
// query or the load, but neither the engine nor the process.
type HaltError struct {
	// Status is the exit status that the program asked for, from 0 to 255.
	Status int
}

func (e *HaltError) Error() string { return fmt.Sprintf("the program called halt(%d)", e.Status) }

// public turns the machine's errors into this package's.
func public(err error) error {
	switch err := err.(type) {
	case *machine.Thrown:
		return &Exception{err.Ball, err.Pos, err.Cause}
	case machine.Halted:
		return &HaltError{int(err)}
	case *machine.Stopped:
		return &LimitError{err.Cause, err.Pos, largest(err.Tables), err.Stacks}
	}
	return err
}
