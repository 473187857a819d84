package listview

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// An echo is a message that a process makes of its position and of what it has on record, as when it sends
// its vote again. If the record shows that the message is in the set already, the step adds nothing.
// No view can say so, since a count has only one parameter, so it is a lemma of its own.
type echo struct {
	from, into                int // the lists of the process and of the message
	position, record, message term.Term
	conditions                []term.Term
}

// noteEchoes notes the messages of a step that name more than their sender, and only what that knew before.
func (s *survey) noteEchoes(m *model, c start) {
	if c.reached < 0 || c.Ends == nil {
		return
	}
	for _, sent := range c.Insertions() {
		if into := m.listOf(c, c.Arg(sent, 0)); into >= 0 {
			for from, anchor := range c.Anchors {
				for _, sender := range c.Cells(c.Arg(anchor, 0)) {
					e := echo{from: from, into: into, position: c.Arg(sender, 1), record: c.Arg(sender, 2), message: c.Arg(sent, 2)}
					if m.processes[from] && !m.processes[into] && e.determined() {
						s.addEcho(m, c, e)
					}
				}
			}
		}
	}
}

func (e echo) determined() bool {
	vars := terms.Variables(e.message)
	return len(vars) > 1 && slices.Contains(vars, e.position) &&
		!slices.ContainsFunc(vars, func(v term.Term) bool { return !draft.Mentions(v, e.position, e.record) })
}

// addEcho adds e with only those fields of its record that bear on the message, and apart from the model's variables.
func (s *survey) addEcho(m *model, c start, e echo) {
	fields, named := term.Args(e.record), terms.Variables(e.message)
	fresh := draft.Beyond(e.record, e.message)
	for i, field := range fields {
		if !slices.ContainsFunc(named, func(v term.Term) bool { return draft.Mentions(v, field) }) {
			fields[i] = fresh.New()
		}
	}
	if len(fields) > 0 {
		e.record = term.New(terms.Functor(e.record).Name, fields...)
	}
	parts := []term.Term{e.position, e.record, e.message}
	for _, v := range named {
		if test := term.New(transform.Integer, v); v != e.position && c.Entails(test) {
			parts = append(parts, test)
		}
	}
	parts, _ = term.Renumber(parts...)
	for i := range parts {
		parts[i] = term.Shift(parts[i], term.Span(m.pattern))
	}
	e.position, e.record, e.message, e.conditions = parts[0], parts[1], parts[2], parts[3:]
	if !slices.ContainsFunc(s.echoes, e.is) {
		s.echoes = append(s.echoes, e)
	}
}

func (e echo) is(other echo) bool {
	return e.from == other.from && e.into == other.into && term.Equal(e.record, other.record) && term.Equal(e.message, other.message)
}

// sent is the lemma that the message of an echo is there whenever a process has its record.
func (m *model) sent(e echo) *draft.Rule {
	at := draft.Beyond(e.record, e.message).New()
	lemma := draft.Lemma{
		Name:     "sent",
		Premises: append([]term.Term{m.reached(m.pattern), m.At(m.lists[e.from], e.position, e.record)}, e.conditions...),
		Cases:    draft.One(append([]term.Term{m.At(m.lists[e.into], at, e.message)}, m.Position(at)...)...),
	}
	return m.Prove(lemma, func(g *draft.Goal, hypothesis *draft.Rule) bool {
		for _, s := range m.enter(m.Placed(g, 1), m.shaped, nil) {
			s.Bags = true
			for _, sorted := range m.sorted {
				if s.reached >= 0 {
					s.Fold(sorted, s.reached)
				}
			}
			for _, c := range s.Follow(false) {
				cases := []*lists.Case{c}
				if s.reached >= 0 {
					if cell := c.CellAt(c.Arg(c.Anchors[e.from], 0), c.Arg(1, 1)); cell >= 0 {
						cases = c.Watch(hypothesis, s.reached, cell)
					}
				}
				if slices.ContainsFunc(cases, func(c *lists.Case) bool { return !c.Conclude() }) {
					return false
				}
			}
		}
		return true
	})
}

// repeats closes a case of a step if it inserts into a set a message that is there already.
func (d *derivation) repeats(c start) bool {
	for _, e := range d.steps.echoes {
		for _, cell := range c.Cells(c.Arg(c.Anchors[e.from], 0)) {
			s := make(term.Subst, term.Span(term.List(e.record, e.message)))
			if !s.Match(term.List(e.position, e.record), term.List(c.Arg(cell, 1), c.Arg(cell, 2))) {
				continue
			}
			present := func() { c.Goal = c.Use(d.sent(e), c.reached, cell)[0] }
			if c.RefuteInsertion(s.Apply(e.message), c.Arg(c.Anchors[e.into], 0), present) {
				return true
			}
		}
	}
	return false
}
