package golang

import (
	"errors"
	"fmt"
	"go/types"

	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// The most that one claim may reach.
const (
	maxFunctions   = 400
	maxExpressions = 400_000
)

// ErrTooLarge says that a claim reaches more code than is translated.
var ErrTooLarge = errors.New("the claim is too large")

// A Claim is what is to be proved of one function.
type Claim struct {
	Function *Function
	Builder  *logic.Builder
	Layout   *memory.Layout
	// Goal is about the function translated with its own annotations as checks.
	Goal *logic.Spec
	// Contracts has the claim of each written function that the code may call, and of each pure one
	// with an ensures that annotations call. None of them leads back to this one.
	Contracts []Contract
	// Hints are guesses for a search: the invariants as they are written, and the contracts of recursive functions.
	Hints []*logic.Spec
	// Unwritten names the pending and trusted functions that are reached, and Rules the rules that Goal assumes, each after its package's path.
	Unwritten, Rules []string
	// Premises identifies all that Goal assumes besides its requires. A contract is true only if its function
	// is proved from no others. Partial says that some are left out, so a run that fails may be no real one.
	Premises []string
	Partial  bool
	Theories []*annotation.Theory
	// Tables has the function of each table, and Stubs each call of any other that is not written, by the site of its choice.
	Tables map[*memory.Heap]*Function
	Stubs  map[*logic.Site]UnwrittenCall
	// Copies has the Procs that term(x) calls, each with its pointer, slice, array or string type.
	Copies map[*logic.Proc]types.Type
	// Procs has those of all the functions that are reached, each entry before its loops.
	Procs []*logic.Proc
	// Writes are those of the function's own body, calls included, and Evident its checks that
	// are so plainly true that they have no step. Both are for messages only.
	Writes  []Write
	Evident []*logic.Site
	// Globals has the package variables that are reached.
	Globals []Global

	about     map[*logic.Expr]Variable
	locals    map[*logic.Proc][]Local
	functions map[*logic.Proc]*Function
}

// A Contract is a function's claim, about its translation without its own annotations.
type Contract struct {
	Function *Function
	Spec     *logic.Spec
}

// A Global is a package variable, with its value if it keeps one.
type Global struct {
	Var   *types.Var
	Fixed *logic.Expr
}

// A Write gives a heap a new value.
type Write struct {
	Site  *logic.Site
	Heap  *memory.Heap
	Value *logic.Expr
}

// A Role says what a variable stands for.
type Role uint8

// The roles.
const (
	Temporary Role = iota // a value that the source does not name
	Parameter             // its value at entry
	LocalVariable
	Result
	Memory // a heap, the allocator or a table
)

// A Time says when a variable has its value.
type Time uint8

// The times.
const (
	Between Time = iota
	AtEntry
	AtExit
)

// A Variable is the meaning in Go of a variable of a Proc. It is for searches and messages only.
type Variable struct {
	Role Role
	Time Time
	Name string
	Type types.Type // nil for Memory, and for a value that Go does not have
	Heap *memory.Heap
}

// A Local is a variable of the source, with its value over a loop's inputs.
type Local struct {
	Variable
	Value *logic.Expr
}

// About describes an input, a result or a step's variable.
func (c *Claim) About(v *logic.Expr) Variable { return c.about[v] }

// Locals returns the variables, parameters included, whose values a loop's Proc has at its start.
func (c *Claim) Locals(loop *logic.Proc) []Local { return c.locals[loop] }

// FunctionOf returns the function of which p is a part, or nil.
func (c *Claim) FunctionOf(p *logic.Proc) *Function { return c.functions[p] }

// A translator makes one attempt at a claim.
type translator struct {
	unit   *Unit
	goal   *Function
	b      *logic.Builder
	layout *memory.Layout
	claim  *Claim

	// footprints outlive the attempt. It is stale if one of them has grown.
	footprints map[version]*footprint
	stale      bool

	routines map[version]*routine
	reached  []*routine
	globals  map[*types.Var]*logic.Expr
	spend    func(steps int) error
	paid     int // expressions

	annotator
}

// A version is a function, with or without its own annotations.
type version struct {
	function *Function
	own      bool
}

// An abort is thrown to end a translation.
type abort struct{ error }

// Claim translates f and all that it reaches. It assumes the package's rules that
// are chosen. An error from spend ends it. It may be called concurrently.
func (f *Function) Claim(rules func(name string) bool, spend func(steps int) error) (*Claim, error) {
	return f.translate(spend, func(t *translator) { t.state(rules) })
}

// translate repeats some work, each time with a new translator, until it finds out nothing new.
func (f *Function) translate(spend func(steps int) error, work func(*translator)) (*Claim, error) {
	var t *translator
	var blocked *logic.Site
	dropped := map[string]bool{}
	layout := memory.NewLayout(func() { t.tick() })
	footprints := map[version]*footprint{}
	for {
		b := logic.NewBuilder()
		claim := &Claim{
			Function: f, Builder: b, Layout: layout,
			Tables: map[*memory.Heap]*Function{}, Stubs: map[*logic.Site]UnwrittenCall{}, Copies: map[*logic.Proc]types.Type{},
			about: map[*logic.Expr]Variable{}, locals: map[*logic.Proc][]Local{}, functions: map[*logic.Proc]*Function{},
		}
		t = &translator{
			unit: f.Unit, goal: f, b: b, layout: layout, claim: claim, annotator: newAnnotator(blocked, dropped),
			footprints: footprints, routines: map[version]*routine{}, globals: map[*types.Var]*logic.Expr{}, spend: spend,
		}
		merged, drops := layout.Merged(), len(dropped)
		if err := t.try(work); err != nil {
			return nil, err
		}
		if layout.Merged() != merged || t.blocked != blocked || len(dropped) != drops {
			blocked = t.blocked
			clear(footprints)
		} else if !t.stale {
			t.spend = nil // the searches use the layout too
			return claim, nil
		}
	}
}

// try does some work, and catches what is thrown.
func (t *translator) try(work func(*translator)) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case abort:
			err = thrown.error
		case unsupported:
			if t.optional != "" {
				t.dropped[t.optional] = true
			} else {
				t.blocked = thrown.Site
			}
		default:
			panic(thrown)
		}
	}()
	work(t)
	return nil
}

// tick pays for the work so far.
func (t *translator) tick() {
	if t.spend == nil {
		return
	}
	if err := t.spend(1000 + 2000*(t.b.Len()-t.paid)); err != nil {
		panic(abort{err})
	}
	t.paid = t.b.Len()
	if t.paid > maxExpressions || len(t.reached) > maxFunctions {
		panic(abort{fmt.Errorf("%w: it reaches more than %d functions or %d expressions", ErrTooLarge, maxFunctions, maxExpressions)})
	}
}

// newVar returns a variable that About knows.
func (t *translator) newVar(about Variable, s *logic.Sort) *logic.Expr {
	v := t.b.Var(about.Name, s)
	t.claim.about[v] = about
	return v
}

// addContracts leaves out those that could make proofs rest on each other, and makes hints of them.
func (t *translator) addContracts(goal *routine) {
	callers := map[*routine][]*routine{}
	var selves []*routine
	for _, r := range t.reached {
		for _, callee := range r.callees {
			callers[callee] = append(callers[callee], r)
		}
		if r.function == t.goal {
			selves = append(selves, r)
		}
	}
	called := closure([]*routine{goal}, func(r *routine) []*routine { return r.callees })
	recursive := closure(selves, func(r *routine) []*routine { return callers[r] })
	for _, r := range t.reached {
		switch {
		case !called[r] || r.function.code.Pkg == t.unit.prelude:
		case !recursive[r]:
			t.offer(r.function)
		case callers[r] != nil:
			t.unlessDropped(r.proc.Name, func() { t.claim.Hints = append(t.claim.Hints, r.specify()) })
		}
	}
}

// offer adds the contract of a written function.
func (t *translator) offer(f *Function) {
	t.unlessDropped(f.ID(), func() { t.claim.Contracts = append(t.claim.Contracts, Contract{f, t.routine(f, false).specify()}) })
}

// unlessDropped translates a part that the claim can do without. If that is outside the subset, later attempts skip it.
func (t *translator) unlessDropped(part string, translate func()) {
	if !t.dropped[part] {
		t.optional = part
		translate()
		t.optional = ""
	}
}

func closure(start []*routine, next func(*routine) []*routine) map[*routine]bool {
	found := map[*routine]bool{}
	for i := 0; i < len(start); i++ {
		if r := start[i]; !found[r] {
			found[r], start = true, append(start, next(r)...)
		}
	}
	return found
}
