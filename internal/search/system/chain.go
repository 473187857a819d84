package system

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// maxLinks keeps the reading of a chain quick. The search for an invariant would not cope with more.
const maxLinks = 1000

// A link is a clause of a chain, or an obligation.
type link struct {
	transform.Clause
	rule *transform.Rule // nil for an obligation
	at   int             // the position of the call to the next link, or -1
	// via has the wrappers that were unfolded into a query, innermost first, and then
	// its obligation. They share its variables.
	via    []link
	number int // of a query
}

func (l *link) span() int {
	span := terms.Span(terms.Atoms(l.Clause))
	for _, outer := range l.via {
		span = max(span, outer.span())
	}
	return span
}

// mapped returns l with f applied to all its atoms.
func (l *link) mapped(f func(term.Term) term.Term) link {
	m := link{Clause: transform.Clause{Head: f(l.Head)}, rule: l.rule, at: l.at, number: l.number}
	for _, atom := range l.Body {
		m.Body = append(m.Body, f(atom))
	}
	for _, outer := range l.via {
		m.via = append(m.via, outer.mapped(f))
	}
	return m
}

// apart returns a copy of l with variables from *span on.
func (l *link) apart(span *int) link {
	renamed := l.mapped(func(t term.Term) term.Term { return term.Shift(t, *span) })
	*span += l.span()
	return renamed
}

func (l *link) call() term.Term { return l.Body[l.at] }

// others returns the positions of the body, without the call's.
func (l *link) others() (positions []int) {
	for i := range l.Body {
		if i != l.at {
			positions = append(positions, i)
		}
	}
	return positions
}

// A chain is the predicates whose arguments are states, and their clauses.
type chain struct {
	obligations []link  // those that call it
	partial     bool    // there are others
	queries     []*link // their cases
	predicates  []term.Functor
	links       []*link
	logs        []bool // of the first predicate, as from [logged]
}

// chainOf returns nil unless some obligation calls a loop, or each calls a linear recursion.
func (f *Finder) chainOf(p *statement.Problem) (c *chain, loops bool) {
	c = new(chain)
	for _, o := range p.Obligations {
		if at := f.leading(o.Body); at != nil {
			c.obligations, loops = append(c.obligations, link{Clause: o.Clause, at: at[0]}), true
		}
	}
	for i := 0; !loops && i < len(p.Obligations); i++ {
		o := p.Obligations[i]
		at := f.onlyCall(o.Body)
		if at < 0 || o.Head != transform.False {
			return nil, false
		}
		c.obligations = append(c.obligations, link{Clause: o.Clause, at: at})
	}
	c.partial = len(c.obligations) < len(p.Obligations)
	for _, o := range c.obligations {
		c.queries = f.unwrap(o, c.queries)
	}
	if len(c.queries) > maxLinks {
		return nil, false
	}
	for i, query := range c.queries {
		query.number = i + 1
		c.reach(query.call())
	}
	recursive := false
	for i := 0; i < len(c.predicates); i++ {
		owner := f.cycleOf(f.program.Predicate(c.predicates[i]))
		recursive = recursive || owner.recursive
		for _, r := range f.kernel.Clauses(c.predicates[i]) {
			l := &link{Clause: r.Clause(), rule: r}
			l.at = f.callIn(l.Body, owner)
			if l.at >= 0 {
				c.reach(l.call())
			}
			c.links = append(c.links, l)
			if len(c.links) > maxLinks {
				return nil, false
			}
		}
	}
	if !recursive {
		return nil, false
	}
	c.logs = logged(f.program.Predicate(c.predicates[0]))
	return c, loops
}

func (c *chain) reach(call term.Term) {
	if p := terms.Functor(call); !slices.Contains(c.predicates, p) {
		c.predicates = append(c.predicates, p)
	}
}

// callIn returns the position of the atom by which a clause of owner continues the chain, or -1.
func (f *Finder) callIn(body []term.Term, owner *cycle) int {
	inner := slices.IndexFunc(body, func(atom term.Term) bool { return f.of(atom) == owner })
	switch {
	case inner >= 0 || owner.loops:
		return inner
	case owner.leads:
		return f.entry(body)
	}
	return f.onlyCall(body)
}

// onlyCall returns the position of a body's one call, if all that it leads to is linear too. Otherwise it is -1.
func (f *Finder) onlyCall(body []term.Term) int {
	calls := where(body, isCall)
	if len(calls) != 1 || !f.of(body[calls[0]]).plain {
		return -1
	}
	return calls[0]
}

// A role is what an argument of the recursion is for.
type role int

const (
	stateful role = iota
	log           // it records the steps, and the claim does not look at it
	carried       // it takes a value from the claim to the other end of the chain
)

// A reading says which parts of a chain belong to the state.
type reading struct {
	roles       []role // nil if all arguments are stateful
	far         []int  // the positions of the claim's goals that are about the carried arguments
	forgetsLogs bool   // no record of the steps is part of the state
	// witnessed says that a query is one more step, to a state that holds the values of
	// its head's variables. That is for heads which do not speak of the state alone.
	witnessed bool
}

// read finds the roles. It fails if the claim's head is about the wrong end of the chain.
func (c *chain) read(upwards bool) (r reading, ok bool) {
	query := c.queries[0]
	r.forgetsLogs = true
	if len(c.predicates) > 1 || len(c.queries) > 1 {
		return r, upwards || !slices.ContainsFunc(c.queries, func(q *link) bool { return q.Head != transform.False })
	}
	args, whole := term.Args(query.call()), term.List(terms.Atoms(query.Clause)...)
	r.roles = make([]role, len(args))
	for i, isLog := range c.logs {
		v, isVar := args[i].(term.Var)
		switch {
		case !isLog:
		case isVar && occurrences(whole, v) == 1:
			r.roles[i] = log
		case c.handsOn(i):
			r.roles[i] = carried
		default:
			r.forgetsLogs = false
		}
	}
	near := r.nearVariables(query, upwards)
	if slices.Contains(r.roles, carried) {
		r.far = slices.DeleteFunc(query.others(), func(i int) bool { return near.meets(query.Body[i]) })
	}
	return r, upwards || !near.meets(query.Head)
}

// handsOn reports whether every step leaves argument i as it is.
func (c *chain) handsOn(i int) bool {
	return !slices.ContainsFunc(c.links, func(l *link) bool { return l.at >= 0 && term.Args(l.Head)[i] != term.Args(l.call())[i] })
}

type variables map[term.Var]bool

func (s variables) meets(t term.Term) bool {
	return slices.ContainsFunc(slices.Collect(term.Vars(t)), func(v term.Var) bool { return s[v] })
}

func (s variables) add(t term.Term) {
	for v := range term.Vars(t) {
		s[v] = true
	}
}

// nearVariables returns the claim's variables that are linked to the state at its
// own end of the chain. A carried argument that has one becomes stateful.
func (r *reading) nearVariables(query *link, upwards bool) variables {
	near, args := variables{}, term.Args(query.call())
	if upwards {
		near.add(query.Head)
	}
	for before := -1; before != len(near); {
		before = len(near)
		for i, arg := range args {
			if r.roles[i] == stateful || near.meets(arg) {
				r.roles[i] = stateful
				near.add(arg)
			}
		}
		for _, i := range query.others() {
			if near.meets(query.Body[i]) {
				near.add(query.Body[i])
			}
		}
	}
	return near
}

// state returns the state that an atom of the chain stands for.
func (r *reading) state(atom term.Term) term.Term {
	if r.roles == nil {
		return atom
	}
	parts := r.arguments(atom, stateful)
	if len(parts) == 1 && !r.witnessed { // else the name keeps a witness from taking steps
		return parts[0]
	}
	return term.New(terms.Functor(atom).Name, parts...)
}

func (r *reading) arguments(atom term.Term, wanted role) (found []term.Term) {
	args := term.Args(atom)
	for i, role := range r.roles {
		if role == wanted {
			found = append(found, args[i])
		}
	}
	return found
}
