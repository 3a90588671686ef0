package engine

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAFolderThatMustNotBeHeldIsNeverGivenToTheOSAndItsChangesStillShow(t *testing.T) {
	for _, goos := range []string{"darwin", "windows"} {
		t.Run(goos, func(t *testing.T) {
			t.Parallel()
			e := New(Options{Watching: true, Now: time.Now})
			e.watcher = newWatcher(e, goos)
			if e.watcher.notify != nil {
				t.Error("got the OS's events, want files only polled")
			}
			file := filepath.Join(t.TempDir(), "entry")
			write(t, file, "first")
			read := make(chan string, 100)
			var c *counter
			c = Add(e, "count", newCounter, counterNeeds{Schedule{AtStart: true}, func(context.Context) error {
				text, _ := os.ReadFile(file)
				c.host.Post(func() { c.job.Watch(filepath.Dir(file)) })
				read <- string(text)
				return nil
			}})
			start(t, e)
			// The first run is at the start, and the second for the new path. Only a poll can cause a third.
			for _, want := range []string{"first", "first"} {
				awaitText(t, read, want)
			}
			write(t, file, "the second")
			awaitText(t, read, "the second")
		})
	}
}

func awaitText(t *testing.T, read <-chan string, want string) {
	t.Helper()
	for timeout := time.After(time.Minute); ; {
		select {
		case got := <-read:
			if got == want {
				return
			}
		case <-timeout:
			t.Fatalf("no run read %q", want)
		}
	}
}

func TestAPollFindsEachKindOfChangeAndNoOther(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "folder")
	file := filepath.Join(dir, "a")
	w := &watch{watcher: &watcher{}}
	var known map[polled]uint64
	for _, step := range []struct {
		name   string
		change func() error
	}{
		{"a new path", func() error { return nil }},
		{"a new folder", func() error { return os.Mkdir(dir, 0o700) }},
		{"a new entry that cannot be opened", func() error { return os.WriteFile(file, nil, 0o200) }},
		{"a longer entry", func() error { return os.Truncate(file, 9) }},
		{"a rewritten entry", func() error { return os.Chtimes(file, time.Time{}, time.Unix(1e9, 0)) }},
		{"a renamed entry", func() error { return os.Rename(file, file+"b") }},
		{"a removed folder", func() error { return os.RemoveAll(dir) }},
	} {
		if err := step.change(); err != nil {
			t.Fatal(err)
		}
		for _, want := range []bool{true, false} {
			known, _ = poll([]polled{{w, dir}}, known)
			if got := w.changed(); got != want {
				t.Errorf("after %s a poll says changed: %t, want true once and then false", step.name, got)
			}
		}
	}
}
