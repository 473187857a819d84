package listview

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A tableau has the counts of a facet in the samples. Its other fields are arguments of the facet.
type tableau struct {
	*view
	*facet
	samples                      []term.Term
	atom                         term.Term
	rows                         [][]term.Int
	length                       int // of the list of processes, or -1
	counted, messages, processes []int
}

// quorumHints returns the guesses about the quorums of a facet.
func (v *view) quorumHints(f *facet, samples []term.Term) []transform.Clause {
	if v.quorums == nil {
		return nil
	}
	t := tableau{view: v, facet: f, samples: samples, atom: terms.MostGeneral(f.predicate)}
	t.length = slices.IndexFunc(f.parts, func(p part) bool { return p.weight == v.Length() && v.processes[p.tally.list] })
	for i, p := range f.parts {
		if t.length < 0 || p.kind != totalPart || p.tally.tie.kind != untied {
			continue
		}
		if slices.ContainsFunc(v.quorums, func(q sum) bool { return q.list == p.tally.list && v.covers(p, q) }) {
			t.counted = append(t.counted, i)
		}
		if v.isFine(p) && p.tally.list == f.parts[t.length].tally.list {
			t.processes = append(t.processes, i)
		} else if v.isFine(p) && !v.processes[p.tally.list] {
			t.messages = append(t.messages, i)
		}
	}
	for _, atom := range samples {
		row := make([]term.Int, len(f.parts))
		for i, arg := range term.Args(atom) {
			row[i], _ = arg.(term.Int)
		}
		t.rows = append(t.rows, row)
	}
	return slices.Concat(t.records(), t.packings(), t.causes(), t.holes())
}

// records guesses that a process of some kind has always sent some message, or always has a majority.
func (t tableau) records() (hints []transform.Clause) {
	for i, p := range t.parts {
		if p.kind != totalPart || p.tally.tie.kind != toPosition {
			continue
		}
		literal, meets := none(i), func(row []term.Int) bool { return row[i] == 0 }
		if t.length >= 0 && slices.Contains(t.quorums, sum{p.tally.list, p.weight, p.tally.tie}) {
			literal, meets = t.minority(i), func(row []term.Int) bool { return 2*row[i] <= row[t.length] }
		}
		element := slices.IndexFunc(t.parts, func(q part) bool { return q.kind == elementPart })
		var exceptions []term.Term
		for n, row := range t.rows {
			if meets(row) {
				exceptions = addNew(exceptions, t.samples[n].(*term.Compound).Arg(element))
			}
		}
		t.Spend(20 * len(t.rows) * len(exceptions))
		for _, pattern := range widest(t.fine[t.facet.lists[0]], exceptions) {
			args := term.Args(t.atom)
			args[element] = term.Shift(pattern, len(args))
			hints = append(hints, denial(term.New(t.predicate.Name, args...), literal))
		}
	}
	return hints
}

// widest returns the kinds that have none of some elements, each with as few of its fields as that takes.
func widest(kinds, elements []term.Term) (patterns []term.Term) {
	avoids := func(pattern term.Term) bool {
		return !slices.ContainsFunc(elements, func(x term.Term) bool { return make(term.Subst, term.Span(pattern)).Match(pattern, x) })
	}
	for _, kind := range kinds {
		if !avoids(kind) {
			continue
		}
		for i := range term.Args(kind) {
			args := term.Args(kind)
			args[i] = draft.Beyond(kind).New()
			if wider := term.New(terms.Functor(kind).Name, args...); avoids(wider) {
				kind = wider
			}
		}
		renamed, _ := term.Renumber(kind)
		patterns = addNew(patterns, renamed[0])
	}
	return patterns
}

func some(count int) term.Term { return lists.Less(term.Int(0), term.Var(count)) }
func none(count int) term.Term { return lists.Less(term.Var(count), term.Int(1)) }

// never reports whether no sample passes a test.
func (t tableau) never(test func(row []term.Int) bool) bool {
	t.Spend(10 * len(t.rows))
	return !slices.ContainsFunc(t.rows, test)
}

// packings guesses, of the quorums alone and in pairs, that they fit into the length along with some kinds of
// process. Those that the samples show first are likeliest to have sent nothing, so each beginning is a guess.
func (t tableau) packings() (hints []transform.Clause) {
	fits := func(counts []int) bool {
		return t.never(func(row []term.Int) bool {
			room := row[t.length]
			for _, i := range counts {
				room -= row[i]
			}
			return room < 0
		})
	}
	guess := func(counts []int) {
		total := term.Term(term.Var(counts[0]))
		for _, i := range counts[1:] {
			total = term.New("+", total, term.Var(i))
		}
		hints = append(hints, denial(t.atom, lists.Less(term.Var(t.length), total)))
	}
	for _, quorums := range slices.Concat(subsets(t.counted, 1), subsets(t.counted, 2)) {
		counts := quorums
		for _, next := range t.processes {
			if more := append(slices.Clip(counts), next); fits(more) {
				counts = more
				guess(counts)
			}
		}
		for i := len(quorums); i < len(counts)-1; i++ { // a rare kind may fit only by chance
			guess(slices.Delete(slices.Clone(counts), i, i+1))
		}
	}
	return hints
}

// causes guesses that one kind of message or process comes only with a message, or never with it, or else only with a majority.
func (t tableau) causes() (hints []transform.Clause) {
	for _, effect := range slices.Concat(t.messages, t.processes) {
		var majorities []int // that it does not always come with
		for _, q := range t.counted {
			if t.never(func(row []term.Int) bool { return row[effect] > 0 && 2*row[q] <= row[t.length] }) {
				hints = append(hints, denial(t.atom, some(effect), t.minority(q)))
			} else {
				majorities = append(majorities, q)
			}
		}
		for _, cause := range t.messages {
			switch {
			case cause == effect || !t.never(func(row []term.Int) bool { return row[cause] > 1 }): // it is not a decision, which is sent once
			case t.never(func(row []term.Int) bool { return row[effect] > 0 && row[cause] == 0 }):
				hints = append(hints, denial(t.atom, some(effect), none(cause)))
			case t.never(func(row []term.Int) bool { return row[effect] > 0 && row[cause] > 0 }):
				hints = append(hints, denial(t.atom, some(effect), some(cause)))
			case slices.Contains(t.messages, effect):
				for _, q := range majorities {
					if t.never(func(row []term.Int) bool { return row[effect] > 0 && row[cause] == 0 && 2*row[q] <= row[t.length] }) {
						hints = append(hints, denial(t.atom, some(effect), none(cause), t.minority(q)))
					}
				}
			}
		}
	}
	return hints
}

// minority returns the literal that a count is at most half the length.
func (t tableau) minority(count int) term.Term {
	return term.New(transform.AtMost, term.New("*", term.Int(2), term.Var(count)), term.Var(t.length))
}

// isFine reports whether a total is the count of a fine kind.
func (m *model) isFine(p part) bool {
	return slices.ContainsFunc(m.fine[p.tally.list], func(kind term.Term) bool { return m.Count(kind, nil) == p.weight })
}

// covers reports whether a total is a quorum, or takes in one for each value of its parameter.
func (m *model) covers(p part, q sum) bool {
	if q.tie.kind == untied {
		return p.weight == q.weight
	}
	return m.isFine(p) && m.counts([]sum{q}, q.list, p.weight.Shares[0].Element)
}
