package prove

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

var pinNew = flag.Bool("pin", false, "write the .clauses file of each input in testdata/readers that has none")

// A stored trace names clauses by predicate and number, and atoms by position. So
// a reader must go on giving the same clauses for the same text, or old traces break.
func TestReadersGiveThePinnedClauses(t *testing.T) {
	for _, kind := range []string{"pl", "cub", "smt2"} {
		inputs, err := filepath.Glob("../../testdata/readers/*." + kind)
		if err != nil || len(inputs) == 0 {
			t.Fatalf("no .%s inputs: %v", kind, err)
		}
		for _, path := range inputs {
			t.Run(filepath.Base(path), func(t *testing.T) { compareWithPinned(t, path) })
		}
	}
}

func compareWithPinned(t *testing.T, path string) {
	src, err := syntax.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	got := listing(storedTheory(t, src, "pleat trace 1").Root().Source())
	pinned, err := os.ReadFile(path + ".clauses")
	if os.IsNotExist(err) && *pinNew {
		pinned = []byte(strings.Join(got, "\n") + "\n")
		err = os.WriteFile(path+".clauses", pinned, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(pinned), "\r\n", "\n")), "\n")
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("lost: %s", line)
		}
	}
	// A predicate that used to be refused may gain clauses, since no trace could name it.
	known := map[string]bool{"": true}
	for _, line := range want {
		known[subject(line)] = true
	}
	for _, line := range got {
		if known[subject(line)] && !slices.Contains(want, line) {
			t.Errorf("new: %s", line)
		}
	}
}

// subject returns the name of the predicate that a line gives a clause, or else nothing.
func subject(line string) string {
	name := clauseLine.FindStringSubmatch(line)
	if name == nil {
		return ""
	}
	return name[1]
}

var clauseLine = regexp.MustCompile(`^clause \d+: ('[^']*'|\w+)`)

// listing has a line for each clause and obligation, with the number that a trace knows it by.
func listing(src transform.Source) (lines []string) {
	counts := map[term.Functor]int{}
	for _, c := range src.Clauses {
		p, _ := term.FunctorOf(c.Head)
		counts[p]++
		lines = append(lines, fmt.Sprintf("clause %d: %s", counts[p], canonical(c)))
	}
	state := func(kind string, statements []transform.Statement) {
		for _, s := range statements {
			for i, o := range s.Obligations {
				lines = append(lines, fmt.Sprintf("%s %s %d: %s", kind, s.Name, i+1, canonical(o.Clause)))
			}
		}
	}
	state("assume", src.Assumptions)
	state("claim", src.Statements)
	return lines
}

func canonical(c transform.Clause) string {
	atoms, _ := term.Renumber(append([]term.Term{c.Head}, c.Body...)...)
	style := syntax.Style{Quoted: true, IgnoreOps: true}
	texts := make([]string, len(atoms))
	for i, atom := range atoms {
		texts[i] = style.Format(atom)
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return texts[0] + " :- " + strings.Join(texts[1:], ", ")
}
