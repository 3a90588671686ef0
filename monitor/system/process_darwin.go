package system

import (
	"context"
	"os"
	"strconv"
	"strings"
	"time"

	gops "github.com/shirou/gopsutil/v3/process"
	"golang.org/x/sys/unix"

	"github.com/pitwall-tray/pitwall/monitor/programs"
)

const (
	// zombie is SZOMB of sys/proc.h.
	zombie = 5
	// noDevice is NODEV of sys/param.h.
	noDevice = -1
	// hasDisplaySockets is true where a program draws its windows through a socket.
	hasDisplaySockets = false
)

func listPIDs() (pids []int, err error) {
	all, err := snapshot()
	for _, p := range all {
		pids = append(pids, p.PID)
	}
	return pids, err
}

func lookupWithParent(pid int) (p process, runs bool) { return lookup(pid) }

// processCounter is empty, because this OS has no cheap way to tell that a process has started.
func processCounter() string { return "" }

// countFiles counts nothing, because this OS has no cheap way to list a process's open files.
func countFiles(int) int { return notCounted }

// lookup reads one process, and reports false for one that has ended.
func lookup(pid int) (p process, runs bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 {
		return p, false
	}
	return fromKinfo(info)
}

// snapshot lists every process with one call.
func snapshot() (all []*process, err error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range infos {
		if p, runs := fromKinfo(&infos[i]); runs && p.PID > 0 {
			all = append(all, &p)
		}
	}
	return all, err
}

func fromKinfo(info *unix.KinfoProc) (p process, runs bool) {
	p.PID = int(info.Proc.P_pid)
	p.ppid = int(info.Eproc.Ppid)
	p.Start = uint64(info.Proc.P_starttime.Nano() / 1000)
	p.name = unix.ByteSliceToString(info.Proc.P_comm[:])
	p.uid = int(info.Eproc.Ucred.Uid)
	p.hasTerminal = info.Eproc.Tdev != noDevice
	return p, info.Proc.P_stat != zombie
}

// startedAt is when the process began.
func (p *process) startedAt() time.Time { return time.UnixMicro(int64(p.Start)) }

func (p *process) exactStart() time.Time { return p.startedAt() }

// leader is the pid of the process that began p's POSIX session.
func (p *process) leader() int {
	sid, _ := unix.Getsid(p.PID) // One that has ended has none.
	return sid
}

func (p *process) executable() string {
	program, _, _ := p.launch()
	return program
}

// hasNativeWindow reports whether p is an app. Python runs from an app inside its framework, with
// or without a window.
func (p *process) hasNativeWindow() bool {
	program := p.executable()
	return strings.Contains(program, ".app/Contents/MacOS/") && !strings.Contains(program, ".framework/")
}

// startToken is what `TZ=UTC ps -o lstart=` prints.
func startToken(p process) string { return p.startedAt().UTC().Format(time.ANSIC) }

func (*process) foreign() bool { return false }

func (p *process) mine() bool { return p.uid == os.Geteuid() }

// resident is 0 for another user's process, which macOS describes only to root.
func (p *process) resident() uint64 {
	if p.bytes == 0 && p.mine() {
		if info, err := (&gops.Process{Pid: int32(p.PID)}).MemoryInfo(); err == nil {
			p.bytes = info.RSS
		}
	}
	return p.bytes
}

func (p *process) cwd() string {
	dir, _ := (&gops.Process{Pid: int32(p.PID)}).Cwd() // Another user's is unknown.
	return dir
}

func (p *process) args() []string {
	_, args, _ := p.launch()
	return args
}

func (p *process) environ() []string {
	return p.environEvenIfHidden(func(p *process) []string {
		_, _, environ := p.launch()
		return environ
	})
}

func (p *process) launch() (program string, args, environ []string) {
	raw, _ := unix.SysctlRaw("kern.procargs2", p.PID) // It has ended, or is another user's.
	return parseProcArgs(raw)
}

func (p *process) terminal(ctx context.Context) string {
	out, _ := programs.Command(ctx, "/bin/ps", "-o", "tty=", "-p", strconv.Itoa(p.PID)).Output()
	if name := strings.TrimSpace(string(out)); strings.HasPrefix(name, "tty") {
		return "/dev/" + name
	}
	return ""
}

// countsReapedChildren is true where a child's processor time passes to the parent that waits for it.
const countsReapedChildren = false

// cpuTime is 0 for another user's process, which macOS describes only to root.
func (p *process) cpuTime() time.Duration {
	if p.cpu == 0 && p.mine() {
		if times, err := (&gops.Process{Pid: int32(p.PID)}).Times(); err == nil {
			p.cpu = time.Duration((times.User + times.System) * float64(time.Second))
		}
	}
	return p.cpu
}
