package measures

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// An abstraction is the clauses of a survey with an image in the place of each unbounded term.
type abstraction struct {
	*survey
	recorder *proof.Recorder
	measures []measure // the size first

	gauges  map[*sorts.Sort]*gauge
	sorts   []*sorts.Sort // that have one
	shadows map[term.Functor]*shadow

	choose      term.Atom
	choices     [2]*definition
	chosen      *definition // that there is a choice
	definitions []*definition
}

// A definition is a clause as it is written here, and as the kernel has it.
type definition struct {
	transform.Clause
	rule *transform.Rule
}

// A shadow is a predicate over images, which is true of those of every true atom of its source.
type shadow struct {
	name    term.Atom
	clauses []*translation
	casts   *definition     // casts(Key, X) :- gauge(Key, X, M), Tests of M, shadow(Key, M)
	lemma   *transform.Rule // casts(Key, X) :- source(X), integer(Key)
}

// A translation is the abstraction of one clause. It keeps the source's variables, and adds its own.
type translation struct {
	*definition
	source transform.Clause
	key    term.Term
	images map[place]term.Term
	places []place // in order
	next   term.Var
}

// A place is a term of a clause, as one of a sort.
type place struct {
	sort *sorts.Sort
	term string
}

// newAbstraction gives the kernel the definitions, and so needs a turn.
func newAbstraction(s *survey, r *proof.Recorder, measures []measure) (*abstraction, error) {
	a := &abstraction{survey: s, recorder: r, measures: measures, gauges: map[*sorts.Sort]*gauge{}, shadows: map[term.Functor]*shadow{}}
	a.defineChoice()
	for _, pred := range s.measured {
		a.shadows[pred.Functor] = &shadow{name: a.fresh(string(pred.Name)+"_measures", pred.Arity)}
	}
	for _, pred := range s.measured {
		a.defineCasts(pred.Functor)
		for _, c := range pred.Clauses {
			t := a.translate(c.Clause, nil)
			a.definitions, a.shadows[pred.Functor].clauses = append(a.definitions, t.definition), append(a.shadows[pred.Functor].clauses, t)
		}
	}
	var clauses []transform.Clause
	for _, d := range a.definitions {
		clauses = append(clauses, d.Clause)
	}
	if err := r.Define(clauses...); err != nil {
		return nil, err
	}
	earlier := map[term.Functor]int{}
	for _, d := range a.definitions {
		p := terms.Functor(d.Head)
		d.rule = r.Kernel().Clause(p, earlier[p])
		earlier[p]++
	}
	return a, nil
}

// fresh returns the name for a predicate that has the key besides some arguments.
func (a *abstraction) fresh(hint string, arity int) term.Atom {
	if a.counts() {
		arity++
	}
	return a.recorder.Fresh(hint, arity).Name
}

func (a *abstraction) add(head term.Term, body ...term.Term) *definition {
	d := &definition{Clause: transform.Clause{Head: head, Body: body}}
	a.definitions = append(a.definitions, d)
	return d
}

func (a *abstraction) defineChoice() {
	const low, high, then, otherwise, result = term.Var(0), term.Var(1), term.Var(2), term.Var(3), term.Var(4)
	a.choose = a.recorder.Fresh("choose", 5).Name
	choice := func(result term.Term) term.Term { return term.New(a.choose, low, high, then, otherwise, result) }
	test := term.New(transform.AtMost, low, high)
	a.choices = [2]*definition{a.add(choice(then), test), a.add(choice(otherwise), transform.Negate(test))}
	a.chosen = a.add(term.New(a.recorder.Fresh("chosen", 4).Name, low, high, then, otherwise), choice(result), integer(result))
}

func (a *abstraction) defineCasts(p term.Functor) {
	key, next := term.Var(p.Arity), term.Var(p.Arity+1)
	args := term.Args(terms.MostGeneral(p))
	images := slices.Clone(args)
	var gauged, tests []term.Term
	for i, sort := range a.signature.Of(p) {
		if g := a.gaugeOf(sort); g != nil {
			images[i] = g.freshImage(&next)
			gauged, tests = append(gauged, a.withKey(g.name, key, args[i], images[i])), append(tests, g.tests(images[i])...)
		}
	}
	s := a.shadows[p]
	s.casts = a.add(a.withKey(a.fresh(string(p.Name)+"_measured", p.Arity), key, args...), append(slices.Concat(gauged, tests), a.withKey(s.name, key, images...))...)
}

// translate abstracts a clause. The key is one of its variables, or nil for a new one.
func (a *abstraction) translate(c transform.Clause, key term.Term) *translation {
	t := &translation{definition: new(definition), source: c, key: key, images: map[place]term.Term{}, next: term.Var(terms.Span(terms.Atoms(c)))}
	if a.counts() && key == nil {
		t.key, t.Body = t.next, []term.Term{integer(t.next)}
		t.next++
	}
	data := a.data(terms.Atoms(c)...)
	var calls []term.Term
	for _, literal := range c.Body {
		switch p := terms.Functor(literal); {
		case a.shadows[p] != nil:
			if call := a.shadowOf(t, literal); !a.guards[p] { // a guard says little more than the tests do
				calls = append(calls, call)
			}
		case !a.lost[p] && !slices.ContainsFunc(data, func(v term.Term) bool { return terms.Contains(literal, v) }):
			t.Body = append(t.Body, literal)
		}
	}
	t.Head = c.Head
	if c.Head != transform.False {
		t.Head = a.shadowOf(t, c.Head)
	}
	// The tests of the variables go first, where they are in the source.
	slices.SortStableFunc(t.Body, func(x, y term.Term) int { return rank(x) - rank(y) })
	t.Body = append(t.Body, calls...)
	return t
}

func rank(literal term.Term) int {
	if terms.Functor(literal).Name == transform.Integer {
		return 0
	}
	return 1
}

func (a *abstraction) shadowOf(t *translation, atom term.Term) term.Term {
	p, args := terms.Functor(atom), term.Args(atom)
	for i, sort := range a.signature.Of(p) {
		args[i] = a.imageOf(t, args[i], sort)
	}
	return a.withKey(a.shadows[p].name, t.key, args...)
}

// imageOf adds to t what is known of the image of a term, the first time that it is met.
func (a *abstraction) imageOf(t *translation, value term.Term, sort *sorts.Sort) term.Term {
	g, at := a.gaugeOf(sort), place{sort, terms.Key(value)}
	if g == nil {
		return value
	}
	if t.images[at] != nil {
		return t.images[at]
	}
	b, fields := g.builder(value), term.Args(value)
	for i := 0; b != nil && i < len(fields); i++ {
		fields[i] = a.imageOf(t, fields[i], b.Args[i])
	}
	var image term.Term
	switch {
	case b != nil && g.measures == nil:
		image = term.New(b.Name, fields...)
	case b != nil && b.Arity == 0:
		image = b.result
	default:
		image = g.freshImage(&t.next)
		t.Body = append(t.Body, g.tests(image)...)
	}
	if b != nil && g.measures != nil && b.Arity > 0 {
		var args []term.Term
		for _, i := range b.read {
			args = append(args, fields[i])
		}
		t.Body = append(t.Body, a.withKey(terms.Functor(b.stepping.Head).Name, t.key, append(args, image)...))
	}
	t.images[at], t.places = image, append(t.places, at)
	return image
}
