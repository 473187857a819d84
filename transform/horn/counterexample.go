package horn

import (
	"strconv"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
)

// A query is a body that must never be true.
type query struct {
	body   []term.Term
	span   int // the variables of body are 0 to span-1
	shown  []binder
	values []term.Term // of those, in terms of the variables of body and of others
}

// variableName names a variable of the claim. Those of all its queries are numbered together.
func variableName(v int) string { return "X" + strconv.Itoa(v) }

// restater returns a function that turns the values of the claim's variables into values
// for those of the assertion that fails. The verdict does not rest on it.
func restater(queries []query) func([]transform.Binding) []transform.Binding {
	return func(bindings []transform.Binding) []transform.Binding {
		var candidates []query
		first := 0
		for _, q := range queries {
			if q.span == len(bindings) && (q.span == 0 || bindings[0].Name == variableName(first)) {
				candidates = append(candidates, q)
			}
			first += q.span
		}
		if len(candidates) != 1 { // nothing tells one ground body from another
			return nil
		}
		return candidates[0].restate(bindings)
	}
}

func (q query) restate(bindings []transform.Binding) (restated []transform.Binding) {
	var instance term.Subst
	for _, b := range bindings {
		instance = append(instance, b.Value)
	}
	seen := map[string]bool{"": true}
	for i, v := range q.shown {
		if !seen[v.name] {
			seen[v.name] = true
			restated = append(restated, transform.Binding{Name: v.name, Value: present(v.sort, instance.Apply(q.values[i]))})
		}
	}
	return restated
}

// present writes t as a value of a sort, with const and store for an array. Wherever
// t has no value of the sort that is due, as where it is a variable, one is chosen.
func present(due *sort, t term.Term) term.Term {
	f, _ := term.FunctorOf(t)
	args := term.Args(t)
	switch {
	case due.isNumber() && term.Exact(t) != nil:
		return t
	case !due.isArray():
	case f.Name == array.Const:
		return term.New("const", present(due.args[1], args[0]))
	case f.Name == array.Cell:
		return term.New("store", present(due, args[0]), present(due.args[0], args[1]), present(due.args[1], args[2]))
	case len(args) > 0: // a table
		t = term.New("const", present(due.args[1], args[0]))
		for i, key := range due.args[0].constructors[1:] {
			t = term.New("store", t, key.atom(), present(due.args[1], args[1+i]))
		}
		return t
	}
	for _, c := range due.constructors {
		if _, variable := t.(term.Var); !variable && c.atom() == f.Name && len(c.params) == f.Arity {
			for i, field := range c.params {
				args[i] = present(field, args[i])
			}
			return term.New(f.Name, args...)
		}
	}
	return present(due, due.value)
}
