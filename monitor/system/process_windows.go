package system

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	gops "github.com/shirou/gopsutil/v3/process"
	"golang.org/x/sys/windows"
)

// stillActive is the exit code of a process that has not exited.
const stillActive = 259

// lookup reads the identity of one process, and reports false for one that has ended.
func lookup(pid int) (p process, runs bool) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return p, false
	}
	defer windows.CloseHandle(handle)
	var code uint32
	var created, exited, kernel, user windows.Filetime
	if windows.GetExitCodeProcess(handle, &code) != nil || windows.GetProcessTimes(handle, &created, &exited, &kernel, &user) != nil {
		return p, false
	}
	p.PID = pid
	p.Start = uint64(created.HighDateTime)<<32 | uint64(created.LowDateTime)
	return p, code == stillActive
}

// lookupWithParent is lookup with the pid of the parent, or 0 where Windows does not give it.
func lookupWithParent(pid int) (p process, runs bool) {
	p, runs = lookup(pid)
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return p, runs
	}
	defer windows.CloseHandle(handle)
	var info windows.PROCESS_BASIC_INFORMATION
	if windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil) == nil {
		p.ppid = int(info.InheritedFromUniqueProcessId)
	}
	return p, runs
}

func listPIDs() (pids []int, err error) {
	all, err := gops.Pids()
	for _, pid := range all {
		pids = append(pids, int(pid))
	}
	return pids, err
}

// processCounter is empty, because this OS has no cheap way to tell that a process has started.
func processCounter() string { return "" }

// countFiles counts nothing, because this OS has no cheap way to list a process's open files.
func countFiles(int) int { return notCounted }

// snapshot lists every process with one call.
func snapshot() (all []*process, err error) {
	var buffer []uint64 // for its alignment
	for size := uint32(1 << 19); ; size += size / 4 {
		buffer = make([]uint64, size/8+1)
		err = windows.NtQuerySystemInformation(windows.SystemProcessInformation, unsafe.Pointer(&buffer[0]), size, &size)
		if err != windows.STATUS_INFO_LENGTH_MISMATCH { //nolint:errorlint // The error is an NTSTATUS, and is never wrapped.
			break
		}
	}
	if err != nil {
		return nil, err
	}
	for at := unsafe.Pointer(&buffer[0]); ; {
		info := (*windows.SYSTEM_PROCESS_INFORMATION)(at)
		if info.UniqueProcessID != 0 && info.NumberOfThreads > 0 {
			p := &process{ppid: int(info.InheritedFromUniqueProcessID), bytes: uint64(info.WorkingSetPrivateSize)}
			p.PID = int(info.UniqueProcessID)
			p.Start = uint64(info.CreateTime)
			p.cpu = time.Duration(info.UserTime+info.KernelTime) * 100 * time.Nanosecond
			p.name = strings.TrimSuffix(strings.TrimSuffix(info.ImageName.String(), ".exe"), ".EXE")
			all = append(all, p)
		}
		if info.NextEntryOffset == 0 {
			return all, nil
		}
		at = unsafe.Add(at, info.NextEntryOffset)
	}
}

// startedAt is when the process began.
func (p *process) startedAt() time.Time {
	created := windows.Filetime{HighDateTime: uint32(p.Start >> 32), LowDateTime: uint32(p.Start)}
	return time.Unix(0, created.Nanoseconds())
}

func (p *process) exactStart() time.Time { return p.startedAt() }

// leader is 0, since Windows has no POSIX sessions.
func (*process) leader() int { return 0 }

func (p *process) executable() string {
	path, _ := (&gops.Process{Pid: int32(p.PID)}).Exe() // It has ended, or is another user's.
	return path
}

// hasDisplaySockets is true where a program draws its windows through a socket.
const hasDisplaySockets = false

func (p *process) hasNativeWindow() bool {
	return slices.ContainsFunc(visibleWindows(), func(w window) bool { return w.pid == p.PID })
}

func startToken(p process) string { return strconv.FormatUint(p.Start, 10) }

func (*process) foreign() bool { return false }

func (p *process) mine() bool {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(p.PID))
	if err != nil {
		return false
	}
	defer windows.CloseHandle(handle)
	var token windows.Token
	if windows.OpenProcessToken(handle, windows.TOKEN_QUERY, &token) != nil {
		return false
	}
	defer token.Close()
	theirs, err := token.GetTokenUser()
	if err != nil {
		return false
	}
	ours, err := windows.GetCurrentProcessToken().GetTokenUser()
	return err == nil && ours.User.Sid.Equals(theirs.User.Sid)
}

// resident is the private working set, which is Task Manager's Memory column.
func (p *process) resident() uint64 { return p.bytes }

func (p *process) cwd() string {
	if dir, _ := (&gops.Process{Pid: int32(p.PID)}).Cwd(); dir != "" {
		return filepath.Clean(dir) // It ends in a backslash.
	}
	return ""
}

func (p *process) args() []string {
	line, _ := (&gops.Process{Pid: int32(p.PID)}).Cmdline() // It has ended, or is another user's.
	args, _ := windows.DecomposeCommandLine(line)
	return args
}

func (p *process) environ() []string {
	environ, _ := (&gops.Process{Pid: int32(p.PID)}).Environ() // It has ended, or is another user's.
	return environ
}

func (*process) terminal(context.Context) string { return "" }

// countsReapedChildren is true where a child's processor time passes to the parent that waits for it.
const countsReapedChildren = false

func (p *process) cpuTime() time.Duration { return p.cpu }
