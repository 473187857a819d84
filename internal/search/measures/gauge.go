package measures

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A gauge relates each term of an unbounded sort to its image. That of a list or a tree is the
// tuple of its measures, and that of a record is the record of its fields' images:
//
//	gauge(Key, cons(H,T), M) :- integer(H), gauge(Key, T, N), Tests of N, step(Key, H, N, M).
//
// The key is the element that is counted, and is left out unless there is such a measure.
type gauge struct {
	name     term.Atom
	measures []measure // nil for a record
	builders []*builder
	function *transform.Rule // the lemma that a term has one image
}

// A builder has the clauses for one constructor. They share their variables, which are the key,
// the fields, the images of those that have one, and the results of the step, in this order.
type builder struct {
	sorts.Constructor
	gauging *definition
	// The rest is not for a record.
	step           *step
	read           []int // the fields whose images are its inputs
	inputs, tests  []term.Term
	result         term.Term
	stepping, some *definition // the step, and the statement that it has a result
	exists         *definition // the lemma that it has, if the inputs pass the tests
}

// withKey applies a predicate to some arguments, after the key if there is one.
func (a *abstraction) withKey(name term.Atom, key term.Term, args ...term.Term) term.Term {
	if a.counts() {
		args = append([]term.Term{key}, args...)
	}
	return term.New(name, args...)
}

func (a *abstraction) counts() bool { return slices.Contains(a.measures, count) }

// tuple returns the image that has some measures.
func tuple(values []term.Term) term.Term {
	if len(values) == 1 {
		return values[0]
	}
	return term.New("measures", values...)
}

func (g *gauge) read(image term.Term) reading {
	if len(g.measures) == 1 {
		return reading{size: image}
	}
	r := reading{}
	for i, value := range term.Args(image) {
		r[g.measures[i]] = value
	}
	return r
}

// freshImage returns the most general image.
func (g *gauge) freshImage(next *term.Var) term.Term {
	values := make([]term.Term, max(1, len(g.measures)))
	for i := range values {
		values[i] = *next
		*next++
	}
	return tuple(values)
}

// tests returns what holds of every image.
func (g *gauge) tests(image term.Term) (all []term.Term) {
	for _, m := range g.measures {
		value := g.read(image)[m]
		all = append(all, integer(value))
		if m == size || m == count || m == disorder {
			all = append(all, term.New(transform.AtMost, zero, value))
		}
	}
	return all
}

// gaugeOf returns nil for a sort whose terms are their own images.
func (a *abstraction) gaugeOf(s *sorts.Sort) *gauge {
	g, known := a.gauges[s]
	if known || !s.Unbounded() {
		a.gauges[s] = g
		return g
	}
	g = &gauge{name: a.fresh("measured", 2)}
	if s.Reaches(s) {
		g.measures = a.measures[:1]
		if a.hasElements(s) {
			g.measures = a.measures
		}
	}
	a.gauges[s], a.sorts = g, append(a.sorts, s)
	for _, c := range s.Constructors() {
		g.builders = append(g.builders, a.newBuilder(s, c))
	}
	return g
}

// builder returns the one for the constructor of t, or nil.
func (g *gauge) builder(t term.Term) *builder {
	for _, b := range g.builders {
		if b.Functor == terms.Functor(t) {
			return b
		}
	}
	return nil
}

// newBuilder also adds the clauses of the constructor.
func (a *abstraction) newBuilder(s *sorts.Sort, c sorts.Constructor) *builder {
	const key = term.Var(0)
	b, g := &builder{Constructor: c}, a.gauges[s]
	whole := term.Shift(terms.MostGeneral(c.Functor), 1)
	images, st := term.Args(whole), &step{key: key, choose: a.choose, next: term.Var(1 + c.Arity)}
	var body []term.Term
	if a.counts() {
		b.tests = []term.Term{integer(key)}
	}
	for i, field := range c.Args {
		switch inner := a.gaugeOf(field); {
		case inner != nil:
			image := inner.freshImage(&st.next)
			body, images[i] = append(body, a.withKey(inner.name, key, images[i], image)), image
			if inner.measures != nil {
				b.read = append(b.read, i)
				b.inputs, b.tests = append(b.inputs, image), append(b.tests, inner.tests(image)...)
				it := item{element: inner.read(image)[size]}
				if field.Reaches(s) {
					it = item{child: inner.read(image)}
				}
				st.items = append(st.items, it)
			}
		case len(g.measures) > 1 && a.integers[field]:
			b.read = append(b.read, i)
			b.inputs, b.tests = append(b.inputs, images[i]), append(b.tests, integer(images[i]))
			st.items = append(st.items, item{element: images[i]})
		}
	}
	image := term.New(c.Name, images...)
	if g.measures != nil {
		image = a.finishStep(g, b, st)
		body = append(body, b.stepping.Head)
	}
	b.gauging = a.add(a.withKey(g.name, key, whole, image), slices.Concat(body, b.tests)...)
	return b
}

// finishStep defines the step of b, and returns the image that it computes.
func (a *abstraction) finishStep(g *gauge, b *builder, st *step) term.Term {
	values := slices.Repeat([]term.Term{zero}, len(g.measures))
	for i := 0; b.Arity > 0 && i < len(values); i++ {
		values[i] = st.value(g.measures[i])
	}
	b.step, b.result = st, tuple(values)
	name, some := a.fresh("step", len(b.inputs)+1), a.fresh("step_exists", len(b.inputs))
	b.stepping = a.add(a.withKey(name, st.key, append(slices.Clip(b.inputs), b.result)...), st.literals()...)
	b.some = a.add(a.withKey(some, st.key, b.inputs...), append([]term.Term{b.stepping.Head}, g.tests(b.result)...)...)
	return b.result
}
