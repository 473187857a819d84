package term

import "slices"

// fewTerms is how many terms are quicker to try than to sort out.
const fewTerms = 8

// An Index finds, among terms of one name and arity, those that may unify with
// another. It leaves out a term only if the two have different symbols at some
// place. It grows as it is asked, so it is not safe for concurrent use.
type Index struct {
	places []int  // in the list that was indexed, ascending
	terms  []Term // one for each place: the whole, or the part that this node is about
	byArg  []*argumentIndex
}

// An argumentIndex divides the terms of an Index by the symbol of one argument.
type argumentIndex struct {
	open     []int // the places with a variable there
	bySymbol map[Functor]*Index
}

// NewIndex returns an index of terms, which it keeps.
func NewIndex(terms []Term) *Index {
	x := &Index{places: make([]int, len(terms)), terms: terms}
	for i := range terms {
		x.places[i] = i
	}
	return x
}

// Candidates returns, in order, the places of all the terms that could unify with
// t under u if they were renamed apart, and perhaps others. t must have their name
// and arity. The result must not be changed.
func (x *Index) Candidates(u *Unifier, t Term) []int {
	best := x.places
	c, _ := t.(*Compound)
	for i := 0; c != nil && i < len(c.args) && len(best) > fewTerms; i++ {
		arg := u.Walk(c.args[i])
		if _, free := arg.(Var); free {
			continue
		}
		divided := x.argument(i, len(c.args))
		var found []int
		if same := divided.bySymbol[symbol(arg)]; same != nil {
			found = same.Candidates(u, arg)
		}
		if len(found)+len(divided.open) >= len(best) {
			continue
		}
		best = found
		if len(divided.open) > 0 {
			best = slices.Concat(found, divided.open)
			slices.Sort(best)
		}
	}
	return best
}

func (x *Index) argument(i, arity int) *argumentIndex {
	if x.byArg == nil {
		x.byArg = make([]*argumentIndex, arity)
	}
	if x.byArg[i] != nil {
		return x.byArg[i]
	}
	divided := &argumentIndex{bySymbol: map[Functor]*Index{}}
	for n, t := range x.terms {
		arg := t.(*Compound).args[i]
		if _, free := arg.(Var); free {
			divided.open = append(divided.open, x.places[n])
			continue
		}
		same := divided.bySymbol[symbol(arg)]
		if same == nil {
			same = new(Index)
			divided.bySymbol[symbol(arg)] = same
		}
		same.places, same.terms = append(same.places, x.places[n]), append(same.terms, arg)
	}
	x.byArg[i] = divided
	return divided
}

// symbol returns what is at the top of t, which is no variable. A number or a
// string gets an arity that no other term has.
func symbol(t Term) Functor {
	if f, ok := FunctorOf(t); ok {
		return f
	}
	return Functor{Name: Atom(appendLeaf(nil, t)), Arity: -1}
}
