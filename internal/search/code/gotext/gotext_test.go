package gotext

import (
	"slices"
	"testing"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang"
)

func TestPreconditionsComeBackAsTheyAreWritten(t *testing.T) {
	program, err := golang.Load(t.Context(), "testdata/said", ".")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range program.Functions() {
		if f.Annotations.Requires == nil {
			continue
		}
		claim, err := f.Claim(func(string) bool { return true }, func(int) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		var texts []string
		for _, c := range claim.Goal.Pre {
			for _, part := range normal.Conjuncts(c.Formula) {
				texts = append(texts, At(claim, claim.Goal.Proc).Text(part))
			}
		}
		for _, clause := range f.Annotations.Requires {
			if !slices.Contains(texts, clause.Text) {
				t.Errorf("%s: %s is not among %q", f.Name, clause.Text, texts)
			}
		}
	}
}
