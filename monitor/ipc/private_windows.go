package ipc

import "os"

func shortDir() string { return os.TempDir() }

// checkPrivate has nothing to do: folders in a user's profile inherit a private access list.
func checkPrivate(string) error { return nil }
