package gotest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/packages"
)

// relocate returns a folder that stands for a package in the module cache, where no overlay may reach. The
// overlay's go.mod replaces the module by one in the output folder, whose files lead back to those in the cache.
func (g *generator) relocate(pkg *packages.Package) (string, error) {
	module := pkg.Module
	if module == nil {
		return "", fmt.Errorf("cannot add files to %s: this Go is a download in the module cache, which go test does not let an overlay change", pkg.PkgPath)
	}
	root := filepath.Join(g.dir, "_modules", filepath.FromSlash(module.Path))
	moved := func(path string) string { return filepath.Join(root, path[len(module.Dir):]) }
	if goMod := absolute(filepath.Join(root, "go.mod")); g.replace[goMod] == "" {
		err := filepath.WalkDir(module.Dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				g.replace[absolute(moved(path))] = path
			}
			return err
		})
		if err == nil {
			err = g.addReplacement(module, absolute(root))
		}
		if err != nil {
			return "", err
		}
		g.replace[goMod] = module.GoMod
	}
	// The go command vets and tests a package in its folder, so that has to exist.
	for p := range packages.Postorder([]*packages.Package{pkg}) {
		if p.Module != nil && p.Module.Path == module.Path {
			g.files[filepath.Join(moved(p.Dir), ".keep")] = nil
		}
	}
	return absolute(moved(pkg.Dir)), nil
}

func (g *generator) addReplacement(module *packages.Module, dir string) (err error) {
	folder := filepath.Join(g.dir, "_main")
	text := g.files[filepath.Join(folder, "go.mod")]
	if text == nil {
		text, err = os.ReadFile(g.goEnv.GOMOD)
	}
	g.add(g.goEnv.GOMOD, folder, fmt.Appendf(text, "\nreplace %q %s => %q\n", module.Path, module.Version, dir))
	return err
}
