package transform_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/pleat/pleat/"

// The trusted packages, as docs/traces.md states them.
var (
	forProlog  = []string{"transform", "engine/term", "engine/syntax", "transform/statement", "transform/trace", "transform/verbatim", "systems/reader", "systems/prove"}
	forCubicle = []string{"systems/cubicle", "systems/cubicle/internal/model", "systems/cubicle/internal/logic", "systems/cubicle/internal/former"}
	forGo      = []string{"transform/golang", "transform/golang/annotation", "transform/golang/memory", "transform/golang/logic", "transform/golang/lower", "systems/verify"}
	trusted    = map[string][]string{
		"Prolog":  forProlog,
		"`.smt2`": slices.Concat(forProlog, []string{"transform/translate", "transform/horn", "transform/horn/array"}),
		"`.cub`":  slices.Concat(forProlog, []string{"transform/translate"}, forCubicle),
		"Go":      slices.Concat(forProlog, []string{"transform/horn/array"}, forGo),
	}
	allTrusted = slices.Concat(trusted["`.smt2`"], forCubicle, forGo)
	libraries  = []string{"golang.org/x/text", "golang.org/x/tools"}

	// The front calls the finder and judges what it returns. Of systems it uses
	// only the types of runs and warnings, on which no verdict rests.
	frontMayImport = []string{"systems/prove/internal/finder", "systems"}
	// Nor does one rest on the Prolog of a Cubicle model, or on its wording.
	cubicleMayImport = []string{"systems/cubicle/internal/program", "systems/cubicle/internal/present"}
)

type goPackage struct {
	ImportPath, Dir        string
	GoFiles, Imports, Deps []string
}

// listPackages returns the trusted packages and all that they import, by path within the module.
func listPackages(t *testing.T) map[string]goPackage {
	args := []string{"list", "-deps", "-json=ImportPath,Dir,GoFiles,Imports,Deps"}
	for _, name := range allTrusted {
		args = append(args, module+name)
	}
	out, err := exec.Command("go", args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string]goPackage{}
	for in := json.NewDecoder(bytes.NewReader(out)); in.More(); {
		var p goPackage
		if err := in.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages[strings.TrimPrefix(p.ImportPath, module)] = p
	}
	return packages
}

func (p goPackage) lines(t *testing.T) (n int) {
	for _, name := range p.GoFiles {
		text, err := os.ReadFile(filepath.Join(p.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		n += bytes.Count(text, []byte("\n"))
	}
	return n
}

func standard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".") && path != "unsafe" && path != "C"
}

func libraryOf(path string) string {
	for _, library := range libraries {
		if strings.HasPrefix(path+"/", library+"/") {
			return library
		}
	}
	return ""
}

// Whatever trusted code imports has to be trusted with it.
func TestTrustedCodeImportsOnlyTrustedCode(t *testing.T) {
	packages := listPackages(t)
	for _, name := range allTrusted {
		for _, path := range packages[name].Imports {
			inner := strings.TrimPrefix(path, module)
			allowed := slices.Contains(allTrusted, inner) || libraryOf(path) != ""
			switch name {
			case "transform", "engine/term":
				allowed = inner == "engine/term"
			case "systems/prove":
				allowed = allowed || slices.Contains(frontMayImport, inner)
			case "systems/verify":
				allowed = allowed || inner == "systems/verify/internal/finder"
			case "systems/cubicle":
				allowed = allowed || slices.Contains(cubicleMayImport, inner)
			default:
				allowed = allowed && inner != "systems/prove"
			}
			if !allowed && !standard(path) {
				t.Errorf("%s imports %s", name, path)
			}
		}
	}
}

func TestManualStatesTheTrustedBase(t *testing.T) {
	packages := listPackages(t)
	want := map[string]int{}
	fromLibraries := map[string]bool{}
	for _, name := range allTrusted {
		want["`"+name+"`"] = packages[name].lines(t)
		for _, path := range packages[name].Imports {
			if libraryOf(path) == "" {
				continue
			}
			for _, used := range append(packages[path].Deps, path) {
				fromLibraries[used] = !standard(used) && used != "unsafe"
			}
		}
	}
	for path, counted := range fromLibraries {
		if counted && libraryOf(path) != "" {
			want["`"+libraryOf(path)+"`"] += packages[path].lines(t)
		}
	}
	for kind, names := range trusted {
		for _, name := range names {
			want[kind] += want["`"+name+"`"]
		}
	}

	manual, err := os.ReadFile("../docs/traces.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "## What is trusted")
	for _, row := range regexp.MustCompile(`(?m)^\| (\S+) \| ([\d,]+) \|`).FindAllStringSubmatch(section, -1) {
		stated, _ := strconv.Atoi(strings.ReplaceAll(row[2], ",", ""))
		if lines := want[row[1]]; math.Abs(float64(stated-lines)) > max(10, 0.05*float64(lines)) {
			t.Errorf("docs/traces.md gives %s %d trusted lines, and it has %d", row[1], stated, lines)
		}
		delete(want, row[1])
	}
	for name, lines := range want {
		t.Errorf("docs/traces.md has no row for %s, which has %d trusted lines", name, lines)
	}
}
