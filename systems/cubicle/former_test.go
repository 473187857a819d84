package cubicle_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
)

// An old trace can be offered for any model, so the former translation must refuse it or mean the same.
func TestFormerAgreesWithTheInterpreter(t *testing.T) {
	taken := 0
	eachTrial(t, func(t trial) {
		former, err := t.file.Former(nil)
		if _, refused := errors.AsType[*syntax.Error](err); refused {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		taken++
		size := len(t.processes)
		opts := systems.Options{Size: &size, Jobs: 1}
		explored, err := systems.Explore(t.Context(), former, opts)
		if t.worlds == nil && err != nil && strings.Contains(err.Error(), "there is no initial state") {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		pointers := slices.ContainsFunc(t.variables, func(v variable) bool { return v.sort == "proc" })
		if !pointers && int(explored.States) != len(t.worlds) {
			t.Fatalf("size %d: %d states, want %d", size, explored.States, len(t.worlds))
		}
		for r, err := range systems.Check(t.Context(), former, "safe", opts) {
			if err != nil || len(r.Run.States) != t.shortest {
				t.Fatalf("size %d: %s in %d states, %v; want %d", size, r.Verdict, len(r.Run.States), err, t.shortest)
			}
		}
	})
	if taken == 0 {
		t.Error("every model was refused")
	}
}
