package tail

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// maxWindow bounds the memory that a compressed file can ask for. It is zstd's own limit.
const maxWindow = 128 << 20

// IsCompressed reports whether a file is read through zstd. Its offsets are then those of its text,
// and going on from one costs as much as reading up to it.
func IsCompressed(path string) bool { return strings.HasSuffix(path, ".zst") }

// runCompressed is run for a file that can only be read forwards, and that no longer grows.
func (p *pass) runCompressed(ctx context.Context) (finished bool, err error) {
	decoder, err := zstd.NewReader(p.file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return false, err
	}
	defer decoder.Close()
	text := bufio.NewReaderSize(decoder, chunkSize/4)
	_, err = io.CopyN(io.Discard, text, p.at.Offset)
	for err == nil && !p.full() {
		err = cmp.Or(p.nextCompressed(ctx, text), ctx.Err())
	}
	switch {
	case errors.Is(err, io.EOF):
		return true, nil
	case err != nil:
		return false, fmt.Errorf("%s: %w", p.file.Name(), err)
	default:
		return false, nil
	}
}

// nextCompressed takes one line, and holds no more of it than is wanted.
func (p *pass) nextCompressed(ctx context.Context, text *bufio.Reader) error {
	line, err := text.ReadSlice('\n')
	length := int64(len(line))
	skipped := p.skips(line)
	most := cmp.Or(p.Keep, MaxLine)
	if errors.Is(err, bufio.ErrBufferFull) && !skipped {
		line = bytes.Clone(line)
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		part, err = text.ReadSlice('\n')
		length += int64(len(part))
		if !skipped && length <= most {
			line = append(line, part...)
		}
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case skipped:
	case length <= most:
		p.take(ctx, line)
	case p.Keep > 0:
		p.pass(ctx, line)
	default:
		p.at.Skipped++
	}
	p.at.Offset += length
	return err
}
