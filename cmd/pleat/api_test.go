package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// A user cannot import an internal package, and so could not name such a type.
func TestPublicFunctionsUseNoInternalType(t *testing.T) {
	checked := 0
	err := filepath.WalkDir("../..", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "internal" || entry.Name() == "testdata" || entry.Name() == "cmd":
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			return err
		}
		internal := map[string]bool{}
		for _, spec := range file.Imports {
			internal[path.Base(strings.Trim(spec.Path.Value, `"`))] = strings.Contains(spec.Path.Value, "/internal/")
		}
		ast.FileExports(file)
		for _, decl := range file.Decls {
			f, ok := decl.(*ast.FuncDecl)
			if !ok || f.Recv != nil && !token.IsExported(strings.TrimLeft(types.ExprString(f.Recv.List[0].Type), "*")) {
				continue
			}
			checked++
			for node := range ast.Preorder(f.Type) {
				if selector, ok := node.(*ast.SelectorExpr); ok && internal[selector.X.(*ast.Ident).Name] {
					t.Errorf("%s: %s uses %s.%s", name, f.Name, selector.X, selector.Sel)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("%v, after %d functions", err, checked)
	}
}
