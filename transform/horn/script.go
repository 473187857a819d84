package horn

import (
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// A script is what the commands so far have declared and asserted.
type script struct {
	sorts         map[string]*sort
	functions     map[string]*function
	scope         map[string][]*expr // what each bound name stands for, innermost last
	boolean       *sort
	predicates    []*function
	compared      []*sort // those whose disequality is used
	rules         map[term.Atom][]syntax.Clause
	queries       []query
	checked       lexer.Position // of check-sat
	work, allowed int
	meter         translate.Meter
}

// A role is what kind of thing a function or an expression is.
type role int

const (
	predicate role = iota
	constructor
	selector
	tester
	core       // an operator of SMT-LIB's Core theory
	quantifier // forall or exists
	variable
)

// A function is a symbol that can be applied.
type function struct {
	role   role
	name   string
	at     lexer.Position
	params []*sort
	result *sort
	of     *function // the constructor of a selector or a tester
	field  int       // of a selector
}

func run(doc *document, m translate.Meter) *script {
	s := &script{allowed: maxWork + workPerByte*doc.EndPos.Offset, meter: m, functions: map[string]*function{}, scope: map[string][]*expr{}, boolean: &sort{name: "Bool", value: term.Atom("false")}}
	s.rules = map[term.Atom][]syntax.Clause{}
	s.sorts = map[string]*sort{"Bool": s.boolean}
	for _, name := range []string{"false", "true"} {
		s.functions[name] = &function{role: constructor, name: name, result: s.boolean}
		s.boolean.constructors = append(s.boolean.constructors, s.functions[name])
	}
	for _, name := range strings.Fields("not and or => xor = distinct ite") {
		s.functions[name] = &function{role: core, name: name}
	}
	exited := false
	for _, x := range doc.Commands {
		if exited {
			translate.Refuse(x.Pos, "nothing may follow (exit)")
		}
		m.Count(1)
		s.command(x)
		exited = x.head() == "exit"
	}
	if s.checked.Line == 0 {
		translate.Refuse(doc.EndPos, "the file has no (check-sat): add it after the last assertion")
	}
	return s
}

func (s *script) command(x *sexp) {
	name := x.list(1, "a command in brackets")[0].name()
	switch name {
	case "set-info", "set-option", "get-info", "get-model", "get-proof", "get-unsat-core", "echo", "exit":
		return
	}
	if s.checked.Line != 0 {
		beyond(x.Pos, "%s after check-sat", name)
	}
	switch name {
	case "set-logic":
		if logic := x.tuple(2, "(set-logic HORN)")[1]; logic.name() != "HORN" {
			beyond(logic.Pos, "the logic %s", logic.name())
		}
	case "declare-datatype":
		parts := x.tuple(3, "(declare-datatype NAME (CONSTRUCTOR...))")
		s.datatypes(parts[1:2], parts[2:])
	case "declare-datatypes":
		s.mutualDatatypes(x)
	case "declare-fun":
		parts := x.tuple(4, "(declare-fun NAME (SORT...) Bool)")
		s.predicate(parts[1], parts[2].list(0, "a list of sorts"), parts[3])
	case "declare-const":
		parts := x.tuple(3, "(declare-const NAME Bool)")
		s.predicate(parts[1], nil, parts[2])
	case "assert":
		s.assert(x.Pos, s.sorted(x.tuple(2, "(assert FORMULA)")[1], s.boolean))
	case "check-sat":
		x.tuple(1, "(check-sat)")
		s.checked = x.Pos
	default:
		beyond(x.Items[0].Pos, "the command %s", name)
	}
}

func (s *script) predicate(name *sexp, params []*sexp, result *sexp) {
	p := s.declare(name, function{role: predicate})
	for _, x := range params {
		p.params = append(p.params, s.sort(x))
	}
	if p.result = s.sort(result); p.result != s.boolean {
		beyond(result.Pos, "an uninterpreted function (%s, of sort %s)", p.name, p.result.name)
	}
	s.predicates = append(s.predicates, p)
}

func (s *script) declare(name *sexp, f function) *function {
	f.name, f.at = name.name(), name.Pos
	if old := s.functions[f.name]; old != nil && old.at.Line == 0 {
		translate.Refuse(f.at, "%s is built in", f.name)
	} else if old != nil {
		translate.Refuse(f.at, "%s is already declared, on line %d", f.name, old.at.Line)
	}
	s.functions[f.name] = &f
	return &f
}

func (s *script) sort(x *sexp) *sort {
	if x.Open {
		refuseIndexed(x)
		beyond(x.Pos, "a sort with parameters")
	}
	found := s.sorts[x.name()]
	if found == nil {
		refuseTheory(x.Pos, x.name())
		translate.Refuse(x.Pos, "the sort %s is not declared%s", x.name(), statement.Suggest(x.name(), slices.Sorted(maps.Keys(s.sorts))))
	}
	return found
}

// refuseIndexed names the theory of a list such as (Array A B) or (_ BitVec 8).
func refuseIndexed(x *sexp) {
	for _, item := range x.Items[:min(2, len(x.Items))] {
		refuseTheory(item.Pos, item.Symbol)
	}
}
