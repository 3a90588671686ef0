package demo

import "context"

func (s *Stage) repos(context.Context) error { return nil }
