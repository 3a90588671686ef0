package ipc

import (
	"os"
	"path/filepath"
)

// shortDir ignores TMP, which differs between Git Bash and the desktop.
func shortDir() string {
	local, _ := os.UserCacheDir() // Every Windows login has one.
	return filepath.Join(local, "Temp")
}

// checkPrivate has nothing to do: folders in a user's profile inherit a private access list.
func checkPrivate(string) error { return nil }
