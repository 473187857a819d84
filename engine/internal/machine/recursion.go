package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A recursion is what the rules that a subsumptive table reaches allow it to do.
type recursion struct {
	reaches map[*pred]bool
	// mayWait says that a call may wait for an incomplete general subgoal. That joins their
	// components, so no cut, negation, aggregate or mode may lie on a cycle through the table.
	mayWait bool
	datalog *datalog
	unread  []*pred // all that it reaches, until [Machine.bottomUpRules] has looked at them
}

// recursionOf keeps its result until the program changes, other than by the facts that an evaluation keeps for itself.
func (m *Machine) recursionOf(t *table) *recursion {
	if r := m.recursions[t]; r != nil {
		return r
	}
	g := &callGraph{m: m, reached: map[*pred]bool{t.pred: true}, todo: []*pred{t.pred}, callers: map[*pred][]*pred{}}
	for i := 0; i < len(g.todo); i++ {
		g.caller = g.todo[i]
		for _, r := range g.caller.clauses.rules {
			if r != nil {
				g.addGoal(m.linkedBody(r), 0, g.caller.choosesAnswers())
			}
		}
	}
	r := &recursion{reaches: g.reached, mayWait: !g.callsUnknown && !g.commitsTo(t.pred), unread: g.todo}
	if m.recursions == nil {
		m.recursions = map[*table]*recursion{}
	}
	m.recursions[t] = r
	return r
}

// bottomUpRules returns nil unless a table may be evaluated from the facts up.
func (m *Machine) bottomUpRules(t *table) *datalog {
	r := m.recursionOf(t)
	if r.mayWait && r.unread != nil {
		if d := m.datalogOf(r.unread); d != nil && !slices.Contains(d.preds[t.pred].inputs, true) {
			r.datalog = d
		}
		r.unread = nil
	}
	return r.datalog
}

// restsOnFacts reports whether the order of some body may rest on p's facts being numbers.
func (m *Machine) restsOnFacts(p *pred) bool {
	for _, r := range m.recursions {
		if r.datalog != nil && r.datalog.compares && r.reaches[p] {
			return true
		}
	}
	return false
}

// choosesAnswers reports whether what p's table keeps depends on the order in which answers come.
func (p *pred) choosesAnswers() bool {
	return p.table != nil && (p.table.moded != nil || p.table.limitsAnswers())
}

// A callGraph has the user's predicates that one of them reaches.
type callGraph struct {
	m            *Machine
	reached      map[*pred]bool
	todo         []*pred // all of them, in order
	caller       *pred
	callers      map[*pred][]*pred
	committed    []*pred // those of which some caller needs all the answers, or only the first
	callsUnknown bool
}

// addGoal adds the calls in a goal that gets some extra arguments. It reports whether the goal has a cut.
func (g *callGraph) addGoal(goal term.Term, extra int, committed bool) (cuts bool) {
	f, ok := term.FunctorOf(goal)
	args := term.Args(goal)
	f.Arity += extra
	if !ok {
		g.callsUnknown = true
		return false
	} else if p := g.m.ownPred(f); p != nil {
		g.addCall(p, committed)
		return false
	}
	isOr := f.Name == ";" || f.Name == "|"
	switch {
	case f.Name == "!":
		return true
	case f.Name == "," && len(args) == 2:
		goals := term.Flatten(",", goal)
		for i := len(goals) - 1; i >= 0; i-- {
			cuts = g.addGoal(goals[i], 0, committed || cuts) || cuts
		}
		return cuts
	case isOr && len(args) == 2, isBranch(goal):
		cuts = g.addGoal(args[0], 0, committed || !isOr)
		return g.addGoal(args[1], 0, committed) || cuts
	}
	positions, extra := libraryPositions(f)
	if f.Name == ":" || extra == aName || extra == aGrammarBody {
		g.callsUnknown = true
	}
	if extra < 0 {
		return false
	}
	waits := f.Name == "call" || f.Name == "tnot" || f.Name == "not_exists" || f.Name == "sk_not"
	for _, i := range positions {
		if 0 <= i && i < len(args) {
			g.addGoal(args[i], extra, committed || !waits)
		} else {
			g.callsUnknown = true
		}
	}
	return false
}

// ownPred returns the user's definition of a predicate, or nil.
func (m *Machine) ownPred(f term.Functor) *pred {
	if p := m.user[m.atoms.functor(f)]; p != nil && p.defined() {
		return p
	}
	return nil
}

func (g *callGraph) addCall(p *pred, committed bool) {
	g.callers[p] = append(g.callers[p], g.caller)
	if committed {
		g.committed = append(g.committed, p)
	}
	if !g.reached[p] {
		g.reached[p], g.todo = true, append(g.todo, p)
	}
}

// commitsTo reports whether some committed call leads to p.
func (g *callGraph) commitsTo(p *pred) bool {
	leads := map[*pred]bool{p: true}
	for todo := []*pred{p}; len(todo) > 0; todo = todo[1:] {
		for _, caller := range g.callers[todo[0]] {
			if !leads[caller] {
				leads[caller], todo = true, append(todo, caller)
			}
		}
	}
	return slices.ContainsFunc(g.committed, func(q *pred) bool { return leads[q] })
}
