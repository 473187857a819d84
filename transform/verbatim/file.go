// Package verbatim reads any Prolog file into the kernel's clauses, for optimize. It is
// trusted for the programs that are written from it, and no claim rests on it.
//
// Package statement gives each goal a logical meaning, or refuses it. This reading gives
// none. A goal that is no equation and no call of a predicate with plain clauses stays as it
// was written, in an atom '$goal'(G). Its predicate rests on a literal of which the kernel
// knows nothing, so a theorem holds whatever the goals mean, and they are written back
// word for word (write.go). A goal whose outcome is known from its text can be replaced by
// that outcome (decide.go).
//
// The kernel does not see when a goal runs. A search must keep to its [Nature] for that.
package verbatim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// Goal names the predicate of the goals that stay as they were written.
const Goal term.Atom = "$goal"

// ErrModules is the error for a text in which a name could mean several predicates.
var ErrModules = errors.New("of a program with several modules, optimize takes only definite clauses: put the predicates in one module")

// maxNesting bounds the depth of control constructs. A predicate with deeper ones is opaque.
const maxNesting = 200

// unfoldable lists the library predicates that have the same clauses for the engine and the kernel.
const unfoldable = `member/2 append/3 select/3 select/4 nextto/3 last/2 same_length/2
	maplist/2 maplist/3 maplist/4 maplist/5 foldl/4 foldl/5 foldl/6`

// A File is a program in this reading.
type File struct {
	text       []syntax.Clause
	predicates map[term.Functor]*predicate
	order      []term.Functor
	names      map[term.Atom]bool // of every atom and compound
	mark       term.Atom          // see local.go
	builtIns   map[string]Nature
	surveys    map[string]Survey
	cutRules   int
	spend      func(steps int) error
	stopped    error // the first that spend returned
}

type predicate struct {
	rules    []rule
	clauses  []transform.Clause
	opaque   error          // why its clauses do not say all that it does
	cut      error          // where it first has one; see cut.go
	dynamic  bool           // the text may not show them all
	closures []int          // the arguments that it calls
	helpers  []term.Functor // for its disjunctions
	isHelper bool
}

type rule struct{ head, body term.Term }

func ruleOf(clause term.Term) rule {
	if t, ok := term.As(clause, ":-", 2); ok {
		return rule{t.Arg(0), t.Arg(1)}
	}
	return rule{clause, term.Atom("true")}
}

// Read translates the clauses and directives of a file. It fails if they might not be the ones
// that Prolog would run, and with the first error of spend, which later work is charged to too.
// A predicate with a cut is opaque if it has more than cutRules rules.
func Read(text []syntax.Clause, cutRules int, spend func(steps int) error) (*File, error) {
	f := &File{text: text, predicates: map[term.Functor]*predicate{}, names: map[term.Atom]bool{}, builtIns: builtIns(), surveys: map[string]Survey{}, cutRules: cutRules, spend: spend}
	for _, c := range text {
		if !f.work(term.Size(c.Term)) {
			return nil, f.stopped
		}
		for todo := []term.Term{c.Term}; len(todo) > 0; todo = todo[1:] {
			f.names[functor(todo[0]).Name], todo = true, append(todo, term.Args(todo[0])...)
		}
		if c.Module != text[0].Module {
			return nil, fmt.Errorf("%s: %w", c.Pos, ErrModules)
		}
		if err := f.add(c); err != nil {
			return nil, err
		}
	}
	for _, name := range strings.Fields(unfoldable) {
		name, arity, _ := strings.Cut(name, "/")
		if p := (term.Functor{Name: term.Atom(name), Arity: int(arity[0] - '0')}); f.predicates[p] == nil {
			for _, c := range statement.LibraryClauses(p) {
				f.declare(p).rules = append(f.declare(p).rules, ruleOf(c))
			}
		}
	}
	for _, c := range text {
		if err := f.inspect(c); err != nil {
			return nil, err
		}
	}
	for f.mark = "_"; f.names[f.mark]; {
		f.mark += "_"
	}
	f.findClosures()
	for _, p := range slices.Clone(f.order) {
		f.translate(p)
	}
	return f, f.stopped
}

func (f *File) work(steps int) bool {
	if f.stopped == nil {
		f.stopped = f.spend(steps)
	}
	return f.stopped == nil
}

func (f *File) add(c syntax.Clause) error {
	if goals := directives(c.Term); goals != nil {
		for _, goal := range goals {
			if err := f.directive(goal, c.Pos); err != nil {
				return err
			}
		}
		return nil
	}
	r := ruleOf(c.Term)
	p, ok := term.FunctorOf(r.head)
	switch {
	case !ok:
		return errorAt(c.Pos, "the head of a clause must be an atom or a compound term")
	case p.Name == "term_expansion" || p.Name == "goal_expansion" || indicator(p) == "=>/2" || indicator(p) == ":/2":
		return errorAt(c.Pos, "a clause of %s could change any predicate: write out the clauses that it stands for", indicator(p))
	case syntax.Protected(p):
		return errorAt(c.Pos, "cannot define %s: it is built in, so choose another name", indicator(p))
	}
	own := f.declare(p)
	own.rules = append(own.rules, rule{r.head, explicit(r.body)})
	guard, rest, cuts := r.split()
	if cuts && own.cut == nil {
		own.cut = errorAt(c.Pos, "%s has a cut", syntax.Format(p.Indicator()))
	}
	if own.cut != nil && len(own.rules) > f.cutRules {
		own.opaque = cmp.Or(own.opaque, own.cut)
	} else if why := obstacle(sequence(append(guard, rest...)), 0); why != "" {
		own.leave(c.Pos, p, why)
	} else if strings.HasPrefix(string(p.Name), "$") {
		own.leave(c.Pos, p, "has a name that starts with $")
	}
	return nil
}

func (f *File) directive(goal term.Term, at syntax.Pos) error {
	switch p := functor(goal); indicator(p) {
	case "table/1", "dynamic/1", "multifile/1", "thread_local/1":
		calls := joins(goal)
		for _, q := range declared(term.Args(goal)[0]) {
			own := f.declare(q)
			if p.Name == "table" {
				own.leave(at, q, "is tabled")
				own.rules = append(own.rules, rule{term.New(q.Name, fresh(0, q.Arity)...), calls}) // which only a survey reads
			} else {
				own.leave(at, q, "is "+string(p.Name))
				own.dynamic = true
			}
		}
	case ":/2":
		return fmt.Errorf("%s: %w", at, ErrModules)
	case "load_files/1", "load_files/2":
		return errorAt(at, "%s could add clauses to any predicate: use include/1", indicator(p))
	case "if/1":
		return errorAt(at, "conditional compilation (if/1) is not supported: keep the clauses of one branch")
	case "use_module/1", "use_module/2", "ensure_loaded/1", "consult/1", "reexport/1", "reexport/2", "autoload/1", "autoload/2":
		if strings.Contains(syntax.Style{IgnoreOps: true}.Format(goal), "as(") {
			return errorAt(at, "optimize knows the library's predicates by their own names only: remove `as`")
		}
		if _, ok := term.As(term.Args(goal)[0], "library", 1); !ok {
			return errorAt(at, "%s could add clauses to any predicate: use include/1", indicator(p))
		}
	}
	return nil
}

// joins returns calls of the predicates with which the tables of a declaration join or order their answers.
func joins(declaration term.Term) term.Term {
	var calls []term.Term
	for todo := []term.Term{declaration}; len(todo) > 0; todo = append(todo[1:], term.Args(todo[0])...) {
		if i := slices.Index([]string{"po/1", "lattice/1"}, indicator(functor(todo[0]))); i >= 0 {
			_, name := syntax.Unqualified(nil, term.Flatten("/", term.Args(todo[0])[0])[0])
			calls = append(calls, term.New(functor(name).Name, fresh(0, 2+i)...))
		}
	}
	return sequence(calls)
}

// directives returns the goals of a clause that is a directive, and otherwise nil.
func directives(clause term.Term) []term.Term {
	if p := indicator(functor(clause)); p == ":-/1" || p == "?-/1" {
		return term.Flatten(",", term.Args(clause)[0])
	}
	return nil
}

// declared returns the predicates that a declaration names, or gives modes to.
func declared(specs term.Term) (found []term.Functor) {
	for todo := []term.Term{specs}; len(todo) > 0; todo = todo[1:] {
		switch p, args := functor(todo[0]), term.Args(todo[0]); {
		case p.Arity == 2 && (p.Name == "," || p.Name == term.Cons):
			todo = append(todo, args...)
		case indicator(p) == "as/2":
			todo = append(todo, args[0])
		case indicator(p) == ":/2":
			todo = append(todo, args[1])
		case p.Arity == 2 && (p.Name == "/" || p.Name == "//"):
			_, name := syntax.Unqualified(nil, args[0])
			arity, _ := args[1].(term.Int)
			if arity >= 0 && arity < 1<<16 {
				found = append(found, term.Functor{Name: functor(name).Name, Arity: int(arity) + 2*(len(p.Name)-1)})
			}
		case p.Arity > 0:
			found = append(found, p)
		}
	}
	return found
}

func (f *File) declare(p term.Functor) *predicate {
	if f.predicates[p] == nil {
		f.predicates[p], f.order, f.names[p.Name] = &predicate{}, append(f.order, p), true
	}
	return f.predicates[p]
}

// leave records the first reason why p is opaque.
func (own *predicate) leave(at syntax.Pos, p term.Functor, why string) {
	if own.opaque == nil {
		own.opaque = errorAt(at, "%s %s", syntax.Format(p.Indicator()), why)
	}
}

// obstacle says why the clause of a body cannot be unfolded, or returns "".
func obstacle(body term.Term, depth int) string {
	for _, goal := range term.Flatten(",", body) {
		switch _, goal := syntax.Unqualified(nil, goal); { // a module does not hide a cut
		case goal == term.Atom("!"):
			return "has a cut"
		case depth > maxNesting:
			return "has goals that nest too deeply"
		case isControl(goal):
			for _, arg := range term.Args(goal) {
				if why := obstacle(arg, depth+1); why != "" {
					return why
				}
			}
		}
	}
	return ""
}

// isControl reports whether Prolog compiles the arguments of a goal as part of its clause.
func isControl(goal term.Term) bool {
	return slices.Contains([]string{",/2", ";/2", "|/2", "->/2", "*->/2", `\+/1`}, indicator(functor(goal)))
}

// Opaque returns why the clauses of p, a predicate of the file, stay as they are, or nil.
func (f *File) Opaque(p term.Functor) error {
	if own := f.predicates[p]; own != nil {
		return cmp.Or(own.opaque, own.cut)
	}
	return nil
}

func (f *File) translate(p term.Functor) {
	own := f.predicates[p]
	if own.opaque != nil {
		head := term.New(p.Name, fresh(0, p.Arity)...)
		if !strings.HasPrefix(string(p.Name), "$") { // or the kernel might take it for one of its own
			own.clauses = []transform.Clause{{Head: head, Body: []term.Term{term.New(Goal, head)}}}
		}
		return
	}
	for i, r := range own.rules {
		own.clauses = append(own.clauses, f.clause(p, r.head, f.withoutCut(r, i)))
	}
}

// explicit writes call(G) for each variable G that is a goal, so that it stays one whatever it is bound to.
func explicit(goal term.Term) term.Term {
	if _, ok := goal.(term.Var); ok {
		return term.New("call", goal)
	}
	if !isControl(goal) {
		return goal
	}
	args := term.Args(goal)
	for i, arg := range args {
		args[i] = explicit(arg)
	}
	return term.New(functor(goal).Name, args...)
}

// clause translates a rule of owner, or of one of its helpers.
func (f *File) clause(owner term.Functor, head, body term.Term) transform.Clause {
	atoms, uses := []term.Term{head}, count(term.List(head, body))
	f.work(term.Size(head) + term.Size(body))
	for todo := term.Flatten(",", body); len(todo) > 0; todo = todo[1:] {
		switch goal, branches := todo[0], f.branches(todo[0]); len(branches) {
		case 0:
			atoms = append(atoms, f.literals(goal)...)
		case 1:
			todo = slices.Concat(todo[:1], term.Flatten(",", branches[0]), todo[1:])
		default:
			var shared []term.Term
			_, variables := term.Renumber(goal)
			inside := count(goal)
			for _, v := range variables {
				if uses[v] > inside[v] {
					shared = append(shared, v)
				}
			}
			atoms = append(atoms, f.helper(owner, shared, goal, branches))
		}
	}
	f.markLocals(atoms)
	atoms, _ = term.Renumber(atoms...)
	return transform.Clause{Head: atoms[0], Body: atoms[1:]}
}

// branches returns the ways through a disjunction or an if-then-else, and nil for any other goal.
// The else branch runs the condition again, so one that has an effect is not taken apart.
func (f *File) branches(goal term.Term) []term.Term {
	args := term.Args(goal)
	switch indicator(functor(goal)) {
	case "->/2":
		return []term.Term{term.New(",", term.New("once", args[0]), args[1])}
	case ";/2", "|/2":
		test, ok := term.As(args[0], "->", 2)
		_, soft := term.As(args[0], "*->", 2)
		switch {
		case soft || ok && f.Survey(test.Arg(0)).Nature == Effect:
			return nil
		case ok:
			return append(f.branches(test), term.New(",", term.New(`\+`, test.Arg(0)), args[1]))
		}
		return args
	}
	return nil
}

// helper adds a predicate with a clause for each branch of goal, and returns the call to it.
func (f *File) helper(owner term.Functor, args []term.Term, goal term.Term, branches []term.Term) term.Term {
	name := owner.Name
	for n := len(f.predicates[owner].helpers) + 1; f.names[name]; n++ {
		name = term.Atom(fmt.Sprintf("%s_case%d", string(owner.Name), n))
	}
	head := term.New(name, args...)
	own := f.declare(functor(head))
	own.rules, own.isHelper = []rule{{head, goal}}, true
	f.predicates[owner].helpers = append(f.predicates[owner].helpers, functor(head))
	f.markClosures(own)
	for _, branch := range branches {
		own.clauses = append(own.clauses, f.clause(owner, head, branch))
	}
	return head
}

// literals returns what the kernel sees of a goal.
func (f *File) literals(goal term.Term) []term.Term {
	switch p := functor(goal); {
	case goal == term.Atom("true"):
		return nil
	case goal == term.Atom("fail") || goal == transform.False:
		return []term.Term{transform.False}
	case indicator(p) == "=/2" || f.predicates[p] != nil && f.predicates[p].opaque == nil:
		return []term.Term{goal}
	}
	return []term.Term{term.New(Goal, goal)}
}

// Clauses returns those of the predicates and their helpers, without those of [Goal].
func (f *File) Clauses() (clauses []transform.Clause) {
	for _, p := range f.order {
		clauses = append(clauses, f.predicates[p].clauses...)
	}
	return clauses
}

// Root returns what kernels start from. The first clause of [Goal] leaves every goal to an
// opaque literal. For each of the decided goals, the assumption in the same place says
// that this clause does not serve it, and there is a clause for its outcome, unless it fails.
func (f *File) Root(decided []term.Term) (transform.Root, error) {
	const g = term.Var(0)
	src := transform.Source{Clauses: append(f.Clauses(), transform.Clause{Head: term.New(Goal, g), Body: []term.Term{term.New(transform.Opaque, g)}})}
	for i, goal := range decided {
		outcomes, ok := f.Decide(goal)
		if f.stopped != nil {
			return transform.Root{}, f.stopped
		} else if !ok {
			return transform.Root{}, fmt.Errorf("the outcome of %s is not known from its text", syntax.Format(goal))
		}
		law := transform.Obligation{Clause: transform.Clause{Head: transform.False, Body: []term.Term{term.New(transform.Opaque, goal)}}}
		src.Assumptions = append(src.Assumptions, transform.Statement{Name: fmt.Sprint("decided", i+1), Obligations: []transform.Obligation{law}})
		src.Clauses = append(src.Clauses, outcomes...)
	}
	return transform.Seal(src), nil
}

func count(t term.Term) map[term.Var]int {
	uses := map[term.Var]int{}
	for v := range term.Vars(t) {
		uses[v]++
	}
	return uses
}

// fresh returns n variables, numbered from first.
func fresh(first, n int) (variables []term.Term) {
	for i := range n {
		variables = append(variables, term.Var(first+i))
	}
	return variables
}

func functor(t term.Term) term.Functor {
	p, _ := term.FunctorOf(t)
	return p
}

func indicator(p term.Functor) string { return string(p.Name) + "/" + strconv.Itoa(p.Arity) }

func errorAt(at syntax.Pos, format string, args ...any) error {
	return &syntax.Error{Pos: at, Msg: fmt.Sprintf(format, args...)}
}
