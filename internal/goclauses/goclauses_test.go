package goclauses_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/goclauses"
	"github.com/pleat/pleat/internal/testgo"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestProveDecidesTheClauses(t *testing.T) {
	var claims []goclauses.Claim
	for _, f := range testgo.Load(".", "./testdata/simple")() {
		claim := testgo.Claim(f)
		claims = append(claims, goclauses.Claim{Name: f.Name, Lowered: lower.New(claim.Goal, nil, transform.Source{})})
	}
	var text strings.Builder
	if err := goclauses.Write(&text, claims...); err != nil {
		t.Fatal(err)
	}
	file := must(statement.Read(syntax.Source{Name: "simple.pl", Data: []byte(text.String())}))
	got := map[string]trace.Verdict{}
	for result, err := range must(prove.New(file, prove.Options{})).Prove(t.Context()) {
		got[result.Claim] = must(result, err).Verdict
	}
	want := map[string]trace.Verdict{
		"Quotient": trace.Refuted, "Guarded": trace.Proved, "Next": trace.Refuted,
		"Apart": trace.Refuted, "Count": trace.Proved, "First": trace.Proved,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v, for\n%s", got, want, &text)
	}
	if n := strings.Count(text.String(), "\nboolean(true)."); n != 1 {
		t.Errorf("the claims have %d definitions of the Booleans, and should share one", n)
	}
}
