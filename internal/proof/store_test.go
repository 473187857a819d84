package proof_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

func refreshed(t *testing.T, src transform.Root, text string) (*proof.Store, string) {
	t.Helper()
	store, err := proof.OpenStore(t.Context(), src, syntax.Source{Name: "t", Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if _, err := store.WriteTo(&out); err != nil {
		t.Fatal(err)
	}
	return store, out.String()
}

func standing(r *proof.Report) (conclusions []string) {
	for _, result := range r.Results {
		if result.Verdict == trace.Proved || result.Verdict == trace.Refuted {
			conclusions = append(conclusions, result.Claim+" "+string(result.Verdict))
		}
	}
	for _, p := range r.Programs {
		if p.Reason == nil {
			conclusions = append(conclusions, syntax.Format(p.Predicate.Indicator()))
		}
	}
	return conclusions
}

// damage drops, repeats, cuts or labels some lines after the first.
func damage(r *rand.Rand, text string) string {
	lines := slices.Collect(strings.Lines(text))
	for range r.IntN(4) {
		switch i := 1 + r.IntN(len(lines)-1); {
		case strings.HasPrefix(lines[i], "pleat") || strings.HasPrefix(lines[i], "weight") || !slices.Contains(lines[:i], "pleat trace 2\n"):
		case r.IntN(4) == 0:
			lines[i] = "\n"
		case r.IntN(3) == 0:
			lines = slices.Insert(lines, i+1+r.IntN(len(lines)-i), lines[i])
		case r.IntN(2) == 0:
			lines[i] = strings.ToValidUTF8(lines[i][:r.IntN(len(lines[i]))], "") + "\n"
		default:
			lines[i] = "x: " + lines[i]
		}
	}
	return strings.Join(lines, "")
}

func TestStoreKeepsExactlyWhatStands(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"addition", "circular", "double_append", "efp", "gentest", "several", "strange", "v1/assumption", "v1/optimized", "v1/refutation"} {
		src := source(t, read(t, name+".pl"))
		for range 100 {
			text := damage(r, read(t, name+".trace"))
			before := replay(t, src, text, proof.Options{})
			store, kept := refreshed(t, src, text)
			after := replay(t, src, kept, proof.Options{})
			if len(after.Rejections) > 0 || !slices.Equal(standing(before), standing(after)) {
				t.Fatalf("%v stood in\n%s\nbut %v, with the rejections %v, in\n%s", standing(before), text, standing(after), after.Rejections, kept)
			}
			if broken := len(before.Rejections) > 0; store.Changed() != broken || (len(store.Lost()) > 0) != broken {
				t.Fatalf("changed is %t, with the losses %v, for the rejections %v in\n%s", store.Changed(), store.Lost(), before.Rejections, text)
			}
			if _, again := refreshed(t, src, kept); again != kept {
				t.Fatalf("a second refresh changes\n%s\ninto\n%s", kept, again)
			}
		}
	}
}
