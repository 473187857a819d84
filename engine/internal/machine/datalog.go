package machine

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Datalog, here, is rules whose arguments are variables or ground, and whose bodies bind
// every variable of the head. A body has only calls of the user's predicates, = and tests
// that can raise no error. All recursion is tabled. So every call ends, with ground answers.

// A datalogGoal is a goal of such a body.
type datalogGoal struct {
	goal  term.Term
	pred  *pred      // that it calls; nil for = and for a test
	needs []term.Var // what a test must have bound
}

// boundVars are the variables that the goals so far have bound.
type boundVars map[term.Var]bool

func (b boundVars) has(arg term.Term) bool {
	v, isVar := arg.(term.Var)
	return !isVar || b[v]
}

func (g datalogGoal) isEquation() bool {
	_, ok := term.As(g.goal, "=", 2)
	return ok
}

func (g datalogGoal) isReady(bound boundVars) bool {
	if g.isEquation() {
		return slices.ContainsFunc(term.Args(g.goal), bound.has)
	}
	return !slices.ContainsFunc(g.needs, func(v term.Var) bool { return !bound[v] })
}

func (g datalogGoal) bind(bound boundVars) {
	if g.pred != nil || g.isEquation() {
		for v := range term.Vars(g.goal) {
			bound[v] = true
		}
	}
}

func isFlat(goal term.Term) bool {
	return !slices.ContainsFunc(term.Args(goal), func(arg term.Term) bool {
		_, isVar := arg.(term.Var)
		return !isVar && !term.Ground(arg)
	})
}

// datalogBody returns the goals of a rule, if it is Datalog in the order in which it is written.
func (m *Machine) datalogBody(r *rule) (goals []datalogGoal, ok bool) {
	bound, body := boundVars{}, term.Flatten(",", m.linkedBody(r))
	for i, goal := range body {
		g, plain := datalogGoal{goal: goal}, goal
		f, _ := term.FunctorOf(goal)
		switch g.pred = m.ownPred(f); {
		case g.pred != nil, goal == trueAtom, g.isEquation():
		case f.Arity == 2 && slices.Contains([]term.Atom{`\=`, "==", `\==`, "@<", "@>", "@=<", "@>="}, f.Name):
			g.needs = slices.Collect(term.Vars(goal))
		case f.Arity == 1 && slices.Contains([]term.Atom{`\+`, "not", "tnot", "not_exists", "sk_not"}, f.Name):
			plain = term.Args(goal)[0]
			if negated, _ := term.FunctorOf(plain); m.ownPred(negated) == nil {
				return nil, false
			}
			elsewhere := slices.Collect(term.Vars(term.List(slices.Concat([]term.Term{r.head}, body[:i], body[i+1:])...)))
			g.needs = slices.DeleteFunc(slices.Collect(term.Vars(goal)), func(v term.Var) bool {
				return f.Name != "tnot" && !slices.Contains(elsewhere, v)
			})
		default:
			return nil, false
		}
		if !isFlat(plain) || !g.isReady(bound) {
			return nil, false
		}
		g.bind(bound)
		goals = append(goals, g)
	}
	return goals, isFlat(r.head) && !slices.ContainsFunc(term.Args(r.head), func(arg term.Term) bool { return !bound.has(arg) })
}

// isDatalog is given all the predicates that the first reaches.
func (m *Machine) isDatalog(preds []*pred) bool {
	untabled := map[*pred][]*pred{} // what each calls
	for _, p := range preds {
		if p.foreign != nil || p.choosesAnswers() {
			return false
		}
		for _, r := range p.clauses.rules {
			if r == nil {
				continue
			}
			goals, ok := m.datalogBody(r)
			if !ok {
				return false
			}
			for _, g := range goals {
				if callee := m.calleeOf(g); callee != nil && p.table == nil {
					untabled[p] = append(untabled[p], callee)
				}
			}
		}
	}
	for before := -1; before != len(untabled); { // what is left leads to a cycle
		before = len(untabled)
		maps.DeleteFunc(untabled, func(_ *pred, callees []*pred) bool {
			return !slices.ContainsFunc(callees, func(q *pred) bool { return untabled[q] != nil })
		})
	}
	return len(untabled) == 0
}

// calleeOf returns the predicate that a goal calls or negates, or nil.
func (m *Machine) calleeOf(g datalogGoal) *pred {
	if args := term.Args(g.goal); g.pred == nil && len(args) == 1 {
		f, _ := term.FunctorOf(args[0])
		return m.ownPred(f)
	}
	return g.pred
}
