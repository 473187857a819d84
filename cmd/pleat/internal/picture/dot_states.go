package picture

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
)

const (
	maxRunStates   = 60 // that are drawn of a counterexample
	maxOtherStates = 40
	maxCaptions    = 10 // claims that are named, besides the one whose counterexample is drawn
	runEdge        = `color="#ae1c26", fontcolor="#ae1c26", penwidth=2`
)

// StateGraph returns DOT for the states nearest the start, with the first counterexample marked.
func (r *Report) StateGraph(ctx context.Context, opts systems.Options) (*bytes.Buffer, error) {
	g := r.newDigraph()
	var run systems.Run
	unnamed := 0
	for i, c := range r.Claims {
		caption := strings.TrimSpace(c.Name + " " + c.Verdict)
		if run.States == nil && len(c.Run.States) > 0 {
			run, g.captions = c.Run, append(g.captions, caption+": its counterexample is in red")
		} else if i < maxCaptions {
			g.captions = append(g.captions, caption)
		} else {
			unnamed++
		}
	}
	if unnamed > 0 {
		g.captions = append(g.captions, "and "+screen.Count(unnamed, "more claim"))
	}
	var given []term.Term
	for _, i := range excerpt(run, maxRunStates) {
		given = append(given, run.States[i])
	}
	nodes, whole, err := systems.Sketch(ctx, r.File, given, maxOtherStates, opts)
	if err != nil {
		return nil, err
	}
	if !whole {
		g.captions = append(g.captions, fmt.Sprintf("The graph is cut to %s. A dashed one has transitions that are not shown.", screen.Count(len(nodes), "state")))
	}
	r.drawStates(g, "s", nodes, run)
	return g.finish(), nil
}

// drawStates draws nodes, whose names begin with the prefix, and a run among them.
// It adds the states of the run that they lack.
func (r *Report) drawStates(g *digraph, prefix string, nodes []systems.Node, run systems.Run) {
	model := r.model()
	name := func(i int) string { return fmt.Sprint(prefix, i) }
	shown, onRun := excerpt(run, maxRunStates), map[int]bool{}
	nodeOf := map[int]int{}
	for _, i := range shown {
		at := slices.IndexFunc(nodes, func(n systems.Node) bool { return term.Equal(n.State, run.States[i]) })
		if at < 0 {
			at, nodes = len(nodes), append(nodes, systems.Node{State: run.States[i]})
		}
		nodes[at].Initial = nodes[at].Initial || i == 0
		nodeOf[i], onRun[at] = at, true
	}
	for i, n := range nodes {
		var attributes []string
		if onRun[i] {
			attributes = append(attributes, toneAttributes["bad"])
		}
		if n.Initial {
			attributes = append(attributes, "peripheries=2")
		}
		if n.More {
			attributes = append(attributes, `style="rounded,filled,dashed"`)
		}
		g.add(name(i), model.State(n.State), attributes...)
	}

	taken := map[[2]int][]string{} // the actions of the run between two nodes
	step := func(i, to int, note string) {
		action := ""
		if i < len(run.Actions) {
			action = model.Action(run.States[i], run.Actions[i])
		}
		pair := [2]int{nodeOf[i], nodeOf[to]}
		taken[pair] = append(taken[pair], action)
		if i < len(run.Clauses) {
			action = cmp.Or(action, reading.Place(run.Clauses[i]))
		}
		g.add(name(pair[0])+" -> "+name(pair[1]), strings.TrimSpace(fmt.Sprintf(" %d. %s", i+1, action))+note, runEdge)
	}
	for k := 1; k < len(shown); k++ {
		if from, to := shown[k-1], shown[k]; to == from+1 {
			step(from, to, "")
		} else {
			g.add(name(nodeOf[from])+" -> "+name(nodeOf[to]), screen.Count(to-from, "step")+" not shown", runEdge, "style=dotted")
		}
	}
	if last := len(run.States) - 1; stuck(run) {
		g.add(name(nodeOf[last])+" -> "+name(nodeOf[last]), "no successor", runEdge, "style=dotted")
	} else if run.Loop != nil {
		step(last, *run.Loop, "\n(loops for ever)")
	}

	for from, n := range nodes {
		var targets []int
		actions := map[int][]string{}
		for _, e := range n.Edges {
			action := ""
			if e.Action != nil {
				action = model.Action(n.State, e.Action)
			}
			if slices.Contains(taken[[2]int{from, e.To}], action) {
				continue
			}
			if actions[e.To] == nil {
				targets = append(targets, e.To)
			}
			actions[e.To] = append(actions[e.To], action)
		}
		for _, to := range targets {
			g.add(name(from)+" -> "+name(to), strings.Join(actions[to], "\n"))
		}
	}
}
