//go:build unix

package ipc

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// nobody is the uid of a user who owns nothing.
const nobody = 65534

func TestAFolderOfAnotherUserIsNeitherTrustedNorListenedIn(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can give a folder to another user")
	}
	client, _, _ := serve(t, t.TempDir())
	if _, err := client.Hello(t.Context()); err != nil {
		t.Fatalf("in our own folder got %v, want an answer", err)
	}
	dir := filepath.Dir(string(client))
	if err := os.Chown(dir, nobody, nobody); err != nil {
		t.Skipf("this root cannot give a folder away, as in a user namespace: %v", err)
	}
	if _, err := client.Hello(t.Context()); !errors.Is(err, ErrNoTray) {
		t.Errorf("the client got %v, want %v", err, ErrNoTray)
	}
	if listener, err := Listen(t.Context(), filepath.Join(dir, "b.sock")); err == nil {
		listener.Close()
		t.Error("Listen took the folder, want an error")
	}
}
