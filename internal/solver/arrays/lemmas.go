package arrays

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver/internal/axiom"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
)

// The facts that a proof unfolds.
var (
	none   []int
	first  = []int{0}
	second = []int{1}
	both   = []int{0, 1}
)

// proveLaws proves those of reads first, since the solver needs them for those of writes.
func (p *prover) proveLaws() {
	laws, at := axiom.Laws(), p.recorder.Kernel().Clauses(term.Functor{Name: array.At, Arity: 3})
	for i, law := range []axiom.Law{axiom.ConstAt, axiom.CellAt, axiom.CellUp} {
		p.prove(laws[law], none, at[i])
	}
	p.prove(laws[axiom.CellDown], first)
	p.prove(laws[axiom.Functional], both)
	p.hasLaws = true
	p.prove(laws[axiom.StoreAt], first)
	p.prove(laws[axiom.StoreUp], second)
	p.prove(laws[axiom.StoreDown], second)
}

// canonical has what is proved once for the arrays of all sorts.
type canonical struct {
	clauses                 []*transform.Rule
	hasDefault, extensional *transform.Rule
}

// An array of any sort is canonical: it has what a sort's guard asks for, but for the types.
const (
	canonicalText = `
'$canonical'('$const'(_)).
'$canonical'('$cell'(A,I,V)) :- \+ I = '$elsewhere', '$beyond'(A,I), '$at'(A,I,W), \+ V = W, '$canonical'(A).
`
	hasText    = `'$has'(A,I) :- '$at'(A,I,_).`
	differText = `'$differ'(A,B) :- '$at'(A,I,V), '$at'(B,I,W), \+ V = W.`
)

// proveExtensionality goes by the outermost cells of two arrays. If one has the greater index,
// the other array has its default there, and so the two differ there or in their defaults.
func (p *prover) proveExtensionality() (c canonical) {
	c.clauses = p.define(array.Read(canonicalText, nil))
	p.define(array.Read(hasText, nil))
	p.define(array.Read(differText, nil))
	total := p.prove(p.read(`'$has'(A,I) :- '$canonical'(A).`), first)
	// The solver gives an instance only if the body determines the head.
	c.hasDefault = p.prove(p.read(`'$has'(A,'$elsewhere') :- '$canonical'(A).`), none, total)
	atReads := p.prove(p.read(`'$has'(A,I) :- '$canonical'(A), '$at'(_,I,_).`), none, total)
	beyond := p.prove(p.read(`V = W :- '$canonical'(A), '$beyond'(A,I), '$at'(A,I,V), '$at'(A,'$elsewhere',W).`), first)
	c.extensional = p.prove(p.read(`'$differ'(A,B) :- '$canonical'(A), '$canonical'(B), \+ A = B.`), both, c.hasDefault, atReads, beyond)
	return c
}

func (p *prover) proveSort(sort array.Sort, c canonical) {
	stated := axiom.Of(sort)
	p.names = axiom.Names(sort)
	p.define(stated.Has)
	p.define(stated.Differ)
	if p.err != nil {
		return
	}
	var apart []*transform.Rule // the solver knows it of numbers
	if stray := p.read(`false :- index('$elsewhere').`); !transform.Given(stray.Body[0]) {
		apart = append(apart, p.prove(stray, first))
	}
	isCanonical := p.prove(p.read(`'$canonical'(A) :- array(A).`), first, append(apart, c.clauses...)...)
	typed := p.prove(p.read(`element(V) :- array(A), '$at'(A,_,V).`), first)
	outside := p.prove(p.read(`V = W :- array(A), '$at'(A,I,V), '$at'(A,'$elsewhere',W), \+ index(I).`), first, apart...)
	p.prove(stated.Const, none, p.recorder.Kernel().Clauses(term.Functor{Name: sort.Name, Arity: 1})[0])
	p.prove(stated.Apart, first)
	p.prove(stated.Total, first)
	p.prove(stated.Extensional, none, isCanonical, c.hasDefault, c.extensional, typed, outside)
}
