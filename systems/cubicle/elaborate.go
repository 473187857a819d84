package cubicle

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/translate"
)

// A rule is a set of states, or of steps from them: those in which some distinct
// processes, the parameters, satisfy all three conditions.
type rule struct {
	name       string
	at         lexer.Position
	parameters []term.Var
	guard      expr
	all        expr   // holds of every process as this
	pairs      expr   // holds of every two distinct processes as this and that
	next       []expr // the new value of each slot, a field's being that of this; nil if it is no step
}

// A system is a model whose names and types are right.
type system struct {
	*layout
	init                            *rule
	unsafe, invariants, transitions []*rule
	processNames                    []string // by variable
}

func (s *system) newProcess(name string) term.Var {
	s.processNames = append(s.processNames, name)
	return term.Var(len(s.processNames) - 1)
}

type elaborator struct {
	*system
	*budget
	predicates map[string]*macro
	parameters []term.Var // of the block at hand
	needs      pointerUse
}

// elaborate goes through the model again if it finds that pointers need a richer layout.
func elaborate(doc *document, work *budget) *system {
	for use := (pointerUse{}); ; {
		e := &elaborator{
			system: &system{layout: declare(doc, use), processNames: make([]string, firstFree)},
			budget: work, predicates: map[string]*macro{},
		}
		e.document(doc)
		if e.needs == use {
			return e.system
		}
		use = e.needs
	}
}

func (e *elaborator) document(doc *document) {
	for _, d := range doc.Declarations {
		e.block = d.Pos
		switch {
		case d.Predicate != nil:
			e.define(d.Predicate)
		case d.Transition != nil:
			e.transitions = append(e.transitions, e.transition(d.Transition))
		case d.Block != nil:
			e.states(d.Block)
		}
	}
	if e.init == nil {
		translate.Refuse(doc.EndPos, "the model has no init block")
	}
	if e.unsafe == nil {
		translate.Refuse(doc.EndPos, "the model has no unsafe block, so it claims nothing")
	}
}

func (e *elaborator) newRule(name string, parameters []lowerName, guard *formula) (*rule, *scope) {
	var names *scope
	e.parameters, names = e.bind(parameters, nil)
	r := &rule{name: name, at: e.block, parameters: e.parameters, guard: truth, all: truth, pairs: truth}
	if guard != nil {
		r.guard = e.formula(guard, names)
	}
	return r, names
}

func (e *elaborator) states(b *block) {
	r, _ := e.newRule(b.Kind, b.Parameters, b.Body)
	switch {
	case b.Kind == "unsafe":
		e.unsafe = append(e.unsafe, r)
	case b.Kind == "invariant": // like unsafe, it describes states that are never reached
		e.invariants = append(e.invariants, r)
	case e.init != nil:
		translate.Refuse(r.at, "the model already has an init block, on line %d", e.init.at.Line)
	default: // the parameters of init are universal, and need not be distinct
		for _, p := range r.parameters {
			e.spend(term.Size(r.guard))
			r.guard = quantify("forall", p, r.guard)
		}
		r.parameters, e.init = nil, r
	}
}

func (e *elaborator) transition(t *transition) *rule {
	r, names := e.newRule(t.Name, t.Parameters, t.Guard)
	for i, l := range t.Lets {
		e.spend(i)
		names = &scope{l.Name.Text, e.value(l.Value, names), names}
	}
	e.spend(len(e.slots))
	r.next = make([]expr, len(e.slots))
	for _, u := range t.Updates {
		e.update(r, u, names)
	}
	for i, s := range e.slots {
		if r.next[i] == nil && s.field {
			r.next[i] = cell{i, this}.expr()
		} else if r.next[i] == nil {
			r.next[i] = cell{slot: i}.expr()
		}
	}
	return r
}

func (e *elaborator) update(r *rule, u *update, names *scope) {
	sym := e.target(r, u)
	var only expr = truth // the processes whose field is assigned
	if indexes := u.Target.Indexes; len(indexes) > 0 && u.Cases == nil {
		only = same(this, e.index(indexes[0], names))
	} else if len(indexes) > 0 {
		j := indexes[0]
		if _, bound := names.find(j.Name); bound || !j.plain() || !isLower([]rune(j.Name)[0]) {
			translate.Refuse(j.Pos, "a case updates every process, so its index must be a new name, as in `%s[j] := case | j = x : ...`", sym.Name.Text)
		}
		names = &scope{j.Name, value{sort: e.process, expr: this}, names}
	}

	branches := u.Cases
	if u.Value != nil {
		branches = []*branch{{Value: u.Value}}
	}
	var conditions []expr
	var values []value
	for i, b := range branches {
		switch last := i == len(branches)-1; {
		case !last && b.Condition == nil:
			translate.Refuse(branches[i+1].Pos, "this branch comes after `_`, so it is never taken")
		case last && b.Condition != nil:
			translate.Refuse(b.Pos, "a case must end with a branch `| _ : ...`")
		case !last:
			conditions = append(conditions, e.formula(b.Condition, names))
		}
		values = append(values, e.valueOf(sym.sort, b.Value, names))
	}
	firstMatch := func(part func(value) expr) expr {
		if u.Any {
			return anything
		}
		result := part(values[len(conditions)])
		for i, c := range slices.Backward(conditions) {
			result = choose(c, part(values[i]), result)
		}
		return result
	}

	if sym.sort != e.process {
		r.next[sym.slot] = choose(only, firstMatch(func(v value) expr { return v.expr }), cell{sym.slot, this}.expr())
		return
	}
	r.next[sym.slot] = firstMatch(func(v value) expr { return e.place(this, v) })
	if e.compared {
		r.next[sym.where] = firstMatch(e.where)
	}
}

// target returns the symbol that an update assigns.
func (e *elaborator) target(r *rule, u *update) *symbol {
	t := u.Target
	if e.constructors[t.Name] != nil || t.Call || t.Arithmetic != nil {
		translate.Refuse(t.Pos, "only a variable or an array can be assigned")
	}
	sym := e.symbol(t, nil)
	switch {
	case sym.Kind == "const":
		translate.Refuse(t.Pos, "%s is a constant, and cannot be assigned", t.Name)
	case r.next[sym.slot] != nil:
		translate.Refuse(t.Pos, "%s is assigned twice in this transition: use one case", t.Name)
	case u.Any && sym.Kind == "array":
		translate.Refuse(t.Pos, "only a global variable can be given any value, not the array %s", t.Name)
	}
	return sym
}
