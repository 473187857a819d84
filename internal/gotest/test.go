package gotest

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/pleat/pleat/internal/gotest/example"
	"github.com/pleat/pleat/internal/gotest/rewrite"
	"github.com/pleat/pleat/internal/gotest/scope"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
)

// A Test is that of one refutation.
type Test struct {
	Path, Name string
	Command    string // runs it from the working folder
}

// A plan has the names of a refutation's test. They depend only on the function and on the files beside it.
type plan struct {
	Refutation
	pkg  *packages.Package
	stem string // of every name at the top level
	// alike counts the earlier functions whose stems differ at most in case. The go command refuses two such names of files.
	alike int
}

func planFor(r Refutation) plan {
	f := r.Function
	p := plan{Refutation: r}
	p.pkg = f.Unit.Packages[slices.IndexFunc(f.Unit.Packages, func(pkg *packages.Package) bool { return pkg.Types == f.Object.Pkg() })]
	p.stem = stemOf(f.Object)
	for _, object := range p.pkg.TypesInfo.Defs {
		if other, ok := object.(*types.Func); ok && other.Pos() < f.Object.Pos() && strings.EqualFold(stemOf(other), stemOf(f.Object)) {
			p.alike++
			if stemOf(other) == stemOf(f.Object) {
				p.stem += "_"
			}
		}
	}
	texts := sources(p.pkg.Dir)
	for mention(texts, p.testName()+"(") || mention(texts, p.callName()+"(") || exists(p.path("refuted")) || exists(p.path("call")) {
		p.stem += "_again"
	}
	return p
}

func stemOf(f *types.Func) string {
	if f.Signature().Recv() == nil {
		return f.Name()
	}
	receiver, _, _ := strings.Cut(types.TypeString(f.Signature().Recv().Type(), func(*types.Package) string { return "" }), "[")
	return strings.TrimPrefix(receiver, "*") + "_" + f.Name()
}

// declaredIn returns the names at the top level of any file in a folder.
func (g *generator) declaredIn(dir string) map[string]bool {
	if g.declared[dir] != nil {
		return g.declared[dir]
	}
	declared := map[string]bool{}
	for _, text := range sources(dir) {
		file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution) // with an error, it is the part that was read
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				declared[node.Name.Name] = declared[node.Name.Name] || node.Recv == nil
			case *ast.TypeSpec:
				declared[node.Name.Name] = true
			case *ast.ValueSpec:
				for _, name := range node.Names {
					declared[name.Name] = true
				}
			}
			return false
		})
	}
	g.declared[dir] = declared
	return declared
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (p plan) testName() string { return "TestRefuted_" + p.stem }
func (p plan) callName() string { return "Refute_" + p.stem }

// path returns where the go command is to see a file. Its last word keeps a stem such as linux from being a build constraint.
func (p plan) path(role string) string {
	return filepath.Join(p.pkg.Dir, "pleat_"+p.stem+strings.Repeat("_", p.alike+1)+role+"_test.go")
}

// TestOf says what [Generate] makes of a refutation.
func TestOf(r Refutation, dir string) Test { return planFor(r).test(dir) }

func (p plan) test(dir string) Test {
	command, overlay, targets := []string{"go", "test"}, overlayPath(dir), []string{p.pkg.PkgPath}
	switch module := p.pkg.Module; {
	case module == nil && !rewrite.Standard(p.pkg):
		targets = append(slices.Clone(p.pkg.GoFiles), p.path("refuted"))
	case module != nil && module.Main && !within(absolute("."), module.Dir):
		command, overlay = append(command, "-C", module.Dir), absolute(overlay)
	}
	command = slices.Concat(command, []string{"-overlay", overlay, "-run", p.testName() + "$"}, targets)
	needsQuotes := regexp.MustCompile(`[^\pL\d_./:@+=,$-]|\$.`)
	for i, word := range command {
		if needsQuotes.MatchString(word) {
			command[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return Test{filepath.Join(folder(dir, p.pkg), filepath.Base(p.path("refuted"))), p.testName(), strings.Join(command, " ")}
}

// addTest writes a refutation's test, and asks for what that needs of the rewritten files.
func (g *generator) addTest(p plan) error {
	e, err := p.Example()
	if err != nil {
		return err
	}
	declared := g.declaredIn(p.pkg.Dir)
	taken := func(name string) bool { return declared[name] || types.Universe.Lookup(name) != nil }
	names, name := scope.NewNames(taken), p.pkg.Name
	text, call := g.callText(p, e, names), p.callName()
	// Package testing may import this one. So only the call is in it, and the test is in the external test package.
	if rewrite.Standard(p.pkg) {
		if err := g.addSource(p, "call", name, names, text); err != nil {
			return err
		}
		names, name = scope.NewNames(taken), name+"_test"
		text, call = "", names.Import(p.pkg.PkgPath, p.pkg.Name)+"."+call
	}
	text += fmt.Sprintf(harness, p.testName(), call, fmt.Sprintf("%v: %s", p.Pos, p.Condition),
		names.Import("testing", "testing"), names.Import("os", "os"), names.Import("os/exec", "exec"))
	return g.addSource(p, "refuted", name, names, text)
}

// harness is the test, given its name, its call, the check that it breaks, and the packages testing, os and os/exec.
const harness = `
// The call gets a process of its own, so that nothing it does can stop or disturb the other tests.
func %[1]s(t *%[4]s.T) {
	if %[5]s.Getenv("PLEAT_CALL") == t.Name() {
		go func() {
			%[2]s()
			%[5]s.Exit(0)
		}()
		select {}
	}
	t.Setenv("PLEAT_CALL", t.Name())
	output, err := %[6]s.Command(%[5]s.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=30s").CombinedOutput()
	if err != nil {
		t.Fatalf("%%s\n%%s", %[3]q, output)
	}
}
`

// ending returns where a run fails. It is empty for one that returns.
func ending(r *run.Run) logic.Site {
	steps := r.Ending()
	if len(steps) == 0 {
		return logic.Site{}
	}
	return *steps[len(steps)-1].Site
}

// callText returns the declaration of the function that builds the state and makes the call.
func (g *generator) callText(p plan, e *example.Example, names *scope.Names) string {
	claim := e.Claim
	code := e.Code(names, "mirror_"+p.stem+"_", func(v *types.Var) string { return g.rewriter.Export(claim.Function.Unit, v) })
	statements := code.Statements
	reached := []*golang.Function{claim.Function}
	for _, proc := range claim.Procs {
		if f := claim.FunctionOf(proc); f != nil && proc.Entry == nil {
			reached = append(reached, f)
		}
	}
	site := ending(e.Run)
	if site.Kind == logic.Requires {
		var callee string
		callee, site.Condition, _ = strings.Cut(site.Condition, " ")
		for _, f := range reached {
			if f.Name == callee {
				g.rewriter.Break(f)
			}
		}
	}
	if site.Kind == logic.Modifies {
		g.rewriter.Break(claim.Function)
	}
	if code.Stubs != nil || slices.ContainsFunc(reached, func(f *golang.Function) bool { return rewrite.Annotated(f.Annotations) }) {
		args := []string{fmt.Sprintf("%q, %q", claim.Function.Object.FullName(), site.Condition)}
		if strings.Contains(site.Condition, "::") { // it has a quantifier
			args = append(args, code.Samples...)
		}
		check := names.Import(g.check, "check")
		statements = append(statements, fmt.Sprintf("%s.Refute(%s)", check, strings.Join(args, ", ")))
		for _, name := range code.Existing {
			statements = append(statements, fmt.Sprintf("%s.Exists(%q, %[2]s)", check, name))
		}
		for _, stub := range code.Stubs {
			statements = append(statements, fmt.Sprintf("%s.Stub(%q, %s)", check, stub.Function.FullName(), stub.Text))
		}
	}
	return fmt.Sprintf("%s\n\nfunc %s() {\n%s\n}\n", strings.Join(code.Types, "\n\n"), p.callName(), strings.Join(append(statements, code.Call), "\n"))
}

// addSource adds a test file with some declarations.
func (g *generator) addSource(p plan, role, name string, names *scope.Names, declarations string) error {
	text := "// Written by pleat verify --tests.\n\n"
	if v := p.pkg.Types.GoVersion(); v != "" && version.Compare(v, "go1.21") < 0 {
		text += "//go:build go1.21\n\n" // for this file, that is the language's version
	}
	text += "package " + name + "\n\n"
	if imports := names.Imports(); imports != nil {
		text += "import (\n" + strings.Join(imports, "\n") + "\n)\n\n"
	}
	formatted, err := format.Source([]byte(text + declarations))
	if err != nil {
		return fmt.Errorf("internal error in the test %s: %w", p.testName(), err)
	}
	return g.addTo(p.pkg, filepath.Base(p.path(role)), formatted)
}
