package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
)

// Cells returns the facts at(l, I, X).
func (c *Case) Cells(l term.Term) []int {
	return slices.DeleteFunc(c.facts(c.t.at), func(cell int) bool { return !term.Equal(c.Arg(cell, 0), l) })
}

// CellAt returns the fact at(l, position, X), or -1.
func (c *Case) CellAt(l, position term.Term) int {
	for _, cell := range c.Cells(l) {
		if term.Equal(c.Arg(cell, 1), position) {
			return cell
		}
	}
	return -1
}

// Insertions returns the facts cut(L, I, X, R), by which X is in L besides the elements of R.
func (c *Case) Insertions() []int { return c.facts(c.t.cut) }

// Touched reports whether the program reads or writes a cell, which is not so of one that is only watched.
func (c *Case) Touched(cell int) bool { return c.note(cell).touched || !c.note(cell).watched }

// ownCells takes the cells that a write or a cut names.
func (c *Case) ownCells() ([]*Case, bool) {
	t := c.t
	for _, link := range slices.Concat(c.facts(t.put), c.facts(t.cut)) {
		if c.note(link).seen {
			continue
		}
		c.note(link).seen = true
		lemma := t.cutCell()
		if terms.Functor(c.Facts[link]) == t.put {
			lemma = t.induct("written", all(atom(t.put, vL, vI, vX, vY, vM)), draft.One(t.At(vL, vI, vX), t.At(vM, vI, vY)))
		}
		n := note{depth: c.note(link).depth, met: []meeting{{fact: link}}}
		return c.spawn(c.Use(lemma, link), n), true
	}
	return nil, false
}

// mergeCells makes one of two cells that have the same list and position.
func (c *Case) mergeCells() ([]*Case, bool) {
	cells := c.facts(c.t.at)
	for n, a := range cells {
		for _, b := range cells[n+1:] {
			if term.Equal(c.Arg(a, 0), c.Arg(b, 0)) && term.Equal(c.Arg(a, 1), c.Arg(b, 1)) {
				return c.merge(a, b), true
			}
		}
	}
	return nil, false
}

// merge unifies two cells whose positions are equal, and keeps the first.
func (c *Case) merge(a, b int) []*Case {
	t, kept, other := c.t, c.note(a), c.note(b)
	kept.touched = c.Touched(a) || c.Touched(b)
	kept.met, kept.watched, kept.depth = slices.Concat(kept.met, other.met), kept.watched || other.watched, min(kept.depth, other.depth)
	c.Retire(b)
	if term.Equal(c.Facts[a], c.Facts[b]) {
		return []*Case{c}
	}
	return c.use(t.induct("same_cell", all(t.At(vL, vI, vP), t.At(vL, vJ, vQ), same(vI, vJ)), draft.One(equal(vI, vJ), equal(vP, vQ))), a, b)
}

// cross follows a cell along a link.
func (c *Case) cross() ([]*Case, bool) {
	for _, cell := range c.facts(c.t.at) {
		for link := range c.Facts {
			for _, arg := range c.linked(link) {
				if !term.Equal(c.Arg(link, arg), c.Arg(cell, 0)) || slices.Contains(c.note(cell).met, meeting{fact: link}) {
					continue
				}
				if tr := c.note(link).sweep; tr != nil {
					c.meet(cell, meeting{fact: link})
					return c.crossSweep(tr, link, arg, cell), true
				}
				if c.thorough || c.note(cell).watched || c.leadsOn(link, arg, map[int]bool{}) {
					c.meet(cell, meeting{fact: link})
					if m := c.note(link).mixer; m != nil {
						return c.crossMixer(m, link, arg, cell), true
					}
					return c.spawn(c.Use(c.t.crossing(terms.Functor(c.Facts[link]), arg), link, cell), *c.note(cell)), true
				}
			}
		}
	}
	return nil, false
}

// leadsOn reports whether a cell that crosses a link from one of its lists can learn anything.
func (c *Case) leadsOn(link, from int, tried map[int]bool) bool {
	tried[link] = true
	for _, arg := range c.linked(link) {
		l := c.Arg(link, arg)
		if arg == from {
			continue
		}
		if !terms.IsVar(l) && c.Arg(link, from) != term.Nil && terms.Functor(c.Facts[link]) == c.t.seam || l == term.Nil {
			return true
		}
		for i := range c.Facts {
			if slices.Contains(c.Anchors, i) && term.Equal(c.Arg(i, 0), l) || indexOf(c.guarded(i), l) >= 0 {
				return true
			}
			for _, next := range c.linked(i) {
				if !tried[i] && term.Equal(c.Arg(i, next), l) && (c.note(i).sweep != nil || c.leadsOn(i, next, tried)) {
					return true
				}
			}
		}
	}
	return false
}

// crossing is the lemma that says where a cell (I, P) of one of a link's lists is in the others.
func (t *Theory) crossing(p term.Functor, from int) *draft.Rule {
	one, here := term.Int(1), equal(vI, vK)
	moved := func(l, to term.Term, when ...term.Term) []term.Term {
		return slices.Concat(all(t.At(l, vJ, vP)), t.Position(vJ), all(same(vJ, to)), when)
	}
	var link term.Term
	var cases [][]term.Term
	switch p {
	case t.put:
		link = atom(p, vL, vK, vX, vY, vM)
		cases = [][]term.Term{{here, equal(vP, vX), t.At(vM, vK, vY)}, {t.At(vM, vI, vP), Differ(vI, vK)}}
		if from != 0 {
			cases = [][]term.Term{{here, equal(vP, vY), t.At(vL, vK, vX)}, {t.At(vL, vI, vP), Differ(vI, vK)}}
		}
	case t.cut:
		link = atom(p, vL, vK, vX, vM)
		cases = [][]term.Term{{here, equal(vP, vX)}, {t.At(vM, vI, vP), Less(vI, vK)}, moved(vM, minus(vI, one), Less(vK, vI))}
		if from != 0 {
			cases = [][]term.Term{{t.At(vL, vI, vP), Less(vI, vK)}, moved(vL, plus(vI, one), atMost(vK, vI))}
		}
	default:
		link = atom(p, vB, vK, vT, vL)
		cases = map[int][][]term.Term{
			0: {{t.At(vL, vI, vP), Less(vI, vK)}},
			2: {moved(vL, minus(plus(vI, vK), t.First))},
			3: {{t.At(vB, vI, vP), Less(vI, vK)}, moved(vT, plus(minus(vI, vK), t.First))},
		}[from]
	}
	return t.induct("crossed", all(link, t.At(term.Args(link)[from], vI, vP)), cases)
}

// separate decides, of two cells of an anchor, whether they are one, and if ordered which comes first.
func (c *Case) separate(ordered bool) ([]*Case, bool) {
	for _, anchor := range c.Anchors {
		cells := c.Cells(c.Arg(anchor, 0))
		for n, a := range cells {
			for _, b := range cells[n+1:] {
				i, j := c.Arg(a, 1), c.Arg(b, 1)
				switch {
				case c.meet(a, meeting{b, 1}):
					return c.distinguish(a, b), true
				case ordered && c.meet(a, meeting{b, 2}) && !c.Entails(Less(i, j)) && !c.Entails(Less(j, i)):
					return c.spawn([]*draft.Goal{c.Split(Less(i, j)), c.Goal}, note{}), true
				}
			}
		}
	}
	return nil, false
}

func (c *Case) distinguish(a, b int) (cases []*Case) {
	i, j := c.Arg(a, 1), c.Arg(b, 1)
	if c.Find(Differ(j, i)) >= 0 {
		return []*Case{c}
	}
	if _, ok := c.Establish(Differ(i, j)); ok {
		return []*Case{c}
	}
	side := c.Split(same(i, j))
	for _, next := range c.spawn([]*draft.Goal{side, c.Goal}, note{}) {
		if next.Goal == side {
			cases = append(cases, next.merge(a, b)...)
		} else {
			cases = append(cases, next)
		}
	}
	return cases
}

// Positions returns the variables that stand for positions.
func (c *Case) Positions() (positions []term.Term) {
	for _, fact := range c.Facts {
		if p := terms.Functor(fact); p == c.t.at || p == c.t.put || p == c.t.cut || p == c.t.seam {
			positions = append(positions, term.Args(fact)[1])
		}
	}
	return terms.Variables(positions...)
}
