// Package induction decides claims L => R by unfold/fold search, and has the kernel
// check what it finds. Nothing here is trusted.
//
// # Proof
//
// A claim is proved by induction on the proof of one of its atoms, the driver. The
// driver is unfolded, and each goal that results goes through these steps, of which
// the first that applies is taken:
//
//  1. Unfold an atom that has at most one case (search.go). A long chain of such
//     steps is handed on to a claim of its own (long.go).
//  2. Close the goal by a goal-directed search from its facts, which also finds the
//     witnesses for existential variables (close.go).
//  3. Add what the induction hypotheses give (hypothesis.go).
//  4. Unfold a ready atom: one that every matching clause makes smaller.
//
// A goal that is stuck after that is met by guesses, with backtracking:
//
//   - Split a variable that the right side is waiting for (split.go).
//   - Apply earlier theorems and assumptions (lemmas.go).
//   - Show that a predicate is a function, to merge two results (functional.go).
//   - Show that a predicate says that two terms are equal, or that they differ; a
//     disequality on the left is then an equation on the right (equality.go).
//   - Carry an atom over an operation to its operands, by a law that testing finds
//     (distribute.go).
//   - Prove the missing premises of a blocked hypothesis, or that one of several
//     hypotheses applies (premises.go).
//   - Prove the type of a variable, to take the place of a fact (types.go).
//   - Prove the goal as a nested claim (nest.go), with its right side reduced
//     (residual.go) and made as general as testing allows (generalise.go, trial.go).
//
// A nested claim may also be proved from a lemma that is put together from the
// program's predicates, and that passes its tests (speculate.go):
//
//   - one with a variable for an accumulator's initial value, and an operation that
//     makes up for it, or with a list extended at both ends (accumulator.go, link.go);
//   - one that concludes the shape of a result, where the claim assumes it, or
//     that gives the witness of the conclusion (result.go);
//   - an equation or an atom that follows from some premises, and can take their
//     place (interpolate.go, sample.go).
//
// The depth of nesting grows round by round, and lemmas and failures are remembered.
//
// A nested claim whose driver descends from the enclosing one's may use the
// enclosing claims as hypotheses. It is then pending until they are proved, and is
// retracted if one is not (pending.go). So every cycle of claims passes only
// through counted atoms, which is the kernel's measure condition.
//
// # Negation and arithmetic
//
// A claim with given literals has the same induction, but its goals are worked on in
// another order (reason.go), since there every step can be taken without loss:
//
//  1. Unfold an atom that has at most one case (unfoldable.go).
//  2. Close the goal if its comparisons are contradictory (theory.go), or if its head
//     or an atom that it denies can be derived (derive.go). Numbers are matched modulo
//     the goal's equations, and get witnesses from lets (witness.go).
//  3. Add what hypotheses and lemmas give, forwards or on demand (instantiate.go).
//  4. Unfold a helper, or a recursion whose case an argument or the arithmetic decides.
//  5. Split on a condition that a derivation or a hypothesis lacks.
//  6. Unfold the likeliest other atom, a few times on a branch, or else make a lemma of
//     what the goal lacks (lack.go). One with no given literal is proved as above.
//
// Most lemmas about numbers are of a few standard forms, which are guessed for each
// predicate from its samples (standard.go): that it is a function, the bounds and
// equations of its numbers (numbers.go), where its elements come from (elements.go), the
// properties that it keeps (properties.go), and what it does to lengths, sums and counts
// (measures.go). Goals use them on trust. A proof knows which facts it rests on
// (support.go), so only the lemmas that it has used are then proved (verify.go). If one
// cannot be, the proof is looked for again without it.
//
// A claim that a recursion on integers ends counts '$natural' (natural.go).
//
// # Horn clauses
//
// A verifier's clauses over data types are searched in the form that package tidy gives them,
// and a query that two terms differ as the claim that they are equal (horn.go). After each round
// the queries that are proved are shared with other strategies, and theirs are taken as done.
//
// # Refutation
//
// Between the rounds, instances of the left side are enumerated, smallest first,
// with new constants for what they leave free. That the right side fails for one is
// itself a theorem, false :- R, so loops and infinite failures count too (refute.go).
// With given literals there are also random instances, and those of a goal at which a
// proof has failed (counterexample.go).
//
// # Theories
//
// Each round tries a claim first on its own, and then with the file's theorems and
// assumptions (prover.go).
//
// # Determinism
//
// The search works on its own goals, and only a finished proof goes to the kernel
// (emit.go). Every budget counts steps, so the same input gives the same proof. The
// context can only end the search.
package induction
