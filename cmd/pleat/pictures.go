package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/pleat/pleat/cmd/pleat/internal/guard"
	"github.com/pleat/pleat/cmd/pleat/internal/input"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/cmd/pleat/internal/picture"
	"github.com/pleat/pleat/cmd/pleat/internal/report"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/prove"
)

// pictures are the flags --html and --dot, and the results that they are to show.
type pictures struct {
	html, dot string
	defined   string // the facts of --define, which the source on a page does not show
	shown     picture.Report
}

func (p *pictures) declare(flags *pflag.FlagSet, graph string) {
	flags.StringVar(&p.html, "html", "", "write the results to the file `OUT`, as one web page")
	flags.StringVar(&p.dot, "dot", "", "write "+graph+" to the file `OUT`, for Graphviz")
}

// checkFolders is for a run in which each file or size has pictures of its own.
func (p *pictures) checkFolders() error {
	return cmp.Or(outfile.CheckFolder("--html", p.html), outfile.CheckFolder("--dot", p.dot))
}

// of returns the pictures of one file, and of one size unless that is nil. It checks their paths
// together with those of the file's other outputs.
func (p *pictures) of(b *batch, s subject, size *int, others ...outfile.Output) (own *pictures, err error) {
	own = &pictures{defined: b.defines.String()}
	if own.html, err = b.output(s, p.html, size, ".html"); err != nil {
		return nil, err
	}
	if own.dot, err = b.output(s, p.dot, size, ".dot"); err != nil {
		return nil, err
	}
	return own, outfile.Check(s.Paths(), append(others, outfile.Page(own.html), outfile.Graph(own.dot), outfile.Review(b.sarif))...)
}

func (p *pictures) wanted() bool { return p.html != "" || p.dot != "" }

// drawChecks writes the pictures of a run of check.
func (p *pictures) drawChecks(ctx context.Context, in input.Input, opts systems.Options, limit time.Duration) error {
	done := guard.Time(limit)
	defer done()
	p.shown.Scope = "checked from every initial state"
	if opts.Size != nil {
		p.shown.Scope = fmt.Sprint("checked at size ", *opts.Size)
	}
	return p.draw(ctx, in, func() (*bytes.Buffer, error) { return p.shown.StateGraph(ctx, opts) })
}

// drawProofs writes the pictures of a run of prove. They show its trace as the kernel replays it.
func (p *pictures) drawProofs(ctx context.Context, in input.Input, prover *prove.Prover, limit time.Duration) (err error) {
	done := guard.Time(limit)
	defer done()
	p.shown.Scope = "proofs and refutations, as checked by the kernel"
	var steps bytes.Buffer
	if _, err = prover.WriteTo(&steps); err != nil {
		return err
	}
	if p.shown.Theory, err = in.File.Theory(nil); err != nil {
		return err
	}
	p.shown.Outline, err = proof.NewOutline(ctx, p.shown.Theory.Root(), syntax.Source{Name: "trace", Data: steps.Bytes()})
	if err != nil && ctx.Err() == nil {
		return err
	}
	return p.draw(ctx, in, func() (*bytes.Buffer, error) { return p.shown.ProofGraph(), nil })
}

// draw writes nothing for a run that was interrupted, which must not replace an earlier picture.
func (p *pictures) draw(ctx context.Context, in input.Input, drawGraph func() (*bytes.Buffer, error)) (err error) {
	p.shown.Title, p.shown.File = filepath.Base(in.Source.Name), in.File
	if p.defined != "" {
		p.shown.Scope += ", with the definitions " + p.defined
	}
	var page, graph *bytes.Buffer
	if p.html != "" && ctx.Err() == nil {
		if p.shown.Sources, err = in.Sources(); err == nil {
			page, err = p.shown.Page(ctx)
		}
	}
	if p.dot != "" && ctx.Err() == nil && err == nil {
		graph, err = drawGraph()
	}
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "the run was stopped, so no picture is written")
		return nil
	}
	if err != nil {
		return err
	}
	if page != nil {
		err = outfile.Replace(p.html, page)
	}
	if graph != nil {
		err = errors.Join(err, outfile.Replace(p.dot, graph))
	}
	return err
}

func (p *pictures) add(r report.Claim, warnings []systems.Warning) {
	if p.wanted() {
		p.shown.Claims, p.shown.Warnings = append(p.shown.Claims, r.Picture()), append(p.shown.Warnings, warnings...)
	}
}
