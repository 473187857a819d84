package statement

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A function that the engine has and [computable] lacks could hide a transition from a proof.
// The engine lists its functions nowhere, so every word that it quotes is tried.
func TestEveryFunctionOfTheEngineIsComputable(t *testing.T) {
	files, _ := filepath.Glob("../../engine/internal/machine/*.go")
	var names []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if base := filepath.Base(file); strings.HasPrefix(base, "arith") || strings.HasPrefix(base, "constraint") {
			for _, quoted := range regexp.MustCompile("[\"`]([^\"` \n]+)[\"`]").FindAllSubmatch(text, -1) {
				names = append(names, string(quoted[1]))
			}
		}
	}
	slices.Sort(names)
	e := engine.New(engine.Options{})
	defer e.Close()
	found := 0
	for _, name := range slices.Compact(names) {
		for arity := range 4 {
			call := term.New(term.Atom(name), slices.Repeat([]term.Term{term.Int(1)}, arity)...)
			rows, err := e.Query(t.Context(), "F = "+syntax.Style{Quoted: true, IgnoreOps: true}.Format(term.List(call))+
				", F = [E], member(G, [_ is E, {_ = E}, #=(_, E)]), catch(G, _, fail)")
			if err != nil {
				t.Fatal(err)
			}
			if rows.Next() {
				found++
				if !computable(call) {
					t.Errorf("%s/%d is not listed", name, arity)
				}
			}
			rows.Close()
		}
	}
	if found < 60 {
		t.Errorf("only %d functions were found", found)
	}
}
