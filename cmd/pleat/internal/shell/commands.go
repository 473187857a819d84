package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/transform/statement"
)

// A command is a word that a line can start with.
type command struct {
	name, usage, summary, details string
	run                           func(*Shell, context.Context, request) error // nil for a step of a trace
	always                        bool                                         // it needs no pure file
}

type section struct {
	title    string
	commands []command
}

func sections() []section {
	return []section{
		{"Looking", []command{
			{name: "claims", usage: "claims [CLAIM]", summary: "the file's claims, with verdicts and obligations", run: (*Shell).claims,
				details: "Each obligation is shown as the `claim` step that states it."},
			{name: "list", usage: "list [PREDICATE...]", summary: "the current clauses, numbered, with bounds (lo, hi)", run: (*Shell).list,
				details: "Steps name a clause as it is listed, add/3.2, or as add.2."},
			{name: "goals", usage: "goals", summary: "the open goals", run: (*Shell).listGoals,
				details: "Facts are numbered, and the counted ones starred. Steps work on the first goal.\nA label picks another, as in `2: close` or `add.2: auto`."},
			{name: "lemmas", usage: "lemmas", summary: "the assumptions, lemmas and hypotheses", run: (*Shell).lemmas,
				details: "`fold NAME` uses one in a goal."},
			{name: "steps", usage: "steps", summary: "the trace so far", run: (*Shell).steps},
		}},
		{"Proving", []command{
			{name: "prove", usage: "prove CLAIM [counting ATOM...]", summary: "take up a claim of the file", run: (*Shell).prove,
				details: "It writes a `claim` step for each obligation, counting the first atom unless you say\notherwise, and the `proved` step once lemmas meet them all. Prove lemmas first."},
			{name: "claim", usage: "claim NAME [counting ATOM...]: CLAUSE", summary: "state a lemma, to prove by induction on those atoms",
				details: "  claim zero counting nat: add(Y, 0, Y) :- nat(Y)\nAn atom is named by its number or its predicate. Claims made before one `qed` form\na block, and may use each other."},
			{name: "unfold", usage: "unfold ATOM", summary: "split the goal by the clauses for a fact",
				details: "Outside a block, `unfold CLAUSE at ATOM` resolves an atom of a program clause with\nevery clause that unifies:\n  unfold strange.1 at even"},
			{name: "unfold*", usage: "unfold* ATOM", summary: "the same on a counted fact: the induction step",
				details: "The clause's body is counted in the place of the fact, and the goal's lo grows."},
			{name: "fold", usage: "fold RULE [on ATOM...] [giving ATOM]", summary: "add a fact by a clause, lemma or hypothesis",
				details: "The rule's body must be among the facts. A hypothesis must also be smaller: its counted\natoms are counted here, and 0 < lo + Σ min(R), where R is the other counted atoms.\nOutside a block, `fold CLAUSE... using CLAUSE...` undoes an unfolding, if the measures allow:\n  fold strange.4 using strange.1"},
			{name: "close", usage: "close [ATOM [ATOM]]", summary: "end a goal whose head, or false, is a fact",
				details: "It also ends one with a fact and its negation, or with a comparison or a type test that is\nplainly false. You may name those facts."},
			{name: "auto", usage: "auto [CLAIM]", summary: "search for the steps of a goal, or of a whole claim", run: (*Shell).auto,
				details: "`auto` takes the first goal, and `2: auto` the second. With no block open it takes every\nundecided claim. What it finds becomes ordinary steps, which one `undo` takes back."},
			{name: "qed", usage: "qed", summary: "end a block: its claims become lemmas"},
			{name: "abandon", usage: "abandon", summary: "forget the open block"},
			{name: "proved", usage: "proved CLAIM by LEMMA...", summary: "conclude a claim of the file",
				details: "Each of its obligations must be subsumed by one of the lemmas."},
			{name: "refuted", usage: "refuted CLAIM by LEMMA...", summary: "conclude that it is false",
				details: "For an instance of an obligation, the lemmas are each body atom, then false :- Head."},
		}},
		{"Negation and numbers", []command{
			{name: "split", usage: "split LITERAL", summary: "two goals: the literal holds, or it does not",
				details: "  split A =< 0\nVariables have the names that `goals` shows."},
			{name: "sum", usage: "sum SUMMAND, ...", summary: "end a goal by adding up its comparisons",
				details: "  sum [3], 2*[4], -1*[5]\nA summand is a fact's number times a positive number, or for an equation any polynomial.\n[3,4] is a product, and square(A-B)*[] a square. `auto` finds such sums."},
			{name: "let", usage: "let EXPRESSION", summary: "name a value, or floor(A/B), by a new variable"},
			{name: "evaluate", usage: "evaluate LITERAL", summary: "add a comparison or type test that is plainly true"},
			{name: "propagate", usage: "propagate RULE giving LITERAL", summary: "add a literal whose negation contradicts a rule"},
			{name: "learn", usage: "learn NAME: LITERAL, ...", summary: "a lemma within a goal: these are not all true",
				details: "The first goal has them as facts. In the second, `propagate NAME` uses the lemma."},
			{name: "laws", usage: "laws", summary: "the built-in lemmas on numbers and order", run: (*Shell).laws},
		}},
		{"Transforming the program (see also `help unfold` and `help fold`)", []command{
			{name: "define", usage: "define [[WEIGHT]] CLAUSE", summary: "add a new predicate",
				details: "  define both(X) :- even(X), odd(X)\nThe definition ends at the first line that does not start with `and`."},
			{name: "and", usage: "and [[WEIGHT]] CLAUSE", summary: "a further clause of a `define` or a `program`"},
			{name: "drop", usage: "drop CLAUSE by RULE [on ATOM...]", summary: "remove a clause that is subsumed or impossible",
				details: "RULE is a current clause that subsumes it, or a lemma false :- Body."},
			{name: "restate", usage: "restate CLAUSE by LEMMA giving CLAUSE", summary: "add or remove a negation or a test that the rest implies"},
			{name: "empty", usage: "empty NAME: P", summary: "the lemma that P has no answer, by its form"},
			{name: "implies", usage: "implies NAME: P Q", summary: "the lemma that P implies Q, by their form"},
			{name: "equivalent", usage: "equivalent NAME NAME: P Q", summary: "that lemma and its converse"},
			{name: "program", usage: "program P", summary: "conclude with what the steps have made of P",
				details: "`and` lines list the current clauses of P and of all that it calls. If you give none,\nthe shell writes them."},
			{name: "weight", usage: "weight NAME/ARITY.N WEIGHT", summary: "weigh a source clause, before the first step"},
		}},
		{"Managing", []command{
			{name: "undo", usage: "undo [N]", summary: "take back the last change, or the last N", run: (*Shell).undo},
			{name: "save", usage: "save [PATH]", summary: "write the steps as a trace for `pleat replay`", run: (*Shell).save,
				details: "Without a path it writes where it last saved or loaded. An open block is saved too."},
			{name: "load", usage: "load PATH", summary: "go on from a trace, up to its first refused step", run: (*Shell).load},
			{name: "help", usage: "help [COMMAND]", summary: "this list, or more on one command", run: (*Shell).help, always: true},
			{name: "quit", usage: "quit", summary: "leave; so do `halt`, `exit` and Ctrl-D", run: (*Shell).quit, always: true},
		}},
	}
}

func lookUp(name string) (command, bool) {
	if name == "halt" || name == "exit" {
		name = "quit"
	}
	for _, section := range sections() {
		if i := slices.IndexFunc(section.commands, func(c command) bool { return c.name == name }); i >= 0 {
			return section.commands[i], true
		}
	}
	return command{}, false
}

func commandNames() (names []string) {
	for _, section := range sections() {
		for _, c := range section.commands {
			names = append(names, c.name)
		}
	}
	return names
}

func (s *Shell) help(_ context.Context, r request) error {
	if r.rest != "" {
		c, ok := lookUp(r.rest)
		if !ok {
			return fmt.Errorf("help: there is no command %s%s", r.rest, statement.Suggest(r.rest, commandNames()))
		}
		fmt.Fprintln(s.Out, strings.TrimSpace(c.usage+"\n  "+c.summary+"\n\n"+c.details))
		return nil
	}
	const row = "  %-38s %s\n"
	fmt.Fprintf(s.Out, "Querying\n"+row, "?- GOAL", "the answers of a goal")
	for _, section := range sections() {
		fmt.Fprintln(s.Out, section.title)
		for _, c := range section.commands {
			fmt.Fprintf(s.Out, row, c.usage, c.summary)
		}
	}
	fmt.Fprintln(s.Out, "\nA proof by induction goes: prove or claim; unfold*; in each goal, fold until the head\nis a fact, and close; qed.")
	return nil
}
