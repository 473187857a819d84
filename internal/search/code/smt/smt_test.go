package smt_test

import (
	"context"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

type expr = *logic.Expr

// A world has the sorts and variables of the examples.
type world struct {
	*logic.Builder
	word, byte, location, heap, text *logic.Sort
	x, y, n, off, p, q, h, g         expr
}

func newWorld() world {
	b := logic.NewBuilder()
	w := world{Builder: b, word: logic.Between("int", big.NewInt(math.MinInt64), big.NewInt(math.MaxInt64)), byte: logic.Between("byte", new(big.Int), big.NewInt(255))}
	size := logic.Between("size", new(big.Int), big.NewInt(1<<48))
	w.location = &logic.Sort{Kind: logic.RecordKind, Name: "location", Fields: []logic.Field{{Name: "allocation", Sort: logic.Integer}, {Name: "path", Sort: logic.Term}}}
	w.heap = logic.ArrayOf(w.location, w.word)
	w.text = &logic.Sort{Kind: logic.RecordKind, Name: "text", Fields: []logic.Field{{Name: "bytes", Sort: logic.ArrayOf(logic.Integer, w.byte)}, {Name: "length", Sort: size}}}
	w.x, w.y, w.n, w.off = b.Var("x", w.word), b.Var("y", w.word), b.Var("n", size), b.Var("off", size)
	w.p, w.q, w.h, w.g = b.Var("p", w.location), b.Var("q", w.location), b.Var("h", w.heap), b.Var("g", w.heap)
	return w
}

// at is the location of element i of the slice at p.
func (w world) at(p, i expr) expr {
	return w.Record(w.location, p.Field(0), w.Construct("elem", p.Field(1), w.off.Add(i)))
}

func (w world) all(lo, hi expr, body func(k expr) expr) expr {
	k := w.Bound("k", w.word)
	return w.Forall([]expr{k}, lo.Le(k).And(k.Lt(hi)).Implies(body(k)))
}

func (w world) sorted(h, n expr) expr {
	i, j := w.Bound("i", w.word), w.Bound("j", w.word)
	return w.Forall([]expr{i, j}, w.And(w.Int(0).Le(i), i.Lt(j), j.Lt(n)).Implies(h.Select(w.at(w.p, i)).Le(h.Select(w.at(w.p, j)))))
}

// countDown is a recursive function that returns 0 for a natural number.
func (w world) countDown() *logic.Proc {
	n, r, status := w.Var("n", w.word), w.Var("r", w.word), w.Var("status", logic.Integer)
	p := &logic.Proc{Name: "down", In: []expr{n}, Out: []expr{w.Var("out", w.word)}, Status: w.Var("ended", logic.Integer)}
	p.Steps = []logic.Step{
		{Action: logic.Return, When: n.Eq(w.Int(0)), Args: []expr{n}},
		{Action: logic.Call, When: w.True, Callee: p, Args: []expr{n.Plus(-1).Wrap(w.word)}, Vars: []expr{r}, Status: status},
		{Action: logic.Return, When: w.True, Args: []expr{r.Add(n).Wrap(w.word)}},
	}
	return p
}

var examples = []struct {
	name  string
	valid bool
	make  func(w world) expr
}{
	{"sum that may wrap", false, func(w world) expr { return w.x.Le(w.x.Plus(1).Wrap(w.word)) }},
	{"sum that does not", true, func(w world) expr { return w.x.Lt(w.y).Implies(w.x.Lt(w.x.Plus(1).Wrap(w.word))) }},
	{"midpoint", true, func(w world) expr {
		mid := w.x.Add(w.y).Wrap(w.word).Div(w.Int(2))
		return w.And(w.Int(0).Le(w.x), w.x.Lt(w.y), w.y.Le(w.n)).Implies(w.x.Le(mid).And(mid.Lt(w.y)))
	}},
	{"conversion", true, func(w world) expr { return w.x.Wrap(w.byte).Eq(w.x.Mod(w.Int(256))) }},
	{"remainder", true, func(w world) expr { return w.Int(0).Lt(w.y).Implies(w.x.Mod(w.y).Lt(w.y)) }},
	{"mask", true, func(w world) expr { return w.Int(0).Le(w.y).Implies(w.x.BitAnd(w.y).Le(w.y)) }},
	{"mask of a negative", false, func(w world) expr { return w.x.BitAnd(w.y).Le(w.y) }},
	{"bytes side by side", true, func(w world) expr {
		high, low := w.Var("high", w.byte).Mul(w.Int(256)), w.Var("low", w.byte)
		return high.BitAnd(low).Eq(w.Int(0)).And(low.BitAnd(w.x.Mul(w.Int(512)).Wrap(w.word)).Eq(w.Int(0)))
	}},
	{"lowest bit", true, func(w world) expr {
		return w.x.Mod(w.Int(2)).Eq(w.Int(0)).Implies(w.x.BitAnd(w.y).Mod(w.Int(2)).Eq(w.Int(0)))
	}},
	{"next in a ring", true, func(w world) expr {
		here := w.x.Mod(w.n)
		return w.Int(0).Lt(w.n).Implies(w.x.Plus(1).Mod(w.n).Eq(here.Plus(1).Mod(w.n)))
	}},
	{"row of a matrix", true, func(w world) expr {
		return w.And(w.Int(0).Le(w.x), w.x.Lt(w.n), w.y.Lt(w.off)).Implies(w.x.Mul(w.off).Add(w.y).Lt(w.n.Mul(w.off)))
	}},
	{"common divisor", true, func(w world) expr {
		divides := func(x expr) expr { return x.Mod(w.n).Eq(w.Int(0)) }
		return w.And(w.Int(0).Lt(w.n), w.Int(0).Lt(w.y), divides(w.y), divides(w.x.Mod(w.y))).Implies(divides(w.x))
	}},
	{"product", true, func(w world) expr { return w.x.Eq(w.y).Implies(w.x.Mul(w.n).Eq(w.n.Mul(w.y))) }},
	{"alias", false, func(w world) expr { return w.h.Store(w.p, w.x).Select(w.q).Eq(w.h.Select(w.q)) }},
	{"no alias", true, func(w world) expr { return w.p.Eq(w.q).Or(w.h.Store(w.p, w.x).Select(w.q).Eq(w.h.Select(w.q))) }},
	{"congruence", true, func(w world) expr {
		return w.x.Eq(w.y).Implies(w.h.Select(w.at(w.p, w.x)).Eq(w.h.Select(w.at(w.p, w.y))))
	}},
	{"choice of arrays", true, func(w world) expr {
		return w.x.Lt(w.y).Ite(w.h.Store(w.p, w.x), w.g.Store(w.q, w.y).Store(w.p, w.y)).Select(w.p).Le(w.y)
	}},
	{"extensionality", true, func(w world) expr { return w.h.Store(w.p, w.h.Select(w.p)).Eq(w.h) }},
	{"sorted prefix grows", true, func(w world) expr {
		last := w.h.Select(w.at(w.p, w.n.Plus(-1)))
		return w.And(w.sorted(w.h, w.n), last.Le(w.x)).Implies(w.sorted(w.h.Store(w.at(w.p, w.n), w.x), w.n.Plus(1)))
	}},
	{"sorted prefix does not", false, func(w world) expr {
		return w.sorted(w.h, w.n).Implies(w.sorted(w.h.Store(w.at(w.p, w.n), w.x), w.n.Plus(1)))
	}},
	{"exists", true, func(w world) expr {
		lacks := func(h expr) expr {
			return w.all(w.Int(0), w.n, func(k expr) expr { return h.Select(w.at(w.p, k)).Eq(w.x).Not() })
		}
		return w.Int(0).Lt(w.n).Implies(lacks(w.h.Store(w.at(w.p, w.Int(0)), w.x)).Not())
	}},
	{"even indices", true, func(w world) expr {
		zero := func(i expr) expr { return w.h.Select(w.at(w.p, i)).Eq(w.Int(0)) }
		evens := w.all(w.Int(0), w.n, func(k expr) expr { return zero(k.Mul(w.Int(2))) })
		return w.And(evens, w.Int(0).Le(w.x), w.x.Lt(w.n), w.x.Mod(w.Int(2)).Eq(w.Int(0))).Implies(zero(w.x))
	}},
	{"copy", true, func(w world) expr {
		k := w.Bound("k", logic.Integer)
		to := w.Record(w.location, w.p.Field(0), w.Construct("elem", w.p.Field(1), k))
		copied := w.h.Fill(w.off, w.off.Add(w.n), k, to, w.h.Select(w.at(w.q, k.Sub(w.off))))
		moved := w.all(w.Int(0), w.n, func(i expr) expr { return copied.Select(w.at(w.p, i)).Eq(w.h.Select(w.at(w.q, i))) })
		return moved.And(copied.Select(w.at(w.p, w.n)).Eq(w.h.Select(w.at(w.p, w.n))))
	}},
	{"keys with equal bytes", true, func(w world) expr {
		table, bytes := w.Var("table", logic.ArrayOf(w.text, logic.Bool)), w.Var("bytes", w.text.Fields[0].Sort)
		key := func(lo expr) expr {
			k := w.Bound("k", logic.Integer)
			return w.Record(w.text, w.Zero(bytes.Sort).Fill(w.Int(0), w.n, k, k, bytes.Select(lo.Add(k))), w.n)
		}
		same := w.all(w.Int(0), w.n, func(k expr) expr { return bytes.Select(w.x.Add(k)).Eq(bytes.Select(w.y.Add(k))) })
		return same.Implies(table.Select(key(w.x)).Eq(table.Select(key(w.y))).And(table.Store(key(w.x), w.True).Select(key(w.y))))
	}},
	{"function", true, func(w world) expr {
		f := w.countDown()
		return w.x.Eq(w.y).Implies(w.Apply(f, 0, w.x).Eq(w.Apply(f, 0, w.y)).And(w.Returns(f, w.x).Eq(w.Returns(f, w.y))))
	}},
}

// claimOf returns the claim that a formula holds for all values of its variables.
func claimOf(b *logic.Builder, f expr) (*lower.Program, *logic.Spec) {
	proc := &logic.Proc{Name: "check", Status: b.Var("status", logic.Integer), Steps: []logic.Step{
		{Action: logic.Check, When: b.True, Holds: f, Site: &logic.Site{Ends: logic.Failed}}, {Action: logic.Return, When: b.True}}}
	seen := map[expr]bool{}
	var visit func(e expr)
	visit = func(e expr) {
		if !seen[e] && e.Op == logic.OpVar {
			proc.In = append(proc.In, e)
		}
		for _, arg := range e.Args {
			if !seen[e] {
				visit(arg)
			}
		}
		seen[e] = true
	}
	visit(f)
	spec := &logic.Spec{Name: "valid", Proc: proc}
	return lower.New(spec, nil, transform.Source{}), spec
}

// certify proves a claim in the kernel, and replays its trace.
func certify(t testing.TB, lowered *lower.Program, spec *logic.Spec) bool {
	t.Helper()
	root, m := transform.Seal(lowered.Source()), fixture.Meter()
	r := fixture.Must(proof.NewRecorderWithin(context.Background(), root, nil))
	c, lemma := smt.New(lowered, r), &smt.Lemma{Lemma: lower.LemmaOf(spec)}
	if err := c.Prepare(m, lemma); err != nil {
		t.Fatal(err)
	}
	run, _, off, err := fixture.Must(c.Claim(m, lemma)).Unfold(0, true)
	if err != nil {
		t.Fatal(err)
	}
	if !fixture.Must(off.Close(nil)) || !fixture.Must(run.Close(nil)) {
		return false
	}
	if err := r.Finish(); err != nil {
		t.Fatal(err)
	}
	fixture.Must(r.Proved(spec.Name, lemma.Rule))
	var text strings.Builder
	fixture.Must(r.WriteTo(&text))
	report := fixture.Must(proof.Replay(context.Background(), root, syntax.Source{Name: "trace", Data: []byte(text.String())}, proof.Options{}))
	if result := report.Results[0]; !result.Theorem.Decides(root, spec.Name) {
		t.Fatalf("the trace does not replay: %v", result.Reason)
	}
	return true
}

func TestExamples(t *testing.T) {
	for _, example := range examples {
		t.Run(example.name, func(t *testing.T) {
			w := newWorld()
			f := example.make(w)
			lowered, spec := claimOf(w.Builder, f)
			q := smt.New(lowered, nil).Query()
			if result := fixture.Must(q.Check(fixture.Meter(), f.Not())); (result == solver.Unsat) != example.valid {
				t.Errorf("the query says %v", result)
			}
			if proved := certify(t, lowered, spec); proved != example.valid {
				t.Errorf("proved is %v", proved)
			}
		})
	}
}
