package ledger

import (
	"context"
	"time"
)

// An HourSum is the responses of one class and cause, in one hour, of the sessions that began in one folder.
type HourSum struct {
	Sum
	// ProjectName is that of the folder's project.
	ProjectName string
}

// Hours sums the history from a whole hour on, without a sweep. It fills At, Project and Cause. The
// owner may not call it.
func (s *Source) Hours(ctx context.Context, since time.Time) ([]HourSum, error) {
	const query = "SELECT accounts, class, at / ?2 * ?2, '', project, '', cause & ?3, " + totals + withSessions +
		"WHERE last_at >= ?1 AND at >= ?1 GROUP BY project, accounts, class, at / ?2, cause & ?3"
	sums, err := s.ledger.sums(ctx, s.scope(), sessionSums, query, since.UnixMilli(), time.Hour.Milliseconds(), causeBits)
	if err != nil {
		return nil, err
	}
	folders := make([]string, len(sums))
	for i, sum := range sums {
		folders[i] = sum.Project
	}
	projects := s.ledger.projects.Group(folders)
	hours := make([]HourSum, len(sums))
	for i, sum := range sums {
		hours[i] = HourSum{Sum: sum, ProjectName: publicName(projects[sum.Project])}
	}
	return hours, nil
}
