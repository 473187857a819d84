package logic

import "github.com/pleat/pleat/engine/syntax"

// A Status says how a run ends.
type Status int64

// The ways to end.
const (
	Returned Status = iota
	Failed
	Outside // it has left the subset of Go that has a translation
)

// A Proc is the code from a function's entry, or from the head of one of its loops, to its return.
type Proc struct {
	Name string     // unique in a claim, and the same in every claim
	Pos  syntax.Pos // of the function or the loop
	// Entry is the function's own Proc if this one is a loop's, and otherwise nil.
	Entry *Proc
	// In are variables for its inputs. Out and Status are variables by which a [Spec] speaks
	// of the end of a run. All the Procs of a function share those.
	In, Out []*Expr
	Status  *Expr
	// Given are formulas over In that are true whenever a Go program comes here.
	Given []*Expr
	// Steps are taken in order, until one ends the run. If none does, the status is Outside.
	Steps []Step
}

// An Action is what a step does.
type Action uint8

// The actions.
const (
	Check  Action = iota // end with Site.Ends unless Holds is true
	Choose               // give Vars any values of their sorts that make Holds true; if there are none, there is no run
	Call                 // run Callee on Args, with its results in Vars; end with its Status unless it returns
	Jump                 // as Call, and then return Vars
	Return               // return Args
)

// A Step is skipped unless When is true. Its expressions are over the inputs and the variables of earlier steps.
type Step struct {
	Action Action
	When   *Expr
	Holds  *Expr
	Callee *Proc
	Args   []*Expr
	Vars   []*Expr
	Status *Expr // a variable
	Site   *Site
}

// A Site is the source of a step. Only Ends has a part in what the step means.
type Site struct {
	Ends      Status // of a Check: Failed or Outside
	Pos       syntax.Pos
	Kind      SiteKind
	Condition string // as a message says it; of an Unwritten choice, the function's name
}

// A SiteKind says why a step is there.
type SiteKind uint8

// The kinds of site.
const (
	Code     SiteKind = iota // a panic, a construct outside the subset, or a call
	Requires                 // of a callee
	Ensures                  // and so on for the function's own annotations
	Modifies
	Invariant
	Assert
	Decreases
	Overflow
	Capacity  // the choice of a grown slice's capacity
	MapOrder  // the choice of a map's next key
	Unwritten // the choice of what a pending or trusted function does
	Sharing   // the choice of whether the heaps of a generic function overlap
	Known     // a choice of nothing, whose condition is true in every run of a Go program
	Room      // a choice of nothing, whose condition is that memory is not exhausted
	Rule      // an assumption of a package, in a Spec; its name is the condition
)

// A Flow is what a Proc's steps come to, over its inputs and the steps' variables.
type Flow struct {
	Taken   []*Expr // for each step: When is true, and no earlier step has ended the run
	Status  *Expr
	Results []*Expr // zero unless the status is Returned
}

// Flow works out p's flow.
func (p *Proc) Flow() Flow {
	b := p.Status.Builder
	returned := b.Int(int64(Returned))
	f := Flow{Taken: make([]*Expr, len(p.Steps)), Status: b.Int(int64(Outside))}
	for _, out := range p.Out {
		f.Results = append(f.Results, b.Zero(out.Sort))
	}
	alive := b.True
	for i, s := range p.Steps {
		f.Taken[i] = alive.And(s.When)
		// At most one step ends the run, so the order of the cases does not matter.
		ends, status, values := b.True, returned, s.Args
		switch s.Action {
		case Check:
			ends, status, values = s.Holds.Not(), b.Int(int64(s.Site.Ends)), nil
		case Choose:
			continue
		case Call:
			ends, status, values = s.Status.Eq(returned).Not(), s.Status, nil
		case Jump:
			status, values = s.Status, s.Vars
		}
		f.Status = f.Taken[i].And(ends).Ite(status, f.Status)
		for j, v := range values {
			f.Results[j] = f.Taken[i].Ite(v, f.Results[j])
		}
		alive = alive.And(s.When.And(ends).Not())
	}
	return f
}

// A Spec says that, whatever values the inputs and the ghosts have, if Pre is true then a
// run of Proc that ends has returned, and Post is true. Post may speak of Proc.Out too.
type Spec struct {
	Name      string
	Proc      *Proc
	Ghosts    []*Expr // further variables
	Pre, Post []Conjunct
}

// A Conjunct is a formula, with its source if it has one.
type Conjunct struct {
	Formula *Expr
	Site    *Site
}
