package input

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
)

// SplitGo takes apart the operands of replay, if they are Go packages and their traces. Otherwise there are no packages.
func SplitGo(operands []string) (packages []string, traces []File) {
	n := len(operands) - 1
	for n > 1 && isTrace(operands[n-1]) {
		n--
	}
	traces = Traces(operands[n:])
	if slices.ContainsFunc(operands[:n], namesGo) || slices.ContainsFunc(traces, isOfGo) && !isModel(operands[0]) {
		return operands[:n], traces
	}
	return nil, nil
}

// namesGo is false for an import path, and for a folder with models too, which only the trace can tell.
func namesGo(name string) bool {
	isFile := func(path string) bool { return extension(path) == ".go" }
	return isFile(name) || strings.HasSuffix(name, "...") || isFolder(name) && slices.ContainsFunc(entries(name), isFile) && !NamesModels(name)
}

func notAModel(name string) error {
	return fmt.Errorf("%s is Go, not a model: prove it with `pleat verify %[1]s`", name)
}

func isTrace(path string) bool {
	return extension(path) == TraceExtension || proof.HasHeader(syntax.Source{Data: []byte(strings.Join(firstLines(path), "\n"))})
}

func isOfGo(trace File) bool {
	lines := firstLines(trace.Name)
	return len(lines) == 2 && strings.HasPrefix(lines[1], "function ")
}

// firstLines returns the first two of a regular file that are neither blank nor comments.
func firstLines(path string) (lines []string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	for in := bufio.NewScanner(f); len(lines) < 2 && in.Scan(); {
		if line := strings.TrimSpace(in.Text()); line != "" && line[0] != '%' {
			lines = append(lines, line)
		}
	}
	return lines
}
