package statement

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// ErrForm is the error for a property that the kernel cannot be asked about.
var ErrForm = errors.New("prove takes ag(not(P)), ag(P), ag(implies(P, Q)), ef(P) and eu(P, Q), " +
	"where P and Q are predicates joined by and/2, or/2 and not/1; use `pleat check` for this formula")

// A System names the predicates in the statement of a property.
//
// An invariant has the one obligation Then(S) :- Reach(S), If(S), where
//
//	Reach(S) :- Init(S).
//	Reach(T) :- Reach(S), Trans(S, T).
//
// The forms ef and eu have the one obligation Until(S) :- Init(S), where
//
//	Until(S) :- Then(S).
//	Until(S) :- If(S), Trans(S, T), Until(T).
//
// A zero If stands for true, and a zero Then for false.
//
// If an invariant has provisos, a refutation must show a run on which nothing goes wrong.
// Its Refutable is Then(S) :- Run(S), If(S), \+ Wrong(S), with a Wrong for each state
// predicate that has one, and
//
//	Run(S) :- Init(S), \+ WrongInit(S).
//	Run(T) :- Run(S), Trans(S, T), \+ WrongTrans(S).
type System struct {
	Init, Trans term.Functor
	Reach       term.Functor // zero for ef and eu
	If, Then    term.Functor
	Parts       []string  // a translated model's name for each argument of a state; no verdict rests on them
	Symmetry    term.Term // the form in symmetric/1, or nil; likewise
}

// connective reports whether p is an operator of the temporal formulas, outside
// ltl/1. Any other callable term in a formula is a state predicate.
func connective(p term.Functor) bool { return slices.Contains(connectives, indicator(p)) }

var connectives = []string{
	"true/0", "false/0", "deadlock/0", "not/1", "and/2", "or/2", "implies/2",
	"ag/1", "ef/1", "af/1", "eg/1", "ax/1", "ex/1", "eu/2", "au/2", "ltl/1", "mu/2", "nu/2", "box/2", "dia/2",
}

// site returns where the goals of a claim stand.
func (c Claim) site() site {
	return site{owner: c.Name, text: &c.Clause, names: c.Names, module: c.In(), inClaim: true}
}

func (t *translator) state(c Claim) (*Problem, error) {
	if c.Kind == Property {
		return t.property(c)
	}
	return t.theorem(c)
}

// theorem states an implication, or an equivalence as two.
func (t *translator) theorem(c Claim) (*Problem, error) {
	sides := c.Term.(*term.Compound)
	left, right := sides.Arg(0), sides.Arg(1)
	both := term.New(",", left, right)
	at := c.site().opening(term.Nil, both)
	own, err := t.quantified(both, at)
	if err = Join(err, t.hiddenOnBothSides(left, right, at)); err != nil && !t.definite {
		return nil, err
	}
	at = at.opening(term.List(own...), both)
	forward, bodies, err := t.implication(left, right, "right("+c.Name+")", at)
	var backward []transform.Obligation
	if err == nil && sides.Name() == "<=>" {
		at.scope.met = nil
		backward, _, err = t.implication(right, left, "left("+c.Name+")", at)
	}
	return &Problem{
		Statement: transform.Statement{Name: c.Name, Obligations: append(forward, backward...)},
		entries:   []entry{{"theorem " + c.Name, c.Name, term.List(own...), true, bodies}},
	}, err
}

// implication gives one obligation for each disjunct of left, and the bodies of both sides.
// The head is right itself if that is one literal with no variable of its own, and
// otherwise a helper over the shared variables, which leaves the others existential.
func (t *translator) implication(left, right term.Term, helper string, at site) ([]transform.Obligation, []body, error) {
	premises, err := t.bodies(left, at)
	if err != nil {
		return nil, nil, err
	}
	conclusions, err := t.bodies(right, at)
	if err != nil {
		return nil, nil, err
	}
	universal, all := setOf(variables(left)...), t.shared(right, at)
	shared := slices.DeleteFunc(slices.Clone(all), func(v term.Term) bool { return !universal[v] })
	head, single := only(conclusions)
	if !single || len(shared) < len(all) {
		if head, err = t.name(helper, shared, conclusions, at); err != nil {
			return nil, nil, err
		}
	}
	if err := t.admit(head, premises, at); err != nil {
		return nil, nil, err
	}
	var obligations []transform.Obligation
	for _, b := range premises {
		atoms, old := term.Renumber(append(b.literals(), head)...)
		n := len(atoms) - 1
		o := transform.Obligation{Clause: transform.Clause{Head: atoms[n], Body: atoms[:n:n]}}
		o.Names = make([]string, len(old))
		for i, v := range old {
			if int(v) < len(at.names) {
				o.Names[i] = at.names[v]
			}
		}
		obligations = append(obligations, o)
	}
	return obligations, slices.Concat(premises, conclusions), nil
}

// The variables of the clauses about a system.
const (
	state term.Var = iota
	next
	action
)

func aboutState(claim transform.Clause) []transform.Obligation {
	return []transform.Obligation{{Clause: claim, Names: []string{"State"}}}
}

// initial and step return the calls init(state) and trans(state, next).
func (s *System) initial() step { return step{role: calls, term: term.New(s.Init.Name, state)} }

func (s *System) step() step {
	if s.Trans.Arity == 3 {
		return step{role: calls, term: term.New(s.Trans.Name, state, action, next)}
	}
	return step{role: calls, term: term.New(s.Trans.Name, state, next)}
}

// iterate defines the states that are reached from an initial one that meets first, by
// transitions from states that meet each.
func (t *translator) iterate(name string, sys *System, first, each body) term.Functor {
	p, d := t.helper(name, 1)
	d.extend(term.New(p.Name, state), append(body{sys.initial()}, first...))
	d.extend(term.New(p.Name, next), append(body{literal(p.Name, state), sys.step()}, each...))
	return p
}

func (t *translator) reachable(sys *System) term.Functor {
	if t.reach.Name == "" {
		t.reach = t.iterate("reach", sys, nil, nil)
	}
	return t.reach
}

// property states an invariant, ef or eu as [System] describes.
func (t *translator) property(c Claim) (*Problem, error) {
	guard, goal, invariant, ok := split(c.Term)
	leaves, propositional := statePredicates(nil, guard, goal)
	if !ok || !propositional || t.definite && !positive(guard, goal) {
		operators := append([]string{"forall/2", "exists/2"}, connectives...)
		if p, ok := term.FunctorOf(c.Term); ok && !slices.Contains(operators, indicator(p)) && !t.file.Defines(term.Functor{Name: p.Name, Arity: p.Arity + 1}) {
			return nil, errorAt(c.Pos, "%s is neither a temporal operator nor a state predicate%s", indicator(p), Suggest(indicator(p), operators))
		}
		return nil, ErrForm
	}
	sys := &System{Init: term.Functor{Name: "init", Arity: 1}}
	if len(t.file.Symmetric) == 1 {
		sys.Symmetry = t.file.Symmetric[0].Term
	}
	var err error
	if sys.Trans, err = t.file.Trans(); err != nil {
		return nil, err
	}
	if t.file.predicates[sys.Init] == nil {
		return nil, errorAt(c.Pos, "%s calls init/1, which has no clause%s", c.Name, t.suggest(sys.Init))
	}
	if t.definite && t.file.predicates[sys.Init].impure != nil {
		return nil, errIndefinite
	}
	at := c.site()
	at.names = nil
	var guards body
	if guard != nil {
		if sys.If, err = t.stateFormula(guard, "if("+c.Name+")", at); err != nil {
			return nil, err
		}
		guards = body{literal(sys.If.Name, state)}
	}
	then := literal(transform.False)
	if goal != nil {
		if sys.Then, err = t.stateFormula(goal, "then("+c.Name+")", at); err != nil {
			return nil, err
		}
		then = literal(sys.Then.Name, state)
	}
	var claim transform.Clause
	if invariant {
		sys.Reach = t.reachable(sys)
		claim = transform.Clause{Head: then.term, Body: append([]term.Term{term.New(sys.Reach.Name, state)}, guards.literals()...)}
	} else {
		until, d := t.helper("until("+c.Name+")", 1)
		claim = transform.Clause{Head: term.New(until.Name, state), Body: []term.Term{sys.initial().term}}
		d.extend(claim.Head, body{then}, append(guards, sys.step(), literal(until.Name, next)))
	}
	entries := []entry{
		{"init", indicator(sys.Init), state, false, []body{{sys.initial()}}},
		{"trans", indicator(sys.Trans), state, true, []body{{sys.step()}}},
	}
	for _, leaf := range leaves {
		bodies, err := t.stateBodies(leaf, at)
		if err != nil {
			return nil, err
		}
		canonical, _ := term.Renumber(leaf)
		name := "state " + syntax.Style{Quoted: true, IgnoreOps: true}.Format(canonical[0])
		entries = append(entries, entry{name, "the state predicate " + t.quote(leaf, at), state, true, bodies})
	}
	return &Problem{Statement: transform.Statement{Name: c.Name, Obligations: aboutState(claim)}, System: sys, entries: entries}, nil
}

// split finds the formulas that become If and Then; either may be nil.
func split(formula term.Term) (guard, goal term.Term, invariant, ok bool) {
	if f, ok := term.As(formula, "ef", 1); ok {
		return nil, f.Arg(0), false, true
	}
	if f, ok := term.As(formula, "eu", 2); ok {
		return f.Arg(0), f.Arg(1), false, true
	}
	always, ok := term.As(formula, "ag", 1)
	if !ok {
		return nil, nil, false, false
	}
	if f, ok := term.As(always.Arg(0), "not", 1); ok {
		return f.Arg(0), nil, true, true
	}
	if f, ok := term.As(always.Arg(0), "implies", 2); ok {
		return f.Arg(0), f.Arg(1), true, true
	}
	return nil, always.Arg(0), true, true
}

// statePredicates appends the leaves of some formulas, if those have no connective but
// and, or, not, true and false.
func statePredicates(leaves []term.Term, formulas ...term.Term) (_ []term.Term, ok bool) {
	for _, formula := range formulas {
		p, _ := term.FunctorOf(formula)
		switch {
		case formula == nil:
		case slices.Contains([]string{"and/2", "or/2", "not/1", "true/0", "false/0"}, indicator(p)):
			if leaves, ok = statePredicates(leaves, term.Args(formula)...); !ok {
				return nil, false
			}
		case connective(p):
			return nil, false
		default:
			leaves = append(leaves, formula)
		}
	}
	return leaves, true
}

// stateFormula returns a predicate of one argument, true of the states that satisfy a formula.
func (t *translator) stateFormula(formula term.Term, helper string, at site) (term.Functor, error) {
	bodies, err := t.stateBodies(formula, at)
	if err != nil {
		return term.Functor{}, err
	}
	if atom, ok := only(bodies); ok && !transform.Given(atom) {
		if p, _ := term.FunctorOf(atom); term.Equal(atom, term.New(p.Name, state)) {
			return p, nil
		}
	}
	head, err := t.name(helper, []term.Term{state}, bodies, at)
	p, _ := term.FunctorOf(head)
	return p, err
}

func (t *translator) stateBodies(formula term.Term, at site) ([]body, error) {
	span := int(state) + 1
	goal := satisfies(formula, &span)
	at.goal, at.built = formula, true
	return t.bodies(goal, at.opening(state, goal))
}

// satisfies returns the goal that the state satisfies a formula. Each state
// predicate is a call of its own, so it gets fresh variables, from *span on.
func satisfies(formula term.Term, span *int) term.Term {
	if f, ok := term.As(formula, "and", 2); ok {
		return term.New(",", satisfies(f.Arg(0), span), satisfies(f.Arg(1), span))
	}
	if f, ok := term.As(formula, "or", 2); ok {
		return term.New(";", satisfies(f.Arg(0), span), satisfies(f.Arg(1), span))
	}
	if f, ok := term.As(formula, "not", 1); ok {
		return term.New(`\+`, satisfies(f.Arg(0), span))
	}
	if formula == term.Atom("true") || formula == term.Atom("false") {
		return formula
	}
	closure := term.Shift(formula, *span)
	*span += term.Span(formula)
	return term.New("call", closure, state)
}
