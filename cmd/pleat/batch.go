package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/transform/statement"
)

// A batch is what the commands that give verdicts have in common. It takes the files in
// turn, deals their jobs to the shards, and adds all verdicts and errors up to one summary.
// A fault in one file does not stop the others.
type batch struct {
	commonFlags
	claims names
	shard  shard
	sarif  string

	files   []input.File
	several bool // more than one file was named, or a folder
	out     *report.Printer
	warned  screen.Warned
	offered []string          // the names of the claims of the files so far
	owners  map[string]string // the file that each output in a folder is about
}

func (b *batch) declare(flags *pflag.FlagSet, verb, unit string) {
	flags.Var(&b.claims, "claim", verb+" only the claim with this `NAME`; may be repeated")
	flags.Var(&b.shard, "shard", "take only the Kth of N shares of the work, written `K/N`")
	flags.StringVar(&b.sarif, "sarif", "", "write the failures, warnings and errors to the file `OUT`, as SARIF for a code review")
	b.commonFlags.declare(flags, unit)
}

// A subject is a file that has been read, with the claims that are asked for.
type subject struct {
	input.Input
	claims []statement.Claim
	key    string // its name in a folder of outputs
	found  bool   // in a folder, so that it may be a mere part of a model
}

// open finds the files, and checks the outputs that are common to all of them.
func (b *batch) open(operands []string) error {
	b.files, b.several = input.Models(operands)
	return b.begin(operands)
}

func (b *batch) begin(operands []string) error {
	b.out, b.warned, b.owners = report.NewPrinter(b.json), screen.Warned{}, map[string]string{}
	if b.sarif == "" {
		return nil
	}
	b.out.Review = report.NewReview()
	return outfile.Check(operands, outfile.Review(b.sarif))
}

// each reads the files, and has work decide each. scope is for the summary, as " at size 5" is.
func (b *batch) each(ctx context.Context, read input.Reader, scope string, work func(subject) error) (exit.Status, error) {
	guard.Rescue(b.abandon)
	allRead := true
	for i, file := range b.files {
		if ctx.Err() != nil && i > 0 {
			left := fmt.Errorf("%w, with %s left, from %s on", budget.Err(ctx), screen.Count(len(b.files)-i, "file"), file.Name)
			return b.finish(scope, left)
		}
		s, err := b.read(ctx, read, file)
		allRead = allRead && err == nil
		if err == nil && (len(b.claims) == 0 || len(s.claims) > 0) {
			_, err = guarded(func() (struct{}, error) { return struct{}{}, work(s) })
		}
		if err := b.note(err, cmp.Or(s.Source.Name, file.Name)); err != nil {
			return exit.BadInput, errors.Join(err, b.saveReview())
		}
	}
	if !b.several || !allRead { // a name may be meant for a file that could not be read
		return b.finish(scope, nil)
	}
	return b.finish(scope, b.unmet())
}

// abandon is for a process that is about to be ended.
func (b *batch) abandon(reason error) {
	b.out.Abandon(reason)
	if err := b.saveReview(); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

func (b *batch) read(ctx context.Context, read input.Reader, file input.File) (s subject, err error) {
	if file.Err != nil {
		return s, file.Err
	}
	if s.Input, err = b.loadWith(ctx, read, file.Name); err != nil {
		return s, err
	}
	s.key, s.found = file.Key(), file.Within != ""
	for _, c := range s.File.Claims {
		b.offered = append(b.offered, c.Name)
		if len(b.claims) == 0 || slices.Contains(b.claims, c.Name) {
			s.claims = append(s.claims, c)
		}
	}
	if !b.several && len(b.claims) > 0 {
		_, err = s.File.Select(b.claims...)
	}
	if !b.several && err == nil {
		err = b.defines.Unused(s.Source.Name)
	}
	return s, err
}

// unmet returns an error if the flags name something that none of several files has.
func (b *batch) unmet() error {
	errs := []error{b.defines.Unused("any of the files")}
	for _, name := range b.claims {
		if !slices.Contains(b.offered, name) {
			errs = append(errs, fmt.Errorf("none of the files has a claim named %s%s", name, statement.Suggest(name, b.offered)))
		}
	}
	if err := errors.Join(errs...); err != nil || b.shard.dealt > 0 || b.out.Status() != exit.Success {
		return err
	}
	return errors.New("none of the files has a claim for this command")
}

// note prints an error about a file, if there is one. It returns only one that must end the run.
func (b *batch) note(err error, file string) error {
	if err == nil || exit.After(err) == exit.BrokenPipe {
		return err
	}
	if b.several && file != "" && !strings.Contains(err.Error(), file) {
		err = fmt.Errorf("%s: %w", file, err)
	}
	return b.out.PrintError(err, file)
}

func (b *batch) finish(scope string, last error) (exit.Status, error) {
	if err := errors.Join(b.note(last, ""), b.saveReview()); err != nil {
		return exit.BadInput, err
	}
	if b.shard.n > 0 {
		scope += fmt.Sprintf(" in shard %s", &b.shard)
	}
	return b.out.Finish(scope)
}

func (b *batch) saveReview() error {
	if b.sarif == "" {
		return nil
	}
	text, err := b.out.Review.Text()
	if err != nil {
		return err
	}
	return outfile.Replace(b.sarif, text)
}

// passOver says that a file of a folder is not for this command.
func (s subject) passOver(why string) {
	fmt.Fprintln(os.Stderr, screen.Printable(s.Source.Name+": passed over, since it "+why))
}

// section is the part of the report for some claims of a file, at one size if that is not nil.
func (b *batch) section(s subject, claims []statement.Claim, size *int, severalSizes bool) report.Section {
	return report.Section{Name: s.Source.Name, File: s.File, Sources: []syntax.Source{s.Source}, Claims: claims, Size: size, Titled: b.several || severalSizes}
}

// output returns the path of a file's output, for a flag whose value is out. That is out itself,
// unless it is a folder: then the name tells the file, the size if it is given, and the shard.
func (b *batch) output(s subject, out string, size *int, extension string) (string, error) {
	if out == "" || !b.several && size == nil && !outfile.IsFolder(out) {
		return out, nil
	}
	name := s.key
	if size != nil {
		name += fmt.Sprint(".size", *size)
	}
	if b.shard.n > 0 {
		name += fmt.Sprintf(".%dof%d", b.shard.k, b.shard.n)
	}
	name += extension
	if owner, taken := b.owners[name]; taken {
		return "", fmt.Errorf("cannot write %s for %s: it is for %s; name a folder that holds both", filepath.Join(out, name), s.Source.Name, owner)
	}
	b.owners[name] = s.Source.Name
	return outfile.Within(out, name)
}

// namesOf returns the names by which the library is asked for some of a file's claims.
func namesOf(claims []statement.Claim) (names []string) {
	for _, c := range claims {
		names = append(names, c.Name)
	}
	return names
}
