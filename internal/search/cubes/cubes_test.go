package cubes_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/cubes"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/search/cubes/internal/model/modeltest"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/systems/cubicle"
	"github.com/pleat/pleat/transform/trace"
)

var models = flag.Int("models", 12, "how many mutants of each model, and how many random models, to decide")

// decide runs the strategy on a model. It stops the search after some steps, but not the certificate.
func decide(t testing.TB, text string, steps int) (strategy.Outcome, *proof.Recorder) {
	t.Helper()
	recorder, problem := modeltest.Problem(t, text, "safe")
	attempt := cubes.New(strategy.Setting{Recorder: recorder}).Start(problem)
	if attempt.Run == nil {
		t.Fatalf("the strategy declines\n%s", text)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	searching := true
	o, err := attempt.Run(budget.Paced(ctx, func(spent int) {
		if steps -= spent; steps < 0 && searching {
			cancel()
		}
	}), func(write func() error) error {
		searching = false
		return write()
	})
	if err != nil && ctx.Err() == nil {
		t.Fatalf("the certificate fails: %v\n%s", err, text)
	}
	return o, recorder
}

// replayed returns the verdict of the recorder's trace.
func replayed(t testing.TB, text string, recorder *proof.Recorder) trace.Verdict {
	var written bytes.Buffer
	fixture.Must(recorder.WriteTo(&written))
	theory := fixture.Must(fixture.Must(cubicle.Read(syntax.Source{Name: "model.cub", Data: []byte(text)})).Theory(nil))
	report := fixture.Must(proof.Replay(t.Context(), theory.Root(), syntax.Source{Name: "trace", Data: written.Bytes()}, proof.Options{}))
	return report.Results[len(report.Results)-1].Verdict
}

var choice = regexp.MustCompile(`«[^»]*»`)

// mutant returns a model of testdata with one of each «first¦second¦...». Without r, that is the first.
func mutant(name string, r *rand.Rand) string {
	return choice.ReplaceAllStringFunc(string(fixture.Must(os.ReadFile("testdata/"+name+".txt"))), func(all string) string {
		options := strings.Split(strings.Trim(all, "«»"), "¦")
		if r == nil || r.IntN(5) > 1 {
			return options[0]
		}
		return options[r.IntN(len(options))]
	})
}

// meetsBadState searches some states of a small size, breadth first.
func meetsBadState(r *rand.Rand, sys *model.System, size int) bool {
	in := modeltest.Instance{System: sys, N: max(sys.Procs, size)}
	var queue []model.State
	for range 8 { // these models start with False, 0 and the first value of each type
		s := in.RandomState(r)
		for v, x := range sys.Vars {
			for i := range s[v] {
				if s[v][i].Number != nil {
					s[v][i].Number.SetInt64(0)
				} else if x.Type.Kind != model.Process {
					s[v][i].Index = max(0, slices.Index(x.Type.Values, "False"))
				}
			}
		}
		if in.Holds(s, sys.Init, nil) {
			queue = append(queue, s)
		}
	}
	seen := map[string]bool{}
	for i := 0; i < len(queue) && len(seen) < 200; i++ {
		if in.IsBad(queue[i]) {
			return true
		}
		key := fmt.Sprint(queue[i])
		for t := 0; t < len(sys.Transitions) && !seen[key]; t++ {
			for _, args := range in.Tuples(sys.Transitions[t].Params) {
				free := func(v, _ int) model.Value { return in.Random(r, sys.Vars[v].Type) }
				if next := in.Step(queue[i], model.Step{Transition: t, Args: args}, free); next != nil {
					queue = append(queue, next)
				}
			}
		}
		seen[key] = true
	}
	return false
}

func TestVerdictsAgreeWithAnExplicitSearch(t *testing.T) {
	for _, name := range []string{"token", "tickets", "pair", "random"} {
		t.Run(name, func(t *testing.T) {
			verdicts, bugs := map[trace.Verdict]int{}, 0
			for seed := range *models {
				r := rand.New(rand.NewPCG(uint64(seed), 1))
				text := modeltest.Random(r)
				if name != "random" {
					text = mutant(name, r)
				}
				o, recorder := decide(t, text, 40e6)
				verdicts[o.Result.Verdict]++
				if o.Decided() && replayed(t, text, recorder) != o.Result.Verdict {
					t.Errorf("the trace does not replay:\n%s", text)
				}
				if meetsBadState(r, modeltest.Read(t, text), 2) {
					if bugs++; o.Result.Verdict == trace.Proved {
						t.Errorf("a model that reaches a bad state is proved:\n%s", text)
					}
				}
			}
			t.Log(verdicts, bugs)
			if bugs == 0 || verdicts[trace.Proved] == 0 || verdicts[""] > *models/5 {
				t.Errorf("the verdicts are %v, and the explicit search refutes %d models", verdicts, bugs)
			}
		})
	}
}

const lock = `type place = Idle | Use
var Free : bool
array At[proc] : place
init (x) { At[x] = Idle && Free = True }
transition take (x) requires { At[x] = Idle && Free = True } { At[x] := Use; Free := False }
transition give (x) requires { At[x] = Use } { At[x] := Idle; Free := True }
`

func TestInvariantIsInTheModelsWords(t *testing.T) {
	o, _ := decide(t, lock+"unsafe (x y) { At[x] = Use && At[y] = Use }", 1e9)
	want := []string{"forall x <> y. not (At[x] = Use && At[y] = Use)", "forall x. not (At[x] = Use && Free = True)"}
	if slices.Sort(o.Learned); !slices.Equal(o.Learned, want) {
		t.Errorf("the invariant is %q", o.Learned)
	}
}

// Each line of an invariant is a formula of the model's language, and holds too.
func TestInvariantCanBeClaimed(t *testing.T) {
	for _, name := range []string{"token", "tickets", "pair"} {
		text := mutant(name, nil)
		o, _ := decide(t, text, 1e9)
		before, after, _ := strings.Cut(text, "transition")
		claimed := before + "unsafe { not ((" + strings.Join(o.Learned, ") && (") + ")) }\ntransition" + after
		if again, _ := decide(t, claimed, 1e9); again.Result.Verdict != trace.Proved {
			t.Errorf("this is not proved: %s\n%s", again.Reason, claimed)
		}
	}
}

func TestRunIsShortest(t *testing.T) {
	o, _ := decide(t, strings.Replace(lock, "; Free := False", "", 1)+"unsafe (x y) { At[x] = Use && At[y] = Use }", 1e9)
	if got := syntax.Format(term.List(o.Actions...)); o.Result.Verdict != trace.Refuted || len(o.States) != 3 || strings.Count(got, "take") != 2 {
		t.Errorf("the verdict is %q, with the actions %s", o.Result.Verdict, got)
	}
}

func TestModelsWithLittleToSay(t *testing.T) {
	const start = "var On : bool\narray Set[proc] : bool\n"
	for text, want := range map[string]trace.Verdict{
		lock: trace.Proved,
		"array N[proc] : int init (x) { N[x] >= 0 || N[x] <= 1 } unsafe (x) { N[x] = 3 }": trace.Refuted,
		start + "init (x) { On = False && Set[x] = False } unsafe (x) { Set[x] = True } " +
			"transition t () requires { On = True && forall j. exists k. j < k } { Set[j] := case | On = True : True }": trace.Proved,
		start + "init () { On = False } unsafe () { On = True }":                                                      trace.Proved,
		start + "init () { On <> On } unsafe () { On = True }":                                                        trace.Proved,
		start + "init (x) { Set[x] = On && Set[x] <> On } unsafe () { On = True }":                                    trace.Proved,
		start + "init (x) { Set[x] = On && Set[x] = False } unsafe () { On = True }":                                  trace.Proved,
		start + "init (x y) { Set[x] <> Set[y] } unsafe (x) { Set[x] = True }":                                        trace.Proved,
		start + "init () { On = False } unsafe () { On = On }":                                                        trace.Refuted,
		start + "init () { On = False } unsafe () { On = True } transition t () { On := . }":                          trace.Refuted,
		start + "init () { On = False } unsafe () { On = True } transition t () requires { On <> On } { On := True }": trace.Proved,
	} {
		if o, _ := decide(t, text, 1e9); o.Result.Verdict != want {
			t.Errorf("the verdict is %q, not %s, for\n%s", o.Result.Verdict, want, text)
		}
	}
}

func TestKeptVerdictsAreDescribed(t *testing.T) {
	const stuck = "transition stuck (x) requires { At[x] = Use && Free = True } { Free := False }\n"
	recorder, problem := modeltest.Problem(t, lock+stuck+"unsafe (x y) { At[x] = Use && At[y] = Use }", "safe")
	st := cubes.New(strategy.Setting{Recorder: recorder})
	if doubts, suits := st.(strategy.Doubter).Doubts(t.Context(), problem); !suits || !slices.Equal(doubts.Idle, []int{2}) {
		t.Errorf("the doubts are %+v", doubts)
	}
	for _, describe := range []bool{false, true} {
		o := fixture.Must(st.(strategy.Reviewer).Review(t.Context(), problem, trace.Proved, describe))
		if o.Result.Verdict != trace.Proved || (o.Learned != nil) != describe {
			t.Errorf("asked to describe: %v, the review is %+v", describe, o)
		}
	}
	recorder, problem = modeltest.Problem(t, lock+"unsafe (x) { At[x] = Use }", "safe")
	o := fixture.Must(cubes.New(strategy.Setting{Recorder: recorder}).(strategy.Reviewer).Review(t.Context(), problem, trace.Refuted, false))
	if len(o.States) != 2 || recorder.Result("safe").Theorem != nil {
		t.Errorf("the review of a refutation is %+v", o)
	}
}

func TestOtherSystemsAreDeclined(t *testing.T) {
	theory := fixture.Theory("init(0). trans(X, up, s(X)). bad(none). :- property(safe, ag(not(bad))).")
	recorder := fixture.Must(proof.NewRecorderWithin(t.Context(), theory.Root(), nil))
	if cubes.New(strategy.Setting{Recorder: recorder}).Start(fixture.Must(theory.Problem("safe"))).Run != nil {
		t.Error("a counter is taken for an array system")
	}
}

func BenchmarkProof(b *testing.B) {
	for _, name := range []string{"token", "tickets"} {
		b.Run(name, func(b *testing.B) {
			for text := mutant(name, nil); b.Loop(); {
				decide(b, text, 1e9)
			}
		})
	}
}
