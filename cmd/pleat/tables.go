package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/sheet"
	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
)

// tableFlags are those by which a query takes and gives rows.
type tableFlags struct {
	facts            names
	header, noHeader bool
	numbers          sheet.Numbers
	separator        rune         // of the answers, or 0 if they are no table
	tables           input.Tables // nil until all have been loaded
}

func (t *tableFlags) declareTables(flags *pflag.FlagSet) {
	flags.Var(&t.facts, "facts", "load the rows of the .csv, .tsv or .facts file or folder at `PATH`, or NAME=PATH; may be repeated")
	flags.BoolVar(&t.header, "header", false, "the first row of each .csv or .tsv file names its columns")
	flags.BoolVar(&t.noHeader, "no-header", false, "the first row of each file is a fact")
	flags.Func("numbers", "how the files write numbers, a `STYLE`: point (1,234.5), comma (1.234,5) or none", func(style string) error {
		var ok bool
		if t.numbers, ok = map[string]sheet.Numbers{"point": sheet.DecimalPoint, "comma": sheet.DecimalComma, "none": sheet.NoNumbers}[style]; !ok {
			return errors.New("expected point, comma or none")
		}
		return nil
	})
	flags.Func("format", "print the answers as a table of this `KIND`: csv or tsv", func(kind string) error {
		if t.separator = map[string]rune{"csv": ',', "tsv": '\t'}[kind]; t.separator == 0 {
			return errors.New("expected csv or tsv; for JSON, give --json")
		}
		return nil
	})
}

func (t *tableFlags) checkTableFlags(files []string) error {
	if t.header && t.noHeader {
		return errors.New("pleat query: give --header or --no-header, not both")
	}
	for _, name := range files {
		if input.IsTable(name) {
			return fmt.Errorf("%s is a table, not a program: load it with --facts %[1]s", name)
		}
	}
	return nil
}

func (t *tableFlags) loadFacts(ctx context.Context, e *engine.Engine, warn func(syntax.Pos, string)) error {
	options := sheet.Options{Numbers: t.numbers, Warn: warn}
	if t.header {
		options.Header = sheet.HeaderAlways
	} else if t.noHeader {
		options.Header = sheet.HeaderNever
	}
	var all input.Tables
	for _, operand := range t.facts {
		budget.CollectSeldom() // each row is garbage at once
		tables, err := input.LoadFacts(ctx, e, operand, options)
		if err != nil {
			return err
		}
		all = append(all, tables...)
	}
	t.tables = all
	return nil
}
