package picture

import (
	"fmt"
	"strings"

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
	Kind    string `json:"kind"` // "source", "definition", "law", "assumption" or "lemma"
	Atoms   []int  `json:"atoms"`
	Counted []int  `json:"counted,omitempty"`
	Bounds  string `json:"bounds,omitempty"`
	Source  link   `json:"source,omitzero"`
	Goal    *int   `json:"goal,omitempty"`
}

type goalData struct {
	Rule    int        `json:"rule"`
	Atoms   []int      `json:"atoms"`
	Hidden  int        `json:"hidden,omitempty"` // how many of the first facts are left out of Atoms, as they stand above
	Counted []int      `json:"counted,omitempty"`
	Lo      int64      `json:"lo"`
	Steps   []stepData `json:"steps"`
	Cases   []int      `json:"cases,omitempty"`
}

type stepData struct {
	Verb       string `json:"verb"`
	Rule       *int   `json:"rule,omitempty"`
	Hypothesis bool   `json:"hypothesis,omitempty"`
	On         []int  `json:"on,omitempty"`
	Argument   string `json:"argument,omitempty"`
	Facts      []int  `json:"facts,omitempty"` // those that it adds, or that it unfolds
	From       int    `json:"from,omitempty"`  // the position of the first
	Side       int    `json:"side,omitempty"`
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

func (d *proofData) atom(text string) int {
	if _, ok := d.atoms[text]; !ok {
		d.atoms[text], d.Atoms = len(d.Atoms), append(d.Atoms, text)
	}
	return d.atoms[text]
}

func (d *proofData) clause(p *page, c transform.Clause) (atoms []int) {
	for _, text := range p.Outline.Atoms(c, p.File.Ops) {
		atoms = append(atoms, d.atom(text))
	}
	return atoms
}

func (d *proofData) describe(p *page, rule *transform.Rule) ruleData {
	data := ruleData{Name: p.Outline.Name(rule), Kind: "lemma", Atoms: d.clause(p, rule.Clause()), Counted: rule.Counted()}
	switch tree := p.Outline.Proofs[rule]; {
	case rule.ID().Number > 0:
		lo, hi := rule.Bounds()
		data.Kind, data.Bounds = "definition", fmt.Sprintf("(%d, %d)", lo, hi)
		if at, ok := p.Theory.Origin(rule.ID()); ok || rule.ID().Predicate.Name == "=" || rule.ID().Predicate.Name == transform.Natural {
			data.Kind, data.Source = "source", p.link(at)
		}
	case p.Report.isLaw(rule):
		data.Kind = "law"
	case tree == nil:
		data.Kind = "assumption"
		for _, a := range p.File.Assumptions {
			if a.Name == rule.Basis()[0] {
				data.Source = p.link(a.Pos)
			}
		}
	case len(d.Goals) < maxGoals:
		data.Goal = new(d.goal(p, tree, 0))
	}
	return data
}

// goal adds a proof, without the first facts of its goal, and returns its index.
func (d *proofData) goal(p *page, c *proof.Case, hidden int) int {
	g, index := c.Goal, len(d.Goals)
	d.Goals = append(d.Goals, goalData{})
	facts := func(atoms []int, from, to int) []int {
		for i := from; i < to; i++ {
			atoms = append(atoms, d.atom(p.Outline.Literal(g, g.Fact(i), p.File.Ops)))
		}
		return atoms
	}
	head := d.atom(p.Outline.Literal(g, g.Head(), p.File.Ops))
	data := goalData{Rule: d.rule(g.Case()), Atoms: facts([]int{head}, hidden, c.Own), Hidden: hidden, Counted: g.Counted(), Lo: g.Lo()}
	known := c.Own
	for _, s := range c.Steps {
		step := stepData{Verb: s.Verb, Hypothesis: s.Hypothesis, On: s.On, Facts: facts(nil, known, s.Facts), From: known}
		known = s.Facts
		switch {
		case s.Rule != nil:
			step.Rule = new(d.rule(s.Rule))
		case s.Argument != nil:
			step.Argument = p.Outline.Format(s.Argument, p.File.Ops)
		case s.Side != nil:
			step.Side = d.goal(p, s.Side, s.Side.Inherited)
		case strings.HasPrefix(s.Verb, "unfold"):
			step.Facts, step.From, step.On = facts(nil, s.On[0], s.On[0]+1), s.On[0], nil
		}
		data.Steps = append(data.Steps, step)
	}
	for _, below := range c.Cases {
		hidden := 0
		if below.Inherited > proof.FewFacts {
			hidden = below.Inherited
		}
		data.Cases = append(data.Cases, d.goal(p, below, hidden))
	}
	d.Goals[index] = data
	return index
}
