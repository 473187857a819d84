package prove

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/transform/trace"
)

const allBad = "\ntrans(X, X). bad(_).\n:- property(m, ag(not(bad))).\n"

func TestLongChainOfCallsIsDecided(t *testing.T) {
	var chain strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&chain, "p%d(X) :- p%d(X).\n", i, i+1)
	}
	if r := finalResult(t, chain.String()+"p3000(a). init(X) :- p0(X)."+allBad, Options{}); r.Verdict != trace.Refuted {
		t.Errorf("%s, %.200s", r.Verdict, r.Reason)
	}
}

func TestHugeStateIsUnknown(t *testing.T) {
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "d(X%d, X%d), ", i, i+1)
	}
	r := finalResult(t, "d(X, f(X, X)). init(X60) :- X0 = a, "+doubling.String()+"true."+allBad, Options{})
	if r.Verdict != Unknown || !strings.Contains(r.Reason, "no small initial state") {
		t.Errorf("%s, %.200s", r.Verdict, r.Reason)
	}
}
