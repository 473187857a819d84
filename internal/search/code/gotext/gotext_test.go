package gotext

import (
	"slices"
	"testing"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/testgo"
)

func TestPreconditionsComeBackAsTheyAreWritten(t *testing.T) {
	for _, f := range testgo.Load("testdata/said", ".")() {
		if f.Annotations.Requires == nil {
			continue
		}
		claim := testgo.Claim(f)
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
