package picture

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
)

func TestSequences(t *testing.T) {
	const clpq = ":- use_module(library(clpq))."
	for _, c := range []struct{ name, program, states, actions, want string }{
		{"no messages or clocks", "", "[[a,a], [b,a]]", "[go(1)]", ""},
		{"a counter", "", "[s(0,[a,a]), s(1,[a,a])]", "[count]", ""},
		{"a queue", "", "[s([],[a,a]), s([m],[b,a]), s([],[b,b])]", "[put(1), get(2)]", "1 2: put(1)@1!m get(2)@2?0"},
		{"a message at the start", "", "[s([m],[a,a]), s([n],[b,a]), s([],[b,a])]", "[put(1), drop]", "drop 1 2: put(1)@1?takes m!n drop@drop?0"},
		{"whole clocks", "", "[[p(a,0),p(a,1)], [p(a,2),p(a,3)], [p(a,2),p(b,0)]]", "[tick, go(2)]", "1 2: tick +2@ go(2)@2"},
		{"rates that differ", clpq, "[s(a-0,a-1), s(a-1r2,a-0), s(b-0,b-0)]", "[wait, meet]", "arg 1 arg 2: wait@ meet@arg 1,arg 2"},
	} {
		p, run := read(t, c.program, systems.Run{States: items(t, c.states), Actions: items(t, c.actions)})
		got := ""
		if s := p.sequence(t.Context(), run); s != nil {
			got = strings.Join(s.lines, " ") + ":"
			for _, e := range s.events {
				got += " " + e.action + "@" + strings.Join(e.lines, ",")
				for _, sender := range e.senders {
					got += fmt.Sprint("?", sender)
				}
				got += strings.Join(slices.Concat([]string{""}, e.takes), "?") + strings.Join(slices.Concat([]string{""}, e.sends), "!")
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestArrowCrossesPanels(t *testing.T) {
	s := &sequence{lines: []string{"1", "2"}, events: slices.Repeat([]event{{lines: []string{"1"}}}, 50)}
	s.events = append(s.events, event{lines: []string{"2"}, senders: []int{0}})
	panels := s.chart().Panels
	x, y := 0.0, panels[0].Boxes[0].bottom
	for i, p := range panels {
		a := p.Arrows[0]
		if a.X1 != x || a.Y1 != y || a.Ends != (i == len(panels)-1) || p.Bottom-p.Top > panelHeight {
			t.Errorf("panel %d, from %d to %d, has %+v", i, p.Top, p.Bottom, a)
		}
		x, y = a.X2, a.Y2
	}
	if len(panels) < 3 || x != 100 {
		t.Errorf("after %d panels the arrow ends at %v%%", len(panels), x)
	}
}

func TestLongSequenceKeepsItsEnd(t *testing.T) {
	var run systems.Run
	for i := range 2 * maxEvents {
		run.States = append(run.States, term.List(term.Int(i), term.Int(i)))
	}
	p, r := read(t, "", run)
	s := p.sequence(t.Context(), r)
	if len(s.events) != maxEvents || s.events[maxEvents-1].number != len(run.States)-1 || s.notes[0] != "Not shown: the first 199 steps." {
		t.Errorf("%d events, with the notes %q", len(s.events), s.notes)
	}
}
