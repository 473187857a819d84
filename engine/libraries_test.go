package engine_test

import (
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
)

func TestLibrariesThatAreThereCanBeNamed(t *testing.T) {
	for library, goal := range map[string]string{
		"dcg/basics": "phrase(digits(`12`), `12`)",
		"debug":      "assertion(true)",
		"heaps":      "empty_heap(_)",
		"option":     "option(a(1), [a = 1])",
		"rbtrees":    "rb_new(_)",
		"ugraphs":    "top_sort([a-[]], [a])",
		"listing":    "portray_clause(a)",
	} {
		e := engine.New(engine.Options{})
		err := e.Consult(t.Context(), syntax.Source{Name: "header.pl", Data: []byte(":- use_module(library(" + library + ")).")})
		if err == nil {
			err = firstAnswer(t, e, goal)
		}
		e.Close()
		if err != nil {
			t.Errorf("%s: %v", library, err)
		}
	}
}
