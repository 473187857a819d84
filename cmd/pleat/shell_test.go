package main

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/shell"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/trace"
)

func TestRescueKeepsUnsavedSteps(t *testing.T) {
	t.Chdir(t.TempDir())
	in, err := input.Read(t.Context(), "token_ring")
	succeed(t, err)
	c := console{shell: shell.New(in.File, shell.Options{Out: io.Discard})}
	succeed(t, c.shell.Run(t.Context(), syntax.Pos{}, "auto"))
	_, err = c.rescue()
	succeed(t, err)

	paths, err := filepath.Glob("unsaved-*.trace")
	if err != nil || len(paths) != 1 {
		t.Fatal(paths, err)
	}
	saved, err := syntax.Open(paths[0])
	succeed(t, err)
	results, _, err := prove.Replay(t.Context(), in.File, saved, nil, prove.Options{})
	if err != nil || results[0].Verdict != trace.Proved {
		t.Errorf("got %+v, %v", results, err)
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
