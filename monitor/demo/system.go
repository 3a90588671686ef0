package demo

import (
	"context"
	"io"
)

func (s *Stage) system(context.Context) error { return nil }

// StandIn is the body of the stand-in command.
func StandIn(input io.Reader, _ []string) error {
	_, err := io.Copy(io.Discard, input)
	return err
}
