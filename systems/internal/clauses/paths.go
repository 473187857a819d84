package clauses

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/formula"
)

// fairPaths returns the body that says that f's automaton accepts a fair path
// from S, and the clauses that it needs.
//
// A pair of states stays live if live pairs lead from it to an edge of each acceptance set,
// and to an edge that meets each condition on actions that it enables. In the end a last
// component of live pairs has a fair cycle, and every fair cycle is live.
func (p *Program) fairPaths(f *formula.Formula) (body, helpers string) {
	a, outer := p.claim.Automata[f], p.around[f]
	var b strings.Builder
	add := func(head string, goals ...string) { fmt.Fprintln(&b, rule(head, strings.Join(goals, ", "))) }
	predicate := func(stem, declaration string, arity int) func(args string) string {
		name := p.numbered(stem)
		if declaration != "" {
			fmt.Fprintf(&b, ":- %s %s/%d.\n", declaration, name, len(outer)+arity)
		}
		return func(args string) string { return atom(name, outer, args) }
	}

	b.WriteString("% The automaton: from, state, to, and each acceptance set; set 0 has every edge.\n")
	edge := predicate("edge_", "discontiguous", 4)
	for q, edges := range a.Edges {
		for _, e := range edges {
			sets := []string{"I = 0"}
			for i := range a.Sets {
				if e.Marks>>i&1 != 0 {
					sets = append(sets, fmt.Sprint("I = ", i+1))
				}
			}
			goals := []string{"( " + strings.Join(sets, " ; ") + " )"}
			for _, l := range e.Guard {
				goals = append(goals, p.call(goal{l.Formula, l.Value}, "S"))
			}
			add(edge(fmt.Sprintf("%d, S, %d, I", q, e.To)), goals...)
		}
	}

	move := predicate("move_", "", 5)
	anyMove := move("S, Q, T, R, 0")
	add(move("S, Q, T, R, I"), edge("Q, S, R, I"), p.next+"(S, T)")
	for i, fair := range p.claim.Fair {
		add(move(fmt.Sprint("S, Q, T, R, ", a.Sets+1+i)), p.call(goal{fair, true}, "S"), anyMove)
	}
	if len(p.claim.FairActions) > 0 {
		add(move("S, Q, T, R, fair(C)"), edge("Q, S, R, 0"), p.meets()+"(S, C, T)")
	}

	pair, live := predicate("pair_", "table", 2), predicate("live_", "table", 3)
	leads, accepts := predicate("leads_", "table", 4), predicate("accepts_", "table", 3)
	add(pair("S, 0"), p.reachable+"(S)")
	add(pair("T, R"), pair("S, Q"), anyMove)
	add(live("0, _, _"), "true")
	stays := []string{"K > 0", "J is K - 1"}
	for i := range 1 + a.Sets + len(p.claim.Fair) {
		stays = append(stays, leads(fmt.Sprintf("J, %d, S, Q", i)))
	}
	if len(p.claim.FairActions) > 0 {
		stays = append(stays, fmt.Sprintf(`\+ ( %s(S, C), tnot(%s) )`, p.enabled, leads("J, fair(C), S, Q")))
	}
	add(live("K, S, Q"), stays...)
	add(leads("K, I, S, Q"), move("S, Q, T, R, I"), live("K, T, R"))
	add(leads("K, I, S, Q"), anyMove, live("K, T, R"), leads("K, I, T, R"))
	add(accepts("K, S, Q"), live("K, S, Q"))
	add(accepts("K, S, Q"), anyMove, accepts("K, T, R"))
	limit, search := p.lastStage(outer, fmt.Sprintf("%s, %s, tnot(%s)", pair("S, Q"), live("K, S, Q"), live("J, S, Q")))
	return limit + ", " + accepts("K, S, 0"), b.String() + search
}

// meets returns the name of the steps that meet a condition on actions, and writes their clauses the first time.
func (p *Program) meets() string {
	meets, condition := p.name("meets"), p.name("condition")
	if p.enabled != "" {
		return meets
	}
	p.enabled = p.name("enabled")
	p.rules.WriteString("\n% The conditions that an action takes: the directive's number, and the values of its variables.\n")
	for i, d := range p.claim.FairActions {
		c := term.New(term.Atom(d.Kind), term.Int(i+1), term.List(d.Named...))
		d.Term = term.New(term.Atom(condition), d.Term, c)
		fmt.Fprintln(&p.rules, layOut(d.Clause))
	}
	fmt.Fprintf(&p.rules, `
:- table %[1]s/2.
%[1]s(S, C) :- %[2]s(S, A, _), %[3]s(A, C).

%% A step meets a condition by taking it, and a weak one also where that is not enabled.
%[4]s(S, C, T) :- %[2]s(S, A, T), %[3]s(A, C).
%[4]s(S, C, T) :- C = weak_fair(_, _), tnot(%[1]s(S, C)), %[5]s(S, T).
`, p.enabled, p.step, condition, meets, p.next)
	return meets
}
