package ipc

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// claimAndServe is a tray. Each call of its tick has it look at its files, and waits until it has.
func claimAndServe(t *testing.T, places []Place) (tick func()) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	claim, err := NewClaim(ctx, places, time.Second)
	if err != nil {
		t.Fatal(err)
	}
	ticks, served := make(chan time.Time), make(chan struct{})
	go func() {
		claim.Serve(ctx, echo{}, "scope", ticks)
		close(served)
	}()
	t.Cleanup(func() {
		stop()
		<-served
		claim.Release()
	})
	return func() {
		ticks <- time.Time{}
		ticks <- time.Time{}
	}
}

func wantOneTray(t *testing.T, when string, places []Place) {
	t.Helper()
	if _, err := Locate(t.Context(), places).Hello(t.Context()); err != nil {
		t.Errorf("%s the tray is not found: %v, want it to answer", when, err)
	}
	second, err := NewClaim(t.Context(), places, 50*time.Millisecond)
	if err == nil {
		second.Release()
	}
	if !errors.Is(err, ErrRunning) {
		t.Errorf("%s a second tray gets %v, want %v", when, err, ErrRunning)
	}
}

func TestAHomeHasOneTrayWhereverItsFolderIs(t *testing.T) {
	home := t.TempDir()
	claimAndServe(t, Places(filepath.Join(home, "a"), home))
	wantOneTray(t, "with another folder", Places(filepath.Join(home, "b"), home))

	otherHome := t.TempDir()
	wantOneTray(t, "with the same folder in another home", Places(filepath.Join(home, "a"), otherHome))
	claimAndServe(t, Places(filepath.Join(otherHome, "a"), otherHome))
}

func TestATrayOutlivesTheDeletionOfItsFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not delete a file that is locked")
	}
	home := t.TempDir()
	data := filepath.Join(home, "a")
	places := Places(data, home)
	tick := claimAndServe(t, places)
	if err := os.RemoveAll(data); err != nil {
		t.Fatal(err)
	}
	wantOneTray(t, "with Pitwall's folder deleted", places)

	tick()
	if err := errors.Join(os.Remove(places[1].Lock), os.Remove(places[1].Socket)); err != nil {
		t.Fatal(err)
	}
	wantOneTray(t, "with the temporary files deleted too", places)
	tick()
	wantOneTray(t, "once they are made again", Places(filepath.Join(home, "b"), home))
}

func TestASocketInAFolderThatOthersCanOpenIsNotTrusted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	client, _, _ := serve(t, t.TempDir())
	if err := os.Chmod(filepath.Dir(string(client)), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := client.Hello(t.Context()); !errors.Is(err, ErrNoTray) {
		t.Errorf("got %v, want %v", err, ErrNoTray)
	}
}
