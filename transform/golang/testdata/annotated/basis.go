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
