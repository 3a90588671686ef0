package system

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of times in /proc, which the kernel's interface fixes at a hundredth of a second.
const tick = 10 * time.Millisecond

// lookup reads one process, and reports false for one that has ended. It reads /proc itself:
// gopsutil takes nine times as long for the same fields, and has no exact start.
func lookup(pid int) (p Process, runs bool) {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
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
func parseStat(stat []byte) (p Process, runs bool) {
	from, to := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	if from < 0 || to < from {
		return p, false
	}
	p.Name = string(stat[from+1 : to])
	column := 2 // as proc(5) counts them
	for field := range bytes.FieldsSeq(stat[to+1:]) {
		switch column++; column {
		case 3:
			runs = field[0] != 'Z' && field[0] != 'X'
		case 4:
			p.Parent, _ = strconv.Atoi(string(field))
		case 22:
			p.Start, _ = strconv.ParseUint(string(field), 10, 64)
			return p, runs
		}
	}
	return p, false
}

// StartedAt is when the process began.
func (p *Process) StartedAt() time.Time {
	var up unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &up) // Every kernel that Go runs on has this clock.
	return time.Now().Round(0).Add(time.Duration(p.Start)*tick - time.Duration(up.Nano())).Round(time.Second)
}

func startToken(p Process) string { return strconv.FormatUint(p.Start, 10) }

var pidNamespace = sync.OnceValue(func() string {
	name, _ := os.Readlink("/proc/self/ns/pid") // With none, every session is taken for a local one.
	return name
})

func ownDomain(domain string) bool { return strings.HasSuffix(domain, pidNamespace()) }
