//go:build unix

package disk

import "golang.org/x/sys/unix"

// Free returns how many bytes can still be written in a folder.
func Free(dir string) (uint64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	return stat.Bavail * uint64(stat.Bsize), err
}
