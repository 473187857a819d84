package systems

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/lint"
	"github.com/pleat/pleat/transform/statement"
)

// A Node is a state in a [Sketch].
type Node struct {
	State   term.Term
	Initial bool
	Edges   []Edge
	More    bool // it has, or may have, transitions that are left out
}

// An Edge is a transition to the node with the index To.
type Edge struct {
	To     int
	Action term.Term // nil if the system has no actions
}

const (
	maxSketchedAnswers = 1000 // of init, or of trans in one state
	maxSketchedActions = 10   // between two states
)

var errEnough = errors.New("enough initial states")

// Sketch returns a part of the state graph that is small enough to draw: the
// states given, and up to extra others, nearest the start first. whole reports
// that nothing is left out. Unlike an exploration it keeps up to ten actions
// between two states, and it leaves out the transitions of a state in which the
// model fails or reaches a limit.
func Sketch(ctx context.Context, file *statement.File, given []term.Term, extra int, opts Options) (nodes []Node, whole bool, err error) {
	if file, err = file.Program(budget.NewMeter(ctx).Spend); err != nil {
		return nil, false, err
	}
	m, err := describe(file, lint.Read(file), opts.Size)
	if err != nil {
		return nil, false, err
	}
	e := engine.New(engine.Options{Output: io.Discard, ErrorOutput: io.Discard, Memory: opts.Engine.Memory})
	defer e.Close()
	ctx, release := budget.Watch(ctx, opts.limits())
	defer release()
	if err := m.load(ctx, e, &claimSet{}); err != nil && !budget.IsLimit(err) {
		return nil, false, err
	}
	s := sketch{index: map[string]int{}, room: len(given), queued: map[int]bool{}}
	for _, state := range given {
		s.place(state)
	}
	s.room = extra
	whole = true
	answers := 0
	err = m.eachInitial(ctx, func(state term.Term) error {
		if i, ok := s.place(state); ok {
			s.nodes[i].Initial = true
			s.enqueue(i)
		} else {
			whole = false
		}
		if answers++; answers == maxSketchedAnswers {
			return errEnough
		}
		return nil
	})
	whole = whole && err == nil
	e.Forbid(engine.Changes | engine.Chance)
	for next, unqueued := 0, 0; next < len(s.nodes); next++ {
		for ; next == len(s.queue); unqueued++ { // a given state that nothing so far leads to
			s.enqueue(unqueued)
		}
		s.expand(ctx, m, s.queue[next])
		whole = whole && !s.nodes[s.queue[next]].More
	}
	return s.nodes, whole, nil
}

type sketch struct {
	nodes  []Node
	index  map[string]int // by the key of a state
	room   int            // for new nodes
	queue  []int
	queued map[int]bool
}

// place returns the node of a state, which it adds if there is room.
func (s *sketch) place(state term.Term) (int, bool) {
	key := string(term.AppendKey(nil, state))
	i, ok := s.index[key]
	if !ok && s.room > 0 {
		i, ok, s.room = len(s.nodes), true, s.room-1
		s.index[key], s.nodes = i, append(s.nodes, Node{State: state})
	}
	return i, ok
}

func (s *sketch) enqueue(i int) {
	if !s.queued[i] {
		s.queued[i], s.queue = true, append(s.queue, i)
	}
}

func (s *sketch) expand(ctx context.Context, m *model, from int) {
	answers, actions := 0, map[int][]term.Term{} // by the node that they lead to
	for answer, err := range m.solve(ctx, term.New(stepName, s.nodes[from].State, term.Var(0), term.Var(1))) {
		if answers++; err != nil || answers > maxSketchedAnswers || !term.Ground(answer[1]) {
			s.nodes[from].More = true
			return
		}
		to, ok := s.place(answer[1])
		node, edge := &s.nodes[from], Edge{To: to}
		if !ok {
			node.More = true
			continue
		}
		if m.labelled() {
			edge.Action = answer[0]
		}
		switch same := func(action term.Term) bool { return action == nil || term.Equal(action, edge.Action) }; {
		case slices.ContainsFunc(actions[to], same):
		case len(actions[to]) == maxSketchedActions:
			node.More = true
		default:
			node.Edges, actions[to] = append(node.Edges, edge), append(actions[to], edge.Action)
		}
		s.enqueue(to)
	}
}
