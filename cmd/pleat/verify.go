package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/systems/verify"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

var verifyCommand = command{
	name: "verify", operands: "PACKAGE...", least: 1, most: -1,
	proves:  true,
	summary: "Prove that Go functions never panic and meet their contracts, or find arguments for which they fail",
	details: `A PACKAGE is an import path, a pattern such as ./..., a folder in any module, or a .go file. Each function
is one claim, named Func or Type.Method, and needs no annotation. The go command must be installed.`,
	examples: []string{
		"pleat verify ./...",
		"pleat verify ./ring --claim Ring.Push --conditions",
		"pleat verify ./ring --trace ring.trace",
		"pleat verify encoding/hex --tests failures",
	},
	setup: func(flags *pflag.FlagSet) action {
		v := verifying{batch: &batch{}}
		v.timeout = duration(20 * time.Second)
		flags.StringVar(&v.trace, "trace", "", "keep the proofs and refutations in the file or folder `OUT`, and search only for those that it lacks")
		flags.StringVar(&v.tests, "tests", "", "write a failing test for each refutation, and overlay.json for go test, in the folder `DIR`")
		flags.BoolVar(&v.conditions, "conditions", false, "print every check, proved or open, and the inferred invariants")
		flags.BoolVar(&v.clauses, "clauses", false, "only print the claims, as a file for prove")
		v.declare(flags, "verify", "a function")
		return v.run
	},
}

type verifying struct {
	*batch
	trace, tests        string
	conditions, clauses bool

	overlay   string // its path, with --tests
	functions []*golang.Function
	verifier  *verify.Verifier
	refuted   []verify.Result
}

func (v *verifying) run(ctx context.Context, operands []string) (exit.Status, error) {
	if v.clauses && (v.trace != "" || v.tests != "" || v.sarif != "" || v.conditions || v.json) {
		return exit.BadInput, errors.New("pleat verify: --clauses only prints a program, so it does not go with --trace, --tests, --sarif, --conditions or --json")
	}
	if err := v.begin(operands); err != nil {
		return exit.BadInput, err
	}
	path, err := v.output(subject{key: "go"}, v.trace, nil, input.TraceExtension)
	if err == nil {
		v.overlay, err = outfile.Overlay(v.tests)
	}
	if err == nil {
		err = outfile.Check(operands, outfile.Trace(path), outfile.Review(v.sarif))
	}
	if err == nil {
		err = v.load(ctx, operands, verify.Options{Conditions: v.conditions})
	}
	switch {
	case err != nil:
	case v.clauses:
		return exit.Success, verify.WriteClauses(ctx, os.Stdout, v.functions)
	default:
		resume := func(text syntax.Source) (prove.Store, error) { return v.verifier.Resume(text) }
		err = v.keeping(ctx, path, resume, func(note func(trace.Verdict)) error { return v.decide(ctx, note) })
		if cutShort := err != nil || ctx.Err() != nil; cutShort && outfile.HasContent(v.overlay) {
			fmt.Fprintf(os.Stderr, "the run was cut short, so the tests in %s are left as they were\n", screen.Printable(v.tests))
		} else {
			err = cmp.Or(err, v.writeTests(context.WithoutCancel(ctx)))
		}
	}
	return v.finish("", err)
}

func (r *replaying) replayGo(ctx context.Context, packages []string, traces []input.File) (exit.Status, error) {
	if r.show || r.defines.String() != "" {
		return exit.BadInput, errors.New("pleat replay: --show and --define do not go with a Go package")
	}
	v := verifying{batch: &r.batch}
	if err := v.begin(packages); err != nil {
		return exit.BadInput, err
	}
	var texts []syntax.Source
	for _, t := range traces {
		text, err := r.openTrace(ctx, t)
		if err != nil {
			return v.finish("", err)
		}
		texts = append(texts, text)
	}
	err := v.load(ctx, packages, verify.Options{Replay: true})
	if err == nil {
		_, err = v.verifier.Resume(texts...)
	}
	if err == nil {
		err = v.decide(ctx, func(trace.Verdict) {})
	}
	return v.finish("", err)
}

// load reads the packages, and picks the functions that are asked for.
func (v *verifying) load(ctx context.Context, patterns []string, opts verify.Options) error {
	limits := v.limits()
	limits.Time = 0 // the go command may have to fetch modules first
	program, err := within(ctx, limits, strings.Join(patterns, " "), func(ctx context.Context, _ string) (*golang.Program, error) {
		return golang.Load(ctx, ".", patterns...)
	})
	if err != nil {
		return nearFaults(err)
	}
	chosen, err := input.ChooseFunctions(program.Functions(), v.claims)
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(patterns, " "), err)
	}
	for _, f := range chosen {
		if v.shard.takes() {
			v.functions = append(v.functions, f)
		}
	}
	opts.Timeout, opts.Memory = time.Duration(v.timeout), int64(v.memory)
	v.verifier = verify.New(program, opts)
	return nil
}

// decide prints the verdicts in the order of the source, with a line of progress below them.
func (v *verifying) decide(ctx context.Context, note func(trace.Verdict)) error {
	if len(v.functions) == 0 {
		return nil
	}
	guard.Rescue(v.abandon)
	var terminal sync.Mutex
	progress, decided := screen.NewProgress(), 0
	ticking, stop := context.WithCancel(ctx)
	defer func() {
		terminal.Lock()
		defer terminal.Unlock()
		stop()
		progress.Clear()
	}()
	go func() {
		for ; ticking.Err() == nil; time.Sleep(200 * time.Millisecond) {
			terminal.Lock()
			if ticking.Err() == nil && decided < len(v.functions) {
				progress.Functions(decided, len(v.functions), v.functions[decided].Name)
			}
			terminal.Unlock()
		}
	}()
	v.beginPackage(0)
	for result, err := range v.verifier.Verify(ctx, v.functions) {
		note(result.Verdict)
		terminal.Lock()
		progress.Clear()
		err = v.print(result, err)
		if decided++; decided < len(v.functions) && v.functions[decided].Package != result.Function.Package {
			v.beginPackage(decided)
		}
		terminal.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// beginPackage starts the report on the package of a function, which is its first.
func (v *verifying) beginPackage(first int) {
	s := report.Section{Name: v.functions[first].Package, Titled: v.functions[0].Package != v.functions[len(v.functions)-1].Package}
	for _, f := range v.functions[first:] {
		if f.Package != s.Name {
			break
		}
		s.Claims = append(s.Claims, statement.Claim{Name: f.Name, Clause: syntax.Clause{Pos: near(f.Pos)}})
	}
	v.out.Begin(s)
}

func (v *verifying) print(result verify.Result, fault error) error {
	if fault != nil {
		return v.note(nearFaults(fault), "")
	}
	result.Position = near(result.Position)
	nearNotes(result.Conditions)
	nearNotes(result.Warnings)
	for _, w := range result.Warnings {
		v.warned.Add([]systems.Warning{{Pos: w.Pos, Message: w.Text}})
	}
	var test verify.Test
	if v.tests != "" && result.Verdict == trace.Refuted {
		test, v.refuted = result.Test(v.tests), append(v.refuted, result)
	}
	return v.out.Print(report.Verified(result, test))
}

func (v *verifying) writeTests(ctx context.Context) error {
	if v.tests == "" {
		return nil
	}
	self, _ := os.Executable() // without it, the tests look on the PATH
	files, err := v.verifier.Tests(ctx, v.refuted, v.tests, self)
	for _, f := range files {
		if err == nil {
			err = os.MkdirAll(filepath.Dir(f.Path), 0o777)
		}
		if err == nil {
			err = outfile.Replace(f.Path, bytes.NewReader(f.Data))
		}
	}
	return err
}
