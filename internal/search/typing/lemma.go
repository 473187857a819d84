package typing

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/typing/internal/types"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

var errUnproved = errors.New("a step of a proof by types does not follow")

// A lemma concludes that a term has the type output, or if that is empty, concludes false. It is one of:
//
//	output(X) :- inputs[0](X), inputs[1](X), \+ denied(X).    a conversion, with one or two inputs
//	output(Xi) :- pred(X1..Xn), inputs[0](X1), ...            about argument arg of a call
//	false :- Body.                                            the claim
type lemma struct {
	layer  layer
	inputs []*types.Type
	output *types.Type

	denial *denial
	pred   *program.Predicate
	arg    int
	claim  *program.Clause

	rule *transform.Rule // once it is proved
}

// The lemmas of one layer are proved together, by induction, from those of the layers before it.
type layer uint8

const (
	conversions layer = iota
	calls
	claims
)

// A prover has the kernel prove what an analysis has found.
type prover struct {
	*analysis
	recorder    *proof.Recorder
	predicates  map[*types.Type]term.Functor
	conversions map[string]*lemma
	calls       map[*program.Predicate][]*lemma
}

func newProver(r *proof.Recorder, a *analysis) *prover {
	return &prover{a, r, map[*types.Type]term.Functor{}, map[string]*lemma{}, map[*program.Predicate][]*lemma{}}
}

func (p *prover) conversion(output *types.Type, d *denial, inputs ...*types.Type) *lemma {
	key := output.AppendKey(nil)
	for _, t := range inputs {
		key = t.AppendKey(key)
	}
	if d != nil {
		key = term.AppendKey(append(key, 0), d.at(term.Var(0)))
	}
	if p.conversions[string(key)] == nil {
		p.conversions[string(key)] = &lemma{layer: conversions, inputs: inputs, output: output, denial: d}
	}
	return p.conversions[string(key)]
}

func (p *prover) proveClaim(claim *program.Clause) (*transform.Rule, error) {
	l := &lemma{layer: claims, claim: claim, output: p.Empty}
	err := p.prove([]*lemma{l})
	return l.rule, err
}

// prove proves lemmas of one layer, and all that they turn out to need.
//
// Blocks do not nest, and a lemma of an earlier layer cannot be a hypothesis here, since what it
// counts is not counted. So such lemmas are at first only supposed. If there were any,
// the block is abandoned, and begun again when they have been proved.
func (p *prover) prove(lemmas []*lemma) error {
	for {
		b := &block{prover: p, layer: lemmas[0].layer, rules: map[*lemma]*transform.Rule{}}
		for _, l := range lemmas {
			b.rule(l)
		}
		for i := 0; i < len(b.posed) && b.err == nil && p.goesOn(); i++ {
			b.close(b.posed[i])
		}
		if b.check(p.meter.Err()) && b.supposed == nil && b.check(p.recorder.Finish()) {
			for _, each := range b.posed {
				each.rule = b.rules[each.lemma]
			}
			return nil
		}
		p.recorder.Abandon()
		for earlier := range b.layer {
			needed := slices.DeleteFunc(slices.Clone(b.supposed), func(l *lemma) bool { return l.layer != earlier || l.rule != nil })
			if b.err == nil && len(needed) > 0 {
				b.err = p.prove(needed)
			}
		}
		if b.err != nil {
			return b.err
		}
	}
}

// A block is the kernel's open one. After its first error, no step is taken.
type block struct {
	*prover
	layer    layer
	rules    map[*lemma]*transform.Rule
	posed    []posed
	supposed []*lemma
	err      error
}

type posed struct {
	*lemma
	goal *proof.Goal
}

// check notes an error, and reports whether there has been none.
func (b *block) check(err error) bool {
	if b.err == nil && err != nil {
		b.err = fmt.Errorf("typing: %w", err)
	}
	return b.err == nil
}

// rule returns the kernel's form of a lemma, and claims it if need be.
func (b *block) rule(l *lemma) *transform.Rule {
	if l.rule != nil {
		return l.rule
	}
	if b.rules[l] != nil {
		return b.rules[l]
	}
	c, counted := b.statement(l)
	if l.layer != b.layer {
		counted = nil
	}
	rule, g, err := b.recorder.Claim(c, counted...)
	b.rules[l] = rule
	if b.check(err) && l.layer == b.layer {
		b.posed = append(b.posed, posed{l, g})
	} else {
		b.supposed = append(b.supposed, l)
	}
	return rule
}

// statement returns the clause of a lemma, and the positions of the atoms to count.
func (b *block) statement(l *lemma) (c transform.Clause, counted []int) {
	const x = term.Var(0)
	switch l.layer {
	case conversions:
		c.Head = b.literal(l.output, x)
		for i, t := range l.inputs {
			c.Body = append(c.Body, b.literal(t, x))
			if !t.IsNumeric() {
				counted = append(counted, i)
			}
		}
		if l.denial != nil {
			c.Body = append(c.Body, transform.Negate(l.denial.at(x)))
		}
		return c, counted
	case calls:
		c = transform.Clause{Head: b.literal(l.output, term.Var(l.arg)), Body: []term.Term{terms.MostGeneral(l.pred.Functor)}}
		for i, t := range l.inputs {
			if t != b.Any {
				c.Body = append(c.Body, b.literal(t, term.Var(i)))
			}
		}
		return c, []int{0}
	}
	return l.claim.Clause, []int{0}
}

// literal returns the literal that x has a type other than that of all terms.
func (b *block) literal(t *types.Type, x term.Term) term.Term {
	switch {
	case t == b.Empty:
		return transform.False
	case t.IsNumeric() && t.Number >= types.Integer:
		return testOf(x, t.Number)
	}
	b.define(t)
	return term.New(b.predicates[t].Name, x)
}

// define gives predicates to a type and to those of its parts that have none: a clause
// for each case, and then one for the numbers.
func (b *block) define(t *types.Type) {
	if b.predicates[t].Name != "" {
		return
	}
	fresh := slices.DeleteFunc(t.Parts(), func(t *types.Type) bool {
		return t == b.Any || t.IsNumeric() && t.Number >= types.Integer || b.predicates[t].Name != ""
	})
	for _, t := range fresh {
		b.predicates[t] = b.recorder.Fresh(nameOf(t), 1)
	}
	var clauses []transform.Clause
	for _, t := range fresh {
		for _, c := range t.Cases {
			clause := transform.Clause{Head: b.literal(t, c.Symbol.Pattern())}
			for i, arg := range c.Args {
				if arg != b.Any {
					clause.Body = append(clause.Body, b.literal(arg, term.Var(i)))
				}
			}
			clauses = append(clauses, clause)
		}
		if t.Number != types.NoNumber {
			clauses = append(clauses, transform.Clause{Head: b.literal(t, term.Var(0)), Body: spelling(term.Var(0), t.Number)})
		}
	}
	b.check(b.recorder.Define(clauses...))
}

// nameOf suggests a name for a type's predicate.
func nameOf(t *types.Type) string {
	switch {
	case t.IsNumeric() && t.Number == types.Natural:
		return "is_natural"
	case t.IsNumeric():
		return "is_positive"
	case terms.Functor(t.Cases[len(t.Cases)-1].Symbol.Pattern()).Name == term.Cons:
		return "list_type"
	}
	return "type"
}

// definition returns a clause of a type's predicate.
func (b *block) definition(t *types.Type, index int) *transform.Rule {
	b.define(t)
	if b.err != nil {
		return nil
	}
	return b.recorder.Kernel().Clauses(b.predicates[t])[index]
}

// clauseIndex returns the place of the clause that made a goal among those of its predicate.
func (b *block) clauseIndex(g *proof.Goal) int {
	return slices.Index(b.recorder.Kernel().Clauses(terms.Functor(g.Case().Head())), g.Case())
}

// close proves a lemma of the block.
func (b *block) close(p posed) {
	root := b.newGoal(p.lemma, p.goal)
	if p.layer == claims {
		root.walk = b.newWalk(b.clause(p.claim))
		root.conclude(nil)
		return
	}
	for _, each := range root.unfold(0) {
		g := b.newGoal(p.lemma, each)
		if p.layer == calls {
			g.closeClause(p.goal.Len())
		} else {
			g.closeConversion()
		}
	}
}
