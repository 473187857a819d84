// Package machine compiles Prolog clauses and runs them, with SLG tabling.
//
// # Terms
//
// A term is a tagged [word] in memory that Go's collector does not scan. A
// compound lives either on a machine's heap or in the store, where it is
// hash-consed: there, equal ground terms are the same word. Facts, the ground
// parts of clauses, subgoals and answers all live in the store, and the machine
// uses them in place. Every variable lives on the heap, so no pointer leads
// into a stack.
//
// # Control
//
// Clauses are compiled on first use to the instructions of a register machine in
// the manner of Warren's. Frames, choice points and the trail are explicit
// stacks, and the machine never calls itself, so Go's stack holds nothing between
// two instructions. Each call is followed by a site: an instruction that lists
// the slots of the frame that are still needed. The garbage collector and the
// suspension of consumers both rely on those lists.
//
// A goal that freeze/2 has suspended may wake between two calls, where there is no
// site. Then interrupt.go makes one, by compiling the clause again to see what is live.
//
// # Tabling
//
// Scheduling is local: a subgoal returns answers to a caller outside its strongly
// connected component only when the component is complete. A call inside the
// component becomes a consumer, whose continuation is copied as far as the
// subgoal that it works for. Negation inside a component is delayed, and the
// residual program is solved once, at completion. No table is incomplete between
// two answers of a query, so open queries can share the tables.
//
// # Garbage
//
// The heap has a sliding collector (collect.go). Atoms, stored terms, code and
// predicates that are not defined never move, and are marked conservatively and
// swept (reclaim.go). That happens only at a safe point: a call or a return,
// [Program.Acquire], [Machine.Release], and between two clauses of a load. So a
// built-in may keep words in Go's variables.
//
// Elsewhere a word is safe in the pool, on the stacks of an open machine, and in
// whatever the program or such a machine leads to through fields, pointers, slices
// and maps, if its type is word. It is not safe in a closure, behind a foreign
// interface or outside this package. A struct that keeps words in another form must
// be a [hider]. A map keeps its keys alive, so a cache must be bounded, or be emptied
// by [Program.reclaim]. A store is not collected while it has a fork, and keeps for good what it
// held by then.
//
// # Transactions
//
// A program that has a [Host] is changed only within a [transaction], which can be undone,
// or committed as a [Log] for the program's replicas. A [Copy] makes such a replica.
//
// # Errors
//
// A built-in raises a Prolog error by panicking. [Machine.Next] recovers it as a
// *[Thrown], and likewise an exhausted budget or a cancelled context as a *[Stopped].
package machine
