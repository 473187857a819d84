// Package golang translates Go functions to procedures in logic, with Go's exact meaning. It is trusted.
//
// [Load] has go/ssa keep the source's variables. A variable whose address is not kept is a value
// here, and the others are in memory. A function is cut at the heads of its loops (flow.go), and the
// blocks from one cut to the next become one procedure, with a choice between values where branches
// join (region.go). Whatever may panic is a check, and so is whatever lies outside the subset.
//
// Nothing is worked out beforehand about which heaps a function touches, or what a loop changes. The
// translation notes these as it goes, and starts again until it notes nothing new (claim.go).
package golang

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/statement"
)

// A Program is some packages, with all that they import.
type Program struct {
	Units []*Unit // one for each module in which a package was named

	functions []*Function
}

// A Unit is packages that were loaded together, and so share their types.
type Unit struct {
	Fset        *token.FileSet
	Named       []*packages.Package
	Packages    []*packages.Package // all of them, imports first
	Annotations *annotation.Set

	program *Program
	code    *ssa.Program
	prelude *ssa.Package
	marks   []func(*frame)
	pure    []*types.Func
	sources map[*types.Package]*source
	texts   sync.Map // the bytes of each *token.File

	building  sync.Mutex // for code, to which annotations may add instances
	mutex     sync.Mutex
	functions map[*ssa.Function]*Function
	ids       map[string]bool
}

// Functions returns those of the named packages that have claims, in source order.
func (p *Program) Functions() []*Function { return p.functions }

// A request is what to ask the go command in one folder.
type request struct {
	dir      string
	patterns []string
	whole    []string            // the patterns that name no single file
	files    map[string][]string // the others, by folder
}

// only returns the files of a package that were named, or nil if the whole of it was.
func (r *request) only(pkg *packages.Package) []string {
	for _, pattern := range r.whole {
		root, tree := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		for _, name := range []string{filepath.ToSlash(pkg.Dir), pkg.PkgPath} {
			if name == root || tree && strings.HasPrefix(name, root+"/") {
				return nil
			}
		}
	}
	return r.files[pkg.Dir]
}

// Load reads packages, which are given by import paths, patterns, folders in any module, or files.
// A file in a module is read with the rest of its package.
// Faults in the source are joined [*syntax.Error].
func Load(ctx context.Context, dir string, patterns ...string) (*Program, error) {
	requests, err := group(dir, patterns)
	if err != nil {
		return nil, err
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("cannot read Go packages: the go command is not on the PATH")
	}
	p, seen := &Program{}, map[string]bool{}
	for _, r := range requests {
		u, err := p.load(ctx, r)
		if err != nil {
			return nil, err
		}
		for _, f := range u.claimed(r) { // in a workspace, two requests may name one package
			if key := f.source.Dir + f.id; !seen[key] {
				p.functions, seen[key] = append(p.functions, f), true
			}
		}
	}
	return p, nil
}

func group(dir string, patterns []string) (requests []*request, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	in := func(dir string) *request {
		i := slices.IndexFunc(requests, func(r *request) bool { return r.dir == dir })
		if i < 0 {
			i, requests = len(requests), append(requests, &request{dir: dir, files: map[string][]string{}})
		}
		return requests[i]
	}
	for _, pattern := range patterns {
		path, tree := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		path = filepath.Clean(path)
		info, err := os.Stat(path)
		isFile := strings.HasSuffix(path, ".go") && err == nil && !info.IsDir()
		isPath := filepath.IsAbs(pattern) || strings.HasPrefix(pattern, ".")
		switch {
		case err != nil && (isPath || strings.HasSuffix(pattern, ".go") && !isHosted(pattern)) && !strings.Contains(path, "..."):
			return nil, &syntax.Error{Pos: syntax.Pos{File: pattern}, Msg: "no such file or folder"}
		case err == nil && !isFile && !info.IsDir() && (isPath || filepath.Ext(path) != ""):
			return nil, &syntax.Error{Pos: syntax.Pos{File: pattern}, Msg: "this is neither a folder nor a .go file"}
		case err != nil || !isFile && !info.IsDir():
			from := dir
			if !isPath {
				from = askIn(dir)
			}
			r := in(from)
			r.patterns, r.whole = append(r.patterns, pattern), append(r.whole, pattern)
			continue
		}
		folder, names := path, []string{path}
		if isFile {
			folder = filepath.Dir(path)
		}
		switch inModule := moduleRoot(folder) != ""; {
		case tree:
			names[0] += "/..."
		case inModule:
			names[0] = folder
		case !isFile:
			names = goFiles(folder)
		}
		r := in(askIn(folder))
		r.patterns = append(r.patterns, names...)
		if isFile {
			r.files[folder] = append(r.files[folder], path)
		} else {
			r.whole = append(r.whole, folder, names[0])
		}
	}
	return requests, nil
}

// isHosted reports whether a path begins with a domain, as that of a package may even if it ends in .go.
func isHosted(path string) bool {
	first, _, more := strings.Cut(path, "/")
	return more && strings.Contains(first, ".")
}

// moduleRoot returns the nearest folder with a go.mod, at dir or above it, or else "".
func moduleRoot(dir string) string {
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
		return dir
	}
	if filepath.Dir(dir) == dir {
		return ""
	}
	return moduleRoot(filepath.Dir(dir))
}

// askIn returns the folder in which the go command is to be asked about dir.
func askIn(dir string) string {
	if root := moduleRoot(dir); root != "" {
		return root
	}
	return dir
}

// goFiles lists a folder that is in no module, which the go command takes only file by file.
func goFiles(dir string) (files []string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		built, _ := build.Default.MatchFile(dir, e.Name())
		if built && strings.HasSuffix(e.Name(), ".go") && !strings.HasSuffix(e.Name(), "_test.go") {
			files = append(files, filepath.Join(dir, e.Name()))
		}
	}
	if files == nil {
		return []string{dir}
	}
	return files
}

func (p *Program) load(ctx context.Context, r *request) (*Unit, error) {
	u := &Unit{Fset: token.NewFileSet(), program: p, sources: map[*types.Package]*source{}, functions: map[*ssa.Function]*Function{}, ids: map[string]bool{}}
	p.Units = append(p.Units, u)
	config := &packages.Config{Context: ctx, Dir: r.dir, Fset: u.Fset, Mode: packages.LoadAllSyntax | packages.NeedModule, ParseFile: u.parse}
	var err error
	if u.Named, err = packages.Load(config, r.patterns...); err != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	if len(u.Named) == 0 {
		return nil, &syntax.Error{Pos: syntax.Pos{File: strings.Join(r.patterns, " ")}, Msg: "no Go package matches"}
	}
	u.Packages = slices.Collect(packages.Postorder(u.Named))
	if err := u.faults(r); err != nil {
		return nil, err
	}
	u.code = ssa.NewProgram(u.Fset, ssa.NaiveForm|ssa.InstantiateGenerics|ssa.BareInits)
	u.addPrelude()
	u.Annotations = annotation.NewSet(u.Fset)
	var faults []error
	for _, pkg := range u.Packages {
		u.sources[pkg.Types] = u.newSource(pkg)
		u.code.CreatePackage(pkg.Types, pkg.Syntax, pkg.TypesInfo, true)
		faults = append(faults, u.readAnnotations(pkg))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return u, u.checkPure()
}

// runtime is the package whose bodies are dropped. Nearly every program
// imports it, it is outside the subset, and it would take most of the time.
const runtime = "runtime"

func (u *Unit) parse(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
	if !inRuntime(name) {
		file, err := parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
		u.texts.Store(fset.File(file.FileStart), text)
		return file, err
	}
	file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok {
			f.Body = nil
		}
	}
	return file, err
}

// quote returns a node as it is written, up to the end of its first line.
func (u *Unit) quote(n ast.Node) string {
	file := u.Fset.File(n.Pos())
	text, _ := u.texts.Load(file)
	line, _, more := bytes.Cut(text.([]byte)[file.Offset(n.Pos()):file.Offset(n.End())], []byte("\n"))
	if more {
		return string(bytes.TrimSpace(line)) + " ..."
	}
	return string(line)
}

func inRuntime(file string) bool {
	if filepath.Base(filepath.Dir(file)) != runtime {
		return false
	}
	module, _ := os.ReadFile(filepath.Join(file, "../../go.mod"))
	return bytes.HasPrefix(module, []byte("module std\n"))
}

// faults returns what is wrong with the packages as Go.
func (u *Unit) faults(r *request) error {
	var faults []error
	place := regexp.MustCompile(`^(.*?):(\d+)(?::(\d+))?$`)
	for _, pkg := range u.Packages {
		// After a fault of syntax or a missing import, those of types are noise.
		noise := slices.ContainsFunc(pkg.Errors, func(e packages.Error) bool { return e.Kind == packages.ParseError })
		for _, imported := range pkg.Imports {
			noise = noise || imported.Name == "" && imported.Errors != nil
		}
		for _, e := range pkg.Errors {
			fault := &syntax.Error{Msg: e.Msg}
			if m := place.FindStringSubmatch(e.Pos); m != nil {
				fault.Pos.File = m[1]
				fault.Pos.Line, _ = strconv.Atoi(m[2])
				fault.Pos.Column, _ = strconv.Atoi(m[3])
			}
			if e.Kind != packages.TypeError || !noise && pkg.PkgPath != runtime {
				faults = append(faults, fault)
			}
		}
		for _, file := range r.files[pkg.Dir] {
			if !slices.Contains(pkg.GoFiles, file) {
				faults = append(faults, &syntax.Error{Pos: syntax.Pos{File: file}, Msg: "the file is a test, or is left out of this build"})
			}
		}
	}
	if sizes := u.Named[0].TypesSizes; faults == nil && sizes.Sizeof(types.Typ[types.Int]) != 8 {
		return fmt.Errorf("int must have 64 bits: set GOARCH to amd64 or arm64")
	}
	return statement.Join(faults[:min(len(faults), 10)]...)
}

// claimed returns the functions of the named packages that have claims.
func (u *Unit) claimed(r *request) (functions []*Function) {
	for _, pkg := range u.Named {
		for _, file := range pkg.Syntax {
			name := u.Fset.File(file.Package).Name()
			if !slices.Contains(pkg.GoFiles, name) { // cgo wrote it, and a line directive names its source if it has one
				name = u.Fset.Position(file.Package).Filename
			}
			if files := r.only(pkg); !slices.Contains(pkg.GoFiles, name) || files != nil && !slices.Contains(files, name) {
				continue
			}
			for _, decl := range file.Decls {
				decl, ok := decl.(*ast.FuncDecl)
				if !ok || decl.Name.Name == "_" {
					continue
				}
				f := u.function(u.code.FuncValue(pkg.TypesInfo.Defs[decl.Name].(*types.Func)))
				if !f.Annotations.Trusted {
					functions = append(functions, f)
				}
			}
		}
	}
	return functions
}

// Position returns where something is written. Columns count bytes, as the compiler's do.
func (u *Unit) Position(at token.Pos) syntax.Pos {
	p := u.Fset.Position(at)
	return syntax.Pos{File: p.Filename, Line: p.Line, Column: p.Column}
}
