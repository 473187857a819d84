package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// These benchmarks run whole processes, as a user would, and SWI-Prolog in turn
// with each if it is installed.

const benchFolder = "../../testdata/bench"

// A cost is what one process took.
type cost struct{ seconds, megabytes float64 }

func measure(b *testing.B, command ...string) (output string, c cost) {
	b.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("%v: %v", command, err)
	}
	state := cmd.ProcessState
	return strings.TrimSpace(string(out)), cost{(state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

func medianCost(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
	return costs[len(costs)/2]
}

func buildPleat(b *testing.B) string {
	path := filepath.Join(b.TempDir(), "pleat")
	measure(b, "go", "build", "-o", path, ".")
	return path
}

// sideBySide reports the cost of a query with the one answer R = result. It
// returns that as a share of SWI-Prolog's cost, or zero if there is no peer.
func sideBySide(b *testing.B, pleat, file, goal, result string, withPeer bool) (share cost) {
	return beside(b, []string{pleat, "query", file, goal}, file, goal, result, withPeer)
}

// beside is sideBySide for a command that need not read the peer's file.
func beside(b *testing.B, command []string, file, goal, result string, withPeer bool) (share cost) {
	_, absent := exec.LookPath("swipl")
	var ours, theirs []cost
	for b.Loop() {
		out, c := measure(b, command...)
		ours = append(ours, c)
		if strings.ReplaceAll(out, " ", "") != "R="+result {
			b.Fatalf("got %s, want R = %s", out, result)
		}
		if withPeer && absent == nil {
			_, c = measure(b, "swipl", "-O", "-q", "-f", "none", "-g", goal, "-t", "halt", file)
			theirs = append(theirs, c)
		}
	}
	c := medianCost(ours)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(c.seconds, "cpu-s")
	b.ReportMetric(c.megabytes, "MB")
	if theirs != nil {
		peer := medianCost(theirs)
		share = cost{c.seconds / peer.seconds, c.megabytes / peer.megabytes}
		b.ReportMetric(share.seconds, "cpu/swipl")
		b.ReportMetric(share.megabytes, "MB/swipl")
	}
	return share
}

func benchTable(b *testing.B, name string) (rows [][]string) {
	table, err := os.ReadFile(filepath.Join(benchFolder, name))
	if err != nil {
		b.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

func BenchmarkPrograms(b *testing.B) {
	pleat := buildPleat(b)
	product, n := cost{1, 1}, 0.0
	for _, row := range benchTable(b, "expected.tsv") {
		file, result, kind := row[0], row[1], row[2]
		b.Run(strings.TrimSuffix(file, ".pl"), func(b *testing.B) {
			share := sideBySide(b, pleat, filepath.Join(benchFolder, file), "bench(R)", result, kind != "answer")
			if kind == "tabled" && share != (cost{}) {
				product, n = cost{product.seconds * share.seconds, product.megabytes * share.megabytes}, n+1
			}
		})
	}
	if n > 0 {
		fmt.Printf("geometric mean of the tabled programs: %.2f cpu/swipl, %.2f MB/swipl\n", math.Pow(product.seconds, 1/n), math.Pow(product.megabytes, 1/n))
	}
}

// BenchmarkScale reports the cost for each answer, call or element.
func BenchmarkScale(b *testing.B) {
	pleat := buildPleat(b)
	for _, goal := range []string{
		"tc_left(1000,N)", "tc_left(3163,N)", "lcs(600,N)", "lcs(1900,N)", "chain(1000000,N)", "chain(10000000,N)",
		"nested(10000000,N)", "long_list(1000000,N)", "loop(30000000,N)",
	} {
		b.Run(goal, func(b *testing.B) {
			var costs []cost
			for b.Loop() {
				out, c := measure(b, pleat, "query", filepath.Join(benchFolder, "scale.pl"), goal)
				n, err := strconv.ParseFloat(strings.TrimPrefix(out, "N = "), 64)
				if err != nil {
					b.Fatal(err)
				}
				costs = append(costs, cost{c.seconds / n, c.megabytes / n})
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianCost(costs).seconds*1e9, "cpu-ns/item")
			b.ReportMetric(medianCost(costs).megabytes*(1<<20), "B/item")
		})
	}
}

func factsFile(b *testing.B, n int) string {
	return linesFile(b, "facts.pl", n, func(i int) string { return fmt.Sprintf("fact(%d, name%d, %d).", i, i%50_000, i*7%1000) })
}

// linesFile writes n lines, without holding them: a child's peak memory includes its parent's.
func linesFile(b *testing.B, name string, n int, line func(int) string) string {
	f, err := os.Create(filepath.Join(b.TempDir(), name))
	if err != nil {
		b.Fatal(err)
	}
	w := bufio.NewWriter(f)
	for i := range n {
		fmt.Fprintln(w, line(i))
	}
	if err := errors.Join(w.Flush(), f.Close()); err != nil {
		b.Fatal(err)
	}
	return f.Name()
}

func BenchmarkMillionFacts(b *testing.B) {
	sideBySide(b, buildPleat(b), factsFile(b, 1_000_000), "fact(999999,_,R)", "993", true)
}

// BenchmarkMillionRows loads long names such as a points-to analysis has. The peer reads them as clauses.
func BenchmarkMillionRows(b *testing.B) {
	const n = 1_000_000
	for _, distinct := range []int{n / 10, n} {
		b.Run(fmt.Sprint(distinct, "_names"), func(b *testing.B) {
			name := func(i int) string {
				return fmt.Sprintf("<org.example.module%d.Service%d: java.lang.Object handle(int)>/r%d", i%97, i/40, i%40)
			}
			rows := func(file, format string) string {
				return linesFile(b, file, n, func(i int) string { return fmt.Sprintf(format, name(i%distinct), name(i*7919%distinct), i) })
			}
			goal := fmt.Sprintf("once(assign('%s', _, R))", name(993))
			command := []string{buildPleat(b), "query", "--facts", rows("assign.facts", "%s\t%s\t%d"), goal}
			beside(b, command, rows("assign.pl", "assign('%s', '%s', %d)."), goal, "993", true)
		})
	}
}

// BenchmarkOneLine is in elapsed time.
func BenchmarkOneLine(b *testing.B) {
	pleat, file := buildPleat(b), factsFile(b, 1)
	for b.Loop() {
		measure(b, pleat, "query", file, "fact(X,_,_)")
	}
}
