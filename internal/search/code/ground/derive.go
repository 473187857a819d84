package ground

import (
	"errors"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// These bound the nesting of a derivation, and of the pure calls in it.
const maxDepth, maxRecursion = 20_000, 1200

// A fact is a true ground literal. If it has a clause, that gives it from the premises.
type fact struct {
	literal  term.Term
	clause   *transform.Rule
	premises []*fact
}

// An open error has an atom of a quantifier or a theory that could not be shown true or false.
type open struct{ atom term.Term }

func (*open) Error() string { return ErrUncertified.Error() }
func (*open) Unwrap() error { return ErrUncertified }

// A deriver runs the clauses from left to right. Each predicate is a function of its first arguments.
type deriver struct {
	*Certifier
	assumed          []term.Term // literals about open atoms
	answers          map[uint64][]*answer
	depth, recursion int

	inBlock bool // so no lemma can be proved now
	holders map[*term.Compound]*fact
	denied  map[denied]*fact
}

// An answer has no fact while it is being looked for, so a call that comes round to itself has none.
type answer struct {
	definition *lower.Definition
	in         []term.Term
	fact       *fact
	err        error
}

func (c *Certifier) newDeriver(assumed []term.Term) *deriver {
	return &deriver{Certifier: c, assumed: assumed, answers: map[uint64][]*answer{}, holders: map[*term.Compound]*fact{}, denied: map[denied]*fact{}}
}

// inputs returns how many of a predicate's arguments determine the rest.
func inputs(d *lower.Definition) int {
	switch {
	case d.Kind == lower.Run:
		return 1 + len(d.Proc.In)
	case d.Kind >= lower.Truth:
		return len(d.In)
	case isLook(d):
		return 2
	}
	return d.Arity
}

// isLook reports whether a predicate is one of [lower.Program.Look].
func isLook(d *lower.Definition) bool {
	return d.Kind == lower.Helper && strings.HasPrefix(string(d.Name), "$look")
}

// hash mixes the top of a term into h.
func hash(h uint64, t term.Term, depth int) uint64 {
	const prime = 0x100000001b3
	switch t := t.(type) {
	case term.Int:
		h ^= uint64(t)
	case term.Atom:
		h ^= uint64(len(t))
	case *term.Compound:
		h ^= uint64(term.Size(t))
		for i := t.Arity() - 1; i >= 0 && depth > 0 && (i > 0 || t.Name() != lower.Cell); i-- {
			h = hash(h*prime, t.Arg(i), depth-1)
		}
	}
	return h * prime
}

// answer returns the true atom of d that has these inputs, or nil. A run takes its choices from the guide, if it has one.
func (v *deriver) answer(d *lower.Definition, in []term.Term, guide *run.Run) (*fact, error) {
	a := &answer{definition: d, in: in}
	if guide == nil {
		key := uint64(len(d.Name))
		for _, t := range in {
			key = hash(key, t, 4)
		}
		for _, known := range v.answers[key] {
			if known.definition == d && slices.EqualFunc(known.in, in, term.Equal) {
				return known.fact, known.err
			}
		}
		v.answers[key] = append(v.answers[key], a)
	}
	if v.depth == maxDepth || v.recursion == maxRecursion {
		a.err = ErrUncertified
	}
	v.depth++
	if d.Kind == lower.Run && guide == nil {
		v.recursion++
		defer func() { v.recursion-- }()
	}
	for n := 0; n < len(d.Clauses) && a.fact == nil && a.err == nil; n++ {
		a.fact, a.err = v.resolve(d, n, in, guide)
	}
	v.depth--
	return a.fact, a.err
}

// resolve tries one clause.
func (v *deriver) resolve(d *lower.Definition, n int, in []term.Term, guide *run.Run) (*fact, error) {
	rule := v.recorder.Kernel().Clause(d.Functor, n)
	clause := v.clause(d, n)
	values, head := make(term.Subst, clause.span), term.Args(clause.Head)
	for i, t := range in {
		if !values.Match(head[i], t) {
			return nil, nil
		}
	}
	if err := v.meter.Spend(literalTime * (1 + len(clause.Body))); err != nil {
		return nil, err
	}
	var held []*fact
	if isLook(d) && v.isLong(in[0]) {
		holder, err := v.hold(in[0].(*term.Compound))
		if err == nil {
			rule, err = v.withHolder(rule, head[0])
		}
		held = []*fact{holder}
		if err != nil {
			return nil, err
		}
	}
	var callees map[int]*run.Run
	switch {
	case n > 0:
	case d.Kind == lower.Run:
		callees = follow(d, guide, values)
	case d.Kind == lower.Divide || d.Kind == lower.Wrap:
		at, value := quotient(d, in)
		values.Match(head[at], value)
	case d.Kind == lower.Formula && d.Source != nil:
		if found, err := v.witness(d, in, values); !found {
			return nil, err
		}
	}
	premises := make([]*fact, len(clause.Body))
	for _, last := range []bool{false, true} { // a guard may come before what gives its variable a value
		for i, literal := range clause.Body {
			if premises[i] != nil || !last && isUnboundGuard(literal, values) {
				continue
			}
			var err error
			if premises[i], err = v.solve(literal, values, callees[i]); premises[i] == nil {
				return nil, err
			}
		}
	}
	return &fact{values.Apply(clause.Head), rule, append(premises, held...)}, nil
}

func isUnboundGuard(literal term.Term, values term.Subst) bool {
	guard, ok := term.As(literal, transform.Integer, 1)
	if !ok {
		return false
	}
	x, ok := guard.Arg(0).(term.Var)
	return ok && values[x] == nil
}

// follow gives the variables of a procedure's choices the values that they have in a run, or zero.
// It returns the runs of its calls, by their positions in the clause.
func follow(d *lower.Definition, r *run.Run, values term.Subst) map[int]*run.Run {
	var events []run.Event
	if r != nil {
		events = r.Events
	}
	callees := map[int]*run.Run{}
	for i := range d.Proc.Steps {
		step, event := &d.Proc.Steps[i], run.Event{}
		if len(events) > 0 && events[0].Step == step {
			event, events = events[0], events[1:]
		}
		if event.Callee != nil {
			callees[d.Calls[i]] = event.Callee
		}
		for j := 0; j < len(step.Vars) && step.Action == logic.Choose; j++ {
			if event.Step != nil {
				values.Match(d.Terms[step.Vars[j]], event.Values[j])
			} else {
				values.Match(d.Terms[step.Vars[j]], run.Zero(step.Vars[j].Sort))
			}
		}
	}
	return callees
}

// quotient returns the argument of a division or a wrap that no equation gives, and its value.
func quotient(d *lower.Definition, in []term.Term) (at int, value term.Term) {
	x, _ := number(in[0])
	if d.Kind == lower.Wrap {
		r := d.Out[0].Range
		lo, _ := number(term.Integer(r.Lo))
		hi, _ := number(term.Integer(r.Hi))
		return 2, x.Sub(lo).Div(hi.Sub(lo).Add(linear.Int(1))).Floor().Term()
	}
	if y, _ := number(in[1]); y.Sign() > 0 {
		return 2, x.Div(y).Floor().Term()
	}
	return 2, term.Int(0)
}

// witness gives the variables of a quantifier values at which its formula is false, if the interpreter finds any.
func (v *deriver) witness(d *lower.Definition, in []term.Term, values term.Subst) (found bool, err error) {
	params := make([]term.Term, len(in))
	for i, t := range in {
		params[i] = v.canonical(t)
	}
	witnesses, err := v.machine.Counterexample(d.Source, d.Params, params)
	if errors.Is(err, run.ErrUndecided) {
		return false, &open{d.Atom(in...)}
	}
	for i, w := range witnesses {
		values.Match(d.Terms[d.Source.Args[i]], w)
	}
	return witnesses != nil, err
}

// canonical is canonicalValue, which it remembers for arrays.
func (c *Certifier) canonical(t term.Term) term.Term {
	compound, ok := t.(*term.Compound)
	if !ok {
		return t
	}
	if c.canonicals[compound] == nil {
		c.canonicals[compound] = canonicalValue(t)
	}
	return c.canonicals[compound]
}

// canonicalValue returns the value, as package run has it, of a term that the clauses have computed.
func canonicalValue(t term.Term) term.Term {
	c, ok := t.(*term.Compound)
	if !ok {
		return t
	}
	if c.Name() != lower.Cell {
		args := term.Args(c)
		for i, arg := range args {
			args[i] = canonicalValue(arg)
		}
		return term.New(c.Name(), args...)
	}
	var cells []run.Cell
	for ; c.Name() == lower.Cell; c = c.Arg(0).(*term.Compound) {
		cells = append(cells, run.Cell{Index: canonicalValue(c.Arg(1)), Value: canonicalValue(c.Arg(2))})
	}
	slices.SortStableFunc(cells, func(a, b run.Cell) int { return term.Compare(a.Index, b.Index) })
	return run.StoreAll(canonicalValue(c), slices.CompactFunc(cells, func(a, b run.Cell) bool { return term.Equal(a.Index, b.Index) }))
}

// solve finds the true instance of a clause's literal, and extends the values by it. It returns nil if there is none.
func (v *deriver) solve(literal term.Term, values term.Subst, guide *run.Run) (*fact, error) {
	if d := v.lowered.Of(literal); d != nil && !transform.Given(literal) && inputs(d) < d.Arity {
		args := term.Args(literal)
		in := args[:inputs(d)]
		for i, arg := range in {
			in[i] = values.Apply(arg)
		}
		f, err := v.answer(d, in, guide)
		for i := len(in); f != nil && i < len(args); i++ {
			if !values.Match(args[i], f.literal.(*term.Compound).Arg(i)) {
				return nil, nil
			}
		}
		return f, err
	}
	if sum, ok := term.As(literal, transform.SameValue, 2); ok {
		if z, ok := sum.Arg(0).(term.Var); ok && values[z] == nil {
			n, _ := number(values.Apply(sum.Arg(1)))
			values[z] = n.Term()
		}
	}
	return v.decide(values.Apply(literal))
}

// decide returns the fact of a ground literal, or nil if it is false.
func (v *deriver) decide(literal term.Term) (*fact, error) {
	atom, negated := transform.AtomOf(literal)
	truth, plain := plainly(atom)
	var f *fact
	var err error
	assumed := slices.IndexFunc(v.assumed, func(a term.Term) bool { return term.Equal(a, atom) || term.Equal(transform.Negate(a), atom) })
	switch d := v.lowered.Of(atom); {
	case plain:
	case assumed >= 0:
		truth = !transform.Given(v.assumed[assumed])
	case d != nil:
		if negated && d.Kind == lower.Formula && d.Source != nil {
			if f, err := v.everyCell(d, atom); f != nil || err != nil {
				return f, err
			}
		}
		f, err = v.answer(d, term.Args(atom)[:inputs(d)], nil)
		truth = f != nil && term.Equal(f.literal, atom)
	default:
		if truth, err = v.machine.Atom(atom); errors.Is(err, run.ErrUndecided) {
			err = &open{atom}
		}
	}
	switch {
	case err != nil || truth == negated:
		return nil, err
	case negated || f == nil:
		return &fact{literal: literal}, nil
	}
	return f, nil
}

// plainly decides a ground equation, comparison or type test.
func plainly(atom term.Term) (truth, plain bool) {
	c, ok := atom.(*term.Compound)
	switch {
	case !ok:
		return false, false
	case terms.Functor(c) == terms.Equals:
		return term.Equal(c.Arg(0), c.Arg(1)), true
	case !transform.Given(c):
		return false, false
	case c.Name() == transform.Integer:
		n, ok := linear.NumberOf(c.Arg(0))
		return ok && n.IsInt(), true
	case c.Name() != transform.AtMost && c.Name() != transform.SameValue:
		return transform.Evaluate(c)
	}
	x, okX := number(c.Arg(0))
	y, okY := number(c.Arg(1))
	return okX && okY && (x.Equal(y) || c.Name() == transform.AtMost && x.Cmp(y) < 0), true
}

// number returns the value of a ground expression.
func number(t term.Term) (n linear.Number, ok bool) {
	c, ok := t.(*term.Compound)
	if !ok {
		return linear.NumberOf(t)
	}
	x, okX := number(c.Arg(0))
	if c.Arity() != 2 {
		return x.Neg(), okX && c.Arity() == 1 && c.Name() == "-"
	}
	y, okY := number(c.Arg(1))
	switch c.Name() {
	case "+":
		return x.Add(y), okX && okY
	case "-":
		return x.Sub(y), okX && okY
	}
	return x.Mul(y), okX && okY && c.Name() == "*"
}
