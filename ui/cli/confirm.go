package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
)

// confirm asks a question and reads one line, unless a flag has already answered yes. It takes
// anything but yes for no, the end of the input and Ctrl+C included.
func confirm(ctx context.Context, answers *bufio.Reader, out io.Writer, question string, answered bool) bool {
	if answered {
		fmt.Fprintln(out, question, "yes")
		return true
	}
	fmt.Fprint(out, question, " [y/N] ")
	// A read of standard input cannot be cancelled, so it runs apart from the wait for Ctrl+C.
	typed := make(chan string, 1)
	go func() {
		line, _ := answers.ReadString('\n')
		typed <- line
	}()
	var line string
	select {
	case line = <-typed:
	case <-ctx.Done():
	}
	if !strings.HasSuffix(line, "\n") {
		fmt.Fprintln(out)
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}
