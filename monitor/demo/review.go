package demo

import "context"

func (s *Stage) review(context.Context) error { return nil }
