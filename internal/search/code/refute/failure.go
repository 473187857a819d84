package refute

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/gotest/example"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/ground"
	"github.com/pleat/pleat/internal/search/code/input"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
)

const (
	// The steps that one failure may take to be simplified, and to be checked.
	shrinkSteps, checkSteps = 150_000_000, 2_000_000_000
	// maxRefusals is how many failures of one Check are looked into.
	maxRefusals = 4
)

// A Failure is a run of the goal's procedure that fails, from a state that meets its precondition.
type Failure struct {
	Run *run.Run
	// Sites are those of the calls that lead to the Check that fails, and then its own.
	Sites []*logic.Site
	// Example is its state as Go text.
	Example *example.Example

	lemmas []*transform.Rule
}

func newFailure(r *run.Run) *Failure {
	f := &Failure{Run: r}
	for _, step := range r.Ending() {
		if step.Action != logic.Jump {
			f.Sites = append(f.Sites, step.Site)
		}
	}
	return f
}

// Conclude refutes the claim on the recorder.
func (s *Search) Conclude(f *Failure) (proof.Result, error) {
	return s.context.Recorder.Refuted(s.claim.Goal.Name, f.lemmas...)
}

// offer returns the simplest form of a trial's failure, or nil if no test would show it or the kernel cannot be shown it.
func (s *Search) offer(t *trial, rt runtime) (*Failure, error) {
	site, outer := t.site(), s.machine.Meter
	if s.refused[site] >= maxRefusals {
		return nil, nil
	}
	defer func() { s.machine.Meter = outer }()
	s.machine.Meter, rt.calls = s.meter, longRun
	choice, err := s.dependence(t, rt)
	if err != nil {
		return nil, err
	}
	if choice != nil {
		// Such failures are cheap to tell, and other states may fail here whatever is chosen.
		s.obstruct(t, choice)
		return nil, nil
	}
	s.machine.Meter = s.meter.Sub(shrinkSteps)
	simplest := s.simplify(t, rt)
	s.machine.Meter = s.meter
	for _, t := range slices.Compact([]*trial{simplest, t}) {
		f := newFailure(t.run)
		if f.Example, err = example.New(s.claim, f.Run); err != nil {
			continue
		}
		if f.lemmas, err = s.certify(f.Run); err == nil {
			return f, nil
		}
	}
	s.obstruct(t, site)
	s.refused[site]++
	return nil, s.meter.Err()
}

// simplify shrinks a failing trial. Where changes must go together, small new states and mutants may do better.
func (s *Search) simplify(t *trial, rt runtime) *trial {
	const others, steps, fewGenes = 150, 15_000_000, 6
	t = s.shrink(t, rt)
	rt.calls, s.machine.Meter = briefRun, s.machine.Meter.Sub(steps)
	for i := 0; i < others && len(t.Genes) > fewGenes; i++ {
		dice, recipe := s.space.Dice(s.random, 1+i%2, true), input.Recipe(nil)
		if i%3 > 0 {
			recipe = t.Mutant(dice)
		}
		next, err := s.try(recipe, dice, rt)
		if err != nil {
			break
		}
		if len(next.Genes) < len(t.Genes) && s.isBetter(next, t, rt) {
			t = s.shrink(next, rt)
		}
	}
	return t
}

func (s *Search) isBetter(next, t *trial, rt runtime) bool {
	if !next.failed() || s.refused[next.site()] > s.refused[t.site()] || !next.IsSimpler(t.State) {
		return false
	}
	choice, err := s.dependence(next, rt)
	return choice == nil && err == nil
}

// shrink returns a simpler trial that fails, at any Check, until no one change gives another or the steps run out.
func (s *Search) shrink(t *trial, rt runtime) *trial {
	improve := func(recipes iter.Seq[input.Recipe]) bool {
		rt.calls = briefRun + 2*length(t.run)
		for recipe := range recipes {
			next, err := s.try(recipe, nil, rt)
			if err != nil {
				break
			}
			if s.isBetter(next, t, rt) {
				t = next
				return true
			}
		}
		return false
	}
	for before := (*trial)(nil); before != t; {
		before = t
		for improve(t.Cleared()) {
		}
		for i := 0; i < len(t.Genes) && s.machine.Meter.Err() == nil; {
			if !improve(t.Simpler(i)) {
				i++
			}
		}
	}
	return t
}

func length(r *run.Run) (calls int) {
	for range r.All() {
		calls++
	}
	return calls
}

// certify returns the lemmas of a refutation: that the run fails, and that its inputs meet the precondition.
func (s *Search) certify(r *run.Run) ([]*transform.Rule, error) {
	c := ground.New(s.meter.Sub(checkSteps), s.context)
	fails, err := c.Run(r)
	if err != nil {
		return nil, err
	}
	body := s.context.Lowered.Source().Statements[0].Refutable[0].Body
	values := make(term.Subst, max(term.Span(body[0]), term.Span(body[1])))
	values.Match(body[0], fails.Head())
	meets, err := c.Literal(values.Apply(body[1]))
	return []*transform.Rule{fails, meets}, err
}

// Note returns a line from which [Recall] makes the failure again.
func (f *Failure) Note() string {
	var choices []term.Term
	for e := range f.Run.Choices() {
		choices = append(choices, e.Values...)
	}
	return syntax.Format(term.New("run", term.List(f.Run.In...), term.List(choices...)))
}

// ErrStale says that a note describes no failure of the claim.
var ErrStale = errors.New("the recorded run does not fail")

// Recall runs again the failure of a note. It makes no search, and no step on the recorder, whose theory it reads.
func Recall(m *budget.Meter, claim *golang.Claim, recorder *proof.Recorder, note string) (_ *Failure, err error) {
	read, _ := syntax.Parse(syntax.Pos{}, note, syntax.NewOps())
	parts, ok := term.As(read.Term, "run", 2)
	if !ok || !term.Ground(parts) {
		return nil, ErrStale
	}
	in, _ := term.Items(parts.Arg(0))
	choices, _ := term.Items(parts.Arg(1))
	machine, goal := newMachine(m, recorder), claim.Goal
	fits := func(v *logic.Expr, value term.Term) bool {
		return run.HasKind(value, v.Sort) && machine.Fits(v.Builder, v.Sort, value)
	}
	machine.MaxCalls = longRun
	machine.Chooser = func(s *run.State, step *logic.Step) (values []term.Term, ok bool) {
		n := min(len(step.Vars), len(choices))
		values, choices = choices[:n], choices[n:]
		return values, slices.EqualFunc(step.Vars, values, fits) && s.Allows(step, values)
	}
	if slices.EqualFunc(goal.Proc.In, in, fits) && met(machine, goal, in) == len(goal.Pre) {
		if r, _ := machine.Run(goal.Proc, in); r.Status == logic.Failed {
			f := newFailure(r)
			f.Example, err = example.New(claim, r)
			return f, err
		}
	}
	return nil, cmp.Or(m.Err(), ErrStale)
}
