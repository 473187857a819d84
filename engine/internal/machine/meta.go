package machine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A goalArgument is an argument whose meaning depends on the module of the caller.
type goalArgument struct {
	position int
	extra    int // how many arguments are added to it when it is called, or one of these:
}

const (
	aGrammarBody = -1 - iota
	aClause      // or a head
	aName        // anything else that names predicates, or holds goals
)

// declaredArguments reads the head in a meta_predicate declaration, which may be nil.
func declaredArguments(head term.Term) (found []goalArgument) {
	for i, mode := range term.Args(head) {
		if syntax.Sensitive(mode) {
			found = append(found, goalArgument{i, aName})
		}
	}
	return found
}

// libraryArguments returns the arguments of a built-in or library predicate that need their module.
func libraryArguments(f term.Functor) (found []goalArgument) {
	positions, extra := libraryPositions(f)
	for _, i := range positions {
		if 0 <= i && i < f.Arity {
			found = append(found, goalArgument{i, extra})
		}
	}
	return found
}

func libraryPositions(f term.Functor) (positions []int, extra int) {
	switch f {
	case term.Functor{Name: ",", Arity: 3}, term.Functor{Name: ";", Arity: 3}:
		return []int{0, 1}, 1
	case term.Functor{Name: "sequence", Arity: 4}, term.Functor{Name: "foldsubterms", Arity: 4}:
		return []int{0}, 3
	case term.Functor{Name: "sequence", Arity: 5}, term.Functor{Name: "optional", Arity: 4}:
		return []int{0, 1}, aName
	case term.Functor{Name: "sequence", Arity: 7}:
		return []int{0, 1, 2, 3}, aName
	case term.Functor{Name: "if_", Arity: 3}:
		return []int{0, 1, 2}, aName
	case term.Functor{Name: "/", Arity: 2}:
		return []int{1}, 0
	}
	switch f.Name {
	case ",", ";", "|", "->", "*->", "forall", "foreach", "call_cleanup":
		return []int{0, 1}, 0
	case `\+`, "not", "once", "ignore", "tnot", "not_exists", "sk_not", "fail_if", "time", "assertion", "call_nth", "call_delays",
		"call_residual_program", "get_residual", "initialization", "reduced", "countall", "notrace", "tabled_call",
		"with_output_to_codes", "with_output_to_chars":
		return []int{0}, 0
	case "findall", "tfindall", "bagof", "setof", "^", "limit", "offset", "order_by", "with_output_to", "freeze", "when", "with_mutex",
		"call_with_time_limit":
		return []int{1}, 0
	case "findnsols", "group_by":
		return []int{2}, 0
	case "mapargs", "mapsubterms", "map_list_to_pairs", "tfilter", "tpartition":
		return []int{0}, 2
	case "aggregate_all", "aggregate":
		return []int{f.Arity - 2}, 0
	case "distinct":
		return []int{f.Arity - 1}, 0
	case "setup_call_cleanup":
		return []int{0, 1, 2}, 0
	case "setup_call_catcher_cleanup":
		return []int{0, 1, 3}, 0
	case "catch", "catch_with_backtrace":
		return []int{0, 2}, 0
	case "call", "maplist", "foldl", "scanl", "convlist", "map_assoc", "rb_fold":
		return []int{0}, f.Arity - 1
	case "on_exception":
		return []int{1, 2}, 0
	case "include", "exclude", "checklist":
		return []int{0}, 1
	case "partition":
		return []int{0}, f.Arity - 3
	case "predsort":
		return []int{0}, 3
	case "rb_map":
		return []int{1}, f.Arity - 1
	case "rb_apply":
		return []int{2}, 2
	case "max_member", "min_member":
		if f.Arity == 3 {
			return []int{0}, 2
		}
	case "phrase", "call_dcg":
		return []int{0}, aGrammarBody
	case "assert", "asserta", "assertz", "retract", "retractall", "incr_assert", "incr_asserta", "incr_assertz", "incr_retract", "incr_retractall",
		"clause", "nth_clause", "predicate_property", "current_table", "get_call", "get_calls", "get_returns_for_call", "abolish_table_call", "abolish_table_subgoals":
		return []int{0}, aClause
	case "dynamic", "discontiguous", "multifile", "thread_local", "table", "untable", "abolish", "abolish_table_pred", "listing",
		"apply", "strip_module", "context_module", "delays_residual_program":
		return []int{0}, aName
	case ">>":
		return []int{1}, aName
	case "current_predicate":
		return []int{f.Arity - 1}, aName
	}
	return nil, 0
}

// GoalArguments returns which arguments a built-in calls, and how many it adds to each.
func GoalArguments(f term.Functor) (positions []int, extra int) {
	if positions, extra = libraryPositions(f); extra < 0 {
		return nil, 0
	}
	return positions, extra
}

// Named returns a query, which is written in a module, with the module before each
// private predicate that it names. See [syntax.Ops.ResolveQuery].
func (m *Machine) Named(module term.Atom, query term.Term) (term.Term, error) {
	if !m.Ops.Divided() {
		return query, nil
	}
	var named term.Term
	err := m.protect(func() { named = m.named(module, query, 0) })
	return named, err
}

// Start makes goal the machine's query, to be answered with the values of columns.
func (m *Machine) Start(goal term.Term, columns []term.Term) error {
	goal, err := m.Named(syntax.User, goal)
	if err != nil {
		return err
	}
	return m.startGoal(goal, columns)
}

// StartDirective is [Machine.Start] for a goal in a program's text, which cannot name private predicates.
func (m *Machine) StartDirective(module term.Atom, goal term.Term) error {
	return m.startGoal(syntax.Qualified(module, goal), nil)
}

func (p *Program) named(module term.Atom, goal term.Term, extra int) term.Term {
	f, callable := term.FunctorOf(goal)
	args := term.Args(goal)
	switch {
	case !callable || extra == aName || f == term.Functor{Name: ":", Arity: 2}:
		return goal
	case extra == aClause && f == term.Functor{Name: ":-", Arity: 2}:
		return term.New(":-", p.named(module, args[0], aClause), args[1])
	case extra == aGrammarBody:
		f.Arity += 2
	case extra > 0:
		f.Arity += extra
	}
	name := syntax.Predicate{Module: module, Functor: f}
	home, found := p.resolveQuery(name)
	if !found && extra != aClause {
		for _, a := range libraryArguments(home.Functor) {
			if home.Name == ">>" && len(args) == 2 {
				a.extra = 0
			}
			if a.position < len(args) {
				args[a.position] = p.named(module, args[a.position], a.extra)
			}
		}
		return term.New(f.Name, args...)
	}
	if _, inSight := p.Ops.Resolve(name, p.defines); inSight || !found {
		return goal
	}
	for _, a := range declaredArguments(p.Ops.Meta(module, home)) {
		if extra != aClause && a.position < len(args) {
			args[a.position] = term.New(":", module, args[a.position])
		}
	}
	return term.New(":", home.Module, term.New(f.Name, args...))
}

// A meaning is what [syntax.Ops.ResolveQuery] has found.
type meaning struct {
	home     syntax.Predicate
	found    bool
	revision int64
}

// resolveQuery keeps its results until some definition changes, since finding one may take a look at every module.
func (p *Program) resolveQuery(name syntax.Predicate) (home syntax.Predicate, found bool) {
	const maxMeanings, maxName = 1 << 10, 1 << 8
	if known, ok := p.meanings[name]; ok && known.revision == p.Ops.Revision() {
		return known.home, known.found
	}
	if p.meanings == nil || len(p.meanings) == maxMeanings {
		p.meanings = map[syntax.Predicate]meaning{}
	}
	if home, found = p.Ops.ResolveQuery(name, p.defines); len(name.Name) < maxName {
		p.meanings[name] = meaning{home, found, p.Ops.Revision()}
	}
	return home, found
}

// linkedBody is for those who look through rules. It returns the body as a goal in user, which calls by their flat
// names the predicates that it means at present. A part that cannot do without its module keeps that.
func (p *Program) linkedBody(r *rule) term.Term {
	f, _ := term.FunctorOf(r.head)
	if home := Unflat(f).Module; home != syntax.User || p.Ops.Divided() {
		return p.linked(home, r.body, 0)
	}
	return r.body
}

func (p *Program) linkedQuery(goal term.Term) term.Term {
	if !p.Ops.Divided() {
		return goal
	}
	return p.linked(syntax.User, p.named(syntax.User, goal, 0), 0)
}

func (p *Program) linked(module term.Atom, goal term.Term, extra int) term.Term {
	module, goal = syntax.Innermost(module, goal)
	f, callable := term.FunctorOf(goal)
	args, qualified := term.Args(goal), term.New(":", module, goal)
	if f.Arity += extra; !callable || f.Name == ":" {
		return qualified
	}
	home, own := p.Ops.Resolve(syntax.Predicate{Module: module, Functor: f}, p.defines)
	if own && p.Ops.Meta(module, home) == nil {
		return term.New(flat(home).Name, args...)
	}
	if inUser, hidden := p.Ops.Resolve(syntax.Predicate{Module: syntax.User, Functor: f}, p.defines); own || hidden || home.Functor != f || inUser.Functor != f {
		return qualified
	}
	for _, a := range libraryArguments(f) {
		if a.extra < 0 || a.position >= len(args) {
			return qualified
		}
		args[a.position] = p.linked(module, args[a.position], a.extra)
	}
	return term.New(f.Name, args...)
}
