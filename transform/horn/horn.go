// Package horn reads Horn clauses over Bool, Int, Real, arrays and data types, written in
// SMT-LIB. It translates them into the kernel's clauses, with the one claim safe: that the
// body of no query is true. The phases are:
//
//   - sexp.go parses the text into S-expressions.
//   - script.go carries out the commands, with sort.go, datatype.go and macro.go.
//   - expr.go and operator.go check an assertion's names and sorts, and reduce its operators to a few.
//   - logic.go says that the assertion is never false, by a clause for each conclusion.
//   - clause.go builds such a clause, and solves its equations. It has literals for formulas
//     (formula.go, helper.go), terms for values (value.go), and guards for variables (guard.go).
//   - counterexample.go restates a counterexample in the file's names.
//
// A proof trusts the translation and a trace refers to its clauses, so the same text must
// always give the same clauses. Earlier traces refer to others, which former.go makes.
//
// # Why both verdicts are right
//
// The file is sat exactly when the body of no query is true in its least model. So it is
// enough that the file's predicates have the same least model in the translation.
//
// Each value of a sort is exactly one ground term: a number, true or false, a constructor over
// values, or an array as package array writes it. So = compares values, and solves equations.
//
// A variable of SMT-LIB ranges over its sort, and one of pleat over all terms. So each variable
// of a rule or a query has a guard that holds of just those values, or else stands in a body
// atom of one of the file's predicates. By induction on derivations, those hold only of values.
// Every sort has a value, so a variable that has vanished from a clause needs no guard.
//
// On values, each literal means what its formula does. A helper is not recursive, has a clause
// for each way in which its formula holds, and is negated only if that has no predicate or
// quantifier. The variables of a quantifier become the clause's, which is right because only those
// are read that say "there is" in the body. A term that needs a new variable has exactly one value.
//
// # Selectors
//
// The exception is a selector at the wrong constructor, whose value SMT-LIB leaves open. Here it
// may have any. For a clause with such selectors, determined.go gives a condition under which
// their values do not matter. The clause gets that as a premise, so a derivation is right
// whatever they are, and refuted means unsat. The claim gets one more obligation: that the other premises
// never hold without the condition. Then no derivation is lost, and proved means sat. A refutation
// may not use that obligation, so a file whose answer depends on an open value gets neither verdict.
package horn

import (
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// Language reads a script in the HORN logic. Its claim, safe, is true if the script
// is sat and false if it is unsat.
var Language = translate.Language{Noun: "an SMT-LIB script", MaxBytes: 64 << 20, Translate: translateText}

// Read translates a script. A fault in the text, or a feature that has no exact
// translation, is a [syntax.Error].
func Read(src syntax.Source) (*statement.File, error) { return Language.Read(src, nil) }

func translateText(name, text string, m translate.Meter) (t translate.Translation) {
	t.Former = func(m translate.Meter) (clauses []syntax.Clause, p statement.Presenter) {
		attempt(func() { clauses, p = translateFormer(newScript(name, text, m)) }).report()
		return clauses, p
	}
	formerReads := func() bool { return attempt(func() { translateFormer(newScript(name, text, m)) }) == nil }
	failed := attempt(func() { t.Logic, t.Presenter = translateScript(newScript(name, text, m)) })
	// A few assertions are Horn clauses only once they are multiplied out. Those keep their former clauses.
	if failed != nil && !(strings.HasPrefix(failed.message, notHorn) && formerReads()) {
		failed.report()
	}
	return t
}

func (f *fault) report() {
	if f != nil {
		translate.Refuse(f.at, "%s", f.message)
	}
}
