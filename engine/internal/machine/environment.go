package machine

import (
	"maps"
	"math/rand/v2"
	"time"
)

// An environment is what a program's built-ins remember between queries.
type environment struct {
	globals           map[global]word // stored terms
	assigns           bool            // b_setval/2 has been called
	random            rand.PCG
	opCalls           int
	forbidden         Effect
	columns           [2]int        // of user_output and user_error
	lastCPU, lastWall time.Duration // when statistics/2 was last asked for each

	line    []byte // a buffer for output
	indexed [4]indexedAtom
}

func (e *environment) fork() environment {
	return environment{globals: maps.Clone(e.globals)}
}

// queryState is what built-ins remember until the query ends.
type queryState struct {
	captures []capture // of with_output_to/2, innermost last
	sets     int       // made for distinct/2 so far
	seen     map[global]struct{}
	guard    thrashGuard
	cleanups
}
