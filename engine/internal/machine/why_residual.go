package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/wfs"
	"github.com/pleat/pleat/engine/term"
)

// A premise is a leaf of a derivation that may not be true.
type premise struct {
	answer   *answerNote // nil for a built-in that is undefined
	negative bool
	goal     word // frozen
}

func (p premise) isUndefined() bool { return p.answer == nil || p.answer.undefined }

func (p premise) isFalse() bool { return !p.isUndefined() && (p.answer.proof != 0) == p.negative }

// premises returns those of a frozen step or proof, down to its tabled calls.
func (m *Machine) premises(proof word) (found []premise) {
	j, seen := m.journal, map[word]bool{}
	postOrder(proof, func(w word) bool { return seen[w] || w == atomNil }, func(w word) []word {
		seen[w] = true
		if w.isList() {
			return w.args()
		}
		switch m.atoms.text(w.principal()) {
		case "step", "builtin":
			return w.args()[len(w.args())-1:]
		case "answer":
			a := j.answers[w.arg(0).int()]
			found = append(found, premise{answer: a, goal: a.goal})
		case "tnot":
			if s := j.subgoals[w.arg(1).int()]; s != nil && s.first != nil {
				found = append(found, premise{s.first, true, w.arg(0)})
			} else if s == nil { // the library's only table is undefined/0
				found = append(found, premise{goal: w.arg(0)})
			}
		case "doubtful":
			found = append(found, premise{goal: w.arg(0)})
		}
		return nil
	}, func(word) {})
	return found
}

// decide finds the well-founded model of the conditional derivations, as the
// tables did before they forgot them. It gives each true answer a proof that
// rests only on answers that had one before it.
func (m *Machine) decide() {
	open := slices.DeleteFunc(m.journal.undecided, func(a *answerNote) bool { return a.proof != 0 })
	m.journal.undecided = nil
	number := map[*answerNote]int{}
	for i, a := range open {
		number[a] = i
	}
	type derivation struct {
		head     *answerNote
		step     word
		premises []premise
		missing  int
	}
	var all, ready []*derivation
	var program wfs.Program
	for i, a := range open {
		for _, step := range a.conditional {
			d := &derivation{head: a, step: step, premises: m.premises(step)}
			var body []wfs.Literal
			doubtful, useless := false, false
			for _, p := range d.premises {
				if p.negative {
					p.answer.denied = true
				}
				switch n, isOpen := number[p.answer]; {
				case !isOpen:
					doubtful, useless = doubtful || p.isUndefined(), useless || p.isFalse()
				case p.negative:
					body = append(body, wfs.Not(n))
				default:
					body = append(body, wfs.Literal(n))
				}
			}
			if !useless {
				program.Add(i, body, doubtful)
				all = append(all, d)
			}
		}
	}
	truths := program.Solve(len(open))
	for i, a := range open {
		a.undefined = truths[i] == wfs.Undefined
	}
	waiting := map[*answerNote][]*derivation{}
	for _, d := range all {
		for _, p := range d.premises {
			switch n, isOpen := number[p.answer]; {
			case p.isUndefined(), isOpen && p.negative && truths[n] == wfs.True:
				d.missing++ // for ever
			case isOpen && !p.negative:
				d.missing++
				waiting[p.answer] = append(waiting[p.answer], d)
			}
		}
		if d.missing == 0 {
			ready = append(ready, d)
		}
	}
	for i := 0; i < len(ready); i++ {
		if a := ready[i].head; a.proof == 0 {
			a.proof, a.conditional = ready[i].step, nil
			for _, d := range waiting[a] {
				if d.missing--; d.missing == 0 {
					ready = append(ready, d)
				}
			}
		}
	}
}

// Residual returns the clauses, as Head :- Body, that leave the inquiry's current
// answer undefined, but for those that it has returned before.
func (m *Machine) Residual(q *Inquiry) (clauses []term.Term, err error) {
	m.journal = q.journal
	if q.root.proof == 0 {
		return nil, nil
	}
	err = m.protect(func() {
		m.decide()
		for todo := m.premises(q.root.proof); len(todo) > 0; todo = todo[1:] {
			a := todo[0].answer
			if a == nil || !a.undefined || q.residual[a] {
				continue
			}
			m.poll()
			q.residual[a] = true
			for _, step := range a.conditional {
				premises := m.premises(step)
				if slices.ContainsFunc(premises, premise.isFalse) {
					continue
				}
				// Each goal was frozen alone, so its variables are its own.
				head := m.thaw(a.goal, q.terms)
				span := term.Span(head)
				var body []term.Term
				for _, p := range premises {
					if p.isUndefined() {
						goal := m.thaw(p.goal, q.terms)
						todo, body = append(todo, p), append(body, term.Shift(goal, span))
						span += term.Span(goal)
					}
				}
				clause := term.New(":-", head, term.Chain(",", body[:len(body)-1], body[len(body)-1]))
				if key := string(term.AppendKey(nil, clause)); !q.clauses[key] {
					q.clauses[key], clauses = true, append(clauses, clause)
				}
			}
		}
	})
	return clauses, err
}
