package protocols_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

var (
	mutantCount = flag.Int("mutants", 20, "how many mutants of each protocol to try")
	mutantSeed  = flag.Uint64("seed", 1, "the seed that chooses the mutants")
)

// Mutants may loop or have infinitely many states, so every run has a limit.
const (
	checkLimit = 100 * time.Millisecond
	proveLimit = time.Second
)

// computing lists the models with negation and arithmetic. Their mutants take longer, so fewer are tried.
var computing = []string{"bakery", "election", "fischer", "ticket", "two_phase"}

// TestMutants uses the model checker as the judge of the prover and the kernel:
// a claim that fails at one size has no proof, new or old.
func TestMutants(t *testing.T) {
	for _, name := range except("paxos", "raft") { // see TestPlantedFaults
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			original := read(t, name)
			_, proof := mustProve(t, original, "")
			numeric, all := mutations(original)
			random := rand.New(rand.NewPCG(*mutantSeed, 0))
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			wanted := *mutantCount
			if slices.Contains(computing, name) {
				all, wanted = append(numeric, all...), len(numeric)+wanted/6
			}

			tried, broken, refuted := 0, 0, 0
			for _, m := range all {
				if tried >= wanted && broken > 0 {
					break
				}
				tried++
				clauses := slices.Clone(original.Clauses)
				clauses[m.index].Term = m.clause
				mutant, err := statement.New(name, clauses, original.Ops)
				if err != nil {
					t.Fatal(err)
				}
				for _, claim := range failingClaims(t, mutant) {
					broken++
					if judge(t, mutant, claim, proof, clauses[m.index]) == trace.Refuted {
						refuted++
					}
				}
			}
			t.Logf("%d of %d mutants tried, %d claims broken, %d refuted", tried, len(all), broken, refuted)
			if refuted == 0 {
				t.Error("no mutant was refuted, so this test showed nothing")
			}
		})
	}
}

// failingClaims returns the claims that fail with two processes, or else with three.
// A mutant that is no system, say because a state is not ground, has none.
func failingClaims(t *testing.T, mutant *statement.File) (claims []string) {
	mutant = inWholeTime(t, mutant)
	for size := 2; size <= 3 && claims == nil; size++ {
		for r, err := range systems.Check(t.Context(), mutant, "", systems.Options{Size: &size, Timeout: checkLimit, Jobs: 1}) {
			if err != nil || r.Verdict == systems.Unknown {
				return claims
			}
			if r.Verdict == systems.Fails {
				claims = append(claims, r.Claim)
			}
		}
	}
	return claims
}

// inWholeTime returns a model in which a delay is one unit, if it has delay/1. That keeps
// some of its runs, and gives them ground states.
func inWholeTime(t *testing.T, file *statement.File) *statement.File {
	clauses := slices.Clone(file.Clauses)
	for i, c := range clauses {
		if _, ok := term.As(term.Flatten(":-", c.Term)[0], "delay", 1); ok {
			clauses[i].Term = term.New("delay", term.Int(1))
		}
	}
	file, err := statement.New(file.Name, clauses, file.Ops)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// judge requires that a false claim is not proved, and that the original's
// proof of it is rejected. It returns the prover's verdict.
func judge(t *testing.T, mutant *statement.File, claim string, proof syntax.Source, changed syntax.Clause) trace.Verdict {
	text := syntax.Style{Names: changed.Names, Quoted: true}.Format(changed.Term)
	but := fmt.Sprintf("%s: with %s, %s is false but", changed.Pos, text, claim)
	prover, err := prove.New(mutant, prove.Options{Claim: claim, Timeout: proveLimit})
	if err != nil {
		t.Log(but, "is refused:", err)
		return prove.Unknown
	}
	replayed, _, err := prove.Replay(t.Context(), mutant, proof, nil, prove.Options{Claim: claim})
	if err != nil {
		t.Error(but, "replay gives the error", err)
	} else if replayed[0].Verdict != trace.Rejected {
		t.Error(but, "the original's trace gives", replayed[0].Verdict)
	}
	verdict := prove.Unknown
	for r, err := range prover.Prove(t.Context()) {
		if err != nil || r.Verdict == prove.Unknown {
			t.Log(but, "is undecided:", r.Reason, err)
			continue
		}
		verdict = r.Verdict
	}
	if verdict == trace.Proved {
		t.Error(but, "is proved")
	}
	return verdict
}

// A mutation replaces the clause at an index.
type mutation struct {
	index  int
	clause term.Term
}

// mutations returns every way to put an integer off by one or to flip a comparison, and
// every way to change one constant into another of the file or to drop one atom. It stops at
// instance/2, which comes last with its helpers: changing that would make check and prove
// see different systems.
func mutations(file *statement.File) (numeric, all []mutation) {
	end := slices.IndexFunc(file.Clauses, func(c syntax.Clause) bool {
		f, _ := term.FunctorOf(term.Flatten(":-", c.Term)[0])
		return f == term.Functor{Name: "instance", Arity: 2}
	})
	var constants []term.Term
	for _, c := range file.Clauses[:end] {
		variants(c.Term, func(constant term.Term) []term.Term {
			constants = append(constants, constant)
			return nil
		})
	}
	slices.SortFunc(constants, term.Compare)
	constants = slices.CompactFunc(constants, term.Equal)
	others := func(constant term.Term) []term.Term {
		return slices.DeleteFunc(slices.Clone(constants), func(c term.Term) bool { return term.Equal(c, constant) })
	}
	for i, c := range file.Clauses[:end] {
		for _, v := range variants(c.Term, others) {
			all = append(all, mutation{i, v})
		}
		if _, directive := term.As(c.Term, ":-", 1); !directive {
			for _, v := range slips(c.Term) {
				numeric = append(numeric, mutation{i, v})
			}
		}
	}
	return numeric, all
}

// flips gives the comparisons that are written by mistake for each.
var flips = map[term.Atom][]term.Atom{
	"<": {"=<", ">"}, "=<": {"<", ">="}, ">": {">=", "<"}, ">=": {">", "=<"}, "=:=": {`=\=`, "=<"}, "==": {`\==`}, `\==`: {"=="},
}

// slips returns the copies of t that have one integer off by one, or one comparison flipped.
func slips(t term.Term) (copies []term.Term) {
	if n, ok := t.(term.Int); ok {
		return []term.Term{n - 1, n + 1}
	}
	if p, _ := term.FunctorOf(t); p.Arity == 2 {
		for _, name := range flips[p.Name] {
			copies = append(copies, term.New(name, term.Args(t)...))
		}
	}
	return append(copies, inArguments(t, slips)...)
}

// variants returns the clauses that differ from clause by one atom dropped, or by
// one constant replaced with one that others gives for it.
func variants(clause term.Term, others func(term.Term) []term.Term) []term.Term {
	var data, goal func(term.Term) []term.Term
	data = func(t term.Term) []term.Term {
		switch t.(type) {
		case term.Atom, term.Int:
			return others(t)
		}
		return inArguments(t, data)
	}
	goal = func(t term.Term) []term.Term {
		if f, _ := term.FunctorOf(t); f.Name == "," || f.Name == ";" {
			return inArguments(t, goal)
		}
		return append(inArguments(t, data), term.Atom("true"))
	}
	if _, directive := term.As(clause, ":-", 1); directive {
		return nil
	}
	rule, ok := term.As(clause, ":-", 2)
	if !ok {
		return inArguments(clause, data)
	}
	return append(inArgument(rule, 0, inArguments(rule.Arg(0), data)), inArgument(rule, 1, goal(rule.Arg(1)))...)
}

// inArguments returns the copies of t that have one argument replaced by a variant of it.
func inArguments(t term.Term, vary func(term.Term) []term.Term) (copies []term.Term) {
	if c, ok := t.(*term.Compound); ok {
		for i, arg := range c.All() {
			copies = append(copies, inArgument(c, i, vary(arg))...)
		}
	}
	return copies
}

// inArgument returns a copy of c with each of the values as argument i.
func inArgument(c *term.Compound, i int, values []term.Term) (copies []term.Term) {
	args := term.Args(c)
	for _, args[i] = range values {
		copies = append(copies, term.New(c.Name(), args...))
	}
	return copies
}
