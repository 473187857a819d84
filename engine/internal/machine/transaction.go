package machine

// committed is how a predicate was when the open transaction began.
type committed struct{ definition }

// transactions are a program's part in them.
type transactions struct {
	// Host, if not nil, is consulted before changes and at other times.
	Host Host
}
