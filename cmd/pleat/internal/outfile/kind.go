package outfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
)

// A kind is what a file holds, in the words of a message.
type kind string

const (
	unknownKind kind = ""
	traceKind   kind = "a trace"
	pageKind    kind = "a web page"
	graphKind   kind = "a graph in DOT"
	reviewKind  kind = "a log in SARIF"
)

// An Output is a file that a command is asked to write. One with no path is not asked for.
type Output struct {
	path string
	kind kind
}

// Trace, Page, Graph and Review name an output of each kind.
func Trace(path string) Output  { return Output{path, traceKind} }
func Page(path string) Output   { return Output{path, pageKind} }
func Graph(path string) Output  { return Output{path, graphKind} }
func Review(path string) Output { return Output{path, reviewKind} }

// checkKind refuses to replace a file that holds something else.
func (o Output) checkKind() error {
	if !HasContent(o.path) {
		return nil
	}
	found, err := kindOf(o.path)
	if err == nil && found != o.kind {
		err = fmt.Errorf("it exists and is not %s", o.kind)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, err)
	}
	return nil
}

// kindOf goes by how a file begins, and for all but a trace also by its name.
func kindOf(path string) (kind, error) {
	const headSize = 64 << 10
	f, err := os.Open(path)
	if err != nil {
		return unknownKind, err
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), headSize))
	if err != nil {
		return unknownKind, err
	}
	head = bytes.ToValidUTF8(head, nil) // the last character may be cut
	extension := strings.ToLower(filepath.Ext(followLinks(path)))
	switch {
	case proof.HasHeader(syntax.Source{Data: head}):
		return traceKind, nil
	case regexp.MustCompile(`(?i)^\s*<!doctype html`).Match(head) || slices.Contains([]string{".html", ".htm"}, extension):
		return pageKind, nil
	case bytes.HasPrefix(head, []byte("digraph pleat {")) || slices.Contains([]string{".dot", ".gv"}, extension):
		return graphKind, nil
	case regexp.MustCompile(`^\s*\{\s*"\$schema":\s*"[^"]*sarif`).Match(head) || extension == ".sarif":
		return reviewKind, nil
	}
	return unknownKind, nil
}
