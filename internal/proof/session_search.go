package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// A search never touches a session's own state. It runs on a copy. What it finds
// is written as text, and the session replays that like any other steps. Blocks do
// not nest, so the text goes before the block that is open.

// maxHypotheses bounds the facts that a goal gains before it is searched.
const maxHypotheses = 16

// split returns the steps before the open block, with the block's definitions
// moved to their end, and the rest of the block.
func (s script) split() (before, block script) {
	start := len(s)
	for s[start-1].inBlock {
		start--
	}
	before = slices.Clone(s[:start])
	for _, step := range s[start:] {
		if step.verb == "define" {
			before = append(before, step)
		} else {
			block = append(block, step)
		}
	}
	return before, block
}

// Search lets search decide claims of the source on a recorder, adds what it
// concludes to the session, and returns those steps. What it has concluded stands
// even if it then fails, as at a limit.
func (s *Session) Search(search func(*Recorder) error) (steps string, err error) {
	before, block := s.script.split()
	r := s.restore(before)
	entries, conclusions := len(r.entries), len(r.conclusions)
	err = search(r.Recorder)
	if len(r.conclusions) == conclusions {
		return "", err
	}
	steps = s.writeSince(r, entries, r.conclusions[conclusions:]...).String()
	return steps, s.adopt(before.String() + steps + block.String())
}

// SearchGoal tries to close the goal with that label, or the current one if the
// label is empty, and returns the steps that did it. It first adds the facts that
// the induction hypotheses give. Then search must decide the goal as a statement of
// its own, by [Recorder.Proved] or [Recorder.Refuted]. If it does not prove it,
// there are no steps.
func (s *Session) SearchGoal(label string, search func(*Recorder, transform.Statement) error) (steps string, err error) {
	r := s.restore(s.script)
	if r.block == nil {
		return "", refuse("auto", "no goal is open")
	}
	var w word
	if label != "" {
		w = (&line{text: label}).word("a label")
		label += ": "
	}
	e, err := r.goal("auto", w)
	if err != nil {
		return "", err
	}
	g := e.Value.(openGoal).Goal
	closing, lemmas := r.useHypotheses(g), ""
	before, block := s.script.split()
	if g.CloseAnyhow() != nil {
		outside := s.restore(before)
		entries, goal := len(outside.entries), r.essence(g)
		outside.posed = &posedGoal{clause: goal}
		names := letters(len(g.names().order))
		err := search(outside.Recorder, transform.Statement{Name: "goal", Obligations: []transform.Obligation{{Clause: goal, Names: names}}})
		lemma := outside.posed.lemma
		if lemma == nil {
			return "", err
		}
		root := new(entry)
		outside.needRule(root, lemma)
		w := s.writeSince(outside, entries, root)
		instance, _ := subsumer([]*transform.Rule{lemma}, g.clause())
		lemmas, closing = w.String(), append(closing, "fold "+w.name(lemma)+positions(" on", instance.On))
	}
	steps = label + strings.Join(append(closing, "close\n"), "\n")
	return lemmas + steps, s.adopt(before.String() + lemmas + block.String() + steps)
}

// adopt makes text the session's steps, if they are all accepted.
func (s *Session) adopt(text string) error {
	r, steps, err := s.replay(context.Background(), "the trace with the steps found", text)
	if err == nil {
		s.advance(r, steps)
	}
	return err
}

// useHypotheses folds g with the claims of its block wherever the kernel allows
// and a new fact results, and returns those steps.
func (r *replay) useHypotheses(g *Goal) (steps []string) {
	facts := g.facts()
	for _, name := range r.block.names {
		claim := r.lemmas[name].rule
		var head term.Term
		if !r.determinesHead(claim) {
			head = g.Head()
		}
		for on, s := range new(matcher).instances(claim.Clause(), head, facts) {
			if len(steps) == maxHypotheses || g.Find(g.Head()) >= 0 || g.Find(transform.False) >= 0 {
				return steps
			}
			if g.Find(s.Apply(claim.Head())) >= 0 {
				continue
			}
			if _, err := g.Fold(claim, on, head); err == nil {
				steps = append(steps, "fold "+formatName(name)+positions(" on", on))
			}
		}
	}
	return steps
}

// essence returns g as a clause, with the variables numbered as steps name them,
// and without the facts that one clause derives from the rest. Those are mostly
// the facts that were unfolded, which a search would only unfold again.
func (r *replay) essence(g *Goal) transform.Clause {
	atoms, _ := term.Renumber(terms.Atoms(g.clause())...)
	facts := atoms[1:]
	for i := 0; i < len(facts); {
		rest := slices.Delete(slices.Clone(facts), i, i+1)
		derives := func(d *transform.Rule) bool {
			_, ok := new(matcher).first(d.Clause(), facts[i], rest)
			return ok
		}
		if slices.ContainsFunc(r.kernel.Clauses(terms.Functor(facts[i])), derives) {
			facts = rest
		} else {
			i++
		}
	}
	return transform.Clause{Head: atoms[0], Body: facts}
}

// writeSince writes the entries of r, from start on, that the roots need. It
// proves again an earlier lemma that they use and that no name stands for.
func (s *Session) writeSince(r *replay, start int, roots ...*entry) *writer {
	w, needed := r.namingWriter(), closure(roots...)
	for name, l := range s.state.lemmas { // so that no new lemma takes its name
		w.assumed[name] = []*transform.Rule{l.rule}
	}
	again := map[*entry]bool{}
	var visit func(*node)
	visit = func(n *node) {
		for _, s := range n.steps {
			if s.rule != nil && w.names[s.rule] == "" {
				again[r.blockOf[s.rule]] = true
			}
			if s.side != nil {
				visit(s.side)
			}
		}
		for i := range n.cases {
			visit(&n.cases[i])
		}
	}
	var chosen []*entry
	for i, e := range slices.Backward(r.entries) {
		if i >= start && needed[e] || again[e] {
			chosen = append(chosen, e)
			for _, proof := range e.proofs {
				visit(proof)
			}
		}
	}
	for _, e := range slices.Backward(chosen) {
		e.write(w)
	}
	return w
}

// A posedGoal is a goal that a search takes for a statement. The kernel has no
// such statement, so these results are advice: the goal ends only by a fold with
// the lemma, which the kernel checks.
type posedGoal struct {
	clause transform.Clause
	lemma  *transform.Rule
}

func (p *posedGoal) proved(lemmas []*transform.Rule) (Result, error) {
	instance, ok := subsumer(lemmas, p.clause)
	if !ok {
		return Result{}, refuse("proved", "no lemma implies the goal %s", briefClause(p.clause))
	}
	p.lemma = instance.Lemma
	return Result{Verdict: trace.Proved, Basis: p.lemma.Basis()}, nil
}

// refuted reads the counterexample off the lemmas that [transform.Kernel.Refute] takes.
func (p *posedGoal) refuted(lemmas []*transform.Rule) (Result, error) {
	atoms := slices.Clone(p.clause.Body)
	if p.clause.Head != transform.False {
		atoms = append(atoms, p.clause.Head)
	}
	var said []term.Term
	for _, l := range lemmas {
		if l.Head() == transform.False {
			said = append(said, l.Body()...)
		} else {
			said = append(said, l.Head())
		}
	}
	values := make(term.Subst, terms.Span(atoms))
	if !values.Match(term.List(atoms...), term.List(said...)) {
		return Result{}, fmt.Errorf("the lemmas are about no instance of the goal %s", briefClause(p.clause))
	}
	result := Result{Verdict: trace.Refuted}
	for v, name := range letters(len(values)) {
		if values[v] != nil {
			result.Bindings = append(result.Bindings, transform.Binding{Name: name, Value: values[v]})
		}
	}
	return result, nil
}
