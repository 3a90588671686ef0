package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/natefinch/atomic"
)

func TestAReplaceIsTriedAgainUntilItsPatienceEnds(t *testing.T) {
	// On every OS, a folder with something in it cannot be replaced.
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.MkdirAll(filepath.Join(path, "in the way"), 0o700); err != nil {
		t.Fatal(err)
	}
	write := func() error { return atomic.WriteFile(path, strings.NewReader("new")) }
	if err := outlastReader(write, 0); err == nil {
		t.Error("with the way still blocked got no error, want one")
	}
	err := outlastReader(func() error {
		if err := write(); err != nil {
			_ = os.RemoveAll(path)
			return err
		}
		return nil
	}, time.Minute)
	if got, _ := os.ReadFile(path); string(got) != "new" || err != nil {
		t.Errorf("with the way cleared after one try got %q and %v, want the new text", got, err)
	}
}

func TestWriteFileOutlastsAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := WriteFile(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	time.AfterFunc(20*time.Millisecond, func() { _ = reader.Close() })
	err = WriteFile(path, []byte("new"))
	if got, _ := os.ReadFile(path); string(got) != "new" || err != nil {
		t.Errorf("got %q and %v, want the new text", got, err)
	}
}
