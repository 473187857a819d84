//go:build !linux

package memory

const canRemap = false

func remap(address, from, to uintptr) uintptr { return 0 }

func preferHugePages(address, n uintptr) {}

func populate(_, _ uintptr) {}
