package engine_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/symmetry"
)

var formCount = flag.Int("forms", 150, "how many random forms of symmetric states to try")

func parsed(t testing.TB, text string) term.Term {
	t.Helper()
	c, err := syntax.Parse(syntax.Pos{}, text, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c.Term
}

// reducer returns a worker that packs representatives.
func reducer(t testing.TB, e *engine.Engine, text string) (*engine.Worker, *symmetry.Form) {
	t.Helper()
	form, err := symmetry.Read(parsed(t, text))
	if err != nil {
		t.Fatal(err)
	}
	w, err := e.NewWorker()
	if err == nil {
		err = symmetry.On(w).SetSymmetry(form, true)
	}
	if err != nil {
		t.Fatal(err)
	}
	return w, form
}

func representative(t testing.TB, w *engine.Worker, state term.Term) term.Term {
	t.Helper()
	packed, err := w.Pack(state)
	if err == nil {
		state, err = w.Unpack(packed)
	}
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// permuted is the obvious action of a permutation, for alternatives that do not overlap.
func permuted(f *symmetry.Form, t term.Term, p symmetry.Permutation) term.Term {
	items, tail := term.Items(t)
	switch f.Kind {
	case symmetry.ID:
		if n, ok := t.(term.Int); ok && n >= 1 && int(n) <= len(p) {
			return term.Int(slices.Index(p, int32(n-1)) + 1)
		}
	case symmetry.Alternatives:
		for _, part := range f.Parts {
			t = permuted(part, t, p)
		}
	case symmetry.Compound:
		name, _ := term.FunctorOf(f.Term)
		if c, ok := term.As(t, name.Name, name.Arity); ok {
			var args []term.Term
			for i, a := range c.All() {
				args = append(args, permuted(f.Parts[i], a, p))
			}
			return term.New(name.Name, args...)
		}
	case symmetry.Processes, symmetry.Set, symmetry.List:
		if tail != term.Nil || f.Kind == symmetry.Processes && len(items) != len(p) {
			return t
		}
		images := make([]term.Term, len(items))
		for i, item := range items {
			if f.Kind == symmetry.Processes {
				item = items[p[i]]
			}
			images[i] = permuted(f.Parts[0], item, p)
		}
		if f.Kind == symmetry.Set {
			slices.SortFunc(images, term.Compare)
		}
		return term.List(images...)
	}
	return t
}

func randomForm(r *rand.Rand, depth int) string {
	if depth == 0 {
		return []string{"id", "id", "_"}[r.IntN(3)]
	}
	part := func() string { return randomForm(r, r.IntN(depth)) }
	switch r.IntN(6) {
	case 0:
		return "processes(" + part() + ")"
	case 1:
		return "list(" + part() + ")"
	case 2:
		return "f(" + part() + ", " + part() + ")"
	case 3:
		return "(id ; f(" + part() + ") ; g(" + part() + ", " + part() + "))"
	}
	return "set(" + part() + ")"
}

// stateOfForm has few values, so that processes often tie.
func stateOfForm(r *rand.Rand, f *symmetry.Form, n int) term.Term {
	if f.Kind == symmetry.Any || f.Kind != symmetry.Processes && r.IntN(8) == 0 {
		return []term.Term{term.Int(0), term.Int(0), term.Int(0), term.Atom("none"), term.Float(0.5), term.New("h", term.Int(1))}[r.IntN(6)]
	}
	var parts []term.Term
	switch f.Kind {
	case symmetry.ID:
		return term.Int(1 + r.IntN(n))
	case symmetry.Alternatives:
		return stateOfForm(r, f.Parts[r.IntN(len(f.Parts))], n)
	case symmetry.Compound:
		for _, part := range f.Parts {
			parts = append(parts, stateOfForm(r, part, n))
		}
		return term.New(f.Term.(*term.Compound).Name(), parts...)
	}
	length := n
	if f.Kind != symmetry.Processes {
		length = r.IntN(3)
	}
	for range length {
		parts = append(parts, stateOfForm(r, f.Parts[0], n))
	}
	if f.Kind == symmetry.Set {
		slices.SortFunc(parts, term.Compare)
		parts = slices.CompactFunc(parts, term.Equal)
	}
	return term.List(parts...)
}

func identity(n int) (p symmetry.Permutation) {
	for i := range int32(n) {
		p = append(p, i)
	}
	return p
}

// Every image of a state has the same representative, which is one of them, and its orbit lists them all.
func TestRepresentativesAgainstEveryPermutation(t *testing.T) {
	e := engine.New(engine.Options{})
	defer e.Close()
	for seed := range uint64(*formCount) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := fmt.Sprintf("s(processes(%s), %s)", randomForm(r, r.IntN(3)), randomForm(r, r.IntN(4)))
		w, form := reducer(t, e, text)
		n := 1 + r.IntN(5)
		state := term.New("s", stateOfForm(r, form.Parts[0], n), stateOfForm(r, form.Parts[1], n))
		want, images := representative(t, w, state), map[string]bool{}
		for p := range symmetry.Orbit(identity(n)).All {
			image := permuted(form, state, p)
			images[syntax.Format(image)] = true
			if got := representative(t, w, image); !term.Equal(got, want) {
				t.Fatalf("%s: %s and its image %s have different representatives", text, syntax.Format(state), syntax.Format(image))
			}
		}
		packed, _ := w.Pack(state)
		var orbit symmetry.Orbit
		symmetry.On(w).Structure(t.Context(), packed, func(s *symmetry.Structure) { orbit = s.Orbit(nil) })
		listed, count := map[string]bool{}, 0
		for p := range orbit.All {
			data, _ := symmetry.On(w).Permute(t.Context(), nil, packed, p)
			image, _ := w.Unpack(data)
			if !images[syntax.Format(image)] || !term.Equal(image, permuted(form, want, p)) {
				t.Fatalf("%s: %s is not the image of %s under %v", text, syntax.Format(image), syntax.Format(want), p)
			}
			listed[syntax.Format(image)], count = true, count+1
		}
		if len(listed) != len(images) || count != orbit.Size() {
			t.Fatalf("%s: the orbit of %s lists %d of %d images, in %d steps of %d", text, syntax.Format(want), len(listed), len(images), count, orbit.Size())
		}
		w.Close()
	}
}

// rings returns a state in which each process points to the next in its ring.
func rings(lengths ...int) string {
	var next []string
	for _, length := range lengths {
		first := len(next)
		for i := range length {
			next = append(next, fmt.Sprint(first+(i+1)%length+1))
		}
	}
	return "[" + strings.Join(next, ",") + "]"
}

// torus returns the state in which the processes of a 4 by 4 grid have these neighbours.
func torus(offsets ...[2]int) string {
	var sets []term.Term
	for i := range 16 {
		var set []term.Term
		for _, o := range offsets {
			set = append(set, term.Int((i/4+o[0])%4*4+(i+o[1])%4+1))
		}
		slices.SortFunc(set, term.Compare)
		sets = append(sets, term.List(set...))
	}
	return syntax.Format(term.List(sets...))
}

// Refinement alone tells none of these processes apart, and their permutations are too many to try.
func TestRepresentativesWhereProcessesTie(t *testing.T) {
	e := engine.New(engine.Options{})
	defer e.Close()
	w, form := reducer(t, e, "processes(id ; set(id))")
	defer w.Close()
	r, seen := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for _, text := range []string{
		rings(24), rings(12, 12), rings(slices.Repeat([]int{2}, 12)...), rings(slices.Repeat([]int{1}, 24)...),
		rings(slices.Repeat([]int{3}, 8)...), rings(2, 2, 2, 3, 3, 4, 4, 4), rings(2, 2, 2, 2, 2, 3, 3, 4, 4), rings(2, 3, 4, 5, 6, 2, 3, 4, 5, 6),
		torus([2]int{0, 1}, [2]int{0, 2}, [2]int{0, 3}, [2]int{1, 0}, [2]int{2, 0}, [2]int{3, 0}), // the rook's graph
		torus([2]int{0, 1}, [2]int{0, 3}, [2]int{1, 0}, [2]int{3, 0}, [2]int{1, 1}, [2]int{3, 3}), // Shrikhande's
	} {
		state := parsed(t, text)
		want := representative(t, w, state)
		if seen[syntax.Format(want)] {
			t.Errorf("%s has the representative of another orbit", text)
		}
		seen[syntax.Format(want)] = true
		items, _ := term.Items(state)
		for range 20 {
			p := symmetry.Shuffled(r, nil, len(items))
			if !term.Equal(representative(t, w, permuted(form, state, p)), want) {
				t.Fatalf("%s has another representative under %v", text, p)
			}
		}
	}
}

func TestWhatFitsAForm(t *testing.T) {
	e := engine.New(engine.Options{})
	defer e.Close()
	for _, c := range []struct{ form, state, swapped string }{
		{"list(id)", "[1,none,0,3,2,1.0]", "[2,none,0,3,1,1.0]"},
		{"list(id)", "[1|tail]", "[1|tail]"},
		{"set(m(req, id) ; m(data, _))", "[m(data,1),m(req,1),n(1)]", "[n(1),m(data,1),m(req,2)]"},
		{"list(m(req(_), id) ; m(data(id), _))", "[m(data(1),1),m(req(1),1)]", "[m(data(2),1),m(req(1),2)]"},
		{"list(_ ; id-_ ; none)", "[1-1,1,none]", "[2-1,1,none]"},
		{"list(processes(id))", "[[1],[1,none]]", "[[1],[none,2]]"},
		{"[id, _|list(id)]", "[1,1,1]", "[2,1,2]"},
		{"processes('$numbered')", "[v(a,1),v(a,2)]", "[v(a,1),v(a,2)]"},
	} {
		w, _ := reducer(t, e, "s(processes(_), ("+c.form+"))")
		plain, _ := e.NewWorker()
		packed, _ := plain.Pack(parsed(t, "s([a,a], "+c.state+")"))
		want, _ := plain.Pack(parsed(t, "s([a,a], "+c.swapped+")"))
		if got, err := symmetry.On(w).Permute(t.Context(), nil, packed, symmetry.Permutation{1, 0}); err != nil || !bytes.Equal(got, want) {
			image, _ := w.Unpack(got)
			t.Errorf("%s takes %s to %s (%v), want %s", c.form, c.state, syntax.Format(image), err, c.swapped)
		}
		w.Close()
		plain.Close()
	}
}

func BenchmarkRepresentative(b *testing.B) {
	e := engine.New(engine.Options{})
	defer e.Close()
	w, _ := reducer(b, e, "processes(id)")
	defer w.Close()
	plain, _ := e.NewWorker()
	defer plain.Close()
	for _, lengths := range [][]int{slices.Repeat([]int{1}, 12), slices.Repeat([]int{2}, 6), {12}, {2, 2, 2, 3, 3}, slices.Repeat([]int{2}, 25)} {
		packed, _ := plain.Pack(parsed(b, rings(lengths...)))
		b.Run(fmt.Sprint(len(lengths), "_rings"), func(b *testing.B) {
			b.ReportAllocs()
			var out []byte
			for b.Loop() {
				out, _ = symmetry.On(w).Permute(b.Context(), out[:0], packed, nil)
			}
		})
	}
}
