package words

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// WriteCSV writes the rows of a report, unrounded, with times in the local zone. What is unknown is
// an empty cell. The rows of a search have one more column. New columns go last, since scripts count them.
func WriteCSV(w io.Writer, report state.UsageReport) error {
	header := []string{
		"key", "requests", "input", "output", "cache_read", "cache_write_5m", "cache_write_1h", "cost_usd",
		"cache_write", "label", "title", "project", "branch", "started_at", "last_at", "client", "machine",
	}
	if len(report.Rows) > 0 && report.Rows[0].Match != nil {
		header = append(header, "match")
	}
	table := [][]string{header}
	for _, row := range report.Rows {
		cells := []string{inert(row.Key)}
		for _, n := range []int64{row.Requests, row.Input, row.Output, row.CacheRead, row.CacheWrite5m, row.CacheWrite1h} {
			cells = append(cells, strconv.FormatInt(n, 10))
		}
		cost := ""
		if row.CostUSD != nil {
			cost = strconv.FormatFloat(*row.CostUSD, 'f', -1, 64)
		}
		cells = append(cells, cost, strconv.FormatInt(row.Written(), 10))
		cells = append(cells, inert(row.Label), inert(row.Title), inert(row.Project), inert(row.Branch), timeCell(row.StartedAt), timeCell(row.LastAt))
		cells = append(cells, string(row.Client), inert(row.Machine))
		if row.Match != nil {
			cells = append(cells, inert(row.Match.Line))
		}
		table = append(table, cells)
	}
	return csv.NewWriter(w).WriteAll(table)
}

func timeCell(t time.Time) string { return When(!t.IsZero(), t.Local().Format(time.RFC3339)) }

// inert keeps a spreadsheet from reading a cell as a formula.
func inert(cell string) string {
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
