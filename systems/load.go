package systems

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/graph"
	"github.com/pleat/pleat/systems/internal/written"
)

// The predicates that are added to a model. A file with claims cannot define a name with $.
const (
	initialName  term.Atom = "$initial"  // (S)
	stepName     term.Atom = "$step"     // (S, A, T): the model's own trans
	fireName     term.Atom = "$fire"     // (S, A, T, K): a copy of trans, whose clauses give their numbers
	nextName     term.Atom = "$next"     // see graph.Config
	atomsName    term.Atom = "$atoms"    // likewise
	labelledName term.Atom = "$labelled" // likewise
	rangesName   term.Atom = "$ranges"   // calls the range of each quantifier, for the check of calls
)

// load gives an engine the model, and the clauses through which it is explored.
func (m *model) load(ctx context.Context, e *engine.Engine, claims *claimSet) error {
	m.engine, m.claims = e, nil
	for _, c := range claims.list {
		m.claims = append(m.claims, c.Claim)
	}
	e.Ops().Adopt(m.file.Ops)
	e.Forbid(engine.Truncation) // already, since a directive may fill a table
	if err := e.Load(ctx, m.file.Clauses); err != nil {
		return err
	}
	switch {
	case m.size == nil && !e.Defines(term.Functor{Name: "init", Arity: 1}):
		return fmt.Errorf("%s does not define init/1, so it has no initial state%s", m.file.Name, m.sizeHint())
	case m.size != nil && !m.sized():
		return fmt.Errorf("%s does not define instance/2, which --size needs; %s", m.file.Name, m.instanceHint())
	}
	added, err := ownClauses("'$initial'(S) :- " + m.initial + ".")
	if err == nil {
		err = e.Load(ctx, added)
	}
	if err == nil {
		err = m.instantiate(ctx, claims)
	}
	if err != nil {
		return err
	}
	for i, atom := range claims.Atoms {
		f, _ := term.FunctorOf(atom)
		if misuse := formula.Misuse(f); misuse != "" && !e.Defines(term.Functor{Name: f.Name, Arity: f.Arity + 1}) {
			return &syntax.Error{Pos: claims.atomPos[i], Msg: misuse}
		}
	}
	if added, err = m.helpers(claims); err == nil {
		err = e.Load(ctx, added)
	}
	if err != nil {
		return err
	}
	v := term.Var(0)
	return e.CheckCalls(term.New(initialName, v), term.New(stepName, v, v, v), term.New(atomsName, v, v, v))
}

func (m *model) helpers(claims *claimSet) (added []syntax.Clause, err error) {
	var next strings.Builder
	if len(claims.Actions) == 0 {
		next.WriteString("'$next'(S, T, L0) :- ")
	} else { // an action with constraints leaves the successor unbound, which is a fault
		fmt.Fprintf(&next, "'$next'(S, Next, L%d) :- ", len(claims.Actions))
	}
	if m.faithful {
		next.WriteString("'$fire'(S, A, T, L0)")
	} else {
		next.WriteString("'$step'(S, A, T), L0 = 0")
	}
	if len(claims.Actions) > 0 {
		next.WriteString(", ( ground(A) -> Next = T ; copy_term(A, _, []) -> Next = T ; true )")
	}
	for i := range claims.Actions {
		fmt.Fprintf(&next, `, ( \+ '$action'(%[1]d, A) -> L%[2]d = L%[1]d ; L%[2]d is L%[1]d + %[3]d )`, i, i+1, int64(1)<<(graph.ClauseBits+i))
	}
	texts := []string{"'$step'(S, A, T) :- " + m.step, next.String(), ":- discontiguous '$atoms'/3"}
	if m.clauses == nil {
		texts = append(texts, "'$fire'(S, A, T, 0) :- "+m.step)
	}
	program := strings.Join(texts, ".\n") + ".\n"
	if len(claims.fairness.FairActions) > 0 {
		program += labelledClauses
	}
	if added, err = ownClauses(program); err != nil {
		return nil, err
	}
	add := func(pos syntax.Pos, head, body term.Term) {
		added = append(added, syntax.Clause{Term: term.New(":-", head, body), Pos: pos})
	}
	for k, c := range m.clauses {
		head, body := written.Split(c)
		args := term.Args(head)
		if !m.labelled() {
			args = slices.Insert(args, 1, term.Term(term.Atom("step")))
		}
		added = append(added, written.Rule(term.New(fireName, append(args, term.Int(k))...), body, c))
	}
	for i, pattern := range claims.Actions {
		add(syntax.Pos{}, term.New("$action", term.Int(i), pattern), term.Atom("true"))
	}
	for i, atom := range claims.Atoms {
		state := term.Var(term.Span(atom))
		add(claims.atomPos[i], term.New(atomsName, state, term.Nil, term.Int(i)), term.New("once", m.inState(claims.atomModules[i], atom, state)))
	}
	return added, nil
}

// ownClauses reads clauses that have no position in the user's file.
func ownClauses(text string) (clauses []syntax.Clause, _ error) {
	for c, err := range syntax.Read(syntax.Source{Data: []byte(text)}, nil) {
		if err != nil {
			return nil, err
		}
		clauses = append(clauses, syntax.Clause{Term: c.Term})
	}
	return clauses, nil
}
