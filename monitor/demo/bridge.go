package demo

import "context"

func (s *Stage) bridge(context.Context) error { return nil }
