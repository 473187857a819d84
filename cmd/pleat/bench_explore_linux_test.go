package main

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// elapsed is measure for wall time, which is what several cores save.
func elapsed(b *testing.B, command ...string) (string, cost) {
	start := time.Now()
	out, c := measure(b, command...)
	return out, cost{time.Since(start).Seconds(), c.megabytes}
}

// spin generates, compiles and runs Spin's verifier for a model.
func spin(b *testing.B, model, size string, breadthFirst bool) cost {
	compile := []string{"gcc", "-O2", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c"}
	search := []string{"./pan", "-E", "-n", "-w24"}
	if breadthFirst {
		compile = append(compile, "-DBFS")
	} else {
		search = append(search, "-m1000000")
	}
	_, generated := elapsed(b, "spin", "-DN="+size, "-a", model)
	_, compiled := elapsed(b, compile...)
	out, c := elapsed(b, search...)
	if !strings.Contains(out, "errors: 0") {
		b.Fatal(out)
	}
	return cost{generated.seconds + compiled.seconds + c.seconds, c.megabytes}
}

// BenchmarkExplore checks an invariant of each large model on all cores and on
// one, and with Spin if that is installed.
func BenchmarkExplore(b *testing.B) {
	pleat := buildPleat(b)
	_, absent := exec.LookPath("spin")
	for _, row := range benchTable(b, "explore/large.tsv") {
		file, _ := filepath.Abs(filepath.Join(benchFolder, "explore", row[0]))
		size, states, search := row[1], row[2], row[3]
		b.Run(strings.TrimSuffix(row[0], ".pl"), func(b *testing.B) {
			b.Chdir(b.TempDir())
			check := func(flags ...string) cost {
				out, c := elapsed(b, append([]string{pleat, "check", file, "--size", size, "--claim", "safe", "--json"}, flags...)...)
				var got struct{ States int }
				if err := json.Unmarshal([]byte(out), &got); err != nil || strconv.Itoa(got.States) != states {
					b.Fatalf("got %s, want %s states", out, states)
				}
				return c
			}
			var ours, alone, theirs []cost
			for b.Loop() {
				ours, alone = append(ours, check()), append(alone, check("--jobs", "1"))
				if absent == nil {
					theirs = append(theirs, spin(b, strings.TrimSuffix(file, ".pl")+".pml", size, search == "bfs"))
				}
			}
			c := medianCost(ours)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(c.seconds, "s")
			b.ReportMetric(c.megabytes, "MB")
			b.ReportMetric(medianCost(alone).seconds/c.seconds, "speed-up")
			if theirs != nil {
				b.ReportMetric(c.seconds/medianCost(theirs).seconds, "s/spin")
				b.ReportMetric(c.megabytes/medianCost(theirs).megabytes, "MB/spin")
			}
		})
	}
}
