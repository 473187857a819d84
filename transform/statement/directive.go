package statement

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// directives lists what a misspelt directive may have meant.
var directives = []string{
	"property/2", "theorem/2", "assume/2", "fair/1", "weak_fair/1", "strong_fair/1", "symmetric/1",
	"table/1", "dynamic/1", "discontiguous/1", "initialization/1", "use_module/1", "ensure_loaded/1", "include/1", "module/2", "op/3",
}

// actions lists the directives, beside calls to the file's own predicates, that
// the engine runs as it loads a file.
var actions = []string{"initialization/1", "initialization/2", "assert/1", "asserta/1", "assertz/1", "retract/1", "retractall/1"}

// harmlessFlags lists the flags that change neither the reading of a clause nor
// what a proof takes it to mean.
var harmlessFlags = []term.Atom{
	"verbose", "verbose_load", "autoload", "optimise", "gc", "debug", "generate_debug_info",
	"last_call_optimisation", "stack_limit", "table_space", "answer_write_options", "toplevel_print_anon",
}

// assumedFlags gives the values that a proof takes flags to have.
var assumedFlags = map[term.Atom]term.Atom{"occurs_check": "true", "unknown": "error"}

func (f *File) directive(d syntax.Clause) error {
	p, ok := term.FunctorOf(d.Term)
	if !ok {
		return errorAt(d.Pos, "a directive must be an atom or a compound term")
	}
	if term.Size(d.Term) > maxClauseSize {
		return tooLarge(d.Pos, "directive")
	}
	args, isOwn := term.Args(d.Term), f.find(d.In(), p, false) != nil
	switch name := indicator(p); name {
	case "property/2", "theorem/2", "assume/2":
		d.Term = args[1]
		return f.claim(Kind(p.Name), args[0], d)
	case "fair/1":
		d.Term = args[0]
		f.Fair = append(f.Fair, Claim{Kind: Fairness, Clause: d})
	case "weak_fair/1", "strong_fair/1", "symmetric/1":
		d.Term = args[0]
		switch c := (Claim{Kind: Kind(p.Name), Clause: d}); {
		case isOwn:
			f.runsGoal(d.Pos)
		case c.Kind == Symmetry:
			f.Symmetric = append(f.Symmetric, c)
		default:
			f.FairActions = append(f.FairActions, c)
		}
	case "table/1", "discontiguous/1":
		return f.declareAll(d.In(), args[0], d.Pos, "")
	case "dynamic/1", "multifile/1":
		return f.declareAll(d.In(), args[0], d.Pos, "is "+string(p.Name))
	case ",/2":
		return f.sequence(d)
	case "module/2", "export/1", "meta_predicate/1", "mode/1", "style_check/1":
	case "import/1":
		f.imports(d.In(), args[0], d.Pos)
	case "set_prolog_flag/2":
		flag, _ := args[0].(term.Atom)
		if isOwn { // the engine runs it as a goal, and so runs the file's own
			f.runsGoal(d.Pos)
		} else if assumed, ok := assumedFlags[flag]; ok {
			if args[1] != assumed && f.open == nil {
				f.open = errorAt(d.Pos, "a proof takes the flag %s to be %s: remove this directive", flag, assumed)
			}
		} else if !slices.Contains(harmlessFlags, flag) {
			f.mayAddClauses(d.Pos, "the flag "+syntax.Format(args[0]), "it may change how the text is read, so remove it")
		}
	case "if/1", "elif/1", "else/0", "endif/0":
		return errorAt(d.Pos, "conditional compilation (%s) is not supported: keep the clauses of one branch", name)
	case "use_module/1", "use_module/2", "ensure_loaded/1", "reexport/1", "reexport/2":
		if _, ok := term.As(args[0], "library", 1); !ok {
			f.mayAddClauses(d.Pos, name, "use include/1")
		} else if renames(d.Term) && f.open == nil {
			f.open = errorAt(d.Pos, "prove knows the library's predicates by their own names only: remove `as`")
		}
	default:
		if !isOwn && !slices.Contains(actions, name) {
			return errorAt(d.Pos, "unknown directive %s%s", name, Suggest(name, directives))
		}
		f.runsGoal(d.Pos)
	}
	return nil
}

func (f *File) runsGoal(at syntax.Pos) {
	f.mayAddClauses(at, "this directive", "remove it, and run its goal with `pleat query`")
}

// sequence takes the directives of a conjunction in turn. The engine passes over
// a claim, and the reader obeys a directive, only where it stands first or alone.
func (f *File) sequence(d syntax.Clause) error {
	alone := []string{"property/2", "theorem/2", "assume/2", "fair/1", "op/3", "include/1", "module/2"}
	for _, d.Term = range term.Flatten(",", d.Term) {
		if p, _ := term.FunctorOf(d.Term); slices.Contains(alone, indicator(p)) {
			return errorAt(d.Pos, "write %s as a directive of its own", indicator(p))
		}
		if err := f.directive(d); err != nil {
			return err
		}
	}
	return nil
}

// declareAll declares each predicate that specs names. If fault is not empty, it
// says what keeps them from having a logical reading.
func (f *File) declareAll(module, specs term.Term, at syntax.Pos, fault string) error {
	module, specs = syntax.Unqualified(module, specs)
	p, ok := term.FunctorOf(specs)
	if !ok {
		return errorAt(at, "expected Name/Arity in this declaration")
	}
	args := term.Args(specs)
	switch p {
	case term.Functor{Name: term.Nil}:
		return nil
	case term.Functor{Name: ",", Arity: 2}, term.Functor{Name: term.Cons, Arity: 2}:
		if err := f.declareAll(module, args[0], at, fault); err != nil {
			return err
		}
		return f.declareAll(module, args[1], at, fault)
	case term.Functor{Name: "as", Arity: 2}:
		for _, option := range term.Flatten(",", args[1]) {
			name, _ := option.(term.Atom)
			if !slices.Contains([]term.Atom{"variant", "subsumptive", "incremental", "opaque", "shared", "private"}, name) {
				fault = "is declared `as " + syntax.Format(option) + "`"
			}
		}
		return f.declareAll(module, args[0], at, fault)
	case term.Functor{Name: "/", Arity: 2}, term.Functor{Name: "//", Arity: 2}:
		if p, ok = indicated(specs); !ok {
			return errorAt(at, "expected Name/Arity in this declaration")
		}
		module, _ = syntax.Unqualified(module, args[0])
	default:
		if p.Arity == 0 {
			return errorAt(at, "expected Name/Arity in this declaration")
		}
		if slices.ContainsFunc(args, func(mode term.Term) bool { return !isVar(mode) }) {
			fault = "has a mode-directed table"
		}
	}
	own, err := f.declare(module, p, at)
	switch {
	case err != nil:
	case fault != "":
		own.refuse(errorAt(at, "%s %s, so its clauses do not fix its answers: remove that declaration", indicator(p), fault))
	case len(own.rules) == 0 && inLibrary(p):
		own.refuse(errorAt(at, "%s is declared but has no clause, which hides the library's: remove that declaration", indicator(p)))
	case len(own.rules) == 0 && slices.ContainsFunc(f.Ops.Path(own.home)[1:], func(q syntax.Predicate) bool { return f.homes[q] != nil }):
		own.refuse(errorAt(at, "%s is declared but has no clause, which hides another module's: move that declaration there", indicator(p)))
	}
	return err
}

// indicated returns the predicate of Name/Arity, or of Name//Arity.
func indicated(spec term.Term) (term.Functor, bool) {
	p, _ := term.FunctorOf(spec)
	if p.Arity != 2 || p.Name != "/" && p.Name != "//" {
		return term.Functor{}, false
	}
	args := term.Args(spec)
	_, args[0] = syntax.Unqualified(nil, args[0])
	name, isAtom := args[0].(term.Atom)
	arity, isInt := args[1].(term.Int)
	ok := isAtom && isInt && arity >= 0
	if p.Name == "//" {
		arity += 2
	}
	return term.Functor{Name: name, Arity: int(arity)}, ok
}

func (f *File) claim(kind Kind, name term.Term, c syntax.Clause) error {
	atom, ok := name.(term.Atom)
	if !ok || atom == "" {
		return errorAt(c.Pos, "the name of a claim must be an atom, such as mutex")
	}
	if strings.HasPrefix(string(atom), "$") {
		return errorAt(c.Pos, "names that start with $ are reserved: give this claim another")
	}
	if first, taken := f.claimed[string(atom)]; taken {
		return errorAt(c.Pos, "a claim named %s is already stated at %s", atom, first)
	}
	f.claimed[string(atom)] = c.Pos
	_, implies := term.As(c.Term, "=>", 2)
	_, equals := term.As(c.Term, "<=>", 2)
	switch {
	case kind == Property && (implies || equals):
		return errorAt(c.Pos, "a property is a formula about states: state an implication with theorem/2")
	case kind != Property && !implies && !equals:
		return errorAt(c.Pos, "%s must have the form (Left => Right) or (Left <=> Right); write (true => Goal) for a plain goal", atom)
	case kind == Assumption:
		f.Assumptions = append(f.Assumptions, Claim{string(atom), kind, c})
	default:
		f.Claims = append(f.Claims, Claim{string(atom), kind, c})
	}
	return nil
}

func isVar(t term.Term) bool {
	_, ok := t.(term.Var)
	return ok
}
