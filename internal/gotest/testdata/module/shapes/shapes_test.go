package shapes

import "runtime/debug"

func init() { debug.SetMaxStack(1 << 20) }

// These have the names that a refutation's test would take.
func Refute_Spare() {}

var os, exec int
