// Package goclauses writes the clauses of Go functions as a file for `pleat prove`, in which
// each function's claim is a theorem. No proof trusts it.
//
// The file has the same logical reading as the kernel's clauses. But `prove` also wants Prolog
// to follow that reading, so what a negation tests must be ground by then. Every predicate of
// package lower computes its results from ground inputs, and the variables that are left, of a
// choice or a quantifier, are given each value in turn (goals.go).
package goclauses

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

const header = `% run_F(On, Inputs..., Status, Results...) has the runs of a function, or of one from the head of a loop.
% The status is 0 if it returns, 1 if it fails, and 2 if it leaves the subset. A call whose On is false is not made.
% A theorem says that no run breaks the function's claim.

:- use_module(library(clpfd)).
`

// A file is the text so far. Claims share the predicates that mean the same in each.
type file struct {
	text, statements bytes.Buffer
	ops              *syntax.Ops
	names            map[string]term.Atom // of predicates, by the clauses that they lead to
	taken            map[term.Atom]bool
	stated           map[string]bool
	constructors     []term.Functor // of the terms in the clauses
	anyTerm          bool           // some clause ranges over them
}

// A Claim is a function's, with the name that its theorem is to have.
type Claim struct {
	Name    string
	Lowered *lower.Program
}

// Write writes some claims. Calls mean the callees' bodies, so contracts are left out. A theory's
// assumptions stay assumptions, and so do its theorems, which `prove` decides in their own file.
func Write(w io.Writer, claims ...Claim) error {
	f := &file{ops: syntax.NewOps(), names: map[string]term.Atom{}, taken: map[term.Atom]bool{anyInteger: true, anyTerm: true}, stated: map[string]bool{}}
	for _, constraint := range []term.Atom{"#=", `#\=`, "#=<", "#>"} {
		if err := f.ops.Define(700, "xfx", constraint); err != nil {
			return err
		}
	}
	for _, c := range claims {
		f.add(c.Name, c.Lowered)
	}
	f.addGenerators()
	_, err := fmt.Fprintf(w, "%s%s\n%s", header, &f.text, &f.statements)
	return err
}

// A claim is one that is being added to a file.
type claim struct {
	*file
	lowered *lower.Program
	clauses map[term.Functor][]transform.Clause
	renamed map[term.Functor]term.Atom
	todo    []term.Functor // those that have a name and are still to be written
}

func (f *file) add(name string, p *lower.Program) {
	source := p.Source()
	c := &claim{file: f, lowered: p, clauses: map[term.Functor][]transform.Clause{}, renamed: map[term.Functor]term.Atom{}}
	for _, clause := range source.Clauses {
		head := terms.Functor(clause.Head)
		c.clauses[head] = append(c.clauses[head], clause)
	}
	for _, s := range source.Assumptions {
		isContract := func(o transform.Obligation) bool { return p.Of(o.Head) != nil }
		if !slices.ContainsFunc(s.Obligations, isContract) {
			c.state("assume", s)
		}
	}
	c.state("theorem", transform.Statement{Name: name, Obligations: source.Statements[0].Obligations})
	for i := 0; i < len(c.todo); i++ {
		c.define(c.todo[i])
	}
}

// state writes a statement, unless the file has it. Its name gets a number if another has that name.
func (c *claim) state(directive term.Atom, s transform.Statement) {
	for _, o := range s.Obligations {
		premises, conclusion := c.constraints(o.Body), term.Term(transform.False)
		if atom, negated := transform.AtomOf(o.Head); negated && c.lowered.Of(atom) != nil {
			premises = append(premises, c.goal(atom))
		} else if o.Head != transform.False {
			conclusion = c.goal(o.Head)
		}
		if len(premises) == 0 {
			premises = []term.Term{term.Atom("true")}
		}
		style := c.style(term.List(append(premises, conclusion)...), o.Names)
		var goals []string
		for _, premise := range premises {
			goals = append(goals, style.Format(premise))
		}
		text := fmt.Sprintf("(%s => %s)", strings.Join(goals, ", "), style.Format(conclusion))
		if c.stated[s.Name+" "+text] {
			continue
		}
		name := s.Name
		for n := 2; c.stated[name]; n++ {
			name = fmt.Sprintf("%s_%d", s.Name, n)
		}
		c.stated[name], c.stated[s.Name+" "+text] = true, true
		fmt.Fprintf(&c.statements, ":- %s(%s, %s).\n", directive, syntax.Format(term.Atom(name)), text)
	}
}

func (c *claim) define(p term.Functor) {
	c.text.WriteByte('\n')
	if c.clauses[p] == nil {
		c.write(c.goal(terms.MostGeneral(p)), term.Atom("fail"))
	}
	d := c.lowered.Named(p)
	for _, clause := range c.clauses[p] {
		clause = c.nameSums(clause)
		for _, literal := range terms.Atoms(clause) {
			c.noteConstructors(literal)
		}
		if d == nil {
			c.write(c.goal(clause.Head), c.constraints(clause.Body)...)
		} else {
			c.write(c.goal(clause.Head), c.body(d, clause)...)
		}
	}
}

func (f *file) write(head term.Term, body ...term.Term) {
	style, before := f.style(term.List(head, term.List(body...)), nil), " :-\n    "
	if len(body) <= 2 {
		before = " :- "
	}
	f.text.WriteString(style.Format(head))
	for _, goal := range body {
		f.text.WriteString(before + style.Format(goal))
		before = strings.Replace(before, " :-", ",", 1)
	}
	f.text.WriteString(".\n")
}

// style names the variables of t, after some hints if it can, and with an underscore if they occur once.
func (f *file) style(t term.Term, hints []string) syntax.Style {
	names := make([]string, term.Span(t))
	for v := range term.Vars(t) {
		if names[v] == "" {
			names[v] = "_"
		} else {
			names[v] = fmt.Sprintf("V%d", v)
		}
	}
	for v, hint := range hints[:min(len(hints), len(names))] {
		if hint == "" || hint == "_" || names[v] == "_" {
			continue
		}
		plain := string(readable(term.Atom(strings.ToLower(hint))))
		if name := strings.ToUpper(plain[:1]) + plain[1:]; !slices.Contains(names, name) {
			names[v] = name
		}
	}
	return syntax.Style{Ops: f.ops, Names: names, Quoted: true, Spaced: true, Priority: 999}
}

// name returns what the file calls a predicate, which is then written if it is new.
func (c *claim) name(p term.Functor) term.Atom {
	if name, known := c.renamed[p]; known {
		return name
	}
	key := string(c.content(nil, p, map[term.Functor]bool{}))
	if c.names[key] == "" {
		plain := readable(p.Name)
		name := plain
		for n := 2; c.taken[name] || syntax.Protected(term.Functor{Name: name, Arity: p.Arity}); n++ {
			name = term.Atom(fmt.Sprintf("%s_%d", string(plain), n))
		}
		c.names[key], c.taken[name], c.todo = name, true, append(c.todo, p)
	}
	c.renamed[p] = c.names[key]
	return c.names[key]
}

// content appends a key for the clauses that p leads to.
func (c *claim) content(key []byte, p term.Functor, seen map[term.Functor]bool) []byte {
	if seen[p] {
		return key
	}
	seen[p], key = true, term.AppendKey(key, terms.MostGeneral(p))
	for _, clause := range c.clauses[p] {
		key = term.AppendKey(key, term.List(terms.Atoms(clause)...))
		for _, literal := range clause.Body {
			key = c.content(key, terms.Callee(literal), seen)
		}
	}
	return key
}

// readable returns a name that needs no quotes, and that a file may define.
func readable(name term.Atom) term.Atom {
	words := strings.NewReplacer("=</2", " at most", "=:=/2", " equal", "=/2", " same", "+", " true", "-", " false").Replace(string(name))
	parts := strings.FieldsFunc(words, func(r rune) bool {
		return !('a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9')
	})
	if len(parts) == 0 || parts[0][0] < 'a' {
		parts = slices.Insert(parts, 0, "is")
	}
	return term.Atom(strings.Join(parts, "_"))
}
