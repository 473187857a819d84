package model_test

import (
	"math/big"
	"reflect"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/search/cubes/internal/model/modeltest"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/transform"
)

const text = `type place = Idle | Busy
type data
var Owner : proc
var Value : data
var Count : int
array At[proc] : place
array Seen[proc,proc] : bool
init (x) { At[x] = Idle && Count = 0 }
invariant () { Count < 0 }
unsafe (x y) { At[x] = Busy && At[y] = Busy }
transition take (x) requires { forall_other j. At[j] = Idle }
{ Owner := x; Value := .; Count := Count + 2; At[x] := Busy; Seen[i,j] := case | i = x : True | _ : Seen[j,i] }
`

func TestVariablesGetTheirTypes(t *testing.T) {
	type variable struct {
		name string
		kind model.Kind
		dims int
	}
	var got []variable
	for _, v := range modeltest.Read(t, text).Vars {
		got = append(got, variable{v.Name, v.Type.Kind, v.Dims})
	}
	want := []variable{{"Owner", model.Process, 0}, {"Value", model.Abstract, 0}, {"Count", model.Integer, 0}, {"At", model.Enumerated, 1}, {"Seen", model.Enumerated, 2}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the variables are %v", got)
	}
}

func TestTransitionMeansWhatItSays(t *testing.T) {
	sys := modeltest.Read(t, text)
	no, yes := 0, 1
	if sys.Vars[4].Type.Values[0] == "True" {
		no, yes = 1, 0
	}
	cells := func(indices ...int) (values []model.Value) {
		for _, i := range indices {
			values = append(values, model.Value{Index: i})
		}
		return values
	}
	in, free := modeltest.Instance{System: sys, N: 2}, func(int, int) model.Value { return model.Value{Index: 7} }
	start := model.State{cells(5), cells(0), {{Number: new(big.Rat)}}, cells(0, 0), cells(no, no, yes, no)}
	next := in.Step(start, model.Step{Args: []int{1}}, free)
	if next == nil || !in.Holds(start, sys.Init, nil) || in.Holds(next, sys.Init, nil) {
		t.Fatalf("the first step gives %v", next)
	}
	count := next[2][0].Number.String()
	if next[2] = nil; count != "2/1" || !reflect.DeepEqual(next, model.State{cells(1), cells(7), nil, cells(0, 1), cells(no, yes, yes, yes)}) {
		t.Errorf("the first step gives %v, with the count %s", next, count)
	}
	if next[2] = start[2]; in.Step(next, model.Step{Args: []int{0}}, free) != nil {
		t.Error("the universal guard is lost")
	}
	if len(sys.Bad) != 1 || sys.Bad[0].Params != 2 || len(sys.Hints) != 1 || sys.Hints[0].Formula.Op != model.Below {
		t.Errorf("the bad states are %+v, and the hints %+v", sys.Bad, sys.Hints)
	}
}

// changed lifts the model with each name of its clauses changed.
func changed(t *testing.T, change func(term.Atom) term.Atom, edit func([]transform.Clause) []transform.Clause) *model.System {
	var rename func(term.Term) term.Term
	rename = func(t term.Term) term.Term {
		c, ok := t.(*term.Compound)
		if !ok {
			return t
		}
		args := term.Args(c)
		for i := range args {
			args[i] = rename(args[i])
		}
		return term.New(change(c.Name()), args...)
	}
	_, problem := modeltest.Problem(t, text, "safe")
	var clauses []transform.Clause
	for _, c := range problem.Clauses() {
		clauses = append(clauses, transform.Clause{Head: rename(c.Head), Body: term.Args(rename(term.New("body", c.Body...)))})
	}
	sys, _ := model.Lift(fixture.Must(proof.NewRecorder(transform.Source{Clauses: edit(clauses)})), problem)
	return sys
}

func TestStructureCountsAndNotNames(t *testing.T) {
	names := map[term.Atom]term.Atom{"member": "at", "at": "in", "write": "const", "const": "all", "state": "typed", "step": "go", "s": "world"}
	rename := func(name term.Atom) term.Atom {
		if names[name] != "" {
			return names[name]
		}
		return name
	}
	sys := changed(t, rename, func(clauses []transform.Clause) []transform.Clause { return clauses })
	if sys == nil || !reflect.DeepEqual(sys.Transitions, modeltest.Read(t, text).Transitions) {
		t.Errorf("with other names the system is %+v", sys)
	}
	for _, extra := range []string{"at(_, _)", "in(_, _, _)", "typed(_)"} {
		more := func(clauses []transform.Clause) []transform.Clause {
			return append(clauses, transform.Clause{Head: fixture.Term(extra)})
		}
		if changed(t, rename, more) != nil {
			t.Errorf("with the fact %s there is still a system", extra)
		}
	}
}
