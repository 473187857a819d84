package statement

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A judge says which claims of a translated file cannot be stated, and why.
type judge struct {
	*analysis
	// The predicates that depend on a fault, on a comparison and on '$rational'/1.
	refused, computing, rational dependents
}

// Dependents maps each predicate that is among some, or depends on one, to the nearest such.
type dependents map[term.Functor]term.Functor

// A callGraph has the predicates that mention each.
type callGraph map[term.Functor][]term.Functor

func (t *translator) callers() callGraph {
	callers := callGraph{}
	for _, p := range t.order {
		for _, q := range mentions(t.definitions[p].clauses...) {
			if n := len(callers[q]); n == 0 || callers[q][n-1] != p {
				callers[q] = append(callers[q], p)
			}
		}
	}
	return callers
}

func (callers callGraph) dependents(todo ...term.Functor) dependents {
	found := dependents{}
	for _, p := range todo {
		found[p] = p
	}
	for ; len(todo) > 0; todo = todo[1:] {
		for _, p := range callers[todo[0]] {
			if !found.has(p) {
				found[p], todo = found[todo[0]], append(todo, p)
			}
		}
	}
	return found
}

func (t *translator) faulty() []term.Functor {
	return slices.DeleteFunc(slices.Clone(t.order), func(p term.Functor) bool { return t.definitions[p].err == nil })
}

func (t *translator) judge() judge {
	t.stratify()
	var checking []term.Functor
	for _, p := range t.order {
		if slices.ContainsFunc(t.definitions[p].runs, func(r run) bool { return slices.ContainsFunc(r.body, t.isCheck) }) {
			checking = append(checking, p)
		}
	}
	spread := t.callers().dependents
	return judge{
		analysis: &analysis{
			translator: t, noted: spread(checking...), modes: map[string]*mode{}, ways: map[term.Functor]int{}, checked: map[string][]*visit{},
			provisos: map[string]*Problem{}, mishaps: map[transform.ClauseID]func() error{},
		},
		refused:   spread(t.faulty()...),
		computing: spread(term.Functor{Name: transform.AtMost, Arity: 2}, term.Functor{Name: transform.SameValue, Arity: 2}),
		rational:  spread(term.Functor{Name: transform.Rational, Arity: 1}),
	}
}

func (d dependents) has(p term.Functor) bool {
	_, ok := d[p]
	return ok
}

func dependsOn(s transform.Statement, d dependents) bool {
	return slices.ContainsFunc(mentions(clausesOf(s)...), d.has)
}

// stratify refuses each predicate that depends on its own negation.
func (t *translator) stratify() {
	if !t.negates {
		return
	}
	var edges []transform.Clause // a clause for each literal
	var sites []*site
	for _, p := range t.order {
		for _, r := range t.definitions[p].runs {
			for _, s := range r.body {
				if s.isLiteral() {
					edges, sites = append(edges, transform.Clause{Head: r.head, Body: []term.Term{s.term}}), append(sites, s.at)
				}
			}
		}
	}
	for _, i := range transform.Unstratified(edges) {
		at, d := *sites[i], t.definitions[predicateOf(edges[i].Head)]
		d.err = errors.Join(d.err, at.errorf("%s depends on itself through the negation in %s, so the program is not stratified: "+
			"define the opposite by a recursion of its own, or use maplist/2", at.owner, t.quote(at.goal, at)))
	}
}

// fault joins all that keeps a claim from being stated, in the order of the text.
func (j judge) fault(p *Problem, c Claim) error {
	faults := j.unground(p, c.Pos)
	if dependsOn(p.Statement, j.refused) {
		for _, d := range reached(j.definitions, p.Statement) {
			faults = append(faults, d.err)
		}
	}
	if dependsOn(p.Statement, j.computing) && j.numbers().floats {
		faults = append(faults, storedFloat(c.Term, c.Pos))
		for _, d := range reached(j.definitions, p.Statement) {
			for i, r := range d.runs {
				at := c.Pos // of a helper's clause
				if i < len(d.origins) {
					at = d.origins[i]
				}
				faults = append(faults, storedFloat(clauseTerm(r.head, r.body.literals()), at))
			}
		}
	}
	return Join(faults...)
}

// storedFloat refuses a float in a clause. Prolog computes with it, and the kernel does not.
func storedFloat(clause term.Term, at syntax.Pos) (err error) {
	eachPart(clause, func(part term.Term) {
		if _, float := part.(term.Float); float {
			err = errorAt(at, "the float %s could reach arithmetic, which proofs do exactly: write an integer, or a fraction such as 1r2", syntax.Format(part))
		}
	})
	return err
}

// Join is like [errors.Join], but opens errors that are joined already, leaves out
// repetitions, and sorts by position.
func Join(errs ...error) error {
	var all []error
	seen := map[string]bool{}
	for errs = slices.Clone(errs); len(errs) > 0; errs = errs[1:] {
		if joined, ok := errs[0].(interface{ Unwrap() []error }); ok {
			errs = append(errs, joined.Unwrap()...)
		} else if errs[0] != nil && !seen[errs[0].Error()] {
			all, seen[errs[0].Error()] = append(all, errs[0]), true
		}
	}
	slices.SortStableFunc(all, func(a, b error) int {
		p, q := positionOf(a), positionOf(b)
		return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
	})
	return errors.Join(all...)
}

func positionOf(err error) (at syntax.Pos) {
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		at = e.Pos
	}
	return at
}
