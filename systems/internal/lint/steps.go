package lint

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/written"
)

// The predicates that [Steps.Clauses] define.
const (
	MovesName term.Atom = "$moves" // (S, T, Rows): a transition, with an open list of the rows that it uses
	RowsName  term.Atom = "$rows"  // (S, [], Row): some transition from S uses the row
)

// Steps watches the tables of steps of a system: the predicates to whose clauses, or
// rows, trans leaves the choice of a step. It does so by a copy of trans, and of what
// that calls, in which each row adds its number to a list.
type Steps struct {
	Clauses []syntax.Clause // to be loaded beside the file's own
	rows    []row
	idle    int
}

type row struct {
	table term.Functor
	pos   syntax.Pos
	fired bool
}

const maxRows = 1000 // of one table; more are data

const stepsText = `
	'$rows'(S, [], Row) :- '$moves'(S, _, Rows), '$marked'(Rows, Row).
	'$marked'(Rows, Row) :- nonvar(Rows), Rows = [First|Rest], ( Row = First ; '$marked'(Rest, Row) ).
	'$mark'(Row, [Row|_]) :- !.
	'$mark'(Row, [_|Rows]) :- '$mark'(Row, Rows).
`

// Steps returns the watch for a transition relation. It has no clauses if there is no table.
func (t *Text) Steps(trans term.Functor) *Steps {
	s := &Steps{}
	if t.translated() || t.ambiguous || t.open[trans] || t.isData(trans) {
		return s
	}
	w := watch{Text: t, tabled: t.tabled(), calls: map[term.Functor][]term.Functor{}}
	copies := map[term.Functor][]syntax.Clause{}
	var order []term.Functor
	for todo := []term.Functor{trans}; len(todo) > 0; todo = todo[1:] {
		if p := todo[0]; copies[p] == nil && t.clauses[p] != nil {
			copies[p], order = w.copies(p), append(order, p)
			todo = append(todo, w.calls[p]...)
		}
	}
	unwatched := reach(w.unwatched, t.callees)
	tables := map[term.Functor]bool{}
	// What a table or a recursion calls is a detail of its steps, unless it is left the whole step.
	reach([]term.Functor{trans}, func(p term.Functor) []term.Functor {
		if p == trans || len(t.clauses[p]) == 1 {
			return w.calls[p]
		}
		tables[p] = p.Arity > 1 && !slices.Contains(w.calls[p], p)
		return w.delegates(p)
	})
	for _, p := range order {
		for _, c := range copies[p] {
			if head, body := written.Split(c); tables[p] && !unwatched[p] && !refuses(body) {
				c = written.Rule(head, term.New(",", term.New("$mark", term.Int(len(s.rows)), term.Args(head)[p.Arity]), body), c)
				s.rows = append(s.rows, row{table: p, pos: c.Pos})
			}
			s.Clauses = append(s.Clauses, c)
		}
	}
	if s.idle = len(s.rows); s.idle == 0 {
		return &Steps{}
	}
	from, to, rows := term.Var(0), term.Var(1), term.Var(2)
	step := term.New("trans", from, to)
	if trans.Arity == 3 {
		step = term.New("trans", from, term.Var(3), to)
	}
	s.Clauses = append(s.Clauses, syntax.Clause{Term: term.New(":-", term.New(MovesName, from, to, rows), watched(step, rows))})
	s.Clauses = append(s.Clauses, parse(stepsText)...)
	return s
}

// Fire records that a transition has used a row.
func (s *Steps) Fire(row int) {
	if !s.rows[row].fired {
		s.rows[row].fired, s.idle = true, s.idle-1
	}
}

// AllFired reports whether there is no row left to look for.
func (s *Steps) AllFired() bool { return s.idle == 0 }

// Idle warns of the rows that have not fired, followed by where that was seen. A table of
// which none has is left to the warning about the clause that calls it.
func (s *Steps) Idle(where string) (found []Warning) {
	for rows := s.rows; len(rows) > 0; {
		table, live := rows[0].table, false
		var idle []syntax.Pos
		for ; len(rows) > 0 && rows[0].table == table; rows = rows[1:] {
			live = live || rows[0].fired
			if !rows[0].fired {
				idle = append(idle, rows[0].pos)
			}
		}
		if live {
			for at, message := range written.Idle(idle, fmt.Sprintf("this step of %s never fired%s", indicator(table), where)) {
				found = append(found, Warning{Pos: at, Message: message})
			}
		}
	}
	return found
}

// A watch makes the copies.
type watch struct {
	*Text
	tabled    map[term.Functor]bool
	calls     map[term.Functor][]term.Functor // from copy to copy
	unwatched []term.Functor                  // called by a copy, but not as one
}

func watched(goal, rows term.Term) term.Term {
	return term.New("$watched "+functor(goal).Name, append(term.Args(goal), rows)...)
}

func (w *watch) copies(p term.Functor) (copies []syntax.Clause) {
	for _, c := range w.clauses[p] {
		head, body := written.Split(*c)
		rows := term.Var(term.Span(c.Term))
		copies = append(copies, written.Rule(watched(head, rows), w.body(p, body, rows), *c))
	}
	return copies
}

func (w *watch) body(caller term.Functor, goal, rows term.Term) term.Term {
	p, args := functor(goal), term.Args(goal)
	if p.Arity == 2 && slices.Contains([]term.Atom{",", ";", "->", "*->"}, p.Name) {
		return term.New(p.Name, w.body(caller, args[0], rows), w.body(caller, args[1], rows))
	}
	if n := len(w.clauses[p]); n > 0 && n <= maxRows && !w.open[p] && !w.tabled[p] {
		w.calls[caller] = append(w.calls[caller], p)
		w.unwatched = slices.AppendSeq(w.unwatched, w.named(term.New("call", args...)))
		return watched(goal, rows)
	}
	if p.Name != "=" {
		w.unwatched = slices.AppendSeq(w.unwatched, w.named(goal))
	}
	return goal
}

// delegates returns the predicates that are the only ones that some clause of p calls, and that
// get two variables of its head: a part of the state, and what that becomes.
func (w *watch) delegates(p term.Functor) (found []term.Functor) {
	for _, c := range w.clauses[p] {
		all := goals(c)
		own := slices.DeleteFunc(all[1:], func(g term.Term) bool { return !w.defines(functor(g)) })
		if len(own) != 1 {
			continue
		}
		shared, inHead := variables(own[0]), variables(all[0])
		maps.DeleteFunc(shared, func(v term.Var, _ bool) bool { return !inHead[v] })
		if len(shared) >= 2 {
			found = append(found, functor(own[0]))
		}
	}
	return found
}

// refuses reports whether a body is there to rule a step out.
func refuses(body term.Term) bool {
	all := term.Flatten(",", body)
	return slices.Contains([]term.Atom{"fail", "false", "throw", "domain_error", "type_error"}, functor(all[len(all)-1]).Name)
}

func (t *Text) tabled() map[term.Functor]bool {
	tabled := map[term.Functor]bool{}
	for _, c := range t.file.Clauses {
		if d, ok := term.As(c.Term, ":-", 1); ok {
			for g := range written.Goals(d.Arg(0)) {
				if specs, ok := term.As(g, "table", 1); ok {
					for _, p := range written.Declared(specs.Arg(0), true) {
						tabled[p] = true
					}
				}
			}
		}
	}
	return tabled
}
