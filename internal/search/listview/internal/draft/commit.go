package draft

import (
	"errors"
	"fmt"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Rule is a clause of the program, or a claim.
type Rule struct {
	transform.Clause
	Free []term.Term // of a lemma: see [Lemma]

	span   int
	number int    // of a clause, among those of its predicate
	block  *Block // of a claim
	script *script
	counts bool // its first atom is counted
	opens  bool // its head only names its conclusion, and is to be unfolded

	kernel *transform.Rule // once it is committed
}

// A Block is a set of claims that are proved together. The zero value has none.
type Block struct {
	claims    []*Rule
	committed bool
}

// Claim adds c to a block, and returns it with its goal. An inductive claim counts its first atom.
func (b *Book) Claim(block *Block, c transform.Clause, inductive bool) (*Rule, *Goal) {
	r := &Rule{Clause: c, span: terms.Span(terms.Atoms(c)), block: block, script: new(script), counts: inductive}
	block.claims = append(block.claims, r)
	g := &Goal{Book: b, Head: c.Head, span: term.Span(c.Head), block: block, script: r.script}
	g.add(c.Body...)
	if inductive {
		g.marks[0] |= counted
	}
	return r, g
}

// Promise returns a lemma that drafts may use before it is proved by other means.
func Promise(c transform.Clause) *Rule {
	return &Rule{Clause: c, span: terms.Span(terms.Atoms(c)), block: &Block{committed: true}}
}

// Keep gives a promise the kernel's lemma.
func (r *Rule) Keep(lemma *transform.Rule) { r.kernel = lemma }

// Commit has the kernel prove a lemma and all that it needs, unless it has them already.
func (b *Book) Commit(recorder *proof.Recorder, r *Rule) *transform.Rule {
	committer{b, recorder}.block(r.block)
	return r.kernel
}

// Declare gives the kernel the book's predicates that a literal depends on.
func (b *Book) Declare(recorder *proof.Recorder, literal term.Term) {
	d := b.own[terms.Callee(literal)]
	if d == nil || d.committed {
		return
	}
	d.committed = true
	for _, c := range d.clauses {
		for _, called := range c.Body {
			b.Declare(recorder, called)
		}
	}
	b.Check(recorder.Define(d.clauses...))
}

type committer struct {
	*Book
	recorder *proof.Recorder
}

func (c committer) block(block *Block) {
	if block.committed {
		return
	}
	for _, r := range block.claims {
		for _, literal := range terms.Atoms(r.Clause) {
			c.Declare(c.recorder, literal)
		}
		c.prepare(r.script, block)
	}
	defer c.recorder.Abandon()
	goals := make([]*proof.Goal, len(block.claims))
	for i, r := range block.claims {
		var counted []int
		if r.counts {
			counted = []int{0}
		}
		var err error
		r.kernel, goals[i], err = c.recorder.Claim(r.Clause, counted...)
		c.Check(err)
	}
	for i, r := range block.claims {
		c.replay(r.script, goals[i])
	}
	c.Check(c.recorder.Finish())
	block.committed = true
}

// prepare commits what a script of a block uses, since blocks do not nest.
func (c committer) prepare(s *script, within *Block) {
	for _, st := range s.steps {
		switch st.verb {
		case splitStep:
			c.Declare(c.recorder, st.term)
			c.prepare(st.side, within)
		case foldStep:
			c.Declare(c.recorder, st.term)
			if st.rule.block != nil && st.rule.block != within {
				c.block(st.rule.block)
			}
		}
	}
	for _, next := range s.cases {
		c.prepare(next, within)
	}
}

func (c committer) replay(s *script, g *proof.Goal) {
	for _, st := range s.steps {
		c.Spend(g.Len() * factSteps)
		c.Check(c.take(s, st, g))
	}
}

func (c committer) take(s *script, st step, g *proof.Goal) (err error) {
	switch st.verb {
	case unfoldStep, countedUnfoldStep:
		cases, err := g.Unfold(st.facts[0], st.verb == countedUnfoldStep)
		if err != nil {
			return err
		}
		if len(cases) != len(s.cases) {
			return fmt.Errorf("an unfolding has %d cases, and its draft has %d", len(cases), len(s.cases))
		}
		for i, next := range cases {
			c.replay(s.cases[i], next)
		}
	case foldStep:
		r := st.rule
		if r.kernel == nil {
			r.kernel = c.recorder.Kernel().Clauses(terms.Functor(r.Head))[r.number]
		}
		_, err = g.Fold(r.kernel, st.facts, st.term)
	case splitStep:
		side, err := g.Split(st.term)
		if err != nil {
			return err
		}
		c.replay(st.side, side)
	case evaluateStep:
		_, err = g.Evaluate(st.term)
	case letStep:
		_, err = g.Let(st.term)
	case closeStep:
		err = g.Close(st.facts...)
	case solveStep:
		closed, err := solver.Close(c.meter, g, solver.Options{Program: c.Program, Facts: st.facts})
		if err == nil && !closed {
			return errors.New("the solver could not prove again what it had found to be true")
		}
		return err
	}
	return err
}
