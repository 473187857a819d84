package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
)

// pipe runs the lines of standard input as they come.
func (c *console) pipe(ctx context.Context) (exit.Status, error) {
	lines := bufio.NewScanner(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, syntax.MaxSize)
	next := func() (string, error) {
		if lines.Scan() {
			return lines.Text(), nil
		}
		if err := lines.Err(); err != nil {
			return "", err
		}
		return "", io.EOF
	}
	at := syntax.Pos{File: inputName, Column: 1}
	for quit := false; !quit; {
		line, err := await(ctx, next)
		if err == io.EOF {
			break
		}
		at.Line++
		switch {
		case ctx.Err() != nil:
			return exit.Undecided, fmt.Errorf("%s: %w", at, budget.Err(ctx))
		case err != nil:
			return exit.BadInput, fmt.Errorf("%s: %w", at, err)
		case !utf8.ValidString(line) || strings.ContainsAny(line, "\x00\r"):
			return exit.BadInput, fmt.Errorf("%s: this is not UTF-8 text with lines that end in LF or CRLF", at)
		}
		quit = c.report(c.shell.Run(ctx, at, line))
	}
	refuted, err := c.shell.End(at)
	c.report(err)
	if refuted {
		c.status = c.status.And(exit.Falsified)
	}
	if c.shell.Unsaved() != nil {
		screen.Warn(at, "the steps are not saved; `save PATH` would keep them")
	}
	return c.status, c.unwritten
}
