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
	f := r.function()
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
	declared := g.declaredIn(p.pkg.Dir)
	taken := func(name string) bool { return declared[name] || types.Universe.Lookup(name) != nil }
	// The test goes in the external test package, and only its call in the package itself, if
	// package testing may import this one, or if this one hides a name that the test needs.
	apart := rewrite.Standard(p.pkg) || p.pkg.Module != nil && (declared["make"] || declared["recover"] || declared["string"])
	names := scope.NewNames(taken)
	text, call := g.callText(p, names), p.callName()
	if apart {
		if err := g.addSource(p, "call", p.pkg.Name, names, text); err != nil {
			return err
		}
		names = scope.NewNames(taken)
		text, call = "", names.Import(p.pkg.PkgPath, p.pkg.Name)+"."+call
	}
	std := func(path string) string { return names.Import(path, filepath.Base(path)) }
	text += fmt.Sprintf(`
func %[1]s(%[8]s *%[4]s.T) {
	const %[9]s = %[2]q
	%[10]s := make(chan string, 2)
	go func() {
		defer func() { %[10]s <- %[5]s.Sprintf("%%v\n%%s", recover(), %[6]s.Stack()) }()
		%[3]s()
		%[10]s <- ""
	}()
	select {
	case %[11]s := <-%[10]s:
		if %[11]s != "" {
			%[8]s.Fatalf("%%s\npanic: %%s", %[9]s, %[11]s)
		}
	case <-%[7]s.After(20 * %[7]s.Second):
		%[8]s.Fatalf("%%s\nthe call has not returned", %[9]s)
	}
}
`, p.testName(), fmt.Sprintf("%v: %s", p.Pos, p.Condition), call, std("testing"), std("fmt"), std("runtime/debug"), std("time"),
		names.Fresh("t"), names.Fresh("refuted"), names.Fresh("outcome"), names.Fresh("cause"))
	if apart {
		return g.addSource(p, "refuted", p.pkg.Name+"_test", names, text)
	}
	return g.addSource(p, "refuted", p.pkg.Name, names, text)
}

// ending returns where a run fails. It is empty for one that returns.
func ending(r *run.Run) logic.Site {
	steps := r.Ending()
	if len(steps) == 0 {
		return logic.Site{}
	}
	return *steps[len(steps)-1].Site
}

// callText returns the declaration of the function that builds the state and makes the call.
func (g *generator) callText(p plan, names *scope.Names) string {
	claim := p.Example.Claim
	code := p.Example.Code(names, "mirror_"+p.stem+"_", func(v *types.Var) string { return g.rewriter.Export(claim.Function.Unit, v) })
	statements := code.Statements
	reached := []*golang.Function{claim.Function}
	for _, proc := range claim.Procs {
		if f := claim.FunctionOf(proc); f != nil && proc.Entry == nil {
			reached = append(reached, f)
		}
	}
	site := ending(p.Example.Run)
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
		test := names.Fresh("example")
		args := []string{fmt.Sprintf("%q, %q", claim.Function.Object.FullName(), site.Condition)}
		if strings.Contains(site.Condition, "::") { // it has a quantifier
			args = append(args, code.Samples...)
		}
		statements = append(statements, fmt.Sprintf("%s := %s.Refute(%s)\ndefer %[1]s.End()", test, names.Import(g.check, "check"), strings.Join(args, ", ")))
		for _, name := range code.Existing {
			statements = append(statements, fmt.Sprintf("%s.Exists(%q, %[2]s)", test, name))
		}
		for _, stub := range code.Stubs {
			statements = append(statements, fmt.Sprintf("%s.Stub(%q, %s)", test, stub.Function.FullName(), stub.Text))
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
