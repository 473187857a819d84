// Package random tests the translation against the Go compiler, on random programs. Each is compiled and
// run. Its translation must give the same results, memory and panics, and the clauses must have that run.
package random

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/ground"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

var (
	programs = flag.Int("programs", 20, "how many random programs to run")
	first    = flag.Int("first", 0, "the number of the first program")
	certify  = flag.Int("certify", 4, "have the kernel check a run of one program in so many")
)

const (
	batch  = 250 // programs that are compiled together
	trials = 4   // inputs for each
)

func inputsOf(number int) (all [trials][3]int64) {
	random := rand.New(rand.NewPCG(uint64(number), 1))
	for i := range all {
		for j := range all[i] {
			edge := int64(1) << []int{7, 8, 15, 16, 31, 32, 63}[random.IntN(7)]
			all[i][j] = []int64{0, 1, 2, -1, random.Int64N(20) - 10, edge, edge - 1, -edge, math.MinInt64, int64(random.Uint64())}[random.IntN(10)]
		}
	}
	return all
}

// compile writes some programs in a folder and runs them. It returns a line for each trial.
func compile(t *testing.T, dir string, from, to int) []string {
	var source, calls strings.Builder
	for number := from; number < to; number++ {
		source.WriteString(generate(number))
		fmt.Fprintf(&calls, "\ttry(%#v, func(x, y, z int64) { println(Program%d(x, y, z)) })\n", inputsOf(number), number)
	}
	main := fmt.Sprintf(`package main
func try(inputs [%d][3]int64, program func(x, y, z int64)) {
	for _, in := range inputs {
		func() {
			defer func() {
				if recover() != nil {
					println("panic")
				}
			}()
			program(in[0], in[1], in[2])
		}()
	}
}
func main() {
%s}
`, trials, &calls)
	for name, text := range map[string]string{"go.mod": "module random\ngo 1.26\n", "programs.go": prelude + source.String(), "main.go": main} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l -dwarf=false", ".")
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return strings.Split(string(out), "\n")
}

type tally struct{ programs, returned, panicked, outside, certified, unchecked atomic.Int64 }

func TestAgainstTheCompiler(t *testing.T) {
	debug.SetGCPercent(400) // the translation makes much garbage
	var count tally
	for from, end := *first, *first+*programs; from < end; from += batch {
		t.Run(strconv.Itoa(from), func(t *testing.T) {
			t.Parallel()
			compareBatch(t, from, min(from+batch, end), &count)
		})
	}
	t.Cleanup(func() {
		t.Logf("%d programs: %d runs returned, %d panicked, and the kernel checked %d",
			count.programs.Load(), count.returned.Load(), count.panicked.Load(), count.certified.Load())
		if count.programs.Load() != int64(*programs) || 100*count.outside.Load() > count.programs.Load() || *programs > 1 && count.returned.Load() < count.panicked.Load() {
			t.Error("too few programs ran to their ends")
		}
		if 50*count.unchecked.Load() > count.certified.Load() {
			t.Errorf("%d runs could not be derived from the clauses", count.unchecked.Load())
		}
	})
}

func compareBatch(t *testing.T, from, to int, count *tally) {
	dir := t.TempDir()
	lines := compile(t, dir, from, to)
	p, err := golang.Load(t.Context(), dir, ".")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range p.Functions() {
		number, err := strconv.Atoi(strings.TrimPrefix(f.Name, "Program"))
		if err != nil {
			continue
		}
		if err := compare(t, f, number, lines[(number-from)*trials:], count); err != nil {
			t.Errorf("program %d, which -first %[1]d -programs 1 prints: %v", number, err)
		}
		if *programs == 1 {
			t.Log(generate(number))
		}
	}
}

func compare(t *testing.T, f *golang.Function, number int, compiled []string, count *tally) error {
	claim, err := f.Claim(func(string) bool { return false }, func(int) error { return nil })
	if err != nil {
		return err
	}
	count.programs.Add(1)
	meter := budget.NewMeter(t.Context())
	machine := run.New(meter, nil)
	machine.MaxCalls = 100_000
	var runs []*run.Run
	for trial, inputs := range inputsOf(number) {
		var in []term.Term
		for i, v := range claim.Goal.Proc.In {
			switch {
			case i < len(inputs):
				in = append(in, term.Int(inputs[i]))
			case v.Sort == memory.Counter:
				in = append(in, term.Int(2))
			default:
				in = append(in, run.Zero(v.Sort))
			}
		}
		r, err := machine.Run(claim.Goal.Proc, in)
		if err != nil {
			return fmt.Errorf("on %v: %w", inputs, err)
		}
		if r.Status == logic.Outside { // the translation refuses some orders of evaluation
			t.Logf("program %d leaves the subset: %s", number, ending(r).Condition)
			count.outside.Add(1)
			return nil
		}
		if got := outcome(f, r); got != compiled[trial] {
			return fmt.Errorf("on %v:\ncompiled:   %s\ntranslated: %s, at %+v", inputs, compiled[trial], got, ending(r))
		}
		if r.Status == logic.Returned {
			count.returned.Add(1)
		} else {
			count.panicked.Add(1)
		}
		runs = append(runs, r)
	}
	if number%*certify != 0 {
		return nil
	}
	lowered := claim.Lower()
	recorder, err := proof.NewRecorder(lowered.Source())
	if err != nil {
		return err
	}
	// A clause computes even on the paths that are not taken, where a bulk write may be too long to follow.
	_, err = ground.New(meter.Sub(1e9), smt.New(lowered, recorder)).Run(runs[0])
	if errors.Is(err, ground.ErrUncertified) || errors.Is(err, budget.ErrSteps) {
		t.Logf("program %d: %v", number, err)
		count.unchecked.Add(1)
		return nil
	}
	count.certified.Add(1)
	return err
}

// ending returns the site at which a run has failed or left the subset, if it has.
func ending(r *run.Run) (site *logic.Site) {
	for _, step := range r.Ending() {
		site = step.Site
	}
	return site
}

// outcome returns what the compiled program would print.
func outcome(f *golang.Function, r *run.Run) string {
	if r.Status == logic.Failed {
		return "panic"
	}
	var results []string
	for _, v := range r.Out[:f.Signature.Results().Len()] {
		results = append(results, run.BigOf(v).String())
	}
	return strings.Join(results, " ")
}
