package gotest

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/gotest/example"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/code/input"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

var (
	states   = flag.Int("states", 60, "random states for each function")
	each     = flag.Int("each", 1, "runs to compile for each way in which a function ends")
	patterns = flag.String("packages", "./testdata/module/... container/ring golang.org/x/mod/semver", "patterns or folders, with blanks between them")
)

const examples = "example.com/module/"

// mustFail reports whether f is an example that was written to fail.
func mustFail(f *golang.Function) bool {
	return (f.Package == examples+"shapes" || f.Package == examples+"checks") && f.Object.Exported()
}

func exampleOf(p plan) *example.Example {
	e, _ := p.Example() // these tests keep theirs
	return e
}

func fails(p plan) bool { return exampleOf(p).Run.Status == logic.Failed }

// giveOld has a function that is not written allocate nothing, and return objects that were there at entry.
func giveOld(claim *golang.Claim, s *run.State, step *logic.Step, dice *input.Dice) (values []term.Term) {
	for _, v := range step.Vars {
		value := run.Zero(v.Sort)
		switch before := claim.Stubs[step.Site].Before[claim.About(v).Heap]; {
		case before != nil:
			value, _ = s.Eval(before)
		case v.Sort == memory.Location:
			value = run.Record(term.Int(1), term.Int(dice.IntN(2)))
		case v.Sort.Kind == logic.IntKind:
			value = term.Int(dice.IntN(3))
		}
		values = append(values, cmp.Or(value, run.Zero(v.Sort)))
	}
	return values
}

// randomRun returns a run from a random state, or nil if that breaks the precondition or Go might run otherwise.
func randomRun(m *run.Machine, claim *golang.Claim, space *input.Space, dice *input.Dice) *run.Run {
	goal, state := claim.Goal, space.Build(nil, dice)
	attempt := func() *run.Run {
		choices := 0
		m.Oracle, m.Chooser = state.Read, func(s *run.State, step *logic.Step) ([]term.Term, bool) {
			switch step.Site.Kind {
			case logic.MapOrder, logic.Capacity:
				return nil, false
			case logic.Unwritten:
				if values := giveOld(claim, s, step, dice); dice.IntN(2) == 0 && s.Allows(step, values) {
					return values, true
				}
				choices++
				return state.Choose(choices-1, s, step)
			}
			return s.Choose(step)
		}
		r, _ := m.Run(goal.Proc, state.In)
		return r
	}
	r := attempt()
	if state.IsOpen() { // that has filled the tables of the pure functions
		state = space.Build(state.Close(), dice)
		r = attempt()
	}
	for _, c := range goal.Pre {
		if holds, _ := m.At(goal.Proc.In, state.In).Holds(c.Formula); !holds {
			return nil
		}
	}
	if r.Status != logic.Returned && r.Status != logic.Failed {
		return nil
	}
	return r
}

// randomPlans returns tests of random runs of a function, a few for each way in which those end.
func randomPlans(t *testing.T, f *golang.Function) (plans []plan) {
	claim, err := f.Claim(func(string) bool { return true }, func(int) error { return nil })
	if err != nil {
		t.Logf("%s: %v", f.Name, err)
		return nil
	}
	m := run.New(budget.NewMeter(t.Context()), program.New(program.FromClauses(claim.Lower().Source().Clauses)))
	m.MaxCalls = 200
	space, random := input.New(claim, m), rand.New(rand.NewPCG(1, 2))
	seen, endings := map[string]bool{}, map[logic.Site]int{}
	for i := 0; i < *states || i < 20**states && mustFail(f) && !slices.ContainsFunc(plans, fails); i++ {
		r := randomRun(m, claim, space, space.Dice(random, 1+i%4, i%3 > 0))
		if r == nil || endings[ending(r)] == *each {
			continue
		}
		e, err := example.New(claim, r)
		if err != nil || seen[e.String()] && claim.Unwritten == nil {
			continue
		}
		seen[e.String()] = true
		endings[ending(r)]++
		p := planFor(Refutation{e.Claim.Function, func() (*example.Example, error) { return e, nil }, ending(r).Pos, ending(r).Condition})
		p.stem += fmt.Sprint("_", len(plans))
		plans = append(plans, p)
	}
	return plans
}

func write(t *testing.T, files []File) {
	for _, file := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file.Path), 0o777), os.WriteFile(file.Path, file.Data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// pleatBinary builds the command, which answers the queries of theories.
func pleatBinary(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pleat")
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "../../cmd/pleat").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

// An outcome is what go test says of one test.
type outcome struct{ action, output string }

// goTest runs go test in a folder, and returns the outcomes by package and test.
func goTest(t *testing.T, dir string, args ...string) map[string]outcome {
	command := exec.Command("go", append([]string{"test", "-json"}, args...)...)
	command.Dir, command.Stderr = dir, t.Output()
	text, _ := command.Output()
	outcomes := map[string]outcome{}
	for line := range strings.Lines(string(text)) {
		var event struct{ Action, Package, Test, Output string }
		if json.Unmarshal([]byte(line), &event) != nil || event.Action == "build-output" {
			t.Error(cmp.Or(event.Output, line))
		}
		key := event.Package + "." + event.Test
		outcomes[key] = outcome{event.Action, outcomes[key].output + event.Output}
	}
	return outcomes
}

// Each random run of the translation is made again by compiled Go, with the run-time checks. It must end in the same way.
func TestCompiledRunsAgree(t *testing.T) {
	loaded, err := golang.Load(t.Context(), ".", strings.Fields(*patterns)...)
	if err != nil {
		t.Fatal(err)
	}
	var plans []plan
	for _, f := range loaded.Functions() {
		own := randomPlans(t, f)
		if mustFail(f) && !slices.ContainsFunc(own, fails) {
			t.Errorf("no run of %s fails", f.Name)
		}
		plans = append(plans, own...)
	}
	dir := t.TempDir()
	out, err := generate(t.Context(), loaded, plans, dir, pleatBinary(t))
	if err != nil {
		t.Fatal(err)
	}
	write(t, out)
	outcomes := map[string]outcome{}
	for _, u := range loaded.Units {
		from, args := ".", []string{"-overlay", overlayPath(dir), "-run", "^Test(Refuted|Own)_"}
		for _, pkg := range u.Named {
			args = append(args, pkg.PkgPath)
			if pkg.Module != nil && pkg.Module.Main {
				from = pkg.Module.Dir
			}
		}
		maps.Copy(outcomes, goTest(t, from, args...))
	}
	if own := outcomes[examples+"checks.TestOwn_Checks"]; own.action != "pass" && strings.Contains(*patterns, "testdata/module") {
		t.Errorf("the package's own test, with the overlay: %s", own.output)
	}
	for _, p := range plans {
		got, site := outcomes[p.pkg.PkgPath+"."+p.testName()], ending(exampleOf(p).Run)
		_, cause, _ := strings.Cut(got.output, site.Condition+"\n") // what the call's process wrote
		want := fmt.Sprintf("%s:%d", filepath.Base(site.Pos.File), site.Pos.Line)
		switch {
		case exampleOf(p).Run.Status == logic.Returned && got.action == "pass":
		case got.action == "fail" && strings.Contains(cause, want) && (site.Kind == logic.Code || strings.Contains(cause, site.Condition[strings.LastIndex(site.Condition, " ")+1:])):
		case got.action != "":
			text, _ := os.ReadFile(p.test(dir).Path)
			t.Errorf("%s with %v should end at %q, but go test says:\n%s\n%s", p.Function.Name, exampleOf(p), site.Condition, got.output, text)
		default:
			t.Errorf("%s was not run", p.testName())
		}
	}
	t.Logf("%d runs of %d functions", len(plans), len(loaded.Functions()))
}
