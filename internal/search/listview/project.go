package listview

import (
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/terms"
)

// A facet gets all that it shows of so many of the first and smallest samples, and about so many atoms from the rest.
const smallSamples, maxProjections = 100, 6000

// A choice is an element of a sample, with its position.
type choice struct{ position, element term.Term }

// project returns true atoms of a facet: what it shows of the sampled states.
func (v *view) project(f *facet) (atoms []term.Term) {
	seen := map[string]bool{}
	all, count := make([][][]choice, len(v.samples)), 0
	for n, s := range v.samples {
		all[n] = v.choices(s, f.lists)
		count += len(all[n])
	}
	v.Spend(100 * count)
	random := rand.New(rand.NewPCG(1, 2))
	for n, s := range v.samples {
		totals := map[total]term.Term{}
		for _, chosen := range all[n] {
			if n >= smallSamples && random.IntN(count) >= maxProjections {
				continue
			}
			args := make([]term.Term, len(f.parts))
			for i, p := range f.parts {
				args[i] = v.valueOf(p, s, chosen, totals)
			}
			v.Spend(80 * len(args))
			if key := terms.Key(args...); !seen[key] {
				atoms, seen[key] = append(atoms, term.New(f.predicate.Name, args...)), true
			}
		}
	}
	return atoms
}

// choices returns the ways to take different elements from some lists of a state.
func (v *view) choices(s state, from []int) (all [][]choice) {
	if len(from) == 0 {
		return [][]choice{nil}
	}
	last := len(from) - 1
	items, _ := term.Items(s.Apply(v.lists[from[last]]))
	for _, earlier := range v.choices(s, from[:last]) {
		for i, x := range items {
			position, free := v.First+term.Int(i), true
			for n, other := range earlier {
				free = free && (from[n] != from[last] || other.position.(term.Int) < position || !v.ordered && other.position != position)
			}
			if free {
				all = append(all, append(slices.Clip(earlier), choice{position, x}))
			}
		}
	}
	return all
}

// A total names the sum of a weight over a list of one state.
type total struct {
	list      int
	weight    *lists.Weight
	parameter term.Term
}

func (v *view) valueOf(p part, s state, chosen []choice, totals map[total]term.Term) term.Term {
	switch p.kind {
	case globalPart:
		return s.Apply(v.globals[p.index])
	case positionPart:
		return chosen[p.index].position
	case elementPart:
		return chosen[p.index].element
	case besidePart:
		items, _ := term.Items(s.Apply(v.lists[p.list]))
		return items[chosen[p.index].position.(term.Int)-v.First]
	}
	key := total{p.tally.list, p.weight, lists.NoParameter}
	switch p.tally.tie.kind {
	case toPosition:
		key.parameter = chosen[p.index].position
	case toGlobal:
		key.parameter = s.Apply(v.globals[p.tally.tie.index])
	}
	if totals[key] == nil {
		items, _ := term.Items(s.Apply(v.lists[key.list]))
		totals[key] = v.Total(key.weight, items, key.parameter)
	}
	return totals[key]
}
