package input

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/statement"
)

// ChooseFunctions returns the functions that have one of some names, in their own order, or all if there is no name.
func ChooseFunctions(all []*golang.Function, names []string) ([]*golang.Function, error) {
	if len(all) == 0 {
		return nil, errors.New("there is no function to verify")
	}
	chosen := map[*golang.Function]bool{}
	for _, name := range names {
		// Stack traces and documentation write pkg.(*Stack[T]).Push.
		bare := regexp.MustCompile(`\[.*\]|[()*]`).ReplaceAllString(name, "")
		meant := functionsNamed(all, bare)
		if meant == nil {
			return nil, fmt.Errorf("no claim is named %s%s", name, suggestFunction(all, bare))
		}
		for _, f := range meant {
			chosen[f] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(f *golang.Function) bool { return len(names) > 0 && !chosen[f] }), nil
}

// functionsNamed takes a name to begin with a package only if it fits no function otherwise.
func functionsNamed(all []*golang.Function, name string) (plain []*golang.Function) {
	var qualified []*golang.Function
	for _, f := range all {
		own, _, _ := strings.Cut(f.Name, "#") // which numbers each init
		switch name {
		case f.Name, own:
			plain = append(plain, f)
		case f.Package + "." + f.Name, path.Base(f.Package) + "." + f.Name, f.Object.Pkg().Name() + "." + f.Name:
			qualified = append(qualified, f)
		}
	}
	if plain == nil {
		return qualified
	}
	return plain
}

func suggestFunction(all []*golang.Function, name string) string {
	var offered []string
	for _, f := range all {
		if strings.HasSuffix(f.Name, "."+name) {
			return "; did you mean " + f.Name + "?"
		}
		offered = append(offered, f.Name)
	}
	return statement.Suggest(name, offered)
}
