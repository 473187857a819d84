package proof

import (
	"context"

	"github.com/pleat/pleat/engine/syntax"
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

// A Case is the proof of one goal: some folds, and then it is closed or unfolded.
type Case struct {
	Goal     *transform.Goal // as the folds leave it: each has added one fact
	Folds    []Fold
	Closed   bool
	Unfolded int  // the position of the fact, unless the goal is closed
	Counted  bool // whether that unfolding is counted
	Cases    []*Case
}

// A Fold is a step that adds a fact to a goal.
type Fold struct {
	Rule       *transform.Rule
	On         []int
	Hypothesis bool // the rule is a claim of the goal's own block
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
	goals := map[*node]*transform.Goal{}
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
		if r.block == nil || r.block.goals.Len() == 0 {
			continue
		}
		// A claim's goal goes last, and those of an unfolding first.
		last := r.block.goals.Back().Value.(openGoal)
		goals[last.node] = last.kernelGoal
		for e := r.block.goals.Front(); e != nil && e.Value.(openGoal).line == l.number; e = e.Next() {
			goals[e.Value.(openGoal).node] = e.Value.(openGoal).kernelGoal
		}
	}
	for _, block := range r.entries {
		for _, proof := range block.proofs {
			if goals[proof] != nil {
				o.Proofs[proof.origin] = r.outline(proof, block, goals)
			}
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

func (r *replay) outline(n *node, block *entry, goals map[*node]*transform.Goal) *Case {
	c := &Case{Goal: goals[n]}
	for _, s := range n.steps {
		switch s.verb {
		case "fold":
			c.Folds = append(c.Folds, Fold{s.rule, s.facts, r.blockOf[s.rule] == block})
		case "close", "sum":
			c.Closed = true
		case "unfold", "unfold*":
			c.Unfolded, c.Counted = s.facts[0], s.verb == "unfold*"
		}
	}
	for i := range n.cases {
		c.Cases = append(c.Cases, r.outline(&n.cases[i], block, goals))
	}
	return c
}

// Name returns what the trace calls a clause, a lemma or an assumption.
func (o *Outline) Name(rule *transform.Rule) string { return o.names.name(rule) }

// Atoms writes the head and the body atoms of a clause, with its variables named as in a trace.
func (o *Outline) Atoms(c transform.Clause, ops *syntax.Ops) []string { return formatAtoms(c, ops) }
