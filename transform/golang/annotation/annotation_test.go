package annotation_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/annotation"
)

func read(t *testing.T, src string, named bool) (*annotation.Set, *types.Package, error) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "testdata/p.go", src, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Scopes: map[ast.Node]*types.Scope{}}
	pkg, err := new(types.Config).Check("p", fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	set := annotation.NewSet(fset)
	return set, pkg, set.Read(pkg, []*ast.File{file}, info, named)
}

// In these files, a line with a fault ends in a comment with the text at the fault, and a part of the message.
func TestFaults(t *testing.T) {
	wanted := regexp.MustCompile(`// at (\S+): (.*)`)
	for _, name := range []string{"good", "misplaced", "mistyped"} {
		src, err := os.ReadFile("testdata/" + name + ".go")
		if err != nil {
			t.Fatal(err)
		}
		_, _, err = read(t, string(src), true)
		faults := map[int]*syntax.Error{}
		if err != nil {
			for _, fault := range err.(interface{ Unwrap() []error }).Unwrap() {
				faults[fault.(*syntax.Error).Pos.Line] = fault.(*syntax.Error)
			}
		}
		for i, line := range strings.Split(string(src), "\n") {
			want, got := wanted.FindStringSubmatch(line), faults[i+1]
			if want == nil && got == nil {
				continue
			}
			if want == nil || got == nil || !strings.Contains(got.Msg, want[2]) || !strings.HasPrefix(line[got.Pos.Column-1:], want[1]) {
				t.Errorf("%s:%d: %s\ngot %v", name, i+1, line, got)
			}
		}
	}
}

func TestLayoutChangesNothing(t *testing.T) {
	const src = `package p

//@ requires 0 < n && (n < 9 &&
//@     forall i int :: i < n ==> a[i] > 0 ==> exists j uint :: j == i)
func f(a []int, n int) {}
`
	for _, text := range []string{
		src, "\uFEFF" + src, strings.ReplaceAll(src, "\n", "\r\n"), strings.ReplaceAll(src, "//@", "// @"), strings.ReplaceAll(src, "@ ", "@\t"),
	} {
		set, pkg, err := read(t, text, false)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, c := range set.Of(pkg.Scope().Lookup("f").(*types.Func)).Requires {
			got = append(got, fmt.Sprint(c, " has ", len(c.Vars)))
			if line := strings.Split(text, "\n")[c.Pos.Line-1]; !strings.HasPrefix(line[c.Pos.Column-1:], c.Text) {
				t.Errorf("%s is not at %v", c, c.Pos)
			}
		}
		want := []string{"requires 0 < n has 1", "requires n < 9 has 1", "requires forall i int :: i < n ==> a[i] > 0 ==> exists j uint :: j == i has 2"}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestImplicationIsWeakestAndGroupsRightwards(t *testing.T) {
	set, pkg, err := read(t, "package p\n//@ requires a && b ==> b || a ==> a\nfunc f(a, b bool) {}", true)
	if err != nil {
		t.Fatal(err)
	}
	got := types.ExprString(set.Of(pkg.Scope().Lookup("f").(*types.Func)).Requires[0].Expr)
	if got != "!(a && b) || (!(b || a) || (a))" {
		t.Error(got)
	}
}

func TestOtherToolsTags(t *testing.T) {
	for _, c := range []struct {
		comment     string
		named, good bool
	}{
		{"// @param n the count", true, true},
		{"// @Summary Lists things\n// @ requires n > 0", true, true},
		{"// @modified by someone", true, true},
		{"// @@@ Positions", true, true},
		{"// @requires a newer server", false, true},
		{"//@ rename(n)", false, true},
		{"// @ requires m > 0", false, false},
		{"//@requires m > 0", false, false},
		{"//@ requires n > 0\n//@&& n < 9", true, false},
		{"func g(n int) {\nswitch n {\n//@ assert false\n}\n}", true, false},
		{"//@ frobnicate", true, false},
		{"//@require n > 0", true, false},
		{"// @ensure n > 0\n// @ requires n > 0", true, false},
		{"/*@ requires n > 0 */", true, false},
		{"//@ requires n > 0\n//@   && n < 9", true, false},
		{"//@ requires n > 0 &&\n// more", true, false},
		{"//@ pure\n", true, false},
		{"//@ pure please", true, false},
		{"//@ pending\n//@ trusted", true, false},
		{`//@ theory "absent.pl"`, true, false},
	} {
		if _, _, err := read(t, "package p\n"+c.comment+"\nfunc f(n int) {}", c.named); (err == nil) != c.good {
			t.Errorf("%q: %v", c.comment, err)
		}
	}
}

func TestForeignTheorySharesNoPredicate(t *testing.T) {
	set, pkg, err := read(t, "package p\n//@ theory \"set.pl\"", true)
	if err != nil {
		t.Fatal(err)
	}
	own := set.Package(pkg).Theory
	foreign := own.Foreign()
	if own.Nth != "$nth0" || foreign.Nth != "p.$nth0" || foreign.Predicate("elem", 2) != "p.elem" || foreign.Statements[0].Name != "p.indexed" {
		t.Errorf("the names are %s, %s, %s and %s", own.Nth, foreign.Nth, foreign.Predicate("elem", 2), foreign.Statements[0].Name)
	}
	for _, c := range append(foreign.Clauses, foreign.Statements[0].Obligations[0].Clause) {
		for _, literal := range append(c.Body, c.Head) {
			atom, _ := transform.AtomOf(literal)
			if p, _ := term.FunctorOf(atom); own.Read.Has(p) {
				t.Errorf("%v is in both", p)
			}
		}
	}
}

// FuzzRead checks that any text is read or refused with a position.
func FuzzRead(f *testing.F) {
	src, err := os.ReadFile("testdata/good.go")
	if err != nil {
		f.Fatal(err)
	}
	for _, line := range regexp.MustCompile(`@ (.*)`).FindAllStringSubmatch(string(src), -1) {
		f.Add(line[1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsAny(text, "\n\x00\uFEFF") || !utf8.ValidString(text) || strings.Contains(text, "theory") {
			t.Skip()
		}
		_, _, err := read(t, strings.Replace(string(src), "decreases n - 1", text, 1), true)
		if fault, ok := errors.AsType[*syntax.Error](err); err != nil && (!ok || fault.Pos.File != "testdata/p.go" || fault.Pos.Column == 0) {
			t.Error(err)
		}
	})
}

func TestOtherArrowsGetAdvice(t *testing.T) {
	for _, arrow := range []string{"=>", "<==>"} {
		_, _, err := read(t, "package p\n//@ requires n > 1 "+arrow+" n > 0\nfunc f(n int) {}", true)
		if err == nil || !strings.Contains(err.Error(), "written ==>") {
			t.Errorf("%s: %v", arrow, err)
		}
	}
}
