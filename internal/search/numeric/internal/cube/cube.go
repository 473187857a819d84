// Package cube has conjunctions of tests on the fields of a layout, and the samples
// that show them to be possible.
//
// A literal is false in a state that lacks one of its fields. So `Ticket < Next` also
// says that the process is waiting(Ticket), and any literal may be dropped from a cube.
package cube

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
)

// A Space makes the literals of a layout, each only once, and holds its samples.
type Space struct {
	*shape.Layout
	literals map[string]*Literal
	forms    map[string]int

	samples []shape.State
	seen    map[string]bool
	work    int // see Spend
	sure    int // the samples that are not merely supposed
}

// NewSpace returns a space with no samples.
func NewSpace(l *shape.Layout) *Space {
	return &Space{Layout: l, literals: map[string]*Literal{}, forms: map[string]int{}, seen: map[string]bool{}}
}

// A Literal is a choice among some options, or else a comparison.
type Literal struct {
	ID int // small, and unique within the space

	Field int
	Among uint64 // a bit for each option; 0 for a comparison

	linear.Constraint      // in normal form, over the fields
	Negated           bool // an inequality never is
	// Form is the same for choices in one field, and for comparisons with the same terms.
	Form int

	matches Set // which samples it is true of, as far as tested
	tested  int
}

// IsChoice reports whether l is no comparison.
func (l *Literal) IsChoice() bool { return l.Among != 0 }

// Choice returns the literal that a field takes one of some options.
func (s *Space) Choice(field int, among uint64) *Literal {
	form := binary.AppendUvarint([]byte{0}, uint64(field))
	return s.intern(Literal{Field: field, Among: among}, form, binary.AppendUvarint(slices.Clip(form), among))
}

// Compare returns the literal for a constraint.
func (s *Space) Compare(c linear.Constraint) *Literal { return s.compare(c, false) }

func (s *Space) compare(c linear.Constraint, negated bool) *Literal {
	c = c.Normal(s.IsInteger)
	key := c.AppendKey([]byte{1})
	if negated {
		key[0] = 2
	}
	return s.intern(Literal{Constraint: c, Negated: negated}, linear.Expr{Terms: c.Terms}.AppendKey([]byte{1}), key)
}

func (s *Space) intern(l Literal, form, key []byte) *Literal {
	if known := s.literals[string(key)]; known != nil {
		return known
	}
	if _, known := s.forms[string(form)]; !known {
		s.forms[string(form)] = len(s.forms)
	}
	l.ID, l.Form = len(s.literals), s.forms[string(form)]
	s.literals[string(key)] = &l
	return &l
}

// All returns the set of all the options of a choice.
func (s *Space) All(field int) uint64 { return 1<<s.Fields[field].Node.Options() - 1 }

// Holds reports whether l is true of a state.
func (l *Literal) Holds(s shape.State) bool {
	if l.IsChoice() {
		return s.Options[l.Field] != shape.None && l.Among>>s.Options[l.Field]&1 != 0
	}
	return Present(l.Expr, s) && l.Constraint.Holds(s.Value) != l.Negated
}

// Present reports whether a state has all the fields of e.
func Present(e linear.Expr, s shape.State) bool {
	for _, t := range e.Terms {
		if s.Options[t.Var] == shape.None {
			return false
		}
	}
	return true
}

// Implies reports whether l plainly implies k.
func (l *Literal) Implies(k *Literal) bool {
	switch {
	case l == k:
		return true
	case k.Negated && k.Relation == linear.Zero:
		return l.IsInequality() && !l.IsChoice() && l.separates(k.Expr)
	case l.Form != k.Form || l.Negated || l.Relation == linear.Divisible || !k.IsInequality():
		return false
	case l.IsChoice():
		return l.Among&^k.Among == 0
	}
	order := l.Const.Cmp(k.Const)
	return order < 0 || order == 0 && k.Relation == linear.NonNegative
}

// separates reports whether an inequality keeps e from being 0, being a bound on the same sum.
func (l *Literal) separates(e linear.Expr) bool {
	if len(l.Terms) != len(e.Terms) || l.Terms[0].Var != e.Terms[0].Var {
		return false
	}
	rest := l.AddScaled(l.Terms[0].Times.Div(e.Terms[0].Times).Neg(), e)
	return rest.IsConstant() && !linear.Constraint{Expr: rest, Relation: l.Relation}.Holds(nil)
}

// A Cube is a conjunction. It is never changed in place.
type Cube []*Literal

// Cube returns the conjunction of some literals in a standard order, without those that others plainly imply.
func (s *Space) Cube(literals ...*Literal) Cube {
	var c Cube
	for _, l := range literals {
		if l.IsChoice() && l.Among == s.All(l.Field) && s.Fields[l.Field].Parent == shape.None || c.Implies(Cube{l}) {
			continue
		}
		c = append(slices.DeleteFunc(c, l.Implies), l)
	}
	slices.SortFunc(c, func(a, b *Literal) int { return cmp.Or(a.Form-b.Form, a.ID-b.ID) })
	return c
}

// Point returns the cube that only one state meets.
func (s *Space) Point(state shape.State) Cube {
	var c Cube
	for i, f := range s.Fields {
		switch option := state.Options[i]; {
		case option == shape.None:
		case f.Sort == shape.NoNumber:
			c = append(c, s.Choice(i, 1<<option))
		default:
			c = append(c, s.Compare(linear.Equal(linear.Variable(linear.Var(i)), linear.Constant(state.Values[i]))))
		}
	}
	return c
}

// Holds reports whether c is true of a state.
func (c Cube) Holds(s shape.State) bool {
	for _, l := range c {
		if !l.Holds(s) {
			return false
		}
	}
	return true
}

// Implies reports whether c plainly implies d.
func (c Cube) Implies(d Cube) bool {
	for _, k := range d {
		if !slices.ContainsFunc(c, func(l *Literal) bool { return l.Implies(k) }) {
			return false
		}
	}
	return true
}

// Without returns c less one literal.
func (c Cube) Without(l *Literal) Cube {
	return slices.DeleteFunc(slices.Clone(c), func(k *Literal) bool { return k == l })
}

// With returns c with more literals, in no standard order.
func (c Cube) With(literals ...*Literal) Cube { return slices.Concat(c, literals) }

// Not returns the negation of a comparison, among the states that have its fields.
func (s *Space) Not(l *Literal) *Literal {
	if l.IsInequality() {
		return s.Compare(l.Constraint.Not())
	}
	return s.compare(l.Constraint, !l.Negated)
}

// Equated returns c with an equation in the place of each pair of opposite bounds.
func (s *Space) Equated(c Cube) (result Cube) {
	for _, l := range c {
		opposite := func(k *Literal) bool { return k.Relation == linear.NonNegative && k.Expr.Equal(l.Neg()) }
		if !l.IsChoice() && l.Relation == linear.NonNegative && slices.ContainsFunc(c, opposite) {
			l = s.Compare(linear.Constraint{Expr: l.Expr, Relation: linear.Zero})
		}
		if !slices.Contains(result, l) {
			result = append(result, l)
		}
	}
	return result
}

// Sharpened returns c with a strict bound in the place of each bound whose equation c denies.
func (s *Space) Sharpened(c Cube) Cube {
	for _, l := range c {
		if l.IsChoice() || l.Relation != linear.NonNegative {
			continue
		}
		if differs := s.Not(s.Compare(linear.Constraint{Expr: l.Expr, Relation: linear.Zero})); slices.Contains(c, differs) {
			c = c.Without(l).Without(differs).With(s.Compare(linear.Constraint{Expr: l.Expr, Relation: linear.Positive}))
		}
	}
	return c
}

// Unordered returns the disequation that l implies, if l says that one sum of fields is less than another. Otherwise it is nil.
func (s *Space) Unordered(l *Literal) *Literal {
	if l.IsChoice() || !l.IsInequality() || len(l.Terms) < 2 {
		return nil
	}
	if opposite := s.Not(l); opposite.Relation == linear.NonNegative && opposite.Const.IsZero() {
		return s.compare(linear.Constraint{Expr: opposite.Expr, Relation: linear.Zero}, true)
	}
	return nil
}
