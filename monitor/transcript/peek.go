package transcript

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"time"
)

// peekChunks bounds how far into a transcript its head is looked for.
const peekChunks = 4

// Head is what the start of a transcript says. What it does not say stays empty.
type Head struct{ Cwd, Version, FirstPrompt string }

// ReadHead reads as little as it can.
func ReadHead(ctx context.Context, path string) (head Head) {
	follower := Records(func(r *Record) {
		head.Cwd, head.Version = cmp.Or(head.Cwd, r.Cwd), cmp.Or(head.Version, r.Version)
		if r.Kind == Prompt {
			head.FirstPrompt = r.Text
		}
	})
	chunks := 0
	follower.Wants = func(text []byte) bool { return head.FirstPrompt == "" && MayPlace(text) }
	follower.Full = func() bool { chunks++; return head.FirstPrompt != "" || chunks > peekChunks }
	_, _ = follower.Follow(ctx, path, Cursor{})
	return head
}

// ReadTitle gives the session's name, or else the title that Claude Code chose, if it has either.
func ReadTitle(ctx context.Context, path string) string {
	titles := map[Kind]string{}
	follower := Records(func(r *Record) { titles[r.Kind] = r.Text })
	follower.Wants = func(text []byte) bool { return bytes.Contains(text, []byte(`-title"`)) }
	_, _ = follower.Follow(ctx, path, Cursor{})
	return cmp.Or(titles[Title], titles[AutoTitle])
}

// EndsBefore reports whether the last dated record of a file is older than t. It looks only at
// the end of the file, and reports false if that does not tell.
func EndsBefore(file File, t time.Time) bool {
	opened, err := os.OpenFile(file.Path, readFlags, 0)
	if err != nil {
		return false
	}
	defer opened.Close()
	for _, size := range []int64{8 << 10, chunkSize} {
		text := make([]byte, min(size, file.Size))
		if _, err := opened.ReadAt(text, file.Size-int64(len(text))); err != nil {
			return false
		}
		for len(text) > 0 {
			start := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
			if r, err := DecodeBilled(text[start:]); err == nil && !r.At.IsZero() {
				return r.At.Before(t)
			}
			text = text[:start]
		}
	}
	return false
}
