package engine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

var transactions = flag.Int("transactions", 150, "how many random transactions each writer makes")

// view/1 shows the whole state: in the order of the clauses, by way of an index, and by way of tables.
const ledgerProgram = `
:- dynamic version/1, p/2.
:- table sum_of/2, note/1.
:- nb_setval(note, 0).
version(0).
sum_of(K, Sum) :- aggregate_all(sum(V), p(k(K), V), Sum).
note(N) :- nb_getval(note, N).
view(view(All, ByKey, Sums, Note, Extra)) :-
    findall(K-V, p(k(K), V), All),
    findall(V, (between(0, 7, K), p(k(K), V)), ByKey),
    findall(S, (between(0, 7, K), sum_of(K, S)), Sums),
    note(Note),
    findall(X, catch(extra(X), _, X = none), Extra).
`

const ledgerKeys = 8

type entry struct {
	key, value int
	loaded     bool // it came from the source extra.pl
}

// A ledger is the model of that program's state.
type ledger struct {
	entries []entry
	note    int
	extra   string
}

func (l ledger) view() string {
	var all, byKey, sums []string
	for _, e := range l.entries {
		all = append(all, fmt.Sprint(e.key, "-", e.value))
	}
	for key := range ledgerKeys {
		sum := 0
		for _, e := range l.entries {
			if e.key == key {
				byKey, sum = append(byKey, fmt.Sprint(e.value)), sum+e.value
			}
		}
		sums = append(sums, fmt.Sprint(sum))
	}
	return fmt.Sprintf("view([%s],[%s],[%s],%d,[%s])", strings.Join(all, ","), strings.Join(byKey, ","), strings.Join(sums, ","), l.note, l.extra)
}

// step makes one random change, to the model and in the transaction.
func (l *ledger) step(ctx context.Context, tx *engine.Tx, random *rand.Rand) error {
	e := entry{key: random.IntN(ledgerKeys), value: random.IntN(3)}
	matches := func(other entry) bool { return other.key == e.key }
	switch kind := random.IntN(40); {
	case kind < 8:
		l.entries = append(l.entries, e)
		return tx.Exec(ctx, "assertz(p(k(?), ?))", e.key, e.value)
	case kind < 13:
		l.entries = slices.Insert(l.entries, 0, e)
		return tx.Exec(ctx, "asserta(p(k(?), ?))", e.key, e.value)
	case kind < 16:
		l.entries = append(l.entries, e)
		return tx.Exec(ctx, "assertz((p(k(?), V) :- V is ?))", e.key, e.value)
	case kind < 24:
		i := slices.IndexFunc(l.entries, matches)
		err := tx.Exec(ctx, "retract((p(k(?), _) :- _))", e.key)
		if i >= 0 {
			l.entries = slices.Delete(l.entries, i, i+1)
		} else if errors.Is(err, engine.ErrFailed) {
			return nil
		}
		return err
	case kind < 27:
		l.entries = slices.DeleteFunc(l.entries, matches)
		return tx.Exec(ctx, "retractall(p(k(?), _))", e.key)
	case kind < 28:
		l.entries = nil
		return tx.Exec(ctx, "retractall(p(_, _))")
	case kind < 31: // enough for a sweep
		return tx.Exec(ctx, "forall(between(1, ?, _), (assertz(p(k(?), 9)), retract(p(_, 9))))", random.IntN(60), e.key)
	case kind < 33:
		for i := range 20 {
			l.entries = append(l.entries, entry{key: i % ledgerKeys, value: i})
		}
		return tx.Exec(ctx, "forall(between(0, 19, I), (K is I mod 8, (I =:= 9 -> assertz((p(k(K), V) :- V = I)) ; assertz(p(k(K), I)))))")
	case kind < 35:
		l.note = random.IntN(100)
		return tx.Exec(ctx, "nb_setval(note, ?)", l.note)
	case kind < 36:
		e.loaded = true
		l.entries = append(slices.DeleteFunc(l.entries, func(e entry) bool { return e.loaded }), e)
		text := fmt.Sprintf("p(k(%d), %d).\n", e.key, e.value)
		if l.extra = "none"; e.value > 0 {
			l.extra = fmt.Sprint(e.key)
			text += []string{1: "", 2: ":- table extra/1.\nextra(X) :- extra(X).\n"}[e.value] + "extra(" + l.extra + ").\n"
		}
		return tx.Consult(ctx, syntax.Source{Name: "extra.pl", Data: []byte(text)})
	}
	rows, err := tx.Query(ctx, "view(V)")
	if err != nil {
		return err
	}
	if !rows.Next() || syntax.Format(rows.Terms()[0]) != l.view() {
		return fmt.Errorf("a transaction sees %v, not %s (%v)", rows.Terms(), l.view(), rows.Err())
	}
	return nil
}

// A history has the model of each version of an engine.
type history struct {
	*engine.Engine
	ledgers sync.Map
}

func (h *history) ledgerAt(version term.Term) ledger {
	l, _ := h.ledgers.Load(version)
	return l.(ledger)
}

func newHistory(t *testing.T) *history {
	h := &history{Engine: loadedEngine(t, engine.Options{}, ledgerProgram)}
	h.ledgers.Store(term.Int(0), ledger{extra: "none"})
	return h
}

// transact makes a random transaction, and rolls it back half of the time.
func (h *history) transact(t *testing.T, random *rand.Rand) {
	ctx, undo := t.Context(), errors.New("undo")
	err := h.Update(ctx, func(tx *engine.Tx) error {
		rows, err := tx.Query(ctx, "retract(version(Old)), New is Old + 1, assertz(version(New))")
		if err != nil || !rows.Next() {
			return fmt.Errorf("no version: %v", err)
		}
		l := h.ledgerAt(rows.Terms()[0])
		l.entries = slices.Clone(l.entries)
		for range random.IntN(8) {
			if err := l.step(ctx, tx, random); err != nil {
				return err
			}
		}
		if random.IntN(2) == 0 {
			return undo
		}
		h.ledgers.Store(rows.Terms()[1], l)
		return nil
	})
	if err != nil && err != undo {
		t.Error(err)
	}
}

// watch opens rows that give the version and the view again and again, and returns a function that checks the next.
func (h *history) watch(t *testing.T) (check func(), rows *engine.Rows) {
	rows, err := h.Query(t.Context(), "repeat, version(N), view(V)")
	var version term.Term
	return func() {
		if err != nil || !rows.Next() {
			t.Errorf("no view: %v, %v", err, rows.Err())
			return
		}
		if version == nil {
			version = rows.Terms()[0]
		}
		if got, want := syntax.Format(rows.Terms()[1]), h.ledgerAt(version).view(); rows.Terms()[0] != version || got != want {
			t.Errorf("the snapshot of version %v has version %v, and\n%s, not\n%s", version, rows.Terms()[0], got, want)
		}
	}, rows
}

func TestRandomTransactionsAndSnapshots(t *testing.T) {
	h, random := newHistory(t), rand.New(rand.NewPCG(1, 1))
	check, rows := h.watch(t)
	for i := 0; i < 2**transactions && !t.Failed(); i++ {
		h.transact(t, random)
		now, latest := h.watch(t)
		now()
		check()
		if random.IntN(10) == 0 {
			check, rows, latest = now, latest, rows
		}
		latest.Close()
	}
}

func TestRandomConcurrentTransactions(t *testing.T) {
	h := newHistory(t)
	var group sync.WaitGroup
	for seed := range uint64(3) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(2, seed))
			for i := 0; i < *transactions && !t.Failed(); i++ {
				h.transact(t, random)
			}
		})
		group.Go(func() {
			for i := 0; i < *transactions && !t.Failed(); i++ {
				check, rows := h.watch(t)
				check()
				check()
				rows.Close()
			}
		})
	}
	group.Wait()
}
