package demo

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// OtherMachine is the name of the demo's second machine.
const OtherMachine = "devbox"

// AddMachine gives the demo its second machine. prefix runs a program that sets it with SetOther, and serves it.
func (s *Stage) AddMachine(prefix []string) error {
	return config.SetMachine(s.Paths, OtherMachine, prefix)
}

// SetOther builds the second machine's stage: one session at work, and a server that another has left.
func SetOther(ctx context.Context, home string, standIn []string, now time.Time) (*Stage, error) {
	s := newStage(home, standIn, now)
	if err := errors.Join(s.pipeline(ctx), s.flush()); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Stage) pipeline(ctx context.Context) error {
	const project = "pipeline"
	process, err := s.spawn(ctx, project, nil, nil)
	if err != nil {
		return err
	}
	t := &Live{s.thread(project, "nightly import", 35*time.Minute), process.Process.Pid}
	t.Name("nightly import")
	t.Growth = 4100
	t.Step = 10 * time.Second
	t.Prompt("Make the nightly import resume where it stopped")
	browse(t.Thread, filepath.Join("importer", "checkpoint.py"), 6)
	t.Edit("importer/checkpoint.py", "    start = 0", "    start = load_checkpoint()")
	t.At = s.Now.Add(-90 * time.Second)
	t.Use("Bash", map[string]any{"command": "make import DAY=yesterday"})
	t.status("busy")

	ended := s.thread(project, "notebook", 5*time.Hour)
	ended.Prompt("Start a notebook on the sample data")
	ended.Background("jupyter lab")
	ended.Say("The notebook is up.")
	if _, err := s.spawn(ctx, project, []string{"jupyter", "18888"}, []string{system.DemoMark(), claude.SessionVariable + "=" + ended.Session}); err != nil {
		return err
	}
	s.awaitServer(ctx, project)
	return nil
}
