package induction

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A catalogue finds, by their predicates, the few among many statements that bear
// on a topic. It prefers the latest.
type catalogue[T any] struct {
	items []listing[T]
	// These give places in items. byPremise has each item under just one of the
	// predicates that a topic needs to cover it, or under the zero functor if there is none.
	byMention, byPremise map[term.Functor][]int
}

type listing[T any] struct {
	item     T
	mentions topic
	needs    topic // what its premises, or the fact that it is, mention
}

// add lists an item, to be preferred to all before it.
func (c *catalogue[T]) add(item T, clauses ...transform.Clause) {
	if c.items == nil {
		c.byMention, c.byPremise = map[term.Functor][]int{}, map[term.Functor][]int{}
	}
	l := listing[T]{item, topic{}, topic{}}
	var rarest term.Functor
	for _, clause := range clauses {
		l.mentions.add(clause.Head)
		l.mentions.add(clause.Body...)
		premises := clause.Body
		if len(premises) == 0 {
			premises = []term.Term{clause.Head}
		}
		for _, atom := range premises {
			atom, _ = transform.AtomOf(atom)
			p, _ := term.FunctorOf(atom)
			if !isEquation(atom) && !transform.Given(atom) {
				if len(l.needs) == 0 || len(c.byPremise[p]) < len(c.byPremise[rarest]) {
					rarest = p
				}
				l.needs[p] = true
			}
		}
	}
	if len(l.needs) == 0 { // it bears on every topic
		l.mentions[term.Functor{}] = true
	}
	for p := range l.mentions {
		c.byMention[p] = append(c.byMention[p], len(c.items))
	}
	c.byPremise[rarest] = append(c.byPremise[rarest], len(c.items))
	c.items = append(c.items, l)
}

// covered returns the latest items whose premises lie within t, up to most.
func (c *catalogue[T]) covered(t topic, most int) (found []T) {
	var places []int
	for _, p := range append(slices.Collect(maps.Keys(t)), term.Functor{}) {
		end := len(places) + most
		for _, at := range slices.Backward(c.byPremise[p]) {
			if len(places) == end {
				break
			}
			if t.includes(c.items[at].needs) {
				places = append(places, at)
			}
		}
	}
	for _, at := range latestFirst(places, most) {
		found = append(found, c.items[at].item)
	}
	return found
}

// linked returns up to most items that share a predicate with t, or with another
// such item, nearest first. They may form a chain through predicates that t lacks.
func linked[T any](t topic, most int, catalogues ...*catalogue[T]) (found []T) {
	reached, taken := maps.Clone(t), map[*listing[T]]bool{}
	for fresh := append(slices.Collect(maps.Keys(t)), term.Functor{}); len(fresh) > 0; {
		var next []term.Functor
		for _, c := range catalogues {
			var places []int
			for _, p := range fresh {
				places = append(places, tail(c.byMention[p], most)...)
			}
			places = slices.DeleteFunc(places, func(at int) bool { return taken[&c.items[at]] })
			for _, at := range latestFirst(places, most-len(found)) {
				found, taken[&c.items[at]] = append(found, c.items[at].item), true
				for p := range c.items[at].mentions {
					if !reached[p] {
						next, reached[p] = append(next, p), true
					}
				}
			}
		}
		fresh = next
	}
	return found
}

func tail(places []int, most int) []int { return places[max(0, len(places)-most):] }

func latestFirst(places []int, most int) []int {
	slices.Sort(places)
	places = tail(slices.Compact(places), most)
	slices.Reverse(places)
	return places
}
