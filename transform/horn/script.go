package horn

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/translate"
)

// A script is what the commands so far have declared.
type script struct {
	*source
	families  map[string]*family
	functions map[string]*function
	operators map[string]*function // of the theories, and the numbers met so far
	scope     map[string][]*expr   // what each bound name stands for, innermost last
	labels    map[string]*expr     // given by :named
	boolean   *sort
	unsettled []*sort // those that are not yet known to have a value

	predicates []*function
	datatypes  []*sort
	// assert is given each formula that must be true.
	assert func(at sexp, e *expr)
	former bool // the clauses are for an earlier trace

	stated, asked  sexp // the first assert or rule, and the check-sat or query
	byRules        bool // those are rule and query
	asksModel      bool
	inRule         bool // the variables of declare-var are in scope
	binders        int  // the variables that are bound around what is being checked
	depth, nesting int  // of the checker's recursion, and of sorts within that
	work, allowed  int
}

// A role is what kind of thing a function or an expression is.
type role uint8

const (
	predicate role = iota
	constructor
	selector
	tester
	builtin    // an operator of a theory
	quantifier // forall or exists
	variable
	number
	macro // made by define-fun
)

// A function is a symbol that can be applied.
type function struct {
	role   role
	name   string
	at     sexp // of its declaration
	params []*sort
	result *sort

	of      *function   // the constructor of a selector or a tester
	fields  []*function // a constructor's selectors
	index   int         // of a constructor in its sort, or of a selector in its constructor
	generic *family     // if this stands for a constructor or selector of each instance
	value   term.Term   // of a number
	body    *definition // of a macro, or of a variable of declare-var
}

// atom returns f's name in the translation. A predicate's is put between bars if
// Prolog could give it a meaning. No name of SMT-LIB has a bar, so none is taken twice.
func (f *function) atom() term.Atom {
	name := term.Atom(f.name)
	plain := strings.IndexFunc(f.name, unicode.IsLetter) == 0 && name != "term_expansion" && name != "goal_expansion"
	if f.role == predicate && (!plain || syntax.Protected(term.Functor{Name: name, Arity: len(f.params)})) {
		return "|" + name + "|"
	}
	return name
}

// pattern applies f to the variables from first on.
func (f *function) pattern(first int) term.Term {
	args := make([]term.Term, len(f.params))
	for i := range args {
		args[i] = term.Var(first + i)
	}
	return term.New(f.atom(), args...)
}

func newScript(name, text string, m translate.Meter) *script {
	s := &script{
		source: &source{name: name, text: text, meter: m}, allowed: maxWork + workPerByte*len(text),
		functions: map[string]*function{}, operators: map[string]*function{}, scope: map[string][]*expr{}, labels: map[string]*expr{},
		boolean: &sort{name: "Bool", value: boolean(false)},
	}
	s.families = map[string]*family{"Bool": {instances: map[string]*sort{"Bool": s.boolean}}}
	for i, name := range []string{"false", "true"} {
		s.functions[name] = &function{role: constructor, name: name, result: s.boolean, index: i}
		s.boolean.constructors = append(s.boolean.constructors, s.functions[name])
	}
	for name := range strings.FieldsSeq(coreOperators + " " + theoryOperators) {
		s.operators[name] = &function{role: builtin, name: name}
	}
	for name := range strings.FieldsSeq(coreOperators) { // a file may take the other names for itself
		s.functions[name] = s.operators[name]
	}
	return s
}

// run carries out the commands, up to exit.
func (s *script) run() {
	x, found := s.source.command()
	for ; found && x.head() != "exit"; x, found = s.source.command() {
		s.command(x)
	}
	if s.asked.src == nil {
		x.refuse("the file has no (check-sat) or (query ...): add it after the last assertion")
	}
}

func (s *script) command(x sexp) {
	parts := x.list(1, "a command in brackets")
	name := parts[0].name()
	switch {
	case name == "get-model":
		s.asksModel = true
		return
	case strings.HasPrefix(name, "get-"), name == "set-info", name == "set-option", name == "set-logic", name == "echo", name == "push":
		return
	case s.asked.src != nil && (name == "pop" || name == "reset" || name == "reset-assertions" || name == "eval"):
		return
	case s.asked.src != nil:
		x.beyond("%s after %s", name, s.asked.head())
	}
	switch name {
	case "define-sort":
		s.defineSort(x.tuple(4, "(define-sort NAME (PARAMETER...) SORT)"))
	case "declare-datatype":
		parts = x.tuple(3, "(declare-datatype NAME (CONSTRUCTOR...))")
		s.declareDatatypes(s.datatype(parts[1], parts[2]))
	case "declare-datatypes":
		s.mutualDatatypes(x)
	case "declare-fun":
		parts = x.tuple(4, "(declare-fun NAME (SORT...) Bool)")
		s.predicate(parts[1], parts[2].list(0, "a list of sorts"), parts[3:])
	case "declare-const":
		parts = x.tuple(3, "(declare-const NAME Bool)")
		s.predicate(parts[1], nil, parts[2:])
	case "declare-rel":
		parts = x.list(3, "(declare-rel NAME (SORT...))")
		s.predicate(parts[1], parts[2].list(0, "a list of sorts"), nil)
	case "declare-var":
		parts = x.tuple(3, "(declare-var NAME SORT)")
		s.recent(x)
		s.declare(parts[1], &function{role: variable, body: &definition{result: s.variable(parts[1], parts[2])}})
	case "define-fun":
		parts = x.tuple(5, "(define-fun NAME ((NAME SORT)...) SORT BODY)")
		s.defineFunction(parts[1], parts[2].list(0, "a list of (NAME SORT)"), parts[3], parts[4])
	case "define-const":
		parts = x.tuple(4, "(define-const NAME SORT BODY)")
		s.defineFunction(parts[1], nil, parts[2], parts[3])
	case "assert":
		s.dialect(x, false)
		s.assert(x, s.sorted(x.tuple(2, "(assert FORMULA)")[1], s.boolean))
	case "rule":
		s.dialect(x, true)
		s.assert(x, s.sorted(x.list(2, "(rule FORMULA)")[1], s.boolean))
	case "check-sat":
		x.tuple(1, "(check-sat)")
		fallthrough
	case "check-sat-using":
		s.dialect(x, false)
		s.asked = x
	case "query":
		s.dialect(x, true)
		s.asked = x
		sought := s.query(x.list(2, "(query PREDICATE)")[1])
		if sought.has(denies) { // to forbid that would be to add a rule
			sought.at.refuse("a query may not negate a predicate")
		}
		s.assert(x, s.not(sought))
	case "declare-sort":
		parts[0].beyond("an uninterpreted sort (declare-sort)")
	default:
		parts[0].beyond("the command %s", name)
	}
	s.inRule = false
}

// dialect keeps z3's rule and query apart from assert and check-sat. To z3 the
// assertions are no rules, and check-sat does not see the rules.
func (s *script) dialect(x sexp, rules bool) {
	if s.stated.src == nil {
		s.stated, s.byRules = x, rules
	} else if s.byRules != rules {
		x.refuse("%s does not go with the %s on line %d: use assert and check-sat, or rule and query", x.head(), s.stated.head(), s.stated.pos().Line)
	}
	s.inRule = rules
}

// query checks what z3's query asks for: a formula, or a predicate with any arguments.
func (s *script) query(x sexp) *expr {
	s.recent(x)
	if x.isList() {
		return s.sorted(x, s.boolean)
	}
	p := s.functions[x.name()]
	if p == nil || p.role != predicate {
		return s.sorted(x, s.boolean)
	}
	var args []*expr
	for _, t := range p.params {
		args = append(args, s.node(x, &function{role: variable}, t))
	}
	return s.node(x, p, s.boolean, args...)
}

// predicate declares a function whose result, if one is given, must be Bool.
func (s *script) predicate(name sexp, params, result []sexp) {
	p := s.declare(name, &function{role: predicate, result: s.boolean})
	for _, x := range params {
		p.params = append(p.params, s.sort(x, nil))
	}
	for _, x := range result {
		if t := s.sort(x, nil); t != s.boolean {
			x.beyond("an uninterpreted function (%s, of sort %s)", p.name, t.name)
		}
	}
	s.predicates = append(s.predicates, p)
}

func (s *script) declare(name sexp, f *function) *function {
	f.name, f.at = declared(name), name
	if old := s.functions[f.name]; old != nil && old.at.src == nil {
		name.refuse("%s is built in", f.name)
	} else if old != nil {
		name.refuse("%s is already declared, on line %d", f.name, old.at.pos().Line)
	}
	s.functions[f.name] = f
	return f
}

// declared returns a name that may come to stand in a trace.
func declared(x sexp) string {
	if !utf8.ValidString(x.name()) {
		x.refuse("this name is not UTF-8 text: save the file as UTF-8")
	}
	return x.name()
}
