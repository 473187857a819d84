package verify

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/trace"
)

// module loads a package of one file.
func module(t *testing.T, source string) *golang.Program {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module m\n\ngo 1.26\n", "m.go": "package m\n" + source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	program, err := golang.Load(t.Context(), dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// decide returns the results of some functions, and the trace as they leave it.
func decide(t testing.TB, program *golang.Program, functions []*golang.Function, opts Options, text string) ([]Result, string) {
	t.Helper()
	v := New(program, opts)
	store, err := v.Resume(syntax.Source{Name: "m.trace", Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	var results []Result
	for r, err := range v.Verify(t.Context(), functions) {
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, r)
	}
	var kept bytes.Buffer
	if _, err := store.WriteTo(&kept); err != nil {
		t.Fatal(err)
	}
	return results, kept.String()
}

// expect decides a package, and compares each verdict, as in "F proved reused assuming g".
func expect(t *testing.T, source string, opts Options, text string, want ...string) string {
	t.Helper()
	program := module(t, source)
	results, text := decide(t, program, program.Functions(), opts, text)
	var got []string
	for _, r := range results {
		line := r.Function.Name + " " + string(r.Verdict)
		if r.Reused {
			line += " reused"
		}
		if r.Basis != nil {
			line += " assuming " + strings.Join(r.Basis, " ")
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	return text
}

var replaying = Options{Replay: true}

const layers = `
// @ requires n >= 0
// @ ensures 0 <= result && result <= n
func half(n int) int { return n / 2 }

// @ requires len(a) > 0
func Middle(a []int) int { return a[half(len(a)-1)] }
`

func TestEditKeepsProofsThatUseOnlyTheContract(t *testing.T) {
	t.Parallel()
	text := expect(t, layers, Options{}, "", "half proved", "Middle proved")
	edited := "\n\n" + strings.Replace(layers, "return n / 2", "if n > 9 { return 9 }; return n / 3", 1)
	expect(t, edited, replaying, text, "half rejected", "Middle missing")
	text = expect(t, edited, Options{}, text, "half proved", "Middle proved reused")
	expect(t, edited, replaying, text, "half proved reused", "Middle proved reused")
}

func TestBrokenContractProvesNothing(t *testing.T) {
	t.Parallel()
	text := expect(t, layers, Options{}, "", "half proved", "Middle proved")
	broken := strings.Replace(layers, "n / 2", "n/2 + 1", 1)
	text = expect(t, broken, Options{}, text, "half refuted", "Middle refuted")
	expect(t, broken, replaying, text, "half refuted reused", "Middle refuted reused")
	expect(t, layers, replaying, text, "half rejected", "Middle rejected")
}

func TestCallerOfAFalseContractIsProvedByTheBody(t *testing.T) {
	t.Parallel()
	expect(t, strings.Replace(layers, "result <= n", "result < n", 1), Options{}, "", "half refuted", "Middle proved")
}

const ruled = `
//@ assume small: forall x int :: size(x) < 8
//@ assume natural: forall x int :: size(x) >= 0
//@ assume idle: size(1) == size(2)

// @ pure
// @ pending
func size(x int) int { panic("pending") }

// @ ensures result < 8
func bounded(x int) int { return size(x) }

// @ ensures result < 9
func Caller(x int) int { return bounded(x) }
`

func TestBasisHasOnlyTheRulesThatAreUsed(t *testing.T) {
	t.Parallel()
	text := expect(t, ruled, Options{}, "", "size unknown", "bounded proved assuming size small", "Caller proved assuming size small")
	hidden := strings.ReplaceAll(text, "rules m.small\n", "")
	expect(t, ruled, replaying, hidden, "size missing", "bounded rejected assuming size", "Caller rejected assuming size")
}

func TestProofOfOneFunctionIsNoneOfAnother(t *testing.T) {
	t.Parallel()
	const twins = "func F(a []int) int { return len(a) }\nfunc G(a []int) int { return a[0] }\n"
	text := expect(t, twins, Options{}, "", "F proved", "G refuted")
	swapped := strings.NewReplacer("m.F", "m.G", "m.G", "m.F").Replace(text)
	expect(t, twins, replaying, swapped, "F rejected", "G rejected")
}

// Two tasks that each need the other are both told no, or one is and the other waits for it.
func TestNoProofRestsOnItself(t *testing.T) {
	var ts tasks
	var work func(name, other string) *task
	work = func(name, other string) *task {
		return ts.start(subject{theorem: name}, func(self *task) error {
			if self.Verdict = prove.Unknown; ts.proved(t.Context(), self, work(other, name)) {
				self.Verdict = trace.Proved
			}
			return nil
		})
	}
	for _, task := range []*task{work("a", "b"), work("b", "a"), work("c", "c")} {
		if <-task.done; task.Verdict != prove.Unknown {
			t.Errorf("a circular proof is %s", task.Verdict)
		}
	}
}

// T may have one value or many, which no sort of the logic has.
func TestQuantifierOverATypeParameterIsUndecided(t *testing.T) {
	t.Parallel()
	expect(t, "// @ ensures exists y T :: y != x\nfunc Other[T comparable](x T) {}\n", Options{}, "", "Other unknown")
	program := module(t, "// @ ensures forall y T :: y == x || y != x\nfunc Any[T comparable](x T) {}\n")
	results, _ := decide(t, program, program.Functions(), Options{}, "")
	if r := results[0]; r.Verdict != prove.Unknown || !strings.Contains(r.Condition, "quantifier over T") {
		t.Errorf("got %s: %s", r.Verdict, r.Condition)
	}
}
