package statement

import (
	"regexp"
	"slices"
	"testing"
)

// Traces of the first format name these helpers, so the numbers must not change.
func TestHelpersOfDefiniteClausesKeepTheirNumbers(t *testing.T) {
	const many = "(X=a;X=b), (X=a;X=b), (X=a;X=b), (X=a;X=b), (X=a;X=c)"
	const program = "ap(G, X) :- " + many + ", call(G, X). u(_). v(_). "
	const old, claim = " old(X) :- ap(v, X). ", " :- theorem(c, (old(X) => X = a))."
	for text, want := range map[string]string{
		`new(X) :- \+ X = c, ap(u, X).` + old + claim:                                           "$or(ap/2)2",
		`new(X) :- ap(u, X), \+ X = c.` + old + claim:                                           "$or(ap/2)3",
		`new(X) :- ( ap(u, X) -> true ; fail ).` + old + claim:                                  "$or(ap/2)2",
		`new(X) :- nonsense(X). new(X) :- ap(u, X).` + old + claim:                              "$or(ap/2)2",
		`new(X) :- \+ ap(u, X). :- theorem(c, (ap(v, X) => X = a)).`:                            "$or(ap/2)2",
		`:- theorem(b, (X > 0 => ap(u, X))). :- theorem(c, (ap(v, X) => u(X))).`:                "$or(ap/2)2",
		`init(a). trans(a, a). :- property(b, ag(not(not(ap(u))))). :- property(c, ag(ap(v))).`: "$or(ap/2)2",
	} {
		p, err := problem(program + text)
		if err != nil {
			t.Fatal(err)
		}
		got := slices.Compact(regexp.MustCompile(`\$or\(ap/2\)\d*`).FindAllString(show(p.Clauses()...), -1))
		if !slices.Equal(got, []string{want}) {
			t.Errorf("%s\n got %q\nwant %s", text, got, want)
		}
	}
}
