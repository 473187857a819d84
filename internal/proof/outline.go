package proof

import (
	"context"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// An Outline has the proofs of a trace as trees, to be shown.
type Outline struct {
	Conclusions map[string][]Support      // by claim
	Proofs      map[*transform.Rule]*Case // of each lemma that has a block in the trace

	names *writer
}

// A Support is an obligation of a proved claim with the lemma that meets it, or
// one of the lemmas of a refutation.
type Support struct {
	Clause transform.Clause
	Lemma  *transform.Rule
}

// A Case is the proof of one goal: some steps, of which the last closes or unfolds it.
type Case struct {
	Goal      *Goal // as the steps leave it
	Inherited int   // how many facts it has from the goal above, unchanged
	Own       int   // how many it starts with
	Steps     []Step
	Cases     []*Case // of the unfolding
}

// A Step is a line of a trace that works on a goal.
type Step struct {
	Verb       string
	Rule       *transform.Rule // of a fold
	Hypothesis bool            // the rule is a claim of the goal's own block
	On         []int
	Argument   term.Term // of `sum` and `let`, for [Outline.Format]
	Facts      int       // how many the goal has after it
	Side       *Case     // the first goal of a split
}

// NewOutline replays a trace and keeps its goals. It fails at the first rejected step.
func NewOutline(ctx context.Context, root transform.Root, src syntax.Source) (*Outline, error) {
	text, err := src.Text()
	if err != nil {
		return nil, err
	}
	r, err := newReplay(ctx, root, &reader{file: src.Name, rest: text})
	if err != nil {
		return nil, err
	}
	o := &Outline{Conclusions: map[string][]Support{}, Proofs: map[*transform.Rule]*Case{}}
	r.outlined = true
	for l := new(line); r.in.next(l); {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		unread := *l
		r.step(l)
		if len(r.rejections) > 0 {
			return nil, r.rejections[0]
		}
		if l.verb == "proved" || l.verb == "refuted" {
			o.conclude(r, &unread)
		}
	}
	for _, block := range r.entries {
		for _, proof := range block.proofs {
			o.Proofs[proof.origin] = r.outline(proof, block, 0, len(proof.origin.Body()))
		}
	}
	o.names = r.namingWriter()
	return o, nil
}

// conclude reads a conclusion again, once it has been accepted.
func (o *Outline) conclude(r *replay, l *line) {
	verb, claim := l.word("a step").text, l.name("a claim")
	var lemmas []*transform.Rule
	if l.keyword("by") {
		lemmas, _ = r.rules(verb, l.words("a lemma"))
	}
	var supports []Support
	statement, _ := r.kernel.Statement(claim)
	if verb == "proved" {
		instances, _, _ := meet(statement, lemmas)
		for i, obligation := range statement.Obligations {
			supports = append(supports, Support{obligation.Clause, instances[i].Lemma})
		}
	} else {
		for _, lemma := range lemmas {
			supports = append(supports, Support{lemma.Clause(), lemma})
		}
	}
	o.Conclusions[claim] = supports
}

func (r *replay) outline(n *node, block *entry, inherited, own int) *Case {
	c := &Case{Goal: n.goal, Inherited: inherited, Own: own}
	for _, s := range n.steps {
		shown := Step{Verb: s.verb, Rule: s.rule, Hypothesis: r.blockOf[s.rule] == block, On: s.facts, Facts: s.left}
		if s.verb == "sum" || s.verb == "let" {
			shown.Argument = s.term
		}
		if s.side != nil {
			shown.Side = r.outline(s.side, block, s.left-1, s.left)
		}
		c.Steps = append(c.Steps, shown)
	}
	for i := range n.cases {
		below, inherited := &n.cases[i], 0
		if below.goal.unchanged {
			inherited = n.goal.Len()
		}
		c.Cases = append(c.Cases, r.outline(below, block, inherited, n.goal.Len()+len(below.origin.Body())))
	}
	return c
}

// Format writes a term whose variables are numbered as a trace names them.
func (o *Outline) Format(t term.Term, ops *syntax.Ops) string { return o.names.format(t, ops, 1000) }

// Literal writes the head or a fact of a goal.
func (o *Outline) Literal(g *Goal, t term.Term, ops *syntax.Ops) string {
	return o.names.format(g.toNames(t), ops, 999)
}

// Name returns what the trace calls a clause, a lemma or an assumption.
func (o *Outline) Name(rule *transform.Rule) string { return o.names.name(rule) }

// Atoms writes the head and the body atoms of a clause, with its variables named as in a trace.
func (o *Outline) Atoms(c transform.Clause, ops *syntax.Ops) []string { return formatAtoms(c, ops) }
