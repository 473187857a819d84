package syntax_test

import (
	"testing"

	"github.com/pleat/pleat/engine/syntax"
)

func TestOperatorsOfClpfdComeWithTheLibrary(t *testing.T) {
	for header, wantErrors := range map[string]int{
		"": 1, ":- use_module(library(clpq)).": 1, ":- use_module(library(clpfd)).": 0, ":- use_module([library(lists), library(clpfd)]).": 0,
	} {
		errors := 0
		for _, err := range syntax.Read(syntax.Source{Name: "m.pl", Data: []byte(header + "\np(X) :- X in 1..5, X #> 2.\n")}, nil) {
			if err != nil {
				errors++
			}
		}
		if errors != wantErrors {
			t.Errorf("after %q: %d errors, want %d", header, errors, wantErrors)
		}
	}
}
