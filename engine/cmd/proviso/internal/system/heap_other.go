//go:build !linux

package system

func preferHugePages([]byte) {}
