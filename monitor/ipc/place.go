package ipc

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// maxPath is the longest socket path that every OS takes.
const maxPath = 100

// A Place is where a tray can be found: the lock that it holds, and the socket that it listens on.
type Place struct {
	Lock, Socket string
}

// Places lists where a user's one tray is. The first is in Pitwall's folder, which two trays must
// never share. The second goes by the home folder alone, so the tray is still found when a variable
// has moved Pitwall's folder, or when that folder is deleted. An empty home has no place.
func Places(dataDir, home string) []Place {
	places := []Place{{Lock: filepath.Join(dataDir, "tray.lock"), Socket: Address(dataDir)}}
	if home == "" {
		return places
	}
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	name := filepath.Join(shortDir(), fmt.Sprint("pitwall-", os.Getuid()), shortName(home))
	return append(places, Place{Lock: name + ".lock", Socket: name + ".sock"})
}

// Address gives the socket's path for Pitwall's private folder.
func Address(dataDir string) string {
	const name = "pitwall.sock"
	if path := filepath.Join(dataDir, name); len(path) <= maxPath {
		return path
	}
	return filepath.Join(shortDir(), fmt.Sprintf("pitwall-%d-%s", os.Getuid(), shortName(dataDir)), name)
}

func shortName(path string) string {
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("%x", sum[:6])
}

// Locate gives a Client for the first of the places at which something listens. With no tray, the
// Client's calls give ErrNoTray.
func Locate(ctx context.Context, places []Place) Client {
	for _, place := range places {
		if listens(ctx, place.Socket) {
			return Client(place.Socket)
		}
	}
	return Client(places[0].Socket)
}

// listens reports whether a tray is at the address. A frozen one counts, though its pipe takes no caller.
func listens(ctx context.Context, address string) bool {
	ctx, cancel := context.WithTimeout(ctx, helloTimeout)
	defer cancel()
	conn, err := Dial(ctx, address)
	if err != nil {
		return errors.Is(err, context.DeadlineExceeded)
	}
	_ = conn.Close() // Nothing was written.
	return true
}
