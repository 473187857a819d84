package invariant

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/search/invariant/internal/pattern"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/transform"
)

// The tiers of patterns, in the order in which they are tried.
var tiers = []pattern.Tier{
	{Elements: 2},
	{Elements: 2, Depth: 2},
	{Elements: 2, Depth: 2, Gaps: true},
	{Count: true},
	{Count: true, Index: true},
	{Count: true, Fewer: true},
	itself,
	{Elements: 3, Depth: 3},
	{Elements: 3, Depth: 3, Gaps: true},
	{Elements: 4, Depth: 4},
	tallies,
}

// tallies is the tier that counts cells up to any constant. It needs a survey, so it
// comes last unless the states seem to have a register, and then first.
var tallies = pattern.Tier{Tally: true}

// itself is the tier whose one pattern is the set of bad states, as the property
// has it. It lets the user supply an invariant that no other tier can express.
var itself = pattern.Tier{}

const (
	// maxDivergences is how many tiers are tried once goals grow without folding.
	// That is mostly the doing of the clauses, whatever the patterns.
	maxDivergences = 2

	tierSteps = 4_000_000 * flow.UnfoldCost
	// stepsPerWork converts the explorer's work to steps that take about as long.
	stepsPerWork = flow.UnfoldCost / 10
	// The proof has this many steps to itself, which settles most systems. After
	// that the search for a bug gets a third of the effort.
	headStart = 300_000 * flow.UnfoldCost
	// When the nth tier fails, the search for a bug is owed n times tierWork. It gets
	// that bit by bit, at repayment times the effort of the proof, so that a proof
	// which is easy in a later tier does not have to wait.
	tierWork, repayment = 300_000, 4

	// descendants is how many states are sampled from one that no pattern can exclude.
	descendants = 300
)

// A forbidden pattern has proofs, once it is in use, that no initial state
// matches it and that only a forbidden state steps into it.
type forbidden struct {
	pattern          *pattern.Pattern // nil for the bad states of the claim
	claim            string           // for which it was learned
	helper           string           // what it says, if it comes from a helper instead
	state            *automaton.State
	initial, carried *tupling.Goal
	never            *transform.Rule // false :- reach(S), state(S)
	settled          bool            // never is a lemma
}

func (k *forbidden) String() string {
	if k.pattern == nil {
		return "a state that breaks " + k.claim
	}
	return k.pattern.String()
}

// An inductive is an invariant that excludes the bad states.
type inductive struct {
	*typing
	covered  *tupling.Goal // a bad state is forbidden
	patterns []*forbidden
}

// A learner looks for a proof within some tiers.
type learner struct {
	*search
	meter   *budget.Meter // of the latest tier
	typing  *typing
	tiers   []pattern.Tier
	samples pattern.Samples
	census  *pattern.Census // nil until the tier of tallies
	known   []*forbidden
	own     *forbidden // the pattern of the tier itself, once that is reached
}

// strengthen goes up the tiers until one has a proof, or a bug is found.
func (s *search) strengthen(t *typing, samples []term.Term, settled []*forbidden) (*inductive, error) {
	reachable, err := s.values(t, samples)
	if err != nil {
		return nil, err
	}
	l := learner{search: s, typing: t, known: slices.Clone(settled)}
	var why giveUp
	checked := false // whether the survey has been searched for a bad state
	order := tiers
	if pattern.Register(reachable) > 0 {
		order = slices.Concat([]pattern.Tier{tallies}, tiers)
	}
	for _, tier := range order {
		if !slices.ContainsFunc(t.Types, func(t *shape.Type) bool { return t.Number }) {
			tier.Depth = 0
			if tier.Count {
				continue
			}
		}
		if slices.Contains(l.tiers, tier) {
			continue
		}
		if tier == itself {
			if l.own, err = s.ownPattern(t, samples); err != nil {
				return nil, err
			}
			if l.own == nil {
				continue
			}
		}
		if tier == tallies {
			if !slices.ContainsFunc(reachable, func(v *shape.Value) bool { return pattern.Cells(v) > 0 }) {
				continue
			}
			if reachable, err = l.takeCensus(reachable); err != nil {
				return nil, err
			}
			l.tiers = slices.Insert(l.tiers, 0, tier)
			if len(l.tiers) == 1 {
				continue // tallies alone cannot speak of two sorts of process
			}
		} else {
			l.tiers = append(l.tiers, tier)
		}
		l.samples = pattern.Samples{}
		for _, v := range reachable {
			l.samples.Add(v)
		}
		proof, err := l.learn()
		if !errors.As(err, &why) {
			return proof, err
		}
		if l.census != nil && !checked {
			checked = true
			if s.shortcut, err = s.badRun(t.survey); s.shortcut != nil || err != nil {
				return nil, err
			}
		}
		if s.divergences == maxDivergences {
			break
		}
		s.owed += tierWork * len(l.tiers)
	}
	return nil, why
}

// standing returns the patterns that are lemmas, or hold none of the states.
func standing(m *budget.Meter, known []*forbidden, states []*shape.Value) []*forbidden {
	return slices.DeleteFunc(slices.Clone(known), func(k *forbidden) bool {
		return !k.settled && k.pattern != nil && slices.ContainsFunc(states, func(v *shape.Value) bool { return k.pattern.Matches(m, v) })
	})
}

// ownPattern returns the states that break the property, or nil if it finds no
// automaton for them that leaves out the samples.
func (s *search) ownPattern(t *typing, samples []term.Term) (_ *forbidden, err error) {
	var concerned, excused *automaton.State
	if s.problem.System.If.Name != "" {
		if concerned, err = s.compile(s.upkeep, current, s.program.Atom(s.ifAtom())); concerned == nil {
			return nil, err
		}
	}
	if s.good != nil {
		excused = s.good.State
	}
	m := s.upkeep.Sub(shapeSteps)
	bad, _ := s.states.Difference(m, t.state, concerned, excused)
	if !excludes(m, bad, samples) {
		return nil, s.upkeep.Err()
	}
	return &forbidden{claim: s.problem.Name, state: bad}, nil
}

// excludes reports whether there is a state, and m is enough to see that it accepts no sample.
func excludes(m *budget.Meter, state *automaton.State, samples []term.Term) bool {
	return state != nil && !slices.ContainsFunc(samples, func(t term.Term) bool { return state.Accepts(m, t) }) && m.Err() == nil
}

// values returns the states that are of the type.
func (s *search) values(t *typing, states []term.Term) (vs []*shape.Value, err error) {
	for _, state := range states {
		v, err := t.Root.Value(s.upkeep, state)
		if err != nil {
			return nil, err
		}
		if v != nil {
			vs = append(vs, v)
		}
	}
	return vs, nil
}

// learn repairs one failure after another.
func (l *learner) learn() (*inductive, error) {
	l.meter = l.effort.Sub(tierSteps)
	for {
		start := l.effort.Steps()
		proof, f, err := l.attempt()
		if f == nil {
			return proof, err
		}
		if err := l.repair(f); err != nil {
			if l.stuck == nil {
				l.stuck = f
			}
			return nil, asGiveUp(err)
		}
		if err := l.lookForBug(start); err != nil || l.bugs.Found() {
			return nil, err
		}
		if err := l.outdated(); err != nil {
			return nil, err
		}
	}
}

// lookForBug gives that search its share, for the steps that the proof has taken since start.
func (s *search) lookForBug(start int) error {
	spent := (s.effort.Steps() - start) / stepsPerWork
	work := min(s.owed, spent*repayment)
	s.owed -= work
	if start > headStart {
		work += spent / 2
	}
	return s.bugs.Continue(work)
}

// attempt proves the obligations of the patterns that the bad states need, and
// of those that these need in turn. Whatever still stands from the last attempt
// costs one look-up.
func (l *learner) attempt() (p *inductive, f *failure, err error) {
	typed := tupling.Literal{State: l.typing.state, Var: current}
	worse := make([]tupling.Literal, len(l.known))
	for i, k := range l.known {
		worse[i] = tupling.Literal{State: k.state, Var: current}
	}
	p = &inductive{typing: l.typing}
	use := func(g *tupling.Goal) {
		for _, literal := range g.Conclusion() {
			if i := slices.Index(worse, literal); i >= 0 && !slices.Contains(p.patterns, l.known[i]) {
				p.patterns = append(p.patterns, l.known[i])
			}
		}
	}
	says := func() string { return "no bad state is reachable" }
	excuses := worse
	if l.good != nil && l.good.State != nil {
		excuses = append([]tupling.Literal{{State: l.good.State, Var: current}}, worse...)
	}
	if p.covered, f, err = l.discharge(l.meter, obligation{l.ifAtom(), []tupling.Literal{typed}, excuses, says}); p.covered == nil {
		return nil, f, err
	}
	use(p.covered)
	for i := 0; i < len(p.patterns); i++ {
		k := p.patterns[i]
		if k.settled {
			continue
		}
		says := func() string { return "no initial state matches " + k.String() }
		given := []tupling.Literal{{State: k.state, Var: current}}
		if k.initial, f, err = l.discharge(l.meter, obligation{l.initAtom(), given, nil, says}); k.initial == nil {
			return nil, f, err
		}
		says = func() string { return "no step leads into " + k.String() }
		given = []tupling.Literal{typed, {State: k.state, Var: l.next()}}
		if k.carried, f, err = l.discharge(l.meter, obligation{l.transAtom(), given, worse, says}); k.carried == nil {
			return nil, f, err
		}
		use(k.carried)
	}
	return p, nil, nil
}

// repair forbids a generalisation of the counterexample. If there is none, or the
// state is initial, then every invariant of these tiers includes it. It is then
// as good as reachable, so the patterns that exclude its descendants are withdrawn.
func (l *learner) repair(f *failure) error {
	if !term.Equal(f.atom, l.initAtom()) {
		k, err := l.forbid(f.states[0])
		if err != nil {
			return err
		}
		if k != nil {
			l.known = append(l.known, k)
			return nil
		}
	}
	start := l.system.Work()
	states, err := l.system.Descendants(f.states, max(descendants, lookAhead*l.typing.widest()))
	if err != nil {
		return err
	}
	reachable, err := l.values(l.typing, states)
	if err != nil {
		return err
	}
	l.meter.Spend((l.system.Work() - start) * stepsPerWork)
	for _, v := range reachable {
		l.samples.Add(v)
		if l.census != nil {
			l.census.Add(v, false)
		}
	}
	kept := standing(l.meter, l.known, reachable)
	if err := l.meter.Err(); err != nil {
		return err
	}
	if len(kept) == len(l.known) {
		l.stuck = f
		return giveUp("no invariant was found")
	}
	l.known = kept
	return nil
}

// forbid returns a pattern that holds state and no sample, from the lowest tier that has one, or nil.
func (l *learner) forbid(state term.Term) (*forbidden, error) {
	x, err := l.typing.Root.Value(l.meter, state)
	if x == nil || err != nil {
		return nil, err
	}
	if l.own != nil && l.own.state.Accepts(l.meter, state) {
		return l.own, nil
	}
	for _, tier := range l.tiers {
		var p *pattern.Pattern
		if tier == tallies {
			p, err = l.census.Generalise(l.meter, x)
		} else if tier != itself {
			p, err = l.samples.Generalise(l.meter, x, tier)
		}
		if err != nil {
			return nil, err
		}
		if p != nil {
			compiled, err := l.states.Intern(l.upkeep, p.Automaton())
			return &forbidden{pattern: p, claim: l.problem.Name, state: compiled}, err
		}
	}
	return nil, l.meter.Err()
}
