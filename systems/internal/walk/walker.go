package walk

import (
	"context"
	"math/rand/v2"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/decide"
	"github.com/pleat/pleat/systems/internal/graph"
)

// Clauses are what a walker needs beside '$move'(S, A, T, K), a step by clause number K of trans.
// For each step they give two answers: its action with K, and then its state with -1.
const Clauses = `
'$walk'(S, X, L) :- '$move'(S, A, T, K), ( L = K, ( ground(A) -> X = A ; '$ground'(A, X) ) ; L = -1, X = T ).
'$sorted_walk'(S, X, L) :-
	findall(m(K, B, T), ( '$move'(S, A, T, K), ( ground(A) -> B = A ; '$ground'(A, B) ) ), Moves),
	sort(Moves, Sorted), '$each_move'(Sorted, X, L).
'$each_move'([m(K, A, T)|Moves], X, L) :- ( L = K, X = A ; L = -1, X = T ; '$each_move'(Moves, X, L) ).
` + decide.Ground

// A walker stands in one state, and works out what is true there and what follows when it is asked.
//
// An engine never gives back the terms that it has stored or the tables that it has filled.
// So each walker has its own, which it replaces when that has grown.
type walker struct {
	*Config
	ctx   context.Context
	claim *Claim

	engine   *engine.Engine
	worker   *engine.Worker
	baseline int64 // the engine's size after its first steps
	age      int   // in states
	actions  map[string]*action

	state              []byte // packed
	labelled, expanded bool
	truth              []bool // of each state predicate
	moves              []move
	data               []byte // of the moves
	err                error  // what has gone wrong in this state; its answers then mean nothing
	inLabel            bool   // it was a state predicate

	pending [][]*goal // for each watch
	spare   []*goal
	chooser
}

// A move is a step that the walker can take.
type move struct {
	*action
	clause               int64
	start, middle, limit int // in data: its packed action, then its state
}

func newWalker(ctx context.Context, config *Config, claim *Claim) *walker {
	w := &walker{Config: config, ctx: ctx, claim: claim, pending: make([][]*goal, len(claim.watches))}
	if n := len(claim.Atoms); n > 0 {
		w.truth = make([]bool, claim.Atoms[n-1]+1)
	}
	w.random = rand.New(&w.source)
	return w
}

func (w *walker) close() {
	if w.worker != nil {
		w.worker.Close()
	}
	if w.engine != nil {
		w.engine.Close()
	}
	w.engine, w.worker = nil, nil
}

// enter puts the walker in a state, with a new engine if it has none.
func (w *walker) enter(state term.Term) (err error) {
	if w.worker == nil {
		w.close()
		if w.engine, err = w.Load(w.ctx); err == nil {
			w.worker, err = w.engine.NewWorker()
		}
		if err != nil {
			return err
		}
		if w.sorted {
			w.worker.AllowOrder()
		}
		w.baseline, w.age, w.actions = 0, 0, map[string]*action{}
	}
	packed, err := w.worker.Pack(state)
	w.goTo(packed)
	return err
}

func (w *walker) goTo(packed []byte) {
	w.state, w.labelled, w.expanded, w.err, w.inLabel = append(w.state[:0], packed...), false, false, nil, false
}

// agePerLook is how many states pass between looks at the engine's size.
const agePerLook = 64

// renew replaces an engine that has grown. A large one may double, so that loading takes a small share of the time.
func (w *walker) renew() error {
	if w.age++; w.age%agePerLook != 0 {
		return nil
	}
	used := w.worker.Memory()
	if w.baseline == 0 {
		w.baseline = used
	}
	if used < w.baseline+max(w.Room, w.baseline) {
		return nil
	}
	state, err := w.worker.Unpack(w.state)
	if err != nil {
		return err
	}
	w.close()
	return w.enter(state)
}

// begin puts the walker at the start of a walk, and returns which state that is.
func (w *walker) begin(number int64) (start int, err error) {
	w.source.Seed(mix(w.Seed, 0), mix(w.Seed, uint64(number)+1))
	start = w.Starts.choose(w.Seed, number, w.random)
	w.chooser.begin(w.Depth)
	if err := budget.Cause(w.ctx); err != nil {
		return start, err
	}
	return start, w.enter(w.Starts.States[start])
}

// walk goes on until no watch is left, the claim is settled in its first state, or there is no further step.
func (w *walker) walk(number int64) (r report) {
	r.number = number
	if r.start, r.err = w.begin(number); r.err != nil {
		return r
	}
	for i, g := range w.claim.watches {
		if w.pending[i] = w.pending[i][:0]; g != nil {
			w.pending[i] = append(w.pending[i], g)
		}
	}
	for ; ; r.steps++ {
		if r.err = w.renew(); r.err != nil {
			return r
		}
		known, open := len(r.seen), false
		for i, goals := range w.pending {
			later, met := w.advance(goals, w.spare[:0])
			if w.pending[i], w.spare, open = later, goals, open || len(later) > 0; met {
				r.seen = r.seen.with(i, number)
			}
		}
		if len(r.seen) > known && (w.claim.settles(false, r.start, r.seen) || w.claim.settles(true, r.start, r.seen)) {
			return r
		}
		var m move
		if open = open && r.steps < int64(w.Depth); open {
			m, open = w.randomMove()
		}
		if !open {
			r.err = w.fault(int(r.steps))
			return r
		}
		w.goTo(w.target(m))
	}
}

// randomMove chooses the next step, if there is one that can make a difference.
func (w *walker) randomMove() (move, bool) {
	if w.expand(); w.err != nil {
		return move{}, false
	}
	return w.choose(w.moves, func(m move) bool { return w.claim.countsSteps || string(w.target(m)) != string(w.state) })
}

// fault returns the walker's error, with the state in which the model failed.
func (w *walker) fault(depth int) error {
	if w.err == nil || budget.IsLimit(w.err) {
		return w.err
	}
	state, err := w.worker.Unpack(w.state)
	if err != nil {
		return err
	}
	return &Fault{state, depth, w.inLabel, w.err}
}

func (w *walker) holds(atom int) bool {
	if !w.labelled && w.err == nil {
		clear(w.truth)
		w.err = w.worker.Image(w.ctx, w.Atoms, w.state, func(_ []byte, k int64) bool {
			w.truth[w.claim.Atoms[k]] = true
			return true
		})
		w.labelled, w.inLabel = true, w.err != nil
	}
	return w.truth[atom]
}

// stuck reports whether the state surely has no successor.
func (w *walker) stuck() bool {
	w.expand()
	return len(w.moves) == 0 && w.err == nil
}

func (w *walker) target(m move) []byte { return w.data[m.middle:m.limit] }

const maxMoves = 1_000_000 // as in the graph

// expand finds the moves.
func (w *walker) expand() {
	if w.expanded || w.err != nil {
		return
	}
	w.expanded, w.moves, w.data = true, w.moves[:0], w.data[:0]
	if w.err = budget.Cause(w.ctx); w.err != nil {
		return
	}
	relation := term.Atom("$walk")
	if w.sorted {
		relation = "$sorted_walk"
	}
	w.err = w.worker.Image(w.ctx, relation, w.state, w.addAnswer)
	if len(w.moves) > maxMoves {
		w.err = graph.ErrBranching
	}
	for i := 0; i < len(w.moves) && w.err == nil; i++ {
		m := &w.moves[i]
		m.action, w.err = w.actionOf(w.data[m.start:m.middle])
	}
}

func (w *walker) addAnswer(packed []byte, clause int64) bool {
	start := len(w.data)
	if w.data = append(w.data, packed...); clause >= 0 {
		w.moves = append(w.moves, move{clause: clause, start: start, middle: len(w.data)})
	} else {
		w.moves[len(w.moves)-1].limit = len(w.data)
	}
	return len(w.moves) <= maxMoves
}

// maxActions is how many a walker remembers.
const maxActions = 1 << 14

func (w *walker) actionOf(packed []byte) (*action, error) {
	if a := w.actions[string(packed)]; a != nil {
		return a, nil
	}
	t, err := w.worker.Unpack(packed)
	if err != nil {
		return nil, err
	}
	if len(w.actions) == maxActions {
		clear(w.actions)
	}
	a := newAction(t)
	w.actions[string(packed)] = a
	return a, nil
}
