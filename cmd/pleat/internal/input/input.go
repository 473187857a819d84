// Package input finds the file that an operand names, and reads it with the reader of its kind.
package input

import (
	"context"
	"fmt"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/systems/reader"
	"github.com/pleat/pleat/transform/statement"
)

// An Input is a program and its claims.
type Input struct {
	Source syntax.Source
	File   *statement.File
}

// A Reader opens a file, and reads its clauses and claims.
type Reader func(ctx context.Context, name string) (Input, error)

// Read is the [Reader] for a file of any kind.
func Read(ctx context.Context, name string) (Input, error) {
	src, err := Open(name)
	if err != nil {
		return Input{}, err
	}
	return read(ctx, src)
}

// ReadScript reads a file of any name as SMT-LIB.
func ReadScript(ctx context.Context, name string) (in Input, err error) {
	if in.Source, err = Open(name); err == nil {
		in.File, err = reader.ReadScript(in.Source, budget.NewMeter(ctx).Spend)
	}
	return in, err
}

// ReadProgram is like [Read], but gives the file as the model checker runs it.
func ReadProgram(ctx context.Context, name string) (Input, error) {
	src, err := Open(name)
	if err != nil {
		return Input{}, err
	}
	spend := budget.NewMeter(ctx).Spend
	file, err := reader.Read(src, spend)
	if file.Expands() {
		file, err = expanded(ctx, src)
	}
	if err != nil {
		return Input{}, unlessMistaken(src, err)
	}
	file, err = file.Program(spend)
	return Input{src, file}, err
}

// expanded has the engine read a file with term_expansion or goal_expansion. No proof may rest on the result.
func expanded(ctx context.Context, src syntax.Source) (*statement.File, error) {
	clauses, ops, err := engine.Expand(ctx, src, 0)
	if err != nil {
		return nil, err
	}
	if merged := ops.Merged(); merged != nil {
		return nil, merged[0]
	}
	return statement.New(src.Name, clauses, ops)
}

func read(ctx context.Context, src syntax.Source) (Input, error) {
	file, err := reader.Read(src, budget.NewMeter(ctx).Spend)
	if err != nil {
		return Input{}, unlessMistaken(src, err)
	}
	return Input{src, file}, nil
}

// Paths returns the name of the input, and then those of the files that it loads.
func (in Input) Paths() []string { return append([]string{in.Source.Name}, in.File.Ops.Files()...) }

// Sources returns the input and the files that it loads.
func (in Input) Sources() ([]syntax.Source, error) {
	sources := []syntax.Source{in.Source}
	for _, path := range in.Paths()[1:] {
		src, err := syntax.Open(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, src)
	}
	return sources, nil
}

// Consult loads a file of any kind into an engine.
func Consult(ctx context.Context, e *engine.Engine, name string) (err error) {
	var in Input
	if in.Source, err = Open(name); err == nil && reader.Translated(in.Source.Name) {
		in, err = read(ctx, in.Source)
	}
	if err != nil {
		return err
	}
	return in.Consult(ctx, e)
}

// Consult loads the input into an engine, which reads Prolog text again to learn its operators.
func (in Input) Consult(ctx context.Context, e *engine.Engine) error {
	if reader.Translated(in.Source.Name) {
		program, err := in.File.Program(budget.NewMeter(ctx).Spend)
		if err != nil {
			return err
		}
		return e.Load(ctx, program.Clauses)
	}
	if err := e.EnsureLoaded(ctx, in.Source); err != nil {
		return unlessMistaken(in.Source, err)
	}
	return nil
}

// unlessMistaken returns the error that a program gave, or a plainer one if it is Go or a trace.
func unlessMistaken(src syntax.Source, err error) error {
	if extension(src.Name) == ".go" {
		return notAModel(src.Name)
	}
	if proof.HasHeader(src) {
		return fmt.Errorf("%s is a trace, not a program: replay it with `pleat replay FILE %[1]s`", src.Name)
	}
	return err
}
