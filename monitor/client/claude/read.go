package claude

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"iter"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

// maxDocument bounds a file that is read whole, such as a registry entry.
const maxDocument = 64 << 20

// Records passes on every Record.
func (*Client) Records(take func(*client.Record)) tail.Follower {
	return tail.Follower{Skips: isBulky, Line: passOn(new(decoder).decode, take)}
}

// Talk is Records less what tools returned.
func (*Client) Talk(take func(*client.Record)) tail.Follower {
	d := new(decoder)
	decode := func(line []byte) (*client.Record, error) {
		if tokenCount.in(line) && !mayCallShellOrServer(line) {
			record := new(client.Record)
			if d.decodeBill(line, record, new(client.Response)) == nil && record.Kind == client.Reply {
				return record, nil
			}
		}
		return d.decode(line)
	}
	return tail.Follower{Skips: isBulky, Wants: mayTalk, Line: passOn(decode, take)}
}

// Bills passes on only what the ledger needs, several times faster than Records.
func (*Client) Bills(needsDir func() bool, take func(*client.Record)) tail.Follower {
	var reused struct {
		decoder
		record   client.Record
		response client.Response
	}
	decode := func(line []byte) (*client.Record, error) {
		if maySignIn(line) {
			return reused.decode(line)
		}
		return &reused.record, reused.decodeBill(line, &reused.record, &reused.response)
	}
	return tail.Follower{
		Skips: func(start []byte) bool { return !needsDir() && neverBills(start) && !maySignIn(start) },
		Wants: func(text []byte) bool {
			return mayBill(text) || maySignIn(text) || (needsDir() && folderField.in(text))
		},
		Line:   passOn(decode, take),
		Hollow: true,
	}
}

func passOn(decode func([]byte) (*client.Record, error), take func(*client.Record)) func([]byte, int64) error {
	return func(line []byte, offset int64) error {
		record, err := decode(line)
		if err != nil {
			return err
		}
		record.Offset = offset
		take(record)
		return nil
	}
}

// readDocument decodes a file that holds one JSON value.
func readDocument(path string, into any) error {
	file, err := tail.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxDocument))
	if err != nil {
		return err
	}
	return json.Unmarshal(tail.Trim(text), into)
}

// ReadHead reads as little as it can of the start of a transcript.
func (c *Client) ReadHead(ctx context.Context, path string) (head client.Head) {
	const reach = 1 << 20
	begun := false
	follower := c.Records(func(r *client.Record) {
		head.Session = cmp.Or(head.Session, r.Session)
		head.Cwd = cmp.Or(head.Cwd, r.Cwd)
		head.StartedAt = cmp.Or(head.StartedAt, r.At)
		head.Version = cmp.Or(head.Version, r.Version)
		if r.Kind == client.Prompt || r.Kind == client.Plan {
			head.FirstPrompt = r.Subject()
		}
		if !begun && r.Kind == client.Command && strings.HasPrefix(r.Text, "/clear") {
			head.ClearedAt = r.At
		}
		begun = begun || r.Kind == client.Command || r.Kind == client.Reply
	})
	searched := 0
	follower.Wants = func(text []byte) bool {
		searched += len(text)
		return folderField.in(text)
	}
	follower.Full = func() bool { return head.FirstPrompt != "" || searched > reach }
	_, _ = follower.Follow(ctx, path, tail.Cursor{}) // What cannot be read says nothing.
	return head
}

// ReadTitle gives the session's name, or else the title that Claude Code chose, if it has either.
func (c *Client) ReadTitle(ctx context.Context, path string) string {
	titles := map[client.Kind]string{}
	follower := c.Records(func(r *client.Record) { titles[r.Kind] = r.Text })
	follower.Skips = isMessage
	follower.Wants = titleType.in
	_, _ = follower.Follow(ctx, path, tail.Cursor{}) // What cannot be read says nothing.
	return cmp.Or(titles[client.Title], titles[client.AutoTitle])
}

// ReadEnd finds the last message, or else the last record with a time. Bookkeeping after it is no
// sign of work: Claude Code adds some whenever a session is opened, renamed or closed.
func (*Client) ReadEnd(file client.File) (end client.End) {
	for line := range lastLines(file) {
		var last struct {
			Type      string    `json:"type"`
			Timestamp time.Time `json:"timestamp"`
			Branch    string    `json:"gitBranch"`
		}
		if json.Unmarshal(line, &last) != nil || last.Timestamp.IsZero() {
			continue
		}
		if last.Type == "user" || last.Type == "assistant" {
			return client.End{At: last.Timestamp, Branch: last.Branch}
		}
		end = cmp.Or(end, client.End{At: last.Timestamp, Branch: last.Branch})
	}
	return end
}

// endsBefore reports whether the last dated record of a file is older than t. It looks only at
// the end of the file, and reports false if that does not tell.
func endsBefore(file client.File, t time.Time) bool {
	for line := range lastLines(file) {
		var record client.Record
		if new(decoder).decodeBill(line, &record, new(client.Response)) == nil && !record.At.IsZero() {
			return record.At.Before(t)
		}
	}
	return false
}

// lastLines gives the whole lines at the end of a file, the last first, reading more as they are asked for.
func lastLines(file client.File) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		opened, err := tail.Open(file.Path)
		if err != nil {
			return
		}
		defer opened.Close()
		end := file.Size
		for _, size := range []int64{8 << 10, 256 << 10, 4 << 20} {
			start := max(end-size, 0)
			text := make([]byte, end-start)
			if _, err := opened.ReadAt(text, start); err != nil {
				return
			}
			for len(text) > 0 {
				at := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
				if at == 0 && start > 0 {
					break
				}
				if !yield(tail.Trim(text[at:])) {
					return
				}
				text = text[:at]
			}
			end = start + int64(len(text))
		}
	}
}
