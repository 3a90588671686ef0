package system

import (
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB of sys/proc.h.
const zombie = 5

// lookup reads one process, and reports false for one that has ended.
func lookup(pid int) (p Process, runs bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 {
		return p, false
	}
	return fromKinfo(info)
}

func fromKinfo(info *unix.KinfoProc) (p Process, runs bool) {
	p.PID, p.Parent = int(info.Proc.P_pid), int(info.Eproc.Ppid)
	p.Start = uint64(info.Proc.P_starttime.Nano() / 1000)
	p.Name = unix.ByteSliceToString(info.Proc.P_comm[:])
	return p, info.Proc.P_stat != zombie
}

// StartedAt is when the process began.
func (p *Process) StartedAt() time.Time { return time.UnixMicro(int64(p.Start)) }

// startToken is what `TZ=UTC ps -o lstart=` prints.
func startToken(p Process) string { return p.StartedAt().UTC().Format(time.ANSIC) }

func ownDomain(domain string) bool { return !strings.HasPrefix(domain, "linux:") }
