package machine

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// The two ends can talk while the ranges of their protocols overlap. Either ignores fields that it does
// not know and refuses Ops that it does not know, so adding one needs no new number. To rename or remove
// a field, raise protocol; a test lists them all.
const (
	protocol       = 1
	oldestProtocol = 1
)

const (
	// maxFrame bounds a line, and also all that is kept of one machine's view.
	maxFrame = 8 << 20
	// maxValues bounds the values in each of those, since three bytes of JSON can decode to a large struct.
	maxValues = 200_000
	// maxBanner is how much a login may print before the greeting.
	maxBanner = 256 << 10
)

// greetingMark starts the far end's first line. What a login prints before it is skipped.
const greetingMark = "pitwall-serve "

type greeting struct {
	Protocol int    `json:"protocol"`
	Oldest   int    `json:"oldest"`
	Version  string `json:"version"`
}

// The requests that are not Ops of the monitor.
const (
	// opClock gives the far end's time, and so also shows that the link is alive.
	opClock state.Op[state.None, time.Time] = "clock"
	// opWatch is answered with updates for as long as the link lasts.
	opWatch = "watch"
)

// A request starts a call, or cancels the one with its ID.
type request struct {
	ID     int64           `json:"id"`
	Op     string          `json:"op,omitempty"`
	Args   json.RawMessage `json:"args,omitempty"`
	Cancel bool            `json:"cancel,omitempty"`
}

// A frame is part of the answer to a request. One with no Update is the last.
type frame struct {
	ID     int64           `json:"id"`
	Update *update         `json:"update,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

var errTooLarge = errors.New("it sent more at once than Pitwall takes")

// A lineWriter writes one value on each line. Any goroutine may use it.
type lineWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lineWriter) write(value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if tooLarge(line) {
		return errTooLarge
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err = w.out.Write(append(line, '\n'))
	return err
}

func tooLarge(line []byte) bool {
	return len(line) >= maxFrame || countValues(line) > maxValues
}

// countValues may count too many, since a string can hold commas too.
func countValues(text []byte) int { return bytes.Count(text, []byte(",")) }

// readLine gives the next line. It holds no large buffer between lines, so an idle link costs little.
func readLine(in *bufio.Reader, most int) (line []byte, err error) {
	for {
		piece, err := in.ReadSlice('\n')
		line = append(line, piece...)
		switch {
		case len(line) > most:
			return nil, errTooLarge
		case !errors.Is(err, bufio.ErrBufferFull):
			return line, err
		}
	}
}

// readValue decodes the next line of JSON. It passes over other text, which a job that the login
// started can print at any time.
func readValue(in *bufio.Reader, value any) error {
	for {
		line, err := readLine(in, maxFrame)
		switch {
		case err != nil:
			return err
		case !bytes.HasPrefix(line, []byte(`{"id":`)):
		case tooLarge(line):
			return errTooLarge
		case json.Unmarshal(line, value) != nil:
			return errors.New("it sent something that Pitwall cannot read")
		default:
			return nil
		}
	}
}

// readPast skips to a mark, and gives the rest of its line.
func readPast(in *bufio.Reader, mark string) ([]byte, error) {
	for left := maxBanner; ; {
		line, err := readLine(in, left)
		if err != nil {
			return nil, err
		}
		if _, rest, found := bytes.Cut(line, []byte(mark)); found {
			return rest, nil
		}
		left -= len(line)
	}
}

// check says which end has to be upgraded, if either does.
func (g greeting) check() error {
	switch {
	case g.Protocol < oldestProtocol:
		return &trouble{text: fmt.Sprintf("its Pitwall %s is too old to talk to this one", g.Version), remedy: "Upgrade Pitwall there.", lasting: true}
	case g.Oldest > protocol:
		return &trouble{text: fmt.Sprintf("its Pitwall %s is too new to talk to this one", g.Version), remedy: "Upgrade Pitwall here.", lasting: true}
	default:
		return nil
	}
}
