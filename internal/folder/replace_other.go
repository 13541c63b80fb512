//go:build !linux

package folder

func replace(dir, fresh, old string) error { return replaceInTwoSteps(dir, fresh, old) }

func isMountPoint(string) bool { return false }
