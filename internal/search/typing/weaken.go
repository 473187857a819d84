package typing

import (
	"slices"

	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/typing/internal/types"
)

// maxCandidates bounds the types that are tried for one input of a lemma, each at the cost of an analysis.
const maxCandidates = 4

// callLemma makes a fact of an answered one, at a type that suffices, and returns that type. It
// uses a lemma that there is, or else states one with inputs as weak as will do.
func (g *goal) callLemma(f fact, suffices func(*types.Type) bool, preferred *types.Type) *types.Type {
	c := g.clause.calls[f.other]
	inputs := g.inputsOf(c, f.from)
	l := g.knownLemma(c.pred, f.index, inputs, func(t *types.Type) bool { return t == preferred })
	if l == nil {
		l = g.knownLemma(c.pred, f.index, inputs, suffices)
	}
	if l == nil {
		l = &lemma{layer: calls, pred: c.pred, arg: f.index, inputs: inputs, output: f.typ}
		g.weaken(l, suffices)
		if preferred != nil {
			l.output = preferred
		}
		g.calls[c.pred] = append(g.calls[c.pred], l)
	}
	if f.term != nil && !g.lacks(g.literal(l.output, g.instance(f.term))) {
		return l.output
	}
	on := []int{g.find(g.instance(c.atom))}
	for i, t := range l.inputs {
		if t != g.Any {
			on = append(on, g.establish(c.args[i], t, f.from))
		}
	}
	g.fold(g.rule(l), nil, on...)
	return l.output
}

func (p *prover) knownLemma(pred *program.Predicate, arg int, inputs []*types.Type, suffices func(*types.Type) bool) *lemma {
	for _, l := range p.calls[pred] {
		if l.arg == arg && suffices(l.output) && slices.EqualFunc(inputs, l.inputs, p.Within) {
			return l
		}
	}
	return nil
}

// weaken replaces each input of a new lemma by any term if it can, or else by a type that is in
// use anyway. So a lemma on select/4 is about the processes in general, and serves every transition.
func (g *goal) weaken(l *lemma, suffices func(*types.Type) bool) {
	try := func(i int, t *types.Type) bool {
		inputs := slices.Clone(l.inputs)
		inputs[i] = t
		e, output := g.lookUp(l.pred, inputs), g.Empty
		if e.succeeds && l.arg != none {
			output = e.outputs[l.arg]
		}
		if e.succeeds != (l.arg != none) || !suffices(output) {
			return false
		}
		l.inputs, l.output = e.inputs, output
		return true
	}
	// The proof walks the clauses again, so it must start from just the types that were analysed.
	l.inputs = g.lookUp(l.pred, l.inputs).inputs
	for i := range slices.Backward(l.inputs) {
		if l.inputs[i] != g.Any {
			try(i, g.Any)
		}
	}
	for i, t := range l.inputs {
		for _, candidate := range g.candidates(t) {
			if candidate == t || try(i, candidate) {
				break
			}
		}
	}
}

// candidates returns some types that include t, and that are likely to be at hand.
func (g *goal) candidates(t *types.Type) []*types.Type {
	var all []*types.Type
	switch {
	case t == g.Any:
		return nil
	case g.lemma.layer == claims: // t is that of the states
		for _, l := range g.calls[g.clause.calls[0].pred] {
			all = append(all, l.output)
		}
		plain := g.WithoutConstants(t)
		all = append(all, g.WithoutLengths(plain), plain, g.WithoutLengths(t))
	case t.IsNumeric():
		all = append(all, g.Numbers(max(t.Number, types.Integer)), g.Numbers(max(t.Number, types.Natural)))
	}
	for _, known := range append([]*types.Type{g.lemma.output}, g.lemma.inputs...) {
		all = append(all, known.Parts()...)
	}
	var candidates []*types.Type
	for _, c := range all {
		if len(candidates) < maxCandidates && c != g.Any && g.Within(t, c) && !slices.Contains(candidates, c) {
			candidates = append(candidates, c)
		}
	}
	return candidates
}
