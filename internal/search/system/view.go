package system

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A View is a problem stated as an invariant of a system.
type View struct {
	// Problem has the claim's name, and the one obligation of an invariant.
	*statement.Problem

	*Finder
	*chain
	reading
	refutable []transform.Obligation // of the claim
	upwards   bool
	met       bool // the obligations that call the chain are lemmas
	core      *core
	condition *relation // If
	promise   *relation // Then

	starts, steps, ends []*link // for each clause of Init, Trans and If
}

// A core is the part of a view that does not depend on what is claimed.
type core struct {
	init, trans, reach *relation
	native             bool // the program has reach, just as an invariant is stated
}

// A relation is a predicate of a view: one of the program's, or one to be defined.
type relation struct {
	term.Functor
	clauses []transform.Clause // nil for one of the program's
	defined bool               // the kernel has them
}

func (f *Finder) view(p *statement.Problem, c *chain, upwards bool) *View {
	r, ok := c.read(upwards)
	if !ok {
		return nil
	}
	v := &View{Finder: f, chain: c, reading: r, refutable: p.Refutable, upwards: upwards}
	v.witnessed = upwards && slices.ContainsFunc(c.queries, func(q *link) bool {
		return q.Head != transform.False && (len(c.queries) > 1 || !within(q.Head, r.state(q.call())))
	})
	var inits, steps, conditions, promises []transform.Clause
	for _, l := range slices.Concat(c.links, c.queries) {
		whole, promise, ok := v.conjoin(l)
		from, to := v.endsOf(whole)
		body := slices.Clone(whole.Body)
		if whole.at >= 0 {
			body = slices.Delete(body, whole.at, whole.at+1)
		}
		switch {
		case !ok:
			continue
		case from == nil:
			inits, v.starts = append(inits, unnamed(body, to)), append(v.starts, l)
			continue
		case to != nil:
			steps, v.steps = append(steps, unnamed(body, from, to)), append(v.steps, l)
			if l.rule != nil {
				continue
			}
			from, body = to, nil // a witness is an end as well
		}
		conditions, v.ends = append(conditions, unnamed(body, from)), append(v.ends, l)
		if promise != transform.False {
			promises = append(promises, unnamed([]term.Term{promise}, from))
		}
		if !within(promise, from) {
			return nil
		}
	}
	if len(inits) == 0 || len(steps) == 0 || len(conditions) == 0 || len(promises) > 1 && !v.witnessed {
		return nil
	}
	v.core, v.condition, v.promise = v.coreOf(inits, steps), new(relation), new(relation)
	if always := conditions[0]; len(conditions) > 1 || len(always.Body) > 0 || !terms.IsVar(term.Args(always.Head)[0]) {
		v.condition = f.relation(p.Name+"_if", conditions)
	}
	if len(promises) > 0 {
		v.promise = f.relation(p.Name+"_then", promises)
	}
	v.restate(p)
	return v
}

// conjoin returns a link with just the goals that decide whether the system takes
// it. The claim's far goals move to the other end of the chain. promise is what the
// claim then says, and ok is false if that end does not fit the claim.
func (v *View) conjoin(l *link) (whole link, promise term.Term, ok bool) {
	whole, query := *l, v.queries[0]
	switch {
	case l.rule == nil:
		whole.Body = nil
		for i, atom := range l.Body {
			if i == l.at {
				whole.at = len(whole.Body)
			}
			if !slices.Contains(v.far, i) {
				whole.Body = append(whole.Body, atom)
			}
		}
		return whole, l.Head, true
	case l.at >= 0:
		return whole, nil, true
	}
	var u term.Unifier
	apart := func(t term.Term) term.Term { return term.Shift(t, l.rule.Span()) }
	if !u.Unify(term.List(v.arguments(l.Head, carried)...), apart(term.List(v.arguments(query.call(), carried)...))) {
		return whole, nil, false
	}
	whole.Head, whole.Body = u.Apply(l.Head), nil
	for _, atom := range l.Body {
		whole.Body = append(whole.Body, u.Apply(atom))
	}
	for _, i := range v.far {
		whole.Body = append(whole.Body, u.Apply(apart(query.Body[i])))
	}
	return whole, u.Apply(apart(query.Head)), true
}

// endsOf returns the states before and after a link. The first link of a run has
// none before it, and the last none after.
func (v *View) endsOf(l link) (from, to term.Term) {
	var inner, outer term.Term
	if l.at >= 0 {
		inner = v.state(l.call())
	}
	if l.rule != nil {
		outer = v.state(l.Head)
	} else if v.witnessed {
		outer = v.witness(&l)
	}
	if v.upwards {
		return inner, outer
	}
	return outer, inner
}

// witness returns the state to which a query steps.
func (v *View) witness(query *link) term.Term {
	_, free := term.Renumber(query.Head)
	args := []term.Term{term.Int(query.number)}
	for _, x := range free {
		args = append(args, x)
	}
	return term.New("premises", args...)
}

// within reports whether whole has all the variables of part.
func within(part, whole term.Term) bool {
	known := variables{}
	known.add(whole)
	return !slices.ContainsFunc(slices.Collect(term.Vars(part)), func(x term.Var) bool { return !known[x] })
}

// unnamed returns a clause for a relation that has no name yet.
func unnamed(body []term.Term, args ...term.Term) transform.Clause {
	atoms, _ := term.Renumber(append([]term.Term{term.New("", args...)}, body...)...)
	return transform.Clause{Head: atoms[0], Body: atoms[1:]}
}

// relation returns the predicate of the program to which some clauses merely pass
// their arguments, or else names them.
func (f *Finder) relation(hint string, clauses []transform.Clause) *relation {
	first := clauses[0]
	arity := len(term.Args(first.Head))
	if len(clauses) == 1 && len(first.Body) == 1 {
		p, args := terms.Functor(first.Body[0]), term.Args(first.Body[0])
		if arity == 2 && p.Arity == 3 && args[1] == term.Term(term.Var(2)) { // an action
			args = []term.Term{args[0], args[2]}
		}
		general := terms.MostGeneral(term.Functor{Arity: arity})
		if isCall(first.Body[0]) && term.Equal(first.Head, general) && term.Equal(term.New("", args...), general) {
			return &relation{Functor: p}
		}
	}
	r := &relation{Functor: f.recorder.Fresh(hint, arity)}
	for _, c := range clauses {
		r.clauses = append(r.clauses, transform.Clause{Head: term.New(r.Name, term.Args(c.Head)...), Body: c.Body})
	}
	return r
}

func (v *View) coreOf(inits, steps []transform.Clause) *core {
	const state, next, action term.Var = 0, 1, 2
	owner := v.predicates[0]
	key := []term.Term{owner.Indicator()}
	for _, c := range slices.Concat(inits, steps) {
		key = append(key, term.List(terms.Atoms(c)...))
	}
	if c := v.cores[terms.Key(key...)]; c != nil {
		return c
	}
	c := &core{init: v.relation("initial", inits), trans: v.relation("step", steps), reach: &relation{Functor: owner}}
	v.cores[terms.Key(key...)] = c
	c.native = v.upwards && len(v.predicates) == 1 && owner.Arity == 1 && len(v.links) == 2 &&
		c.init.clauses == nil && c.trans.clauses == nil && v.links[0].at < 0 && v.links[1].at == 0
	if c.native {
		return c
	}
	reach, step := v.recorder.Fresh("reach", 1), term.New(c.trans.Name, state, next)
	if c.trans.Arity == 3 {
		step = term.New(c.trans.Name, state, action, next)
	}
	c.reach = &relation{Functor: reach, clauses: []transform.Clause{
		{Head: term.New(reach.Name, state), Body: []term.Term{term.New(c.init.Name, state)}},
		{Head: term.New(reach.Name, next), Body: []term.Term{term.New(reach.Name, state), step}},
	}}
	return c
}

// Native reports whether the program itself has the system's init, trans and reach.
func (v *View) Native() bool { return v.core.native }

func (v *View) relations() []*relation {
	return []*relation{v.core.init, v.core.trans, v.core.reach, v.condition, v.promise}
}

// restate makes the view's own problem.
func (v *View) restate(p *statement.Problem) {
	const state term.Var = 0
	claim := transform.Clause{Head: transform.False, Body: []term.Term{term.New(v.core.reach.Name, state)}}
	if v.condition.Name != "" {
		claim.Body = append(claim.Body, term.New(v.condition.Name, state))
	}
	if v.promise.Name != "" {
		claim.Head = term.New(v.promise.Name, state)
	}
	v.Problem = &statement.Problem{
		Statement: transform.Statement{Name: p.Name, Obligations: []transform.Obligation{{Clause: claim}}},
		System: &statement.System{
			Init: v.core.init.Functor, Trans: v.core.trans.Functor, Reach: v.core.reach.Functor,
			If: v.condition.Functor, Then: v.promise.Functor,
		},
		Clauses: func() []transform.Clause {
			clauses := slices.Clip(p.Clauses())
			for _, r := range v.relations() {
				clauses = append(clauses, r.clauses...)
			}
			return clauses
		},
	}
	if p.System != nil && p.System.Trans == v.System.Trans {
		v.System.Symmetry = p.System.Symmetry
	}
}
