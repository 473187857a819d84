package protocols_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove"
)

var update = flag.Bool("update", false, "make BenchmarkTable rewrite the table in "+page)

const (
	page    = "../docs/protocols.md"
	heading = "| Protocol | Invariant | Time (ms) | Unfoldings | Folds | Replay (ms) |\n|---|---|--:|--:|--:|--:|\n"
)

// BenchmarkTable times the proof and the replay of each claim on its own, from
// reading the file to the verdict, and prints the table of docs/protocols.md.
func BenchmarkTable(b *testing.B) {
	var table strings.Builder
	table.WriteString(heading)
	whole := true
	for _, name := range provable() {
		for _, claim := range read(b, name).Claims {
			var results []prove.Result
			var proof syntax.Source
			proving := fastest(b, name+"/"+claim.Name+"/prove", func(b *testing.B) {
				results, proof = mustProve(b, read(b, name), claim.Name)
			})
			if proving == 0 {
				whole = false // left out by -bench
				continue
			}
			replaying := fastest(b, name+"/"+claim.Name+"/replay", func(b *testing.B) {
				mustReplay(b, read(b, name), claim.Name, proof)
			})
			whole = whole && replaying > 0
			fmt.Fprintf(&table, "| `%s` | `%s` | %.1f | %d | %d | %.1f |\n",
				name, claim.Name, proving, results[0].Unfolds, results[0].Folds, replaying)
		}
	}
	fmt.Print(table.String())
	if *update && !b.Failed() {
		if !whole {
			b.Fatal("-update needs every row: use -bench Table")
		}
		old, err := os.ReadFile(page)
		if err != nil {
			b.Fatal(err)
		}
		rows := regexp.MustCompile(regexp.QuoteMeta(heading) + `(\|.*\n)*`)
		if !rows.Match(old) {
			b.Fatalf("%s has no table to rewrite", page)
		}
		if err := os.WriteFile(page, rows.ReplaceAllLiteral(old, []byte(table.String())), 0o644); err != nil {
			b.Fatal(err)
		}
	}
}

// fastest runs work as a sub-benchmark, and returns its best time in milliseconds.
func fastest(b *testing.B, name string, work func(*testing.B)) float64 {
	var best time.Duration
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			start := time.Now()
			work(b)
			if took := time.Since(start); best == 0 || took < best {
				best = took
			}
		}
	})
	return best.Seconds() * 1000
}
