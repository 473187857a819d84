package picture

import (
	"fmt"

	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
)

// maxGoals bounds a page's size. The lemmas farthest from the claims go without their steps.
const maxGoals = 100_000

// proofData is what page.js draws proofs from. Its parts refer to each other by
// index, so an atom's text stands once and nothing nests deeply.
type proofData struct {
	Atoms    []string        `json:"atoms"`
	Rules    []ruleData      `json:"rules"`
	Goals    []goalData      `json:"goals"`
	Supports [][]supportData `json:"supports"` // for each claim

	atoms map[string]int
	rules map[*transform.Rule]int
	todo  []*transform.Rule // by index
}

type supportData struct {
	Atoms []int `json:"atoms"` // here and below, the head and then the body
	Lemma int   `json:"lemma"`
}

type ruleData struct {
	Name    string `json:"name"`
	Kind    string `json:"kind"` // "source", "definition", "assumption" or "lemma"
	Atoms   []int  `json:"atoms"`
	Counted []int  `json:"counted,omitempty"`
	Bounds  string `json:"bounds,omitempty"`
	Source  link   `json:"source,omitzero"`
	Goal    *int   `json:"goal,omitempty"`
}

type goalData struct {
	Rule     int        `json:"rule"`
	Atoms    []int      `json:"atoms"` // with the facts that the folds add
	Counted  []int      `json:"counted,omitempty"`
	Lo       int64      `json:"lo"`
	Folds    []foldData `json:"folds,omitempty"`
	Unfolded int        `json:"unfolded,omitempty"` // from 1; none if the goal is closed
	Starred  bool       `json:"starred,omitempty"`
	Cases    []int      `json:"cases,omitempty"`
}

type foldData struct {
	Rule       int   `json:"rule"`
	On         []int `json:"on,omitempty"`
	Hypothesis bool  `json:"hypothesis,omitempty"`
}

func (p *page) proofs() *proofData {
	d := &proofData{atoms: map[string]int{}, rules: map[*transform.Rule]int{}}
	for _, c := range p.Report.Claims {
		var supports []supportData
		for _, s := range p.Outline.Conclusions[c.Name] {
			supports = append(supports, supportData{d.clause(p, s.Clause), d.rule(s.Lemma)})
		}
		d.Supports = append(d.Supports, supports)
	}
	for i := 0; i < len(d.todo); i++ {
		d.Rules = append(d.Rules, d.describe(p, d.todo[i]))
	}
	return d
}

func (d *proofData) rule(rule *transform.Rule) int {
	if _, ok := d.rules[rule]; !ok {
		d.rules[rule], d.todo = len(d.todo), append(d.todo, rule)
	}
	return d.rules[rule]
}

func (d *proofData) clause(p *page, c transform.Clause) (atoms []int) {
	for _, text := range p.Outline.Atoms(c, p.File.Ops) {
		if _, ok := d.atoms[text]; !ok {
			d.atoms[text], d.Atoms = len(d.Atoms), append(d.Atoms, text)
		}
		atoms = append(atoms, d.atoms[text])
	}
	return atoms
}

func (d *proofData) describe(p *page, rule *transform.Rule) ruleData {
	data := ruleData{Name: p.Outline.Name(rule), Kind: "lemma", Atoms: d.clause(p, rule.Clause()), Counted: rule.Counted()}
	switch tree := p.Outline.Proofs[rule]; {
	case rule.ID().Number > 0:
		lo, hi := rule.Bounds()
		data.Kind, data.Bounds = "definition", fmt.Sprintf("(%d, %d)", lo, hi)
		if at, ok := p.Theory.Origin(rule.ID()); ok || rule.ID().Predicate.Name == "=" {
			data.Kind, data.Source = "source", p.link(at)
		}
	case tree == nil:
		data.Kind = "assumption"
		for _, a := range p.File.Assumptions {
			if a.Name == rule.Basis()[0] {
				data.Source = p.link(a.Pos)
			}
		}
	case len(d.Goals) < maxGoals:
		data.Goal = new(len(d.Goals))
		d.addGoals(p, tree)
	}
	return data
}

func (d *proofData) addGoals(p *page, tree *proof.Case) {
	parents := map[*proof.Case]int{}
	eachCase(tree, func(c *proof.Case) {
		g, clause := c.Goal, transform.Clause{Head: c.Goal.Head()}
		for i := range g.Len() {
			clause.Body = append(clause.Body, g.Fact(i))
		}
		data := goalData{Rule: d.rule(g.Case()), Atoms: d.clause(p, clause), Counted: g.Counted(), Lo: g.Lo(), Starred: c.Counted}
		for _, f := range c.Folds {
			data.Folds = append(data.Folds, foldData{d.rule(f.Rule), f.On, f.Hypothesis})
		}
		if !c.Closed {
			data.Unfolded = c.Unfolded + 1
		}
		for _, below := range c.Cases {
			parents[below] = len(d.Goals)
		}
		if parent, ok := parents[c]; ok {
			d.Goals[parent].Cases = append(d.Goals[parent].Cases, len(d.Goals))
		}
		d.Goals = append(d.Goals, data)
	})
}
