package finder

import (
	"context"
	"errors"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/refute"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/systems/verify/internal/book"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

type store struct {
	*book.Book
	blank bool // the traces had not even a first line
}

func (s store) Changed() bool { return s.blank || s.Grown() }

// Poorer is false, since a section goes only when another takes its place.
func (store) Poorer() bool { return false }

// Lost has nothing to say, since a section is replayed only when its claim comes up.
func (store) Lost() []error { return nil }

// Resume has the finder look in some traces first, and keep what it finds.
func (p *Finder) Resume(traces ...syntax.Source) (prove.Store, error) {
	p.book = book.New()
	blank := true
	for _, text := range traces {
		blank = blank && len(text.Data) == 0
		if err := p.book.Read(text); err != nil {
			return nil, err
		}
	}
	return store{p.book, blank}, nil
}

// replayAny returns the finding of the first section that stands, or else that of the last.
func replayAny(ctx context.Context, sections []book.Section, seal Seal) (found Finding, err error) {
	for _, section := range sections {
		if found, err = replay(ctx, section, seal); found.Theorem != nil || err != nil {
			break
		}
	}
	return found, err
}

func replay(ctx context.Context, section book.Section, seal Seal) (Finding, error) {
	rules := among(section.Rules)
	if section.Run != "" {
		rules = all
	}
	job, err := seal(rules)
	if err != nil {
		return Finding{}, err
	}
	report, err := proof.Replay(ctx, job.Root, section.Trace(), proof.Options{})
	if _, refused := errors.AsType[*trace.Rejection](err); refused {
		return rejected(section.Place(err).Error()), ctx.Err()
	} else if err != nil {
		return Finding{}, err
	}
	found := Finding{Result: report.Results[0], Reused: true}
	switch {
	case found.Theorem != nil:
	case found.Reason != nil:
		return rejected(section.Place(found.Reason).Error()), ctx.Err()
	case len(report.Rejections) > 0:
		return rejected(section.Place(report.Rejections[0]).Error()), ctx.Err()
	default:
		return Finding{Why: "its section of the trace has no conclusion"}, nil
	}
	for _, name := range found.Theorem.Basis() {
		if !job.stands(name) {
			return Finding{Why: "the proof rests on " + name + ", which is not proved"}, ctx.Err()
		}
	}
	if section.Vacuous {
		f := job.Claim.Function
		found.Warnings = []statement.Warning{{Pos: f.Pos, Message: "something that " + f.Name + " assumes cannot hold; pleat verify --conditions says what"}}
	}
	if found.Theorem.Holds() {
		return found, nil
	}
	failure, err := recall(ctx, job.Claim, job.Root, section.Run)
	if err != nil {
		return rejected(err.Error()), ctx.Err()
	}
	found.show(failure)
	return found, nil
}

// recall runs a refutation again, for its place and its arguments.
func recall(ctx context.Context, claim *golang.Claim, root transform.Root, note string) (*refute.Failure, error) {
	recorder, err := proof.NewRecorderWithin(ctx, root, nil)
	if err != nil {
		return nil, err
	}
	return refute.Recall(budget.NewMeter(ctx), claim, recorder, note)
}

func rejected(why string) Finding { return Finding{Rejected: true, Why: why} }
