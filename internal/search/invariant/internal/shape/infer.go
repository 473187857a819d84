package shape

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/terms"
)

// An Inference gathers terms into a graph of positions. The zero value has none.
type Inference struct {
	root position
	path []ancestor
}

// A position records the symbols seen at some places of a state. Positions that
// are found to be the same type are merged, as in union-find.
type position struct {
	merged  *position
	symbols []symbol
	places  map[string]int // of the first symbols, by their keys
	open    bool
	repeats bool // it has been merged with a descendant
}

type symbol struct {
	head term.Term
	args []*position
}

// An ancestor is a compound above the term being added, and the argument taken.
type ancestor struct {
	at  *position
	t   *term.Compound
	arg int
}

// Add widens the type to include t.
func (in *Inference) Add(m *budget.Meter, t term.Term) error {
	in.add(m, &in.root, t)
	return m.Err()
}

func (in *Inference) add(m *budget.Meter, at *position, t term.Term) {
	if m.Spend(1+len(in.path)+min(len(at.find().symbols), automaton.ManySymbols)) != nil {
		return
	}
	if t == terms.Opaque {
		at.find().open = true
		return
	}
	c, compound := t.(*term.Compound)
	if compound {
		in.tie(at, c)
	}
	at = at.find()
	i := at.index(t)
	if i < 0 {
		i = len(at.symbols)
		s := symbol{head: automaton.Symbol(t)}
		for range term.Span(s.head) {
			s.args = append(s.args, new(position))
		}
		at.symbols = append(at.symbols, s)
	}
	for j, arg := range at.symbols[i].args {
		in.path = append(in.path, ancestor{at, c, j})
		in.add(m, arg, c.Arg(j))
		in.path = in.path[:len(in.path)-1]
	}
}

// tie makes the type recursive where c repeats the functor of its ancestors. The tail
// of a list is tied at once. Anything else takes two such ancestors, since one
// is often no recursion: think of A-B-C, or of a list of lists.
func (in *Inference) tie(at *position, c *term.Compound) {
	_, list := term.As(c, term.Cons, 2)
	var same []*position
	for i, a := range slices.Backward(in.path) {
		if !automaton.SameSymbol(a.t, c) {
			continue
		}
		if list && a.arg == 1 {
			if i == len(in.path)-1 {
				merge(a.at, at)
				return
			}
			continue
		}
		same = append(same, a.at)
		if len(same) == 2 || !list && a.at.find().repeats {
			for _, p := range same {
				merge(p, at)
			}
			at.find().repeats = true
			return
		}
	}
}

func (p *position) find() *position {
	for p.merged != nil {
		p = p.merged
	}
	return p
}

func (p *position) index(t term.Term) int {
	if len(p.symbols) < automaton.ManySymbols {
		return slices.IndexFunc(p.symbols, func(s symbol) bool { return automaton.SameSymbol(s.head, t) })
	}
	if p.places == nil {
		p.places = map[string]int{}
	}
	for i := len(p.places); i < len(p.symbols); i++ {
		p.places[automaton.Key(p.symbols[i].head)] = i
	}
	if i, ok := p.places[automaton.Key(t)]; ok {
		return i
	}
	return -1
}

// merge makes p and q one position, and likewise their arguments.
func merge(p, q *position) {
	p, q = p.find(), q.find()
	if p == q {
		return
	}
	q.merged = p
	p.open, p.repeats = p.open || q.open, p.repeats || q.repeats
	for _, s := range q.symbols {
		p = p.find()
		if i := p.index(s.head); i < 0 {
			p.symbols = append(p.symbols, s)
		} else {
			for j, arg := range p.symbols[i].args {
				merge(arg, s.args[j])
			}
		}
	}
}

// maxTypes bounds a shape, since work on its automaton is quadratic.
const maxTypes = 2000

// Shape returns the type of the terms added so far, unless that is too large.
func (in *Inference) Shape() (*Shape, error) {
	s := new(Shape)
	types := map[*position]*Type{}
	var convert func(p *position) *Type
	convert = func(p *position) *Type {
		p = p.find()
		if t := types[p]; t != nil {
			return t
		}
		t := &Type{Open: p.open}
		types[p] = t
		s.Types = append(s.Types, t)
		if t.Open {
			return t
		}
		for i, sym := range p.symbols {
			c := Constructor{Head: sym.head, constant: &Value{Type: t, Index: i}}
			for _, arg := range sym.args {
				c.Args = append(c.Args, convert(arg))
			}
			t.Constructors = append(t.Constructors, c)
		}
		return t
	}
	s.Root = convert(&in.root)
	if len(s.Types) > maxTypes {
		return nil, fmt.Errorf("the type of the states has %d parts, and the search for an invariant has a limit of %d", len(s.Types), maxTypes)
	}
	s.classify()
	return s, nil
}
