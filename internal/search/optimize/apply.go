package optimize

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A derivation is a plan carried out in the kernel.
type derivation struct {
	*source
	meter    *budget.Meter
	recorder *proof.Recorder
	laws     map[*decision]*transform.Rule
	rules    map[*definition]*transform.Rule // as defined
	kept     map[term.Functor]bool           // the source predicates that are rewritten
	invented map[term.Functor]bool
	tabled   map[term.Functor]tabling
	shielded map[term.Functor]bool // of the definitions: see [source.shields]
	dropped  bool                  // tidying has removed a clause
}

// stepCost is what a step of the kernel takes from the meter.
const stepCost = 256

// apply carries out the plan. If tidying removes definitions it does so again, to
// give the best names to those that are left.
func (p *plan) apply(ctx context.Context, root transform.Root, names namer) (*derivation, error) {
	d, err := p.derive(ctx, root, names, p.definitions)
	if err != nil {
		return nil, err
	}
	live := map[term.Functor]bool{}
	for _, q := range d.live() {
		live[q] = true
	}
	var left, gone []*definition
	for _, def := range p.definitions {
		if live[terms.Functor(d.rules[def].Head())] {
			left = append(left, def)
		} else {
			gone = append(gone, def)
		}
	}
	if order := append(left, gone...); !slices.Equal(order, p.definitions) {
		return p.derive(ctx, root, names, order)
	}
	return d, nil
}

func (p *plan) derive(ctx context.Context, root transform.Root, names namer, definitions []*definition) (*derivation, error) {
	var weights map[transform.ClauseID]int64
	if len(p.definitions) > 0 && p.definitions[0].isRoot {
		weights = map[transform.ClauseID]int64{{Predicate: p.root, Number: 1}: 0}
	}
	recorder, err := proof.NewRecorderWithin(ctx, root, weights)
	if err != nil {
		return nil, err
	}
	d := &derivation{
		source: p.source, meter: budget.NewMeter(ctx), recorder: recorder, laws: map[*decision]*transform.Rule{}, rules: map[*definition]*transform.Rule{},
		kept: map[term.Functor]bool{p.root: true}, invented: map[term.Functor]bool{}, tabled: map[term.Functor]tabling{}, shielded: map[term.Functor]bool{},
	}
	laws := recorder.Kernel().Assumptions()
	for i, decision := range p.decided() {
		d.laws[decision] = laws[i]
	}
	for _, q := range p.kept {
		d.kept[q] = true
	}
	names = maps.Clone(names)
	for _, def := range definitions {
		if err := d.meter.Spend(stepCost); err != nil {
			return nil, err
		}
		q := p.root
		if !def.isRoot {
			head := term.New(names.predicate(def.Body), term.Args(def.Head)...)
			if err := recorder.Abbreviate(transform.Clause{Head: head, Body: def.Body}); err != nil {
				return nil, err
			}
			q = terms.Functor(head)
			d.invented[q], d.tabled[q] = true, p.of(def.Body[0]).table
		}
		d.rules[def], d.shielded[q] = recorder.Kernel().Clauses(q)[0], p.shields(def.Body...)
	}
	for _, def := range p.definitions {
		if err := d.follow(d.rules[def], def.tree); err != nil {
			return nil, err
		}
	}
	callersFirst := func(a, b term.Functor) int { return cmp.Compare(p.predicates[b].component, p.predicates[a].component) }
	for _, q := range slices.SortedStableFunc(slices.Values(p.kept), callersFirst) {
		d.tabled[q] = p.predicates[q].table
		for i, c := range recorder.Kernel().Clauses(q) {
			if err := d.follow(c, p.rewritten[q][i]); err != nil {
				return nil, err
			}
		}
	}
	return d, cmp.Or(d.tidy(), budget.Err(ctx))
}

// follow takes the steps of n on the kernel's variant of its clause.
func (d *derivation) follow(c *transform.Rule, n *node) error {
	if err := d.meter.Spend(stepCost); err != nil {
		return err
	}
	if n.at == leaf {
		return d.fold(c, n)
	}
	results, err := d.recorder.UnfoldClause(c, n.at)
	if err == nil && isGoal(n.Body[n.at]) {
		results, err = d.decide(n, results)
	}
	if err != nil {
		return err
	}
	if len(results) != len(n.children) {
		return fmt.Errorf("unfolding %s gives %d clauses, where %d were planned", c.ID(), len(results), len(n.children))
	}
	for i, result := range results {
		if err := d.follow(result, n.children[i]); err != nil {
			return err
		}
	}
	return nil
}

// fold folds each call of a leaf. The first fold also puts the atoms in their new order.
func (d *derivation) fold(c *transform.Rule, n *node) (err error) {
	head := term.New(terms.Functor(c.Head()).Name, term.Args(n.Head)...) // the plan has no names
	parts := make([][]term.Term, len(n.calls))
	for i, call := range n.calls {
		parts[i] = pick(n.Body, call.places)
	}
	for i, call := range n.calls {
		if call.definition == nil {
			continue
		}
		if err := d.meter.Spend(stepCost); err != nil {
			return err
		}
		using := d.rules[call.definition]
		parts[i] = []term.Term{term.New(terms.Functor(using.Head()).Name, call.args...)}
		atoms, _ := term.Renumber(append([]term.Term{head}, slices.Concat(parts...)...)...)
		result := transform.Clause{Head: atoms[0], Body: atoms[1:]}
		if c, err = d.recorder.FoldClauses(result, []*transform.Rule{c}, []*transform.Rule{using}); err != nil {
			return err
		}
	}
	return nil
}
