package system

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// An instance is a link of a chain, with the values that a run gives its variables.
// Any value will do for a variable that is left.
type instance struct {
	transform.Clause
	rule *transform.Rule // nil for the claim's obligation
	call int             // the position of the head of the instance before it, or -1
}

// An explainer says which clause of its predicate makes a ground atom true, and with what body.
type explainer func(atom term.Term) (clause int, body []term.Term, err error)

// instances turns a bad run of the view into a counterexample to the claim. The run
// is an atom of Init and then those of Trans. The instances come innermost first,
// and the last is the obligation that fails.
func (v *View) instances(run []term.Term, explain explainer) ([]instance, error) {
	if !v.witnessed {
		final := term.Args(run[len(run)-1])
		run = append(slices.Clip(run), term.New(v.condition.Name, final[len(final)-1]))
	}
	var u term.Unifier
	var links []link
	var far []term.Term
	span, fits := 0, true
	for i, atom := range run {
		r, candidates := v.core.trans, v.steps
		if i == 0 {
			r, candidates = v.core.init, v.starts
		} else if i == len(run)-1 && !v.witnessed {
			r, candidates = v.condition, v.ends
		}
		clause, body, err := r.explain(atom, explain)
		if err != nil {
			return nil, err
		}
		l := candidates[clause].apart(&span)
		own := slices.DeleteFunc(l.others(), func(at int) bool { return l.rule == nil && slices.Contains(v.far, at) })
		for j, at := range own {
			fits = fits && u.Unify(l.Body[at], body[j])
		}
		far = append(far, body[len(own):]...)
		args := term.Args(atom)
		from, to := v.endsOf(l)
		fits = fits && (from == nil || u.Unify(from, args[0])) && (to == nil || u.Unify(to, args[len(args)-1]))
		links = append(links, l)
	}
	if !v.upwards {
		slices.Reverse(links)
	}
	for j, at := range v.far {
		fits = fits && u.Unify(links[len(links)-1].Body[at], far[j])
	}
	for i, l := range links[1:] {
		fits = fits && u.Unify(l.call(), links[i].Head)
	}
	if !fits {
		return nil, errors.New("the run does not fit the clauses")
	}
	if query := links[len(links)-1]; query.via != nil {
		links = append(links[:len(links)-1], query.via...)
	}
	instances := make([]instance, len(links))
	for i, l := range links {
		instances[i] = instance{l.mapped(u.Apply).Clause, l.rule, l.at}
	}
	return instances, nil
}

// explain is the explainer's answer for a relation that stands for some links.
func (r *relation) explain(atom term.Term, explain explainer) (clause int, body []term.Term, err error) {
	switch {
	case r.Name == "":
		return 0, nil, nil
	case r.clauses == nil:
		return 0, []term.Term{atom}, nil
	}
	return explain(atom)
}
