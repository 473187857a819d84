package induction

import (
	"context"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A program is the search's view of the kernel's clauses, loaded on demand,
// together with the predicates that the search invents.
type program struct {
	kernel     *transform.Kernel
	predicates map[term.Functor]*predicate // the kernel's, which all searches on it share
	invented   map[term.Functor]*predicate

	ctx     context.Context // of the search
	loaded  int             // clauses
	partial bool            // ctx ended, and some predicates lack clauses
}

// quickLoad is how many clauses are loaded even after the end of the context, to
// say where the search was stuck.
const quickLoad = 10_000

func newProgram(kernel *transform.Kernel) program {
	return program{ctx: context.Background(), kernel: kernel, predicates: map[term.Functor]*predicate{}}
}

type predicate struct {
	functor   term.Functor
	clauses   []*clause
	index     *term.Index        // of their heads, or nil
	callees   []*predicate       // each once
	constants map[term.Atom]bool // nil until asked for
	component *predicate         // stands for all that are mutually recursive with it; nil until analysed
	recursive bool
	longest   int  // the steps in its longest derivation, leaving out recursive predicates
	loops     bool // some recursive call shrinks no argument

	// An invented predicate goes to the kernel only if the finished proof uses it.
	invented []transform.Clause
}

// A clause is a program clause or a claim, with the equations of its body solved.
type clause struct {
	head     term.Term
	body     []term.Term
	preds    []*predicate // of the body atoms
	premises []term.Term  // the kernel's body: it also has the solved equations, as T = T
	span     int

	descents [][]descent // for each recursive call, the ways in which it shrinks
	loops    bool

	number int    // of a program clause: its position in the kernel's list
	claim  *claim // of a claim
}

// A descent says that smaller, an argument of a recursive call, is a strict
// subterm of the head's argument at.
type descent struct {
	at      int
	smaller term.Term
}

func argument(atom term.Term, i int) term.Term { return atom.(*term.Compound).Arg(i) }

func equation(atom term.Term) (*term.Compound, bool) { return term.As(atom, "=", 2) }

func isEquation(atom term.Term) bool {
	_, ok := equation(atom)
	return ok
}

// of returns the predicate of an atom.
func (p *program) of(atom term.Term) *predicate { return p.analysed(p.named(terms.Functor(atom))) }

func (p *program) analysed(pred *predicate) *predicate {
	if pred.component == nil {
		p.analyse(pred)
	}
	return pred
}

// named returns the predicate f, which has no clauses until it is analysed.
func (p *program) named(f term.Functor) *predicate {
	if own := p.invented[f]; own != nil {
		return own
	}
	if p.predicates[f] == nil {
		p.predicates[f] = &predicate{functor: f}
	}
	return p.predicates[f]
}

func (p *program) load(pred *predicate) {
	clauses := pred.invented
	for _, r := range p.kernel.Clauses(pred.functor) {
		clauses = append(clauses, r.Clause())
	}
	called := map[term.Functor]bool{terms.Equals: true}
	for i, source := range clauses {
		if p.loaded++; p.loaded > quickLoad && p.ctx.Err() != nil {
			p.partial = true
			return
		}
		for _, atom := range source.Body {
			if f := terms.Functor(atom); !called[f] {
				pred.callees, called[f] = append(pred.callees, p.named(f)), true
			}
		}
		if c := p.solved(source); c != nil {
			c.number = i
			pred.clauses = append(pred.clauses, c)
		}
	}
}

// solved returns nil if the clause's equations have no solution.
func (p *program) solved(source transform.Clause) *clause {
	var u term.Unifier
	for _, atom := range source.Body {
		if e, ok := equation(atom); ok && !u.Unify(e.Arg(0), e.Arg(1)) {
			return nil
		}
	}
	c := &clause{head: u.Apply(source.Head), premises: mapTerms(source.Body, u.Apply)}
	c.span = max(term.Span(c.head), terms.Span(c.premises))
	for _, atom := range c.premises {
		if !isEquation(atom) {
			c.body = append(c.body, atom)
			c.preds = append(c.preds, p.named(terms.Functor(atom)))
		}
	}
	return c
}

// manyClauses is the number from which a predicate's clauses are indexed.
const manyClauses = 16

// candidates returns the clauses of pred, without some that cannot unify with atom under u.
func (pred *predicate) candidates(u *term.Unifier, atom term.Term) []*clause {
	if len(pred.clauses) < manyClauses {
		return pred.clauses
	}
	if pred.index == nil {
		heads := make([]term.Term, len(pred.clauses))
		for i, c := range pred.clauses {
			heads[i] = c.head
		}
		pred.index = term.NewIndex(heads)
	}
	places := pred.index.Candidates(u, atom)
	if len(places) == len(pred.clauses) {
		return pred.clauses
	}
	found := make([]*clause, len(places))
	for i, at := range places {
		found[i] = pred.clauses[at]
	}
	return found
}

// resolve calls visit for each clause whose head, shifted by span, unifies with
// atom. The unifier holds only during the call. It stops if visit returns false.
func (p *program) resolve(u *term.Unifier, atom term.Term, span int, visit func(*clause) bool) {
	mark := u.Mark()
	for _, c := range p.of(atom).candidates(u, atom) {
		if fits, _ := compatible(u, c.head, atom); fits && u.Unify(atom, term.Shift(c.head, span)) {
			more := visit(c)
			if u.Undo(mark); !more {
				return
			}
		}
	}
}

// shrinks reports whether, in resolving atom with c, every recursive call gets an
// argument smaller than atom's was before.
func (c *clause) shrinks(u *term.Unifier, atom term.Term, span int) bool {
	for _, ways := range c.descents {
		if !slices.ContainsFunc(ways, func(d descent) bool {
			return term.Size(u.Apply(term.Shift(d.smaller, span))) < term.Size(argument(atom, d.at))
		}) {
			return false
		}
	}
	return true
}

// manyCases is where counting the cases of a table stops: it is a last choice anyway.
const manyCases = 64

// cases counts the clauses that unify with atom. The atom is ready if each of
// them shrinks it, so that unfolding it again and again comes to an end.
func (p *program) cases(atom term.Term, span int) (n int, ready bool) {
	var u term.Unifier
	ready = true
	recursive := p.of(atom).recursive
	p.resolve(&u, atom, span, func(c *clause) bool {
		n++
		ready = ready && c.shrinks(&u, atom, span)
		return recursive || n < manyCases
	})
	return n, ready
}
