// Package clauses translates claims into tabled Prolog. The translation defines
// what a formula means, and the tests hold the graph algorithms equal to it.
//
// Each subformula with a truth value becomes a predicate on states. A least
// fixpoint is a tabled recursion, and a greatest one is tnot of its dual, so the
// program is stratified. Where fixpoints alternate that would not do: the outer one
// is then approximated in numbered stages, up to the first that changes nothing.
// The fair paths of an automaton are such a fixpoint.
package clauses

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/decide"
	"github.com/pleat/pleat/systems/internal/formula"
)

// A Program collects the text of a translation.
type Program struct {
	model, rules, verdicts strings.Builder
	taken                  map[term.Atom]bool
	initial, step, next    string
	reachable, verdict     string
	enabled                string // empty until the fair actions are written
	count                  int
	claim                  *decide.Claim
	defined                map[goal]string
	stages                 map[*formula.Formula]string   // the predicate of each approximated fixpoint
	around                 map[*formula.Formula][]string // the variables of the quantifiers and the stages that a subformula depends on
}

type goal struct {
	formula *formula.Formula
	value   bool
}

// New starts a translation with the model's own clauses. The goal initial gives
// the initial states S, and step the transitions from S by A to T.
func New(model []syntax.Clause, initial, step string) *Program {
	p := &Program{
		taken:   map[term.Atom]bool{},
		defined: map[goal]string{}, stages: map[*formula.Formula]string{}, around: map[*formula.Formula][]string{},
	}
	p.copyModel(model)
	p.initial, p.step, p.next = p.name("initial"), p.name("step"), p.name("next")
	p.reachable, p.verdict = p.name("reachable"), p.name("verdict")
	fmt.Fprintf(&p.rules, "\n%% The system.\n%s(S) :- %s.\n%s(S, A, T) :- %s.\n", p.initial, initial, p.step, step)
	fmt.Fprintf(&p.rules, "\n%% A state with no successor repeats.\n%[1]s(S, T) :- %[2]s(S, _, T).\n%[1]s(S, S) :- \\+ %[2]s(S, _, _).\n", p.next, p.step)
	fmt.Fprintf(&p.rules, "\n:- table %[1]s/1.\n%[1]s(S) :- %[2]s(S).\n%[1]s(T) :- %[1]s(S), %[3]s(S, _, T).\n", p.reachable, p.initial, p.step)
	return p
}

// Add translates a claim.
func (p *Program) Add(name string, c *decide.Claim) {
	p.claim = c
	head, broken := atom(p.verdict, nil, syntax.Format(term.Atom(name)), "V"), p.broken(c.Formula, nil)
	fmt.Fprintln(&p.verdicts, rule(head, fmt.Sprintf("( %s(S), %s -> V = fails ; V = holds )", p.initial, broken)))
}

// broken returns a goal that succeeds if f is false in the initial state S. The
// quantifiers around f have given values to some variables.
func (p *Program) broken(f *formula.Formula, bound []string) string {
	if !f.Op.Quantifier() {
		for part := range f.All {
			p.around[part] = slices.Clip(bound)
		}
		return p.call(goal{f, false}, "S")
	}
	for _, v := range f.Bound {
		bound = append(bound, format(v))
	}
	answer, inner := inState(f.Range()), p.broken(f.Args[0], bound)
	if f.Op == formula.Forall {
		return answer + ", " + inner
	}
	return fmt.Sprintf(`\+ ( %s, \+ ( %s ) )`, answer, inner)
}

// inState returns the goal that calls a closure in the state S.
func inState(closure term.Term) string {
	name, _ := term.FunctorOf(closure)
	state := term.Var(term.Span(closure))
	return withNames(term.New(name.Name, append(term.Args(closure), state)...), state)
}

// String returns the whole program.
func (p *Program) String() string {
	return fmt.Sprintf("%% A model and its claims as tabled clauses. Query: %s(Claim, Verdict)\n\n%s%s\n%% The claims.\n%s",
		p.verdict, &p.model, &p.rules, &p.verdicts)
}

// name returns a predicate name that the model does not have.
func (p *Program) name(want string) string {
	for p.taken[term.Atom(want)] {
		want += "_"
	}
	return want
}

func (p *Program) numbered(stem string) string {
	p.count++
	return p.name(fmt.Sprint(stem, p.count))
}

func atom(name string, stages []string, args ...string) string {
	return name + "(" + strings.Join(slices.Concat(stages, args), ", ") + ")"
}

// call returns a goal that succeeds, binding nothing, if g holds in a state.
func (p *Program) call(g goal, state string) string {
	f := g.formula
	switch {
	case f.Op == formula.True || f.Op == formula.False:
		return fmt.Sprint(g.value == (f.Op == formula.True))
	case f.Op == formula.Not:
		return p.call(p.arg(g, 0), state)
	case f.Op == formula.Var && p.stages[f.Binder] != "":
		return negateUnless(g.value, atom(p.stages[f.Binder], p.inside(f.Binder), state))
	case f.Op == formula.Var:
		return p.call(goal{f.Binder, g.value}, state)
	case f.Op == formula.Atom || f.Op == formula.Deadlock:
		test := atom(p.step, nil, state, "_", "_")
		if f.Op == formula.Atom {
			test = atom(p.predicate(goal{f, true}), p.around[f], state)
		}
		if g.value == (f.Op == formula.Atom) {
			return `\+ \+ ` + test
		}
		return `\+ ` + test
	}
	direct := inductive(g)
	return negateUnless(direct, atom(p.predicate(goal{f, g.value == direct}), p.around[f], state))
}

func negateUnless(positive bool, call string) string {
	if positive {
		return call
	}
	return "tnot(" + call + ")"
}

// inductive reports whether g has clauses of its own. If not, its opposite has.
func inductive(g goal) bool {
	switch op := g.formula.Op; op {
	case formula.Mu, formula.Nu:
		return g.value == (op == formula.Mu || staged(g.formula))
	case formula.EF, formula.AG, formula.EU, formula.EG, formula.AF, formula.AU, formula.LTL:
		return g.value == op.Existential()
	}
	return true
}

// staged reports whether a fixpoint's variable occurs in one that cannot share its recursion.
func staged(binder *formula.Formula) bool {
	var within func(f *formula.Formula, flipped bool) bool
	within = func(f *formula.Formula, flipped bool) bool {
		if f != binder && !slices.Contains(f.Free, binder) {
			return false
		}
		if f != binder && (f.Op == formula.Mu || f.Op == formula.Nu) && ((f.Op != binder.Op) != flipped || staged(f)) {
			return true
		}
		for i, a := range f.Args {
			if within(a, flipped != f.Negates(i)) {
				return true
			}
		}
		return false
	}
	return within(binder, false)
}

// inside returns the variables for the stages that the arguments of f can depend on.
func (p *Program) inside(f *formula.Formula) []string {
	if p.stages[f] == "" {
		return p.around[f]
	}
	return append(slices.Clip(p.around[f]), fmt.Sprint("K", len(p.around[f])))
}

func (p *Program) arg(g goal, i int) goal {
	a := g.formula.Args[i]
	if a.Free != nil {
		p.around[a] = p.inside(g.formula)
	}
	return goal{a, g.value != g.formula.Negates(i)}
}

// predicate returns the name of g's predicate, and writes its clauses the first time.
func (p *Program) predicate(g goal) string {
	if p.defined[g] != "" {
		return p.defined[g]
	}
	f, name := g.formula, p.numbered(fmt.Sprint(g.value, "_"))
	p.defined[g] = name
	head := atom(name, p.around[f], "S")
	var bodies []string
	var helpers string
	first := func(state string) string { return p.call(p.arg(g, 0), state) }
	last := func(state string) string { return p.call(p.arg(g, len(f.Args)-1), state) }
	existential := f.Op.Existential() == g.value

	switch f.Op {
	case formula.Atom:
		bodies = []string{inState(f.Term)}
	case formula.And, formula.Or, formula.Implies:
		bodies = []string{first("S"), last("S")}
		if !existential {
			bodies = []string{strings.Join(bodies, ", ")}
		}
	case formula.EX, formula.AX, formula.Box, formula.Dia:
		if existential {
			bodies = []string{p.successor(f) + ", " + first("T")}
			break
		}
		all := p.numbered("all_")
		bodies = []string{"findall(T, (" + p.successor(f) + "), Ts), " + atom(all, p.around[f], "Ts")}
		helpers = fmt.Sprintf("%s.\n%s\n", atom(all, anonymous(p.around[f]), "[]"),
			rule(atom(all, p.around[f], "[T|Ts]"), first("T")+", "+atom(all, p.around[f], "Ts")))
	case formula.EF, formula.AG, formula.EU:
		onward := atom(p.step, nil, "S", "_", "T") + ", " + atom(name, p.around[f], "T")
		if f.Op == formula.EU {
			onward = first("S") + ", " + onward
		}
		bodies = []string{last("S"), onward}
	case formula.Mu, formula.Nu:
		bodies = make([]string, 1)
		if staged(f) {
			bodies[0], helpers = p.approximate(g)
		} else {
			bodies[0] = first("S")
		}
	default:
		bodies = make([]string, 1)
		bodies[0], helpers = p.fairPaths(f)
	}

	fmt.Fprintf(&p.rules, "\n%% %s is %t.\n", abridged(f.Term), g.value)
	if f.Op != formula.Atom {
		fmt.Fprintf(&p.rules, ":- table %s/%d.\n", name, len(p.around[f])+1)
	}
	for _, body := range bodies {
		fmt.Fprintln(&p.rules, rule(head, body))
	}
	p.rules.WriteString(helpers)
	return name
}

// successor returns a goal that gives each T that a modal operator sees from S.
func (p *Program) successor(f *formula.Formula) string {
	switch {
	case f.Op == formula.EX || f.Op == formula.AX:
		return atom(p.next, nil, "S", "T")
	case f.Index == formula.AnyAction && !slices.Contains(p.around[f], format(term.Args(f.Term)[0])):
		return atom(p.step, nil, "S", "_", "T")
	}
	return atom(p.step, nil, "S", "A", "T") + `, \+ A \= ` + format(term.Args(f.Term)[0])
}
