package picture

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
)

const maxLemmas = 60 // that are drawn, besides those that meet an obligation

// ProofGraph returns DOT for the claims, their obligations and the lemmas nearest
// to them. An edge leads to what a proof uses. A refuted claim leads to its counterexample.
func (r *Report) ProofGraph() *bytes.Buffer {
	g := r.newDigraph()
	g.WriteString("  rankdir=LR;\n")
	var lemmas []*transform.Rule
	index := map[*transform.Rule]int{}
	number := func(lemma *transform.Rule) int {
		if _, ok := index[lemma]; !ok {
			index[lemma], lemmas = len(lemmas), append(lemmas, lemma)
		}
		return index[lemma]
	}
	for i, c := range r.Claims {
		claim := fmt.Sprint("c", i)
		g.add(claim, c.Name+": "+c.Verdict, toneAttributes[c.Tone()], "penwidth=2")
		switch {
		case len(c.Run.States) > 0:
			r.drawStates(g, claim+"s", nil, c.Run)
			g.add(claim+" -> "+claim+"s0", "counterexample", runEdge)
		case len(c.Bindings) > 0:
			g.add(claim+"b", strings.Join(show.Equations(r.File.Ops, c.Bindings), "\n"), toneAttributes["bad"])
			g.add(claim+" -> "+claim+"b", "counterexample", runEdge)
		case c.Verdict == "proved":
			for k, s := range r.Outline.Conclusions[c.Name] {
				obligation := fmt.Sprint(claim, "o", k)
				g.add(obligation, "obligation\n"+r.clauseText(s.Clause), toneAttributes["good"])
				g.add(claim+" -> "+obligation, "")
				g.add(fmt.Sprint(obligation, " -> l", number(s.Lemma)), "")
			}
		}
	}
	most := len(lemmas) + maxLemmas
	for i := 0; i < len(lemmas); i++ {
		lemma, cut := lemmas[i], false
		for _, used := range r.uses(lemma) {
			if to := number(used); to >= most {
				cut = true
			} else if i < most {
				g.add(fmt.Sprint("l", i, " -> l", to), "")
			}
		}
		switch name, label := fmt.Sprint("l", i), r.Outline.Name(lemma)+"\n"+r.clauseText(lemma.Clause()); {
		case i >= most:
		case r.Outline.Proofs[lemma] == nil:
			g.add(name, "assumed: "+label, toneAttributes["open"])
		case cut:
			g.add(name, label, `style="rounded,filled,dashed"`)
		default:
			g.add(name, label)
		}
	}
	if len(lemmas) > most {
		g.captions = append(g.captions, fmt.Sprintf("The graph is cut to %d of %d lemmas. A dashed one uses lemmas that are not shown.", most, len(lemmas)))
	}
	return g.finish()
}

// uses returns the lemmas, assumptions and induction hypotheses that a lemma's proof folds with.
func (r *Report) uses(lemma *transform.Rule) (used []*transform.Rule) {
	tree, seen := r.Outline.Proofs[lemma], map[*transform.Rule]bool{}
	if tree == nil {
		return nil
	}
	eachCase(tree, func(c *proof.Case) {
		for _, f := range c.Steps {
			if f.Rule != nil && f.Rule.ID().Number == 0 && !seen[f.Rule] && !r.isLaw(f.Rule) {
				seen[f.Rule], used = true, append(used, f.Rule)
			}
		}
	})
	return used
}

// isLaw reports whether a lemma is built into the kernel: it has no proof, and is no assumption.
func (r *Report) isLaw(lemma *transform.Rule) bool {
	return r.Outline.Proofs[lemma] == nil && len(lemma.Basis()) == 0
}

func (r *Report) clauseText(c transform.Clause) string {
	atoms := r.Outline.Atoms(c, r.File.Ops)
	if len(atoms) == 1 {
		return atoms[0]
	}
	return atoms[0] + " :- " + strings.Join(atoms[1:], ", ")
}
