package proof

import (
	"context"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// A Recorder passes steps to a kernel and keeps those that it accepts. A refused
// step returns a *[transform.Error] and changes nothing, but one that stands for several keeps those before. Positions count from 0.
// A Recorder is not safe for concurrent use.
type Recorder struct {
	kernel  *transform.Kernel
	laws    []*transform.Rule
	root    transform.Root
	source  transform.Source // a copy of the root's
	weights map[transform.ClauseID]int64
	meter   *budget.Meter // of the kernel's work

	entries     []*entry // finished, in order
	open        *entry   // the open block
	program     *entry   // the last step on the program
	conclusions []*entry
	decided     map[string]Result // the first conclusion on each claim
	theorems    []*transform.Rule // the lemmas by which claims have been proved

	blockOf    map[*transform.Rule]*entry // of each claim
	definition map[term.Functor]*entry
	clauses    map[transform.ClauseID]*transform.Rule // of every version
	arities    map[term.Atom][]int                    // of the predicates that have had a clause
	reserved   map[term.Functor]bool
	suffixes   map[term.Functor]int // the last that Fresh gave, by hint
	distrusted map[string]bool
	determined map[*transform.Rule]bool

	outlined bool       // goals are kept
	posed    *posedGoal // if not nil, conclusions are about this and not the source
}

// An entry is a part of a trace that is written whole or not at all: a
// definition, a step on the program, a block or a conclusion.
type entry struct {
	write          func(*writer)
	needs          map[*entry]bool
	proofs         []*node // of a block, one for each claim
	unfolds, folds int

	// Of a conclusion on a claim.
	result Result
	lemmas []*transform.Rule
}

func (e *entry) need(other *entry) {
	if other == nil {
		return
	}
	if e.needs == nil {
		e.needs = map[*entry]bool{}
	}
	e.needs[other] = true
}

// closure returns roots and all that they need.
func closure(roots ...*entry) map[*entry]bool {
	seen := map[*entry]bool{}
	for todo := slices.Clone(roots); len(todo) > 0; {
		e := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if e != nil && !seen[e] {
			seen[e] = true
			for other := range e.needs {
				todo = append(todo, other)
			}
		}
	}
	return seen
}

// NewRecorder returns a recorder for src, with a root of its own. What it proves is
// therefore no verdict on any file.
func NewRecorder(src transform.Source) (*Recorder, error) {
	return NewRecorderWithin(context.Background(), transform.Seal(src), nil)
}

// NewRecorderWithin returns a recorder with a kernel that starts from root and those
// weights, and stops as [Recorder.Within] says.
func NewRecorderWithin(ctx context.Context, root transform.Root, weights map[transform.ClauseID]int64) (*Recorder, error) {
	meter := budget.NewMeter(ctx)
	k, err := root.Start(weights, meter.Spend)
	if err != nil {
		return nil, err
	}
	r := &Recorder{
		kernel:     k,
		laws:       k.Laws(),
		meter:      meter,
		root:       root,
		source:     root.Source(),
		weights:    weights,
		decided:    map[string]Result{},
		blockOf:    map[*transform.Rule]*entry{},
		definition: map[term.Functor]*entry{},
		clauses:    map[transform.ClauseID]*transform.Rule{},
		arities:    map[term.Atom][]int{},
		suffixes:   map[term.Functor]int{},
		distrusted: map[string]bool{},
		reserved:   map[term.Functor]bool{},
		determined: map[*transform.Rule]bool{},
	}
	r.register(terms.Equals)
	r.register(term.Functor{Name: transform.Natural, Arity: 1})
	for _, c := range r.source.Clauses {
		if err := meter.Spend(1); err != nil {
			return nil, err
		}
		r.register(terms.Functor(c.Head))
	}
	return r, nil
}

// Trial returns a recorder for the same clauses, whose statements are r's assumptions.
func (r *Recorder) Trial(ctx context.Context) (*Recorder, error) {
	return NewRecorderWithin(ctx, transform.Seal(transform.Source{Clauses: r.source.Clauses, Statements: r.source.Assumptions}), nil)
}

// Within makes the kernel refuse long steps once ctx ends, until the next call.
func (r *Recorder) Within(ctx context.Context) { *r.meter = *budget.NewMeter(ctx) }

// register notes the first clauses of p, if it has not yet.
func (r *Recorder) register(p term.Functor) {
	if !slices.Contains(r.arities[p.Name], p.Arity) {
		r.arities[p.Name] = append(r.arities[p.Name], p.Arity)
		r.remember(r.kernel.Clauses(p)...)
	}
}

func (r *Recorder) remember(clauses ...*transform.Rule) {
	for _, c := range clauses {
		r.clauses[c.ID()] = c
	}
}

// Kernel returns the kernel, to be read. A step made on it directly is not recorded.
func (r *Recorder) Kernel() *transform.Kernel { return r.kernel }

// Statements returns the claims of the source.
func (r *Recorder) Statements() []transform.Statement { return slices.Clone(r.source.Statements) }

// Law returns one of the kernel's built-in lemmas.
func (r *Recorder) Law(law transform.Law) *transform.Rule { return r.laws[law] }

// Distrust notes that an assumption is false, so that searches do without it.
func (r *Recorder) Distrust(assumption string) { r.distrusted[assumption] = true }

// Trusts reports whether none of the assumptions is known to be false.
func (r *Recorder) Trusts(basis ...string) bool {
	return !slices.ContainsFunc(basis, func(name string) bool { return r.distrusted[name] })
}

// TheoremsAfter returns the lemmas by which claims have been proved, oldest first, but for the first n.
func (r *Recorder) TheoremsAfter(n int) []*transform.Rule { return slices.Clone(r.theorems[n:]) }

// Fresh reserves a predicate that can be defined: hint, or hint_2, hint_3, ...
func (r *Recorder) Fresh(hint string, arity int) term.Functor {
	plain := term.Functor{Name: term.Atom(hint), Arity: arity}
	p := plain
	for !r.Definable(p) {
		r.suffixes[plain] = max(r.suffixes[plain], 1) + 1
		p.Name = term.Atom(fmt.Sprintf("%s_%d", hint, r.suffixes[plain]))
	}
	r.reserved[p] = true
	return p
}

// Definable reports whether p is neither mentioned nor reserved.
func (r *Recorder) Definable(p term.Functor) bool {
	return !r.reserved[p] && !r.kernel.Known(p) && r.source.Refused[p] == nil
}

// Define adds all the clauses of some fresh predicates, with weight 1.
func (r *Recorder) Define(clauses ...transform.Clause) error {
	return r.define(clauses, slices.Repeat([]int64{1}, len(clauses)))
}

// Abbreviate defines a fresh predicate by one clause of weight 0, with which every
// clause whose lo is positive can be folded.
func (r *Recorder) Abbreviate(c transform.Clause) error {
	return r.define([]transform.Clause{c}, []int64{0})
}

func (r *Recorder) define(clauses []transform.Clause, weights []int64) error {
	if err := r.kernel.Define(clauses, weights); err != nil {
		return err
	}
	e := new(entry)
	kept := make([]transform.Clause, len(clauses))
	for i, c := range clauses {
		kept[i] = transform.Clause{Head: c.Head, Body: slices.Clone(c.Body)}
		r.definition[terms.Functor(c.Head)] = e
		r.register(terms.Functor(c.Head))
		r.needPredicates(e, c)
	}
	e.write = func(w *writer) { w.define(kept, weights) }
	r.entries = append(r.entries, e)
	return nil
}

func (r *Recorder) needPredicates(e *entry, c transform.Clause) {
	for _, atom := range terms.Atoms(c) {
		e.need(r.definition[terms.Callee(atom)])
	}
}

// needRule makes e need whatever brings rule into being.
func (r *Recorder) needRule(e *entry, rule *transform.Rule) {
	e.need(r.blockOf[rule])
	e.need(r.definition[terms.Functor(rule.Head())])
}

// Claim adds c to the open block, opening one if there is none. counted lists
// positions in its body. It returns the claim, as a hypothesis and later a lemma,
// and its goal, whose facts are the body of c.
func (r *Recorder) Claim(c transform.Clause, counted ...int) (*transform.Rule, *Goal, error) {
	claim, g, err := r.kernel.Claim(c, counted)
	if err != nil {
		return nil, nil, err
	}
	if r.open == nil {
		e := new(entry)
		e.write = func(w *writer) { w.block(e.proofs) }
		e.need(r.program)
		r.open = e
	}
	proof := &node{origin: claim}
	r.open.proofs = append(r.open.proofs, proof)
	r.blockOf[claim] = r.open
	r.needPredicates(r.open, c)
	return claim, &Goal{kernelGoal: g, recorder: r, node: proof}, nil
}

// Finish turns the claims of the open block into lemmas, if every goal is closed.
func (r *Recorder) Finish() error {
	if err := r.kernel.Finish(); err != nil {
		return err
	}
	r.entries = append(r.entries, r.open)
	r.open = nil
	return nil
}

// Abandon forgets the open block, if there is one.
func (r *Recorder) Abandon() {
	if r.open != nil {
		for _, proof := range r.open.proofs {
			delete(r.blockOf, proof.origin)
		}
	}
	r.kernel.Abandon()
	r.open = nil
}

// Proved concludes a statement of the source. Each of its obligations must be
// subsumed by one of the lemmas.
func (r *Recorder) Proved(claim string, lemmas ...*transform.Rule) (Result, error) {
	if r.posed != nil {
		return r.posed.proved(lemmas)
	}
	statement, _ := r.kernel.Statement(claim)
	instances, used, err := meet(statement, lemmas)
	if err != nil {
		return Result{}, err
	}
	theorem, err := r.kernel.Prove(claim, instances)
	if err != nil {
		return Result{}, err
	}
	return r.conclude(claim, theorem, used), nil
}

// Refuted concludes that a statement of the source is false, from the lemmas
// that [transform.Kernel.Refute] takes.
func (r *Recorder) Refuted(claim string, lemmas ...*transform.Rule) (Result, error) {
	if r.posed != nil {
		return r.posed.refuted(lemmas)
	}
	theorem, err := r.kernel.Refute(claim, lemmas)
	if err != nil {
		return Result{}, err
	}
	return r.conclude(claim, theorem, slices.Clone(lemmas)), nil
}

func (r *Recorder) conclude(claim string, t *transform.Theorem, lemmas []*transform.Rule) Result {
	result := Result{Claim: claim, Theorem: t, Verdict: trace.Refuted, Basis: t.Basis(), Bindings: t.Bindings()}
	if t.Holds() {
		result.Verdict, r.theorems = trace.Proved, append(r.theorems, lemmas...)
	}
	e := &entry{write: func(w *writer) { w.conclusion(result.Verdict, result.Claim, lemmas) }}
	for _, lemma := range lemmas {
		r.needRule(e, lemma)
	}
	for part := range closure(e) {
		result.Unfolds += part.unfolds
		result.Folds += part.folds
	}
	e.result, e.lemmas = result, lemmas
	r.entries = append(r.entries, e)
	r.conclusions = append(r.conclusions, e)
	if r.decided[claim].Theorem == nil {
		r.decided[claim] = result
	}
	return result
}

// Result returns the first conclusion on a claim, or the zero value.
func (r *Recorder) Result(claim string) Result { return r.decided[claim] }
