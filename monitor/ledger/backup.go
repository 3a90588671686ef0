package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"

	"github.com/cespare/xxhash/v2"
	json "github.com/goccy/go-json"
	"github.com/natefinch/atomic"
)

// A backup is a text file. Each line is a checksum in hexadecimal, a space and some JSON: first a
// header, then entries. It is not a second database, because lines can be added at little cost,
// and because damage to one of them spoils no other.
const (
	checksumSize = 16
	// headerSize is fixed, so that the header can be rewritten in place.
	headerSize = 512
)

type backupHeader struct {
	Format int `json:"format"`
	// ID is new each time that the backup is written afresh.
	ID int64 `json:"id"`
	// Size is where the entries end. Whatever lies beyond was left by a crash.
	Size   int64  `json:"size"`
	Census census `json:"census"`
}

// backupState is what a ledger knows of its backup.
type backupState struct {
	ID       int64 `json:"id"`
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
	// Behind is set once a commit could not be added.
	Behind bool `json:"behind"`
	// CheckedAt is when the backup was last read through, or 0. It then had CheckedSize.
	CheckedAt   int64 `json:"checked_at"`
	CheckedSize int64 `json:"checked_size"`
}

// includes reports whether the ledger is known to hold all that a backup with this header does.
func (b backupState) includes(head backupHeader) bool { return head.ID == b.ID && head.Size <= b.Size }

// describes reports whether the file is just as the ledger's last commit left it.
func (b backupState) describes(path string, head backupHeader) bool {
	info, err := os.Stat(path)
	untouched := err == nil && info.Size() == b.Size && info.ModTime().UnixNano() == b.Modified
	return untouched && !b.Behind && head.ID == b.ID && head.Size == b.Size
}

func checksum(text []byte) []byte { return fmt.Appendf(nil, "%0*x ", checksumSize, xxhash.Sum64(text)) }

// lineText gives the JSON of a line, if it matches its checksum.
func lineText(line []byte) (text []byte, sound bool) {
	if len(line) <= checksumSize {
		return nil, false
	}
	text = line[checksumSize+1:]
	return text, bytes.HasPrefix(line, checksum(text))
}

func readHeader(path string) (head backupHeader, err error) {
	file, err := os.Open(path)
	if err != nil {
		return head, err
	}
	defer file.Close()
	line := make([]byte, headerSize)
	_, _ = io.ReadFull(file, line) // What is missing fails the checksum.
	text, sound := lineText(line)
	if !sound || json.Unmarshal(text, &head) != nil {
		return backupHeader{}, errDamaged
	}
	if head.Format > format {
		return head, newerFormatError(head.Format)
	}
	return head, nil
}

// readBackup passes on the JSON of every sound entry. It fails with errDamaged if there are others.
func readBackup(path string, take func(text []byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(headerSize, io.SeekStart); err != nil {
		return err
	}
	lines := bufio.NewReaderSize(file, 64<<10)
	var damage error
	for {
		line, err := lines.ReadBytes('\n')
		if text, sound := lineText(line); sound {
			take(text)
		} else if len(line) > 0 {
			damage = errDamaged
		}
		if errors.Is(err, io.EOF) {
			return damage
		}
		if err != nil {
			return errDamaged // The disk cannot read it.
		}
	}
}

func checkBackup(path string) error { return readBackup(path, func([]byte) {}) }

// A backupWriter adds entries to a backup, and stops at the first error.
type backupWriter struct {
	file *os.File
	head backupHeader
	text bytes.Buffer
	err  error
}

func (b *backupWriter) add(e *entry) {
	if b.err != nil {
		return
	}
	b.text.Reset()
	b.text.Write(make([]byte, checksumSize+1))
	b.err = json.NewEncoder(&b.text).Encode(e)
	if b.put(b.text.Bytes(), b.head.Size) {
		b.head.Size += int64(b.text.Len())
	}
}

// put fills in the checksum that a line has room for, and writes it.
func (b *backupWriter) put(line []byte, offset int64) (written bool) {
	copy(line, checksum(line[checksumSize+1:]))
	_, err := b.file.WriteAt(line, offset)
	b.err = cmp.Or(b.err, err)
	return b.err == nil
}

// finish writes the header and closes the file. It does so after an error too: a header needs no
// more room on the disk, and its census then tells a restore what the entries lack.
func (b *backupWriter) finish(c census, state *backupState) error {
	b.head.Census = c
	text, err := json.Marshal(b.head)
	b.put(fmt.Appendf(nil, "%*s %-*s\n", checksumSize, "", headerSize-checksumSize-2, text), 0)
	err = errors.Join(err, b.err, b.file.Close())
	state.ID = b.head.ID
	state.Size = b.head.Size
	info, statErr := os.Stat(b.file.Name())
	if statErr == nil {
		state.Modified = info.ModTime().UnixNano()
	}
	return cmp.Or(err, statErr)
}

// backUp adds what the writer has stored to the backup. If it cannot, the commit goes ahead all
// the same, and the backup is marked for keepBackup to renew.
func (w *writer) backUp(path string) {
	state := &w.summary.Backup
	head, err := readHeader(path)
	if err != nil || !state.includes(head) {
		state.Behind = true
		return
	}
	state.Behind = !state.describes(path, head)
	accounts, err := w.accounts()
	w.fail(err)
	classes, err := classRows(w)
	w.fail(err)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		state.Behind = true
		return
	}
	b := &backupWriter{file: file, head: head}
	legend{accounts, classes}.label(w.news, w.summary.census)
	for _, e := range w.news {
		b.add(e)
	}
	if b.finish(w.summary.census, state) != nil {
		state.Behind = true
	}
}

// writeBackup writes a backup afresh, with the entries that fill adds. It takes the place of the
// old one only when it is on the disk and has been read back.
func writeBackup(path string, c census, fill func(add func(*entry)) error) (state backupState, err error) {
	draft := path + ".new"
	defer os.Remove(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return state, err
	}
	b := &backupWriter{file: file, head: backupHeader{Format: format, ID: rand.Int64(), Size: headerSize}}
	err = fill(b.add)
	if err = cmp.Or(err, b.finish(c, &state)); err != nil {
		return state, err
	}
	if err := settleBackup(draft); err != nil {
		return state, err
	}
	return state, atomic.ReplaceFile(draft, path)
}

// settleBackup waits until a backup is on the disk, and reads it through.
func settleBackup(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(file.Sync(), file.Close(), checkBackup(path))
}

// renewBackup writes the backup afresh from this ledger, which must have been verified.
func (w *writer) renewBackup(path string) {
	c := w.summary.census
	state, err := writeBackup(path, c, func(add func(*entry)) error { return export(w.tx, c, add) })
	w.fail(err)
	w.summary.Backup = state
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
