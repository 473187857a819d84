// Package lower gives the procedures and formulas of package logic their meaning, as clauses. It is trusted.
//
// A value is a term: true or false, an integer, '$record'(Fields...), or an array. An array is
// the term that built it, '$const'(Default) under any number of '$cell'(Array, Index, Value).
// So arrays are never compared by =, but at every index.
//
// A clause computes an expression by a sequence of operations (operations.go). Each is a total
// function of its first arguments, so it may be computed whether or not its path is taken, and
// a clause is as long as its expressions have parts. Guards say which variables are integers or
// Booleans. A record is always written out, with a term for each field.
//
// A quantifier is a predicate of one clause, which holds if there is a counterexample. What does
// not depend on its variables is computed outside, and passed to it (scope.go). Such helpers are
// named by their content, so a procedure's clauses are the same whatever else is lowered.
package lower

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
)

// The constructors of values.
const (
	True   term.Atom = "true"
	False  term.Atom = "false"
	Record term.Atom = "$record"
	Const  term.Atom = "$const"
	Cell   term.Atom = "$cell"
)

// A Kind says what a predicate is for.
type Kind uint8

// The kinds. Those from Truth on are operations.
const (
	Helper  Kind = iota // a part of another definition
	Formula             // one clause, which may have variables of its own
	Run                 // p(On, In..., Status, Out...): a clause for a run, and one for a call that is switched off
	Truth               // whether some literals are all true
	Ite
	Divide // gives the quotient and the remainder
	Wrap   // gives the value, and how many times the sort's size it lacks
	BitAnd
	Select
	Fill
	Apply // gives whether the run returns, and its results
)

// A Definition is a predicate, with what a search needs in order to read its clauses.
type Definition struct {
	term.Functor
	Kind    Kind
	Clauses []transform.Clause
	// In and Out are the sorts of an operation's arguments. Nil stands for a term that has no guard.
	In, Out []*logic.Sort
	Proc    *logic.Proc // of a Run or an Apply
	// Source is the first quantifier or Fill to give these clauses, and Params are the expressions
	// that the arguments stand for there. A Fill's come after its array and its bounds.
	Source *logic.Expr
	Params []*logic.Expr
	// Terms has, for the first clause, the terms of the expressions that it computes and of its variables.
	Terms map[*logic.Expr]term.Term
	// Calls has, for each step of a Run that calls or jumps, the position of its atom in the first clause.
	Calls []int
}

// A Program holds the predicates that have been lowered. It is not safe for concurrent use.
type Program struct {
	Builder *logic.Builder

	definitions map[term.Atom]*Definition
	names       map[string]term.Atom // by content
	source      transform.Source
}

// New lowers a claim. The statement is the goal, and the assumptions are the contracts,
// each under the name of its Spec, followed by those of the theory.
func New(goal *logic.Spec, contracts []*logic.Spec, theory transform.Source) *Program {
	p := &Program{Builder: goal.Proc.Status.Builder, definitions: map[term.Atom]*Definition{}, names: map[string]term.Atom{}}
	stated := p.statement(goal)
	failing := stated.Obligations[0]
	status := term.Args(failing.Body[0])[1+len(goal.Proc.In)]
	fail := func(t term.Term) term.Term {
		return term.Map(t, func(v term.Var) term.Term {
			switch v {
			case 0:
				return True
			case status:
				return term.Int(logic.Failed)
			}
			return v
		})
	}
	failing.Clause = transform.Clause{Head: transform.False, Body: []term.Term{fail(failing.Body[0]), fail(transform.Negate(failing.Head))}}
	stated.Refutable = []transform.Obligation{failing}

	p.source = transform.Source{Statements: []transform.Statement{stated}, Refused: theory.Refused}
	roots := []transform.Clause{stated.Obligations[0].Clause}
	for _, c := range contracts {
		assumed := p.statement(c)
		p.source.Assumptions, roots = append(p.source.Assumptions, assumed), append(roots, assumed.Obligations[0].Clause)
	}
	for _, d := range p.Needs(roots...) {
		p.source.Clauses = append(p.source.Clauses, d.Clauses...)
	}
	p.source.Clauses = append(p.source.Clauses, theory.Clauses...)
	p.source.Assumptions = append(p.source.Assumptions, theory.Assumptions...)
	return p
}

// Source returns the claim. It has none of what has been lowered since, and is not to be changed.
func (p *Program) Source() transform.Source { return p.source }

func (p *Program) statement(spec *logic.Spec) transform.Statement {
	clause, _ := p.Clause(LemmaOf(spec))
	names := []string{"_"}
	for _, in := range spec.Proc.In {
		names = append(names, in.Name)
	}
	return transform.Statement{Name: spec.Name, Obligations: []transform.Obligation{{Clause: clause, Names: names}}}
}

// Of returns the definition of a literal's predicate, or nil if that is not of this package.
func (p *Program) Of(literal term.Term) *Definition {
	atom, _ := transform.AtomOf(literal)
	f, _ := term.FunctorOf(atom)
	return p.Named(f)
}

// Named is like [Program.Of] for a predicate.
func (p *Program) Named(f term.Functor) *Definition {
	if d := p.definitions[f.Name]; d != nil && d.Functor == f {
		return d
	}
	return nil
}

// Needs returns the definitions that some clauses lead to. Each comes after those that it
// calls, unless they lead back to it.
func (p *Program) Needs(clauses ...transform.Clause) (needed []*Definition) {
	seen := map[*Definition]bool{nil: true}
	var visit func(clauses []transform.Clause)
	visit = func(clauses []transform.Clause) {
		for _, c := range clauses {
			for _, literal := range append(slices.Clip(c.Body), c.Head) {
				if d := p.Of(literal); !seen[d] {
					seen[d] = true
					visit(d.Clauses)
					needed = append(needed, d)
				}
			}
		}
	}
	visit(clauses)
	return needed
}

// define returns the predicate with a name. If that is new, it has describe fill it in, which may come back to it.
func (p *Program) define(name term.Atom, arity int, kind Kind, describe func(*Definition)) *Definition {
	if p.definitions[name] == nil {
		p.definitions[name] = &Definition{Functor: term.Functor{Name: name, Arity: arity}, Kind: kind}
		describe(p.definitions[name])
	}
	return p.definitions[name]
}

// name returns one that is shared by just those contents that are alike but for their variables.
func (p *Program) name(prefix term.Atom, content ...term.Term) term.Atom {
	content, _ = term.Renumber(content...)
	key := term.AppendKey(nil, term.New(prefix, content...))
	if name, known := p.names[string(key)]; known {
		return name
	}
	digest := sha256.Sum256(key)
	name := prefix + "_" + term.Atom(hex.EncodeToString(digest[:4]))
	for p.definitions[name] != nil {
		name += "_"
	}
	p.names[string(key)] = name
	return name
}

// add gives d a clause.
func (d *Definition) add(args []term.Term, body ...term.Term) (old []term.Var) {
	literals, old := term.Renumber(append([]term.Term{d.Atom(args...)}, body...)...)
	d.Clauses = append(d.Clauses, transform.Clause{Head: literals[0], Body: literals[1:]})
	return old
}

// addFirst gives d its first clause, whose body is that of a scope.
func (d *Definition) addFirst(args []term.Term, s *Scope) {
	renamed := make(term.Subst, s.span)
	for v, was := range d.add(args, s.Body...) {
		renamed[was] = term.Var(v)
	}
	d.Terms = map[*logic.Expr]term.Term{}
	for e, t := range s.values {
		d.Terms[e] = term.Map(t, func(v term.Var) term.Term {
			if renamed[v] == nil { // it may be anything
				return term.Int(0)
			}
			return renamed[v]
		})
	}
}

// Atom returns the atom of d with some arguments.
func (d *Definition) Atom(args ...term.Term) term.Term { return term.New(d.Name, args...) }
