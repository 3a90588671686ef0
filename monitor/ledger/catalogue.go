package ledger

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/project"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// maxNamed bounds the projects that an error lists.
const maxNamed = 6

// A catalogue is every session of the history, with its project. It ignores all filters, so that a
// project has the same key and name in every report.
type catalogue struct {
	sessions map[string]listing
	// projects is by the folder in which a session began.
	projects map[string]project.Project
	// names are those of the projects, fit to show, as far as they have been needed.
	names map[project.Project]string
	// allTime are the scope's sums as Ledger.Sessions gives them for an open span.
	allTime []Sum
}

// A listing is what is known of a session apart from its requests. It holds no text of the conversation.
type listing struct {
	folder string
	activity
}

// listings reads the sessions that have made a request, by id, and their sums for all time. Checking
// the two tables reads all of that anyway, so the one pass serves both ends.
func (l *Ledger) listings(ctx context.Context, scope Scope) (all map[string]listing, allTime []Sum, err error) {
	err = l.read(ctx, func(v *view) error {
		covered, coverageErr := v.coverage(scope)
		classes, classesErr := classRows(v.tx)
		sessions := map[int64]sessionRow{}
		all, allTime = map[string]listing{}, nil
		var damage error
		takeSum := func(key sumKey, c Counts) {
			s, listed := sessions[key.session]
			if c.Requests == 0 || !listed {
				return
			}
			all[s.name] = listing{s.project, activity{first: time.UnixMilli(s.startedAt()), last: time.UnixMilli(s.lastAt)}}
			class, known := classes[key.class]
			if !known {
				damage = errDamaged
			}
			sum := Sum{Counts: c, Class: class, At: time.UnixMilli(s.lastAt), Session: s.name, Project: s.project, Accounts: key.accounts}
			if covered.attribute(&sum) {
				allTime = appendOrAdd(allTime, sum)
			}
		}
		err := v.check(sessionSums, func() error {
			return v.verifySessionTables(func(id int64, s sessionRow) { sessions[id] = s }, takeSum)
		})
		return cmp.Or(coverageErr, classesErr, err, damage)
	})
	return all, allTime, err
}

// appendOrAdd makes one sum of those that follow each other and differ only by agent.
func appendOrAdd(sums []Sum, sum Sum) []Sum {
	if len(sums) > 0 {
		if last := &sums[len(sums)-1]; last.Session == sum.Session && last.Accounts == sum.Accounts && last.Class == sum.Class {
			last.add(sum.Counts, 1)
			return sums
		}
	}
	return append(sums, sum)
}

// startedAt is the time in the rank of the claim to its folder, which is that of its first record.
func (s sessionRow) startedAt() int64 {
	at := s.rank & (claimNamed - 1)
	if s.rank == math.MaxInt64 || at == 0 {
		return s.lastAt
	}
	return min(at, s.lastAt)
}

func (l *Ledger) newCatalogue(sessions map[string]listing, allTime []Sum) *catalogue {
	folders := make([]string, 0, len(sessions))
	for _, s := range sessions {
		folders = append(folders, s.folder)
	}
	return &catalogue{sessions: sessions, projects: l.projects.Group(folders), names: map[project.Project]string{}, allTime: allTime}
}

func projectName(p project.Project) string { return redact.Line(cmp.Or(p.Name, unknown), 200) }

// publicName is projectName for what others may read. It is "~" for a home folder, which is named after its user.
func publicName(p project.Project) string {
	if _, root := state.SplitMachine(p.Root); root != "" && project.LooksLikeHome(root) {
		return "~"
	}
	return projectName(p)
}

// row makes a session's row, less what only its transcript can tell.
func (c *catalogue) row(id string, client state.ClientName, machine string, totals state.Totals) state.UsageRow {
	s := c.sessions[id]
	own := c.projects[s.folder]
	if c.names[own] == "" {
		c.names[own] = projectName(own)
	}
	row := state.UsageRow{Key: keyOf(id), Totals: totals, Project: c.names[own], StartedAt: s.first, LastAt: s.last}
	row.Client = client
	row.Machine = machine
	row.Label = words.Join(words.On(row.Project, machine), words.ShortID(row.Key))
	return row
}

// foldersOf lists the folders of the one project that the user means: by its key, by its name, by the
// end of its folder's path, or by any folder in it. A name means that project on every machine.
func (c *catalogue) foldersOf(wanted string, finder *project.Finder) (folders []string, err error) {
	isRoot := func(dir string) func(project.Project) bool {
		return func(p project.Project) bool { return project.Key(keyOf(p.Root)) == project.Key(dir) }
	}
	ending := "/" + strings.ToLower(strings.Trim(filepath.ToSlash(wanted), "/"))
	tests := []func(project.Project) bool{
		func(p project.Project) bool { return projectName(p) == wanted || words.Path(p.Root) == wanted },
		isRoot(wanted),
		isRoot(cmp.Or(c.projects[wanted], finder.Of(wanted)).Root),
		func(p project.Project) bool {
			return strings.HasSuffix(strings.ToLower(strings.ReplaceAll(p.Root, `\`, "/")), ending) || strings.EqualFold(p.Name, wanted)
		},
	}
	for _, fits := range tests {
		var names []string
		for folder, p := range c.projects {
			if fits(p) {
				folders = append(folders, folder)
				names = append(names, projectName(p))
			}
		}
		slices.Sort(names)
		switch names = slices.Compact(names); {
		case len(names) == 1:
			slices.Sort(folders)
			return folders, nil
		case len(names) > maxNamed:
			return nil, fmt.Errorf("%q fits %d projects, such as %s; name one", wanted, len(names), strings.Join(names[:maxNamed], ", "))
		case len(names) > 1:
			return nil, fmt.Errorf("%q fits the projects %s; name one", wanted, strings.Join(names, ", "))
		}
	}
	return nil, fmt.Errorf("no project is called %q; `pitwall usage --by project` lists them", wanted)
}
