package golang

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/pleat/pleat/transform/golang/logic"
)

// An annotator is what one attempt at a claim keeps about annotations.
type annotator struct{}

// readAnnotations reads those of a package, and marks their places in its functions.
func (u *Unit) readAnnotations(pkg *packages.Package) error {
	return u.Annotations.Read(pkg.Types, pkg.Syntax, pkg.TypesInfo, slices.Contains(u.Named, pkg))
}

// entered is called before a function's first instruction.
func (x *frame) entered() {}

// returning is called before each return.
func (x *frame) returning(results []*logic.Expr, at token.Pos) {}

// calling is called before each call of a declared function.
func (x *frame) calling(f *Function, args []*logic.Expr, at token.Pos) {}

// unwritten stands for the call of a pending or trusted function, and returns its results.
func (x *frame) unwritten(f *Function, args []*logic.Expr, at token.Pos) []*logic.Expr {
	x.outside("call of a function that is not written")
	return nil
}

// computed is called with each exact result that is about to be wrapped into a sort.
func (x *frame) computed(exact *logic.Expr, sort *logic.Sort, at token.Pos) {}

// specify sets r.spec, once the body is translated.
func (r *routine) specify() { r.spec = &logic.Spec{Name: r.function.ID(), Proc: r.proc} }

// finish completes the claim, whose Goal and Contracts are there.
func (t *translator) finish(goal *routine) {}
