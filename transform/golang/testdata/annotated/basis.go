package annotated

//@ assume grows: forall n int :: weight(n) <= rank(n)
//@ assume ranked: forall n int :: rank(n) < 9
//@ assume unrelated: forall n int :: colour(n) > 0

// @ pure
// @ pending
// @ ensures result >= floor(n)
func weight(n int) int { panic("pending") }

// @ pure
// @ trusted
func floor(n int) int { return 0 }

// @ pure
// @ pending
func rank(n int) int { panic("pending") }

// @ pure
// @ pending
func colour(n int) int { panic("pending") }

// @ ensures result < 9
func weigh(n int) int { return weight(n) }

func weighTwice(n int) int { return weigh(weigh(n)) }

// @ pure
// @ ensures result >= 0
func lemma(n int) int { return 0 }

// @ pure
// @ ensures result == needsLemma(n)
func circular(n int) int { return 0 }

// @ pure
// @ ensures result == lemma(n)+circular(n)
func needsLemma(n int) int { return 0 }

type metres int

// @ requires len(s) > 0 && len(t) > 0
// @ ensures t[0] == old(t[0])
func keeps(s []int, t []metres) { s[0] = 1 }

func apart(s []int, t []metres) { keeps(s, t) }

func together(s []int, t []metres, p *int) int { keeps(s, t); return *p }

var tide int

//@ assume high: gauge() > 0

// @ pure
func gauge() int { return tide }

func drains() int { tide = 0; return gauge() }
