//go:build !linux

package graph

func preferHugePages[T uint8 | uint32 | uint64 | place](array []T) []T { return array }
