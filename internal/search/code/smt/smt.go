// Package smt decides the formulas of package logic, and closes kernel goals about them.
//
// Both read the clauses of package lower, in which a formula is a sequence of total functions.
// Equal applications are one node of a graph (graph.go). Package solver decides the ground part:
// Booleans, linear arithmetic and constructors. An operation means its laws (laws.go), whose instances
// are added when it is first used (encode.go). When the solver has a model, the search (search.go)
// evaluates the graph in it (model.go), and adds what the model lacks: a witness for each true
// quantifier, congruence, and instances of the false ones, found by matching (triggers.go).
// Products, division by a variable and bits come last (arithmetic.go).
//
// A [Query] needs no proof, so it simplifies as it goes. A [Goal] takes the same steps on the kernel's
// facts, and then brings into the goal just the nodes that its refutation uses (certificate.go).
// The laws are lemmas that [Context.Prepare] has proved (lemmas.go, functions.go), by scripts of kernel steps (script.go).
package smt

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// A Context has what the queries and the goals of one claim share. It is not safe for concurrent use.
type Context struct {
	Lowered  *lower.Program
	Recorder *proof.Recorder

	program    *program.Program
	operations map[*lower.Definition]*operation
	witnesses  map[*lower.Definition]*witness
	applies    map[*lower.Definition]*operation // by the predicate of its procedure
	functional map[*lower.Definition]*transform.Rule
	rules      map[term.Functor][]*transform.Rule
	revealed   map[term.Functor]*lower.Definition
	divides    bool // some instance has needed a quotient
}

// New returns a context. The recorder may be nil if there is no theory, and nothing is to be proved.
func New(lowered *lower.Program, r *proof.Recorder) *Context {
	c := &Context{Lowered: lowered, Recorder: r, revealed: map[term.Functor]*lower.Definition{}, operations: map[*lower.Definition]*operation{},
		witnesses: map[*lower.Definition]*witness{}, applies: map[*lower.Definition]*operation{},
		functional: map[*lower.Definition]*transform.Rule{}, rules: map[term.Functor][]*transform.Rule{}}
	c.program = program.New(func(f term.Functor) []transform.Clause {
		if d := lowered.Named(f); d != nil {
			return d.Clauses
		}
		if r == nil {
			return nil
		}
		return program.FromKernel(r.Kernel())(f)
	})
	return c
}

// A Lemma has its Rule once it is claimed, or if it is an assumption.
type Lemma struct {
	lower.Lemma
	// Natural, if it is not nil, is one of Vars. The lemma then has no Proc, and speaks of the natural numbers.
	Natural *logic.Expr
	Rule    *transform.Rule

	stated transform.Clause
	head   *lower.Definition
}

// An Instance is a lemma at some values. Its witnesses are new variables, and Formula is its body at both.
type Instance struct {
	Lemma           *Lemma
	Args, Witnesses []*logic.Expr
	Formula         *logic.Expr
}

func (c *Context) state(l *Lemma) transform.Clause {
	if l.head != nil {
		return l.stated
	}
	l.stated, l.head = c.Lowered.Clause(l.Lemma)
	if l.Natural != nil {
		n := term.Args(atomOf(l.stated.Head))[slices.Index(l.Vars, l.Natural)]
		l.stated.Body = slices.Insert(l.stated.Body, 0, term.New(transform.Natural, n))
	}
	return l.stated
}

// Prepare defines the predicates that some lemmas lead to, and proves the laws of their operations
// and of the statement's. No block may be open.
func (c *Context) Prepare(m *budget.Meter, lemmas ...*Lemma) error {
	clauses := []transform.Clause{c.Lowered.Source().Statements[0].Obligations[0].Clause}
	for _, l := range lemmas {
		clauses = append(clauses, c.state(l))
	}
	if c.divides {
		clauses = append(clauses, c.Lowered.Divide().Clauses...)
	}
	return c.prepare(m, clauses...)
}

func (c *Context) prepare(m *budget.Meter, clauses ...transform.Clause) error {
	needed := c.Lowered.Needs(clauses...)
	if err := c.define(needed); err != nil {
		return err
	}
	for _, d := range needed {
		if d.Kind < lower.Truth {
			continue
		}
		if err := c.proveLaws(m, c.operation(d)); err != nil {
			return err
		}
	}
	return c.proveQuotients(m, needed)
}

// define gives the kernel those of some definitions that it lacks. Those that call one another go together.
func (c *Context) define(definitions []*lower.Definition) error {
	var clauses []transform.Clause
	waiting := map[*lower.Definition]bool{} // true once its clauses are among those
	for _, d := range definitions {
		if c.Recorder.Kernel().Known(d.Functor) {
			continue
		}
		clauses, waiting[d] = append(clauses, d.Clauses...), true
		lacks := func(literal term.Term) bool {
			callee := c.Lowered.Of(literal)
			return callee != nil && !waiting[callee] && !c.Recorder.Kernel().Known(callee.Functor)
		}
		if slices.ContainsFunc(clauses, func(c transform.Clause) bool { return slices.ContainsFunc(c.Body, lacks) }) {
			continue
		}
		if err := c.Recorder.Define(clauses...); err != nil {
			return err
		}
		clauses = nil
	}
	return nil
}

// Assumption returns the root's assumption of that name, or nil.
func (c *Context) Assumption(name string) *transform.Rule {
	for _, r := range c.Recorder.Kernel().Assumptions() {
		if r.Basis()[0] == name {
			return r
		}
	}
	return nil
}

// clause returns one of a predicate's in the kernel.
func (c *Context) clause(f term.Functor, i int) *transform.Rule {
	if c.rules[f] == nil {
		c.rules[f] = c.Recorder.Kernel().Clauses(f)
	}
	return c.rules[f][i]
}

func atomOf(literal term.Term) term.Term {
	atom, _ := transform.AtomOf(literal)
	return atom
}

func equals(a, b term.Term) term.Term { return term.New("=", a, b) }

// tuple returns some terms as one.
func tuple(ts []term.Term) term.Term {
	if len(ts) == 1 {
		return ts[0]
	}
	return term.New(lower.Record, ts...)
}
