package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Case is a goal, with notes on what has been done with its facts.
type Case struct {
	*draft.Goal
	// Anchors are the facts list(L) for the lists in which all cells are to be found and told apart.
	Anchors []int
	// Ends are such facts for the other lists that the goal is about.
	Ends []int
	// Ignored has the literals of which nothing was understood.
	Ignored []term.Term
	// Bags lets it forget where an element is added to a set, which makes for fewer cases.
	Bags bool

	t        *Theory
	notes    []note
	thorough bool  // every cell is followed along every link
	sought   []int // the seams at which an element was only looked for
}

// A note is about one fact.
type note struct {
	seen     bool       // it has been recognised, or its own cells have been taken
	kept     bool       // of a cut: a denial has use for it
	touched  bool       // of a watched cell: the goal has come upon it by itself as well
	watched  bool       // of a cell: it is to be followed along every link
	depth    int        // the number of universal conditions that it comes from
	opened   int        // of a negation: how often a list has been split for its sake
	sweep    *traversal // if it is one
	counters []counter  // of a sweep: those that are known to be numbers
	mixer    *mixer     // likewise
	improper *traversal // if it is a search that no proper list satisfies
	denials  []*denial  // if it is a negation
	met      []meeting  // what it has been combined with
}

// A meeting is with another fact, for the purpose that part stands for.
type meeting struct{ fact, part int }

// Open returns the case for a goal. The cells among its facts are watched, and its counted facts are left alone.
func (t *Theory) Open(g *draft.Goal, anchors, ends []int) *Case {
	c := &Case{Goal: g, Anchors: anchors, Ends: ends, t: t}
	for i, fact := range g.Facts {
		c.notes = append(c.notes, note{seen: g.Counted(i), watched: terms.Functor(fact) == t.at})
	}
	return c
}

// Leave says that a fact is not about lists.
func (c *Case) Leave(fact int) { c.note(fact).seen = true }

func (c *Case) note(fact int) *note {
	c.extend(note{})
	return &c.notes[fact]
}

// extend gives a note to each fact that has none.
func (c *Case) extend(n note) {
	for len(c.notes) < len(c.Facts) {
		c.notes = append(c.notes, n)
	}
}

// meet notes a meeting, and reports whether it is the first.
func (c *Case) meet(fact int, m meeting) bool {
	n := c.note(fact)
	if slices.Contains(n.met, m) {
		return false
	}
	n.met = append(slices.Clip(n.met), m)
	return true
}

// inherited returns the note for a fact that merely restates another.
func (c *Case) inherited(fact int) note { return note{depth: c.note(fact).depth} }

// spawn returns the cases for the goals that a step has left of c, less those that are impossible.
// Their new facts get a note.
func (c *Case) spawn(goals []*draft.Goal, n note) (cases []*Case) {
	for _, g := range goals {
		if g.Clash(0) || len(goals) > 1 && g.Refute() {
			continue
		}
		next := *c
		next.Goal, next.notes, next.sought, next.Ignored = g, slices.Clone(c.notes), slices.Clip(c.sought), slices.Clip(c.Ignored)
		next.extend(n)
		cases = append(cases, &next)
	}
	return cases
}

func (c *Case) use(r *draft.Rule, on ...int) []*Case {
	n := c.inherited(on[0])
	return c.spawn(c.Use(r, on...), n)
}

// Watch uses a lemma, and follows the cells that it gives along every link.
func (c *Case) Watch(r *draft.Rule, on ...int) (cases []*Case) {
	c.extend(note{})
	for _, next := range c.spawn(c.Use(r, on...), note{watched: true}) {
		cases = append(cases, next.Follow(false)...)
	}
	return cases
}

// become goes on with the one goal that a step has left.
func (c *Case) become(goals []*draft.Goal) { c.Goal = goals[0] }

// facts returns the live facts of a predicate.
func (c *Case) facts(p term.Functor) (positions []int) {
	for i, fact := range c.Facts {
		if c.Live(i) && !c.Flat(i) && terms.Functor(fact) == p {
			positions = append(positions, i)
		}
	}
	return positions
}

// A move takes one step, if it applies, and returns the cases that are left.
type move func(*Case) (cases []*Case, applies bool)

// Expand returns the cases of c in which the program's predicates have given way to links.
func (c *Case) Expand() []*Case { return c.saturate(expansion()) }

// Follow is [Case.Expand], but also follows the cells and applies the negations. In each
// result, any two cells of an anchor are known to differ, or if ordered, which comes first.
func (c *Case) Follow(ordered bool) []*Case {
	separate := func(c *Case) ([]*Case, bool) { return c.separate(ordered) }
	return c.saturate(append(expansion(), (*Case).ownCells, (*Case).mergeCells, (*Case).cross, (*Case).noteSorted, (*Case).deny, separate))
}

func expansion() []move {
	return []move{(*Case).unfold, (*Case).recognise, (*Case).skipSort, (*Case).joinSeams, (*Case).joinCuts, (*Case).dropLoose, (*Case).openCons, (*Case).openTested, (*Case).refuteImproper}
}

// saturate makes the first move that applies, until none does.
func (c *Case) saturate(moves []move) (leaves []*Case) {
	for _, m := range moves {
		c.t.Spend(len(c.Facts) * 100)
		cases, applies := m(c)
		if !applies {
			continue
		}
		for _, next := range cases {
			leaves = append(leaves, next.saturate(moves)...)
		}
		return leaves
	}
	if c.Refute() {
		return nil
	}
	return []*Case{c}
}

// unfold takes the first atom of the program that unfolding uses up, or a cell of the empty list.
func (c *Case) unfold() ([]*Case, bool) {
	for i, fact := range c.Facts {
		if !c.Live(i) || transform.Given(fact) || c.note(i).seen {
			continue
		}
		if !c.t.Owns(fact) && c.t.Unfoldable(fact) || terms.Functor(fact) == c.t.at && c.Arg(i, 0) == term.Nil {
			var cases []*Case
			for _, g := range c.Unfold(i) { // one at a time, since the solver would seldom refute them
				cases = append(cases, c.spawn([]*draft.Goal{g}, c.inherited(i))...)
			}
			return cases, true
		}
	}
	return nil, false
}

// recognise takes the first recursive atom of the program, or deep negation, that is new.
func (c *Case) recognise() ([]*Case, bool) {
	for i, fact := range c.Facts {
		_, negated := transform.AtomOf(fact)
		if !c.Live(i) || c.Flat(i) || c.note(i).seen || !negated && c.t.Owns(fact) {
			continue
		}
		c.note(i).seen = true
		if negated {
			return c.readNegation(i), true
		}
		tr := c.t.traversalOf(fact)
		c.note(i).mixer = c.t.mixerOf(tr)
		if m := c.note(i).mixer; m != nil {
			c.t.Resorts = c.t.Resorts || c.written(i, m.lists[0]) && c.t.leavesSorted(m) != nil
			return []*Case{c}, true
		}
		switch tr.kind {
		case search:
			if lemma, _ := c.t.neverProper(tr); lemma != nil {
				c.note(i).improper = tr
				return []*Case{c}, true
			}
			return c.restate(tr, i), true
		case sweep:
			return c.readSweep(tr, i), true
		}
		if lemma := c.t.unwrapped(fact); lemma != nil {
			c.Retire(i)
			return c.use(lemma, i), true
		}
		c.Ignored = append(c.Ignored, fact)
		return []*Case{c}, true
	}
	return nil, false
}

// refuteImproper closes a case in which a proper list is searched for an improper end.
func (c *Case) refuteImproper() ([]*Case, bool) {
	for i := range c.Facts {
		tr := c.note(i).improper
		if tr == nil {
			continue
		}
		lemma, arg := c.t.neverProper(tr)
		if proper, ok := c.Proper(c.Arg(i, arg)); ok {
			return c.use(lemma, i, proper), true
		}
	}
	return nil, false
}
