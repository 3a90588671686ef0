package ipc

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestThePipeAdmitsItsUserAlone(t *testing.T) {
	client, _, _ := serve(t, t.TempDir())
	conn := must(Dial(t.Context(), string(client)))
	defer conn.Close()
	security := must(windows.GetSecurityInfo(handleOf(conn), windows.SE_KERNEL_OBJECT, windows.DACL_SECURITY_INFORMATION))
	list, _, err := security.DACL()
	if err != nil || list == nil || list.AceCount != 1 {
		t.Fatalf("got the access list %s (%v), want one entry", security, err)
	}
	var entry *windows.ACCESS_ALLOWED_ACE
	if err := windows.GetAce(list, 0, &entry); err != nil {
		t.Fatal(err)
	}
	user := must(windows.GetCurrentProcessToken().GetTokenUser()).User.Sid
	if admitted := (*windows.SID)(unsafe.Pointer(&entry.SidStart)); !admitted.Equals(user) {
		t.Errorf("got access for %s, want it for %s", admitted, user)
	}
}

func TestAPipeOfAnotherUserIsNotTrusted(t *testing.T) {
	client, _, _ := serve(t, t.TempDir())
	conn := must(Dial(t.Context(), string(client)))
	defer conn.Close()
	anotherUser := must(windows.CreateWellKnownSid(windows.WinLocalServiceSid))
	if err := checkOwner(conn, anotherUser); !errors.Is(err, errStranger) {
		t.Errorf("got %v, want %v", err, errStranger)
	}
}

func TestAHomeHasOneTrayInAnyLetterCase(t *testing.T) {
	home := t.TempDir()
	claimAndServe(t, Places(filepath.Join(home, "a"), home))
	t.Setenv("LOCALAPPDATA", t.TempDir())
	wantOneTray(t, "in lower case, with other variables,", Places(filepath.Join(home, "b"), strings.ToLower(home)))
}
