package claude

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

const (
	// headSize is enough of a transcript to reach its first record of the conversation.
	headSize = 32 << 10
	// mostRemembered bounds the sessions and the folders that a besideIndex knows.
	mostRemembered = 1024
	// coarsestTime is the longest that a disk gives two changes the same time.
	coarsestTime = 2 * time.Second
)

var (
	versionField = newMarker("version")
	sessionField = newMarker("sessionId")
)

// A besideIndex finds the agents of version 2.0, which writes their files into the project's own
// folder, where only a file's first record tells whose it is.
//
// A live session is asked about at every change, and an audit asks about every session of a folder. So
// the index reads the start of each file once, since that never changes, and lists a folder again
// only when it has changed. The zero value is ready, and any goroutine may call it.
type besideIndex struct {
	mu sync.Mutex
	// isOld says of a main transcript's path whether version 2.0 began it.
	isOld   map[string]bool
	folders map[string]*besideFolder
}

// A besideFolder is the agents' files in one project folder.
type besideFolder struct {
	mu sync.Mutex
	// modified is the folder's time of change, or zero if it may have changed again within that time.
	modified time.Time
	// owners has the session of each file, by name. It is empty while the file does not tell.
	owners map[string]string
}

// isUsedBy reports whether version 2.0 began a session.
func (b *besideIndex) isUsedBy(main client.File) bool {
	b.mu.Lock()
	isOld, known := b.isOld[main.Path]
	b.mu.Unlock()
	if known {
		return isOld
	}
	version, isFinal := firstValue(main.Path, versionField)
	isOld = strings.HasPrefix(version, "2.0.")
	if isFinal {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.isOld = withRoom(b.isOld)
		b.isOld[main.Path] = isOld
	}
	return isOld
}

// withRoom gives a map that may take one more entry.
func withRoom[V any](known map[string]V) map[string]V {
	if known == nil || len(known) >= mostRemembered {
		return map[string]V{}
	}
	return known
}

func (b *besideIndex) folder(dir string) *besideFolder {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.folders[dir] == nil {
		b.folders = withRoom(b.folders)
		b.folders[dir] = &besideFolder{}
	}
	return b.folders[dir]
}

// agentsOf lists the files of a session's agents that lie beside its own.
func (b *besideIndex) agentsOf(ctx context.Context, main client.File) (files []client.File) {
	dir := filepath.Dir(main.Path)
	folder := b.folder(dir)
	folder.mu.Lock()
	defer folder.mu.Unlock()
	folder.list(dir)
	for name, owner := range folder.owners {
		if owner == "" && ctx.Err() == nil {
			owner, _ = firstValue(filepath.Join(dir, name), sessionField)
			folder.owners[name] = owner
		}
		if owner != main.Session {
			continue
		}
		file := main
		file.Path = filepath.Join(dir, name)
		file.Agent = strings.TrimSuffix(strings.TrimPrefix(name, agentPrefix), extension)
		if file.Stat() == nil {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b client.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// list brings the names up to date.
func (f *besideFolder) list(dir string) {
	info, err := os.Stat(dir)
	if err != nil || info.ModTime().Equal(f.modified) {
		return
	}
	isSettled := time.Since(info.ModTime()) > coarsestTime
	entries, err := os.ReadDir(dir)
	if err != nil { // The history reports a folder that cannot be listed.
		return
	}
	owners := map[string]string{}
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, agentPrefix) && strings.HasSuffix(name, extension) {
			owners[name] = f.owners[name]
		}
	}
	f.owners = owners
	f.modified = time.Time{}
	if isSettled {
		f.modified = info.ModTime()
	}
}

// firstValue gives the first value of a field near the start of a file. The answer is final unless
// the file cannot be read, or is still too short to tell.
func firstValue(path string, field marker) (value string, isFinal bool) {
	const usualReach = 2 << 10
	file, err := tail.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	for _, reach := range []int{usualReach, headSize} {
		text := make([]byte, reach)
		size, err := file.ReadAt(text, 0)
		if found, _ := nextValue(text[:size], field); found != nil {
			return string(bytes.Trim(found, `"`)), true
		}
		if err != nil {
			return "", false
		}
	}
	return "", true
}
