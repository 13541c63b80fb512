package folder

import "golang.org/x/sys/unix"

// replace puts fresh at dir. Where the file system can, the two change places in one step.
func replace(dir, fresh, old string) error {
	if unix.Renameat2(unix.AT_FDCWD, fresh, unix.AT_FDCWD, dir, unix.RENAME_EXCHANGE) == nil {
		return nil
	}
	return replaceInTwoSteps(dir, fresh, old)
}

func isMountPoint(dir string) bool {
	var info unix.Statx_t
	return unix.Statx(unix.AT_FDCWD, dir, 0, 0, &info) == nil && info.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
}
