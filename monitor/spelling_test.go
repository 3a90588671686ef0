package monitor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// sessionWithMemory writes a session that started in dir, and gives the folder of its memory.
func (p *pit) sessionWithMemory(dir string) (session, memory string) {
	thread := p.pastSession(p.account, dir)
	memory = filepath.Join(filepath.Dir(thread.Path()), "memory")
	p.must(config.WriteFile(filepath.Join(memory, "MEMORY.md"), []byte("- A note\n")))
	return thread.Session, memory
}

func TestAnotherSpellingOfAFolderFindsItsSessionsAndMemory(t *testing.T) {
	long := strings.Repeat("x", 150) // With the home, the slug is cut and ends in a hash of the spelling.
	for name, c := range map[string]struct{ asked, recorded, inside string }{
		"a decomposed accent":       {asked: "cafe\u0301", recorded: "caf\u00e9"},
		"another letter case":       {asked: "shop", recorded: "Shop"},
		"both, after an emoji":      {asked: "🏁cafe\u0301s", recorded: "🏁Caf\u00e9S"},
		"another case, a long path": {asked: "C", recorded: "c", inside: long},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPit(t)
			asked := filepath.Join(p.home, c.asked, c.inside)
			p.must(os.MkdirAll(asked, 0o700))
			// Where the disk tells the spellings apart, a link makes them one folder.
			if other := filepath.Join(p.home, c.recorded); !config.IsDir(other) && (os.Symlink(c.asked, other) != nil || !config.IsDir(other)) {
				t.Skip("this system allows no links")
			}
			session, memory := p.sessionWithMemory(filepath.Join(p.home, c.recorded, c.inside))

			detail, err := state.Detail.Call(t.Context(), p, state.SessionRef{Dir: asked})
			if err != nil || detail.Session.ID != session {
				t.Errorf("got the session %q (%v), want %q", detail.Session.ID, err, session)
			}
			found, err := state.MemoryFor.Call(t.Context(), p, state.MemoryProject{Cwd: asked})
			if err != nil || !config.SameFolder(found.Dir, memory) {
				t.Errorf("got the memory in %q (%v), want %q", found.Dir, err, memory)
			}
		})
	}
}

func TestTwoFoldersThatDifferOnlyInCaseStayApart(t *testing.T) {
	p := newPit(t)
	lower := filepath.Join(p.home, "shop")
	upper := filepath.Join(p.home, "Shop")
	p.must(os.Mkdir(lower, 0o700))
	if os.Mkdir(upper, 0o700) != nil {
		t.Skip("this disk ignores letter case")
	}
	_, memory := p.sessionWithMemory(upper)
	if detail, err := state.Detail.Call(t.Context(), p, state.SessionRef{Dir: lower}); err == nil {
		t.Errorf("got the session %q of the other folder, want none", detail.Session.ID)
	}
	if found, err := state.MemoryFor.Call(t.Context(), p, state.MemoryProject{Cwd: lower}); err != nil || found.Dir == memory {
		t.Errorf("got the memory in %q (%v), want the folder's own", found.Dir, err)
	}
}
