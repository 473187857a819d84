package engine_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

const nodes = 6

// A policy is the model of a service whose rules are reloaded in many forms that mean the same.
type policy struct {
	in              [nodes][nodes]bool
	banned          [nodes]bool
	granted, closed int // a group, and a user that a global shuts out
}

// allowed lists those who are within the granted group, and are neither banned nor shut out.
func (p policy) allowed() string {
	for k := range nodes {
		for i := range nodes {
			for j := range nodes {
				p.in[i][j] = p.in[i][j] || p.in[i][k] && p.in[k][j]
			}
		}
	}
	var users []term.Term
	for user := range nodes {
		if p.in[user][p.granted] && !p.banned[user] && user != p.closed {
			users = append(users, term.New("n", term.Int(user)))
		}
	}
	return syntax.Format(term.List(users...))
}

const serviceBase = `
:- dynamic version/1, banned/1.
:- nb_setval(closed, n(0)).
:- table ballast/2.
version(0).
ballast(Seed, Atom) :- between(1, 200, I), format(atom(Atom), '~w~t~d~300|', [Seed, I]).
view(ByUser, All) :-
    findall(n(I), (between(0, 5, I), can(n(I))), ByUser),
    findall(U, can(U), Unsorted), sort(Unsorted, All).
`

func pick(random *rand.Rand, texts ...string) string { return texts[random.IntN(len(texts))] }

func (p policy) source(random *rand.Rand, end string) syntax.Source {
	as := func() string { return pick(random, "", " as subsumptive", " as incremental", " as max_answers(100)") }
	groups := ":- module(groups, [within/2, in/2]).\n:- dynamic in/2" + pick(random, "", " as incremental") + ".\n:- table within/2" + as() +
		".\nwithin(X, Y) :- in(X, Y).\nwithin(X, Y) :- " + pick(random, "within(X, Z), in(Z, Y)", "in(X, Z), within(Z, Y)", "within(X, Z), within(Z, Y)") + ".\n"
	main := pick(random, "", ":- module(rules, [can/1]).\n") + ":- use_module(groups).\n" +
		pick(random, "", ":- table can/1"+as()+".\n") + ":- table barred/1" + as() + ".\n" +
		"term_expansion(grants(N), granted(n(N))).\n" + fmt.Sprintf("grants(%d).\n", p.granted) +
		"barred(U) :- banned(U) ; nb_getval(closed, U).\n" +
		"can(U) :- " + pick(random, "granted(G), within(U, G)", "within(U, G), granted(G)", "granted(G), pure(G, H), within(U, H)", "within(U, H), impure(H, G), granted(G)") +
		", " + pick(random, `\+ barred(U)`, "tnot(barred(U))", `findall(x, barred(U), [])`) + ".\n" + end
	return syntax.Source{Name: "rules.pl", Data: []byte(main), FS: fstest.MapFS{"groups.pl": {Data: []byte(groups)}}}
}

// change makes one random change, to the model and in the transaction, or else checks what that sees.
func (p *policy) change(ctx context.Context, tx *engine.Tx, random *rand.Rand) error {
	i, j := random.IntN(nodes), random.IntN(nodes)
	switch kind := random.IntN(24); {
	case kind < 5:
		p.in[i][j] = true
		return tx.Exec(ctx, pick(random, "assertz(in(n(?), n(?)))", "asserta(groups:in(n(?), n(?)))", "assertz((in(n(?), G) :- G = n(?)))"), i, j)
	case kind < 8:
		p.in[i] = [nodes]bool{}
		return tx.Exec(ctx, "retractall(in(n(?), _))", i)
	case kind < 9:
		p.banned[i] = true
		return tx.AddFacts(ctx, term.Functor{Name: "banned", Arity: 1}, func(yield func(engine.Fact, error) bool) {
			yield(engine.Fact{Args: []term.Term{term.New("n", term.Int(i))}}, nil)
		})
	case kind < 12:
		p.banned[i] = false
		return tx.Exec(ctx, "retractall(banned(n(?)))", i)
	case kind < 14:
		p.closed = i
		return tx.Exec(ctx, "nb_setval(closed, n(?))", i)
	case kind < 15:
		p.granted = i
		return tx.Consult(ctx, p.source(random, ""))
	case kind < 16 && i == 0:
		return tx.Exec(ctx, pick(random, "abolish_all_tables", "untable(can/1)", "table(groups:within/2)", "abolish_table_subgoals(within(n(1), _))"))
	case kind < 17 && i == 1:
		p.granted = j
		if tx.Consult(ctx, p.source(random, pick(random, "oops(.", ":- can(_), fail ; throw(oops)."))) == nil {
			return errors.New("a faulty policy has been loaded")
		}
		return errGivenUp
	}
	if ok, err := tx.Holds(ctx, "view(L, L), format(atom(?), '~w', [L])", p.allowed()); !ok {
		return cmp.Or(err, fmt.Errorf("a transaction does not see %s", p.allowed()))
	}
	return nil
}

type service struct {
	*engine.Engine
	policies  sync.Map
	committed atomic.Int64
}

func (s *service) policyAt(version int64) policy {
	p, _ := s.policies.Load(version)
	return p.(policy)
}

func (s *service) write(ctx context.Context, random *rand.Rand) error {
	var version int64
	err := s.Update(ctx, func(tx *engine.Tx) error {
		for n, err := range engine.All[int64](tx.Query(ctx, "retract(version(_Old)), New is _Old + 1, assertz(version(New))")) {
			if version = n; err != nil {
				return err
			}
		}
		p := s.policyAt(version - 1)
		for range random.IntN(6) {
			if err := p.change(ctx, tx, random); err != nil {
				return err
			}
		}
		if random.IntN(3) == 0 {
			return errGivenUp
		}
		s.policies.Store(version, p)
		return nil
	})
	if err == nil {
		s.committed.Store(version)
	} else if errors.Is(err, errGivenUp) {
		return nil
	}
	return err
}

// read checks a few answers of one query, with ballast between them that fills the memory.
func (s *service) read(ctx context.Context, random *rand.Rand) error {
	query, least := s.Query, s.committed.Load()
	if random.IntN(8) == 0 {
		query = s.Explain
	}
	type seen struct {
		Version     int64
		ByUser, All string
	}
	var versions []int64
	for got, err := range engine.All[seen](query(ctx, "between(1, 3, _I), version(Version), view(ByUser, All), once(ballast(? - _I, _))", random.Int())) {
		if err != nil {
			return err
		}
		if versions = append(versions, got.Version); got.Version < least || len(slices.Compact(slices.Clone(versions))) > 1 {
			return fmt.Errorf("a query after version %d sees %v", least, versions)
		}
		if want := s.policyAt(got.Version).allowed(); got.ByUser != want || got.All != want {
			return fmt.Errorf("got %v, want %s", got, want)
		}
	}
	if len(versions) != 3 {
		return fmt.Errorf("the answers are of the versions %v", versions)
	}
	return nil
}

func TestRandomService(t *testing.T) {
	s := &service{Engine: loadedEngine(t, engine.Options{Memory: 5 << 20}, serviceBase)}
	same := func(_ context.Context, args engine.Args) (engine.Answers, error) {
		return engine.Each(func(yield func(...any) bool) error { yield(args[0], args[0]); return nil }), nil
	}
	succeed(t, errors.Join(s.DefinePure("pure", 2, same), s.Define("impure", 2, same)))
	succeed(t, s.Consult(t.Context(), policy{}.source(rand.New(rand.NewPCG(0, 0)), "")))
	s.policies.Store(int64(0), policy{})
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(3, seed))
			for i := 0; i < *transactions/2 && !t.Failed(); i++ {
				step := s.read
				if random.IntN(3) > 0 {
					step = s.write
				}
				// Snapshots that are open at the same time may not all fit.
				if err := step(t.Context(), random); err != nil && !errors.Is(err, engine.ErrMemory) {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	if s.committed.Load() == 0 {
		t.Error("nothing has been committed")
	}
}
