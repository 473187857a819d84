package systems

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/lint"
	"github.com/pleat/pleat/systems/internal/walk"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform/statement"
)

// A model is one size of a system.
type model struct {
	file          *statement.File
	text          *lint.Text
	size          *int
	trans         term.Functor
	initial, step string          // goals in S, and in S, A and T
	clauses       []syntax.Clause // of trans
	// faithful says that a copy of those has the answers of trans, and can be explored
	// in its place. If trans is dynamic, say, the copy only serves to name a clause.
	faithful bool
	engine   *engine.Engine
	starts   []term.Term       // the initial states, if a quantifier or a simulation has needed them
	sample   *walk.Starts      // nil unless it is simulated
	seed     uint64            // for drawing that
	claims   []statement.Claim // those that it was loaded for
}

// transOf returns the transition relation. A file that has none, and only theorems, was meant for prove.
func transOf(file *statement.File) (term.Functor, error) {
	trans, err := file.Trans()
	isProperty := func(c statement.Claim) bool { return c.Kind == statement.Property }
	if err != nil && len(file.Claims) > 0 && !slices.ContainsFunc(file.Claims, isProperty) {
		err = fmt.Errorf("%s has only theorems, and no property of a system to check: use `pleat prove`", file.Name)
	}
	return trans, err
}

func describe(file *statement.File, text *lint.Text, size *int) (*model, error) {
	trans, err := transOf(file)
	if err != nil {
		return nil, err
	}
	m := &model{file: file, text: text, size: size, trans: trans, initial: "init(S)", step: "trans(S, A, T)"}
	if !m.labelled() {
		m.step = "A = step, trans(S, T)"
	}
	if size != nil {
		if *size < 0 {
			return nil, errors.New("the size cannot be negative")
		}
		m.initial = fmt.Sprintf("instance(%d, S)", *size)
	}
	altered := false
	home, _, _ := file.Find(syntax.User, trans)
	for _, c := range file.Clauses {
		if written.Home(c) == home {
			m.clauses = append(m.clauses, c)
		} else if d, ok := term.As(c.Term, ":-", 1); ok && !altered {
			altered = written.Alters(d.Arg(0), trans)
		}
	}
	m.faithful = m.clauses != nil && !altered
	return m, nil
}

func (m *model) labelled() bool { return m.trans.Arity == 3 }

func (m *model) sized() bool { return m.engine.Defines(term.Functor{Name: "instance", Arity: 2}) }

func (m *model) sizeHint() string {
	if m.size == nil && m.sized() {
		return "; choose one instance with --size N"
	}
	return ""
}

// solve iterates over the values of goal's variables, each time followed by their constraints. An error comes last.
func (m *model) solve(ctx context.Context, goal term.Term) iter.Seq2[[]term.Term, error] {
	return func(yield func([]term.Term, error) bool) {
		rows, err := m.engine.Solve(ctx, goal)
		if err != nil {
			yield(nil, err)
			return
		}
		defer rows.Close()
		for rows.Next() {
			if rows.Undefined() {
				yield(nil, fmt.Errorf("%s: %w", m.file.Name, engine.ErrUndefined))
				return
			}
			if !yield(append(rows.Terms(), rows.Constraints()...), nil) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, err)
		}
	}
}

const maxShown = 300 // characters of a state in a message

func (m *model) show(t term.Term) string {
	style := syntax.Style{Ops: m.file.Ops, Quoted: true, Names: slices.Repeat([]string{"_"}, term.Span(t))}
	text := []rune(style.Format(t))
	if len(text) > maxShown {
		return string(text[:maxShown]) + "..."
	}
	return string(text)
}

// openState returns the fault of a term that constraints leave open.
func (m *model) openState(pos syntax.Pos, what string, t term.Term, where string) *openState {
	return &openState{pos, fmt.Sprintf("%s %s is not ground: constraints leave it open%s", what, m.show(t), where), "this needs ground states", m.sizeHint()}
}

// clausePos returns the position of a clause of trans, or else of the file.
func (m *model) clausePos(k int) syntax.Pos {
	if m.clauses == nil {
		return syntax.Pos{File: m.file.Name, Line: 1, Column: 1}
	}
	return m.clauses[k].Pos
}
