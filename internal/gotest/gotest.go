// Package gotest writes the files of pleat verify --tests: a Go test for each refutation, and an
// overlay that adds those to their packages and turns annotations into run-time checks.
//
// Package example builds a refutation's state, rewrite adds the checks, and check is what they call.
// Each test makes its call in a process of its own. Nothing is written into the user's folders.
// The overlay is made whole each time, so files that an earlier run left do no harm.
package gotest

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/gotest/example"
	"github.com/pleat/pleat/internal/gotest/rewrite"
	"github.com/pleat/pleat/transform/golang"
)

//go:embed check/*.go
var checkSource embed.FS

// A Refutation is a call, and the check that it breaks.
type Refutation struct {
	Function *golang.Function
	// Example makes the call's state when its turn comes. It holds a whole claim, so thousands cannot be kept.
	Example   func() (*example.Example, error)
	Pos       syntax.Pos
	Condition string
}

// A File is a path under the chosen folder, and its contents.
type File struct {
	Path string
	Data []byte
}

// A generator is at work on one overlay.
type generator struct {
	dir, pleat string
	goEnv      struct{ GOROOT, GOMODCACHE, GOMOD string }
	check      string // the import path of package check
	rewriter   *rewrite.Rewriter

	files   map[string][]byte // by where they are written
	replace map[string]string // from a path as the go command sees it

	declared map[string]map[string]bool // by folder
}

// Generate returns the tests of some refutations and, last, the overlay, for a folder. Checks that use a theory will run the binary pleat.
func Generate(ctx context.Context, p *golang.Program, refutations []Refutation, dir, pleat string) ([]File, error) {
	var plans []plan
	for _, r := range refutations {
		plans = append(plans, planFor(r))
	}
	return generate(ctx, p, plans, dir, pleat)
}

func generate(ctx context.Context, p *golang.Program, plans []plan, dir, pleat string) ([]File, error) {
	g := &generator{dir: dir, pleat: pleat, files: map[string][]byte{}, replace: map[string]string{}, declared: map[string]map[string]bool{}}
	env, err := exec.CommandContext(ctx, "go", "env", "-json", "GOROOT", "GOMODCACHE", "GOMOD").Output()
	if err == nil {
		err = json.Unmarshal(env, &g.goEnv)
	}
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	if err := g.addAll(p, plans); err != nil {
		return nil, err
	}
	var files []File
	for _, path := range slices.Sorted(maps.Keys(g.files)) {
		files = append(files, File{path, g.files[path]})
	}
	overlay, err := json.MarshalIndent(struct{ Replace map[string]string }{g.replace}, "", "\t")
	return append(files, File{overlayPath(dir), append(overlay, '\n')}), err
}

func overlayPath(dir string) string { return filepath.Join(dir, "overlay.json") }

// folder returns where the files of a package go. The go command passes over it, even if dir is in a module.
func folder(dir string, pkg *packages.Package) string {
	if pkg.Module == nil && !rewrite.Standard(pkg) {
		return filepath.Join(dir, "_files", fmt.Sprintf("%s-%08x", pkg.Name, crc32.ChecksumIEEE([]byte(pkg.Dir))))
	}
	return filepath.Join(dir, "_packages", filepath.FromSlash(pkg.PkgPath))
}

// add has the go command see some text at a path. It is kept in a folder, under the same name.
func (g *generator) add(path, folder string, text []byte) {
	kept := filepath.Join(folder, filepath.Base(path))
	g.files[kept], g.replace[path] = text, absolute(kept)
}

// addTo adds a file to a package, or replaces one.
func (g *generator) addTo(pkg *packages.Package, name string, text []byte) (err error) {
	dir := pkg.Dir
	if !g.writable(dir) {
		dir, err = g.relocate(pkg)
	}
	g.add(filepath.Join(dir, name), folder(g.dir, pkg), text)
	return err
}

// absolute leaves a path as it is if there is no working folder.
func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func within(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// writable reports whether an overlay may replace the files of a folder.
func (g *generator) writable(dir string) bool { return !within(dir, g.goEnv.GOMODCACHE) }

func (g *generator) addAll(p *golang.Program, plans []plan) error {
	var all []*packages.Package // but for the standard library's
	for _, u := range p.Units {
		all = append(all, slices.DeleteFunc(slices.Clone(u.Packages), rewrite.Standard)...)
	}
	if all != nil {
		g.addCheck(all)
	}
	g.rewriter = rewrite.New(freePrefix(all), g.check, g.pleat)
	for _, plan := range plans {
		if err := g.addTest(plan); err != nil {
			return err
		}
	}
	files, err := g.rewriter.Files(p.Units)
	for _, f := range files {
		err = errors.Join(err, g.addTo(f.Package, f.Name, f.Text))
	}
	return err
}

// addCheck adds package check. Its folder has to exist, or go test complains that it cannot vet there. The
// standard library has some with no package in them, which any code can import. Failing that, it joins the main module.
func (g *generator) addCheck(all []*packages.Package) {
	dir := filepath.Join(g.goEnv.GOROOT, "src", "debug")
	g.check = "debug"
	i := slices.IndexFunc(all, func(pkg *packages.Package) bool { return pkg.Module != nil && pkg.Module.Main })
	if i >= 0 && !g.writable(dir) {
		g.check, dir = all[i].Module.Path+"/_pleat", filepath.Join(all[i].Module.Dir, "_pleat")
	}
	names, _ := fs.Glob(checkSource, "check/*.go")
	for _, name := range names {
		if text, err := checkSource.ReadFile(name); err == nil && !strings.HasSuffix(name, "_test.go") {
			g.add(filepath.Join(dir, filepath.Base(name)), filepath.Join(g.dir, "_check"), text)
		}
	}
}

// sources returns the Go files of a folder, whatever their packages and constraints.
func sources(dir string) (texts [][]byte) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".go") {
			text, _ := os.ReadFile(filepath.Join(dir, e.Name()))
			texts = append(texts, text)
		}
	}
	return texts
}

func mention(texts [][]byte, part string) bool {
	return slices.ContainsFunc(texts, func(text []byte) bool { return bytes.Contains(text, []byte(part)) })
}

// freePrefix returns one with which no name in the user's packages starts, even in upper case.
func freePrefix(all []*packages.Package) string {
	var texts [][]byte
	for _, pkg := range all {
		texts = append(texts, sources(pkg.Dir)...)
	}
	for prefix := "pleat_"; ; prefix += "_" {
		if !mention(texts, prefix[1:]) {
			return prefix
		}
	}
}
