package proof

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// A Listing is something that steps can name, and the lines that show it.
type Listing struct {
	Name string // as a step writes it
	Text string
}

// Goals returns the open goals, the current one first, and whether a block is
// open. A goal's name is its label.
func (s *Session) Goals() (goals []Listing, open bool) {
	r := s.state
	if r.block == nil {
		return nil, false
	}
	claims := map[*transform.Rule]string{}
	for _, name := range r.block.names {
		claims[r.lemmas[name].rule] = formatName(name)
	}
	for e := r.block.goals.Front(); e != nil; e = e.Next() {
		g := e.Value.(openGoal).Goal
		label := cmp.Or(claims[g.Case()], formatID(g.Case().ID()))
		text := s.capture(func(d *display) { d.goal(strconv.Itoa(len(goals)+1)+": "+label, g) })
		goals = append(goals, Listing{label, text})
	}
	return goals, true
}

// Program returns the current clauses of the predicates that keep accepts, among
// those that have had a clause, in alphabetical order.
func (s *Session) Program(keep func(term.Functor) bool) (predicates []Listing) {
	r := s.state
	for _, name := range slices.Sorted(maps.Keys(r.arities)) {
		for _, arity := range slices.Sorted(slices.Values(r.arities[name])) {
			p := term.Functor{Name: name, Arity: arity}
			if !keep(p) {
				continue
			}
			listing := Listing{Name: formatName(string(name)) + "/" + strconv.Itoa(arity)}
			listing.Text = s.capture(func(d *display) {
				if clauses := r.kernel.Clauses(p); len(clauses) > 0 {
					d.clauses(clauses...)
				} else {
					d.result(listing.Name, "has no clause left")
				}
			})
			predicates = append(predicates, listing)
		}
	}
	return predicates
}

// Lemmas returns the assumptions, the lemmas and the induction hypotheses.
func (s *Session) Lemmas() (lemmas []Listing) {
	r, names := s.state, s.state.namingWriter().names
	add := func(kind string, rule *transform.Rule) {
		if name := names[rule]; name != "" {
			lemmas = append(lemmas, Listing{name, s.capture(func(d *display) { d.lemma(kind+name, rule) })})
		}
	}
	for _, rule := range r.kernel.Assumptions() {
		add("assumed ", rule)
	}
	for _, rule := range r.kernel.LemmasAfter(0) {
		add("", rule)
	}
	if r.block != nil {
		for _, name := range r.block.names {
			add("hypothesis ", r.lemmas[name].rule)
		}
	}
	return lemmas
}

// Laws returns the kernel's built-in lemmas.
func (s *Session) Laws() (laws []Listing) {
	for i, law := range s.state.laws {
		name := formatName(lawNames[i])
		laws = append(laws, Listing{name, s.capture(func(d *display) { d.lemma(name, law) })})
	}
	return laws
}

// namingWriter returns a writer that calls lemmas what the steps so far call them.
func (r *replay) namingWriter() *writer {
	w := r.newWriter()
	for name, l := range r.lemmas {
		w.names[l.rule] = formatName(name)
		if hidden := r.assumed[name]; len(hidden) == 1 {
			w.names[hidden[0]] = formatName(name) + "#1"
		}
	}
	return w
}

// Obligations returns, for each obligation of a claim of the source, a `claim`
// step that states it. They count the atoms given, or else the first.
func (s *Session) Obligations(claim, counting string) (steps []string) {
	statement, _ := s.state.kernel.Statement(claim)
	for i, o := range statement.Obligations {
		name := claim
		if len(statement.Obligations) > 1 {
			name += "_" + strconv.Itoa(i+1)
		}
		step := "claim " + formatName(name)
		if first := slices.IndexFunc(o.Body, func(atom term.Term) bool { return terms.Functor(atom).Name != "=" }); first >= 0 {
			step += " counting " + cmp.Or(counting, strconv.Itoa(first+1))
		}
		steps = append(steps, step+": "+formatClause(o.Clause))
	}
	return steps
}

// Conclusion returns the `proved` step for a claim of the source, if the lemmas
// that have names meet all its obligations.
func (s *Session) Conclusion(claim string) (step string, ok bool) {
	r, w := s.state, s.state.namingWriter()
	named := slices.DeleteFunc(r.kernel.LemmasAfter(0), func(l *transform.Rule) bool { return w.names[l] == "" })
	slices.Reverse(named)
	statement, ok := r.kernel.Statement(claim)
	_, used, err := meet(statement, named)
	if err != nil {
		return "", false
	}
	w.conclusion(trace.Proved, claim, used)
	return strings.TrimSpace(w.String()), ok
}

// Outcome returns the `and` lines that a `program` step on a predicate must have.
// It has none for a name that the step would refuse.
func (s *Session) Outcome(predicate string) (lines []string) {
	p, err := s.state.wholePredicate(&line{text: predicate})
	if err != nil {
		return nil
	}
	theorem, err := s.state.currentProgram(p)
	if err != nil {
		return nil
	}
	for _, c := range theorem.Clauses() {
		lines = append(lines, "   and "+formatClause(c))
	}
	return lines
}
