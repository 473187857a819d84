package engine_test

import (
	"bytes"
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func workersFor(t *testing.T, n int, program string) []*engine.Worker {
	t.Helper()
	e := engine.New(engine.Options{Memory: 64 << 20})
	defer e.Close() // workers outlive their engine
	if err := e.Consult(t.Context(), syntax.Source{Name: "model.pl", Data: []byte(program)}); err != nil {
		t.Fatal(err)
	}
	workers := make([]*engine.Worker, n)
	for i := range workers {
		w, err := e.NewWorker()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { w.Close() })
		workers[i] = w
	}
	return workers
}

func randomState(r *rand.Rand, depth int) term.Term {
	if depth == 0 || r.IntN(4) == 0 {
		return []term.Term{
			term.Atom("a"), term.Nil, term.Int(r.Int64() >> r.IntN(64)), term.Int(-r.Int64() >> r.IntN(64)),
			term.Float(r.IntN(3)), term.String("text"), term.Integer(new(big.Int).Lsh(big.NewInt(1), 70)),
		}[r.IntN(7)]
	}
	parts := make([]term.Term, 1+r.IntN(3))
	if r.IntN(20) == 0 {
		parts = make([]term.Term, 62+r.IntN(5))
	}
	for i := range parts {
		parts[i] = randomState(r, (depth-1)/(1+len(parts)/10))
	}
	if r.IntN(2) == 0 {
		return term.Chain(term.Cons, parts, randomState(r, 0))
	}
	return term.New("f", parts...)
}

// A term packs to the same bytes in every worker, whether it is on the heap or in a table.
func TestPackedTermsAreCanonical(t *testing.T) {
	workers := workersFor(t, 2, ":- table same/2.\nsame(X, X).\nstep(X, Y, 0) :- same(f(X), f(Y)).\n")
	var packed [2][][]byte
	var group sync.WaitGroup
	for i, w := range workers {
		group.Go(func() {
			r := rand.New(rand.NewPCG(1, 2))
			for range 2000 {
				state := randomState(r, 5)
				from, err := w.Pack(state)
				if back, _ := w.Unpack(from); err != nil || !term.Equal(back, state) {
					t.Errorf("%s came back as %s: %v", syntax.Format(state), syntax.Format(back), err)
					return
				}
				err = w.Image(t.Context(), "step", from, func(to []byte, _ int64) bool {
					packed[i] = append(packed[i], bytes.Clone(to))
					return true
				})
				if err != nil || !bytes.Equal(packed[i][len(packed[i])-1], from) {
					t.Errorf("%s packs differently from a table: %v", syntax.Format(state), err)
					return
				}
			}
		})
	}
	group.Wait()
	if !slices.EqualFunc(packed[0], packed[1], bytes.Equal) {
		t.Error("two workers pack the same terms differently")
	}
}

func TestImage(t *testing.T) {
	w := workersFor(t, 1, `
		next(N, s(M), K) :- between(1, N, K), M is N * K.
		open(_, f(_), 0).
		unsure(X, X, 0) :- undefined.
		forever(X, Y, K) :- forever(X, Y, K).`)[0]
	three, _ := w.Pack(term.Int(3))
	var labels []int64
	var last []byte
	err := w.Image(t.Context(), "next", three, func(to []byte, label int64) bool {
		labels, last = append(labels, label), bytes.Clone(to)
		return label < 2
	})
	if to, _ := w.Unpack(last); err != nil || !slices.Equal(labels, []int64{1, 2}) || syntax.Format(to) != "s(6)" {
		t.Errorf("labels %v, last %v, error %v; want [1 2] and s(6)", labels, to, err)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for relation, want := range map[term.Atom]error{"unsure": engine.ErrUndefined, "forever": context.Canceled} {
		ctx := t.Context()
		if want == context.Canceled {
			ctx = cancelled
		}
		if err := w.Image(ctx, relation, three, func([]byte, int64) bool { return true }); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", relation, err, want)
		}
	}
	if err := w.Image(t.Context(), "open", three, func([]byte, int64) bool { return true }); err == nil || err.Error() != "the term is not ground" {
		t.Errorf("an open answer: got %v", err)
	}
	if err := w.Reserve(1 << 30); !errors.Is(err, engine.ErrMemory) {
		t.Errorf("reserving past the limit: got %v", err)
	}
}

func TestWorkersWriteToBothStreams(t *testing.T) {
	var out, errOut strings.Builder
	e := engine.New(engine.Options{Output: &out, ErrorOutput: &errOut})
	defer e.Close()
	if err := e.Consult(t.Context(), syntax.Source{Data: []byte("noisy(S, S, 0) :- write(a), write(user_error, b).")}); err != nil {
		t.Fatal(err)
	}
	w, err := e.NewWorker()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	from, _ := w.Pack(term.Nil)
	if err := w.Image(t.Context(), "noisy", from, func([]byte, int64) bool { return true }); err != nil || out.String() != "a" || errOut.String() != "b" {
		t.Errorf("wrote %q and %q, with error %v", &out, &errOut, err)
	}
}

// The bytes of a tail that a successor shares are copied, which must not show.
func TestSharedTailsPackAsOthersDo(t *testing.T) {
	w := workersFor(t, 1, `
		step(s(Xs, Ys), s(Zs, Xs), 0) :- member(K, [0, 1, 3, 63]), length(Front, K), append(Front, Tail, Xs),
			( Zs = Tail ; Zs = [new, f(K)|Tail] ; append(Ys, Tail, Zs) ).
		step(s(_, Ys), s([N|Ys], Ys), 0) :- length(Ys, 2), litter(40000, N).
		litter(0, 0) :- !.
		litter(K, N) :- length(_, 2), J is K - 1, litter(J, N).`)[0]
	r := rand.New(rand.NewPCG(3, 4))
	list := func(n int) term.Term {
		items := make([]term.Term, n)
		for i := range items {
			items[i] = randomState(r, r.IntN(2))
		}
		return term.List(items...)
	}
	for _, n := range []int{0, 1, 5, 61, 62, 63, 64, 65, 66, 130} {
		xs := list(n)
		from, _ := w.Pack(term.New("s", xs, list(n%4)))
		var successors [][]byte
		err := w.Image(t.Context(), "step", from, func(to []byte, _ int64) bool {
			successors = append(successors, bytes.Clone(to))
			return true
		})
		if err != nil || len(successors) < 3 {
			t.Fatalf("%d elements: %d successors, %v", n, len(successors), err)
		}
		for i, to := range successors {
			state, _ := w.Unpack(to)
			if again, _ := w.Pack(state); !bytes.Equal(again, to) {
				t.Errorf("%d elements: %s has two packed forms", n, syntax.Format(state))
			}
			parts, want := term.Args(state), xs
			if n%4 == 2 && i == len(successors)-1 { // after the heap was collected
				want = term.Args(parts[0])[1]
			}
			if !term.Equal(parts[1], want) || i == 0 && !term.Equal(parts[0], xs) {
				t.Errorf("%d elements: successor %d is %s", n, i, syntax.Format(state))
			}
		}
	}
}
