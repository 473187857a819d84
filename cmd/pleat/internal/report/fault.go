package report

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/trace"
)

// A fault is an error as a JSON object.
type fault struct {
	Kind string `json:"error"` // "input" or "limit"
	jsonWarning
	Text string `json:"text"`
}

// faultsOf takes apart an error. One that has no place of its own gets that of the file, which may be empty.
func faultsOf(err error, file string) (faults []fault) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && errors.Join(joined.Unwrap()...).Error() == err.Error() {
		for _, part := range joined.Unwrap() {
			faults = append(faults, faultsOf(part, file)...)
		}
		return faults
	}
	at, message := syntax.Pos{File: file}, err.Error()
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		at, message = e.Pos, strings.Replace(message, e.Error(), e.Msg, 1)
	} else if e, ok := errors.AsType[*engine.Exception](err); ok && e.Pos.Line > 0 {
		at = e.Pos
	} else if e, ok := errors.AsType[*trace.Rejection](err); ok {
		at = e.Pos
	}
	f := fault{"input", jsonWarning{show.PositionOf(at), strings.TrimPrefix(message, at.String()+": ")}, err.Error()}
	if exit.After(err) == exit.Undecided {
		f.Kind = "limit"
	}
	return []fault{f}
}

// Error prints an error about a file, which may be empty, on standard error: as text, or as objects.
func Error(err error, file string, asJSON bool) error {
	if !asJSON {
		fmt.Fprintln(os.Stderr, screen.PrintableLines(err.Error()))
		return nil
	}
	for _, f := range faultsOf(err, file) {
		if err := show.JSON(os.Stderr, f); err != nil {
			return err
		}
	}
	return nil
}

// PrintError is [Error] for one that does not end the run. It prints each only once.
func (p *Printer) PrintError(err error, file string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.section.Claims = nil // none of them is still to come
	if p.errors[err.Error()] {
		return nil
	}
	p.errors[err.Error()] = true
	p.worsen(exit.After(err))
	p.Review.addFaults(faultsOf(err, file))
	return Error(err, file, p.json)
}
