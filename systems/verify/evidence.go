package verify

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/systems/verify/internal/finder"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/trace"
)

// This file passes on what comes with a verdict. No verdict rests on it.

// shown returns a task's result, with what the finder says of it.
func (t *task) shown() Result {
	r, found := t.Result, t.found
	r.Basis = nil
	for _, name := range t.Basis {
		r.Basis = append(r.Basis, strings.TrimPrefix(name, r.Function.Package+"."))
	}
	slices.Sort(r.Basis)
	if r.Verdict == trace.Proved || r.Verdict == trace.Refuted {
		r.Unfolds, r.Folds, r.Reused = found.Unfolds, found.Folds, found.Reused
	}
	if r.Verdict != trace.Proved && found.Site != nil {
		r.Position, r.Condition = found.Site.Pos, found.Site.Condition
	}
	if r.Verdict == trace.Refuted {
		for _, b := range found.Bindings {
			r.Bindings = append(r.Bindings, Binding{b.Name, b.Text})
		}
		r.Setup = found.Setup
	}
	for _, c := range found.Conditions {
		r.Conditions = append(r.Conditions, Note{c.Pos, strings.TrimSpace(string(c.State) + " " + string(c.Kind)), c.Text})
	}
	for _, w := range found.Warnings {
		r.Warnings = append(r.Warnings, Note{w.Pos, "warning", w.Message})
	}
	return r
}

// A Test is the Go test of a refutation.
type Test struct {
	Path, Name string
	Command    string // that runs it
}

// Test returns the test that [Verifier.Tests] makes of a refutation, and the zero value for any other result.
func (r Result) Test(dir string) Test {
	if r.Verdict != trace.Refuted {
		return Test{}
	}
	return Test(r.found.Test(r.Function, dir))
}

// A File is one that is to be written.
type File struct {
	Path string
	Data []byte
}

// Tests returns the files for a folder: a failing test for each of some refutations, the sources with their
// annotations as run-time checks, and last the overlay.json that gives them to `go test`. The checks call
// the predicates of theories through the program at the path pleat.
func (v *Verifier) Tests(ctx context.Context, refuted []Result, dir, pleat string) (files []File, err error) {
	var refutations []finder.Refutation
	for _, r := range refuted {
		if r.Verdict == trace.Refuted {
			refutations = append(refutations, r.found.Refutation(ctx, r.Function))
		}
	}
	made, err := finder.Tests(ctx, v.program, refutations, dir, pleat)
	for _, f := range made {
		files = append(files, File(f))
	}
	return files, err
}

// WriteClauses writes a file for package prove, with a theorem for each function that is written.
func WriteClauses(ctx context.Context, w io.Writer, functions []*golang.Function) error {
	return finder.WriteClauses(ctx, w, functions)
}
