// Package syntax reads and writes Prolog text: ISO syntax, with the habits of
// SWI-Prolog and XSB.
//
// [Read] streams the clauses of a program, [Parse] reads one term, and [Style]
// writes terms. What [Format] writes, Parse reads back as the same term, up to
// the names of variables.
//
// The parser is an operator-precedence parser. It keeps a stack of open brackets
// and a stack of operators that wait for their right operand, and never
// backtracks, so it takes linear time. Neither it nor the writer recurses: deep
// terms cost heap, not stack. It refuses terms deeper than 2^20 levels for the
// sake of the code that walks them afterwards.
//
// # Differences from SWI-Prolog
//
// Dicts, quasi-quotations and compounds without arguments are
// errors. A space joins digits only in groups of three. '[]' is [], and '.'(H,T)
// is a list cell, as in XSB. The operators of XSB's declarations, such as import and
// from, hold only in those directives, and are plain atoms elsewhere. As in XSB, not Goal
// is not(Goal). A prefix operator needs no brackets as an operand: X = \+a is X = (\+a).
// [Read] refuses a // that looks like a comment after a head or a goal.
//
// # Why a reader of our own
//
// Every clause needs its position, for errors, traces and justifications, and a
// misread clause would make a proof be about another program. The established Go
// reader, github.com/ichiban/prolog, reports no positions as of v1.2.2, rejects
// f(a;b) and 1e10, and reads some unbalanced clauses without an error.
package syntax
