package finder

import (
	"context"
	"io"

	"github.com/pleat/pleat/internal/goclauses"
	"github.com/pleat/pleat/internal/gotest"
	"github.com/pleat/pleat/transform/golang"
)

func (found Finding) refutation() gotest.Refutation {
	return gotest.Refutation{Example: found.Example, Pos: found.Site.Pos, Condition: found.Site.Condition}
}

// Test returns the test of a refutation.
func (found Finding) Test(dir string) gotest.Test { return gotest.TestOf(found.refutation(), dir) }

// Tests returns the files that test some refutations.
func Tests(ctx context.Context, program *golang.Program, refuted []Finding, dir, pleat string) ([]gotest.File, error) {
	var refutations []gotest.Refutation
	for _, found := range refuted {
		refutations = append(refutations, found.refutation())
	}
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
