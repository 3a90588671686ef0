package system

import (
	"golang.org/x/sys/unix"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

// Locks says which files are locked. F_GETLK takes no lock, and on macOS it also reports an flock, though
// not its holder. Not every file system answers it, so a file that shows none is unknown and not free.
func Locks(paths ...string) []client.Lock {
	locks := make([]client.Lock, len(paths))
	for i, path := range paths {
		file, err := tail.Open(path)
		if err != nil {
			continue
		}
		inTheWay := unix.Flock_t{Type: unix.F_WRLCK}
		err = unix.FcntlFlock(file.Fd(), unix.F_GETLK, &inTheWay)
		locks[i].Held = err == nil && inTheWay.Type != unix.F_UNLCK
		file.Close()
	}
	return locks
}
