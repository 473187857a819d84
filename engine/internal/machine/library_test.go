package machine

import (
	"io/fs"
	"maps"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// The index rests on the files' layout, and nothing parses a clause until it is called.
func TestLibraryIndexHasEveryClause(t *testing.T) {
	want := map[term.Functor]int{}
	files, _ := fs.Glob(libraryFiles, "library/*.pl")
	for _, file := range files {
		data, _ := libraryFiles.ReadFile(file)
		for c, err := range syntax.Read(syntax.Source{Name: file, Data: data}, nil) {
			if err != nil {
				t.Fatal(err)
			}
			head, _ := splitClause(c.Term)
			if f, _ := term.FunctorOf(head); f.Name != ":-" {
				want[f]++
			}
		}
	}
	for f, n := range want {
		if got := len(readLibrary(f.Name)[f.Arity].clauses); got != n || builtins[f] != nil {
			t.Errorf("%v: the index has %d of %d clauses; also in Go: %t", f, got, n, builtins[f] != nil)
		}
	}
}

// A module's private predicate could take the place of a built-in that the reader does not know of.
func TestReaderKnowsEveryBuiltIn(t *testing.T) {
	all := slices.Concat(slices.Collect(maps.Keys(builtins)), slices.Collect(maps.Keys(tests)), slices.Collect(maps.Keys(macros)))
	for name := range libraryIndex() {
		for arity := range readLibrary(name) {
			all = append(all, term.Functor{Name: name, Arity: arity})
		}
	}
	ops := syntax.NewOps()
	for range syntax.Read(syntax.Source{Data: []byte("m:p. :- use_module([library(dcg/basics), library(basics), library(listutil), library(clpfd), library(clpq), library(dcg/high_order), library(dcgs), library(reif), library(samsort)]).")}, ops) {
	}
	for _, f := range all {
		_, private := ops.ResolveQuery(syntax.Predicate{Module: syntax.User, Functor: f}, func(p syntax.Predicate) bool { return p.Module == "m" })
		if private && !isInternal(f) && !syntax.Protected(f) {
			t.Errorf("add %s/%d to the reader's libraries", f.Name, f.Arity)
		}
	}
}
