package finder

import (
	"context"
	"io"

	"github.com/pleat/pleat/internal/goclauses"
	"github.com/pleat/pleat/internal/gotest"
	"github.com/pleat/pleat/internal/gotest/example"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang"
)

// A Refutation is what a test is made from.
type Refutation = gotest.Refutation

// Refutation returns that of f. Its example is made again when it is needed, unless ctx has ended.
func (found Finding) Refutation(ctx context.Context, f *golang.Function) Refutation {
	again := func() (*example.Example, error) {
		claim, err := f.Claim(all, Spender(ctx))
		if err != nil {
			return nil, err
		}
		failure, err := recall(ctx, claim, transform.Seal(claim.Lower().Source()), found.run)
		if err != nil {
			return nil, err
		}
		return failure.Example, nil
	}
	return Refutation{Function: f, Example: again, Pos: found.Site.Pos, Condition: found.Site.Condition}
}

// Test returns the test of f's refutation.
func (found Finding) Test(f *golang.Function, dir string) gotest.Test {
	return gotest.TestOf(Refutation{Function: f, Pos: found.Site.Pos, Condition: found.Site.Condition}, dir)
}

// Tests returns the files that test some refutations.
func Tests(ctx context.Context, program *golang.Program, refutations []Refutation, dir, pleat string) ([]gotest.File, error) {
	return gotest.Generate(ctx, program, refutations, dir, pleat)
}

// WriteClauses writes the claims of the functions that are not pending.
func WriteClauses(ctx context.Context, w io.Writer, functions []*golang.Function) error {
	var claims []goclauses.Claim
	for _, f := range functions {
		if f.Pending {
			continue
		}
		claim, err := f.Claim(all, Spender(ctx))
		if err != nil {
			return err
		}
		claims = append(claims, goclauses.Claim{Name: f.Name, Lowered: claim.Lower()})
	}
	return goclauses.Write(w, claims...)
}
