package transcript

import (
	"context"
	"io"
	"os"
	"syscall"

	json "github.com/goccy/go-json"
)

// readFlags keeps a named pipe that looks like a transcript from blocking the reader.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

// maxDocument bounds a file that is read whole, such as a registry entry.
const maxDocument = 64 << 20

// Records returns a Follower that decodes each line and passes it to take, which may keep it.
func Records(take func(*Record)) Follower {
	return Follower{Skips: Bulky, Line: func(line []byte) error {
		record, err := Decode(line)
		if err == nil {
			take(record)
		}
		return err
	}}
}

// Read passes every record of a file to take.
func Read(ctx context.Context, path string, take func(*Record)) error {
	_, err := Records(take).Follow(ctx, path, Cursor{})
	return err
}

// readDocument decodes a file that holds one JSON value.
func readDocument(path string, into any) error {
	file, err := os.OpenFile(path, readFlags, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxDocument))
	if err != nil {
		return err
	}
	return json.Unmarshal(trim(text), into)
}
