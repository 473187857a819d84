package listview

import (
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxLevelCounts bounds the counts of which all subsets are tried.
const maxLevelCounts = 8

// A level is a position in one list at which the processes of another are counted, as in a lock
// that they climb through. Its fields are arguments of a facet.
type level struct {
	*view
	*facet
	samples  []term.Term
	position int
	counts   []int
	list     int // of the processes
	length   int // of that list
}

// hints returns guesses about the levels of a facet, which have more variables than package numeric puts in its own.
func (v *view) hints(f *facet, samples []term.Term) (hints []transform.Clause) {
	for i, p := range f.parts {
		l := level{view: v, facet: f, samples: samples, position: i}
		for n, q := range f.parts {
			if p.kind == positionPart && q.kind == totalPart && q.index == p.index && v.processes[q.tally.list] && q.tally.list != f.lists[p.index] {
				l.counts, l.list = append(l.counts, n), q.tally.list
			}
		}
		l.length = slices.IndexFunc(f.parts, func(q part) bool { return q.weight == v.Length() && q.tally.list == l.list })
		if len(l.counts) > 0 && len(l.counts) <= maxLevelCounts && l.length >= 0 && len(samples) > 0 {
			hints = slices.Concat(hints, l.ceilings(), l.delegates())
		}
	}
	return hints
}

func denial(atom term.Term, literals ...term.Term) transform.Clause {
	return transform.Clause{Head: transform.False, Body: append([]term.Term{atom}, literals...)}
}

// ceilings guesses that each level holds some processes back:
//
//	Count + ... + Count + Level =< Length + Constant
//
// Of the sets of counts that have one constant in the samples, it keeps the largest.
func (l level) ceilings() (hints []transform.Clause) {
	counts := l.counts
	l.Spend(2 * len(l.samples) << len(counts))
	ceiling := slices.Repeat([]term.Int{math.MinInt64}, 1<<len(counts))
	sums := make([]term.Int, len(ceiling))
	for _, atom := range l.samples {
		value := func(arg int) term.Int {
			n, _ := atom.(*term.Compound).Arg(arg).(term.Int)
			return n
		}
		sums[0] = value(l.position) - value(l.length)
		for n, count := range counts {
			for set := range 1 << n {
				sums[set|1<<n] = sums[set] + value(count)
			}
		}
		for set, sum := range sums {
			ceiling[set] = max(ceiling[set], sum)
		}
	}
	for set := 1; set < len(ceiling); set++ {
		total, largest := term.Term(term.Var(l.position)), true
		for n, count := range counts {
			if set&(1<<n) != 0 {
				total = term.New("+", total, term.Var(count))
			} else if ceiling[set|1<<n] == ceiling[set] {
				largest = false
			}
		}
		if largest {
			exceeded := lists.Less(term.New("+", term.Var(l.length), ceiling[set]), total)
			hints = append(hints, denial(terms.MostGeneral(l.predicate), exceeded))
		}
	}
	return hints
}

// delegates guesses that, when a level has processes of some kind, the one that it names is among them.
func (l level) delegates() (hints []transform.Clause) {
	name := term.Var(l.position + 1) // the element at the level
	position := slices.IndexFunc(l.parts, func(p part) bool { return p.kind == positionPart && l.facet.lists[p.index] == l.list })
	if position < 0 {
		return nil
	}
	general, named := terms.MostGeneral(l.predicate), term.New(transform.SameValue, name, term.Var(position))
	with := func(element term.Term) term.Term {
		args := term.Args(general)
		args[position+1] = term.Shift(element, len(args))
		return term.New(l.predicate.Name, args...)
	}
	for _, count := range l.counts {
		share, present := l.parts[count].weight.Shares[0], lists.Less(term.Int(0), term.Var(count))
		if share.Conditions != nil || !l.delegated(count, position) {
			continue
		}
		own := term.Shift(share.Parameter, len(l.parts))
		hints = append(hints, denial(general, present, lists.Less(name, l.First)), denial(general, lists.Less(term.New("+", term.Var(l.length), l.First-1), name)),
			denial(with(share.Element), present, named, lists.Less(own, term.Var(l.position))),
			denial(with(share.Element), present, named, lists.Less(term.Var(l.position), own)))
		for _, kind := range l.kinds[l.list] {
			if other := kind.Shares[0].Element; !term.Equal(other, share.Element) {
				hints = append(hints, denial(with(other), present, named))
			}
		}
	}
	return hints
}

// delegated reports whether the samples bear that guess out, for the process at a position of the facet.
func (l level) delegated(count, position int) (borneOut bool) {
	for _, atom := range l.samples {
		args := term.Args(atom)
		if args[count] == term.Int(0) || args[l.position+1] != args[position] {
			continue
		}
		borneOut = l.Total(l.parts[count].weight, args[position+1:position+2], args[l.position]) == term.Int(1)
		if !borneOut {
			break
		}
	}
	return borneOut
}
