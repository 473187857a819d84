package main

import (
	"os"
	"path/filepath"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/verify"
)

// near names a file under the working folder by its relative path, as the compiler does.
func near(at syntax.Pos) syntax.Pos {
	here, _ := os.Getwd()
	if within, err := filepath.Rel(here, at.File); err == nil && filepath.IsLocal(within) {
		at.File = within
	}
	return at
}

func nearNotes(notes []verify.Note) {
	for i := range notes {
		notes[i].Pos = near(notes[i].Pos)
	}
}

// nearFaults changes the positions in an error, which may be nil or join several.
func nearFaults(err error) error {
	switch e := err.(type) {
	case *syntax.Error:
		e.Pos = near(e.Pos)
	case interface{ Unwrap() []error }:
		for _, part := range e.Unwrap() {
			nearFaults(part)
		}
	}
	return err
}
