package pattern

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// A tally holds the states in which the cells of a class are more than a constant,
// or fewer. It counts through all the lists and trees of a state, in any order.
type tally struct {
	class []*Pattern // a cell is in it if it fits one of these letters
	limit int
	fewer bool
}

func (t *tally) holds(m *budget.Meter, v *shape.Value) bool {
	n := 0
	for _, cell := range cells(nil, v) {
		if m.Spend(1) == nil && fitsOne(m, t.class, cell) {
			n++
		}
	}
	if t.fewer {
		return n < t.limit
	}
	return n > t.limit
}

func fitsOne(m *budget.Meter, letters []*Pattern, cell *shape.Value) bool {
	return slices.ContainsFunc(letters, func(letter *Pattern) bool { return letter.typ == cell.Type && letter.fits(m, cell) })
}

// cells appends the nodes of v's outermost lists and trees that carry something.
func cells(found []*shape.Value, v *shape.Value) []*shape.Value {
	t := v.Type
	if t.Number {
		return found
	}
	if t.Recursive() && carries(t, v.Index) {
		found = append(found, v)
	}
	for _, arg := range v.Args {
		if !t.Recursive() || arg.Type.Within(t) {
			found = cells(found, arg)
		}
	}
	return found
}

// carries reports whether a constructor of a recursive type does more than join or end its parts.
func carries(t *shape.Type, constructor int) bool {
	if args := t.Constructors[constructor].Args; len(args) > 0 {
		return slices.ContainsFunc(args, func(arg *shape.Type) bool { return !arg.Within(t) })
	}
	for c, other := range t.Constructors {
		if c != constructor && len(other.Args) == 0 {
			return true
		}
	}
	return false
}

// automaton returns a draft for the states that match p's letter and that t holds of.
func (t *tally) automaton(p *Pattern) *automaton.State {
	c := tallyCompiler{t, map[quota]*automaton.State{}}
	letter := p
	if p.typ.Recursive() {
		letter = nil
	}
	if t.fewer {
		return c.state(quota{letter, p.typ, t.limit - 1})
	}
	return c.state(quota{letter, p.typ, t.limit + 1})
}

// A quota asks for the values of a type that fit a letter and have at least n
// cells of the class or, if the tally is for fewer, at most n.
type quota struct {
	letter *Pattern
	typ    *shape.Type
	n      int
}

type tallyCompiler struct {
	*tally
	made map[quota]*automaton.State
}

func (c tallyCompiler) state(q quota) *automaton.State {
	if q.n == 0 && !c.fewer {
		return q.letter.Automaton()
	}
	if s := c.made[q]; s != nil {
		return s
	}
	s := &automaton.State{Hint: "tally"}
	c.made[q] = s
	whole := q.letter
	if whole == nil {
		whole = newPattern(q.typ, here)
	}
	// The root uses up one of the quota, or none. Only one of the two cases needs a test.
	one := slices.DeleteFunc(slices.Clone(c.class), func(letter *Pattern) bool { return letter.typ != q.typ })
	none := []*Pattern{whole}
	if c.fewer && len(one) > 0 {
		for _, letter := range one {
			var rest []*Pattern
			for _, piece := range none {
				rest = append(rest, piece.minus(letter)...)
			}
			none = rest
		}
		one = []*Pattern{whole}
	}
	for used, letters := range [][]*Pattern{none, one} {
		for _, letter := range letters {
			for constructor := range q.typ.Constructors {
				r, ok := letter.rule(constructor)
				if ok && used <= q.n && (used == 0 || carries(q.typ, constructor)) {
					s.Rules = c.share(s.Rules, r, letter, constructor, 0, q.n-used)
				}
			}
		}
	}
	return s
}

// share appends a copy of r for each way to divide n among its arguments from the given one on.
func (c tallyCompiler) share(rules []automaton.Rule, r automaton.Rule, letter *Pattern, constructor, from, n int) []automaton.Rule {
	t := letter.typ
	args := t.Constructors[constructor].Args
	counted := func(arg *shape.Type) bool { return (!t.Recursive() || arg.Within(t)) && c.occursIn(arg) }
	i := slices.IndexFunc(args[from:], counted)
	if i < 0 {
		if n == 0 || c.fewer {
			rules = append(rules, automaton.Rule{Head: r.Head, Args: slices.Clone(r.Args)})
		}
		return rules
	}
	i += from
	least := n
	if slices.ContainsFunc(args[i+1:], counted) {
		least = 0
	}
	for part := least; part <= n; part++ {
		r.Args[i] = c.state(quota{letter.arg(constructor, i), args[i], part})
		rules = c.share(rules, r, letter, constructor, i+1, n-part)
	}
	return rules
}

// occursIn reports whether a value of typ can have cells of the class.
func (t *tally) occursIn(typ *shape.Type) bool {
	if typ.Recursive() {
		return slices.ContainsFunc(t.class, func(letter *Pattern) bool { return letter.typ.Within(typ) })
	}
	return slices.ContainsFunc(typ.Constructors, func(c shape.Constructor) bool { return slices.ContainsFunc(c.Args, t.occursIn) })
}

// minus returns letters that together hold what the letter p does and q does not.
func (p *Pattern) minus(q *Pattern) (pieces []*Pattern) {
	if q == nil {
		return nil
	}
	if p == nil {
		p = newPattern(q.typ, here)
	}
	others := &Pattern{typ: p.typ, allow: make([]bool, len(p.args)), args: p.args}
	for c, constructor := range p.typ.Constructors {
		others.allow[c] = p.allows(c) && !q.allows(c)
		for i := 0; p.allows(c) && q.allows(c) && i < len(constructor.Args); i++ {
			for _, field := range p.arg(c, i).minus(q.arg(c, i)) {
				piece := only(&shape.Value{Type: p.typ, Index: c})
				piece.args[c] = make([]*Pattern, len(constructor.Args))
				copy(piece.args[c], p.args[c])
				piece.args[c][i] = field
				pieces = append(pieces, piece)
			}
		}
	}
	if slices.Contains(others.allow, true) {
		pieces = append(pieces, others)
	}
	return pieces
}
