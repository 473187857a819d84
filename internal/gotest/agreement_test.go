package gotest

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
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
)

var (
	states   = flag.Int("states", 300, "random states for each function")
	each     = flag.Int("each", 2, "runs to compile for each way in which a function ends")
	patterns = flag.String("packages", "", "patterns or folders to try in place of the examples, with blanks between them")
)

// randomRuns returns runs of a function from states that meet its precondition, a few for each way to end.
func randomRuns(t *testing.T, f *golang.Function) (plans []plan) {
	claim, err := f.Claim(func(string) bool { return true }, func(int) error { return nil })
	if err != nil {
		t.Logf("%s: %v", f.Name, err)
		return nil
	}
	m := run.New(budget.NewMeter(t.Context()), program.New(program.FromClauses(claim.Lower().Source().Clauses)))
	space, random, goal := input.New(claim, m), rand.New(rand.NewPCG(1, 2)), claim.Goal
	m.MaxCalls = 200
	seen, endings := map[string]bool{}, map[*logic.Site]int{}
	for i := range *states {
		dice := space.Dice(random, 1+i%4, i%3 > 0)
		state := space.Build(nil, dice)
		attempt := func() *run.Run {
			choices := 0
			m.Oracle, m.Chooser = state.Read, func(s *run.State, step *logic.Step) ([]term.Term, bool) {
				if step.Site.Kind != logic.Unwritten {
					return s.Choose(step)
				}
				choices++
				return state.Choose(choices-1, s, step)
			}
			r, _ := m.Run(goal.Proc, state.In)
			return r
		}
		r := attempt()
		if state.IsOpen() {
			state = space.Build(state.Close(), dice)
			r = attempt()
		}
		broken := func(c logic.Conjunct) bool { holds, _ := m.At(goal.Proc.In, state.In).Holds(c.Formula); return !holds }
		open := func(e run.Event) bool {
			return e.Step.Site.Kind == logic.MapOrder || e.Step.Site.Kind == logic.Capacity
		}
		if r.Status != logic.Returned && r.Status != logic.Failed || slices.ContainsFunc(goal.Pre, broken) || slices.ContainsFunc(slices.Collect(r.Choices()), open) {
			continue
		}
		var site *logic.Site
		if steps := r.Ending(); len(steps) > 0 {
			site = steps[len(steps)-1].Site
		}
		if endings[site] == *each {
			continue
		}
		e, err := example.New(claim, r)
		if err != nil {
			t.Logf("%s: %v", f.Name, err)
			break
		}
		if !seen[e.String()] || claim.Unwritten != nil {
			seen[e.String()] = true
			endings[site]++
			plans = append(plans, plan{Refutation: Refutation{Example: e}})
		}
	}
	for i, p := range plans {
		if i == 0 {
			plans[0] = planFor(p.Refutation)
		}
		plans[i], plans[i].Example = plans[0], p.Example
	}
	for i := range plans {
		plans[i].stem += fmt.Sprint("_", i)
		plans[i].Pos, plans[i].Condition = plans[i].site().Pos, plans[i].site().Condition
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
	names := strings.Fields(cmp.Or(*patterns, "./testdata/module/..."))
	loaded, err := golang.Load(t.Context(), ".", names...)
	if err != nil {
		t.Fatal(err)
	}
	var plans []plan
	for _, f := range loaded.Functions() {
		own := randomRuns(t, f)
		fails := slices.ContainsFunc(own, func(p plan) bool { return p.Example.Run.Status == logic.Failed })
		if *patterns == "" && f.Object.Exported() && f.Object.Pkg().Name() != "other" && !fails {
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
	args := []string{"-overlay", overlayPath(dir), "-run", "^TestRefuted_"}
	for _, pkg := range loaded.Units[0].Named {
		args = append(args, pkg.PkgPath)
	}
	outcomes := goTest(t, loaded.Units[0].Named[0].Dir, args...)
	for _, p := range plans {
		got, site := outcomes[p.pkg.PkgPath+"."+p.testName()], p.site()
		_, cause, _ := strings.Cut(got.output, "panic: ")
		want := fmt.Sprintf("%s:%d", filepath.Base(site.Pos.File), site.Pos.Line)
		switch {
		case p.Example.Run.Status == logic.Returned && got.action == "pass":
		case got.action == "fail" && strings.Contains(cause, want) && (site.Kind == logic.Code || strings.Contains(cause, site.Condition[strings.LastIndex(site.Condition, " ")+1:])):
		case got.action != "":
			text, _ := os.ReadFile(p.test(dir).Path)
			t.Errorf("%s with %v should end at %q, but go test says:\n%s\n%s", p.function().Name, p.Example, site.Condition, got.output, text)
		default:
			t.Errorf("%s was not run", p.testName())
		}
	}
	t.Logf("%d runs of %d functions", len(plans), len(loaded.Functions()))
}
