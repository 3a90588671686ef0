package bridge

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ErrClaimed is the error of a second Claim.
var ErrClaimed = errors.New("that deadline has been acted on already")

// Claim takes the one attempt that a deadline of a session's cache gets, and returns once that is on
// the disk. The claim lies in the session's inbox, which keeps a file for longer than any cache lasts.
func (f Folder) Claim(session string, deadline time.Time) error {
	path := f.path("inbox", fileName(session), strconv.FormatInt(deadline.UnixMilli(), 10)+".claim")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return ErrClaimed
	}
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Trust is whether forks are believed to renew the caches of an account. The zero value believes it.
type Trust struct {
	// Miss is what has ended the belief.
	Miss *state.WarmMiss `json:"miss"`
	// Since is when the user last chose to try again. Earlier renewals are not held against the account.
	Since time.Time `json:"since,omitzero"`
}

func (f Folder) trustPath(account string) string { return f.path("trust", fileName(account)+".json") }

// Trust reads that of an account. A file that cannot be read may have held a miss, and counts as one.
func (f Folder) Trust(account string) (trust Trust) {
	if err := readJSON(f.trustPath(account), &trust); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Trust{Miss: &state.WarmMiss{Account: account}}
	}
	return trust
}

// SetTrust writes that of an account.
func (f Folder) SetTrust(account string, trust Trust) error {
	return writeJSON(f.trustPath(account), trust)
}

// Miss is what has stopped keeping warm for an account, or nil. Only the owner may call it.
func (s *Source) Miss(account string) *state.WarmMiss { return s.misses[account] }

// Report is the latest on the session whose process started then, or nil. Only the owner may call it.
func (s *Source) Report(id string, startedAt time.Time) *Report { return s.reports.Of(id, startedAt) }

// Ready reports whether the reports and what is installed have been read. Only the owner may call it.
func (s *Source) Ready() bool { return s.reading.Ran() && s.inspecting.Ran() }

// Reread has the reports and each account's Trust read again. Only the owner may call it.
func (s *Source) Reread() { s.reading.WantNow() }
