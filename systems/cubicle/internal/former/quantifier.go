package former

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// eliminate visits rules without quantifiers that together mean what r does.
func (t *translator) eliminate(r rule, visit func(rule)) {
	if r.guard == model.False {
		return
	}
	t.Spend(len(r.next))
	for _, e := range r.next {
		// The guard decides a quantifier in an update, one way in each of two rules.
		if q := t.closed(e, []term.Var{this}); q != nil {
			for _, holds := range []expr{model.True, model.False} {
				decided := r
				decided.guard = model.And(r.guard, model.Choose(holds, q, model.Not(q)))
				decided.next = model.Each(r.next, func(e expr) expr { return t.Replace(e, q, holds) })
				t.eliminate(decided, visit)
			}
			return
		}
		if t.closed(e, nil) != nil {
			t.beyond("a quantifier that depends on the index of a case")
		}
	}
	q := t.closed(r.guard, nil)
	if q == nil {
		visit(r)
		return
	}

	// The guard is monotone in q: it holds without q, or it holds given q and q does.
	without := r
	without.guard = t.Replace(r.guard, q, model.False)
	t.eliminate(without, visit)
	r.guard = t.Replace(r.guard, q, model.True)
	if model.Operator(q) == "forall" {
		t.eliminate(t.universal(r, q), visit)
		return
	}
	p, body := model.Binding(q)
	parameters := append(slices.Clip(r.parameters), t.NewProcess(t.Processes[p]))
	for i, witness := range parameters {
		found := r
		found.parameters = parameters[:max(i+1, len(r.parameters))]
		found.guard = t.distinct(model.And(r.guard, t.Replace(body, p, witness)), found.parameters)
		t.eliminate(found, visit)
	}
}

// closed returns a quantifier in e that mentions none of the bound processes, or
// nil. If it is universal, it has no such quantifier inside it.
func (t *translator) closed(e expr, bound []term.Var) expr {
	t.Spend(1)
	if !model.IsQuantifier(e) {
		for _, arg := range term.Args(e) {
			if q := t.closed(arg, bound); q != nil {
				return q
			}
		}
		return nil
	}
	t.Spend(term.Size(e))
	p, body := model.Binding(e)
	free := !model.Mentions(e, bound...)
	if free && model.Operator(e) == "exists" {
		return e
	}
	if q := t.closed(body, append(slices.Clip(bound), p)); q != nil || !free {
		return q
	}
	return e
}

// distinct simplifies f, given that no two parameters are the same.
func (t *translator) distinct(f expr, parameters []term.Var) expr {
	return t.Rewrite(f, func(e expr) expr {
		if model.Operator(e) == "same" && len(others(e, parameters)) == 0 {
			return model.False
		}
		return nil
	})
}

// others returns the processes in e that are not parameters, each once.
func others(e expr, parameters []term.Var) (found []term.Var) {
	for p := range term.Vars(e) {
		if !slices.Contains(parameters, p) && !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	return found
}

// universal adds a formula forall(P, F) to the conditions of r.
func (t *translator) universal(r rule, q expr) rule {
	// With negation innermost, each forall may move to the front under a new name.
	var open func(expr) expr
	open = func(e expr) expr {
		if model.Operator(e) == "exists" {
			t.beyond("an existential quantifier that depends on a universal one")
		} else if model.Operator(e) != "forall" {
			return nil
		}
		p, body := model.Binding(e)
		return t.Rewrite(t.Replace(body, p, t.NewProcess("j")), open)
	}
	guard, all, pairs := []expr{r.guard}, []expr{r.all}, []expr{r.pairs}
	for _, f := range model.Conjuncts(open(q)) {
		switch ps := others(f, r.parameters); {
		case len(ps) == 0:
			guard = append(guard, f)
		case len(ps) == 1:
			all = append(all, t.Replace(f, ps[0], this))
		case len(ps) == 2 && !model.Mentions(f, r.parameters...):
			f = t.Replace(f, ps[0], this)
			all, pairs = append(all, t.Replace(f, ps[1], this)), append(pairs, t.Replace(f, ps[1], that))
		default:
			t.beyond("a universal condition that relates three processes, or two and a parameter,")
		}
	}
	r.guard, r.all, r.pairs = model.And(guard...), model.And(all...), model.And(pairs...)
	return r
}
