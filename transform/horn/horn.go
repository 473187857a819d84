// Package horn reads Horn clauses over algebraic data types and Bool, written in
// SMT-LIB, and translates them into pure clauses with the one theorem safe: that
// the body of no query is true. The phases are:
//
//   - grammar.go parses the text into S-expressions.
//   - script.go and datatype.go carry out the commands.
//   - expr.go checks the names and sorts of an assertion.
//   - cases.go lists the ways in which it can be false, solving equations as it
//     goes. Each is a definite clause or a query, or the assertion is refused.
//   - emit.go writes them out, with a predicate for disequality at each sort that
//     needs one.
//   - query.go restates a counterexample in the file's names and sorts.
//
// A proof trusts the translation and a trace refers to its clauses, so the same
// text must always give the same clauses.
//
// # Closed sorts in an open universe
//
// A variable of SMT-LIB ranges over the values of its sort, and one of pleat over
// all terms. The difference would show in a negation, so every negation is spelt
// out over the constructors: a negated tester lists the others, and a disequality
// is a predicate that finds two different constructors at the same place. These
// are the type guards that matter. What results is a set of well-sorted definite
// clauses that, over the sorts, says just what the file says. Let M be its least
// model over the sorts, and U its least model over all terms. The file is sat
// exactly when the body of no query is true in M.
//
// Proved means sat: a derivation over the sorts is a derivation over all terms, so
// M lies within U, and a body that is never true in U is never true in M.
//
// Refuted means unsat. Each sort has a value, or its declaration is refused. Fix
// one, and let r(s, t) be t with that value put for each outermost subterm that
// does not start with a constructor of the sort due there, s at the root. For a
// well-sorted term t of sort s and any ground substitution θ, r(s, tθ) = tθ',
// where θ' maps a variable X of sort x to r(x, Xθ). So r maps each ground instance
// of a clause to a well-sorted instance of the same clause, a derivation in U to
// one in M, and a counterexample to a counterexample.
//
// So a guard on a variable would change neither verdict, and none is added: each
// would be one more atom for the search to carry through every induction.
package horn

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// Language reads a script in the HORN logic. Its claim, safe, is true if the script
// is sat and false if it is unsat.
var Language = translate.Language{
	Noun: "an SMT-LIB script", MaxBytes: 16 << 20,
	Translate: func(name, text string, m translate.Meter) translate.Translation {
		return translate.Translation{Former: func(m translate.Meter) ([]syntax.Clause, statement.Presenter) {
			s := run(parse(name, text, m), m)
			return s.emit(), statement.Presenter{Restate: s.restate}
		}}
	},
}

// Read translates a script. A fault in the text, or a feature that has no exact
// translation, is a [syntax.Error].
func Read(src syntax.Source) (*statement.File, error) { return Language.Read(src, nil) }
