package system

import (
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// ReleaseMemory gives back what a burst of work has left resident: the free heap, and the pages of
// the program's file, many of which a tray at rest never touches again. They stay in the page cache.
func ReleaseMemory() {
	program, _ := os.Executable()
	text, _ := os.ReadFile("/proc/self/smaps")
	clean := cleanMappings(string(text), program)
	debug.FreeOSMemory()
	for _, m := range clean {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, uintptr(m.start), uintptr(m.end-m.start), unix.MADV_DONTNEED)
	}
}

type mapping struct{ start, end uint64 }

// cleanMappings lists the read-only mappings of a file that hold no page which was ever written,
// as by a linker or a debugger. So all their pages come back from the file.
func cleanMappings(smaps, path string) (clean []mapping) {
	var m mapping
	candidate := false
	for line := range strings.Lines(smaps) {
		key, rest, _ := strings.Cut(line, " ")
		if from, to, starts := strings.Cut(key, "-"); starts {
			m.start, _ = strconv.ParseUint(from, 16, 64)
			m.end, _ = strconv.ParseUint(to, 16, 64)
			candidate = strings.HasPrefix(rest, "r-") && strings.HasSuffix(rest, " "+path+"\n")
		} else if candidate && key == "Anonymous:" && strings.TrimSpace(rest) == "0 kB" {
			clean = append(clean, m)
		}
	}
	return clean
}
