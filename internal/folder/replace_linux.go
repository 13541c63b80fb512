package folder

import "golang.org/x/sys/unix"

// replace puts fresh at dir. Where the file system can, the two change places in one step.
func replace(dir, fresh, old string) error {
	if unix.Renameat2(unix.AT_FDCWD, fresh, unix.AT_FDCWD, dir, unix.RENAME_EXCHANGE) == nil {
		return nil
	}
	return replaceInTwoSteps(dir, fresh, old)
}
