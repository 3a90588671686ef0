package system

import (
	"bytes"
	"context"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// tick is the unit of times in /proc, which the kernel's interface fixes at a hundredth of a second.
	tick = 10 * time.Millisecond
	// kernelThread is PF_KTHREAD.
	kernelThread = 0x200000
)

func procPath(pid int, file string) string { return "/proc/" + strconv.Itoa(pid) + "/" + file }

// snapshot lists every process.
func snapshot() ([]*process, error) {
	pids, err := listPIDs()
	all := make([]*process, len(pids))
	inParallel(len(pids), func(i int) {
		if p, runs := lookup(pids[i]); runs {
			all[i] = &p
		}
	})
	return slices.DeleteFunc(all, func(p *process) bool { return p == nil }), err
}

func listPIDs() (pids []int, err error) {
	names, err := readNames("/proc")
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids, err
}

// processCounter changes whenever a process or a thread starts. It is the last pid that was given
// out, with which /proc/loadavg ends.
func processCounter() string {
	text, _ := os.ReadFile("/proc/loadavg") // With no counter, the pids are listed each time.
	return string(text[bytes.LastIndexByte(text, ' ')+1:])
}

func lookupWithParent(pid int) (p process, runs bool) { return lookup(pid) }

func readNames(path string) ([]string, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

// inParallel calls work for each number below count. The kernel does the work of reading /proc,
// on the core that asks.
func inParallel(count int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 4, count) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}

// lookup reads one process, and reports false for one that has ended. It reads /proc itself:
// gopsutil takes nine times as long for the same fields, and has no exact start.
func lookup(pid int) (p process, runs bool) {
	fd, err := unix.Open(procPath(pid, "stat"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return p, false
	}
	defer unix.Close(fd)
	var buffer [1024]byte
	size, err := unix.Read(fd, buffer[:])
	if err != nil {
		return p, false
	}
	p, runs = parseStat(buffer[:size])
	p.PID = pid
	return p, runs
}

// parseStat reads /proc/PID/stat, where the name may hold spaces and brackets.
func parseStat(stat []byte) (p process, runs bool) {
	from, to := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	if from < 0 || to < from {
		return p, false
	}
	p.name = string(stat[from+1 : to])
	column := 2 // as proc(5) counts them
	for field := range bytes.FieldsSeq(stat[to+1:]) {
		column++
		switch column {
		case 3:
			runs = field[0] != 'Z' && field[0] != 'X'
		case 4:
			p.ppid, _ = strconv.Atoi(string(field))
		case 6:
			p.sid, _ = strconv.Atoi(string(field))
		case 7:
			p.hasTerminal = string(field) != "0"
		case 9:
			flags, _ := strconv.ParseUint(string(field), 10, 64)
			runs = runs && flags&kernelThread == 0
		case 14, 15, 16, 17:
			ticks, _ := strconv.ParseInt(string(field), 10, 64)
			p.cpu += time.Duration(ticks) * tick
		case 22:
			p.Start, _ = strconv.ParseUint(string(field), 10, 64)
		case 24:
			pages, _ := strconv.ParseUint(string(field), 10, 64)
			p.bytes = pages * uint64(os.Getpagesize())
			return p, runs
		}
	}
	return p, false
}

// startedAt is when the process began, rounded so that each reading gives the same time.
func (p *process) startedAt() time.Time { return p.exactStart().Round(time.Second) }

func (p *process) exactStart() time.Time {
	var up unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &up) // Every kernel that Go runs on has this clock.
	return time.Now().Round(0).Add(time.Duration(p.Start)*tick - time.Duration(up.Nano()))
}

func startToken(p process) string { return strconv.FormatUint(p.Start, 10) }

var pidNamespace = sync.OnceValue(func() string {
	name, _ := os.Readlink("/proc/self/ns/pid") // With none, no other can be read either.
	return name
})

// foreign reports whether the process counts pids in another namespace, as in a container.
func (p *process) foreign() bool {
	name, err := os.Readlink(procPath(p.PID, "ns/pid"))
	return err == nil && name != pidNamespace()
}

func (p *process) mine() bool {
	var info unix.Stat_t
	return unix.Stat(procPath(p.PID, ""), &info) == nil && int(info.Uid) == os.Geteuid()
}

func (p *process) resident() uint64 { return p.bytes }

func (p *process) cwd() string {
	dir, _ := os.Readlink(procPath(p.PID, "cwd")) // Another user's is unknown.
	return strings.TrimSuffix(dir, " (deleted)")
}

func (p *process) executable() string {
	path, _ := os.Readlink(procPath(p.PID, "exe")) // Another user's is unknown.
	return strings.TrimSuffix(path, " (deleted)")
}

// leader is the pid of the process that began p's POSIX session.
func (p *process) leader() int { return p.sid }

// hasDisplaySockets is true where a program draws its windows through a socket.
const hasDisplaySockets = true

func (*process) hasNativeWindow() bool { return false }

func (p *process) args() []string    { return readList(procPath(p.PID, "cmdline")) }
func (p *process) environ() []string { return readList(procPath(p.PID, "environ")) }

// readList is nil for a process that has ended, or is another user's. A scan calls it for every
// process, and os.ReadFile would make twice as many system calls.
func readList(path string) []string {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	var list []byte
	var buffer [8 << 10]byte
	for {
		size, _ := unix.Read(fd, buffer[:])
		list = append(list, buffer[:max(size, 0)]...)
		if size < len(buffer) {
			return splitList(list)
		}
	}
}

func (p *process) terminal(context.Context) string {
	if name, _ := os.Readlink(procPath(p.PID, "fd/0")); strings.HasPrefix(name, "/dev/pts/") || strings.HasPrefix(name, "/dev/tty") {
		return name
	}
	return ""
}

// countsReapedChildren is true where a child's processor time passes to the parent that waits for it.
const countsReapedChildren = true

func (p *process) cpuTime() time.Duration { return p.cpu }
