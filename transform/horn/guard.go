package horn

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
)

// guarded adds to a head and a body what makes each variable a value of its sort.
// One of a data type needs no guard if an atom of the file's predicates holds it.
func (c *clause) guarded(atoms []term.Term) []term.Term {
	var calls, constraints []term.Term
	for _, literal := range atoms[1:] {
		if c.isCall(literal) {
			calls = append(calls, literal)
		} else {
			constraints = append(constraints, literal)
		}
	}
	needless := map[term.Var]bool{}
	for _, v := range c.occurring(calls) {
		needless[v] = true
	}
	for _, v := range c.occurring(constraints) {
		// With few values, a constraint may well depend on there being no others.
		if t := c.variables[v].sort; needless[v] && !c.recurs(t) {
			needless[v] = false
		}
	}
	var first, last []term.Term
	for _, v := range c.occurring(atoms) {
		switch t := c.variables[v].sort; {
		case t.constructors == nil || t == c.boolean:
			first = append(first, term.New(c.guard(t), v))
		case !needless[v]:
			last = append(last, term.New(c.guard(t), v))
		}
	}
	return slices.Concat(atoms[:1], first, atoms[1:], last)
}

// isCall reports whether a literal is an atom of one of the file's predicates.
func (l *logic) isCall(literal term.Term) bool {
	p, _ := term.FunctorOf(literal)
	name := string(p.Name)
	if len(name) > 1 && name[0] == '|' {
		name = name[1 : len(name)-1]
	}
	f := l.functions[name]
	return f != nil && f.role == predicate && f.atom() == p.Name && len(f.params) == p.Arity
}

// guard returns the predicate that holds of just the values of t.
func (l *logic) guard(t *sort) term.Atom {
	if t.isNumber() {
		return t.test
	}
	if l.guards[t] == "" {
		l.guards[t], l.unguarded = term.Atom("sort|"+t.name), append(l.unguarded, t)
	}
	return l.guards[t]
}

func (l *logic) defineGuards() {
	for ; len(l.unguarded) > 0; l.unguarded = l.unguarded[1:] {
		t := l.unguarded[0]
		if t.isArray() {
			if !l.hasArrays {
				l.support, l.hasArrays = append(l.support, array.Clauses()...), true
			}
			keys := len(t.args[0].constructors)
			l.spend(l.at, 1+3*keys*keys)
			l.support = append(l.support, l.arraySort(t).Clauses()...)
		}
		for _, f := range t.constructors {
			c := transform.Clause{Head: term.New(l.guard(t), f.pattern(0))}
			for i, field := range f.params {
				c.Body = append(c.Body, term.New(l.guard(field), term.Var(i)))
			}
			l.support = append(l.support, c)
		}
	}
}

// arraySort describes a sort of arrays, if package array can give it its meaning.
func (l *logic) arraySort(t *sort) array.Sort {
	if known, ok := l.arrays[t]; ok {
		return known
	}
	if l.recurs(t) {
		l.at.beyond("a data type that recurs through an array, as in %s,", t.name)
	}
	index := t.args[0]
	described := array.Sort{Name: l.guard(t), Index: l.guard(index), Element: l.guard(t.args[1])}
	infinite := func(t *sort) bool { return t.isNumber() || l.recurs(t) }
	switch {
	case index.constructors != nil && !slices.ContainsFunc(index.constructors, func(f *function) bool { return len(f.params) > 0 }):
		for _, f := range index.constructors {
			described.Keys = append(described.Keys, f.atom())
		}
	case !infinite(index) && !slices.ContainsFunc(l.within(index, false), infinite):
		l.at.beyond("an array whose indices, of sort %s, are neither plainly infinite nor an enumeration", index.name)
	}
	l.arrays[t] = described
	return described
}

// recurs reports whether a value of t may hold another.
func (l *logic) recurs(t *sort) bool {
	recursive, known := l.recursive[t]
	if !known {
		recursive = slices.Contains(l.within(t, true), t)
		l.recursive[t] = recursive
	}
	return recursive
}

// within returns the sorts of all that a value of t may hold: fields, elements, and perhaps indices.
func (l *logic) within(t *sort, indices bool) (found []*sort) {
	seen := map[*sort]bool{}
	for i := 0; ; i++ {
		var parts []*sort
		switch {
		case t.isArray() && indices:
			parts = t.args
		case t.isArray():
			parts = t.args[1:]
		}
		for _, f := range t.constructors {
			parts = append(parts, f.params...)
		}
		l.spend(l.at, len(t.constructors)+len(parts))
		for _, part := range parts {
			if !seen[part] {
				seen[part], found = true, append(found, part)
			}
		}
		if i == len(found) {
			return found
		}
		t = found[i]
	}
}
