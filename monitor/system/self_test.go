package system

import (
	"os"
	"testing"
)

func TestOnlyThisProgramIsTakenForItself(t *testing.T) {
	for pid, want := range map[int]bool{os.Getpid(): true, os.Getppid(): false, -1: false} {
		if got := RunsThisProgram(pid); got != want {
			t.Errorf("process %d: got %t, want %t", pid, got, want)
		}
	}
}
