package statement_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

var (
	modularPrograms = flag.Int("modular", 40, "how many random programs with modules to try")
	askSWI          = flag.Bool("swipl", false, "compare those with SWI-Prolog too")
)

var (
	moduleNames = []string{"user", "a", "b", "c"} // each may load those after it
	// A predicate calls only those of later ranks. All have two arguments, and the library has last/2.
	ranks = [][]string{{"p", "q"}, {"r", "s"}, {"last", "t"}, {"apply_to"}}
)

type place struct{ module, name string }

// A modular program is random. Its predicates answer with the place where they are defined.
type modular struct {
	*rand.Rand
	text    map[string]string
	clauses map[place][]func() []string // the oracle's; an answer "error" stands for an unknown predicate
	imports map[place]place
	exports map[string][]string
	lists   map[string]bool // the modules that import library(lists)
	isMeta  map[string]bool // of a module's apply_to/2
}

func oneOf[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

func newModular(seed uint64) *modular {
	g := &modular{rand.New(rand.NewPCG(seed, 0)), map[string]string{}, map[place][]func() []string{}, map[place]place{}, map[string][]string{}, map[string]bool{}, map[string]bool{}}
	for i, module := range slices.Backward(moduleNames) {
		body, listed := g.load(module, moduleNames[i+1:])
		var exports []string
		for rank, names := range ranks {
			for _, name := range names {
				if !slices.Contains(listed, name) && (g.IntN(2) == 0 || i == 0 && g.IntN(4) > 0) {
					body += g.define(place{module, name}, rank)
					if g.IntN(2) == 0 {
						exports, g.exports[module] = append(exports, name+"/2"), append(g.exports[module], name)
					}
				}
			}
		}
		if g.text[module] = body; i > 0 {
			g.text[module] = fmt.Sprintf(":- module(%s, [%s]).\n%s", module, strings.Join(exports, ", "), body)
		}
	}
	return g
}

// load returns a module's directives, and the names that they import one by one.
func (g *modular) load(module string, others []string) (text string, listed []string) {
	if g.lists[module] = g.IntN(3) == 0; g.lists[module] {
		text = ":- use_module(library(lists)).\n"
	}
	for _, from := range others {
		all, again := g.IntN(2) == 0, module != "user" && g.IntN(4) == 0
		var items []string
		for _, name := range slices.Compact(slices.Sorted(slices.Values(g.exports[from]))) {
			as := name
			if rank := ranks[slices.IndexFunc(ranks, func(r []string) bool { return slices.Contains(r, name) })]; g.IntN(3) == 0 {
				as = oneOf(g.Rand, rank)
			}
			_, taken := g.imports[place{module, as}]
			switch {
			case taken || as == "last" && g.lists[module] || g.IntN(4) == 0:
				if all {
					items = append(items, name+"/2")
				}
				continue
			case as != name:
				items, listed = append(items, name+"/2 as "+as), append(listed, as)
			case !all:
				items, listed = append(items, name+"/2"), append(listed, as)
			}
			if g.imports[place{module, as}] = (place{from, name}); again {
				g.exports[module] = append(g.exports[module], as)
			}
		}
		list := "[" + strings.Join(items, ", ") + "]"
		if all {
			list = "except(" + list + ")"
		}
		text += fmt.Sprintf(":- %s(%s, %s).\n", map[bool]string{false: "use_module", true: "reexport"}[again], from, list)
	}
	return text, listed
}

func (g *modular) define(p place, rank int) (text string) {
	if p.name == "apply_to" {
		g.clauses[p] = []func() []string{}
		if g.isMeta[p.module] = g.IntN(2) == 0; g.isMeta[p.module] {
			text = ":- meta_predicate apply_to(1, ?).\n"
		}
		return text + "apply_to(G, X) :- call(G, X).\n"
	}
	answer := p.module + "_" + p.name
	text, g.clauses[p] = fmt.Sprintf("%s(_, %s).\n", p.name, answer), []func() []string{func() []string { return []string{answer} }}
	for n := g.IntN(3); n > 0 && rank < 2; n-- {
		goal, run := g.goal(p.module, oneOf(g.Rand, ranks[rank+1+g.IntN(2-rank)]))
		text, g.clauses[p] = text+fmt.Sprintf("%s(_, X) :- %s.\n", p.name, goal), append(g.clauses[p], run)
	}
	return text
}

// goal returns one of the ways to call a predicate in a module.
func (g *modular) goal(module, name string) (string, func() []string) {
	closure, other := name+"([library])", oneOf(g.Rand, moduleNames)
	if g.IntN(5) == 0 {
		goal, run := g.goal(other, name)
		return other + ":(fail ; " + goal + ")", run
	}
	in := ""
	if g.IntN(5) == 0 {
		closure, in = other+":"+closure, other
	}
	call := func(context string) []string { return g.answers(place{cmp.Or(in, context), name}) }
	if g.IntN(3) > 0 {
		forms := []string{strings.TrimSuffix(closure, ")") + ", X)", "call(" + closure + ", X)", "maplist(" + closure + ", [X])", "maplist(maplist(" + closure + "), [[X]])"}
		return oneOf(g.Rand, forms), func() []string { return call(module) }
	}
	return "apply_to(" + closure + ", X)", func() []string {
		switch home, found := g.meant(place{module, "apply_to"}); {
		case !found:
			return []string{"error"}
		case g.isMeta[home.module]:
			return call(module)
		default:
			return call(home.module)
		}
	}
}

func (g *modular) meant(p place) (place, bool) {
	if g.clauses[p] != nil {
		return p, true
	} else if from, ok := g.imports[p]; ok {
		return g.meant(from)
	} else if p.module == "user" || p.name == "last" && g.lists[p.module] {
		return p, false
	}
	return g.meant(place{"user", p.name})
}

func (g *modular) answers(p place) (all []string) {
	home, found := g.meant(p)
	if !found && home.name == "last" {
		return []string{"library"}
	} else if !found {
		return []string{"error"}
	}
	for _, clause := range g.clauses[home] {
		all = append(all, clause()...)
	}
	return all
}

// ask returns the sorted values of X in name(X), or just "error".
func ask(t *testing.T, e *engine.Engine, name string) string {
	rows, err := e.Query(t.Context(), name+"(X)")
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	var all []string
	for rows.Next() {
		all = append(all, syntax.Format(rows.Terms()[0]))
	}
	if rows.Err() != nil {
		return "error"
	}
	return outcome(all)
}

func outcome(answers []string) string {
	if slices.Contains(answers, "error") {
		return "error"
	}
	return "[" + strings.Join(slices.Sorted(slices.Values(answers)), ",") + "]"
}

// The engine, its interpreter and the kernel's clauses all give a program the oracle's meaning.
func TestRandomModules(t *testing.T) {
	for seed := range uint64(*modularPrograms) {
		g := newModular(seed)
		var want []string
		for i := range 6 {
			goal, run := g.goal("user", oneOf(g.Rand, ranks[g.IntN(3)]))
			g.text["user"] += fmt.Sprintf("test%d(X) :- %s.\n", i, goal)
			want = append(want, outcome(run()))
		}
		files := fstest.MapFS{}
		for module, text := range g.text {
			files[module+".pl"] = &fstest.MapFile{Data: []byte(text)}
		}
		src := syntax.Source{Name: "user.pl", Data: files["user.pl"].Data, FS: files}
		compare := func(who string, got func(name string) string) {
			for i, want := range want {
				if got := got(fmt.Sprint("test", i)); got != want {
					t.Fatalf("seed %d, test%d: %s gives %s, want %s\n%s%s%s%s", seed, i, who, got, want, g.text["a"], g.text["b"], g.text["c"], "% user\n"+g.text["user"])
				}
			}
		}
		for _, why := range []bool{false, true} {
			e := engine.New(engine.Options{Why: why})
			if err := e.Consult(t.Context(), src); err != nil {
				t.Fatal(seed, err, g.text)
			}
			compare(fmt.Sprint("the engine, with Why ", why), func(name string) string { return ask(t, e, name) })
			e.Close()
		}
		compare("the kernel", kernelsAnswers(t, src))
		if *askSWI {
			compare("SWI-Prolog", swisAnswers(t, files))
		}
	}
}

// kernelsAnswers runs the kernel's clauses, which have no modules. A predicate that is refused is an error.
func kernelsAnswers(t *testing.T, src syntax.Source) func(string) string {
	file, err := statement.Read(src)
	if err != nil {
		t.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	var clauses []syntax.Clause
	for _, c := range theory.Root().Source().Clauses {
		clauses = append(clauses, syntax.Clause{Term: term.New(":-", c.Head, term.Chain(",", c.Body, term.Atom("true")))})
	}
	e := engine.New(engine.Options{})
	t.Cleanup(func() { e.Close() })
	if err := e.Load(t.Context(), clauses); err != nil {
		t.Fatal(err)
	}
	return func(name string) string { return ask(t, e, name) }
}

func swisAnswers(t *testing.T, files fstest.MapFS) func(string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return func(name string) string {
		goal := "catch((findall(X, " + name + "(X), L), msort(L, S)), _, S = error), print(S)"
		out, _ := exec.Command("swipl", "-g", goal, "-t", "halt", filepath.Join(dir, "user.pl")).Output() // a warning changes its status
		return string(out)
	}
}
