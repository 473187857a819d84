// Package listview proves invariants for every size of a system whose states hold lists.
//
// It removes the lists. A view (view.go) keeps the globals of a state, the totals of some weights
// over its lists, such as the number of processes in each place, and up to three elements
// with their positions. It is a set of Horn clauses about numbers and control states, for which
// package numeric finds an invariant. Views are tried from coarse to fine (search.go).
//
// The clauses are not guessed. The claim that every reachable state is in the view is unfolded,
// and package lists rewrites what each case says of lists. The hypothesis is then folded for the
// elements that are known, and whatever facts are left become a clause, with which that case is closed.
// So the claim holds by construction. All this is a draft, and the kernel sees only the view that succeeds.
//
// The shape of the states (model.go), the kinds of element (survey.go) and the first guesses
// (project.go, levels.go, tableau.go) come from sampled runs. cases.go decides which elements a case must know,
// quorum.go and flock.go plan the views for counts of messages, and helper.go brings in earlier claims.
// An invariant is tidied (bans.go) and put in the model's own terms (words.go).
package listview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/search/numeric"
	"github.com/pleat/pleat/internal/search/sample"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/search/system"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// Limits on sampling.
const (
	maxSamples     = 1500
	maxSampleSteps = 1e9
)

// listViews is the strategy.
type listViews struct {
	strategy.Setting
	finder    *system.Finder
	program   *program.Program                    // for a look at the clauses
	undefined map[term.Functor][]transform.Clause // the predicates of systems that the kernel may not have yet
	suffixes  map[string]int                      // the last that each hint was given
	idle      map[term.Functor]*model             // by the predicate of the reachable states, while no attempt has them
	listless  map[*program.Predicate]bool         // known to lead to no recursion on a list, so that many theorems cost one look
}

// New returns the strategy for one file.
func New(setting strategy.Setting) strategy.Strategy {
	return &listViews{
		Setting: setting, finder: system.NewFinder(setting.Recorder), program: program.New(program.FromKernel(setting.Recorder.Kernel())),
		undefined: map[term.Functor][]transform.Clause{}, suffixes: map[string]int{}, idle: map[term.Functor]*model{},
		listless: map[*program.Predicate]bool{},
	}
}

// Start takes on the invariants of systems that go through lists. Those without numbers or
// negation are better left to package invariant.
func (st *listViews) Start(p *statement.Problem) strategy.Attempt {
	s := st.systemOf(p)
	if s == nil {
		return strategy.Attempt{}
	}
	a := strategy.Attempt{Fit: strategy.Possible}
	if !st.finder.Definite(p) && p.Subject == "" {
		a.Fit = strategy.Made
	}
	a.Run = func(ctx context.Context, alone strategy.Turn) (strategy.Outcome, error) {
		meter := budget.NewMeter(ctx)
		o, err := st.attempt(meter, s, func(t *try) (result proof.Result, err error) {
			err = alone(func() error {
				return t.Within(meter, func() { result = st.certify(meter, p, s, t) })
			})
			return result, err
		})
		if errors.Is(err, strategy.ErrOvertaken) || ctx.Err() != nil {
			return o, nil
		}
		return o, err
	}
	return a
}

// Review makes the strategy a [strategy.Reviewer]. It finds the invariant again, if that is to be described.
func (st *listViews) Review(ctx context.Context, p *statement.Problem, known trace.Verdict, describe bool) (strategy.Outcome, error) {
	if known != trace.Proved || !describe || st.finder.Definite(p) {
		return strategy.Outcome{}, nil
	}
	s := st.systemOf(p)
	if s == nil {
		return strategy.Outcome{}, nil
	}
	o, _ := st.attempt(budget.NewMeter(ctx), s, func(*try) (proof.Result, error) { return proof.Result{Claim: p.Name, Verdict: known}, nil })
	return o, nil // an error leaves no verdict
}

// systemOf returns a problem as an invariant, or nil. Its conclusion is denied first, since a
// system would otherwise have further states to hold the variables of that.
func (st *listViews) systemOf(p *statement.Problem) *system.View {
	if !st.walksLists(p) {
		return nil
	}
	denied := *p
	denied.Obligations = slices.Clone(p.Obligations)
	for i, o := range p.Obligations {
		if o.Head != transform.False && !p.Invariant() {
			denied.Obligations[i].Clause = transform.Clause{Head: transform.False, Body: append(slices.Clip(o.Body), transform.Negate(o.Head))}
		}
	}
	systems, loops := st.finder.Views(&denied)
	if len(systems) == 0 || !p.Invariant() && (!loops || p.System != nil) {
		return nil
	}
	return systems[0]
}

// walksLists reports whether a problem depends on a recursion on a list of unknown length, or
// is about a system that works at the front of one.
func (st *listViews) walksLists(p *statement.Problem) bool {
	var roots []*program.Predicate
	for _, o := range p.Obligations {
		for _, literal := range terms.Atoms(o.Clause) {
			roots = append(roots, st.program.Of(literal).Mentioned())
		}
	}
	onLists := func(pred *program.Predicate) bool {
		return pred.Recursive() && slices.ContainsFunc(pred.Clauses, func(c *program.Clause) bool {
			return slices.ContainsFunc(term.Args(c.Head), func(arg term.Term) bool { return terms.Functor(arg).Name == term.Cons })
		})
	}
	reached := program.ReachableWithin(func(pred *program.Predicate) bool { return p.Invariant() || !st.listless[pred] }, roots...)
	walks := slices.ContainsFunc(reached, func(pred *program.Predicate) bool {
		return slices.ContainsFunc(pred.Clauses, func(c *program.Clause) bool {
			return p.Invariant() && !pred.Recursive() && slices.ContainsFunc(terms.Atoms(c.Clause), hasOpenList) || slices.ContainsFunc(c.Calls, func(a program.Atom) bool {
				callee := a.Pred.Mentioned()
				called, _ := transform.AtomOf(a.Term)
				return callee != pred && onLists(callee) && !callee.Exhausts(called)
			})
		})
	})
	for _, pred := range reached {
		st.listless[pred] = st.listless[pred] || !walks
	}
	return walks
}

// hasOpenList reports whether t has a part such as [X|Xs].
func hasOpenList(t term.Term) bool {
	c, ok := term.As(t, term.Cons, 2)
	return ok && terms.IsVar(c.Arg(1)) || slices.ContainsFunc(term.Args(t), hasOpenList)
}

// name returns a predicate that neither the kernel nor any draft has.
func (st *listViews) name(hint string, arity int) term.Functor {
	for {
		st.suffixes[hint]++
		p := term.Functor{Name: term.Atom(fmt.Sprintf("%s%d", hint, st.suffixes[hint])), Arity: arity}
		if st.Recorder.Definable(p) {
			return p
		}
	}
}

func (st *listViews) clausesOf(p term.Functor) []transform.Clause {
	if clauses := st.undefined[p]; clauses != nil {
		return clauses
	}
	return program.FromKernel(st.Recorder.Kernel())(p)
}

// attempt looks for an invariant of a system, and has conclude give the verdict if it finds one.
func (st *listViews) attempt(meter *budget.Meter, s *system.View, conclude func(*try) (proof.Result, error)) (o strategy.Outcome, err error) {
	added := map[term.Functor][]transform.Clause{}
	for _, c := range s.Clauses() {
		if p := terms.Functor(c.Head); !st.Recorder.Kernel().Known(p) {
			added[p] = append(added[p], c)
			st.undefined[p] = added[p]
		}
	}
	m := st.idle[s.System.Reach]
	delete(st.idle, s.System.Reach)
	if m == nil {
		if m, err = st.newModel(meter, s.System); err != nil {
			return o, err
		}
	}
	defer func() { st.idle[s.System.Reach] = m }()
	if m.shaped == nil {
		return strategy.Outcome{Reason: strings.Join(notUnderstood(m.lost), "")}, nil
	}
	var tries []*try
	trusted := slices.DeleteFunc(st.Recorder.Kernel().Assumptions(), func(r *transform.Rule) bool { return !st.Recorder.Trusts(r.Basis()...) })
	err = m.Within(meter, func() {
		m.learn(append(trusted, st.Recorder.TheoremsAfter(0)...))
		tries = m.search(meter, s.Obligations[0].Clause)
	})
	defer m.release()
	found := slices.IndexFunc(tries, func(t *try) bool { return t.invariant != nil })
	if found < 0 {
		return strategy.Outcome{Reason: m.explain(tries, cmp.Or(meter.Err(), err))}, nil
	}
	t := tries[found]
	o.Result, err = conclude(t)
	if o.Decided() {
		t.proved, o.Learned = true, t.describe(s.Name, t.invariant.Conjuncts())
	}
	return o, err
}

// certify gives the kernel the proof of a problem by way of a system. If that covers only some of its
// obligations, they become lemmas for another strategy, and the result is the zero value.
func (st *listViews) certify(meter *budget.Meter, p *statement.Problem, s *system.View, t *try) proof.Result {
	t.Check(s.Define())
	t.Declare(st.Recorder, t.query.clause.Body[0])
	refuted, err := t.invariant.Certify(meter, st.Recorder)
	t.Check(err)
	t.query.refuted.Keep(refuted)
	lemmas, err := s.Lemmas(t.Commit(st.Recorder, t.query.claim))
	t.Check(err)
	if len(lemmas) < len(p.Obligations) {
		return proof.Result{}
	}
	for i, o := range p.Obligations {
		if o.Head == transform.False || p.Invariant() {
			continue
		}
		denial := draft.Promise(lemmas[i].Clause())
		denial.Keep(lemmas[i])
		claim, g := t.Claim(new(draft.Block), o.Clause, false)
		g.Split(o.Head).Close()
		g.Use(denial, span(0, len(o.Body)+1)...)
		lemmas[i] = t.Commit(st.Recorder, claim)
	}
	result, err := st.Recorder.Proved(p.Name, lemmas...)
	t.Check(err)
	return result
}

// newModel samples a system, and proves the shape of its states if they have lists.
func (st *listViews) newModel(meter *budget.Meter, s *statement.System) (*model, error) {
	book, m := draft.NewBook(st.clausesOf, st.name), &model{reach: s.Reach, suggest: numeric.Suggester(st.Text), numbers: transform.Integer, said: map[string]string{}}
	samples, _ := sample.States(meter.Sub(maxSampleSteps), book.Program, s, sample.Options{States: maxSamples}) // an error leaves fewer
	if len(samples) == 0 {
		return m, meter.Err()
	}
	m.shape, m.samples = shapeOf(samples)
	for _, p := range program.Reachable(book.Program.Predicate(s.Reach)) {
		for _, c := range p.Clauses {
			if slices.ContainsFunc(c.Calls, func(a program.Atom) bool { return a.Pred.Given == program.Rational }) {
				m.numbers = transform.Rational
			}
		}
	}
	err := book.Within(meter.Sub(maxSetUp), func() {
		m.Theory = lists.New(book, s.Trans)
		m.proveShape()
		if m.shaped != nil {
			m.surveySteps()
		}
	})
	if err != nil {
		m.shaped = nil
	}
	return m, meter.Err()
}
