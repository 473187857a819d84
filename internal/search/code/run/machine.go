// Package run interprets procedures and expressions on concrete values.
//
// A value is the ground term that stands for it in the clauses, so equal values are
// identical. Expressions are evaluated on demand, once for each [State]. Where a limit is
// met the value is undecided, which spreads as in Kleene's logic of three values.
//
// A quantifier is tried at every point within the bounds that its body gives. If there are too
// many, it is tried at the indices and numbers that its body reads (quantifier.go). So a
// universal formula may be found true wrongly. Nothing here is trusted.
package run

import (
	"cmp"
	"errors"
	"hash/maphash"
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// ErrUndecided says that an evaluation was cut off, or read a variable that has no value.
var ErrUndecided = errors.New("the evaluation was cut off")

// The statuses of runs that do not end.
const (
	CutOff  logic.Status = -1 - iota // by a limit, or at a choice for which no value was found
	Endless                          // a pure call that comes round to itself
)

// A Machine runs the code of one [logic.Builder]. It is not safe for concurrent use.
type Machine struct {
	Meter *budget.Meter
	// MaxCalls bounds the calls and jumps of one run, or of one evaluation.
	MaxCalls int
	// Chooser gives the values of a Choose step that is taken. It is [State.Choose] at first.
	Chooser func(*State, *logic.Step) (values []term.Term, ok bool)
	// Oracle gives the value of an [OpenTable] at an index, or nil.
	Oracle func(table int, index term.Term) term.Term
	// Guesses counts the quantifiers that were tried at only some of their points, and had no witness there.
	Guesses int

	theory  *program.Program
	memo    []slot // by an expression's ID
	stamps  uint64 // how many have been given out
	binding uint64 // the stamp of the values that the bound variables have now
	request uint64 // counts the outermost calls of Eval and Run
	nested  int    // how many of those are in progress
	calls   int    // in this request
	owed    int    // to the meter
	seed    maphash.Seed
	applied map[uint64][]*Run // the pure calls of this request
	atoms   map[string]term.Term
	wheres  map[string][]*logic.Expr // by sort: a variable, and the sort's formula about it
	choices map[*logic.Step]*choice
	zeros   map[*logic.Sort]term.Term
}

// New returns a machine. The theory, which decides atoms, may be nil if there are none.
func New(m *budget.Meter, theory *program.Program) *Machine {
	return &Machine{
		Meter: m, MaxCalls: 1000, Chooser: (*State).Choose, theory: theory, seed: maphash.MakeSeed(),
		applied: map[uint64][]*Run{}, atoms: map[string]term.Term{}, wheres: map[string][]*logic.Expr{}, choices: map[*logic.Step]*choice{},
		zeros: map[*logic.Sort]term.Term{},
	}
}

func (m *Machine) begin(b *logic.Builder) {
	if n := b.Len(); n > len(m.memo) {
		m.memo = append(m.memo, make([]slot, n-len(m.memo))...)
	}
	if m.nested++; m.nested == 1 {
		m.request, m.calls = m.request+1, 0
		if len(m.applied) > 0 {
			m.applied = map[uint64][]*Run{}
		}
	}
	m.stamps++
	m.binding = m.stamps
}

func (m *Machine) end() error {
	m.nested--
	return m.pay()
}

func (m *Machine) pay() error {
	owed := m.owed
	m.owed = 0
	return m.Meter.Spend(owed)
}

func (m *Machine) stopped() bool { return m.pay() != nil }

// A Run is what a procedure did with some inputs.
type Run struct {
	Proc   *logic.Proc
	In     []term.Term
	Status logic.Status
	Out    []term.Term // nil unless it returned
	Step   int         // that ended it, or the number of steps if none did
	Events []Event
	// State has the inputs, and the variables of the steps that were taken. Those of the others are zero.
	State *State
}

// An Event is a call, a jump or a choice that a run has made.
type Event struct {
	Step   *logic.Step
	Callee *Run        // nil for a choice
	Values []term.Term // of a choice
}

// All yields r and the runs of its calls and jumps, in the order in which they began.
func (r *Run) All() iter.Seq[*Run] { return func(yield func(*Run) bool) { r.walk(yield) } }

func (r *Run) walk(yield func(*Run) bool) bool {
	return yield(r) && !slices.ContainsFunc(r.Events, func(e Event) bool { return e.Callee != nil && !e.Callee.walk(yield) })
}

// Choices yields the choices of r and of its callees, in the order in which they were made.
func (r *Run) Choices() iter.Seq[Event] { return func(yield func(Event) bool) { r.choices(yield) } }

func (r *Run) choices(yield func(Event) bool) bool {
	for _, e := range r.Events {
		if e.Callee == nil && !yield(e) || e.Callee != nil && !e.Callee.choices(yield) {
			return false
		}
	}
	return true
}

// Ending returns the steps at which a run that did not return has ended: its own, its callee's, and so on.
func (r *Run) Ending() (steps []*logic.Step) {
	for r != nil && r.Status != logic.Returned && r.Step < len(r.Proc.Steps) {
		step, events := &r.Proc.Steps[r.Step], r.Events
		steps, r = append(steps, step), nil
		if len(events) > 0 && events[len(events)-1].Step == step {
			r = events[len(events)-1].Callee
		}
	}
	return steps
}

// Run runs p. If it is cut off, the error is [ErrUndecided] or the meter's, and the run is the part that was done.
func (m *Machine) Run(p *logic.Proc, in []term.Term) (*Run, error) {
	m.begin(p.Status.Builder)
	r := &Run{Proc: p, In: in}
	m.run(r, false)
	if err := m.end(); err != nil || r.Status == CutOff {
		return r, cmp.Or(err, ErrUndecided)
	}
	return r, nil
}

func (m *Machine) run(r *Run, pure bool) {
	r.State = m.At(r.Proc.In, r.In)
	m.calls++
	m.owed += callTime
	if m.calls > m.MaxCalls || m.stopped() {
		r.Status = CutOff
		return
	}
	for i := range r.Proc.Steps {
		r.Step = i
		if status, ends := m.step(r, &r.Proc.Steps[i], pure); ends {
			r.Status = status
			r.skip(r.Proc.Steps[i+1:])
			return
		}
	}
	r.Step, r.Status = len(r.Proc.Steps), logic.Outside
}

// skip gives their values to the variables of steps that are not taken.
func (r *Run) skip(steps []logic.Step) {
	for i := range steps {
		r.bind(&steps[i], logic.Returned, nil)
	}
}

func (r *Run) bind(step *logic.Step, status logic.Status, values []term.Term) {
	if step.Status != nil {
		r.State.Bind(step.Status, term.Int(status))
	}
	for i, v := range step.Vars {
		if values != nil {
			r.State.Bind(v, values[i])
		} else {
			r.State.Bind(v, r.State.machine.zero(v))
		}
	}
}

func (m *Machine) zero(v *logic.Expr) term.Term {
	if m.zeros[v.Sort] == nil {
		m.zeros[v.Sort] = Zero(v.Sort)
	}
	return m.zeros[v.Sort]
}

func (m *Machine) step(r *Run, step *logic.Step, pure bool) (status logic.Status, ends bool) {
	s := r.State
	if when := s.eval(step.When); !IsTrue(when) {
		r.bind(step, logic.Returned, nil)
		return CutOff, when == nil
	}
	switch step.Action {
	case logic.Check:
		holds := s.eval(step.Holds)
		if holds == nil {
			return CutOff, true
		}
		return step.Site.Ends, !IsTrue(holds)
	case logic.Choose:
		values, ok := m.Chooser(s, step)
		if ok {
			r.bind(step, logic.Returned, values)
			r.Events = append(r.Events, Event{Step: step, Values: values})
		}
		return CutOff, !ok
	}
	args, ok := s.all(make([]term.Term, 0, len(step.Args)), step.Args)
	if !ok {
		return CutOff, true
	}
	if step.Action == logic.Return {
		r.Out = args
		return logic.Returned, true
	}
	var callee *Run
	if pure {
		callee = m.pure(step.Callee, args)
	} else {
		callee = &Run{Proc: step.Callee, In: args}
		m.run(callee, false)
	}
	r.Events = append(r.Events, Event{Step: step, Callee: callee})
	r.bind(step, callee.Status, callee.Out)
	if step.Action == logic.Jump {
		r.Out = callee.Out
	}
	return callee.Status, step.Action == logic.Jump || callee.Status != logic.Returned
}

// pure returns the run of a pure call. One that is in progress is Endless to whoever meets it again.
func (m *Machine) pure(p *logic.Proc, in []term.Term) *Run {
	key := uint64(p.Status.ID)
	for _, v := range in {
		key = m.hash(key, v)
	}
	for _, r := range m.applied[key] {
		if r.Proc == p && slices.EqualFunc(r.In, in, term.Equal) {
			return r
		}
	}
	r := &Run{Proc: p, In: in, Status: Endless}
	m.applied[key] = append(m.applied[key], r)
	m.run(r, true)
	return r
}

// hash mixes a value into h. An array with cells counts by its address: a recursion passes the same one on.
func (m *Machine) hash(h uint64, v term.Term) uint64 {
	const prime = 0x100000001b3
	switch v := v.(type) {
	case term.Int:
		return (h ^ uint64(v)) * prime
	case *term.Compound:
		if v.Name() == lower.Cell {
			return (h ^ maphash.Comparable(m.seed, v)) * prime
		}
		for _, arg := range v.All() {
			h = m.hash(h, arg)
		}
	}
	return h * prime
}

// apply evaluates an atom, or a call in an expression.
func (m *Machine) apply(e *logic.Expr, args []term.Term) term.Term {
	if e.Op == logic.OpAtom {
		return m.atom(term.New(term.Atom(e.Name), args...))
	}
	status, out := logic.Failed, []term.Term(nil)
	fit := true
	for i, v := range e.Proc.In {
		fit = fit && (v.Sort.Kind == logic.ArrayKind || m.Fits(e.Builder, v.Sort, args[i]))
	}
	if fit {
		r := m.pure(e.Proc, args)
		status, out = r.Status, r.Out
	}
	m.stamps++
	m.binding = m.stamps // the callee's quantifiers have used the memo
	switch {
	case status == CutOff:
		return nil
	case e.Op == logic.OpReturns:
		return Bool(status == logic.Returned)
	case status == logic.Returned:
		return out[e.Index]
	}
	return m.zero(e)
}

// atomSteps bounds the search for an atom's derivation, and maxAtoms the answers that are remembered.
const atomSteps, maxAtoms = 20_000, 1 << 14

// Atom reports whether a ground atom of the theory is true. The error is [ErrUndecided] or the meter's.
func (m *Machine) Atom(atom term.Term) (bool, error) {
	v := m.atom(atom)
	if v == nil {
		return false, cmp.Or(m.pay(), ErrUndecided)
	}
	return IsTrue(v), nil
}

func (m *Machine) atom(atom term.Term) term.Term {
	key := terms.Key(atom)
	m.owed += len(key) * cellTime
	if v, ok := m.atoms[key]; ok || m.theory == nil {
		return v
	}
	const resolutionTime = 150
	s, goal := &eval.Solver{Meter: m.Meter, Order: eval.Leftmost, Weight: resolutionTime}, m.theory.Atoms(atom)
	s.Reset(0, atomSteps)
	truth := eval.False
	if s.Search(goal, 400, func() bool { return true }) {
		truth = eval.True
	} else if s.Cut() || s.Err() != nil {
		s = &eval.Solver{Meter: m.Meter, Weight: resolutionTime}
		s.Reset(0, atomSteps)
		truth = s.Decide(goal)
	}
	var v term.Term
	if truth != eval.Undecided {
		v = Bool(truth == eval.True)
	}
	if len(m.atoms) < maxAtoms && !m.stopped() {
		m.atoms[key] = v
	}
	return v
}
