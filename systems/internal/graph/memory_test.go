package graph

import (
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
)

func TestInitialStatesSeldomGrowTheGraph(t *testing.T) {
	e := engine.New(engine.Options{})
	defer e.Close()
	g, err := New(e, Config{Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	const states = 20_000
	growths := 0
	for n := range states {
		before := cap(g.labels)
		if err := g.AddInitial(term.Int(n)); err != nil {
			t.Fatal(err)
		}
		if cap(g.labels) != before {
			growths++
		}
	}
	if growths > 20 {
		t.Errorf("the labels were copied %d times for %d states", growths, states)
	}
}
