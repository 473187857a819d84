package statement

import (
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// remedy says how to do without p, if it is a built-in, or a library predicate
// that people often reach for.
func remedy(p term.Functor) string {
	name := indicator(p)
	switch name {
	case "!/0":
		return "remove the cut, and make the clauses exclude each other by their heads, by guards or by (Test -> Then ; Else)"
	case "*->/2":
		return `write (Condition, Then ; \+ Condition, Else)`
	case "ignore/1":
		return `write (Goal ; \+ Goal)`
	case "bagof/3", "setof/3", "findall/4", "aggregate/3":
		return "use findall/3 over the members of a list, and then sort/2"
	case "compare/3":
		return "use ==, @< and @>"
	case "number/1":
		return "use integer/1 or rational/1"
	case "var/1", "nonvar/1", "ground/1":
		return "a proof does not know what is bound, so give each way of calling a predicate of its own"
	case "atom/1", "atomic/1", "compound/1", "callable/1", "is_list/1", "=../2", "functor/3", "arg/3":
		return "match the term's shape in the head of a clause"
	case "assert/1", "asserta/1", "assertz/1", "retract/1", "retractall/1", "nb_setval/2", "nb_getval/2", "b_setval/2", "b_getval/2",
		"asserta/2", "assertz/2", "erase/1", "recorda/2", "recordz/2", "recorded/2":
		return "keep what changes in an argument"
	case "freeze/2", "when/2":
		return "a goal that waits may never run, so call it where its variables are bound, or use dif/2 or a constraint"
	case "write/1", "writeq/1", "print/1", "nl/0", "writeln/1", "format/1", "format/2":
		return "remove the output"
	case "random_between/3", "random_member/2":
		return "use between/3 or member/2, so that every choice is looked at"
	case "phrase/2", "phrase/3":
		return "call the grammar rule itself, with the list and its rest as two more arguments"
	case "in/2", "ins/2":
		return "give the bounds with #>= and #=<"
	case "label/1", "labeling/2":
		return "remove it, since a proof covers every solution, or use between/3"
	case "delete/3", "subtract/3", "intersection/3", "partition/4":
		return "use exclude/3 or include/3, or the ordered sets"
	case "subset/2":
		return "write forall(member(X, Part), memberchk(X, Whole))"
	case "sort/4", "predsort/3", "keysort/2", "list_to_set/2":
		return "use sort/2 or msort/2"
	case "append/2", "permutation/2", "flatten/2", "union/3", "is_set/1", "selectchk/4", "pairs_keys_values/3", "pairs_keys/2", "pairs_values/2":
		return "define it in the file, by clauses of your own"
	case ":/2":
		return "remove the module's name"
	}
	if strings.HasPrefix(name, ">>/") {
		return "give the lambda a name and clauses of its own"
	}
	if syntax.Protected(p) {
		return "say what it does by clauses of your own, under another name"
	}
	return ""
}

// operandRemedy says how to do without a part of an expression.
func operandRemedy(operand term.Term, d dialect) string {
	p, _ := term.FunctorOf(operand)
	_, float := operand.(term.Float)
	switch {
	case float:
		return "a float is not exact, so write an integer or a fraction, such as 1r2"
	case d == overRationals:
		return "in {} use numbers, variables, +, -, *, min, max, abs, and / by a number other than 0"
	case indicator(p) == "//2":
		return "use // or div for integers, or / in a constraint {}"
	case indicator(p) == "**/2" || indicator(p) == "^/2":
		return "multiply it out, or define the power by recursion"
	}
	return "use integers, variables, +, -, *, //, div, mod, rem, min, max and abs"
}
